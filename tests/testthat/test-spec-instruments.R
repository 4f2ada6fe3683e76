data <- make_instrument_data()

test_that("mistakes in `instruments` are errors that name the term", {
  expect_refused <- function(formula, instruments, pattern, cause) {
    expect_error(
      regress(formula, data, instruments = instruments),
      pattern,
      fixed = TRUE,
      class = paste0("leastsq_error_", cause)
    )
  }
  expect_refused(y ~ x1, ~z1, "two-sided", "argument")
  expect_refused(y ~ x1, "z1", "two-sided", "argument")
  expect_refused(y ~ exp(x1), x1 ~ z1, "`exp(x1)`", "instruments")
  expect_refused(y ~ 1, x1 ~ z1, "`x1` is on the left", "instruments")
  expect_refused(y ~ x1 * w, x1 ~ z1, "`x1 + x1:w`", "endogenous_term")
  expect_refused(y ~ x1 + I(x1^2), x1 ~ z1, "`I(x1^2)`", "endogenous_term")
  expect_refused(y ~ x1, x1 ~ z1 + x1:w, "`x1:w`", "instruments")
  expect_refused(y ~ x1, x1 ~ y, "`y`", "instruments")
  for (side in expression(., 1, 0 + z1, z1 + offset(w))) {
    instruments <- eval(call("~", quote(x1), side))
    expect_refused(y ~ x1, instruments, "sum of terms", "instruments")
  }
  expect_error(regress(y ~ x1, data, instruments = z1), "price ~ tax")
  expect_error(regress(y ~ x1, data, instruments = x1 ~ zz), "`zz`")
})

test_that("the formula of fixest gives the equivalent call", {
  expect_error(
    regress(y ~ w | id | x1 ~ z1 + z2, data),
    "regress(y ~ x1 + w, data, absorb = ~id, instruments = x1 ~ z1 + z2)",
    fixed = TRUE
  )
})

test_that("terms match in any order of their variables", {
  expect_same_estimates(
    regress(y ~ x1 * w, data, instruments = w:x1 + x1 ~ w * z1),
    regress(y ~ x1 * w, data, instruments = x1 + x1:w ~ z1 + z1:w)
  )
})

test_that("instruments may be local variables, and survive update()", {
  make_instruments <- function(local_values) x1 ~ local_values
  instruments <- make_instruments(data$z1)
  fit <- regress(y ~ x1, data, instruments = instruments)
  expect_same_estimates(fit, regress(y ~ x1, data, instruments = x1 ~ z1))
  expected <- regress(y ~ x1 + w, data, instruments = x1 ~ z1)
  expect_same_estimates(update(fit, . ~ . + w), expected)
  expect_same_estimates(update(fit, instruments = NULL), lm(y ~ x1, data))
  expect_s3_class(regress(y ~ x1, data, instruments = NULL), "lm")
})

test_that("the fit's formula and frame have only the model's terms", {
  fit <- regress(y ~ x1 + g, data, instruments = x1 ~ exp(z1) + h)
  expect_false(inherits(fit, "lm"))
  expect_equal(names(model.frame(fit)), c("y", "x1", "g"))
  expect_equal(model.matrix(fit), model.matrix(y ~ x1 + g, data))
  expect_equal(predict(fit, data[1:3, c("x1", "g")]), fitted(fit)[1:3])
})

test_that("lags in `instruments` go by time within the unit", {
  panel <- transform(data, unit = rep(1:12, each = 10), year = 1:10)
  shift <- function(x, k) {
    ave(x, panel$unit, FUN = \(x) c(rep(NA, k), head(x, -k)))
  }
  panel <- transform(
    panel,
    y1 = shift(y, 1),
    y2 = shift(y, 2),
    y3 = shift(y, 3)
  )
  fit <- regress(
    diff(y) ~ lag(diff(y)) + w,
    panel[order(panel$z1), ],
    time = ~year,
    panel = ~unit,
    instruments = lag(diff(y)) ~ lag(y, 2:3)
  )
  expected <- regress(
    I(y - y1) ~ I(y1 - y2) + w,
    panel,
    instruments = I(y1 - y2) ~ y2 + y3
  )
  expect_equal(unname(coef(summary(fit))), unname(coef(summary(expected))))
  expect_equal(sigma(get_first_stage(fit)), sigma(get_first_stage(expected)))
})

test_that("summary statistics give the same fit as the rows", {
  columns <- data[c("y", "x1", "z1", "z2")]
  statistics <- as_summary_data(
    120,
    means = colMeans(columns),
    covariances = cov(columns)
  )
  fit <- regress(y ~ x1, statistics, instruments = x1 ~ z1 + z2)
  expected <- regress(y ~ x1, data, instruments = x1 ~ z1 + z2)
  expect_same_estimates(fit, expected)
  expect_equal(test_instruments(fit), test_instruments(expected))
  expect_same_estimates(get_first_stage(fit), get_first_stage(expected))
})
