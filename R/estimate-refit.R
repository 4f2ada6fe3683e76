# The same rows and trained variables under another formula. `formula` may use
# only variables of the fit. Restrictions are not carried over.
refit <- function(fit, formula) {
  require_capability(fit, direct_ols, gettext("Refitting"))
  fit <- unclass(fit)
  terms <- parse_submodel(fit, formula)
  part <- select_variables(fit$schema, terms)
  solve <- if (!has_capability(fit, "rows")) refit_moments else refit_rows
  fit$constraints <- NULL
  covariance <- fit$covariance
  fit <- unclass(solve(fit, terms, part))
  fit$call$formula <- strip_formula(formula)
  fit$call$restrict <- fit$covariance <- NULL
  kept <- c("data", "time", "env", "caller", "supplied_call", "arguments")
  live <- as.list(get_live_state(fit))[kept]
  live <- live[lengths(live) > 0L | vapply(live, is.environment, NA)]
  live$arguments$restrict <- NULL
  environment(terms) <- live$env %||% globalenv()
  fit$terms <- build_fit_terms(terms, fit$schema, fit$call, live)
  complete_fit(new_fit(fit), covariance)
}

# A formula's terms, kept in their order if the fit's were.
parse_submodel <- function(fit, formula) {
  if (is.unsorted(attr(fit$terms, "order"))) {
    attr(formula, "keep_order") <- TRUE
  }
  parse_formula(formula, NULL)
}

refit_rows <- function(fit, terms, part) {
  fit <- select_columns(fit, terms, part)
  design <- build_design(fit$schema, fit$model_data)
  new_fit(fit, estimate_design(design, names(fit$residuals)))
}

# The fit's list with the schema and rows of a submodel, and its old estimates.
select_columns <- function(fit, terms, part) {
  model_data <- get_model_data(fit, gettext("Refitting"))
  model_data$columns <- model_data$columns[part$kept]
  if (model_data$shared) {
    # Those of the weights follow those of the term columns.
    fingerprints <- model_data$fingerprints
    extra <- fingerprints[-seq_along(fit$schema$term_columns)]
    model_data$fingerprints <- c(fingerprints[part$kept], extra)
  }
  has_zero <- !is.null(model_data$weights)
  rows <- get_weighted_rows(c(model_data, has_zero = has_zero))
  columns <- model_data$columns
  counts <- count_levels(columns, seq_along(columns), rows)
  contrasts <- get_contrasts(part$schema)
  fit$schema <- build_layout(part$schema, terms, columns, counts, contrasts)
  fit$model_data <- model_data
  fit
}

# The fit's formula with only some terms, by number. Offsets stay, except for
# `removed_offset`.
build_subformula <- function(fit, kept, removed_offset = NULL) {
  terms <- .subset2(fit, "terms")
  variables <- list_variables(terms)
  chain <- function(x, operator) Reduce(function(a, b) call(operator, a, b), x)
  parts <- lapply(fit$schema$terms[kept], function(x) {
    chain(variables[abs(x)], ":")
  })
  offsets <- variables[attr(terms, "offset")]
  parts <- c(parts, Filter(\(x) !identical(x, removed_offset), offsets))
  if (attr(terms, "intercept") == 0L) {
    parts <- c(0, parts)
  }
  result <- formula(fit)
  result[[3L]] <- chain(parts, "+") %||% 1
  result
}
