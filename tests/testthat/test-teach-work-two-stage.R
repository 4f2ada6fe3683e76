test_that("the working has the numbers of both stages", {
  data <- make_instrument_data(20)
  parts <- solve_two_stage(data, ~ x1 + w, ~ w + z1 + z2, data$precision)
  fit <- regress(
    y ~ x1 + w,
    data,
    weights = precision,
    instruments = x1 ~ z1 + z2
  )
  work <- show_work(fit, data[1L, ], weights = 1)
  expect_equal(work$first_stages[[1L]]$xtx, crossprod(parts$z))
  expect_equal(work$xtx, crossprod(parts$projected))
  expect_equal(work$xty, crossprod(parts$projected, parts$y)[, 1L])
  expect_equal(work$inverse, parts$bread)
  expect_output(print(work), "Xhat'WXhat")
})

test_that("the working of one predictor and one instrument is stable", {
  data <- data.frame(z = c(0, 0, 1, 1, 2, 2), x = c(1, 3, 2, 6, 5, 7))
  data$y <- c(2, 6, 5, 9, 8, 12)
  expect_snapshot(show_work(regress(y ~ x, data, instruments = x ~ z)))
})
