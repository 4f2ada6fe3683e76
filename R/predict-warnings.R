# Warnings for the NA predictions that missing inputs do not explain.

warn_non_estimable <- function(fit, row_names) {
  if (length(row_names) > 0L) {
    template <- ngettext(
      length(row_names),
      "The prediction for row %s is not estimable, so it is NA.",
      "The predictions for rows %s are not estimable, so they are NA."
    )
    warn(
      "not_estimable",
      sprintf(template, join_list(row_names)),
      gettext(
        "All fitted rows satisfy a linear relation that the new values do not satisfy." # nolint: line_length_linter.
      ),
      describe_relations(fit, limit = 2L)
    )
  }
}

warn_non_finite <- function(schema, model_data) {
  if (is.null(model_data$is_new) || !is.null(model_data$selection)) {
    return(invisible())
  }
  columns <- model_data$columns
  values <- lapply(columns, unclass)
  indices <- which(vapply(values, is_numbers, NA))
  non_finite <- cpp_find_non_finite_rows(values[indices], get_workers())
  for (k in which(lengths(non_finite) > 0L)) {
    term_column <- schema$term_columns[[indices[k]]]
    inputs <- columns[schema$inputs[term_column$inputs]]
    is_missing <- Reduce(`|`, lapply(inputs, \(x) find_any_by_row(is.na(x))))
    rows <- non_finite[[k]][!is_missing[non_finite[[k]]]]
    if (length(rows) > 0L) {
      warn(
        "not_finite",
        gettextf(
          "%s has no finite value in %s, so the prediction is NA.",
          mark_code(term_column$name),
          name_rows(model_data$row_names[rows])
        ),
        gettext(
          "Check that the term is defined for the new values."
        )
      )
    }
  }
}
