test_that("two-stage least squares and its tests are as in memory", {
  compare_fits_of <- function(formula, instruments, vcov) {
    fits <- lapply(list(data, d), function(source) {
      regress(
        formula,
        source,
        weights = w,
        frequency = f,
        vcov = vcov,
        instruments = instruments
      )
    })
    expect_same_estimates(fits[[1L]], fits[[2L]])
    expect_equal(fits[[1L]]$statistics, fits[[2L]]$statistics)
    expect_equal(test_instruments(fits[[1L]]), test_instruments(fits[[2L]]))
    fits
  }
  for (vcov in list("classical", ~firm)) {
    fits <- compare_fits_of(y ~ x + h, x ~ log(z) + g + gap, vcov)
    stages <- lapply(fits, get_first_stage)
    expect_same_estimates(stages[[1L]], stages[[2L]])
    sets <- suppressMessages(lapply(fits, confint, method = "anderson-rubin"))
    expect_equal(sets[[1L]], sets[[2L]])
  }
  fits <- compare_fits_of(y ~ x * h, x + x:h ~ z * h + i, "HC1")
  stages <- lapply(fits, function(fit) get_first_stage(fit)[["x:hv"]])
  expect_same_estimates(stages[[1L]], stages[[2L]])
  expect_equal(predict(fits[[1L]], d[31:35, ]), predict(fits[[2L]], d[31:35, ]))
})

test_that("instruments work with an absorbed effect", {
  if (inherits(data, "tbl_spark")) {
    expect_refusal(regress(y ~ x, data, absorb = ~g), "not_supported", "Spark")
    return()
  }
  fits <- lapply(list(data, d), function(source) {
    regress(
      y ~ x + h,
      source,
      vcov = ~firm,
      absorb = ~g,
      instruments = x ~ z + i
    )
  })
  expect_same_estimates(fits[[1L]], fits[[2L]])
  expect_equal(test_instruments(fits[[1L]]), test_instruments(fits[[2L]]))
  expect_equal(predict(fits[[1L]], d[1:3, ]), fitted(fits[[2L]])[1:3])
  stages <- lapply(fits, get_first_stage)
  expect_same_estimates(stages[[1L]], stages[[2L]])
  expect_equal(stages[[1L]]$statistics, stages[[2L]]$statistics)
  expect_equal(predict(stages[[1L]], d[1:3, ]), fitted(stages[[2L]])[1:3])
})
