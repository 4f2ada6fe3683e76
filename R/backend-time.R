# The time index of data in memory: from `time` and `panel`, or from the data's
# own class.

may_have_index <- function(data) {
  !is.data.frame(data) || inherits(data, "pdata.frame")
}

# The `backend` with a `time` index, if there is one. `arguments` are the parsed
# `time` and `panel`, and `call` is that of regress() in `caller`.
add_time_index <- function(backend, arguments, formula, call, caller) {
  is_requested <- length(c(arguments$time, arguments$panel)) > 0L
  if (is_requested && !is.null(backend$kind)) {
    fail(
      "time_source",
      gettext("`time` and `panel` need data in memory."),
      gettext(
        "Read the columns into a data frame, as `dplyr::collect()` does."
      ),
      gettext("Or compute the lags as columns where the data is stored.")
    )
  }
  if (!is.null(call$frequency) && is_requested) {
    fail(
      "time_frequency",
      gettext("`frequency` cannot be combined with `time`."),
      gettext(
        "A unit has one case in each period. If the rows are means, use `weights`." # nolint: line_length_linter.
      )
    )
  }
  if (!is.null(backend$kind %||% call$frequency)) {
    return(backend)
  }
  is_panel <- inherits(backend$data, "pdata.frame")
  if (!is.data.frame(backend$data) || !is.null(backend$series)) {
    backend <- align_backend(backend, formula, call, caller)
  }
  columns <- lapply(arguments, function(variables) {
    values <- lapply(variables, evaluate_row_argument, backend$data)
    setNames(values, vapply(variables, \(x) deparse_variable(x$expr), ""))
  })
  if (is_panel) {
    own <- as.list(attr(backend$data, "index"))
    # An alphabetical order of the levels is a default, not an order in time.
    labels <- levels(own[[2L]])
    if (is.unsorted(labels) && is.unsorted(order(labels, method = "radix"))) {
      own[[2L]] <- convert_time_labels(own[[2L]]) %||% as.integer(own[[2L]])
    }
    defaults <- list(time = own[2L], panel = own[1L])[lengths(columns) == 0L]
    columns[names(defaults)] <- defaults
  }
  is_own <- length(arguments$time) == 0L
  times <- if (is_own && !is_panel) backend$times else columns$time[[1L]]
  if (is.null(times)) {
    if (is_requested) {
      fail(
        "argument",
        gettext("`panel` needs `time`, as in `time = ~ year`."),
        gettext("For a fixed effect of each unit, use `absorb`.")
      )
    }
    return(backend)
  }
  build_index <- function() {
    new_time_index(times, columns, arguments$time[[1L]], backend$data)
  }
  # The data's own index may be irregular as long as no term needs it.
  backend$time <- if (is_requested) {
    build_index()
  } else {
    tryCatch(build_index(), leastsq_error = \(e) list2env(list(error = e)))
  }
  backend$time$is_requested <- is_requested
  backend$time$is_padded <- isTRUE(backend$is_padded)
  backend
}

# The `backend` with the time series of the call on their common `times`.
align_backend <- function(backend, formula, call, caller) {
  find_series <- function(names, env) {
    values <- lapply(setNames(nm = names), look_up, backend$data, env)
    Filter(is_series, values)
  }
  others <- as.list(call)[!names(call) %in% c("", "formula", "data")]
  series <- c(
    find_series(find_free_names(formula), environment(formula)),
    find_series(find_free_names(as.call(c(quote(c), others))), caller)
  )
  series <- series[!duplicated(names(series))]
  aligned <- align_series(c(
    series,
    if (!is.null(backend$series)) list(backend$series)
  ))
  backend$times <- aligned$times
  if (is.null(aligned$series)) {
    return(backend)
  }
  data <- backend$data
  columns <- aligned$series[seq_along(series)]
  if (!is.null(backend$series)) {
    backend$series <- aligned$series[[length(series) + 1L]]
    data <- as_table(backend$series)
  }
  backend$data <- add_columns(data, columns)
  backend$is_padded <- TRUE
  # The series from outside `data` are not among the columns of a dot.
  if (!"." %in% all.vars(formula)) {
    backend$table <- backend$data
  }
  backend
}

# An environment with each row's `unit` and `period`, the `sorted` index, the
# `scale`, the distinct `times` with their `periods`, and the units' `labels`.
# `columns` has the named values of `time` and `panel`; `argument` is the parsed
# `time`, if that was supplied.
new_time_index <- function(times, columns, argument, data) {
  name <- if (length(columns$time) > 0L) names(columns$time)
  frequency <- attr(times, "tsp")[3L]
  if (length(times) == 0L) {
    fail_empty_data()
  }
  times <- check_times(times, name)
  encoded <- encode_values(times)
  scale <- find_time_scale(encoded$values, frequency)
  if (is.null(scale)) {
    fail_time_step(encoded$values, name, length(times), argument)
  }
  periods <- compute_periods(encoded$values, scale)
  is_consecutive <- identical(periods, seq_along(periods))
  units <- encode_units(columns$panel, length(times))
  index <- list(
    unit = units$codes,
    period = if (is_consecutive) encoded$codes else periods[encoded$codes],
    row_count = length(times),
    scale = scale,
    times = encoded$values,
    periods = periods,
    labels = units$labels,
    time_name = name,
    unit_names = names(units$labels)
  )
  if (is.call(argument$expr)) {
    index$numbering <- train_numbering(argument, data, encoded)
  }
  index$sorted <- cpp_sort_time_index(index)
  check_distinct_times(index, index$sorted, times, data, "data")
  copy_time_index(index)
}

# A new environment with the `index`, and no terms trained on it.
copy_time_index <- function(index) {
  index <- as.list(index)
  index[c(
    "columns",
    "shifts",
    "series",
    "constants"
  )] <- list(list())
  list2env(index, parent = emptyenv())
}

# What is needed to evaluate `time = ~ f(date)` on new rows: its `call` and
# `constants`, and its `inputs` at each distinct time. It is empty if the call
# reads no column.
train_numbering <- function(argument, data, encoded) {
  context <- list(data = data, env = argument$env)
  context$row_count <- length(encoded$codes)
  node <- train_block(argument$expr, context)
  if (!is.null(node$opaque)) {
    return(list())
  }
  list(
    call = node$call,
    constants = node$constants,
    inputs = take_each(node$inputs, encoded$rows)
  )
}

# The `values` of the row arguments, with any shifts in them taken by time.
evaluate_time_arguments <- function(arguments, context) {
  lapply(arguments, function(argument) {
    if (has_shift_call(argument$expr)) {
      context$env <- argument$env
      argument$value <- NULL
      argument$expr <- resolve_time_terms(argument$expr, context, FALSE)
    }
    evaluate_row_argument(argument, add_time_columns(context)$data)
  })
}

# The value of `expr`, from the argument `name`, on all rows of `data`. `time`
# is their index, or NULL.
evaluate_timed_argument <- function(expr, env, name, data, time) {
  if (is.null(time) || !has_shift_call(expr)) {
    return(evaluate_argument(rlang::new_quosure(expr, env), name, data, env))
  }
  argument <- list(name = name, expr = expr, env = env)
  evaluate_time_arguments(list(argument), list(data = data, time = time))[[1L]]
}

# Adds to the `parts` of a fit its `time_index`: see R/fit-time.R. `subset` has
# the indices of the chosen rows, or is NULL.
store_time_index <- function(parts, time, subset) {
  model_data <- parts$model_data
  if (
    !identical(as.double(time$row_count), as.double(model_data$data_row_count))
  ) {
    if (!time$is_requested) {
      return(parts)
    }
    fail_index_length(time$time_name, time$row_count, model_data$data_row_count)
  }
  rows <- model_data$data_indices %||% seq_len(time$row_count)
  fields <- c("scale", "times", "periods", "labels", "time_name", "unit_names")
  stored <- c(
    take_each(mget(c("unit", "period"), time), rows),
    mget(c(fields, "is_requested", "is_padded"), time)
  )
  check_index_complete(stored, model_data$row_names)
  if (!is.null(subset)) {
    if (anyDuplicated(subset) > 0L) {
      # A resample repeats rows, so they have no order in time.
      stored$has_repeats <- TRUE
    }
    is_chosen <- seq_along(time$labels[[1L]]) %in% time$unit[subset]
    stored$labels <- if (!is.null(time$labels)) {
      take_each(time$labels, ifelse(is_chosen, seq_along(is_chosen), NA))
    }
  }
  shifts <- intersect(parts$schema$shifts, names(time$shifts))
  if (length(shifts) > 0L) {
    stored$numbering <- time$numbering
    stored <- c(stored, store_history(time, shifts, subset))
    parts$row_counts <- count_shifted_rows(parts, time, shifts)
  }
  if (!is.null(parts$schema$shifts)) {
    operands <- lapply(stored$series, \(series) names(series$inputs))
    inputs <- c(parts$schema$shifts, unlist(operands))
    computed <- setdiff(names(time$columns), names(time$shifts))
    stored$order_dependent <- intersect(computed, inputs)
  }
  parts$time_index <- stored
  parts
}

# The names of the `shifts` and of those nested in them, innermost first.
find_nested_shifts <- function(names, time) {
  series <- time$series[pull_field(time$shifts[names], "series")]
  inner <- unlist(lapply(series, \(x) names(x$inputs)))
  inner <- intersect(inner, names(time$shifts))
  intersect(
    names(time$shifts),
    c(names, if (length(inner) > 0L) find_nested_shifts(inner, time))
  )
}

# The `shifts`, their `series`, and the `history`: the unit and period of the
# series' values. Of the rows outside `subset`, only those values are stored
# that a chosen row reads.
store_history <- function(time, names, subset) {
  shifts <- time$shifts[find_nested_shifts(names, time)]
  series <- time$series[unique(pull_field(shifts, "series"))]
  history <- time$sorted[c("unit", "period")]
  if (!is.null(subset)) {
    read_positions <- \(count) find_shifted_positions(time, count)[subset]
    positions <- lapply(setNames(nm = names(series)), function(name) {
      readers <- Filter(\(shift) shift$series == name, shifts[names])
      unlist(lapply(c(0L, pull_field(readers, "count")), read_positions))
    })
    kept <- which(tabulate(unlist(positions, use.names = FALSE)) > 0L)
    history <- take_each(history, kept)
    for (name in names(series)) {
      rows <- replace(kept, !kept %in% positions[[name]], NA)
      series[[name]]$values <- take_rows(series[[name]]$values, rows)
    }
  }
  list(shifts = shifts, series = series, history = history)
}

# The `row_counts` with the number of missing rows that are `shifted`: those for
# which a shift reads a period that the data does not have.
count_shifted_rows <- function(parts, time, shifts) {
  lacks_source <- function(name, rows) {
    shift <- time$shifts[[name]]
    positions <- find_shifted_positions(time, shift$count)[rows]
    result <- is.na(positions)
    inputs <- names(time$series[[shift$series]]$inputs)
    for (inner in intersect(inputs, names(time$shifts))) {
      result <- result |
        lacks_source(inner, time$sorted$order[positions]) |
        (shift$is_difference & lacks_source(inner, rows))
    }
    result
  }
  dropped <- parts$model_data$dropped
  is_shifted <- logical(time$row_count)
  has_missing <- vapply(time$series, \(series) anyNA(series$values), NA)
  for (name in intersect(shifts, names(dropped))) {
    rows <- dropped[[name]]
    if (has_missing[[time$shifts[[name]]$series]]) {
      rows <- rows[lacks_source(name, rows)]
    }
    is_shifted[rows] <- TRUE
  }
  counts <- parts$row_counts
  counts$shifted <- sum(is_shifted)
  has_others <- counts$missing > counts$shifted
  dropped <- dropped[names(counts$missing_by_column)[has_others]]
  by_column <- vapply(dropped, \(rows) sum(!is_shifted[rows]), 1L)
  counts$unshifted_by_column <- by_column[by_column > 0L]
  counts
}
