test_that("a marginal slope is that of the term alone, on the fit's rows", {
  d <- simulate_five_groups(50)
  d$z[2] <- NA
  result <- marginal_slopes(regress(y ~ x + g + z, d, weights = w))
  alone <- function(formula) coef(lm(formula, d[-2, ], weights = w))[-1]
  expected <- c(alone(y ~ x), alone(y ~ g), alone(y ~ z))
  expect_equal(setNames(result$marginal, result$term), expected)
  expect_equal(result$partial, unname(alone(y ~ x + g + z)))
  cells <- marginal_slopes(regress(y ~ 0 + g + x, d))
  expect_equal(
    cells$marginal,
    unname(c(tapply(d$y, d$g, mean), coef(lm(y ~ x, d))[2]))
  )
  expect_case_counts_used(marginal_slopes)
})

test_that("the course's sign reversal is reported", {
  result <- marginal_slopes(make_rowless_fit(regress(y ~ x1 + x2, sign_flip)))
  expect_equal(round(result$marginal[1], 4), 0.4631)
  expect_equal(round(result$partial[1], 4), -1.2223)
  expect_snapshot(result)
})
