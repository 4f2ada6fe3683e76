test_that("partial residuals are lm()'s, with powers taken together", {
  formula <- mpg ~ log(wt) + hp + I(hp^2) + factor(cyl) + qsec * drat
  result <- capture_plot(regress(formula, mtcars, weights = gear), "partial")
  expect_named(result, c("log(wt)", "hp", "factor(cyl)"))
  peer <- lm(formula, mtcars, weights = gear)
  expected <- unname(residuals(peer, "partial"))
  expect_equal(result[["log(wt)"]]$y, expected[, 1])
  expect_equal(result$hp$y, rowSums(expected[, 2:3]) - unname(residuals(peer)))
  expect_equal(result[["factor(cyl)"]]$y, expected[, 4])
})

test_that("the trend of a correct curve is that curve", {
  d <- data.frame(x = seq(-1, 1, length.out = 200))
  d$y <- d$x^4 + c(-1, 1) / 100
  result <- capture_plot(regress(y ~ poly(x, 4), d), "partial")$x
  trend <- attr(result, "trend")
  expect_lt(max(abs(trend$y - trend$x^4 + mean(d$x^4))), 0.002)
})

test_that("a predictor in an interaction is refused", {
  fit <- regress(mpg ~ wt * hp + qsec, mtcars)
  expect_error(capture_plot(fit, "partial", along = "hp"), "`hp`.*interaction")
  expect_error(capture_plot(update(fit, ~ . - qsec), "partial"), "interaction")
})
