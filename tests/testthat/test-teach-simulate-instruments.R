test_that("each simulated sample has the estimates of its own two fits", {
  data <- make_instrument_data(30)
  fit <- regress(
    y ~ x1 + w,
    data,
    weights = precision,
    instruments = x1 ~ z1 + z2
  )
  first_stage <- lm(x1 ~ w + z1 + z2, data, weights = precision)
  withr::local_seed(4)
  draws <- matrix(rnorm(120), 30)
  result <- simulate_estimates(fit, samples = 2, errors = \(count) c(draws))
  correlation <- cov.wt(
    cbind(residuals(fit), residuals(first_stage)),
    data$precision,
    cor = TRUE
  )$cor[2L]
  errors <- draws[, 3:4] / sqrt(data$precision)
  data$x1 <- fitted(first_stage) + sigma(first_stage) * errors[, 1L]
  data$y <- drop(
    model.matrix(~ x1 + w, data) %*%
      coef(fit) +
      sigma(fit) * errors %*% c(correlation, sqrt(1 - correlation^2))
  )
  ordinary <- coef(summary(lm(y ~ x1 + w, data, weights = precision)))
  two_stage <- solve_two_stage(data, ~ x1 + w, ~ w + z1 + z2, data$precision)
  sample <- result$estimates[result$estimates$sample == 2L, ]
  expect_equal(sample$estimator, rep(c("least squares", "2SLS"), each = 3L))
  expect_equal(
    sample$estimate,
    unname(c(ordinary[, 1L], two_stage$coefficients))
  )
  expect_equal(
    sample$std_error,
    unname(c(ordinary[, 2L], sqrt(diag(two_stage$covariance))))
  )
})

test_that("the instrument removes the bias that theory gives", {
  withr::local_seed(5)
  design <- data.frame(z = rep(c(-1, 1), 200))
  result <- simulate_estimates(
    y ~ x,
    c(1, 2),
    design,
    instruments = x ~ z,
    endogeneity = 0.8,
    strength = 2
  )
  slopes <- result$summary[result$summary$term == "x", ]
  # cov(x, error) / var(x), for least squares.
  expect_lt(max(abs(slopes$median - 2 - c(0.8 / 5, 0))), 0.004)
  expect_lt(max(abs(slopes$coverage - c(0, 0.95))), 0.02)
  expect_output(print(result), "2SLS")
  withr::local_pdf(NULL)
  expect_no_error(plot(result))
  expect_no_error(plot(result, "intervals"))
})

test_that("settings that do not apply are refused", {
  simulate <- function(...) simulate_estimates(y ~ x + w, 1:3, ...)
  expect_error(simulate(endogeneity = 0.3), "without `instruments`")
  expect_error(simulate(instruments = x ~ z, omit = ~w), "`omit`")
  expect_error(simulate(instruments = x ~ z, endogeneity = 2), "correlation")
  expect_error(simulate(instruments = x + w ~ z + v), "one endogenous column")
})
