series <- data.frame(
  t = 1:14,
  y = c(10, 12, 14, 15, 14, 13, 13, 15, 18, 21, 22, 21, 20, 21)
)

simulate_gapped_panel <- function(seed) {
  withr::local_seed(seed)
  d <- expand.grid(t = 1:15, id = 1:4)
  d$x <- rnorm(60)
  d$z <- runif(60)
  d$y <- d$x + c(stats::filter(rnorm(60), 0.6, "recursive"))
  d[sample(60, 50), ]
}

test_that("AR(1) estimates match reference values, also across a gap", {
  get_estimates <- function(data, ...) {
    fit <- correct_autocorrelation(regress(y ~ t, data, time = ~t), ...)
    unname(c(fit$rho, coef(fit)[2], fit$std_errors[2]))
  }
  actual <- c(
    get_estimates(series),
    get_estimates(series, "cochrane-orcutt"),
    get_estimates(series[-6, ])
  )
  expected <- c(
    c(0.6345493, 0.8576221, 0.1810145),
    c(0.639656, 0.7236181, 0.2920542),
    c(0.5249229, 0.8571233, 0.1612705)
  )
  expect_equal(actual, expected, tolerance = 1e-6)
  expect_error(
    correct_autocorrelation(regress(y ~ 1, data.frame(y = 2^(1:14)))),
    class = "leastsq_error_not_stationary"
  )
})

test_that("Prais-Winsten and its forecasts equal dense GLS in a panel", {
  for (seed in 1:3) {
    d <- simulate_gapped_panel(seed)
    plain <- regress(y ~ x + offset(z), d, time = ~t, panel = ~id)
    fit <- correct_autocorrelation(plain)
    rho <- fit$rho
    v <- outer(d$id, d$id, "==") * rho^abs(outer(d$t, d$t, "-")) / (1 - rho^2)
    whitener <- solve(t(chol(v)))
    x <- cbind(1, d$x)
    expected <- lm(whitener %*% (d$y - d$z) ~ 0 + I(whitener %*% x))
    expect_equal(unname(coef(fit)), unname(coef(expected)))
    expect_equal(unname(vcov(fit)), unname(vcov(expected)))
    expect_equal(unname(residuals(fit)), c(d$y - d$z - x %*% coef(fit)))
    last <- which.max(d$t * (d$id == 2))
    decay <- rho^(17 - d$t[last])
    gradient <- c(1, 0.5) - decay * x[last, ]
    variance <- gradient %*%
      vcov(fit) %*%
      gradient +
      sigma(fit)^2 * (1 - decay^2) / (1 - rho^2)
    center <- sum(coef(fit) * c(1, 0.5)) + 1 + decay * residuals(fit)[[last]]
    new <- data.frame(t = 17, id = 2, x = 0.5, z = 1)
    expect_equal(
      c(predict(fit, new, interval = "prediction", extrapolation = FALSE)),
      center + c(0, -1, 1) * qt(0.975, 48) * sqrt(c(variance))
    )
  }
  expect_equal(coef(update(fit)), coef(fit))
  expect_output(print(summary(fit)), "Durbin-Watson")
  expect_error(hatvalues(fit), class = "leastsq_error_not_ordinary")
  expect_error(
    correct_autocorrelation(update(plain, weights = z)),
    class = "leastsq_error_not_ordinary"
  )
})

test_that("correct_variance() equals the steps done with lm()", {
  ols <- lm(dist ~ speed, cars)
  new <- data.frame(speed = c(10, 20))
  for (by in list(NULL, ~ log(speed))) {
    formula <- update(by %||% ~speed, log(residuals(ols)^2) ~ .)
    environment(formula) <- environment()
    auxiliary <- lm(formula, cars)
    expected <- lm(dist ~ speed, cars, weights = exp(-fitted(auxiliary)))
    fit <- correct_variance(regress(dist ~ speed, cars), by)
    expect_equal(coef(summary(fit)), coef(summary(expected)))
    weights <- exp(-predict(auxiliary, new))
    expect_equal(
      predict(fit, new, interval = "prediction"),
      predict(expected, new, interval = "prediction", weights = weights)
    )
    expect_equal(coef(update(fit)), coef(fit))
    expect_output(print(summary(fit)), "Estimated weights")
  }
})

test_that("the tests of autocorrelation match lmtest", {
  skip_if_not_installed("lmtest")
  fit <- regress(dist ~ speed, cars)
  get_numbers <- \(test) unname(c(test$statistic, test$p.value))
  expect_equal(
    get_numbers(test_autocorrelation(fit, 3)),
    get_numbers(lmtest::bgtest(dist ~ speed, 3, data = cars))
  )
  for (side in c("greater", "less", "two.sided")) {
    test <- test_autocorrelation(fit, 1, "durbin-watson", side)
    expected <- lmtest::dwtest(dist ~ speed, alternative = side, data = cars)
    expect_equal(get_numbers(test), get_numbers(expected), tolerance = 1e-5)
    expect_output(print(test), "reject H0")
  }
})

test_that("the tests of autocorrelation use time within units", {
  d <- simulate_gapped_panel(4)
  fit <- regress(y ~ x, d, weights = z, time = ~t, panel = ~id)
  e <- unname(residuals(fit, "pearson"))
  x <- sqrt(d$z) * cbind(1, d$x)
  previous <- match(paste(d$id, d$t - 1), paste(d$id, d$t))
  lagged <- replace(e[previous], is.na(previous), 0)
  expected <- 50 * summary(lm(e ~ 0 + x + lagged))$r.squared
  expect_equal(test_autocorrelation(fit)$statistic[[1]], expected)
  test <- test_autocorrelation(fit, method = "durbin-watson")
  compute_ratios <- function(e) {
    colSums((e - e[previous, , drop = FALSE])^2, TRUE) / colSums(e^2)
  }
  expect_equal(test$statistic[[1]], compute_ratios(matrix(e)))
  withr::local_seed(1)
  draws <- compute_ratios(qr.resid(qr(x), matrix(rnorm(1e6), 50)))
  expect_lt(abs(mean(draws < test$critical_value) - 0.05), 0.006)
  expect_true(test$p.value %in% check_conditions(fit)$p_value)
  dynamic <- suppressMessages(update(fit, . ~ . + lag(y)))
  expect_true("Breusch-Godfrey" %in% check_conditions(dynamic)$test)
  expect_error(
    test_autocorrelation(dynamic, method = "durbin-watson"),
    class = "leastsq_error_untested"
  )
})

test_that("sup-F is the largest Chow F", {
  d <- simulate_gapped_panel(5)
  fit <- regress(y ~ x, d, weights = z, time = ~t, panel = ~id)
  test <- chow_test(fit)
  compute_f <- \(time) chow_test(fit, d$t >= time)$statistic[[1]]
  expected <- vapply(test$candidates$time, compute_f, 1)
  expect_equal(test$candidates$statistic, expected)
  nile <- chow_test(regress(Nile ~ 1))
  # The expected value is from Fstats() in strucchange.
  expect_equal(nile$statistic[[1]], 75.93, tolerance = 1e-4)
  expect_output(print(nile), ">= 1899")
  withr::local_pdf(NULL)
  expect_equal(plot(nile)$y, nile$candidates$statistic)
})

test_that("sup-F p-values match the 5% critical values of Andrews (2003)", {
  logits <- qlogis(540:3060 / 3600)
  compute_p <- \(x, k) compute_sup_f_p_value(x / k, c(k, 1e8), logits)
  actual <- mapply(compute_p, c(8.68, 11.72, 18.29, 27.03), c(1, 2, 5, 10))
  expect_lt(max(abs(actual - 0.05)), 0.004)
})

test_that("a corrected fit and its source have separate decompositions", {
  plain <- regress(dist ~ speed, cars)
  weighted <- correct_variance(plain, ~speed)
  for (fit in list(plain, weighted, plain)) {
    expected <- lm(dist ~ speed, cars, weights = weights(fit))
    expect_equal(abs(qr.R(fit$qr)), abs(qr.R(expected$qr)))
  }
  corrected <- correct_autocorrelation(plain)
  predict(plain, data.frame(speed = 10))
  expect_no_message(
    predict(corrected, cars[c(2, 49), ]),
    class = "leastsq_message_extrapolation"
  )
})

test_that("estimated weights persist in update(), as_lm() and test errors", {
  skip_if_not_installed("generics")
  d <- simulate_gapped_panel(6)
  d$y[3] <- NA
  plain <- regress(y ~ x + z, d, subset = t > 1)
  correct_by_power <- \(power) correct_variance(plain, ~ I(z^power))
  fit <- correct_by_power(2)
  expect_equal(coef(update(fit)), coef(fit))
  used <- d[names(residuals(fit)), ]
  expected <- lm(y ~ x, used, weights = weights(fit))
  expect_equal(coef(update(as_lm(fit), . ~ x)), coef(expected))
  used$w <- weights(fit)
  known <- regress(y ~ x + z, used, weights = w)
  expect_equal(
    generics::tidy(cross_validate(fit, newdata = used))[-1],
    generics::tidy(cross_validate(known, newdata = used))[-1]
  )
})

test_that("recursive forecasts have intervals under estimated weights", {
  d <- data.frame(level = c(LakeHuron), year = 1875:1972)
  plain <- suppressMessages(regress(level ~ lag(level), d, time = ~year))
  fit <- correct_variance(plain)
  new <- data.frame(year = 1973:1975)
  line <- coef(lm(log(residuals(plain)^2) ~ fitted(plain)))
  lags <- c(d$level[98], predict(fit, new)[1:2])
  weights <- exp(-line[1] - line[2] * (coef(plain)[1] + coef(plain)[2] * lags))
  expect_equal(
    predict(fit, new, interval = "prediction"),
    predict(fit, new, interval = "prediction", weights = weights)
  )
})

test_that("correct_variance() refuses a residual that is only rounding error", {
  fit <- regress(y ~ 1, data.frame(y = 1e6 + c(0.1, 0.2, 0.3)))
  expect_error(correct_variance(fit), class = "leastsq_error_zero_residual")
})

test_that("residual plots of an AR(1) fit use the transformed residuals", {
  d <- series[-6, ]
  fit <- correct_autocorrelation(regress(y ~ t, d, time = ~t))
  v <- fit$rho^abs(outer(d$t, d$t, "-")) / (1 - fit$rho^2)
  expected <- c(solve(t(chol(v)), residuals(fit)))
  withr::local_pdf(NULL)
  expect_equal(plot(fit, "residuals")$y, expected)
  expect_equal(sort(plot(fit, "qq")$y), sort(expected) / sigma(fit))
})

test_that("marginaleffects and emmeans use the regression line of AR(1) fits", {
  skip_if_not_installed("marginaleffects")
  skip_if_not_installed("emmeans")
  fit <- correct_autocorrelation(regress(y ~ t, series, time = ~t))
  expect_equal(marginaleffects::avg_comparisons(fit)$estimate, coef(fit)[[2]])
  grid <- emmeans::ref_grid(fit, at = list(t = 7))
  expect_equal(
    predict(grid, interval = "prediction")$upper.PL,
    predict(fit, data.frame(t = 7), interval = "prediction")[[3]]
  )
})

test_that("rho is a fixed point of the iteration in a long series", {
  withr::local_seed(7)
  d <- data.frame(x = rnorm(5000))
  d$y <- d$x + c(stats::filter(rnorm(5000), -0.5, "recursive"))
  fit <- correct_autocorrelation(regress(y ~ x, d))
  e <- residuals(fit)
  expect_equal(fit$rho, sum(e[-1] * e[-5000]) / sum(e[-5000]^2))
})
