# The shifts of new rows, which read the fit's history and each other.
#
# A `frame` is an environment with the `row_count` new rows' `columns`, `unit`
# and `period`; the `shifts` to compute and their `series`; for each series a
# `pool` of values, first those of the new rows and then some of the history;
# and for each shift the `sources`, each new row's index into that pool.
# `columns` and `pools` are environments.

# `data` with a column for each shift that the schema's `variables` read.
add_shift_columns <- function(fit, data, variables, where) {
  frame <- new_shift_frame(fit, data, variables, where)
  if (is.null(frame)) data else get_shifted_data(frame)
}

get_shifted_data <- function(frame) {
  add_columns(frame$data, mget(frame$requested, frame$columns))
}

# NULL if no shift is needed. `data` may supply one as a column of that name.
new_shift_frame <- function(fit, data, variables, where) {
  index <- .subset2(fit, "time_index")
  if (is.null(index$history)) {
    return(NULL)
  }
  inputs <- find_variable_inputs(fit$schema, variables)
  requested <- setdiff(
    intersect(inputs, names(index$shifts)),
    colnames(data) %||% names(data)
  )
  if (length(requested) == 0L) {
    return(NULL)
  }
  frame <- list2env(locate_new_rows(index, data, where), parent = emptyenv())
  frame$requested <- requested
  response <- intersect(
    find_variable_inputs(fit$schema, 1L),
    names(index$shifts)
  )
  shifts <- index$shifts[find_nested_shifts(c(requested, response), index)]
  frame$shifts <- shifts
  frame$series <- index$series[unique(pull_field(shifts, "series"))]
  operands <- lapply(frame$series, \(series) names(series$inputs))
  frame$input_names <- c(names(fit$schema$inputs), unlist(operands))
  frame$columns <- list2env(read_series_inputs(frame, where))
  # A complex number is an exact key for a pair of integers.
  make_keys <- \(rows, count = 0) {
    complex(real = rows$unit, imaginary = rows$period - as.double(count))
  }
  keys <- make_keys(frame)
  keys[is.na(keys)] <- complex(real = -which(is.na(keys)), imaginary = 0)
  shifted <- lapply(shifts, \(shift) make_keys(frame, shift$count))
  history <- make_keys(index$history)
  earlier <- which(history %in% unlist(shifted) & !history %in% keys)
  frame$sources <- lapply(shifted, match, c(keys, history[earlier]))
  frame$history_rows <- match(keys, history)
  rows <- c(frame$history_rows, earlier)
  frame$pools <- lapply(frame$series, \(x) {
    strip_factor(take_rows(x$values, rows))
  })
  frame$pools <- list2env(frame$pools)
  update_shifts(frame, seq_len(frame$row_count))
  frame
}

# The new rows as a table `data`, with their `unit`, `period` and `row_count`.
locate_new_rows <- function(index, data, where, allows_repeats = FALSE) {
  series <- if (is_series(data)) data
  data <- as_table(data)
  count <- if (is.data.frame(data)) {
    nrow(data)
  } else {
    max(0, vapply(data, NROW, 1))
  }
  own_index <- if (inherits(data, "pdata.frame")) attr(data, "index")
  read_column <- function(name) {
    value <- look_up(name, data) %||%
      look_up(name, own_index) %||%
      fail_missing_column(name, data, where)
    if (!has_rows(value, count)) {
      fail_index_length(name, NROW(value), count)
    }
    value
  }
  numbering <- index$numbering
  times <- if (!is.null(numbering$call)) {
    compute_new_times(
      index,
      lapply(setNames(nm = names(numbering$inputs)), read_column),
      where
    )
  } else if (is.null(numbering) && !is.null(index$time_name)) {
    read_column(index$time_name)
  } else if (is.null(numbering) && !is.null(series)) {
    get_series_times(series)
  }
  units <- lapply(setNames(nm = index$unit_names), read_column)
  rows <- match_units(units, index$labels, count)
  rows$period <- if (is.null(times)) {
    continue_periods(index, count, where)
  } else {
    compute_new_periods(times, index, data, where)
  }
  rows <- c(rows, index[c("time_name", "unit_names")])
  if (!allows_repeats) {
    check_distinct_times(rows, cpp_sort_time_index(rows), times, data, where)
  }
  list(data = data, unit = rows$unit, period = rows$period, row_count = count)
}

# The `unit` of each new row among the fitted `labels`, which new units extend.
match_units <- function(columns, labels, count) {
  if (is.null(labels)) {
    return(list(unit = rep.int(1L, count)))
  }
  stack <- function(old, new) {
    new <- if (is_integer64(new)) as.character(new) else strip_factor(new)
    if (is.numeric(old) && is.numeric(new)) {
      c(old, new)
    } else {
      c(format_labels(old), format_labels(new))
    }
  }
  stacked <- Map(stack, labels, columns)
  codes <- encode_units(stacked, length(stacked[[1L]]))$codes
  list(
    unit = match(codes, codes, incomparables = NA)[-seq_along(labels[[1L]])],
    labels = stacked
  )
}

# As text, with 100000 written as it is in an integer column.
format_labels <- function(x) {
  if (!is.double(x) || is.object(x)) {
    return(as.character(x))
  }
  replace(sprintf("%.15g", x), is.na(x), NA)
}

# `time = ~ f(date)` on new `inputs`. It is evaluated beside the fitted times,
# as a numbering of the distinct dates must be.
compute_new_times <- function(index, inputs, where) {
  numbering <- index$numbering
  stack <- function(old, name) {
    new <- conform_input(
      clean_column(inputs[[name]]),
      take_rows(old, 0L),
      name,
      NULL,
      where
    )
    if (is.factor(old)) {
      levels(old) <- union(levels(old), levels(new))
      new <- match(as.character(new), levels(old))
    }
    stack_rows(old, new)
  }
  stacked <- Map(stack, numbering$inputs, names(inputs))
  times <- evaluate_term(numbering$call, stacked, numbering$constants)
  times <- check_times(times, index$time_name)
  fitted <- seq_along(index$periods)
  if (!identical(compute_periods(times[fitted], index$scale), index$periods)) {
    fail_row_dependent(index$time_name)
  }
  times[-fitted]
}

compute_new_periods <- function(times, index, data, where) {
  name <- index$time_name %||% "time"
  if (length(times) == 0L) {
    return(integer())
  }
  times <- check_times(times, name)
  if (
    inherits(index$times, c("Date", "POSIXct")) ||
      inherits(times, c("Date", "POSIXct"))
  ) {
    times <- conform_input(times, take_rows(index$times, 0L), name, NULL, where)
  }
  periods <- compute_periods(times, index$scale)
  invalid <- which(is.na(periods) & !is.na(times))
  if (length(invalid) > 0L) {
    fail(
      "time_step",
      gettextf(
        "In `%s`, the time of %s is between two periods of the fit.",
        where,
        name_rows(get_row_labels(data, invalid))
      ),
      gettextf(
        "The periods start at %s, and have a step of %s.",
        format(index$times[1L]),
        format_time_step(index$scale)
      )
    )
  }
  periods
}

# A table has no column for the index of a time series.
continue_periods <- function(index, count, where) {
  last <- max(index$period)
  inform(
    "next_periods",
    gettextf(
      "`%s` has no times, so its rows are the periods after %s, the last fitted one.", # nolint: line_length_linter.
      where,
      format(index$times[match(last, index$periods)])
    )
  )
  last + seq_len(count)
}

# The columns of the new rows, of the fitted types where a series reads them.
read_series_inputs <- function(frame, where) {
  columns <- Filter(is.atomic, as.list(frame$data))
  columns <- columns[!names(columns) %in% c("", NA)]
  for (name in names(frame$series)) {
    series <- frame$series[[name]]
    for (input in intersect(names(series$inputs), names(columns))) {
      if (!series$row_wise) {
        fail_row_dependent(name)
      }
      value <- clean_column(columns[[input]])
      if (!has_rows(value, frame$row_count)) {
        fail_index_length(input, NROW(value), frame$row_count)
      }
      columns[[input]] <- conform_input(
        value,
        series$inputs[[input]],
        input,
        NULL,
        where
      )
    }
  }
  columns
}

# Computes the series and the shifts in some of the new `rows`. A value that
# their columns do not give stays as it is.
update_shifts <- function(frame, rows) {
  shifts <- frame$shifts
  is_first <- !duplicated(pull_field(shifts, "series"))
  for (i in seq_along(shifts)) {
    name <- names(shifts)[i]
    series <- shifts[[i]]$series
    if (is_first[i]) {
      definition <- frame$series[[series]]
      value <- evaluate_frame_rows(
        frame,
        definition$call,
        definition$constants,
        rows
      )
      assign_known_rows(frame$pools, series, rows, strip_factor(value))
    }
    value <- compute_shift(shifts[[i]], function(count) {
      sources <- if (count == 0L) rows else frame$sources[[name]][rows]
      take_rows(frame$pools[[series]], sources)
    })
    if (is.null(frame$columns[[name]])) {
      frame$columns[[name]] <- value
    } else if (!name %in% names(frame$data)) {
      assign_known_rows(frame$columns, name, rows, value)
    }
  }
}

# The value of a trained `call` in some `rows`, or NULL if it lacks an input.
evaluate_frame_rows <- function(frame, call, constants, rows) {
  names <- intersect(all.vars(call), frame$input_names)
  if (length(names) == 0L) {
    return(evaluate_term(call, list(), constants))
  }
  if (all(names %in% names(frame$columns))) {
    inputs <- take_frame_rows(frame, names, rows)
    if (!all(vapply(inputs, is_blank, NA))) {
      clean_column(evaluate_rows(call, inputs, constants, NULL))
    }
  }
}

# No other list may refer to the columns, or each assignment would copy them.
take_frame_rows <- function(frame, names, rows) {
  lapply(setNames(nm = names), \(name) take_rows(frame$columns[[name]], rows))
}

# Assigns the values that are not NA to some `rows` of the vector or matrix
# `name` in the environment `store`. Unbinding it first avoids a copy.
assign_known_rows <- function(store, name, rows, value) {
  known <- which(!find_any_by_row(is.na(value)))
  if (length(known) == 0L) {
    return(invisible())
  }
  x <- store[[name]]
  store[[name]] <- NULL
  if (is.matrix(x)) {
    x[rows[known], ] <- take_rows(value, known)
  } else {
    x[rows[known]] <- take_rows(value, known)
  }
  store[[name]] <- x
  invisible()
}
