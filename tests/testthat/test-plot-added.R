test_that("the points are residuals on the other columns", {
  d <- transform(mtcars, twice = 2 * wt)
  fit <- regress(mpg ~ wt + twice + hp + offset(qsec), d, weights = carb)
  result <- capture_plot(fit, "added")
  residualize_on_wt <- function(y) {
    unname(residuals(lm(y ~ d$wt, weights = d$carb)))
  }
  expect_named(result, c("wt", "hp"))
  expect_equal(result$hp$x, residualize_on_wt(d$hp))
  expect_equal(result$hp$y, residualize_on_wt(d$mpg - d$qsec))
})

test_that("under restrictions they are those of the substituted model", {
  fit <- regress(
    mpg ~ wt + drat + qsec,
    mtcars,
    restrict = c("wt + drat = 0", "qsec = 1")
  )
  result <- capture_plot(fit, "added")
  expect_named(result, c("wt", "drat"))
  expect_equal(result$wt$x, with(mtcars, wt - drat - mean(wt - drat)))
  expect_equal(result$wt$y, with(mtcars, mpg - qsec - mean(mpg - qsec)))
})

test_that("`along` takes a term for all its columns", {
  fit <- regress(mpg ~ wt + factor(cyl), mtcars)
  expect_length(capture_plot(fit, "added", along = "factor(cyl)"), 2)
})
