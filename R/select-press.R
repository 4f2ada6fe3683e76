# PRESS of the models in a table of best subsets.

is_press_cheap <- function(fit, model_count) {
  has_capability(fit, c("rows", "ols")) &&
    !fit$model_data$shared &&
    model_count * (length(fit$residuals) + 200) * (fit$rank + 16)^2 <= 2e7
}

# `term_sets` has the sorted indices of each model's terms.
compute_subset_press <- function(fit, term_sets, candidates) {
  require_capability(fit, c("rows", "ols"), "PRESS")
  norms <- cpp_compute_press_norms(
    candidates,
    term_sets,
    build_design(candidates$schema, get_model_data(fit)),
    if (!has_capability(fit, "unit_frequency")) as.double(fit$frequency),
    get_workers(gettext("Computing PRESS"))
  )
  norms^2
}

# The table with its `press` column, which is computed if it has no values.
complete_press <- function(subsets) {
  if (all(is.na(subsets$press))) {
    fit <- get_searched_fit(subsets)
    candidates <- build_candidates(unclass(fit), NULL)
    term_sets <- lapply(subsets$terms, \(x) which(candidates$labels %in% x))
    subsets$press <- compute_subset_press(fit, term_sets, candidates)
  }
  subsets
}

check_press <- function(press) {
  if (all(is.na(press))) {
    fail(
      "no_press",
      gettext("PRESS is undefined: in every model, a case has leverage 1."),
      gettext("Use another `criterion`, or see `unusual_observations()`.")
    )
  }
}
