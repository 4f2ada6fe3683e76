fit <- regress(mpg ~ wt + hp, mtcars)

test_that("par() comes back, also after an error", {
  withr::local_pdf(NULL)
  par(cex = 1.2, mar = c(3, 3, 2, 2), las = 2)
  settings <- function() {
    all <- par(no.readonly = TRUE)
    all[setdiff(names(all), c("usr", "xaxp", "yaxp"))]
  }
  plot(1)
  before <- settings()
  plot(fit, sub.caption = "A", cex.lab = 2)
  plot(fit, "pairs")
  expect_error(with_panels(4, stop("halt")), "halt")
  plot(1)
  expect_equal(settings(), before)
})

test_that("panels fill the user's own layout", {
  withr::local_pdf(NULL)
  par(mfrow = c(2, 3))
  plot(fit, 1:2)
  plot(fit, "pairs")
  expect_equal(par("mfg"), c(1, 3, 2, 3))
})

test_that("a legend lies above the data", {
  withr::local_pdf(NULL)
  key <- list(legend = strrep(letters[1:5], 20), lty = 1)
  open_panel(0:1, 0:1, key = key)
  box <- do.call(legend, c(arrange_key(key), plot = FALSE))$rect
  expect_gt(box$top - box$h, 1)
  expect_lt(box$w, diff(par("usr")[1:2]))
})

test_that("a device that is too small gives a clear error", {
  withr::local_pdf(NULL, width = 0.8, height = 0.8)
  expect_error(plot(fit), class = "leastsq_error_plot_size")
})
