# Times 10-fold cross-validation, with the fit, beside loops of the fastest
# fitters. Those are given the model matrix. Usage: see helpers.R.

source("bench/helpers.R")

# `estimate(x, y)` gives the coefficients.
loop_over_folds <- function(x, y, estimate) {
  folds <- sample(rep_len(1:10, length(y)))
  sum_squares <- function(fold) {
    is_test <- folds == fold
    coefficients <- estimate(x[!is_test, ], y[!is_test])
    sum((y[is_test] - x[is_test, ] %*% coefficients)^2)
  }
  sum(vapply(1:10, sum_squares, 0)) / length(y)
}

for (shape in list(c(1e6, 20), c(1e6, 10), c(2e5, 50))) {
  bench_case(
    sprintf("10 folds, %d x %d", shape[1], shape[2]),
    target = 30,
    setup = {
      d <- simulate_rows(shape[1], shape[2])
      x <- cbind(1, as.matrix(d[-1]))
      f <- reformulate(names(d)[-1], "y")
    },
    leastsq = cross_validate(regress(f, d)),
    fastLmPure = loop_over_folds(x, d$y, function(x, y) {
      RcppEigen::fastLmPure(x, y, method = 2)$coefficients
    }),
    flm = loop_over_folds(x, d$y, \(x, y) collapse::flm(y, x, method = "chol"))
  )
}

bench_report()
