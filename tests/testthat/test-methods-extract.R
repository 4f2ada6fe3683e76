test_that("the likelihood of a fit without rows is lm()'s", {
  d <- twelve_rows()
  fit <- regress(y ~ x + z, chunks_of(d), weights = x)
  peer <- lm(y ~ x + z, d, weights = x)
  expect_equal(logLik(fit), logLik(peer))
  expect_equal(logLik(fit, REML = TRUE), logLik(peer, REML = TRUE))
  expect_equal(extractAIC(fit), extractAIC(peer))
  expect_equal(extractAIC(fit, scale = 2), extractAIC(peer, scale = 2))
  expect_refusal(model.matrix(fit), "no_rows_kept", "The model matrix")
})

test_that("residuals come in each of lm()'s types", {
  d <- transform(twelve_rows(), z = replace(z, 4, NA))
  fit <- regress(y ~ x + z, d, weights = x, na.action = na.exclude)
  peer <- lm(y ~ x + z, d, weights = x, na.action = na.exclude)
  expect_equal(residuals(fit), residuals(peer))
  for (type in c("response", "dev", "pearson", "partial")) {
    expect_equal(residuals(fit, type), residuals(peer, type))
  }
  expect_refusal(residuals(fit, "raw"), "argument", "`type`")
})

test_that("confint() refuses a name that two coefficients have", {
  d <- transform(twelve_rows(), gb = z)
  fit <- regress(y ~ g + gb, d)
  expect_refusal(confint(fit, "gb"), "ambiguous_name", "`gb`", "2 or 4")
  expect_equal(c(confint(fit, 4)), c(confint(lm(y ~ g + z, d), "z")))
})
