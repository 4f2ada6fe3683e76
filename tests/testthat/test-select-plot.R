test_that("the plot spans the criterion, and restores par()", {
  withr::local_pdf(NULL)
  subsets <- best_subsets(regress(mpg ~ wt + hp + qsec + am, mtcars))
  before <- par("mfrow", "mar", "cex")
  expect_identical(expect_invisible(plot(subsets)), subsets)
  expect_identical(par("mfrow", "mar", "cex"), before)
  plot(subsets, which = "bic")
  expect_equal(par("usr")[3:4], extendrange(subsets$bic, f = 0.04))
  expect_error(plot(subsets, which = "mse"), class = "leastsq_error_argument")
})

test_that("criteria without values are left out", {
  withr::local_pdf(NULL)
  subsets <- best_subsets(regress(I(2 * wt) ~ wt + hp, mtcars))
  expect_silent(plot(subsets))
  expect_error(plot(subsets, "cp"), class = "leastsq_error_nothing_to_plot")
})
