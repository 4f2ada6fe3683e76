# Why a variable of the formula cannot be a term column.

fail_value <- function(name, value, context) {
  if (is.null(value) || is.function(value)) {
    fail_missing_column(name, context$data)
  }
  if (!is.null(context$summarize) && !name %in% names(context$data)) {
    fail_outside_data(name)
  }
  if (is.atomic(value) && NROW(value) != context$row_count) {
    if (is_series(value)) {
      response <- context$written[[1L]]
      series <- try_evaluate(response, context$data, context$env)$value
      names <- c(deparse1(response), name)
      check_series_times(setNames(list(series, value), names))
    }
    fail(
      "length",
      gettextf(
        "%s has %s, but the response has %s.",
        mark_code(name),
        name_value_count(NROW(value)),
        format_integer(context$row_count)
      ),
      gettext(
        "Every variable needs one value per row. Keep the variables in one data frame." # nolint: line_length_linter.
      ),
      if (grepl("diff(", name, fixed = TRUE)) {
        gettext("For a difference by time, add `time = ~ year` to the call.")
      }
    )
  }
  fail_column_type(name, value)
}

fail_column_type <- function(name, value) {
  fail(
    "column_type",
    gettextf(
      "%s is %s, which a model cannot use.",
      mark_code(name),
      describe_type(value)
    ),
    gettext(
      "Make it a vector of numbers, text or categories, or a numeric matrix."
    )
  )
}

fail_outside_data <- function(name) {
  fail(
    "detached_term",
    gettextf("%s does not come from the columns of `data`.", mark_code(name)),
    gettext(
      "Data that is not in memory has no row numbers, so other vectors cannot be matched to it." # nolint: line_length_linter.
    ),
    gettext("Make it a column of the data, or a condition on columns.")
  )
}

fail_not_row_wise <- function(expr) {
  fail(
    "row_dependent",
    gettextf(
      "%s may depend on the other rows, and this data is not in memory.",
      mark_call(expr)
    ),
    gettextf(
      "If its value in a row depends on that row alone, write %s.",
      mark_call(call("by_row", expr))
    ),
    gettext("Otherwise, compute it as a column first.")
  )
}
