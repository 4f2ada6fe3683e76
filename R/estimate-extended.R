# A fit with more columns than another, on the same rows.

# The classical fit with one more variable, under the same restrictions. It has
# the `values` on the fitted rows and the schema's fields `variable`. Its
# products with the `multipliers`, terms as in the schema, are the new terms.
# The coefficients have no names.
add_variable <- function(fit, model_data, values, variable, multipliers) {
  schema <- fit$schema
  column <- expand_to_stored_rows(values, model_data)
  model_data$columns <- c(model_data$columns, list(column))
  model_data$shared <- FALSE
  variable$column_indices <- length(model_data$columns)
  schema$variables <- c(schema$variables, list(variable))
  products <- lapply(multipliers, c, length(schema$variables))
  schema$terms <- c(schema$terms, products)
  schema$names <- fit$covariance <- NULL
  design <- build_design(schema, model_data)
  result <- estimate_with_constraints(design, fit$constraints)
  fit[c("schema", "model_data")] <- list(schema, model_data)
  new_fit(fit, result)
}

# Numeric `values` by fitted row, in the layout of the columns of `model_data`.
# Rows outside its `selection` get 1.
expand_to_stored_rows <- function(values, model_data) {
  if (is.null(model_data$selection) || is.null(values)) {
    return(values)
  }
  replace(rep(1, model_data$row_count), model_data$selection, values)
}

# The classical fit of a `formula` that may use other columns of the data.
extend_fit <- function(fit, formula, contrasts = get_contrasts(fit$schema)) {
  model_data <- get_model_data(fit, gettext("Adding a term"))
  absorb <- get_absorb_formula(fit, environment(formula))
  data <- get_fitted_data(fit)
  rows <- model_data$data_indices
  time <- restore_time_index(fit, formula, data)
  if (is.null(data) && !is.null(fit$call$data)) {
    data <- get_fitted_columns(
      fit,
      union(all.vars(formula), all.vars(absorb)),
      environment(formula)
    )
    rows <- NULL
  }
  layout <- list(selection = rows, row_count = model_data$data_row_count)
  values <- list(
    subset = rows,
    weights = expand_to_stored_rows(fit$weights, layout),
    frequency = expand_to_stored_rows(fit$frequency, layout)
  )
  quosures <- lapply(values, rlang::new_quosure, emptyenv())
  spec <- new_spec(
    formula,
    data,
    quosures,
    na.omit,
    fit$call,
    contrasts = contrasts
  )
  backend <- new_memory_backend(data)
  backend$time <- time
  spec <- add_absorb(spec, absorb, formula, data)
  extended <- estimate_model(spec, backend)
  if (count_cases(extended) < count_cases(fit)) {
    labels <- get_row_labels(data, seq_len(model_data$data_row_count))
    fail(
      "different_samples",
      gettextf(
        "Adding terms would lose fitted rows: values are missing in %s.",
        name_dropped(get_model_data(extended)$dropped, labels)
      ),
      gettext("Fit the model without those rows first, using `subset`.")
    )
  }
  check_same_sample(list(fit, unclass(extended)))
  extended
}
