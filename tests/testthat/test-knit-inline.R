skip_if_not_installed("knitr")

knit_inline <- function(x) c(knitr::knit_print(x, inline = TRUE))

test_that("tests and summaries are sentences in inline code", {
  fit <- regress(dist ~ speed, cars)
  text <- "`r test_hypothesis(fit, 'speed')`; `r summary(fit)`"
  expect_equal(
    knitr::knit(text = text, quiet = TRUE, envir = environment()),
    "t(48) = 9.46, p < .001; R\u00b2 = .65, F(1, 48) = 89.57, p < .001"
  )
  expect_equal(
    knit_inline(test_hypothesis(fit, "(Intercept)")),
    "t(48) = -2.60, p = .012"
  )
  expect_equal(
    knit_inline(anova(regress(dist ~ 1, cars), fit)),
    "F(1, 48) = 89.57, p < .001"
  )
  expect_equal(knit_inline(summary(regress(dist ~ 1, cars))), "R\u00b2 = .00")
  expect_match(knit_inline(summary(regress(Employed ~ ., longley))), "= .995,")
  expect_match(knit_inline(anova_table(fit)), "| Regression |", fixed = TRUE)
})

test_that("a sentence suits LaTeX and a decimal comma", {
  test <- f_from_r_squared(0.5, 30, 2)
  expect_match(
    knitr::knit(
      text = c("<<>>=", "@", "\\Sexpr{test}"),
      quiet = TRUE,
      envir = environment()
    ),
    "F(2, 27) = 13.50, p $<$ .001",
    fixed = TRUE
  )
  withr::local_options(OutDec = ",")
  expect_equal(knit_inline(test), "F(2; 27) = 13,50; p < 0,001")
})

test_that("a p-value that does not follow from the df is qualified", {
  fit <- regress(mpg ~ wt + hp, mtcars, vcov = ~carb)
  results <- list(
    test_hypothesis(fit, c("wt", "hp")),
    summary(fit),
    anova(update(fit, . ~ 1), fit)
  )
  for (result in results) {
    expect_match(knit_inline(result), "F[(]2, 5[)] .* [(]Hotelling[)]$")
  }
  expect_match(knit_inline(anova(update(fit, . ~ wt), fit)), "[0-9]$")
  expect_match(
    knit_inline(test_hypothesis(fit, "wt", alternative = "less")),
    "[0-9] [(]one-sided[)]$"
  )
  withr::local_seed(1)
  expect_match(
    knit_inline(test_hypothesis(fit, "wt", method = "wild")),
    "[0-9] [(]bootstrap[)]$"
  )
})

test_that("a summary with absorbed effects gives the within R-squared", {
  small <- lm(mpg ~ factor(cyl), mtcars)
  within <- 1 - deviance(update(small, . ~ . + wt)) / deviance(small)
  expect_match(
    knit_inline(summary(regress(mpg ~ wt, mtcars, absorb = ~cyl))),
    sprintf("^within R\u00b2 = .%.0f, F[(]1, 28[)]", 100 * within)
  )
})
