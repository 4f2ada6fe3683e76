test_that("a view has the rows that count, with weighted residuals", {
  d <- transform(mtcars, w = rep(0:3, 8))
  view <- new_view(regress(mpg ~ wt, d, weights = w), list(col = 1:32))
  expected <- weighted.residuals(lm(mpg ~ wt, d, weights = w))
  expect_equal(setNames(view$residuals, view$labels), expected)
  expect_equal(view$marks$col, which(d$w > 0))
})
