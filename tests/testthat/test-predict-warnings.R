test_that("a missing value gives NA in its row", {
  fit <- regress(y ~ splines::ns(x, 2) + g, twelve_rows())
  new <- data.frame(x = c(NA, 2, 3), g = c("a", "b", NA))
  expect_silent(result <- predict(fit, new, interval = "prediction"))
  expect_equal(unname(rowSums(is.na(result))), c(3, 0, 3))
  expect_equal(predict(fit, new, na.action = na.omit), fitted(fit)[2])
  expect_identical(predict_at(fit, x = NA, g = NA), NA_real_)
  expect_length(predict(fit, new[0, ]), 0)
  expect_refusal(predict(fit, new, na.action = na.fail), "missing_values")
})

test_that("a row that breaks a fitted relation gets NA and a warning", {
  d <- transform(twelve_rows(), s = x + z)
  fit <- regress(y ~ x + z + s, d)
  expect_warning(
    result <- predict_at(fit, x = 5, z = 2, s = c(7, 100)),
    "row 2",
    class = "leastsq_warning_not_estimable"
  )
  expect_figures(result, c(8.197391, NA))
  empty_cell <- regress(y ~ g * I(x > 6), d[-c(7, 10), ])
  expect_warning(result <- predict_at(empty_cell, g = c("a", "b"), x = 8))
  expect_equal(result, c(NA, 14.5))
})


test_that("na.action judges the terms, not the columns that feed them", {
  d <- transform(twelve_rows(), z = replace(z, c(2, 5, 9), NA))
  new <- data.frame(x = c(5, NA, 3), z = c(NA, 2, 3))
  expect_equal(
    predict(regress(y ~ x + is.na(z), d), new, na.action = na.omit),
    predict(lm(y ~ x + is.na(z), d), new, na.action = na.omit)
  )
})
