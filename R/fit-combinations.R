# Other packages compute the variance of a linear combination from vcov(). If a
# robust variance is missing, that gives NA for too many combinations, or a
# rounding error in place of NA. Their methods use these functions instead.

has_missing_variances <- function(fit) {
  !has_capability(fit, "classical") &&
    (length(get_solution(fit)$non_estimable) > 0L ||
      anyNA(fit$std_errors[!is.na(fit$estimates)]))
}

# The covariance of the estimated coefficients, without NA. It is valid for the
# combinations that have a standard error.
compute_finite_covariance <- function(solution) {
  solution$non_estimable <- numeric()
  covariance <- cpp_compute_covariance(solution, FALSE, get_workers())
  estimated <- get_estimated_indices(solution)
  covariance[estimated, estimated, drop = FALSE]
}

get_estimated_indices <- function(solution) {
  solution$kept - !solution$intercept
}

# The joint test that `combinations`, a matrix with one column per estimated
# coefficient, times those coefficients equals `right`.
test_combinations <- function(solution, combinations, right) {
  column_count <- nrow(solution$whitener) - !solution$intercept
  left <- matrix(0, column_count, nrow(combinations))
  left[get_estimated_indices(solution), ] <- t(combinations)
  # As in other packages, an aliased coefficient is the constant 0.
  solution$aliased <- integer()
  solution$relations <- solution$relations[, 0L, , drop = FALSE]
  equations <- list(left = left, right = right, estimable_part = FALSE)
  cpp_test_hypotheses(
    solution,
    list(equations),
    get_workers(gettext("Testing"))
  )[[
    1L
  ]]
}

# One standard error per row of `combinations`; NA for a row that is not finite.
compute_combination_errors <- function(solution, combinations) {
  errors <- rep(NA_real_, nrow(combinations))
  finite <- which(is.finite(rowSums(combinations)))
  # In batches, since the cost of a joint test is quadratic in its row count.
  for (rows in split(finite, seq_along(finite) %/% 32L)) {
    batch <- combinations[rows, , drop = FALSE]
    errors[rows] <- test_combinations(solution, batch, 0 * rows)$std_errors
  }
  errors
}
