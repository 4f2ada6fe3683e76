# An estimate that depends on a direction with leverage 1 in one row or cluster
# has no robust variance: see src/core/inference/cluster_leverage.h.

# The sum of the leverages that a row or cluster with such a direction exceeds.
min_candidate_leverage <- 1 - 1e-6

# The directions of leverage 1 for one way of clustering, concatenated. The
# meat's `find_candidates()` returns the `clusters` that may have one, and
# optionally the `directions` of other clusters. Its `compute_gram(clusters,
# multipliers)` returns Z'WZ over the rows of `clusters`, each times its
# multiplier.
find_cluster_directions <- function(meat, fit) {
  if (
    !cpp_is_nearly_singular(meat$covariance, get_solution(fit), get_workers())
  ) {
    return(NULL)
  }
  candidates <- meat$find_candidates()
  if (NROW(candidates$clusters) == 0L) {
    return(candidates$directions)
  }
  multipliers <- cpp_make_cluster_multipliers(NROW(candidates$clusters))
  gram <- meat$compute_gram(candidates$clusters, multipliers)
  c(candidates$directions, cpp_match_eigenvectors(gram, fit$rank, multipliers))
}

sum_cluster_leverages <- function(fit, design, codes, cluster_count) {
  cpp_sum_cluster_leverages(
    design,
    get_solution(fit),
    codes,
    cluster_count,
    get_workers()
  )
}

compute_cluster_gram <- function(fit, design, codes, clusters, multipliers) {
  by_row <- c(0, multipliers)[match(codes, clusters, 0L) + 1L]
  cpp_compute_multiplied_gram(design, get_solution(fit), by_row, get_workers())
}

# Adds the `non_estimable` directions of a row meat to `choice`, with a warning.
# A database has no row numbers, so its meat has no `full_leverage_rows`.
add_row_directions <- function(choice, meat, fit) {
  choice$non_estimable <- meat$non_estimable
  if (length(meat$non_estimable) == 0L || fit$df.residual == 0) {
    return(choice)
  }
  row_count <- length(meat$non_estimable) / fit$rank
  rows <- meat$full_leverage_rows
  if (has_capability(fit, "rows")) {
    rows <- get_model_data(fit)$row_names[rows]
  }
  choice$na_reason <- list(cause = "row", row_count = row_count, rows = rows)
  warn(
    "full_leverage",
    describe_na_reason(choice$na_reason),
    gettext(
      "Such a row is fitted exactly. Often it is the only row of a factor level." # nolint: line_length_linter.
    )
  )
  choice
}

# The sentences on missing standard errors, or NULL. `reason$cause` is "row",
# with the `row_count` and any known `rows`; "cluster", with the `ways` of
# clustering; "period"; or "variance".
describe_na_reason <- function(reason) {
  switch(
    reason$cause %||% "none",
    row = gettextf(
      "The leverage is 1 in %s. An estimate that depends on such a row has no standard error.", # nolint: line_length_linter.
      if (is.null(reason$rows)) {
        name_row_count(reason$row_count)
      } else {
        name_rows(reason$rows)
      }
    ),
    cluster = gettextf(
      "An estimate that depends on a single cluster of %s has no standard error. Examples are a cluster's own dummy, a treatment of one cluster, and a prediction that uses either.", # nolint: line_length_linter.
      join_list(mark_code(reason$ways), "or")
    ),
    period = gettext(
      "An estimate that depends on a single period has no standard error."
    ),
    variance = gettext(
      "A standard error is NA where the estimated variance is 0 or negative."
    )
  )
}

# For results that print without the fit's notes.
inform_missing_errors <- function(fit, estimates, std_errors) {
  if (
    !has_capability(fit, "classical") &&
      fit$df.residual > 0 &&
      anyNA(std_errors) &&
      any(is.na(std_errors) & !is.na(estimates))
  ) {
    reason <- fit$covariance$na_reason %||% list(cause = "variance")
    inform("no_variance", wrap_text(describe_na_reason(reason)))
  }
}
