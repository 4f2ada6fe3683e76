# What the searches share: their candidates, criteria and resulting fit.

max_search_columns <- 2000L

# What a search works on, and as_candidates() in C++ reads: the terms' `labels`,
# their `margins` and those `kept`, and a `solution` with its `schema` and each
# column's term in `assign`.
build_candidates <- function(fit, keep) {
  require_capability(
    fit,
    c("unrestricted", direct_ols),
    gettext("Selecting terms")
  )
  if (fit$statistics$total_norm == 0) {
    fail(
      "constant_response",
      gettext(
        "The response is constant, so all terms give the same fit."
      ),
      gettext("Check the response, and the rows that the fit uses.")
    )
  }
  schema <- fit$schema
  if (length(schema$terms) == 0L) {
    fail(
      "no_candidates",
      gettext("The fit has no terms to choose from."),
      gettext("Fit the model with all the candidates, as in `y ~ .`.")
    )
  }
  if (length(schema$assign) > max_search_columns) {
    fail(
      "too_many_columns",
      gettextf(
        "The candidates have %s columns, and the limit for a search is %s.",
        format_integer(length(schema$assign)),
        format_integer(max_search_columns)
      ),
      gettext("Fit fewer terms, or factors with fewer levels.")
    )
  }
  stable <- stabilize_coding(schema, find_term_margins(schema))
  kept <- add_margins(match_kept_terms(keep, fit), stable$margins)
  report <- fit
  if (!identical(stable$terms, schema$terms)) {
    schema$terms <- stable$terms
    purpose <- gettext(
      "Selecting among factors without their lower-order terms"
    )
    design <- build_design(schema, get_model_data(fit, purpose))
    report <- estimate_design(design)$report
    sizes <- compute_term_widths(
      schema$terms,
      pull_field(schema$variables, "width")
    )
    schema$assign <- rep(0:length(sizes), c(schema$intercept, sizes))
  }
  list(
    labels = attr(fit$terms, "term.labels"),
    margins = stable$margins,
    kept = kept,
    solution = get_solution(report),
    schema = schema,
    assign = schema$assign
  )
}

# The indices of the terms that `keep` names, in whatever order of variables.
match_kept_terms <- function(keep, fit) {
  keep <- get_supplied_value(keep, "keep", "~ x") %||% character()
  if (is_one_sided_formula(keep)) {
    keep <- attr(expand_formula(keep), "term.labels")
  }
  expected <- gettext("term labels or a one-sided formula, such as `~ x + z`")
  check_argument(is.character(keep) && !anyNA(keep), keep, "keep", expected)
  keep <- expand_lag_labels(keep, fit)
  if (length(keep) > 0L) unique(match_terms(keep, fit)) else integer()
}

# The columns of criteria for the `models` of a search.
compute_model_criteria <- function(fit, models) {
  values <- models$statistics
  norm <- values[1L, ]
  rank <- values[2L, ] + get_absorbed_df(fit)
  n <- count_cases(fit)
  full_sigma <- fit$statistics$sigma
  deviance <- n * (log(2 * pi / n) + 1 + 2 * log(norm)) - sum_log_weights(fit)
  # Without an intercept, some models may span a constant and others not. To be
  # compared, all are measured against the fit's own total.
  is_centred <- fit$statistics$centred || !has_capability(fit, "unabsorbed")
  if (!fit$schema$intercept && is_centred) {
    total <- get_total_norm(fit)
    values[3L, ] <- 1 - (norm / total)^2
    values[4L, ] <- 1 - (values[5L, ] / total)^2 * (n - 1)
  }
  list(
    rss = norm^2,
    r_squared = values[3L, ],
    adj_r_squared = values[4L, ],
    cp = (norm / if (has_cp(fit)) full_sigma else NA)^2 - n + 2 * rank,
    sigma = values[5L, ],
    aic = deviance + 2 * (rank + 1),
    bic = deviance + log(n) * (rank + 1)
  )
}

has_cp <- function(fit) isTRUE(fit$statistics$sigma > 0)

check_cp <- function(fit) {
  if (!has_cp(fit)) {
    fail(
      "no_cp",
      gettext(
        "Cp needs the error variance of the full model, but that model fits exactly." # nolint: line_length_linter.
      ),
      gettext("Use another `criterion`, or fewer candidates.")
    )
  }
}

# An ordinary fit of the terms at `indices`, with a note on the search `method`.
# `select` is as in get_search().
fit_selected_terms <- function(fit, indices, method, select) {
  search <- new.env(FALSE, emptyenv())
  state <- list(fit = unclass(fit), indices = indices, select = select)
  set_live_state(search, state)
  count <- length(fit$schema$terms)
  if (length(indices) < count) {
    fit <- refit(fit, build_subformula(fit, sort(indices)))
  }
  fit$steps <- fit$validation <- NULL
  fit$search <- search
  selection <- list(method = method, count = count)
  fit$selections <- unique(c(fit$selections, list(selection)))
  new_fit(fit)
}
