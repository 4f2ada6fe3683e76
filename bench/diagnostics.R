# Times leverage, influence, collinearity and the checks of conditions beside
# lm(), lmtest, car and MASS. Usage: see helpers.R.

source("bench/helpers-fits.R")

# Belsley's indices and proportions.
peer_indices <- function(peer) {
  x <- model.matrix(peer)
  found <- svd(sweep(x, 2, sqrt(colSums(x^2)), "/"), nu = 0)
  shares <- proportions(t(found$v^2) / found$d^2, 2)
  data.frame(eigenvalue = found$d^2, index = found$d[1] / found$d, shares)
}

peer_unusual <- function(peer) {
  found <- influence(peer, do.coef = FALSE)
  table <- data.frame(
    studentized = rstudent(peer, found),
    leverage = found$hat,
    cooks = cooks.distance(peer, found)
  )
  far <- table$leverage > 3 * mean(table$leverage)
  table[abs(table$studentized) > 2 | far | table$cooks > 0.5, ]
}

cases <- alist(
  "hatvalues()" = c(hatvalues(fit), lm = hatvalues(peer)),
  "rstandard()" = c(rstandard(fit), lm = rstandard(peer)),
  "rstudent()" = c(rstudent(fit), lm = rstudent(peer)),
  "cooks.distance()" = c(cooks.distance(fit), lm = cooks.distance(peer)),
  "influence()" = c(influence(fit), lm = influence(peer)),
  "dfbeta()" = c(dfbeta(fit), lm = dfbeta(peer)),
  "dfbetas()" = c(dfbetas(fit), lm = dfbetas(peer)),
  "unusual_observations()" = c(
    unusual_observations(fit),
    lm = peer_unusual(peer)
  ),
  # The calls that can run at any size; shapiro.test() stops at 5,000 rows.
  "check_conditions()" = c(
    check_conditions(fit),
    "lmtest and car" = list(
      lmtest::resettest(peer),
      lmtest::bptest(peer),
      lmtest::dwtest(peer),
      car::vif(peer)
    )
  ),
  "test_variance(), Breusch-Pagan" = c(
    test_variance(fit),
    lmtest = lmtest::bptest(peer)
  ),
  "test_variance(), Goldfeld-Quandt" = c(
    test_variance(fit, "goldfeld-quandt", ~x1),
    lmtest = lmtest::gqtest(peer, order.by = d$x1)
  ),
  "test_variance(), Brown-Forsythe" = c(
    test_variance(fit, "brown-forsythe", ~ x1 > 0),
    car = car::leveneTest(residuals(peer), factor(d$x1 > 0))
  ),
  "estimate_box_cox()" = c(
    estimate_box_cox(positive),
    MASS = MASS::boxcox(positive_peer, plotit = FALSE),
    car = car::powerTransform(positive_peer)
  ),
  "test_lack_of_fit()" = c(
    test_lack_of_fit(repeated),
    lm = anova(repeated_peer, lm(y ~ factor(round(x1)), d))
  ),
  "variance_inflation()" = c(variance_inflation(fit), car = car::vif(peer)),
  "condition_indices()" = c(condition_indices(fit), svd = peer_indices(peer)),
  "unusual_observations(), printed" = c(
    printed(unusual_observations(fit)),
    lm = printed(head(peer_unusual(peer), 20))
  ),
  "variance_inflation(), printed" = c(
    printed(variance_inflation(fit)),
    car = printed(car::vif(peer))
  ),
  "condition_indices(), printed" = c(
    printed(condition_indices(fit)),
    svd = printed(round(peer_indices(peer), 3))
  ),
  "correlations()" = c(correlations(fit), cor = cor(model.frame(peer)))
)

setup <- quote({
  d$positive <- exp(d$y / sd(d$y))
  positive <- regress(update(f, positive ~ .), d)
  positive_peer <- lm(update(f, positive ~ .), d, y = TRUE)
  repeated <- regress(y ~ round(x1), d)
  repeated_peer <- lm(y ~ round(x1), d)
})
bench_fits(cases, list(c(50, 3), c(5e3, 8), c(1e5, 20)), setup)
white <- alist(
  "test_variance(), White" = c(
    test_variance(fit, "white"),
    lmtest = lmtest::bptest(peer, products, data = d)
  )
)
setup <- quote({
  columns <- all.vars(f)[-1]
  products <- reformulate(c(
    sprintf("(%s)^2", paste(columns, collapse = " + ")),
    sprintf("I(%s^2)", columns)
  ))
})
bench_fits(white, list(c(50, 3), c(5e3, 8), c(1e5, 8)), setup)
measures <- c("hatvalues()", "rstudent()", "cooks.distance()")
bench_fits(cases[measures], list(c(1e6, 20)), target = 5)
bench_report()
