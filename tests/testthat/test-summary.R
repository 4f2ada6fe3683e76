test_that("R-squared is centred whenever the columns span a constant", {
  d <- transform(twelve_rows(), one = 1)
  expect_figures(summary(regress(y ~ 0 + g, d))$r.squared, 0.02125775)
  fields <- c("r.squared", "adj.r.squared", "fstatistic")
  expect_equal(
    summary(regress(y ~ 0 + one + x, d))[fields],
    summary(lm(y ~ x, d))[fields]
  )
  uncentred <- summary(regress(y ~ 0 + x, d))
  expect_equal(uncentred[fields], summary(lm(y ~ 0 + x, d))[fields])
  expect_output(print(uncentred), "Uncentred R-squared")
})

test_that("rounding noise makes no tests", {
  d <- data.frame(x = sqrt(1:1000), z = sin(1:1000), y = 0.1)
  constant <- summary(regress(y ~ x, d))
  expect_output(print(constant), "response is constant")
  expect_identical(is.na(constant$r.squared), TRUE)
  expect_identical(is.na(constant$fstatistic[["value"]]), TRUE)
  expect_true(all(is.na(coef(constant)[, 3:4])))
  fit <- regress(I(0.1 + 0.3 * x) ~ x + z, d)
  expect_output(print(fit), "Exact fit")
  expect_true(all(residuals(fit) == 0))
  expect_true(all(is.na(c(coef(summary(fit))[, 4], anova(fit)[["Pr(>F)"]]))))
})

test_that("a fit without residual degrees of freedom warns", {
  expect_warning(
    fit <- regress(y ~ x, twelve_rows()[1:2, ]),
    "n = 2 and rank 2",
    class = "leastsq_warning_no_residual_df"
  )
  expect_figures(coef(fit), c(1, 2))
  expect_true(all(is.na(expect_silent(confint(fit)))))
})

test_that("fits and summaries print on one screen", {
  d <- twelve_rows()
  d <- transform(d, s = x + z, o = ordered(g), v = replace(z, 2, NA))
  expect_snapshot({
    regress(y ~ x + z + s, d)
    regress(y ~ x + o + offset(z), d)
    regress(y ~ g, d, contrasts = list(g = "contr.sum"), frequency = z)
    summary(regress(y ~ x + v + g, d))
    summary(regress(y ~ 0 + x, d, weights = z))
    summary(regress(y ~ 1, d))
    summary(regress(I(2 * x) ~ x, d))
    anova_table(regress(y ~ x, d))
  })
  lines <- capture.output(summary(regress(mpg ~ ., mtcars)))
  expect_lte(max(nchar(lines)), 80)
  expect_lte(length(lines), 30)
})

test_that("labels in another encoding print, and an exact 0 prints as 0", {
  skip_if_not(l10n_info()[["UTF-8"]])
  d <- twelve_rows()
  d$g <- factor(d$g, c("b", "c", "a"), c("b\xe9", "c\xe9", "a"))
  fit <- regress(y ~ g, d)
  expect_output(print(fit), "y = 10.75 + 0 gc<e9> - 1.5 ga", fixed = TRUE)
  expect_output(print(summary(fit)), "gc<e9> +0.00 ")
})

test_that("a robust F is labelled in the table, and its absence explained", {
  fit <- regress(mpg ~ wt + hp + qsec, mtcars, vcov = "HC1")
  expect_output(print(summary(fit)), "Mean square +Wald F")
  expect_output(print(summary(update(fit, vcov = ~cyl))), "more clusters than")
})

test_that("an estimate fixed by a restriction has no correlations", {
  fit <- regress(mpg ~ wt + hp, mtcars, restrict = "hp = 0")
  result <- expect_silent(summary(fit, correlation = TRUE))$correlation
  expect_equal(result[1:2, 1:2], cov2cor(vcov(lm(mpg ~ wt, mtcars))))
  expect_true(all(is.na(result[3, ])))
})

test_that("a selected model has no predicted R-squared", {
  fit <- regress(mpg ~ wt + hp + drat, mtcars)
  get_output <- function(fit) toString(capture.output(summary(fit)))
  expect_match(get_output(fit), "Predicted R-squared")
  expect_no_match(get_output(stepwise(fit)), "Predicted")
  expect_no_match(get_output(best_model(best_subsets(fit))), "Predicted")
  expect_no_match(get_output(stepwise(fit, "backward", remove = 0.9)), "Predic")
})
