test_that("regress_groups() gives each group's own fit", {
  for (formula in c(y ~ x + h + gap, y ~ poly(x, 2))) {
    fits <- regress_groups(formula, data, ~k, weights = w, subset = z > 2)
    expect_group_fits(fits, d, groups = d$k, function(rows) {
      regress(formula, rows, weights = w, subset = z > 2)
    })
    expected <- regress_groups(formula, d, ~k, weights = w, subset = z > 2)
    expect_equal(glance.leastsq_groups(fits), glance.leastsq_groups(expected))
    expect_equal(predict(fits, d[31:35, ]), predict(expected, d[31:35, ]))
  }
  expect_refusal(residuals(fits), "no_rows_kept")
  expect_refusal(regress_groups(y ~ x, data, ~ k > 2), "argument", "`by`")
})

test_that("regress_groups() takes text keys, and degenerate groups", {
  rows <- data.frame(
    key = c(rep(c("it's", "b\\"), 6), "single", NA),
    flag = TRUE,
    x = c(rbind(c(2, 5, 3, 8, 1, 7), 4), 1, 1),
    y = c(5, 9, 8, 14, 3, 8, 9, 11, 15, 2, 4, 6, 13, 1)
  )
  fits <- regress_groups(y ~ x, put(rows), ~ key + flag)
  expected <- regress_groups(y ~ x, rows, ~ key + flag)
  expect_equal(tidy.leastsq_groups(fits), tidy.leastsq_groups(expected))
  expect_output(print(fits), "1 row is in no group")
})
