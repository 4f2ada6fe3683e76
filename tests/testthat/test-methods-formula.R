test_that("step() uses the fit's data, not the caller's of the same name", {
  fit <- (function(rows) regress(y ~ x + z + g, rows))(bridge_data())
  rows <- transform(bridge_data(), y = rev(y))
  chosen <- step(fit, k = 8, trace = 0)
  expect_equal(coef(chosen), coef(lm(y ~ x + g, bridge_data())))
  expect_identical(chosen$call[[1L]], quote(regress))
  expect_identical(chosen$call$data, quote(rows))
})

test_that("a saved fit is stepped through on the rows that it stores", {
  d <- bridge_data()
  d$z[c(3, 17)] <- NA
  fit <- regress(y ~ x + z + g, d, weights = w, na.action = na.exclude)
  chosen <- step(unserialize(serialize(fit, NULL)), k = 4, trace = 0)
  peer <- lm(y ~ x + g, d, !is.na(z), w)
  expect_equal(coef(chosen), coef(peer))
  expect_equal(residuals(chosen)[-c(3, 17)], residuals(peer))
})

test_that("a saved fit's unsaved column is not taken from the workspace", {
  skip_if_not_installed("sandwich")
  skip_if_not_installed("car")
  saved <- script_fits("regress")$saved$fit
  rlang::local_bindings(id = rep(1:2, 24), .env = globalenv())
  expect_error(sandwich::vcovCL(saved, ~id), class = "leastsq_error_data_gone")
  expect_error(car::ncvTest(saved, ~id), class = "leastsq_error_data_gone")
})

test_that("lmtest compares fits on the rows that they share", {
  skip_if_not_installed("lmtest")
  kind <- script_fits("regress")$omit
  d <- na.omit(kind$d)
  expect_same_numbers(
    lmtest::lrtest(kind$fit, . ~ . - z),
    lmtest::lrtest(
      lm(y ~ x + z + g, d, weights = w),
      lm(y ~ x + g, d, weights = w)
    ),
    "lrtest()"
  )
})

test_that("termplot() reads a saved fit's stored columns", {
  complete <- subset(airquality, !is.na(Ozone))
  for (na_action in c("na.omit", "na.exclude")) {
    withr::local_options(na.action = na_action)
    fit <- (function(rows) regress(Ozone ~ log(Wind) + Temp, rows))(airquality)
    expect_equal(
      termplot(unserialize(serialize(fit, NULL)), plot = FALSE),
      termplot(lm(Ozone ~ log(Wind) + Temp, complete), plot = FALSE),
      ignore_attr = "constant"
    )
  }
})
