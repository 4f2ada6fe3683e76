# The C++ solution of a fit or a report. Other files pass it to C++ as it is;
# only R/fit-*.R reads or changes its fields.

get_solution <- function(fit) .subset2(fit, "solution")

get_moments <- function(fit) get_solution(fit)$moments

count_cases <- function(fit) as_count(get_moments(fit)$cases)

# Of a C++ report. Solutions that were saved without `absorbed_df` have none.
count_residual_df <- function(report) {
  moments <- get_moments(report)
  moments$cases - sum(moments$absorbed_df) - report$rank
}

# The index of the response among the augmented columns, which are the constant,
# the other model columns and the response.
get_response_index <- function(fit) length(get_moments(fit)$scale)

# The degrees of freedom of t, and of the denominator of F. Under CR2 they are
# only an upper bound: see R/vcov-satterthwaite.R.
get_test_df <- function(fit) {
  .subset2(fit, "covariance")$df %||% .subset2(fit, "df.residual")
}

# The solution, with any coefficients that another package has put in the fit.
get_current_solution <- function(fit) {
  solution <- get_solution(fit)
  supplied <- .subset2(fit, "coefficients")
  if (!identical(supplied, .subset2(fit, "estimates"))) {
    scale <- solution$moments$scale
    indices <- seq_along(supplied) + !solution$intercept
    solution$coefficients[] <- 0
    solution$coefficients[indices] <- replace(supplied, is.na(supplied), 0) *
      scale[length(scale)] /
      scale[indices]
  }
  solution
}

# The current solution, with `sigma` as its residual standard error.
get_solution_with_sigma <- function(fit, sigma) {
  solution <- get_current_solution(fit)
  solution$moments$cases <- count_parameters(fit) + 1
  solution$residual_square <- (sigma *
    solution$moments$scale[get_response_index(fit)])^2
  solution
}

# The solution with a robust `covariance` of the effects Z'y, which has no
# estimate along the non-estimable `directions`.
get_robust_solution <- function(fit, covariance, directions) {
  solution <- get_solution(fit)
  solution$covariance <- covariance
  solution$non_estimable <- as.double(directions)
  solution
}

# A copy that predicts every row, with its aliased coefficients taken as 0.
ignore_relations <- function(fit) {
  fit$solution$aliased <- integer()
  fit
}

compute_covariance <- function(fit, unscaled) {
  result <- cpp_compute_covariance(get_solution(fit), unscaled, get_workers())
  names <- .subset2(fit, "schema")$names
  dimnames(result) <- list(names, names)
  result
}

# NA for an estimate that has no variance.
compute_estimate_correlations <- function(fit) {
  kept <- !is.na(fit$estimates)
  # In the units of the moments, no variance overflows.
  fit$solution$moments$scale[] <- 1
  covariance <- compute_covariance(fit, unscaled = FALSE)
  spread <- sqrt(replace(diag(covariance), fit$std_errors %in% 0, NA))
  (covariance / outer(spread, spread))[kept, kept, drop = FALSE]
}

# The diagonal element of the inverse of X'WX for the model column `index`.
get_unscaled_variance <- function(fit, index) {
  solution <- get_solution(fit)
  index <- index + !solution$intercept
  sum(solution$whitener[index, , 1L]^2) * solution$moments$scale[index]^2
}

# The logarithm of the determinant of X'WX, over the estimated columns.
compute_log_determinant <- function(fit) {
  solution <- get_solution(fit)
  kept <- solution$kept
  diagonal <- solution$whitener[cbind(kept, seq_along(kept), 1L)]
  -2 * sum(log(diagonal * solution$moments$scale[kept]))
}

# Whether arithmetic in doubles on vcov(fit), or on X'X, keeps under 3 digits.
# It loses the square of the condition number of the unit-length columns, which
# is about the largest entry of T for them.
is_ill_conditioned <- function(fit) {
  solution <- get_solution(fit)
  columns <- seq_len(nrow(solution$whitener))
  norms <- sqrt(solution$moments$sums[cbind(columns, columns, 1L)])
  any(abs(solution$whitener * norms) > 3e6)
}

# A backend may shift a column by its value in one row, which a fit without rows
# must not store. Precise sums do not depend on the shift, so the mean is used.
shift_to_means <- function(solution) {
  moments <- solution$moments
  if (moments$precise) {
    means <- moments$sums[1L, , 1L] / moments$sums[1L]
    solution$moments$shift <- ifelse(moments$shift == 0, 0, means)
  }
  solution
}
