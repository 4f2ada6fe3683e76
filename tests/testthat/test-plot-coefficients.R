test_that("the intervals are lm()'s, also without rows", {
  formula <- mpg ~ wt + factor(cyl) + I(2 * wt)
  fit <- regress(formula, mtcars)
  expected <- unname(confint(lm(formula, mtcars), level = 0.9))
  for (fit in list(fit, make_rowless_fit(fit))) {
    result <- capture_plot(fit, "coefficients", level = 0.9)
    expect_equal(cbind(result$conf_low, result$conf_high), expected[-1, ])
  }
  result <- capture_plot(fit, "coef", along = c("(Intercept)", "factor(cyl)"))
  expect_equal(result$term, names(coef(fit))[c(1, 3, 4)])
})

test_that("a long list of coefficients is cut, with a note", {
  fit <- regress(y ~ g, data.frame(y = sin(1:80), g = gl(40, 2)))
  expect_match(record_titles(plot(fit, "coef")), "30 of 39", all = FALSE)
})
