# What as_design() in C++ reads: a schema over `model_data`, which has `columns`
# of `row_count` rows, and may have a `selection` of rows, their total `weights`
# and the number of `cases`.
build_design <- function(schema, model_data, response = TRUE) {
  columns <- model_data$columns
  selection <- model_data$selection
  offsets <- schema$offsets
  if (!is.null(schema$absorbed) && is.null(model_data$effects)) {
    fail(
      "not_ordinary",
      gettext("This computation would be wrong for a fit with `absorb`."),
      gettext("Put the effects in the formula, as in `+ factor(id)`.")
    )
  }
  list(
    rows = if (is.null(selection)) model_data$row_count else length(selection),
    selection = selection,
    cases = model_data$cases %||% 0,
    intercept = schema$intercept,
    weights = model_data$weights,
    response = if (response) columns[[schema$variables[[1L]]$column_indices]],
    offsets = if (!is.null(offsets)) {
      columns[pull_field(schema$variables[offsets], "column_indices")]
    },
    variables = schema$variables,
    columns = columns,
    term_columns = schema$term_columns,
    inputs = schema$inputs,
    effects = model_data$effects,
    terms = schema$terms
  )
}

# The design of a numeric matrix `x`, as it is.
build_matrix_design <- function(x, y, weights, cases) {
  list(
    rows = NROW(x),
    cases = cases,
    intercept = FALSE,
    response = y,
    weights = weights,
    variables = list(x),
    terms = list(1L)
  )
}

# A stored column on the selected rows.
take_selected_rows <- function(column, model_data) {
  rows <- model_data$selection
  if (is.null(rows)) column else take_rows(column, rows)
}

# `model_data` with its own copy of some of its columns' `rows`, or of all.
copy_rows <- function(model_data, rows) {
  model_data$selection <- NULL
  model_data$shared <- FALSE
  stored <- list(columns = model_data$columns, weights = model_data$weights)
  if (is.null(rows)) {
    model_data[names(stored)] <- cpp_copy(stored)
    return(model_data)
  }
  model_data[names(stored)] <-
    list(take_each(stored$columns, rows), stored$weights[rows])
  if (!is.null(model_data$effects)) {
    model_data$effects$codes <- take_each(model_data$effects$codes, rows)
  }
  model_data$row_count <- length(rows)
  model_data
}
