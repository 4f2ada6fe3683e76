test_that("raw_scale() gives the fit of the raw model", {
  d <- simulate_five_groups(60)
  pairs <- list(
    c(
      y ~ centered(x) + I(centered(x)^2) + I(centered(x)^3),
      y ~ x + I(x^2) + I(x^3)
    ),
    c(y ~ centered(x) * scale(z), y ~ x * z),
    c(y ~ g * centered(log(z)), y ~ g * log(z)),
    c(y ~ g / centered(x), y ~ g / x),
    c(y ~ 0 + g + centered(x), y ~ 0 + g + x),
    c(y ~ I(x - mean(x)) + I((x - 2)^2), y ~ x + I(x^2)),
    c(y ~ poly(centered(z), 2, raw = TRUE), y ~ z + I(z^2)),
    c(y ~ poly(x, 2) + z, y ~ poly(x, 2) + z)
  )
  for (pair in pairs) {
    result <- raw_scale(regress(pair[[1]], d, weights = w))
    peer <- coef(summary(lm(pair[[2]], d, weights = w)))
    expect_identical(result$term, rownames(peer))
    expect_equal(get_table_numbers(result), unname(peer))
  }
})

test_that("raw_scale() adds the terms that multiplying out makes", {
  d <- twelve_rows()
  result <- raw_scale(make_rowless_fit(regress(y ~ I(centered(x)^2), d)))
  b <- unname(coef(lm(y ~ I((x - 6.5)^2), d)))
  expect_identical(result$term, c("(Intercept)", "x", "I(x^2)"))
  expect_equal(result$estimate, c(b[1] + 6.5^2 * b[2], -13 * b[2], b[2]))
  aliased <- raw_scale(regress(y ~ centered(x) + z + I(x + z), d))
  expect_equal(aliased$estimate, unname(coef(lm(y ~ x + z + I(x + z), d))))
})

test_that("raw_scale() uses the fit's covariance", {
  d <- simulate_five_groups(100)
  result <- raw_scale(regress(y ~ centered(x) * z, d, vcov = ~firm))
  peer <- coef(summary(regress(y ~ x * z, d, vcov = ~firm)))
  expect_equal(get_table_numbers(result), unname(peer))
  fit <- regress(dist ~ centered(speed) + I(centered(speed)^2), cars)
  expect_snapshot(raw_scale(fit))
})

test_that("Filip's centred polynomial multiplies out to NIST's values", {
  filip <- nist_sets("nist-linear")$Filip
  fit <- regress(y ~ poly(centered(x), 10, raw = TRUE), filip$data)
  result <- raw_scale(fit)
  expect_gt(correct_digits(result$estimate, filip$certified$estimate), 12)
  expect_gt(correct_digits(result$std_error, filip$certified$std_error), 12)
})

test_that("raw_scale() keeps the coding of factors", {
  d <- mixed_rows(1, 120)
  sides <- c(
    "o / x",
    "0 + g * x",
    "(g * l) / x",
    "0 + g:l + x",
    "0 + g * o / x"
  )
  for (coding in c("contr.treatment", "contr.sum", "contr.SAS")) {
    withr::local_options(contrasts = c(coding, "contr.poly"))
    for (side in sides) {
      formula <- reformulate(sub("x", "centered(x)", side), "y")
      result <- raw_scale(regress(formula, d))
      peer <- coef(summary(lm(reformulate(side, "y"), d)))
      expect_equal(get_table_numbers(result), unname(peer), info = side)
    }
  }
})

test_that("raw_scale() sees a scale() that was made a vector", {
  peer <- coef(lm(mpg ~ wt, mtcars))
  for (term in c("as.numeric(scale(wt))", "scale(wt)[, 1]", "c(scale(wt))")) {
    result <- raw_scale(regress(reformulate(term, "mpg"), mtcars))
    expect_equal(setNames(result$estimate, result$term), peer)
  }
})
