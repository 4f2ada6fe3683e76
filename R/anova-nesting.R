# The comparison of two nested fits.

# `pair` has the indices of the smaller and the larger among the `fits`. Gives
# the `extra_norm` between their fitted values, and the F `statistic` by the
# larger fit's covariance, with its denominator `df`.
compare_nested <- function(fits, pair = 1:2) {
  lapply(
    fits[pair],
    require_capability,
    direct_ols,
    gettext("A comparison of sums of squares")
  )
  check_same_sample(fits, pair)
  small <- fits[[pair[1L]]]
  large <- fits[[pair[2L]]]
  labels <- lapply(fits[pair], format_covariance_label)
  if (!identical(labels[[1L]], labels[[2L]])) {
    fail(
      "different_covariance",
      gettextf("Models %d and %d differ in `vcov`.", min(pair), max(pair)),
      gettext("Fit both with the same covariance.")
    )
  }
  if (
    !setequal(small$absorbed$labels, large$absorbed$labels) ||
      get_absorbed_df(small) != get_absorbed_df(large)
  ) {
    return(compare_absorbed(small, large, pair))
  }
  indices <- match_shared_columns(small, large)
  design <- NULL
  if (is.null(indices)) {
    design <- build_union_design(small, large)
    count_slopes <- function(fit) sum(fit$assign > 0L)
    indices <- c(1L, 1L + count_slopes(large) + seq_len(count_slopes(small)))
  }
  if (
    !has_capability(large, "rows") && !has_same_moments(small, large, indices)
  ) {
    fail_different_samples(pair, "data")
  }
  result <- cpp_compare_nested(
    get_solution(small),
    get_solution(large),
    design,
    indices,
    get_workers()
  )
  if (result$outside > 0L) {
    fail_not_nested(small, large, result$outside, pair)
  }
  if (has_capability(large, "classical")) {
    ratio <- result$extra_norm / large$statistics$sigma
    statistic <- ratio^2 / (large$rank - small$rank)
    result$statistic <- if (is.finite(statistic)) statistic else NA_real_
  }
  c(result, df = as.double(compute_joint_df(large, list(result$directions))))
}

fail_not_nested <- function(small, large, outside, pair) {
  labels <- c("(Intercept)", attr(small$terms, "term.labels"))
  term <- labels[small$assign[!is.na(small$estimates)][outside] + 1L]
  if (outside > small$rank || !has_capability(small, "unrestricted")) {
    term <- setdiff(labels[-1L], attr(large$terms, "term.labels"))[1L]
  }
  fail(
    "not_nested",
    if (is.na(term)) {
      gettextf(
        "The models are not nested: because of its offset or restrictions, model %d is not a special case of model %d.", # nolint: line_length_linter.
        pair[1L],
        pair[2L]
      )
    } else {
      gettextf(
        "The models are not nested: %s of model %d is not in model %d.",
        mark_code(term),
        pair[1L],
        pair[2L]
      )
    },
    gettext(
      "Test each against a model with the terms of both, or see `compare_fits()`." # nolint: line_length_linter.
    )
  )
}

# The indices of the augmented columns of `small` among those of `large`, or
# NULL unless it has them all.
match_shared_columns <- function(small, large) {
  schema <- small$schema
  variables <- match(
    get_variable_names(schema),
    get_variable_names(large$schema)
  )
  indices <- match(schema$names, large$schema$names)
  if (
    anyNA(c(variables, indices)) ||
      anyDuplicated(large$schema$names) > 0L ||
      !identical(variables[schema$offsets], as.integer(large$schema$offsets))
  ) {
    return(NULL)
  }
  get_key <- function(fit, variables = fit$schema$variables) {
    list(
      lapply(variables, `[`, c("call", "levels", "matrix", "exponents")),
      get_column_keys(fit, pull_field(variables, "column_indices"))
    )
  }
  # A factor's contrast column and its dummy can have the same name.
  has_same_coding <- function(members) {
    list(sort(variables[abs(members)] * sign(members))) %in%
      lapply(large$schema$terms, sort)
  }
  has_contrasts <- length(pull_field(schema$variables, "matrix")) > 0L
  large_key <- get_key(large, large$schema$variables[variables])
  is_shared <- identical(get_key(small), large_key) &&
    (!has_contrasts || all(vapply(schema$terms, has_same_coding, NA)))
  if (is_shared) {
    c(if (!schema$intercept) 1L, get_augmented_indices(large)[indices])
  }
}

# The predictors of `large` and then of `small`, on the rows of positive weight.
build_union_design <- function(small, large) {
  build_counted_design <- function(fit) {
    purpose <- gettext("Comparing models with different columns")
    model_data <- get_model_data(fit, purpose)
    rows <- find_counted_rows(fit)
    if (length(rows) < model_data$row_count) {
      model_data <- copy_rows(model_data, model_data$selection[rows] %||% rows)
    }
    build_design(fit$schema, model_data)
  }
  design <- build_counted_design(large)
  added <- build_counted_design(small)
  shift <- function(x) x + as.integer(sign(x)) * length(design$variables)
  design$terms <- c(design$terms, lapply(added$terms, shift))
  for (variable in added$variables) {
    variable$column_indices <- variable$column_indices + length(design$columns)
    design$variables <- c(design$variables, list(variable))
  }
  design$columns <- c(design$columns, added$columns)
  design$response <- Reduce(`+`, lapply(design$offsets, as.double))
  design$offsets <- added$offsets
  if (is.null(design$effects)) design else absorb_design(design, precise = TRUE)
}
