# The degrees of freedom of each estimate and test. They are get_test_df() for
# every covariance but CR2, under which they depend on the direction that is
# tested, in Z coordinates. The directions are evaluated only in that case.

has_satterthwaite_df <- function(fit) {
  identical(.subset2(fit, "covariance")$type, "CR2")
}

# One number, or one per coefficient.
get_coefficient_df <- function(fit) {
  .subset2(fit, "covariance")$coefficient_df %||% get_test_df(fit)
}

# The t test of each coefficient.
test_coefficients <- function(fit) {
  compute_t_tests(fit$coefficients, fit$std_errors, get_coefficient_df(fit))
}

# For the denominator of the overall F.
get_overall_df <- function(fit) {
  df <- .subset2(fit, "covariance")$overall_df %||% get_test_df(fit)
  is_deferred <- is.na(df) &&
    !is.na(fit$statistics$f_statistic) &&
    has_capability(fit, "rows")
  if (!is_deferred) {
    return(df)
  }
  directions <- cpp_get_test_directions(get_solution(fit))$slopes
  compute_joint_df(fit, list(directions))
}

# One number, or one for each of the concatenated `directions`.
compute_contrast_df <- function(fit, directions) {
  if (!has_satterthwaite_df(fit)) {
    return(get_test_df(fit))
  }
  compute_satterthwaite_df(fit, directions, list())$contrast_df
}

# One number, or one for each of the `hypotheses`. A hypothesis is the
# `directions` of a result of cpp_test_hypotheses() or cpp_compare_nested().
compute_joint_df <- function(fit, hypotheses) {
  if (!has_satterthwaite_df(fit)) {
    return(get_test_df(fit))
  }
  compute_satterthwaite_df(fit, NULL, hypotheses)$joint_df
}

compute_satterthwaite_df <- function(fit, contrasts, hypotheses) {
  purpose <- gettext("The CR2 covariance")
  codes <- fit$covariance$groups[[1L]]
  cpp_adjust_clusters(
    build_clustered_rows(get_score_fit(fit), codes, purpose),
    cluster_exponents[["CR2"]],
    contrasts,
    hypotheses,
    1e12,
    get_workers(gettext("Computing degrees of freedom"))
  )
}

# The columns that a table of estimates has for their degrees of freedom `df`.
list_df_column <- function(fit, df) if (has_satterthwaite_df(fit)) list(df = df)

# One number, or one per row of `combinations`: see test_combinations().
compute_combination_df <- function(fit, combinations) {
  get_direction <- function(row) {
    left <- combinations[row, , drop = FALSE]
    if (all(is.finite(left))) {
      test_combinations(get_solution(fit), left, 0)$directions
    }
  }
  compute_joint_df(fit, lapply(seq_len(nrow(combinations)), get_direction))
}

# The degrees of freedom of the sum of two variances: that of an estimate, which
# has `df`, and that of a new case, whose standard deviation is `noise`.
add_noise_df <- function(fit, df, std_error, noise) {
  if (!has_satterthwaite_df(fit) || is.null(noise)) {
    return(df)
  }
  share <- 1 / (1 + (noise / pmax(std_error, .Machine$double.xmin))^2)
  1 / (share^2 / df + (1 - share)^2 / get_test_df(fit))
}
