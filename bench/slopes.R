# Reading a model's slopes, beside emmeans, marginaleffects and what a user of
# lm() would write for the same result. The fits are made beforehand.
# Usage: see helpers.R.

source("bench/helpers-fits.R")

marginal_by_hand <- function(peer) {
  x <- model.matrix(peer)[, -1]
  y <- model.response(model.frame(peer))
  marginal <- drop(cov(x, y)) / apply(x, 2, var)
  data.frame(marginal, partial = coef(peer)[-1])
}

standardized_by_hand <- function(peer) {
  x <- model.matrix(peer)[, -1]
  coef(peer)[-1] * apply(x, 2, sd) / sd(model.response(model.frame(peer)))
}

bias_by_hand <- function(peer, d) {
  short <- coef(lm(cbind(y, x1) ~ ., d))
  long <- coef(peer)[rownames(short)]
  data.frame(short, long, bias = coef(peer)[["x1"]] * short[, "x1"])
}

cases <- alist(
  "marginal_slopes()" = c(marginal_slopes(fit), lm = marginal_by_hand(peer)),
  "omitted_bias()" = c(omitted_bias(fit, ~x1), lm = bias_by_hand(peer, d)),
  "standardized_coef()" = c(
    standardized_coef(fit),
    lm = standardized_by_hand(peer)
  ),
  "standardized_coef() of a product" = c(
    standardized_coef(crossed),
    lm = coef(lm(y ~ . + x1:x2, data.frame(scale(d))))[-1]
  ),
  "raw_scale()" = c(
    raw_scale(curved),
    lm = coef(summary(lm(y ~ x1 + I(x1^2) + x2, d)))
  ),
  "conditional_slopes()" = c(
    conditional_slopes(crossed, "x1", at),
    emmeans = summary(
      emmeans::emtrends(crossed_peer, "x2", "x1", at = at),
      infer = TRUE
    ),
    marginaleffects = marginaleffects::slopes(
      crossed_peer,
      marginaleffects::datagrid(x2 = at$x2, model = crossed_peer),
      "x1"
    )
  )
)

setup <- quote({
  d <- d[all.vars(f)]
  at <- list(x2 = -1:1)
  crossed <- regress(y ~ . + x1:x2, d)
  crossed_peer <- lm(y ~ . + x1:x2, d)
  curved <- regress(y ~ centered(x1) + I(centered(x1)^2) + x2, d)
})
bench_fits(cases, list(c(50, 3), c(1e4, 10), c(3e5, 20)), setup)
bench_report()
