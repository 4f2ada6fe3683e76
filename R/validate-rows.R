# Errors about the rows that a fit leaves out. `evidence` is an enumeration of
# columns, with their rows or their numbers of rows.

# "`z` (rows 2 and 5)", for a named list of row indices.
name_dropped <- function(dropped, row_names = NULL) {
  rows <- vapply(dropped, function(x) name_rows(row_names[x] %||% x), "")
  join_list(add_parenthetical(mark_code(names(dropped)), rows))
}

# "`z` (2 rows)", for named counts.
name_counts <- function(counts) {
  join_list(add_parenthetical(mark_code(names(counts)), name_row_count(counts)))
}

check_missing_allowed <- function(na_rule, evidence) {
  if (na_rule %in% c("fail", "pass")) {
    fail(
      "missing_values",
      gettextf("Values are missing in %s.", evidence),
      gettext(
        "Supply those values, or omit their rows with `na.action = na.omit`."
      )
    )
  }
}

fail_undefined <- function(...) {
  fail(
    "not_finite",
    ...,
    gettext("Correct those values or the term, or omit the rows with `subset`.")
  )
}

fail_overflow <- function() {
  fail(
    "not_finite",
    gettext("A product or power in the formula is too large to compute."),
    gettext("Rescale its columns. For example, divide them by one million.")
  )
}

# Fails if the `row_counts` of new_row_counts() have no row used. `inputs` are
# the names of the columns that the model reads.
check_rows_left <- function(row_counts, inputs) {
  if (row_counts$used > 0) {
    return(invisible())
  }
  missing <- row_counts$missing_by_column
  is_empty <- missing >= row_counts$missing + row_counts$zero_weight
  is_computed <- !names(missing) %in% inputs & !grepl("^[(]", names(missing))
  is_excluded <- row_counts$zero_weight == 0 && length(missing) == 0L
  fail(
    c("no_rows", if (is_excluded) "empty_subset"),
    gettext("No rows are left to fit."),
    if (row_counts$zero_weight > 0) {
      gettext("Every weight or frequency is 0. At least one must be positive.")
    } else if (is_excluded) {
      gettext("`subset` selects no rows. Check its condition.")
    } else if (any(is_empty)) {
      sprintf(
        ngettext(
          sum(is_empty),
          "%s is missing in every row. Remove it from the model, or check how it was read or computed.", # nolint: line_length_linter.
          "%s are missing in every row. Remove them from the model, or check how they were read or computed." # nolint: line_length_linter.
        ),
        join_list(mark_code(names(which(is_empty))))
      )
    } else {
      c(
        gettextf("Values are missing in %s.", name_counts(missing)),
        gettext(
          "Remove the columns with the most missing values from the model."
        )
      )
    },
    if (any(is_computed)) {
      gettext("A summary in a term, such as `mean()`, needs `na.rm = TRUE`.")
    }
  )
}
