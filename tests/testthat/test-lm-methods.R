test_that("the small methods give what they give for an lm", {
  fits <- script_fits("regress")
  peers <- script_fits("lm")
  calls <- alist(
    extractAIC(fit),
    extractAIC(fit, scale = 2, k = 3),
    labels(fit),
    variable.names(fit),
    variable.names(fit, full = TRUE),
    case.names(fit, full = TRUE),
    family(fit)$family
  )
  for (name in names(fits)) {
    for (call in calls) {
      expect_equal(eval(call, fits[[name]]), eval(call, peers[[name]]))
    }
  }
})

test_that("a row of weight 0 is no case", {
  d <- bridge_data()
  fit <- regress(y ~ x, d, weights = w * (k > 1))
  peer <- lm(y ~ x, d[d$k > 1, ], weights = w)
  expect_equal(extractAIC(fit), extractAIC(peer))
  expect_equal(case.names(fit), case.names(peer))
})

test_that("weights that are not kept are not reported as absent", {
  d <- twelve_rows()
  fit <- regress(y ~ x, chunks_of(d), weights = z)
  expect_error(weights(fit), class = "leastsq_error_no_rows_kept")
  expect_null(weights(regress(y ~ x, chunks_of(d))))
  expect_identical(weights(regress(y ~ x, d, weights = z)), d$z)
})
