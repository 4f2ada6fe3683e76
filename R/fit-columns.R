# Columns that a fit may not have used, on the rows as they were fitted.

# A table of those `names` that are the fit's inputs, columns of its data, or
# vectors as long as those columns in `env`.
get_fitted_columns <- function(fit, names, env) {
  inputs <- as.list(get_fitted_inputs(fit))
  columns <- inputs[intersect(names, names(inputs))]
  others <- setdiff(names, names(inputs))
  data <- if (length(others) > 0L) get_fitted_data(fit)
  for (name in others) {
    value <- clean_input(look_up(name, data, env))
    is_absent <- is.null(value) || is.function(value)
    if (is.null(data) && !is.null(fit$call$data)) {
      # A saved fit cannot tell a variable from a column that had its name.
      known <- names(get_live_state(fit)$data) %||% if (NROW(value) > 1L) name
      if (is_absent || name %in% known) fail_data_unavailable(name)
    }
    if (is_absent) {
      fail_missing_column(name, data)
    }
    if (has_rows(value, fit$model_data$data_row_count)) {
      columns[[name]] <- take_fitted_rows(value, fit)
    }
  }
  new_table(columns, row_names = fit$model_data$row_names)
}

# A value per row of the data, on the fitted rows. Any other is unchanged.
take_fitted_rows <- function(value, fit) {
  rows <- fit$model_data$data_indices
  is_column <- !is.null(rows) && has_rows(value, fit$model_data$data_row_count)
  if (is_column) take_rows(value, rows) else value
}

# One label per fitted row, as a factor that may have unused levels.
as_group_factor <- function(x, name, fit) {
  check_argument(
    is.atomic(x) && length(x) == length(fit$residuals),
    x,
    name,
    gettext("one label per row of the data")
  )
  table <- new_table(list(), row_names = fit$model_data$row_names)
  if (is_integer64(x)) {
    x <- factorize_integer64(x)
  }
  if (is.character(x)) {
    x <- text_factor(x)
    check_spelling(x, name, table)
    is_blank <- !nzchar(trim_text(levels(x)))
    if (any(is_blank)) levels(x)[is_blank] <- NA
  }
  if (anyNA(x)) {
    missing <- intersect(which(is.na(x)), find_counted_rows(fit))
    if (length(missing) > 0L) {
      fail_missing_group(name, name_rows(get_row_labels(table, missing)))
    }
    x[is.na(x)] <- x[!is.na(x)][1L]
  }
  if (is.factor(x)) {
    return(x)
  }
  # Distinct values stay distinct, even where they print alike.
  encoded <- encode_values(x)
  labels <- with_decimal_point(as.character(encoded$values))
  structure(encoded$codes, levels = labels, class = "factor")
}

fail_missing_group <- function(name, rows) {
  fail(
    "missing_values",
    gettextf("%s has no label for %s.", mark_code(name), rows),
    gettext("Fill in those values, or exclude the rows with `subset`.")
  )
}
