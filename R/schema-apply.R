# Applies a schema to other rows: the values of the term columns that
# `variables` need, as `model_data` for build_design(). `where` names the data
# in errors. `get_reference(index)` gives the fitted rows of a term column that
# is not row-wise by definition.
apply_schema <- function(
  schema,
  data,
  variables = find_predictor_variables(schema),
  where = "newdata",
  get_reference = NULL
) {
  row_names <- if (is.data.frame(data)) {
    attr(data, "row.names")
  } else {
    seq_len(max(0, vapply(data, NROW, 1)))
  }
  variables <- schema$variables[variables]
  indices <- unique.default(pull_field(variables, "column_indices"))
  columns <- warnings <- vector("list", length(schema$term_columns))
  for (name in unique.default(pull_field(
    schema$term_columns[indices],
    "inputs"
  ))) {
    value <- read_input(name, data, schema, row_names, where)
    columns[[schema$inputs[[name]]]] <- value
  }
  for (index in indices[!indices %in% schema$inputs]) {
    term_column <- schema$term_columns[[index]]
    inputs <- columns[schema$inputs[term_column$inputs]]
    result <- compute_term_column(
      term_column,
      `names<-`(inputs, term_column$inputs),
      schema$constants,
      data,
      if (!term_column$row_wise) get_reference(index)
    )
    columns[[index]] <- result$value
    warnings[index] <- list(result$warning)
  }
  for (variable in variables) {
    index <- variable$column_indices[1L]
    columns[[index]] <- encode_text(columns[[index]])
    if (!is.null(variable$contrast)) {
      column <- align_labels(columns[[index]], variable$levels)
      check_levels(column, variable$levels, variable$name, row_names)
      columns[[index]] <- column
    }
  }
  list(
    columns = columns,
    row_count = length(row_names),
    row_names = row_names,
    warnings = warnings
  )
}

# All but the response, unless that is also part of a term, as in `y ~ x:y`.
find_predictor_variables <- function(schema) {
  if (1L %in% unlist(schema$terms)) TRUE else -1L
}

read_input <- function(name, data, schema, row_names, where) {
  value <- look_up(name, data)
  if (is.null(value) && name %in% schema$opaque) {
    if (!schema$term_columns[[schema$inputs[[name]]]]$row_wise) {
      fail_row_dependent(name)
    }
    fail(
      "detached_term",
      gettextf(
        "%s does not come from a column of `%s`.",
        mark_code(name),
        where
      ),
      gettext(
        "Fit again with plain column names, as in `regress(y ~ x, data = d)`."
      )
    )
  }
  if (is.null(value)) {
    fail_missing_column(name, data, where)
  }
  if (NROW(value) != length(row_names)) {
    fail(
      "length",
      gettextf(
        "In `%s`, %s has %s, not %d.",
        where,
        mark_code(name),
        name_value_count(NROW(value)),
        length(row_names)
      ),
      gettext("Give every column one value per row, in a data frame.")
    )
  }
  prototype <- get_input_prototype(schema, name)
  is_bare <- is.null(attributes(value)) && is.null(attributes(prototype))
  if (is_bare && is.numeric(value) && is.numeric(prototype)) {
    return(value)
  }
  if (is_integer64(prototype) && is.atomic(value)) {
    return(as_exact_integer64(clean_input(value), name))
  }
  # Under factor(), a fitted number and its label are the same thing.
  if (is_plain_number(prototype) && (is.factor(value) || is.character(value))) {
    numbers <- suppressWarnings(as.numeric(as.character(value)))
    is_exact <- identical(is.na(numbers), is.na(value))
    if (is_exact && is_used_as_labels(name, schema)) {
      value <- numbers
    }
  }
  value <- conform_input(clean_column(value), prototype, name, row_names, where)
  labels <- attr(prototype, "labels", exact = TRUE)
  if (is.null(labels)) value else `attr<-`(value, "labels", labels)
}

is_used_as_labels <- function(name, schema) {
  term_columns <- schema$term_columns[find_used_columns(schema)]
  users <- Filter(function(x) name %in% x$inputs, term_columns)
  all(vapply(users, function(x) is.factor(x$prototype), NA))
}

# The `value` of a term column on new inputs, and the `warning` behind its NAs.
compute_term_column <- function(
  term_column,
  inputs,
  constants,
  data,
  reference
) {
  row_count <- NROW(inputs[[1L]])
  mark <- term_column$decimal_mark
  if (!is.null(mark)) {
    term_column$call <- set_decimal_mark(term_column$call, mark)
  }
  evaluate <- function() {
    capture_conditions(evaluate_rows(term_column$call, inputs, constants, data))
  }
  result <- if (is.null(reference)) {
    evaluate()
  } else {
    evaluate_with_reference(term_column, inputs, constants, reference)
  }
  if (inherits(result$value, "leastsq_error")) {
    stop(result$value)
  }
  if (inherits(result$value, "error")) {
    # ns(), for one, fails if no value is present.
    if (any(vapply(inputs, is_blank, NA))) {
      missing_rows <- rep(NA_integer_, row_count)
      return(list(value = take_rows(term_column$prototype, missing_rows)))
    }
    fail(
      "term",
      gettextf(
        "%s cannot be computed for the new rows: %s",
        mark_code(term_column$name),
        conditionMessage(result$value)
      ),
      gettext(
        "Check their values, or compute the term as a column and fit again."
      )
    )
  }
  result$value <- cast_integer64(result$value, term_column$name)
  if (!has_rows(result$value, row_count)) {
    fail_row_dependent(term_column$name)
  }
  if (!is.null(result$warning) && !anyNA(result$value)) {
    # The reference rows' own warnings were given at the fit.
    own <- evaluate()$warning
    if (!is.null(own)) {
      warning(own)
    }
    result$warning <- NULL
  }
  result
}

# R drops the dimensions of a single row, so such a row is evaluated twice.
evaluate_rows <- function(call, inputs, constants, data) {
  if (NROW(inputs[[1L]]) != 1L) {
    return(evaluate_term(call, inputs, constants, data))
  }
  value <- evaluate_term(call, take_each(inputs, c(1L, 1L)), constants)
  take_rows(clean_input(value), 1L)
}
