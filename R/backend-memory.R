# A data frame, list or environment: all the rows at once.

# `series` is the data as supplied, if that is a time series.
new_memory_backend <- function(data, series = NULL) {
  list(
    table = data,
    data = data,
    series = series,
    estimate = estimate_in_memory
  )
}

estimate_in_memory <- function(backend, spec) {
  data <- backend$data
  check_not_symmetric(data)
  context <- list(data = data, env = environment(spec$terms))
  context$time <- time <- backend$time
  if (!is.null(time$error) && has_shift_call(attr(spec$terms, "variables"))) {
    stop(time$error)
  }
  check_panel_terms(spec, data, !is.null(time$sorted))
  values <- if (is.null(time)) {
    lapply(spec$arguments, evaluate_row_argument, data)
  } else {
    evaluate_time_arguments(spec$arguments, context)
  }
  context$has_frequency <- !is.null(values$frequency)
  evaluated <- evaluate_in_memory(spec, context, values)
  check_paired_series(evaluated, c(values, list(data = backend$series)))
  if (context$has_frequency && length(values) > 1L) {
    repeated <- repeat_arguments(values, spec, context, evaluated$frequency)
    if (!identical(repeated, values)) {
      values <- repeated
      evaluated <- evaluate_in_memory(spec, context, values)
    }
  }
  context <- find_training_rows(evaluated, context)
  if (!is.null(context)) {
    evaluated <- evaluate_in_memory(spec, context, values)
  }
  # Long columns of numbers are not scanned first: the estimator notices a
  # missing value. Factors are, since a missing value can cost a level.
  skips_scan <- evaluated$row_count > 1e5 / length(evaluated$columns) &&
    !evaluated$schema$categorical &&
    is.null(evaluated$subset %||% evaluated$refused) &&
    is.null(evaluated$schema$shifts) &&
    !isTRUE(evaluated$has_zero) &&
    !is.matrix(evaluated$columns[[1L]]) &&
    all(lengths(evaluated$warnings) == 0L)
  parts <- if (skips_scan) {
    solve_in_memory(select_rows(evaluated, FALSE), spec, data)
  }
  parts <- parts %||%
    solve_in_memory(select_rows(evaluated), spec, data) %||%
    fail_overflow()
  parts$arguments <- values
  if (is.null(time)) parts else store_time_index(parts, time, evaluated$subset)
}

evaluate_in_memory <- function(spec, context, values) {
  data <- context$data
  terms <- spec$terms
  evaluated <- train_schema(
    c(list_variables(terms), spec$absorb$variables),
    context,
    attr(terms, "offset")
  )
  if (!is.null(spec$absorb)) {
    evaluated$schema <- separate_effect_variables(evaluated$schema, spec$absorb)
  }
  check_roles(evaluated, terms, data, allows_matrix_response(spec))
  count <- evaluated$row_count
  is_table <- is.data.frame(data) && .row_names_info(data, 2L) == count
  evaluated$row_names <- if (is_table) {
    attr(data, "row.names")
  } else {
    names(evaluated$columns[[1L]]) %||% seq_len(count)
  }
  apply_row_arguments(evaluated, values, spec)
}

# The `values` of the arguments when each row is seen as often as it counts,
# which matters in `subset = x > median(x)`.
repeat_arguments <- function(values, spec, context, frequency) {
  context$row_count <- length(frequency)
  context$copies <- pmax(replace(frequency, is.na(frequency), 1), 0)
  for (argument in spec$arguments[names(values) != "frequency"]) {
    context$env <- argument$env
    context$variable <- expr <- argument$expr
    is_dependent <- is.null(argument$value) &&
      has_rows(values[[argument$name]], context$row_count) &&
      length(train_term(expr, context)$flags) > 0L
    if (is_dependent) {
      values[[argument$name]] <- evaluate_column_node(
        train_block(expr, context),
        context
      )
    }
  }
  values
}

# The context in which to train again now that the rows are known, or NULL if
# that changes nothing: centered() uses the fitted rows, and other terms see
# each row as often as it counts.
find_training_rows <- function(evaluated, context) {
  if (length(evaluated$flags) == 0L) {
    return(NULL)
  }
  weights <- evaluated$weights
  if (has_flag(evaluated, "centered")) {
    rows <- suppressWarnings(get_weighted_rows(select_rows(evaluated)))
    if (length(rows %||% weights) > 0L) {
      rows <- rows %||% TRUE
      context$average <- function(node, x) {
        if (is.null(weights)) {
          mean(x[rows])
        } else {
          weighted.mean(x[rows], weights[rows])
        }
      }
    }
  }
  is_repeated <- !is.null(evaluated$frequency) || isTRUE(evaluated$has_zero)
  if (is_repeated && any(evaluated$flags != "centered")) {
    copies <- (evaluated$frequency %||% 1) * (weights != 0)
    context$copies <- pmax(replace(copies, is.na(copies), 1), 0)
    if (has_flag(evaluated, "trained")) {
      purpose <- gettext("A term such as `poly()` or `scale()`")
      context$training_rows <- repeat_rows(context$copies, purpose)
    }
  }
  if (!is.null(context$average %||% context$copies)) context
}

# The parts of a fit: see R/backend-registry.R. NULL if a value is not finite.
solve_in_memory <- function(evaluated, spec, data) {
  row_counts <- count_dropped_rows(evaluated)
  check_rows_left(row_counts, names(evaluated$schema$inputs))
  check_text_columns(evaluated, evaluated$level_counts, data)
  if (!is.null(spec$absorb)) {
    check_effect_labels(evaluated, data)
  }
  check_contrasts(spec$contrasts, evaluated$schema, names(data))
  schema <- build_layout(
    evaluated$schema,
    spec$terms,
    evaluated$columns,
    evaluated$level_counts,
    spec$contrasts
  )
  model_data <- store_rows(evaluated, row_counts, inherits(data, "data.table"))
  result <- estimate_design(
    build_design(schema, model_data),
    as.character(model_data$row_names),
    get_shared_columns(model_data)
  )
  if (is.null(result)) {
    return(NULL)
  }
  if (model_data$shared) {
    model_data$fingerprints <- result$fingerprints
  }
  if (is.null(evaluated$subset)) {
    check_total_row(
      schema,
      data,
      get_weighted_rows(evaluated),
      evaluated$row_names
    )
  }
  labelled <- summarize_labelled_inputs(evaluated, get_weighted_rows(evaluated))
  # The data's own vectors may later change in place.
  copy_selected <- function(x) take_rows(x, evaluated$selection %||% TRUE)
  list(
    result = result,
    schema = schema,
    model_data = model_data,
    row_counts = row_counts,
    weights = copy_selected(evaluated$precision),
    frequency = copy_selected(evaluated$frequency),
    na.action = evaluated$na.action,
    labelled = check_labelled_inputs(labelled)
  )
}

# The `model_data` that a fit stores: `columns` of `row_count` rows, of which it
# may use a `selection`; their total `weights`; the number of `cases`; the
# fitted rows' `row_names` and `data_indices` (NULL for all `data_row_count`
# rows); and the rows `dropped` by cause. Small columns are copied. Large ones
# are `shared` with the caller's data, and have `fingerprints`.
store_rows <- function(evaluated, row_counts, is_mutable) {
  rows <- evaluated$selection
  row_names <- evaluated$row_names
  # A copy soon costs more than the fit. It is worth more if it leaves rows out,
  # or if the data is a data.table, which is made to be changed in place. Rows
  # that the user has excluded are never stored.
  max_copied <- if (is.null(rows) && !is_mutable) 3e4 else 1e6
  share <- length(rows %||% row_names) / evaluated$row_count
  is_large <- share * sum(lengths(evaluated$columns)) >= max_copied
  is_excluding <- !is.null(evaluated$subset) || length(evaluated$refused) > 0L
  if (!is.null(rows)) {
    row_names <- if (is_row_sequence(row_names)) rows else row_names[rows]
    may_repeat <- !is.null(evaluated$subset) &&
      is.unsorted(rows, strictly = TRUE)
    if (may_repeat && anyDuplicated(rows) > 0L) {
      row_names <- make.unique(as.character(row_names))
    }
  }
  frequency <- evaluated$frequency
  model_data <- list(
    columns = evaluated$columns,
    row_count = evaluated$row_count,
    selection = rows,
    weights = evaluated$weights,
    cases = if (is.null(frequency)) {
      row_counts$used
    } else {
      sum(frequency[get_weighted_rows(evaluated) %||% TRUE])
    },
    data_indices = rows,
    data_row_count = evaluated$row_count,
    row_names = row_names,
    dropped = evaluated$dropped,
    shared = is_large && !is_excluding
  )
  model_data$effects <- evaluated$effects
  if (model_data$shared) model_data else copy_rows(model_data, rows)
}

# Whether distinct `row_names` are 1, 2, ... Unlike identical(), this does not
# expand a compact sequence.
is_row_sequence <- function(row_names) {
  count <- length(row_names)
  identical(row_names[c(1L, count)], c(1L, count)) && !is.unsorted(row_names)
}

get_shared_columns <- function(model_data) {
  weights <- model_data$weights
  if (model_data$shared) {
    c(model_data$columns, if (!is.null(weights)) list(weights))
  }
}
