fit <- regress(mpg ~ wt + qsec, mtcars)

test_that("a t test rejects in the tails of its alternative", {
  region <- function(alternative) {
    capture_plot(test_hypothesis(fit, "qsec = 1", alternative, alpha = 0.1))
  }
  both <- region("two.sided")
  expect_equal(both$y, dt(both$x, 29))
  expect_equal(both$reject, pt(-abs(both$x), 29) < 0.05 + 1e-12)
  less <- region("less")
  expect_equal(less$reject, pt(less$x, 29) < 0.1 + 1e-12)
  greater <- region("greater")
  expect_equal(greater$reject, pt(-greater$x, 29) < 0.1 + 1e-12)
})

test_that("an F far out in the tail does not squeeze the curve", {
  for (slopes in c(1, 4)) {
    result <- capture_plot(f_from_r_squared(0.99, 30, slopes))
    expect_equal(result$y, df(result$x, slopes, 29 - slopes))
    expect_equal(min(result$x[result$reject]), qf(0.95, slopes, 29 - slopes))
    expect_lt(max(result$x), 10)
  }
})
