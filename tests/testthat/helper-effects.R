small_panel <- data.frame(
  id = rep(1:6, each = 4),
  t = rep(1:4, 6),
  state = rep(1:3, each = 8),
  x = c(2, 5, 3, 8, 1, 4, 6, 5, 7, 3, 9, 6, 2, 2, 5, 9, 8, 6, 7, 3, 4, 9, 1, 6),
  y = c(
    c(5, 9, 8, 14, 3, 8, 9, 11, 15, 10, 19, 14),
    c(2, 4, 6, 13, 12, 12, 11, 8, 11, 16, 6, 15)
  )
)

# Workers by years. `firms` says how the firms are assigned to the rows.
simulate_workers <- function(workers, years, firm_count, firms = "random") {
  n <- workers * years
  data <- data.frame(
    worker = rep(seq_len(workers), each = years),
    year = rep(seq_len(years), workers)
  )
  drawn <- sample.int(firm_count, n, TRUE)
  data$firm <- switch(
    firms,
    random = drawn,
    seldom = drawn[cummax(seq_len(n) * (data$year == 1 | runif(n) < 0.08))],
    ring = rep_len(seq_len(firm_count), n),
    chain = as.integer(ceiling((seq_len(n) + 1) * firm_count / (n + 1)))
  )
  effect <- rnorm(workers)[data$worker] + rnorm(firm_count)[data$firm]
  data$x <- rnorm(n) + effect + data$year
  data$z <- rnorm(n) - effect
  data$y <- data$x - 2 * data$z + 3 * effect + sqrt(data$year) + rnorm(n)
  data$w <- rexp(n) + 0.1
  data
}

# Expects that an absorbed `fit` equals the fit with `dummies`, to 10 digits.
expect_dummy_fit <- function(fit, dummies, tolerance = 1e-10) {
  slopes <- names(coef(fit))
  expect_equal(coef(fit), coef(dummies)[slopes], tolerance = tolerance)
  expect_equal(df.residual(fit), df.residual(dummies))
  expected <- vcov(dummies)[slopes, slopes, drop = FALSE]
  expect_equal(c(vcov(fit)), c(expected), tolerance = tolerance)
  expect_equal(residuals(fit), residuals(dummies), tolerance = tolerance)
  expect_equal(fitted(fit), fitted(dummies), tolerance = tolerance)
}
