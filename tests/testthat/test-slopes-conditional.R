test_that("a slope is the coefficient once the moderator is centred there", {
  d <- simulate_five_groups(60)
  result <- conditional_slopes(
    regress(y ~ x * z + g, d, weights = w),
    "x",
    at = list(z = c(0.2, 3)),
    level = 0.9
  )
  peer <- lm(y ~ x * I(z - 3) + g, d, weights = w)
  expect_named(
    result,
    c(
      "z",
      "estimate",
      "std_error",
      "statistic",
      "p_value",
      "conf_low",
      "conf_high"
    )
  )
  expect_equal(
    get_table_numbers(result)[2, ],
    unname(c(3, coef(summary(peer))["x", ], confint(peer, "x", 0.9)))
  )
})

test_that("it uses the fit's covariance and restrictions", {
  d <- simulate_five_groups(100)
  fit <- regress(y ~ x * z, d, vcov = ~firm)
  peer <- regress(y ~ x * I(z - 3), d, vcov = ~firm)
  expect_equal(
    get_slope_numbers(make_rowless_fit(fit), "x", list(z = 3))[1, ],
    unname(c(coef(summary(peer))["x", ], confint(peer, "x")))
  )
  fixed <- regress(y ~ x * z, d, restrict = "x + 2 * x:z = 1")
  expect_equal(get_slope_numbers(fixed, "x", list(z = 2))[1, 1:3], c(1, 0, NA))
})

test_that("dates and awkward names work", {
  d <- twelve_rows()
  expected <- get_slope_numbers(regress(y ~ x * z, d), "x", list(z = 4))
  d$`the day` <- as.Date("2020-01-01") + d$x
  fit <- regress(y ~ `the day` * z, d)
  expect_equal(get_slope_numbers(fit, "the day", list(z = 4)), expected)
  expect_s3_class(conditional_slopes(fit, "z")$`the day`, "Date")
})

test_that("a slope that the data cannot estimate is NA", {
  d <- twelve_rows()
  d$x[d$g == "c"] <- 4
  result <- conditional_slopes(regress(y ~ g * x, d), "x")
  expect_identical(is.na(result$estimate), c(FALSE, FALSE, TRUE))
})

test_that("the print gives the slope's equation, and errors the remedy", {
  fit <- regress(mpg ~ wt * am, mtcars)
  expect_snapshot(conditional_slopes(fit, "wt"))
  for (call in alist(
    conditional_slopes(fit, "Wt"),
    conditional_slopes(fit),
    conditional_slopes(fit, "wt", list(hp = 1)),
    conditional_slopes(fit, "wt", 0:1),
    conditional_slopes(fit, "wt", list(am = NA))
  )) {
    expect_error(eval(call), class = "leastsq_error_argument")
  }
  expect_error(
    conditional_slopes(regress(y ~ g * x, twelve_rows()), "x", list(g = "d")),
    class = "leastsq_error_unseen_level"
  )
})

test_that("a product is the same however it is written", {
  d <- transform(mtcars, manual = am == 1)
  plain <- regress(mpg ~ wt * manual, d)
  peer <- lm(mpg ~ wt * manual, d)
  b <- unname(coef(peer))
  fit <- regress(mpg ~ wt + manual + I(wt * manual), d)
  expect_equal(conditional_slopes(fit, "wt")$estimate, b[2] + c(0, b[4]))
  expect_equal(unname(standardized_coef(fit)), unname(standardized_coef(plain)))
  centred <- update(fit, ~ centered(wt) + manual + I(centered(wt) * manual))
  expect_equal(raw_scale(centred)$estimate, b)
  at <- list(wt = 3)
  expect_equal(conditional_slopes(fit, "manual", at)$estimate, b[3] + 3 * b[4])
  coded <- regress(mpg ~ wt * ifelse(am == 1, 1, 0), d)
  expect_equal(conditional_slopes(coded, "am", at)$estimate, b[3] + 3 * b[4])
})

test_that("a curve in `d$x` is a curve", {
  fit <- regress(mtcars$mpg ~ mtcars$hp + I(mtcars$hp^2))
  b <- unname(coef(lm(mpg ~ hp + I(hp^2), mtcars)))
  expect_equal(
    conditional_slopes(fit, "mtcars$hp")$estimate,
    b[2] + 2 * b[3] * (mean(mtcars$hp) + sd(mtcars$hp) * -1:1)
  )
})

test_that("there is no slope at a jump or a corner", {
  slopes <- function(term) {
    formula <- reformulate(c("wt", "I(wt^2)", term), "mpg")
    fit <- regress(formula, mtcars)
    b <- unname(coef(lm(formula, mtcars)))
    result <- conditional_slopes(fit, "wt", list(wt = c(2.5, 3)))$estimate
    result - (b[2] + 2 * b[3] * c(2.5, 3))
  }
  for (term in c("as.numeric(wt > 3)", "floor(wt)", "pmax(wt - 3, 0)")) {
    expect_equal(slopes(term), c(0, NA))
  }
  for (term in c("I(pmax(wt - 3, 0)^2)", "pmax(wt - 3, 0)^3 + 0")) {
    expect_equal(slopes(sprintf("I(%s)", term)), c(0, 0), tolerance = 1e-6)
  }
})

test_that("a number that is only cut has a row per class", {
  fit <- regress(mpg ~ wt * I(hp > 150), mtcars)
  expect_identical(conditional_slopes(fit, "wt")$hp, c(52, 175))
})

test_that("numerical slopes find the scale of the curve", {
  withr::local_seed(1)
  d <- data.frame(x = c(0, 0, round(rlnorm(98, 8, 2.5))), y = rnorm(100))
  rate <- function(term, at) {
    fit <- regress(reformulate(term, "y"), d)
    conditional_slopes(fit, "x", list(x = at))$estimate / coef(fit)[[2]]
  }
  at <- c(0, 10, 100, 1e5)
  expect_equal(rate("asinh(x)", at), 1 / sqrt(1 + at^2), tolerance = 1e-6)
  expect_equal(rate("pmax(x - 5, 0)", 4:6), c(0, NA, 1))
  expect_equal(rate("sign(x - 5)", 4:6), c(0, NA, 0))
  d$x <- rnorm(100)
  expect_equal(rate("I(sign(x) * log1p(abs(x)) + 0)", 0), 1, tolerance = 1e-5)
  expect_equal(rate("ifelse(x > 0, x^3, 0)", 0), 0, tolerance = 1e-7)
})

test_that("a term that hides its column gives no slope", {
  d <- mtcars
  fit <- regress(d$mpg ~ d$wt + I(centered(d$wt)^2))
  expect_refusal(conditional_slopes(fit, "d$wt"), "detached_term")
  fit <- regress(mpg ~ wt + I(d$wt^2), d)
  expect_refusal(conditional_slopes(fit, "wt"), "detached_term")
})
