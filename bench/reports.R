# Tables for reports, PRESS and the whole selection path.
# Usage: Rscript bench/reports.R [--rounds=5] [text ...]

source("bench/helpers-fits.R")

# The columns of tabulate_coefficients(), less the standardized intervals.
tabulate_lm <- function(peer) {
  frame <- model.frame(peer)
  summary <- summary(peer)
  t <- coef(summary)[-1, 3]
  deviations <- sapply(frame, sd)
  cbind(
    coef(summary)[-1, ],
    confint(peer)[-1, ],
    coef(peer)[-1] * deviations[-1] / deviations[1],
    cor(frame[-1], frame[[1]]),
    t / sqrt(t^2 + peer$df.residual),
    t * sqrt((1 - summary$r.squared) / peer$df.residual),
    car::vif(peer)
  )
}

describe_columns <- function(data) {
  sapply(data, \(x) c(sum(!is.na(x)), mean(x), sd(x), range(x)))
}

compute_lm_press <- function(peer) sum(rstandard(peer, type = "predictive")^2)

list_leaps_press <- function(formula, data) {
  search <- summary(leaps::regsubsets(formula, data, nbest = 2, nvmax = 20))
  x <- model.matrix(formula, data)
  apply(search$which, 1, function(used) {
    compute_lm_press(lm(y ~ 0 + x, list(y = data$y, x = x[, used])))
  })
}

setup <- quote({
  columns <- d[all.vars(f)]
  d$a <- factor(sample(3, n, TRUE))
  d$b <- factor(sample(4, n, TRUE))
  crossed <- update(f, ~ . + a * b)
  crossed_fit <- regress(crossed, d)
  crossed_peer <- lm(crossed, d, contrasts = list(a = contr.sum, b = contr.sum))
  robust_fit <- regress(f, d, vcov = "HC3")
  small_fit <- regress(y ~ x1, d)
  small_peer <- lm(y ~ x1, d)
})

cases <- alist(
  "tabulate_coefficients()" = c(
    tabulate_coefficients(fit),
    "lm and car" = tabulate_lm(peer)
  ),
  "tabulate_coefficients(), HC3" = c(
    tabulate_coefficients(robust_fit),
    "lm, car and sandwich" = list(tabulate_lm(peer), sandwich::vcovHC(peer))
  ),
  "compare_fits(change = TRUE), printed" = c(
    printed(compare_fits(small_fit, fit, change = TRUE, stars = TRUE)),
    stargazer = capture.output(
      stargazer::stargazer(small_peer, peer, type = "text"),
      anova(small_peer, peer)
    )
  ),
  "anova(type = 2)" = c(
    anova(crossed_fit, type = 2),
    car = car::Anova(crossed_peer, type = 2)
  ),
  "anova(type = 3)" = c(
    anova(crossed_fit, type = 3),
    car = car::Anova(crossed_peer, type = 3)
  ),
  "describe_variables(data)" = c(
    describe_variables(columns),
    base = describe_columns(columns)
  ),
  "correlations(data)" = c(correlations(columns), cor = cor(columns)),
  "summary()$press" = c(
    summary(fit)$press,
    lm = list(summary(peer), compute_lm_press(peer))
  ),
  "best_subsets(press = TRUE)" = c(
    best_subsets(regress(f, d), press = TRUE),
    "leaps and lm" = list_leaps_press(f, d)
  ),
  "stepwise(enter = 1)" = c(
    stepwise(regress(f, d), "forward", enter = 1),
    leaps = summary(leaps::regsubsets(f, d, nvmax = 20, method = "forward"))
  )
)

bench_fits(cases, list(c(50, 3), c(5e3, 8), c(1e5, 10)), setup)
bench_report()
