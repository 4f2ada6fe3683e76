test_that("pairs have the correlations of the repeated rows", {
  f <- rep(0:3, 8)
  fit <- regress(mpg ~ wt + factor(cyl) + factor(am), mtcars, frequency = f)
  result <- capture_plot(fit, "pairs")$correlations
  peer <- cor(mtcars[rep(1:32, f), c("wt", "am", "mpg")])
  expect_equal(result[-2, -2], peer, ignore_attr = TRUE)
  expect_true(all(is.na(result["factor(cyl)", ])))
})
