# Checks of the values of `time` and `panel`. `name` is the text of a variable,
# or NULL for the index of a time series.

# The times as numbers, dates or timestamps.
check_times <- function(times, name) {
  if (is.factor(times) || is.character(times)) {
    times <- convert_time_labels(times) %||% times
  }
  times <- clean_column(times)
  is_valid <- is_numbers(times) && !is.logical(times) && NCOL(times) == 1L
  range <- if (is_valid) cpp_compute_ranges(list(times), get_workers())
  if (!is_valid || !all(is.finite(range))) {
    fail(
      "time_type",
      gettextf(
        "The time variable %s must contain finite numbers, dates or timestamps.", # nolint: line_length_linter.
        mark_code(name %||% "time")
      ),
      gettext("Convert text with `as.Date()` or `zoo::as.yearqtr()`."),
      gettext("For a factor with its levels in order, use `as.integer()`.")
    )
  }
  if (inherits(times, c("Date", "POSIXct", "yearmon", "yearqtr"))) {
    return(`class<-`(`dim<-`(times, NULL), setdiff(class(times), "pseries")))
  }
  as.vector(unclass(times))
}

# Labels that are all numbers or all ISO dates, as those. Quarters ("2001 Q2")
# and months ("Apr 2001", "2001-04") are years with fractions. Otherwise NULL.
convert_time_labels <- function(x) {
  x <- if (is.factor(x)) x else text_factor(x)
  labels <- attr(x, "levels")
  has_form <- \(pattern) all(grepl(pattern, labels))
  read_number <- \(first, last = 8L) as.numeric(substring(labels, first, last))
  values <- if (has_form("^[0-9]{4}-[0-9]{2}-[0-9]{2}$")) {
    as.Date(labels, "%Y-%m-%d")
  } else if (has_form("^[0-9]{4}[ -]?[Qq][1-4]$")) {
    read_number(1L, 4L) + (read_number(nchar(labels)) - 1) / 4
  } else if (has_form("^[0-9]{4}-(0[1-9]|1[0-2])$")) {
    read_number(1L, 4L) + (read_number(6L) - 1) / 12
  } else if (has_form("^[A-Z][a-z]{2} [0-9]{4}$")) {
    read_number(5L) + (match(substring(labels, 1L, 3L), month.abb) - 1) / 12
  } else {
    suppressWarnings(as.numeric(labels))
  }
  if (!anyNA(values)) values[as.integer(x)]
}

# The units' `codes` from 1, and their `labels`, a vector for each of `columns`.
encode_units <- function(columns, row_count) {
  if (length(columns) == 0L) {
    return(list(codes = rep.int(1L, row_count)))
  }
  for (name in names(columns)) {
    x <- columns[[name]]
    if (!has_rows(x, row_count) || NCOL(x) > 1L) {
      fail_index_length(name, NROW(x), row_count)
    }
    if (is_integer64(x)) columns[[name]] <- as.character(x)
  }
  encoded <- encode_combinations(columns, encode_values)
  labels <- take_each(columns, encoded$rows)
  list(codes = encoded$codes, labels = lapply(labels, strip_factor))
}

strip_factor <- function(x) {
  if (is.factor(x)) attr(x, "levels")[as.integer(x)] else x
}

fail_index_length <- function(name, count, row_count) {
  fail(
    "length",
    gettextf(
      "The index %s has %s, but the model has %s.",
      mark_code(name %||% "time"),
      name_value_count(count),
      name_row_count(row_count)
    ),
    gettext("Give `time` and `panel` one value per row, as columns of `data`.")
  )
}

fail_time_step <- function(times, name, row_count, argument) {
  numbering <- if (is.null(argument) && is.null(name)) {
    sprintf("seq_len(%d)", row_count)
  } else {
    text <- if (is.null(argument)) as_code(name) else deparse1(argument$expr)
    sprintf("match(%s, sort(unique(%s)))", text, text)
  }
  fail(
    "time_step",
    gettextf(
      "The time step of %s is ambiguous, so a lag is not defined.",
      mark_code(name %||% "time")
    ),
    gettextf(
      "The times are %s.",
      join_list(format(times[seq_len(min(8L, length(times)))]), limit = 6L)
    ),
    gettextf(
      "To count each distinct time as one period, write `time = ~ %s`.",
      numbering
    )
  )
}

# Fails if the `sorted` index has two rows with one unit and period. `where` is
# the name of the argument `data`.
check_distinct_times <- function(index, sorted, times, data, where) {
  if (sorted$duplicate == 0L) {
    return(invisible())
  }
  row <- sorted$order[sorted$duplicate]
  rows <- which(
    index$unit == index$unit[row] & index$period == index$period[row]
  )
  labels <- vapply(index$labels, \(x) format(x[index$unit[row]]), "")
  values <- paste(
    c(index$unit_names, index$time_name %||% "time"),
    "=",
    c(labels, format(times[row]))
  )
  fail(
    "duplicate_time",
    gettextf(
      "In `%s`, %s have the same time: %s.",
      where,
      name_rows(get_row_labels(data, rows)),
      join_items(values)
    ),
    if (is.null(index$labels) && where == "data") {
      gettext("If the data has several units, name them, as in `panel = ~ id`.")
    },
    gettext(
      "A unit can have only one row in each period. Remove or merge the duplicate rows." # nolint: line_length_linter.
    )
  )
}

check_index_complete <- function(index, row_names) {
  if (anyNA(index$unit) || anyNA(index$period)) {
    rows <- which(is.na(index$unit) | is.na(index$period))
    fail(
      "missing_values",
      gettextf(
        "`time` or `panel` is missing in %s.",
        name_rows(row_names[rows])
      ),
      gettext("Supply those values, or exclude the rows with `subset`.")
    )
  }
}
