test_that("the class-size bias is the textbook's", {
  skip_if_not_installed("AER")
  data("CASchools", package = "AER", envir = environment())
  d <- transform(CASchools, size = students / teachers, y = (read + math) / 2)
  result <- omitted_bias(regress(y ~ size + english, d), ~english)
  expect_equal(
    round(get_table_numbers(result)[2, ], 3),
    c(-2.280, -1.101, -1.179, -0.650, 1.814)
  )
})

test_that("the products add up to short minus long", {
  d <- simulate_five_groups(50)
  fit <- regress(y ~ x * z + g, d, weights = w)
  result <- omitted_bias(make_rowless_fit(fit), ~ g + z:x)
  expect_equal(result$short, unname(coef(lm(y ~ x + z, d, weights = w))))
  expect_equal(result$bias, result$short - result$long)
  expect_equal(
    result[["auxiliary_slope_x:z"]],
    unname(coef(lm(I(x * z) ~ x + z, d, weights = w)))
  )
  expect_snapshot(omitted_bias(regress(mpg ~ hp + wt, mtcars), ~wt))
})

test_that("omitted_bias() explains what it cannot do", {
  d <- transform(twelve_rows(), s = x + z)
  fit <- regress(y ~ x + z, d)
  expect_error(omitted_bias(fit, ~g), class = "leastsq_error_unknown_term")
  expect_error(omitted_bias(fit, "z"), class = "leastsq_error_argument")
  expect_error(omitted_bias(fit), class = "leastsq_error_argument")
  expect_error(
    omitted_bias(regress(y ~ x + z + s, d), ~z),
    class = "leastsq_error_not_estimable"
  )
  expect_error(
    omitted_bias(regress(y ~ x + z, d, restrict = "x = 1"), ~z),
    class = "leastsq_error_restricted"
  )
})

test_that("a term whose absence recodes another is not omitted", {
  fit <- regress(mpg ~ 0 + factor(cyl) + factor(am) + wt, mtcars)
  expect_refusal(omitted_bias(fit, ~ factor(cyl)), "recoded")
  expect_equal(
    omitted_bias(fit, ~ factor(am))$short,
    unname(coef(lm(mpg ~ 0 + factor(cyl) + wt, mtcars)))
  )
  fit <- regress(mpg ~ factor(am) * wt, mtcars)
  expect_refusal(omitted_bias(fit, ~wt), "recoded")
})
