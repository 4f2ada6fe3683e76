test_that("a restricted fit is the substituted lm", {
  d <- simulated_panel()
  fit <- regress(y ~ x + z + g, d, weights = w, restrict = "x + z = 1")
  peer <- lm(y ~ I(x - z) + g + offset(z), d, weights = w)
  expect_false(inherits(fit, "lm"))
  expect_equal(unname(coef(fit)[-3]), unname(coef(peer)))
  expect_equal(sum(coef(fit)[2:3]), 1)
  expect_equal(unname(vcov(fit)[-3, -3]), unname(vcov(peer)))
  expect_equal(df.residual(fit), df.residual(peer))
  expect_equal(residuals(fit), residuals(peer))
  expect_equal(AIC(fit), AIC(peer))
  expect_equal(
    predict(fit, d[1:5, ], interval = "confidence"),
    predict(peer, d[1:5, ], interval = "confidence")
  )
  total <- sum(d$w * (d$y - weighted.mean(d$y, d$w))^2)
  expect_equal(summary(fit)$r.squared, 1 - deviance(peer) / total)
  free <- regress(y ~ x + z + g, d, weights = w)
  expect_equal(
    anova(fit, free)$F,
    anova(peer, lm(y ~ x + z + g, d, weights = w))$F
  )
})

test_that("the overall F exists only if the slopes may all be 0", {
  d <- simulated_panel()
  equal <- summary(regress(y ~ x + z + w, d, restrict = "x = z"))
  expect_equal(equal$fstatistic, summary(lm(y ~ I(x + z) + w, d))$fstatistic)
  fixed <- summary(regress(y ~ x + z, d, restrict = "x = 2"))
  expect_true(is.na(fixed$fstatistic[[1]]))
  expect_identical(unname(fixed$coefficients["x", ]), c(2, 0, NA, NA))
})

test_that("restrictions combine with a robust covariance and with tests", {
  skip_if_not_installed("sandwich")
  d <- simulated_panel()
  fit <- regress(y ~ x + z + w, d, restrict = "x = z", vcov = "HC3")
  peer <- lm(y ~ I(x + z) + w, d)
  expect_equal(unname(vcov(fit)[-3, -3]), unname(sandwich::vcovHC(peer)))
  free <- regress(y ~ x + z + w, d, vcov = "HC3")
  expect_equal(
    anova(fit, free)$F[2],
    test_hypothesis(free, "x = z")$statistic[[1]]^2
  )
  expect_equal(test_hypothesis(fit, "x = z = 0")$parameter[[1]], 1)
})

test_that("restricted fits are nested only if their restrictions are", {
  d <- twelve_rows()
  one <- regress(y ~ x + z, d, restrict = "x = 1")
  both <- regress(y ~ x + z, d, restrict = c("x = 1", "z = 0"))
  expect_equal(
    anova(both, one)$F,
    anova(lm(y ~ offset(x), d), lm(y ~ z + offset(x), d))$F
  )
  other <- regress(y ~ x + z, d, restrict = c("x = 2", "z = 0"))
  expect_error(anova(other, one), class = "leastsq_error_not_nested")
  expect_snapshot(summary(one))
})
