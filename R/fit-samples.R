# Whether two fits have the same sample: rows, response and weights.

# NULL, or what differs: "rows", "response" or "weights".
find_sample_difference <- function(a, b) {
  if (count_cases(a) != count_cases(b)) {
    return("rows")
  }
  if (!has_capability(a, "rows") || !has_capability(b, "rows")) {
    return(if (!has_same_moments(a, b)) "rows")
  }
  get_key <- function(x) list(get_column_keys(x, 1L), x$weights, x$frequency)
  if (identical(get_key(a), get_key(b))) {
    return(NULL)
  }
  rows <- lapply(list(a, b), find_counted_rows)
  differs <- function(get) !identical(get(a)[rows[[1L]]], get(b)[rows[[2L]]])
  weights_differ <- function(name) {
    !is.null(a[[name]] %||% b[[name]]) &&
      differs(\(fit) fit[[name]] %||% rep(1, length(fit$residuals)))
  }
  if (differs(get_response)) {
    if (differs(\(fit) fit$model_data$row_names)) "rows" else "response"
  } else if (weights_differ("weights") || weights_differ("frequency")) {
    "weights"
  }
}

# A value that is identical for two fits only if the term columns at `indices`
# are identical on the fitted rows.
get_column_keys <- function(fit, indices) {
  model_data <- fit$model_data
  columns <- model_data$columns[indices]
  values <- model_data$fingerprints[indices] %||% columns
  list(model_data$selection, values, lapply(columns, attr, "levels"))
}

# `pair` has the indices of two of the `fits`. The remedy must serve them all.
check_same_sample <- function(fits, pair = 1:2) {
  difference <- find_sample_difference(fits[[pair[1L]]], fits[[pair[2L]]])
  if (is.null(difference)) {
    return(invisible())
  }
  name_own_dropped <- function(fit, other) {
    dropped <- fit$model_data$dropped
    own <- lapply(dropped, setdiff, unlist(other$model_data$dropped))
    # The names of the dropped rows, unless a subset has changed their indices.
    rows <- sort(unique(unlist(dropped)))
    names <- (if (is.null(fit$call$subset)) names(fit$na.action)) %||% rows
    lapply(own[lengths(own) > 0L], \(x) names[match(x, rows)])
  }
  dropped <- do.call(c, Map(name_own_dropped, fits[pair], fits[rev(pair)]))
  advice <- if (difference == "rows" && length(dropped) > 0L) {
    is_singleton <- names(dropped) == singleton_cause
    c(
      if (!all(is_singleton)) {
        gettextf(
          "Only one model drops rows for missing values in %s.",
          name_dropped(dropped[!is_singleton])
        )
      },
      if (any(is_singleton)) {
        gettextf(
          "Only one model drops %s, as singletons of `absorb`.",
          name_rows(unlist(dropped[is_singleton], use.names = FALSE))
        )
      },
      suggest_common_subset(fits)
    )
  }
  fail_different_samples(pair, difference, advice)
}

# The remedy that gives `fits` the same rows. It keeps their own `subset`.
suggest_common_subset <- function(fits) {
  dropped <- lapply(fits, \(fit) fit$model_data$dropped)
  common_rows <- Reduce(intersect, lapply(dropped, unlist))
  list_conditions <- function(fit, dropped) {
    own <- Filter(\(rows) !all(rows %in% common_rows), dropped)
    vapply(names(own), format_nonmissing_test, "", fit$schema)
  }
  conditions <- unique(unlist(Map(list_conditions, fits, dropped)))
  if (anyNA(conditions)) {
    return(gettext("Fit every model with the same `subset` and weights."))
  }
  subsets <- Filter(length, unique(lapply(fits, \(fit) fit$call$subset)))
  logical_operators <- c(comparisons, "%in%", "!", "&", "|")
  # Row numbers cannot be combined with a condition by `&`.
  if (all(vapply(subsets, get_call_name, "") %in% logical_operators)) {
    conditions <- c(sprintf("(%s)", vapply(subsets, deparse1, "")), conditions)
    template <- gettext("Fit every model with `subset = %s`.")
  } else {
    template <- gettext(
      "Fit every model to the rows of `subset` in which `%s` is true."
    )
  }
  sprintf(template, paste(conditions, collapse = " & "))
}

# The code that tests a column or a term for a value. NA if `name` is another
# reason to drop rows, such as "(weights)".
format_nonmissing_test <- function(name, schema) {
  index <- match(name, pull_field(schema$term_columns, "name"))
  if (is.na(index)) {
    return(NA_character_)
  }
  term_column <- schema$term_columns[[index]]
  is_column <- is.symbol(term_column$call) &&
    !name %in% c(schema$opaque, schema$shifts)
  is_vector <- is.null(dim(term_column$prototype))
  template <- if (is_vector) "!is.na(%s)" else "complete.cases(%s)"
  sprintf(template, if (is_column) as_code(name) else name)
}

fail_different_samples <- function(pair, difference, advice = NULL) {
  template <- switch(
    difference,
    rows = gettext("Models %d and %d differ in their rows."),
    response = gettext("Models %d and %d differ in their response values."),
    weights = gettext("Models %d and %d differ in their weights."),
    data = gettext("Models %d and %d differ in their data.")
  )
  fail(
    "different_samples",
    sprintf(template, min(pair), max(pair)),
    advice %||%
      gettext("Fit both to the same rows, with the same response and weights.")
  )
}

# Whether two fits agree on the moments of the response, and of the first
# augmented columns of `a`, which are at `indices` in `b`.
has_same_moments <- function(a, b, indices = 1L) {
  discrepancy <- cpp_compute_discrepancy(
    get_moments(a),
    c(seq_along(indices), get_response_index(a)),
    get_moments(b),
    c(indices, get_response_index(b))
  )
  discrepancy <= 1e-9
}
