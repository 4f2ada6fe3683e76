test_that("each sample is fitted as lm would", {
  d <- transform(twelve_rows(), w = rep(c(1, 2, 0, 3), 3))
  fit <- regress(y ~ x + g + offset(z), d, weights = w)
  set.seed(1)
  result <- simulate_estimates(fit, samples = 5, errors = rnorm, level = 0.9)
  result <- draws_of(result, "x")
  set.seed(1)
  d <- transform(d, mean = fitted(fit))[d$w > 0, ]
  for (i in 1:5) {
    d$y <- d$mean + rnorm(9) * sigma(fit) / sqrt(d$w)
    peer <- lm(y ~ x + g + offset(z), d, weights = w)
    expected <- c(coef(summary(peer))["x", 1:2], confint(peer, "x", 0.9))
    expect_equal(unlist(result[i, 5:8]), expected, ignore_attr = TRUE)
  }
})

test_that("a misfit, a far origin and extreme units cost no accuracy", {
  x <- 1:12
  for (unit in c(1e-200, 1, 1e200)) {
    set.seed(1)
    result <- simulate_estimates(
      y ~ x + I(x^2),
      c(0, 0, 1e-3) * unit,
      data.frame(x = x + 1e4),
      sigma = unit / 100,
      samples = 2,
      omit = ~ I(x^2),
      errors = rnorm
    )
    set.seed(1)
    y <- x^2 / 1e3 + matrix(rnorm(24), 12) / 100
    peer <- sapply(summary(lm(y ~ x)), function(s) coef(s)["x", 1:2])
    slope <- draws_of(result, "x")
    expect_equal(slope$estimate / unit - 20, unname(peer[1, ]))
    expect_equal(slope$std_error / unit, unname(peer[2, ]))
    expect_equal(result$summary$sd[2] / unit, sd(peer[1, ]), tolerance = 1e-7)
  }
})

test_that("the default errors are independent and standard normal", {
  # With one row for each coefficient, its estimate is that row's error.
  d <- data.frame(a = c(1, 0, 0), b = c(0, 1, 0))
  run <- function() {
    result <- simulate_estimates(y ~ 0 + a + b, c(0, 0), d, samples = 2e5)
    matrix(result$estimates$estimate, ncol = 2)
  }
  set.seed(8)
  errors <- run()
  expect_gt(ks.test(errors, pnorm)$p.value, 0.001)
  expect_lt(abs(sum(abs(errors) > 3) - 8e5 * pnorm(-3)), 130)
  expect_identical(anyDuplicated(c(errors)), 0L)
  others <- cbind(errors[, 2], c(errors[-1, 1], 0), run())
  expect_lt(max(abs(cor(errors[, 1], others))), 0.01)
  expect_lt(max(abs(cor(errors[, 1]^2, others^2))), 0.01)
})

test_that("a seed gives the same bits for any thread count", {
  run <- function(threads) {
    withr::local_options(leastsq.threads = threads)
    set.seed(2)
    simulate_estimates(y ~ x + z, c(1, 2, 3), samples = 3000)$estimates
  }
  expect_identical(run(1), run(2))
})

test_that("errors of any shape and spread can be drawn", {
  d <- data.frame(x = 1:6)
  pattern <- c(1, -1, 2, 0, -3, 1)
  result <- simulate_estimates(
    y ~ 0 + x,
    2,
    d,
    sigma = ~ x^2,
    samples = 2,
    errors = function(n) rep_len(pattern, n)
  )
  expected <- 2 + sum(d$x^3 * pattern) / sum(d$x^2)
  expect_equal(result$estimates$estimate, rep(expected, 2))
})
