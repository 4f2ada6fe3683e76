# The rows that a fit stores: see store_rows().

# The only accessor of a fit's rows. `purpose` says what needs them.
get_model_data <- function(fit, purpose = gettext("This operation")) {
  model_data <- .subset2(fit, "model_data") %||%
    fail_capability("rows", purpose)
  if (model_data$shared) {
    check_unchanged(model_data, .subset2(fit, "schema")$term_columns)
  }
  model_data
}

# Fails if a column that is shared with the data has been modified in place.
check_unchanged <- function(model_data, term_columns) {
  columns <- get_shared_columns(model_data)
  fingerprints <- cpp_compute_fingerprints(
    columns,
    get_workers(gettext("Checking the data"))
  )
  is_changed <- fingerprints != model_data$fingerprints
  for (i in seq_along(term_columns)) {
    levels <- levels(term_columns[[i]]$prototype)
    if (!is.null(levels) && !identical(levels(columns[[i]]), levels)) {
      is_changed[i] <- TRUE
    }
  }
  if (any(is_changed)) {
    names <- mark_code(c(pull_field(term_columns, "name"), "weights")[which(
      is_changed
    )])
    fail(
      "data_changed",
      gettextf(
        "%s changed in place (by reference) after the fit.",
        join_list(names)
      ),
      gettext("A large fit shares its columns with the data. Fit again."),
      gettext(
        "To modify a data.table afterwards, fit to its `data.table::copy()`."
      )
    )
  }
}

# The term column with this `index` on the fitted rows.
get_stored_column <- function(index, model_data) {
  restore_text(take_selected_rows(model_data$columns[[index]], model_data))
}

get_design <- function(fit, purpose = gettext("This operation")) {
  build_design(fit$schema, get_model_data(fit, purpose))
}

# The data's own columns that the formula uses, on the fitted rows.
get_fitted_inputs <- function(fit, purpose = gettext("This operation")) {
  model_data <- get_model_data(fit, purpose)
  inputs <- lapply(fit$schema$inputs, get_stored_column, model_data)
  new_table(inputs, row_names = model_data$row_names)
}

# The value of one of the schema's variables on the fitted rows.
get_variable_value <- function(variable, model_data) {
  values <- lapply(variable$column_indices, get_stored_column, model_data)
  if (!is.null(variable$exponents)) {
    return(I(Reduce(`*`, Map(`^`, values, variable$exponents))))
  }
  value <- values[[1L]]
  if (!is.null(variable$degrees)) {
    return(poly(value, degree = variable$width, raw = TRUE))
  }
  if (is.factor(value) && nlevels(value) > length(variable$levels)) {
    value <- factor(value, variable$levels, exclude = NULL)
  }
  if (inherits(value, "ts")) take_rows(value, seq_len(NROW(value))) else value
}

# The sum of the offsets on the fitted rows, or NULL.
get_offset <- function(fit) {
  offsets <- fit$schema$variables[fit$schema$offsets]
  get_values <- function(x) {
    as.double(get_variable_value(x, get_model_data(fit)))
  }
  Reduce(`+`, lapply(offsets, get_values))
}

get_response <- function(fit, model_data = get_model_data(fit)) {
  as.double(take_selected_rows(model_data$columns[[1L]], model_data))
}

# Each fitted row's weight times its frequency, or 1 for all.
get_row_weights <- function(fit) (fit$weights %||% 1) * (fit$frequency %||% 1)

# Which of the fitted rows have weight.
find_counted_rows <- function(fit) {
  weights <- get_row_weights(fit)
  if (identical(weights, 1)) seq_along(fit$residuals) else which(weights > 0)
}

# The same, or NULL if all do.
find_weighted_rows <- function(fit) {
  if (!has_capability(fit, c("unit_frequency", "positive_weights"))) {
    rows <- find_counted_rows(fit)
    if (length(rows) < length(fit$residuals)) rows
  }
}

# How many cases each fitted row is, or NULL if each is one.
count_row_cases <- function(fit) {
  if (!has_capability(fit, c("unit_frequency", "positive_weights"))) {
    as.double((fit$frequency %||% 1) * ((fit$weights %||% 1) > 0))
  }
}

# Other rows as `model_data`: see apply_schema().
evaluate_new_rows <- function(
  fit,
  data,
  variables = find_predictor_variables(schema),
  where = "newdata"
) {
  schema <- .subset2(fit, "schema")
  data <- add_shift_columns(fit, data, variables, where)
  get_reference <- function(index) {
    term_column <- schema$term_columns[[index]]
    if (!is.null(term_column$reference)) {
      return(term_column$reference)
    }
    model_data <- get_model_data(fit, mark_code(term_column$name))
    inputs <- schema$inputs[term_column$inputs]
    list(
      inputs = lapply(inputs, get_stored_column, model_data),
      value = get_stored_column(index, model_data)
    )
  }
  model_data <- withCallingHandlers(
    apply_schema(schema, data, variables, where, get_reference),
    leastsq_error_ambiguous_labels = function(error) {
      fail(
        "unseen_level",
        get_first_line(error),
        gettext("Write the label in the new data as it is in the formula.")
      )
    }
  )
  if (!is.null(schema$absorbed) && missing(variables)) {
    model_data$effects <- match_new_effects(fit, data, where)
  }
  model_data
}
