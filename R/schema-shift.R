# lag(), lead() and diff() by time. They are matched by name, whichever package
# defines them. Each call becomes an input that has the call's text as its name,
# so that the rest of the package sees an ordinary column.
#
# `context$time` is the environment of new_time_index(). Training adds to it:
#
# * `columns`: the values of those inputs.
# * `shifts`: for each, the name of its `series`, the `count` of periods that it
#   looks back (negative for a lead), and whether it `is_difference`.
# * `series`: for each operand, its trained `call`, the names of its `inputs`,
#   its `constants`, and its `values` in time order.

# As train_schema(), for rows with a time index. The schema also has the names
# of the inputs that are `shifts`.
train_time_schema <- function(written, context, offsets) {
  time <- context$time
  resolved <- lapply(written, resolve_time_terms, context, TRUE)
  evaluated <- train_schema(resolved, add_time_columns(context), offsets)
  schema <- evaluated$schema
  for (i in which(vapply(resolved, is.call, NA))) {
    name <- deparse_variable(written[[i]])
    for (index in schema$variables[[i]]$column_indices) {
      if (!is.symbol(schema$term_columns[[index]]$call)) {
        schema$term_columns[[index]]$name <- name
      }
    }
    schema$variables[[i]]$name <- name
  }
  added <- intersect(names(schema$inputs), names(time$columns))
  for (name in setdiff(added, names(time$shifts))) {
    schema$term_columns[[schema$inputs[[name]]]]$row_wise <- FALSE
    schema$opaque <- c(schema$opaque, name)
  }
  if (length(added) > 0L) {
    schema$shifts <- added
    schema$constants <- c(schema$constants, time$constants)
  }
  evaluated$schema <- schema
  evaluated
}

# The `context` without its index, and with the inputs computed from that.
add_time_columns <- function(context) {
  context["data"] <- list(add_columns(context$data, context$time$columns))
  context$time <- NULL
  context
}

# `expr` with the name of an input in place of each shift and, if
# `follows_time`, of each other call whose value depends on the row order.
resolve_time_terms <- function(expr, context, follows_time) {
  if (
    !is.call(expr) || get_call_name(expr) %in% c("function", "~", "quote", "::")
  ) {
    return(expr)
  }
  name <- deparse_variable(expr)
  if (!is.null(context$time$columns[[name]])) {
    return(as.name(name))
  }
  if (is_shift_call(expr)) {
    return(resolve_shift(expr, name, context))
  }
  # Base R's diff() needs this padding, which a difference by time has already.
  is_padded <- get_call_name(expr) == "c" &&
    length(expr) == 3L &&
    identical(expr[[2L]], NA) &&
    get_base_name(expr[[3L]]) == "diff"
  if (is_padded) {
    return(resolve_time_terms(expr[[3L]], context, follows_time))
  }
  for (i in find_argument_indices(expr)) {
    if (is.call(expr[[i]])) {
      expr[[i]] <- resolve_time_terms(expr[[i]], context, follows_time)
    }
  }
  value <- if (follows_time) evaluate_in_time_order(expr, context)
  if (is.null(value)) {
    return(expr)
  }
  context$time$columns[[name]] <- value
  as.name(name)
}

resolve_shift <- function(expr, name, context) {
  time <- context$time
  if (!is.null(time$error)) {
    stop(time$error)
  }
  shift <- parse_shift(expr, context$env)
  literals <- keep_literals(list(), expr, context)$constants
  time$constants[names(literals)] <- literals
  if (length(shift$counts) > 1L) {
    calls <- lapply(shift$counts, make_shift_call, expr = expr, shift = shift)
    calls <- lapply(calls, resolve_time_terms, context, TRUE)
    return(as.call(c(quote(cbind), setNames(calls, shift$counts))))
  }
  kind <- get_base_name(expr)
  for (i in seq_len(shift$differences - 1)) {
    shift$operand <- make_shift_call(expr, shift, shift$counts)
  }
  series <- deparse_variable(shift$operand)
  values <- time$series[[series]]$values %||%
    add_series(shift$operand, series, context)
  if (is.null(values) && kind == "diff") {
    return(expr)
  }
  if (is.null(values)) {
    # The lag() methods for ts and zoo give later values.
    fail(
      "lag",
      gettextf("%s shifts only a part of a series.", mark_call(expr)),
      gettext("Use the whole series, and choose the periods with `subset`.")
    )
  }
  if (kind == "diff" && !is_numbers(values)) {
    fail(
      "lag",
      gettextf("%s needs numbers.", mark_call(expr)),
      gettextf(
        "To test for a change, write `I(%s != lag(%s))`.",
        series,
        series
      )
    )
  }
  count <- as.integer(if (kind == "lead") -shift$counts else shift$counts)
  definition <- list(
    series = series,
    count = count,
    is_difference = kind == "diff"
  )
  time$columns[[name]] <- compute_shift(definition, function(count) {
    if (is_bare_double(values)) {
      rows <- time$row_count
      return(cpp_shift_doubles(values, time$sorted, count, rows, get_workers()))
    }
    take_rows(values, find_shifted_positions(time, count))
  })
  time$shifts[[name]] <- definition
  as.name(name)
}

is_bare_double <- function(x) is.double(x) && is.null(attributes(x))

# For each row, the position in time order of the row `count` periods earlier.
find_shifted_positions <- function(time, count) {
  cpp_find_shifted_positions(time$sorted, count, time$row_count, get_workers())
}

# A shift's values. `look_back(count)` gives its series `count` periods earlier.
compute_shift <- function(definition, look_back) {
  earlier <- look_back(definition$count)
  if (!definition$is_difference) {
    return(earlier)
  }
  # Doubles, since a difference of integers may overflow.
  result <- as.vector(unclass(look_back(0L)), "double") -
    as.vector(unclass(earlier))
  if (is.matrix(earlier)) {
    array(result, dim(earlier), dimnames(earlier))
  } else {
    result
  }
}

# Trains the operand `expr`, and returns its values in time order. NULL if it is
# a part of a time series, such as window() gives, which has its own methods.
add_series <- function(expr, name, context) {
  time <- context$time
  resolved <- resolve_time_terms(expr, context, TRUE)
  context <- add_time_columns(context)
  context$row_count <- time$row_count
  context$variable <- context$outermost <- resolved
  context$written <- list(resolved)
  result <- capture_conditions({
    node <- train_term(resolved, context)
    clean_column(get_known_value(node) %||% evaluate_node(node, context))
  })
  value <- result$value
  if (inherits(value, "error") || is.null(value) || is.function(value)) {
    fail_evaluation(resolved, value, context$data, context$env)
  }
  if (!has_rows(value, time$row_count)) {
    if (is_series(value)) {
      return(NULL)
    }
    fail_value(name, value, context)
  }
  if (!is.null(result$warning)) {
    warning(result$warning)
  }
  time$series[[name]] <- list(
    call = node$call,
    inputs = lapply(node$inputs, make_prototype),
    constants = node$constants,
    row_wise = !has_flag(node, "row_dependent"),
    values = sort_series(value, time$sorted$order)
  )
  time$series[[name]]$values
}

sort_series <- function(x, order) {
  x <- take_rows(x, order)
  if (is.matrix(x)) `rownames<-`(x, NULL) else `names<-`(x, NULL)
}

# The value of a call such as cumsum(x) within each unit in time order. NULL if
# it does not depend on the row order, or if the rows have that order already.
evaluate_in_time_order <- function(expr, context) {
  time <- context$time
  is_unknown <- function(expr) {
    is.call(expr) &&
      (get_call_name(expr) %in%
        c("[", "c") ||
        is.null(find_call_entry(expr, context$env)) ||
        any(vapply(get_call_parts(expr)[-1L], is_unknown, NA)))
  }
  order <- time$sorted$order
  if (!is.null(time$error) || !is_unknown(expr) || get_call_name(expr) == "$") {
    return(NULL)
  }
  if (is.null(time$labels) && !is.unsorted(order)) {
    return(NULL)
  }
  data <- add_time_columns(context)$data
  values <- lapply(
    setNames(nm = find_free_names(expr)),
    look_up,
    data,
    context$env
  )
  is_by_row <- \(x) NROW(x) == time$row_count && !is.function(x)
  columns <- lapply(Filter(is_by_row, values), clean_input)
  evaluate <- function(rows) {
    take <- \(x) {
      if (is.data.frame(x)) take_table_rows(x, rows) else take_rows(x, rows)
    }
    result <- capture_conditions(
      evaluate_expression(expr, lapply(columns, take), context$env)
    )
    clean_column(result$value)
  }
  # A reversal alone would miss a symmetric filter, such as a moving average.
  rows <- rev(order(seq_len(time$row_count) %% 2L))
  value <- if (length(columns) > 0L) evaluate(seq_len(time$row_count))
  if (!has_rows(value, time$row_count)) {
    return(NULL)
  }
  if (are_values_equal(evaluate(rows), take_rows(value, rows))) {
    return(NULL)
  }
  units <- unname(split(order, time$sorted$unit))
  parts <- lapply(units, evaluate)
  is_valid <- mapply(has_rows, parts, lengths(units)) &
    vapply(parts, \(x) identical(levels(x), levels(parts[[1L]])), NA)
  if (!all(is_valid)) {
    fail(
      "panel",
      gettextf(
        "%s depends on the row order, and cannot be computed within each unit.",
        mark_call(expr)
      ),
      gettext("Write it with `lag()`, or compute it as a column first.")
    )
  }
  parts <- lapply(parts, \(x) take_rows(x, seq_len(NROW(x))))
  take_rows(do.call(stack_rows, parts), match(seq_len(time$row_count), order))
}
