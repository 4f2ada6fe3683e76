test_that("the indices and proportions follow Belsley's definition", {
  d <- simulate_five_groups(50)
  for (formula in c(y ~ x * z + g, y ~ 0 + x + z)) {
    x <- model.matrix(formula, d) * sqrt(d$w)
    parts <- svd(sweep(x, 2, sqrt(colSums(x^2)), "/"))
    result <- condition_indices(regress(formula, d, weights = w))
    expect_named(result, c("eigenvalue", "condition_index", colnames(x)))
    expect_equal(result$eigenvalue, parts$d^2)
    expect_equal(result$condition_index, parts$d[1] / parts$d)
    expect_equal(
      get_table_numbers(result)[, -(1:2)],
      proportions(t(parts$v)^2 / parts$d^2, 2)
    )
  }
  expect_case_counts_used(condition_indices)
})

test_that("an exact relation has an infinite index", {
  fit <- regress(y ~ x + z + I(x + z), twelve_rows())
  last <- unlist(
    condition_indices(make_rowless_fit(fit))[4, ],
    use.names = FALSE
  )
  expect_equal(last, c(0, Inf, 0, 1, 1, 1))
})

test_that("the print names the columns of each dependence", {
  fit <- regress(Employed ~ GNP + Population + Year, longley)
  expect_snapshot(condition_indices(fit))
})
