test_that("a model of some terms is solved from the moments", {
  d <- source_rows()
  fit <- regress(y ~ z + h + x * g + offset(i), chunks_of(d, 99), weights = w)
  for (formula in c(y ~ g * x + offset(i), y ~ 0 + z + offset(i))) {
    expect_same_fit(refit(fit, formula), lm(formula, d, weights = w))
  }
  expect_message(
    predict(refit(fit, y ~ x + offset(i)), data.frame(x = 99, i = 0)),
    "`x` is 99"
  )
  expect_error(
    refit(fit, y ~ x:g + offset(i)),
    class = "leastsq_error_no_rows_kept"
  )
})

test_that("fits to different data are not compared", {
  d <- twelve_rows()
  large <- regress(y ~ x + z, chunks_of(d))
  for (other in list(transform(d, x = rev(x)), transform(d, y = y + 1e-6))) {
    expect_error(
      anova(regress(y ~ x, chunks_of(other)), large),
      class = "leastsq_error_different_samples"
    )
  }
  expect_error(
    anova(regress(y ~ I(x + z), chunks_of(d)), large),
    class = "leastsq_error_no_rows_kept"
  )
})
