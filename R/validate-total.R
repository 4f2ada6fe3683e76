# A spreadsheet's row of totals would be fitted as a case. It is detected by a
# response that sums the others, with a predictor that does too or a label that
# says so. Any `subset` means that the user has chosen the rows. Only data
# `in_memory` can be subset by row index.
check_total_row <- function(
  schema,
  data,
  fitted_rows,
  row_names,
  in_memory = TRUE
) {
  last <- length(row_names)
  if (last < 5L || last > max_total_rows || !is.list(data)) {
    return(invisible())
  }
  response <- schema$term_columns[[1L]]$inputs[1L]
  if (
    !has_final_total(.subset2(data, response), last) ||
      !last %in% (fitted_rows %||% last)
  ) {
    return(invisible())
  }
  others <- setdiff(names(schema$inputs), response)
  is_summed <- vapply(.subset(data, others), has_final_total, NA, last)
  has_total_label <- function(x) {
    (is.character(x) || is.factor(x)) &&
      grepl("total|^sum", make_spelling_key(as.character(x[last])))
  }
  if (any(is_summed, vapply(data, has_total_label, NA))) {
    total <- as.double(.subset2(data, response)[last])
    subset <- if (in_memory) -last + 0 else call("!=", as.name(response), total)
    fail(
      "total_row",
      gettextf(
        "Row %s looks like a total: its value of %s is the sum of the other rows.", # nolint: line_length_linter.
        row_names[last],
        mark_code(response)
      ),
      gettextf(
        "Exclude it with `subset = %s`, or keep it with `subset = TRUE`.",
        deparse1(subset, control = "digits17")
      )
    )
  }
}

# A longer table is not from a spreadsheet.
max_total_rows <- 1e5

# Whether `value` is the sum of the other values, if all have the sum `sum`.
is_total <- function(value, sum) {
  isTRUE(abs(sum - 2 * value) < 1e-7 * abs(value))
}

has_final_total <- function(x, last) {
  if (
    !is.numeric(x) ||
      is.object(x) ||
      length(x) != last ||
      !any(abs(x[last]) > max(abs(x[1:4]), 0, na.rm = TRUE), na.rm = TRUE)
  ) {
    return(FALSE)
  }
  # Among a few small counts, a sum may be chance.
  is_total(x[last], sum(as.double(x), na.rm = TRUE)) &&
    length(unique(x[is.finite(x) & x != 0])) > 4L
}
