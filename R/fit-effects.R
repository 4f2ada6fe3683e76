# A fit with absorbed effects. Its solution has no intercept and is that of the
# residualized columns, so its `rank` counts the slopes alone and its sums of
# squares are within the effects. `fit$absorbed` has the effects' `labels`,
# `level_counts`, `component_counts` and `df`, and the response's `total_norm`.

# The number of parameters that the effects take, the intercept included.
get_absorbed_df <- function(fit) .subset2(fit, "absorbed")$df %||% 0

# The number of estimated coefficients, absorbed ones included.
count_parameters <- function(fit) .subset2(fit, "rank") + get_absorbed_df(fit)

# The `parts` of a fit with the solved `effects` of a `result`. A fit without
# rows keeps them in `absorbed`, with the report of the `pooled` model.
store_effects <- function(parts, result) {
  effects <- result$effects
  parts$absorbed <- c(
    parts$schema$absorbed["labels"],
    effects[c("level_counts", "component_counts", "df", "total_norm")]
  )
  if (is.null(parts$model_data)) {
    result$pooled$solution <- shift_to_means(result$pooled$solution)
    parts$absorbed[c("effects", "pooled")] <- result[c("effects", "pooled")]
  } else {
    parts$model_data$effects <- effects
  }
  parts
}

# The argument `absorb`, with the environment `env`. NULL if the fit has none.
get_absorb_formula <- function(fit, env) {
  labels <- .subset2(fit, "absorbed")$labels
  if (!is.null(labels)) reformulate(labels, env = env)
}

# The root of the response's sum of squares that R-squared refers to.
get_total_norm <- function(fit) {
  (.subset2(fit, "absorbed") %||% .subset2(fit, "statistics"))$total_norm
}

# The statistics of a C++ report, with R-squared as in the fit with dummies.
add_effect_statistics <- function(estimates, absorbed) {
  statistics <- estimates$statistics
  cases <- count_cases(estimates)
  unexplained <- (statistics$residual_norm / absorbed$total_norm)^2
  statistics$within_r_squared <- statistics$r_squared
  statistics$adj_within_r_squared <- statistics$adj_r_squared
  statistics$r_squared <- if (is.finite(unexplained)) {
    1 - unexplained
  } else {
    NA_real_
  }
  statistics$adj_r_squared <- if (estimates$df.residual > 0) {
    1 - (1 - statistics$r_squared) * (cases - 1) / estimates$df.residual
  } else {
    NA_real_
  }
  statistics
}

# The parameters of the effects that are nested in some way of clustering, which
# the small-sample factor does not count. `groups` has each way's cluster
# numbers. For a fit without rows, the `meats` say if the effect is nested.
count_nested_df <- function(fit, groups, meats = NULL) {
  if (has_capability(fit, "unabsorbed")) {
    return(0)
  }
  is_nested <- if (has_capability(fit, "rows")) {
    find_nested_effects(fit, groups)
  } else {
    any(pull_field(meats, "has_nested_effect"))
  }
  counted_df <- max(count_effect_df(fit$absorbed, which(!is_nested)), 1)
  max(get_absorbed_df(fit) - counted_df, 0)
}

# Whether each effect is nested in one of the ways of clustering in `groups`.
find_nested_effects <- function(fit, groups) {
  if (has_capability(fit, "unabsorbed")) {
    return(logical())
  }
  counted <- find_weighted_rows(fit)
  find_nested <- function(codes) {
    codes <- if (is.null(counted)) codes else codes[counted]
    cpp_find_nested_effects(get_effects(fit), get_counted_selection(fit), codes)
  }
  Reduce(`|`, lapply(groups, find_nested), logical(length(fit$absorbed$labels)))
}

# The fit's `design`, or one for the new rows of `model_data`, with the effects'
# part of each row's leverage. `purpose` says what needs it.
add_effect_leverage <- function(design, fit, purpose) {
  if (is.null(design$effects)) {
    return(design)
  }
  level_weights <- design$effects$level_weights
  if (!is.null(level_weights)) {
    codes <- design$effects$codes[[1L]][design$selection %||% TRUE]
    design$effects$leverage <- 1 / level_weights[codes]
    return(design)
  }
  is_fitted <- is.null(design$effects$is_new) &&
    is.null(find_weighted_rows(fit))
  design$effects$leverage <- cpp_compute_effect_leverage(
    get_design(fit, purpose),
    design$effects,
    design$selection,
    is_fitted,
    get_workers(gettext("Computing leverage"))
  ) %||%
    fail(
      "too_many_levels",
      gettextf("%s needs the leverage of the absorbed effects.", purpose),
      gettext(
        "The limit is about 5000 well-connected levels, in addition to those of the largest effect." # nolint: line_length_linter.
      ),
      gettext(
        "Standard errors with `vcov = \"HC1\"` or `vcov = ~ id` have no limit."
      )
    )
  design
}
