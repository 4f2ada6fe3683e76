test_that("every thread count gives the same bits, at every precision level", {
  withr::local_seed(1)
  precision_levels <- NULL
  for (kind in c("plain", "twins 1e-7 apart", "twins 1e-12 apart")) {
    d <- hard_data(kind, 200003)
    x <- as.matrix(d[c("a", "b", "c")])
    d$c[sample(nrow(d), 100)] <- NA
    results <- function(threads) {
      withr::local_options(leastsq.threads = threads)
      fit <- regress(y ~ g + a + b + c, d, weights = w)
      precision_levels <<- c(precision_levels, fit$solution$precision_level)
      list(
        coef(summary(fit)),
        vcov(fit),
        unname(residuals(fit)),
        regress_fit(x, d$y)[c("coefficients", "std_errors", "residuals")]
      )
    }
    for_each_width(function(width) {
      single <- results(1)
      for (threads in c(2, 7)) {
        expect_true(
          identical(results(threads), single),
          label = paste0(kind, ", width ", width, ", ", threads, " threads")
        )
      }
    })
  }
  expect_setequal(precision_levels, 1:3)
})
