# Rows are paired by position, which is wrong for series with different times.

is_series <- function(x) is.object(x) && inherits(x, c("ts", "zoo"))

# Fails unless all the time series among the named `values` have the same times.
check_series_times <- function(values) {
  series <- Filter(is_series, values)
  if (length(series) < 2L) {
    return(invisible())
  }
  times <- lapply(series, \(x) c(get_series_times(x)))
  differs <- function(x) {
    length(x) != length(times[[1L]]) ||
      any(abs(as.numeric(x) - as.numeric(times[[1L]])) > getOption("ts.eps"))
  }
  pair <- c(1L, Position(differs, times))
  if (anyNA(pair)) {
    return(invisible())
  }
  names <- names(series)[pair]
  spans <- vapply(times[pair], \(x) format(x[c(1L, length(x))]), c("", ""))
  is_ts <- vapply(series, is.ts, NA)
  # An argument's name is not that of its series, and ts and zoo do not join.
  is_joinable <- !any(
    names(series) %in% c("data", "weights", "frequency", "subset")
  ) &&
    all(is_ts == is_ts[1L])
  join <- if (is_ts[1L]) "ts.intersect(%s)" else "merge(%s, all = FALSE)"
  fail(
    "series_times",
    gettext(
      "Two time series have different times, so their rows cannot be paired."
    ),
    gettextf(
      "%s has %s values, from %s to %s.",
      mark_code(names),
      format_integer(lengths(times[pair])),
      spans[1L, ],
      spans[2L, ]
    ),
    if (any(grepl("\\blag\\(", names))) {
      # Outside a formula, the lag() methods for ts and zoo give later values.
      gettext("Assign each series to a variable, and use those in the formula.")
    } else if (is_joinable) {
      gettextf(
        "To fit their common times, use the columns of `data = %s`.",
        sprintf(join, toString(names(series)))
      )
    } else {
      gettext("First select their common times with `window()`.")
    }
  )
}

# The times of a series. Those of a ts keep its frequency.
get_series_times <- function(x) {
  if (!is.ts(x)) {
    loadNamespace(if (inherits(x, "xts")) "xts" else "zoo")
  }
  time(x)
}

# The union of the `times` of the list `series`, and unless all have those times
# already, the `series` padded with NA. NULL if their times are not comparable.
align_series <- function(series) {
  times <- lapply(series, get_series_times)
  if (length(unique(times)) <= 1L) {
    return(if (length(times) > 0L) list(times = times[[1L]]))
  }
  if (all(vapply(series, is.ts, NA))) {
    joined <- capture_conditions(do.call(stats::ts.union, unname(times)))$value
    if (!is.ts(joined)) {
      return(NULL)
    }
    pad_ts <- function(x, j) {
      rows <- match(seq_len(nrow(joined)), which(!is.na(joined[, j])))
      stats::ts(
        take_rows(x, rows),
        tsp(joined)[1L],
        frequency = tsp(joined)[3L]
      )
    }
    return(list(
      times = time(joined),
      series = Map(pad_ts, series, seq_along(series))
    ))
  }
  is_comparable <- !any(vapply(series, is.ts, NA)) &&
    length(unique(lapply(times, oldClass))) == 1L &&
    all(vapply(times, anyDuplicated, 1L) == 0L)
  if (is_comparable) {
    union <- encode_values(do.call(stack_rows, unname(times)))$values
    pad <- function(x, own) {
      rows <- match(unclass(union), unclass(own))
      zoo::zoo(take_rows(zoo::coredata(x), rows), union)
    }
    list(times = union, series = Map(pad, series, times))
  }
}
