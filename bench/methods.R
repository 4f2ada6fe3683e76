# Times the extractors, prints and predictions beside lm's, or what a user
# would write with lm. Usage: see helpers.R.

source("bench/helpers-fits.R")

cases <- alist(
  "vcov()" = c(vcov(fit), lm = vcov(peer)),
  "vcov() of a summary" = c(vcov(summary(fit)), lm = vcov(summary(peer))),
  "confint()" = c(confint(fit), lm = confint(peer)),
  "AIC()" = c(AIC(fit), lm = AIC(peer)),
  "logLik()" = c(logLik(fit), lm = logLik(peer)),
  "sigma()" = c(sigma(fit), lm = sigma(peer)),
  "deviance()" = c(deviance(fit), lm = deviance(peer)),
  "nobs()" = c(nobs(fit), lm = nobs(peer)),
  "fitted()" = c(fitted(fit), lm = fitted(peer)),
  "residuals()" = c(residuals(fit), lm = residuals(peer)),
  "formula()" = c(formula(fit), lm = formula(peer)),
  "extractAIC()" = c(extractAIC(fit), lm = extractAIC(peer)),
  "alias()" = c(alias(fit), lm = alias(peer)),
  "model.frame()" = c(model.frame(fit), lm = model.frame(peer)),
  "model.matrix()" = c(model.matrix(fit), lm = model.matrix(peer)),
  "summary()" = c(summary(fit), lm = summary(peer)),
  "printed fit" = c(printed(fit), lm = printed(peer)),
  "printed summary" = c(printed(summary(fit)), lm = printed(summary(peer))),
  "update()" = c(update(fit, . ~ . - x1), lm = update(peer, . ~ . - x1)),
  "predict()" = c(predict(fit, new), lm = predict(peer, new)),
  "predict() on one row" = c(
    predict(fit, one, interval = "prediction"),
    lm = predict(peer, one, interval = "prediction")
  ),
  "restrict =" = c(
    summary(regress(y ~ x1 + x2 + x3, d, restrict = "x1 + x2 = 2")),
    lm = summary(lm(y ~ I(x1 - x2) + x3 + offset(2 * x2), d))
  ),
  "compare_fits(), printed" = c(
    printed(compare_fits(fit, fit)),
    stargazer = capture.output(stargazer::stargazer(peer, peer, type = "text"))
  ),
  "knit_print()" = c(
    knitr::knit_print(summary(fit)),
    kable = list(knitr::kable(coef(summary(peer))), knitr::kable(anova(peer)))
  )
)

bench_fits(cases, list(c(50, 3), c(5e3, 8), c(2e5, 20)))
bench_report()
