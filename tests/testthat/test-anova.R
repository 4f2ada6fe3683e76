test_that("nested models give lm()'s table and the change in R-squared", {
  d <- mixed_rows(6)
  formulas <- c(y ~ x, y ~ poly(x, 2) + g, y ~ (x + I(x^2)) * g)
  fits <- lapply(formulas, regress, d, weights = w)
  peers <- lapply(formulas, function(formula) lm(formula, d, weights = w))
  for (test in c("F", "Chisq", "Cp")) {
    table <- do.call(anova, c(fits, test = test))
    expected <- do.call(anova, c(peers, test = test))
    expect_equal(as.matrix(table), as.matrix(expected))
  }
  r_squared <- vapply(peers, function(x) summary(x)$r.squared, 1)
  expect_equal(attr(table, "r_squared_change"), c(NA, diff(r_squared)))
})

test_that("nesting is judged by what the columns span", {
  d <- twelve_rows()
  large <- regress(y ~ x + z, d)
  expect_figures(anova(regress(y ~ I(x + z), d), large)$F[2], 49.19387)
  expect_equal(
    anova(regress(y ~ x + offset(z), d), large)$F,
    anova(lm(y ~ x + offset(z), d), lm(y ~ x + z, d))$F
  )
  other <- regress(y ~ x + g, d)
  expect_refusal(anova(regress(y ~ z, d), other), "not_nested", "`z`")
  expect_refusal(anova(other, regress(y ~ z, d)), "not_nested", "`z`")
  altered <- regress(y ~ x, transform(d, x = x^2))
  expect_refusal(anova(altered, large), "not_nested", "`x`")
  expect_refusal(anova(regress(y ~ x + offset(x^2), d), large), "not_nested")
})

test_that("anova_table() splits the total", {
  d <- twelve_rows()
  table <- anova_table(regress(y ~ x + g, d))
  peer <- anova(lm(y ~ 1, d), lm(y ~ x + g, d))
  expect_equal(table$df, c(3, 8, 11))
  expect_equal(table$sum_sq, c(peer[["Sum of Sq"]][2], rev(peer$RSS)))
  expect_equal(table$statistic[1], peer$F[2])
  expect_equal(table$p_value[1], peer[["Pr(>F)"]][2])
})

test_that("tests and ratios survive units whose squares overflow", {
  figures <- function(unit, predictor_unit) {
    d <- transform(mtcars, mpg = mpg * unit, hp = hp * predictor_unit)
    fit <- regress(mpg ~ wt + hp, d, weights = gear)
    table <- anova(update(fit, . ~ wt), fit)
    list(
      table$F,
      attr(table, "r_squared_change"),
      drop1(fit, test = "Chisq")[["Pr(>Chi)"]],
      diff(add1(fit, ~qsec)$AIC),
      summary(fit, correlation = TRUE)$correlation,
      dfbetas(fit),
      correlate_pairs(d[c("mpg", "hp")], d$gear)
    )
  }
  for (unit in c(1e200, 1e-160, 1e-200)) {
    expect_equal(figures(unit, 1), figures(1, 1))
    expect_equal(figures(1, unit), figures(1, 1))
  }
})
