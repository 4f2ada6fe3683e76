fit <- regress(mpg ~ wt + hp, mtcars)

test_that("the default is four in one, returned invisibly", {
  withr::local_pdf(NULL)
  expect_named(
    expect_invisible(plot(fit)),
    c("qq", "residuals", "histogram", "order")
  )
  expect_named(plot(fit, c("added", "qq")), c("wt", "hp", "qq"))
  expect_s3_class(plot(fit, "calib"), "data.frame")
})

test_that("every plot draws every kind of fit without a word", {
  d <- transform(mtcars, w = rep(0:3, 8), twice = 2 * wt, g = factor(cyl))
  d$hp[2] <- NA
  exact <- data.frame(x = 1:5, z = c(2, 1, 4, 3, 9), y = 2:6)
  fits <- list(
    regress(
      log(mpg) ~ wt + twice + log(hp) + g + offset(qsec / 10),
      d,
      weights = w,
      na.action = na.exclude
    ),
    regress(mpg ~ wt + hp, d, frequency = w, vcov = "HC1"),
    regress(mpg ~ wt + hp, d, restrict = "wt = 100 * hp"),
    regress(y ~ x + z, exact)
  )
  for (fit in fits) {
    has_model <- has_capability(fit, "classical") && sigma(fit) > 0
    kinds <- setdiff(names(get_plot_kinds()), if (!has_model) "model")
    if (!has_capability(fit, "unit_frequency")) {
      kinds <- setdiff(kinds, "autocorrelation")
    }
    expect_silent(capture_plot(fit, kinds))
  }
})

test_that("scripts for plot.lm() run", {
  expect_named(
    capture_plot(
      fit,
      1:6,
      ask = FALSE,
      caption = NULL,
      sub.caption = "",
      las = 1
    ),
    c("residuals", "qq", "scale", "cooks", "influence", "leverage")
  )
  expect_silent(capture_plot(
    fit,
    1,
    panel = panel.smooth,
    label.pos = 4,
    pch = 1
  ))
  expect_true("B" %in% record_titles(plot(fit, 2, caption = list("A", "B"))))
  titles <- record_titles(plot(fit, 1:2, main = c("A", "B"), sub.caption = "C"))
  expect_true(all(c("A", "B", "C") %in% titles))
})

test_that("bad arguments are named", {
  expect_refused <- function(..., message) {
    expect_error(capture_plot(fit, ...), message, class = "leastsq_error")
  }
  expect_refused("nothing", message = "`which` must be")
  expect_refused(7, message = "1 to 6")
  expect_refused("fit", alng = "wt", message = "Did you mean `along`")
  expect_refused("fit", along = "wtt", message = "Did you mean `wt`")
  expect_refused("fit", level = 95, message = "level = 0.95")
  expect_refused("fit", at = list(wt = 1), message = "not on an axis")
  expect_refused("fit", by = FALSE, at = list(hp = 1:2), message = "one value")
  expect_refused(xlim = 1, message = "two numbers")
  expect_refused(id.n = -1, message = "whole number")
})

test_that("a fit without rows or predictors says so", {
  bare <- fit
  bare <- make_rowless_fit(bare)
  expect_error(capture_plot(bare), class = "leastsq_error_no_rows_kept")
  for (which in c("fit", "plane", "added", "pairs", "predictors", "partial")) {
    expect_error(
      capture_plot(regress(mpg ~ 1, mtcars), which),
      class = "leastsq_error_no_predictors"
    )
  }
})
