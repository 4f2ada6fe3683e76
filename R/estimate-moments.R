# What a fit without rows can do from its moments alone.

# refit(), for a model whose columns are among the fit's.
refit_moments <- function(fit, terms, part) {
  if (!has_capability(fit, "classical")) {
    purpose <- gettext("A robust covariance for another model")
    require_capability(fit, "rows", purpose)
  }
  columns <- lapply(part$schema$term_columns, `[[`, "prototype")
  for (variable in part$schema$variables[find_coded_variables(part$schema)]) {
    index <- variable$column_indices
    if (!is.logical(columns[[index]])) {
      columns[[index]] <- factor(NULL, variable$levels, exclude = NULL)
    }
  }
  counts <- lapply(columns, function(x) rep(1L, length(get_levels(x))))
  contrasts <- get_contrasts(part$schema)
  schema <- build_layout(part$schema, terms, columns, counts, contrasts)
  indices <- match(make_column_keys(schema), make_column_keys(fit$schema)) + 1L
  if (anyNA(indices)) {
    purpose <- gettext("A model that codes a factor in another way")
    require_capability(fit, "rows", purpose)
  }
  report <- cpp_solve_subset(
    get_solution(fit),
    c(if (schema$intercept) 1L, indices),
    get_response_index(fit),
    get_workers()
  )
  if (!has_capability(fit, "unabsorbed")) {
    response <- get_response_index(fit)
    pooled <- get_solution(fit$absorbed$pooled)
    pooled <- cpp_solve_subset(pooled, c(1L, indices), response, get_workers())
    fit$absorbed$pooled <- pooled
    fit$absorbed$total_norm <- pooled$statistics$total_norm
    effects <- select_effect_rows(get_effects(fit), c(indices, response) - 1L)
    fit <- set_effects(fit, effects)
  }
  ranged <- find_ranged_inputs(schema)
  ranges <- fit$region$ranges[, as.character(part$kept[ranged]), drop = FALSE]
  fit$region$ranges <- `colnames<-`(ranges, ranged)
  fit$schema <- schema
  new_fit(fit, list(report = report))
}
