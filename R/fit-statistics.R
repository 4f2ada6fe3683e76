# Statistics that are read or derived from a fit's estimates.

# These also take a C++ report.
get_r_squared <- function(fit) .subset2(fit, "statistics")$r_squared

get_adj_r_squared <- function(fit) .subset2(fit, "statistics")$adj_r_squared

get_total_df <- function(fit) {
  count_cases(fit) - get_absorbed_df(fit) - .subset2(fit, "statistics")$centred
}

# Two-sided tests against 0. An estimate with no spread has no test.
compute_t_tests <- function(estimate, std_error, df) {
  statistic <- estimate / std_error
  statistic[!is.finite(statistic)] <- NA
  list(
    estimate = estimate,
    std_error = std_error,
    statistic = statistic,
    p_value = 2 * pt(-abs(statistic), df)
  )
}
