data <- make_instrument_data()

# The Wald F for the last `count` coefficients of a regression, by brute force.
compute_wald_f <- function(y, x, count, vcov) {
  fit <- lm.fit(x, y)
  df <- fit$df.residual
  bread <- solve(crossprod(x))
  scores <- (x * fit$residuals) %*% bread
  covariance <- switch(
    deparse1(vcov),
    '"classical"' = bread * sum(fit$residuals^2) / df,
    '"HC1"' = crossprod(scores) * nrow(x) / df,
    '"HC3"' = crossprod(scores / (1 - hat(x, FALSE))),
    crossprod(rowsum(scores, data$id)) * 15 / 14 * (nrow(x) - 1) / df
  )
  tested <- utils::tail(seq_len(ncol(x)), count)
  estimates <- fit$coefficients[tested]
  sum(estimates * solve(covariance[tested, tested], estimates)) / count
}

# The minimum of the two-step GMM criterion; for "classical", Sargan's n R^2.
compute_hansen_j <- function(parts, vcov) {
  scores <- parts$z * parts$residuals
  weight <- solve(switch(
    deparse1(vcov),
    '"classical"' = crossprod(parts$z) * mean(parts$residuals^2),
    "~id" = crossprod(rowsum(scores, data$id)),
    crossprod(scores)
  ))
  root <- chol(weight) %*% t(parts$z)
  sum(lm.fit(root %*% parts$x, root %*% parts$y)$residuals^2)
}

test_that("each statistic equals its definition under each covariance", {
  parts <- solve_two_stage(
    data,
    ~ w + x1 + x2,
    ~ w + z1 + z2 + z3,
    data$precision
  )
  compute_conditional_f <- function(column, vcov) {
    slopes <- qr.coef(qr(parts$projected[, -column]), parts$x[, column])
    residuals <- parts$x[, column] - parts$x[, -column] %*% slopes
    compute_wald_f(drop(residuals), parts$z, 3, vcov) * 3 / 2
  }
  controls <- cbind(parts$x, (parts$x - parts$projected)[, 3:4])
  for (vcov in list("classical", "HC1", "HC3", ~id)) {
    tests <- test_instruments(regress(
      y ~ x1 + x2 + w,
      data,
      weights = precision,
      vcov = vcov,
      instruments = x1 + x2 ~ z1 + z2 + z3
    ))
    expected <- c(
      compute_wald_f(parts$x[, 3L], parts$z, 3, vcov),
      compute_wald_f(parts$x[, 4L], parts$z, 3, vcov),
      compute_conditional_f(3L, vcov),
      compute_conditional_f(4L, vcov),
      compute_wald_f(parts$y, controls, 2, vcov),
      compute_hansen_j(parts, vcov)
    )
    expect_equal(tests$statistic, expected, tolerance = 1e-10)
    expect_equal(tests$df, c(3, 3, 2, 2, 2, 1))
    expect_equal(tests$term, c("x1", "x2", "x1", "x2", NA, NA))
  }
  expect_equal(tests$df_residual, c(rep(14, 5), NA))
  expect_output(print(tests), "Hansen J")
})

test_that("the classical table equals that of ivreg", {
  skip_if_not_installed("AER")
  peer <- AER::ivreg(y ~ x1 + w | z1 + z2 + w, data = data)
  tests <- test_instruments(
    regress(y ~ x1 + w, data, instruments = x1 ~ z1 + z2)
  )
  expect_equal(
    unname(as.matrix(tests[c("df", "df_residual", "statistic", "p_value")])),
    unname(summary(peer, diagnostics = TRUE)$diagnostics)
  )
})

test_that("the first-stage F tests only the excluded instruments", {
  fit <- regress(y ~ x + w, make_instrument_panel(), instruments = x ~ z)
  expect_equal(coef(fit)[["x"]], 3.360194, tolerance = 1e-6)
  expect_equal(fit$std_errors[["x"]], 3.589368, tolerance = 1e-6)
  expect_equal(test_instruments(fit)$statistic[1L], 1.138882, tolerance = 1e-6)
  text <- paste(capture.output(summary(fit)), collapse = " ")
  expect_match(text, "First-stage F for x: 1.139 on 1 and 21")
  expect_match(text, "The instruments are weak for x")
})

test_that("the conditional F finds a pair that only one instrument moves", {
  data$x2 <- data$x1 + withr::with_seed(2, rnorm(120))
  fit <- regress(y ~ x1 + x2 + w, data, instruments = x1 + x2 ~ z1 + z2)
  statistics <- test_instruments(fit)$statistic
  expect_gt(min(statistics[1:2]), 10)
  expect_lt(max(statistics[3:4]), 10)
  expect_output(print(fit), "weak for x1 and x2")
})

test_that("the Anderson-Rubin set has the values that its test accepts", {
  grid <- tan(seq(-1.57, 1.57, length.out = 41))
  shapes <- character()
  withr::local_seed(3)
  data[c("noise", "other")] <- list(rnorm(120), rnorm(120))
  data$weak <- data$noise + data$z1 / 12
  data$invalid <- data$y - 2 * data$x1
  sides <- expression(z1, z1 + z2 + h, noise, weak, weak + other, z1 + invalid)
  for (side in sides) {
    z <- model.matrix(eval(bquote(~ w + .(side))), data)
    count <- ncol(z) - 2L
    for (vcov in list("classical", "HC3", ~id)) {
      instruments <- eval(call("~", quote(x1), side))
      fit <- regress(y ~ x1 + w, data, vcov = vcov, instruments = instruments)
      compute_p_value <- function(value) {
        f <- compute_wald_f(data$y - value * data$x1, z, count, vcov)
        df <- if (is.character(vcov)) 120 - ncol(z) else 15 - count
        scale <- if (is.character(vcov)) 1 else df / 14
        pf(f * scale, count, df, lower.tail = FALSE)
      }
      set <- suppressMessages(confint(
        fit,
        "x1",
        0.9,
        method = "anderson-rubin"
      ))
      limits <- set[is.finite(set)]
      expect_equal(vapply(limits, compute_p_value, 1), 0 * limits + 0.1)
      is_inside <- vapply(grid, \(x) any(set[, 1L] < x & x < set[, 2L]), NA)
      expect_equal(is_inside, vapply(grid, compute_p_value, 1) > 0.1)
      shapes <- c(shapes, paste(nrow(set), length(limits)))
    }
  }
  # Empty, the whole line, an interval, and two unbounded intervals.
  expect_true(all(c("0 0", "1 0", "1 2", "2 2") %in% shapes))
})

test_that("an unbounded Anderson-Rubin set is announced", {
  fit <- regress(y ~ x + w, make_instrument_panel(), instruments = x ~ z)
  expect_message(confint(fit, method = "anderson-rubin"), "unbounded")
  expect_error(
    confint(fit, "w", method = "anderson-rubin"),
    class = "leastsq_error_anderson_rubin"
  )
})

test_that("the functions for instruments refuse other fits", {
  fit <- regress(y ~ x1, data)
  class <- "leastsq_error_no_instruments"
  expect_error(test_instruments(fit), class = class)
  expect_error(get_first_stage(fit), class = class)
  expect_error(confint(fit, method = "anderson-rubin"), class = class)
})
