test_that("a number that is only in an offset gets three values", {
  fit <- regress(mpg ~ wt + offset(log(hp)), mtcars)
  result <- conditional_slopes(fit, "hp")
  expect_equal(result$hp, mean(mtcars$hp) + sd(mtcars$hp) * -1:1)
  expect_equal(result$estimate, 1 / result$hp)
})

test_that("values that `at` leaves out are chosen, and shown", {
  d <- simulate_five_groups(80)
  fit <- regress(y ~ x * (z + g) + w, d)
  for (fit in list(fit, make_rowless_fit(fit))) {
    chosen <- conditional_slopes(fit, "x")
    expect_equal(unique(chosen$z), mean(d$z) + sd(d$z) * -1:1)
    expect_identical(unique(chosen$g), letters[1:5])
    expect_equal(conditional_slopes(fit, "x", list(g = "b"))$z, mean(d$z))
    expect_equal(conditional_slopes(fit, "w")$estimate, coef(fit)[["w"]])
  }
  expect_case_counts_used(function(fit) c(conditional_slopes(fit, "x")))
})
