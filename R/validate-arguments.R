# Checks of the values of `subset`, `weights`, `frequency` and `contrasts`.

# The indices of the rows that `subset` chooses or, being NA, leaves undecided.
# `written` is its expression.
find_subset_rows <- function(subset, row_names, written) {
  count <- length(row_names)
  # A pattern that is written out, such as c(TRUE, FALSE), is meant to repeat.
  repeats <- get_call_name(written) == "c" &&
    length(subset) < count &&
    length(all.vars(written)) == 0L
  if (is.logical(subset) && (repeats || length(subset) %in% c(1L, count))) {
    if (length(subset) != count) {
      subset <- rep_len(as.vector(subset), count)
    }
    return(cpp_find_chosen_rows(subset))
  }
  is_coded <- is.numeric(subset) &&
    length(subset) > 1L &&
    (all(subset %in% c(0, 1, NA)) ||
      (length(subset) == count && count > 5L && all(subset %in% c(0:2, NA))))
  if (is_coded) {
    fail(
      "subset",
      gettext(
        "`subset` has codes such as 0 and 1, which R reads as row numbers."
      ),
      gettextf("To keep the rows with a 1, write `%s == 1`.", deparse1(written))
    )
  }
  rows <- if (is.character(subset)) {
    match(subset, row_names)
  } else if (is.numeric(subset) && isTRUE(all(subset == trunc(subset)))) {
    if (all(subset >= 0) || all(subset <= 0)) seq_len(count)[subset]
  }
  if (is.null(rows) || anyNA(rows)) {
    fail(
      "subset",
      gettextf(
        "`subset` is not a valid selection from the %s.",
        name_row_count(count)
      ),
      gettext(
        "Give one TRUE or FALSE per row, or the numbers or names of rows."
      )
    )
  }
  rows
}

# Checks `weights` or `frequency` in the chosen `rows`; returns them as doubles.
check_weights <- function(x, name, rows, row_names) {
  count <- length(row_names)
  if (is.null(x)) {
    return(NULL)
  }
  if (is.character(x) && length(x) == count) {
    table <- new_table(list(x), row_names = row_names)
    check_not_numbers(text_factor(x), name, table)
  }
  check_argument(
    is_numbers(x) && length(x) == count,
    x,
    name,
    gettextf("%s numbers, one per row", format_integer(count)),
    if (is_numbers(x)) {
      gettextf("It has %s.", name_value_count(length(x)))
    } else if (is.language(x) || is_string(x)) {
      gettextf(
        "Give the column name without quotes or `~`, as in `%s = w`.",
        name
      )
    }
  )
  x <- as.double(x)
  is_count <- name == "frequency"
  if (is_count) {
    # Counts that were computed, as from shares, carry rounding errors.
    near <- which(abs(x - round(x)) <= 1e-13 * x)
    x[near] <- round(x[near])
  }
  chosen <- if (is.null(rows)) x else x[rows]
  range <- cpp_compute_ranges(list(chosen), get_workers())
  invalid <- if (range[1L] < 0 || range[2L] > 1e100 || is_count) {
    which(chosen < 0 | chosen > 1e100 | (is_count & chosen != trunc(chosen)))
  }
  if (length(invalid) > 0L) {
    fail_weights(
      name,
      gettextf(
        "The value is %s in %s.",
        format(chosen[invalid[1L]], digits = 15L),
        name_rows(row_names[rows[invalid] %||% invalid])
      )
    )
  }
  x
}

# `evidence` is a sentence that says where the values are invalid.
fail_weights <- function(name, evidence) {
  if (name == "frequency") {
    fail(
      "weights",
      gettext("`frequency` must be integers from 0 to 1e100."),
      evidence,
      gettext(
        "A frequency is the number of copies of a row. For weighted least squares, use `weights`." # nolint: line_length_linter.
      )
    )
  }
  fail(
    "weights",
    gettext("`weights` must be numbers from 0 to 1e100."),
    evidence,
    gettext("Correct those weights, or exclude their rows with `subset`.")
  )
}

check_contrasts <- function(contrasts, schema, column_names) {
  if (length(contrasts) == 0L) {
    return(invisible())
  }
  check_argument(
    is.list(contrasts) && !is.null(names(contrasts)),
    contrasts,
    "contrasts",
    gettext("a named list, as in `list(g = \"contr.sum\")`")
  )
  names <- get_variable_names(schema)
  factors <- names[pull_field(schema$variables, "categorical")]
  # A column that the formula does not use may be left over from update().
  unused <- setdiff(column_names, names(schema$inputs))
  for (name in setdiff(names(contrasts), c(factors, unused))) {
    fail(
      "contrasts",
      gettextf(
        "`contrasts` names %s, which is not a factor in the model.",
        mark_code(name)
      ),
      gettextf(
        "The model's variables are %s.",
        join_list(mark_code(names[-1L]))
      )
    )
  }
}
