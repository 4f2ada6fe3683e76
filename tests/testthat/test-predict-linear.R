test_that("the linear part is X b on some rows, without offsets", {
  formula <- mpg ~ wt + factor(cyl) + offset(hp)
  fit <- regress(formula, mtcars)
  rows <- c(9, 2, 2)
  expect_equal(
    compute_linear_predictor(fit, select_fitted_rows(fit, rows), c(1, 2, 3, 4)),
    c(model.matrix(formula, mtcars)[rows, ] %*% 1:4)
  )
})
