test_that("a bare column name or a missing argument is told what to write", {
  fit <- regress(mpg ~ wt + hp, mtcars)
  expect_refusal(chow_test(fit, am == 1), "argument", "`by = ~")
  expect_refusal(omitted_bias(fit, hp), "argument", "`omit = ~")
  expect_refusal(conditional_slopes(fit, wt), "argument", "`variable = ")
  expect_refusal(test_hypothesis(fit, wt == 1), "argument", "`hypothesis = ")
  expect_refusal(plot(fit, "fit", by = hp), "argument", "`by = ~")
  expect_refusal(update(fit, vcov = cyl), "argument", "`vcov = ~")
  expect_refusal(update(fit, restrict = wt == hp), "argument", "`restrict = ")
  expect_refusal(variance_inflation(), "argument", "`fit`")
  expect_refusal(f_from_r_squared(0.5, 20), "argument", "`n_slopes`")
})

test_that("a choice may be written in any case", {
  fit <- regress(mpg ~ wt + hp + qsec, mtcars)
  expect_equal(
    stepwise(fit, "Backward", "AIC")$steps,
    stepwise(fit, "backward", "aic")$steps
  )
})

test_that("what stands in for a table is told how to become one", {
  expect_refusal(regress(mpg ~ wt, "cars.csv"), "argument", "read.csv")
  expect_refusal(regress(mpg ~ wt, \() mtcars), "argument", "`reset`")
  expect_refusal(predict(regress(mpg ~ wt, mtcars), 3), "argument", "(x = ")
})
