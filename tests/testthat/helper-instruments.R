# Data with endogenous `x1` and `x2`, and both stages by brute force.

make_instrument_data <- function(row_count = 120, seed = 1) {
  withr::local_seed(seed)
  draw <- function() rnorm(row_count)
  data <- data.frame(z1 = draw(), z2 = draw(), z3 = draw(), w = draw())
  data$g <- factor(sample(c("a", "b", "c"), row_count, TRUE))
  data$h <- factor(sample(letters[1:9], row_count, TRUE))
  data$id <- sample(15, row_count, TRUE)
  data$k <- sample(3, row_count, TRUE)
  data$precision <- runif(row_count, 0.5, 2)
  error <- draw() * (1 + abs(data$z1) / 2)
  shift <- as.integer(data$h) / 4
  data$x1 <- data$z1 + data$z2 / 2 + data$w + shift + error / 2 + draw()
  data$x2 <- data$z2 - data$z3 + (data$g == "b") - error / 2 + draw()
  data$y <- 1 + 2 * data$x1 - data$x2 + data$w + error
  data
}

# `regressors` and `instruments` are one-sided formulas of all the columns.
solve_two_stage <- function(data, regressors, instruments, weights = 1) {
  x <- model.matrix(regressors, data) * sqrt(weights)
  z <- model.matrix(instruments, data) * sqrt(weights)
  y <- data$y * sqrt(weights)
  projected <- qr.fitted(qr(z), x)
  coefficients <- qr.coef(qr(projected), y)
  residuals <- drop(y - x %*% coefficients)
  bread <- solve(crossprod(projected))
  list(
    x = x,
    z = z,
    y = y,
    projected = projected,
    coefficients = coefficients,
    residuals = residuals,
    bread = bread,
    covariance = bread * sum(residuals^2) / (nrow(x) - ncol(x))
  )
}

expect_same_estimates <- function(fit, expected, tolerance = 1e-10) {
  names <- names(coef(fit))
  expect_equal(coef(fit), coef(expected)[names], tolerance = tolerance)
  expect_equal(
    c(vcov(fit)),
    c(vcov(expected)[names, names]),
    tolerance = tolerance
  )
}

# A small panel in which `z` is a weak instrument for `x`, given `w`.
make_instrument_panel <- function() {
  data <- data.frame(
    id = rep(1:6, each = 4),
    x = c(2, 5, 3, 8, 1, 4, 6, 5, 7, 3, 9, 6),
    y = c(5, 9, 8, 14, 3, 8, 9, 11, 15, 10, 19, 14),
    z = c(1, 0, 1, 1, 0, 1, 0, 0, 1, 1, 0, 1)
  )
  data$x[13:24] <- c(2, 2, 5, 9, 8, 6, 7, 3, 4, 9, 1, 6)
  data$y[13:24] <- c(2, 4, 6, 13, 12, 12, 11, 8, 11, 16, 6, 15)
  data$z[13:24] <- c(0, 1, 1, 0, 1, 0, 0, 1, 0, 1, 0, 1)
  data$w <- data$x +
    c(1, -1, 0, 1, 0, 0, -1, 1, -1, 0, 1, 0) *
      (data$id <= 3) +
    c(1, -1, 0, 0, -1, 1, 0, 1, 0, -1, 1, 0) * (data$id > 3)
  data
}
