get_test_row <- function(fit, test) {
  table <- check_conditions(fit)
  table[match(test, table$test), ]
}

# The share of simulated fits in which `test` rejects at the 5% level.
simulate_rejection_rate <- function(test, simulate_fit, sample_count = 200) {
  withr::local_seed(1)
  p_values <- replicate(
    sample_count,
    get_test_row(simulate_fit(), test)$p_value
  )
  mean(!is.na(p_values) & p_values < 0.05)
}

simulate_ar1 <- function(n, rho) c(arima.sim(list(ar = rho), n))

expect_untested <- function(fit, test, reason) {
  row <- get_test_row(fit, test)
  expect_identical(row$verdict, "untested")
  expect_true(all(is.na(row[c("statistic", "df", "p_value", "size")])))
  expect_match(row$reading, reason, fixed = TRUE)
}

test_that("Breusch-Pagan rejects at most 8% on paired and blocked designs", {
  expect_untested(regress(extra ~ group + ID, sleep), "Breusch-Pagan", "paired")
  for (shape in list(c(10, 2), c(30, 3), c(30, 6), c(6, 4))) {
    d <- expand.grid(block = gl(shape[1], 1), treatment = gl(shape[2], 1))
    rate <- simulate_rejection_rate("Breusch-Pagan", function() {
      regress(y ~ block + treatment, cbind(d, y = rnorm(nrow(d))))
    })
    expect_lte(rate, 0.08)
  }
})

test_that("Breusch-Pagan's validity counts weights, cases and large data", {
  withr::local_seed(1)
  d <- data.frame(id = gl(30, 2), y = rnorm(60), w = runif(60, 1, 2))
  expect_untested(regress(y ~ id, d, weights = w), "Breusch-Pagan", "paired")
  large <- data.frame(id = gl(300, 7), y = rnorm(2100))
  expect_untested(regress(y ~ id, large), "Breusch-Pagan", "paired")
  d$k <- c(0, rep(1, 19), 2, rep(1, 39))
  d$x <- matrix(rnorm(60 * 20), 60)
  repeated <- get_test_row(regress(y ~ x, d[rep(1:60, d$k), ]), "Breusch-Pagan")
  expect_false(is.na(repeated$p_value))
  expect_equal(
    get_test_row(regress(y ~ x, d, frequency = k), "Breusch-Pagan"),
    repeated
  )
})

test_that("textbook designs keep lmtest's results", {
  skip_if_not_installed("lmtest")
  cases <- list(
    list(mpg ~ ., mtcars),
    list(Employed ~ ., longley),
    list(stack.loss ~ ., stackloss),
    list(weight ~ group, PlantGrowth),
    list(breaks ~ wool * tension, warpbreaks),
    list(len ~ supp * factor(dose), ToothGrowth),
    list(yield ~ block + N + P + K, npk)
  )
  for (case in cases) {
    fit <- do.call(regress, case)
    peer <- do.call(lm, case)
    rows <- get_test_row(fit, c("Breusch-Pagan", "Durbin-Watson"))
    expected <- lmtest::bptest(peer)
    expect_equal(rows$p_value[1], expected$p.value[[1]])
    expect_equal(
      rows$statistic,
      unname(c(expected$statistic, lmtest::dwtest(peer)$statistic))
    )
  }
})

test_that("only RESET tests a clustered fit, and it rejects at most 8%", {
  simulate_fit <- function(vcov = ~id) {
    id <- rep(1:20, each = 5)
    x <- rnorm(20)[id]
    y <- x + rnorm(20)[id] + rnorm(100)
    regress(y ~ x, data.frame(id, x, y), vcov = vcov)
  }
  expect_lte(simulate_rejection_rate("RESET", simulate_fit, 400), 0.08)
  withr::local_seed(1)
  fit <- simulate_fit()
  for (test in c("Lack of fit", "Breusch-Pagan", "Shapiro-Wilk")) {
    expect_untested(fit, test, "correlated errors")
    expect_untested(simulate_fit(hac(4)), test, "correlated errors")
  }
  expect_untested(fit, "Durbin-Watson", "correlated errors")
  expect_no_match(check_conditions(fit)$reading, "hac", fixed = TRUE)
  expect_untested(simulate_fit("HC3"), "Lack of fit", "unequal variance")
})

test_that("robust RESET rejects at most 8% of lines, and most curves", {
  simulate_reset <- function(n, vcov, curvature, sample_count) {
    simulate_fit <- function() {
      x <- rnorm(n)
      errors <- if (is.character(vcov)) {
        rnorm(n, sd = sqrt(0.5 + 0.5 * x^2))
      } else {
        simulate_ar1(n, 0.5)
      }
      y <- x + curvature * x^2 + errors
      regress(y ~ x, data.frame(x, y), vcov = vcov)
    }
    simulate_rejection_rate("RESET", simulate_fit, sample_count)
  }
  # HC0 to HC3 give the same score test: see test-diagnose-tests.R.
  for (vcov in list("HC1", hac(3))) {
    expect_lte(simulate_reset(30, vcov, 0, 300), 0.08)
    expect_lte(simulate_reset(100, vcov, 0, 300), 0.08)
    expect_gte(simulate_reset(100, vcov, 0.75, 50), 0.8)
  }
})

test_that("robust RESET rejects at most 8% with a skewed predictor", {
  for (n in c(30, 100)) {
    simulate_fit <- function() {
      x <- rlnorm(n)
      regress(y ~ x, data.frame(x, y = x + rnorm(n, sd = x)), vcov = "HC1")
    }
    expect_lte(simulate_rejection_rate("RESET", simulate_fit, 300), 0.08)
  }
})

test_that("robust RESET allows dummies for single rows and clusters", {
  d <- simulate_five_groups(80)
  fits <- list(
    regress(y ~ x + z + factor(firm), d, vcov = ~firm),
    suppressWarnings(regress(y ~ x + z + I(1:80 == 1), d, vcov = "HC1"))
  )
  for (fit in fits) {
    expect_no_warning(row <- get_test_row(fit, "RESET"))
    expect_false(is.na(row$p_value))
  }
})

test_that("robust RESET needs three independent units", {
  fit <- regress(mpg ~ wt, mtcars, vcov = ~am)
  expect_untested(fit, "RESET", "too few clusters")
})

test_that("Durbin-Watson is untested with a lagged response", {
  withr::local_seed(1)
  shift_values <- function(x, k = 1) c(rep(NA, k), head(x, -k))
  d <- data.frame(y = 10 + simulate_ar1(60, 0.5), x = rnorm(60))
  d <- transform(
    d,
    previous = shift_values(y),
    seasonal = shift_values(y, 12),
    rounded = round(shift_values(y), 2),
    logged = log(shift_values(y)),
    change = y - shift_values(y),
    by_unit = ave(y, gl(20, 3), FUN = shift_values)
  )
  formulas <- c(
    y ~ x + c(NA, head(y, -1)),
    y ~ x + shift_values(y, 20),
    log(y) ~ x + shift_values(y),
    y ~ x + previous,
    y ~ x:previous,
    y ~ seasonal,
    y ~ rounded,
    y ~ logged,
    y ~ by_unit,
    log(y) ~ previous,
    change ~ previous,
    I(y - previous) ~ previous
  )
  for (formula in formulas) {
    expect_untested(regress(formula, d), "Durbin-Watson", "(a lag)")
  }
  reversed <- regress(y ~ x + previous, d[60:1, ])
  expect_untested(reversed, "Durbin-Watson", "`previous`")
  skip_if_not_installed("dplyr")
  expect_untested(regress(y ~ dplyr::lag(y), d), "Durbin-Watson", "(a lag)")
})

test_that("trends, ties and lagged predictors are not a lagged response", {
  withr::local_seed(1)
  d <- data.frame(time = 1:80, x = rnorm(80), score = sort(rep(1:10, 8)))
  d$y <- d$x + rnorm(80)
  d$total <- cumsum(rexp(80))
  d$rating <- sort(round(d$score + 1 + rnorm(80) / 2))
  formulas <- c(
    y ~ x + c(NA, head(x, -1)),
    total ~ time,
    rating ~ score,
    I(y / total) ~ total,
    as.numeric(y > 1) ~ as.numeric(x > 1)
  )
  for (formula in formulas) {
    row <- get_test_row(regress(formula, d), "Durbin-Watson")
    expect_false(is.na(row$p_value))
  }
})
