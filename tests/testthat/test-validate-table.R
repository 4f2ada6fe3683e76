test_that("a matrix of correlations or covariances is not data", {
  lower <- replace(cor(mtcars), upper.tri(cor(mtcars)), NA)
  tables <- list(
    cor(mtcars),
    cov(mtcars[c("mpg", "wt")]),
    lower,
    data.frame(name = names(mtcars), round(cor(mtcars), 2), row.names = NULL)
  )
  for (table in tables) {
    expect_refusal(regress(mpg ~ wt, table), "symmetric_data")
  }
  expect_lm_fit(mpg ~ wt, mtcars[1:11, ])
})

test_that("an object with an as.data.frame() method is data", {
  skip_if_not_installed("modelr")
  withr::local_seed(1)
  folds <- modelr::crossv_kfold(mtcars, 3)
  fit <- expect_lm_fit(mpg ~ wt, folds$train[[1]])
  expect_equal(
    predict(fit, folds$test[[1]], extrapolation = FALSE),
    predict(lm(mpg ~ wt, folds$train[[1]]), folds$test[[1]])
  )
})

test_that("a grouped table is pooled, with a message", {
  skip_if_not_installed("dplyr")
  grouped <- dplyr::group_by(mtcars, cyl)
  class <- "leastsq_message_pooled_groups"
  expect_message(fit <- regress(mpg ~ wt, grouped), "`cyl`", class = class)
  expect_equal(coef(fit), coef(lm(mpg ~ wt, mtcars)))
  expect_silent(regress(mpg ~ wt * factor(cyl), grouped))
})
