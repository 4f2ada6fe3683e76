test_that("shifts and changes of scale are read through one another", {
  fit <- regress(dist ~ I((speed - 5) / 10), cars)
  peer <- lm(dist ~ speed, cars)
  expect_equal(raw_scale(fit)$estimate, unname(coef(peer)))
  expect_match(interpret(fit)[[1]], "where speed = 5[.]")
  expect_match(interpret(fit)[[2]], "increase of 10 in speed .* of 39.32 in")
})

test_that("a user's own function is not taken for R's of that name", {
  scale <- function(x, center) (x - center)^3
  exp <- function(x) x^2
  fit <- regress(dist ~ scale(speed, 3), cars)
  expect_equal(raw_scale(fit)$estimate, unname(coef(fit)))
  at <- list(speed = 5)
  slope <- conditional_slopes(fit, "speed", at)$estimate
  expect_equal(slope, 12 * coef(fit)[[2]])
  fit <- regress(dist ~ exp(speed), cars)
  slope <- conditional_slopes(fit, "speed", at)$estimate
  expect_equal(slope, 10 * coef(fit)[[2]])
})

test_that("a user's own `log`, `I` or `>` is differentiated as it is defined", {
  get_slope_at_5 <- function(formula) {
    fit <- regress(formula, cars)
    slopes <- conditional_slopes(fit, "speed", list(speed = 5))
    slopes$estimate / coef(fit)[[2]]
  }
  log <- function(x) x^3
  expect_equal(get_slope_at_5(dist ~ log(speed)), 75)
  I <- function(x) x^2 # nolint: object_name_linter.
  expect_equal(get_slope_at_5(dist ~ I(speed)), 10)
  fit <- regress(dist ~ I(speed - 5), cars)
  expect_equal(raw_scale(fit)$estimate, unname(coef(fit)))
  `>` <- function(x, y) x * y # nolint: object_name_linter.
  expect_equal(get_slope_at_5(dist ~ sqrt(speed > 5)), 0.5)
})

test_that("a derivative calls R's functions, whatever the formula calls", {
  cos <- function(x) x^2
  log <- function(x) x^3
  fit <- regress(mpg ~ sin(wt) + log10(wt) + cos(drat) + log(qsec), mtcars)
  expect_equal(
    conditional_slopes(fit, "wt", list(wt = 2))$estimate,
    sum(coef(fit)[2:3] * c(base::cos(2), 1 / (2 * base::log(10))))
  )
})

test_that("the levels of a user's own `factor` are not the column's values", {
  expect_match(interpret(regress(mpg ~ factor(am), mtcars))[[2]], " am ")
  factor <- function(x) base::factor(1 - x, 0:1)
  fit <- regress(mpg ~ factor(am), mtcars)
  expect_match(interpret(fit)[[2]], " factor(am) ", fixed = TRUE)
  expect_equal(conditional_slopes(fit, "am")$estimate, -coef(fit)[[2]])
})
