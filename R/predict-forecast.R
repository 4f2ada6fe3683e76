# Recursive forecasts: a new row whose response is unknown passes its prediction
# on to the lags of later rows. See R/fit-time-rows.R for the `frame`.

# NULL for a model without shifts. Otherwise `data`, which is `newdata` with its
# shifts; and if it has forecasts among them and `needs_variance`, what
# add_forecast_errors() needs.
forecast_shifts <- function(fit, newdata, needs_variance) {
  frame <- if (is.list(newdata) || is.matrix(newdata) || is_series(newdata)) {
    new_shift_frame(
      fit,
      newdata,
      find_predictor_variables(fit$schema),
      "newdata"
    )
  }
  if (is.null(frame)) {
    return(NULL)
  }
  steps <- find_forecast_steps(fit, frame)
  forecast <- list(steps = steps, unit = frame$unit)
  if (needs_variance && length(steps) > 0L) {
    forecast$multipliers <- compute_shock_multipliers(fit, frame, steps)
  }
  run_forecast(fit, frame, steps)
  warn_unknown_shifts(frame)
  c(forecast, list(data = get_shifted_data(frame)))
}

# By period, the new rows whose unknown response a later row reads.
find_forecast_steps <- function(fit, frame) {
  if (!has_lagged_response(fit)) {
    return(list())
  }
  response <- find_variable_inputs(fit$schema, 1L)
  response <- find_raw_inputs(response, frame)
  rows <- lapply(names(frame$shifts), function(name) {
    shift <- frame$shifts[[name]]
    if (shift$count > 0L && any(find_raw_inputs(name, frame) %in% response)) {
      sources <- frame$sources[[name]]
      sources <- sources[which(sources <= frame$row_count)]
      pool <- frame$pools[[shift$series]]
      sources[find_any_by_row(is.na(take_rows(pool, sources)))]
    }
  })
  rows <- unique(c(integer(), unlist(rows)))
  unname(split(rows, frame$period[rows]))
}

predict_frame_rows <- function(fit, frame, rows) {
  data <- new_table(
    take_frame_rows(frame, names(frame$columns), rows),
    length(rows)
  )
  predict_rows(fit, evaluate_new_rows(fit, data), "fit")$fit
}

# Completes the `frame`. `get_shocks(j)` is added to the predictions of step j.
run_forecast <- function(fit, frame, steps, get_shocks = \(j) 0) {
  previous <- NULL
  for (j in seq_along(steps)) {
    rows <- steps[[j]]
    update_shifts(frame, c(previous, rows))
    value <- predict_frame_rows(fit, frame, rows) + get_shocks(j)
    assign_forecast(
      frame,
      fit$schema$variables[[1L]]$call,
      fit$schema$constants,
      rows,
      value
    )
    previous <- rows
  }
  if (length(steps) > 0L) {
    update_shifts(frame, seq_len(frame$row_count))
  }
}

# Gives the trained `call` this `value` in some `rows`, and so its operand: a
# forecast of diff(log(y)) is also one of log(y) and of y.
assign_forecast <- function(frame, call, constants, rows, value) {
  for (name in names(frame$series)) {
    if (identical(frame$series[[name]]$call, call)) {
      assign_known_rows(frame$pools, name, rows, value)
    }
  }
  if (is.call(call)) {
    arguments <- as.list(call)[-1L]
    values <- lapply(arguments, \(x) {
      evaluate_frame_rows(frame, x, constants, rows) %||% NA
    })
    unknown <- which(vapply(values, anyNA, NA))
    inverse <- if (length(unknown) == 1L) {
      invert_function(
        get_term_name(call, constants),
        value,
        values[-unknown],
        unknown
      )
    }
    if (!is.null(inverse)) {
      assign_forecast(frame, arguments[[unknown]], constants, rows, inverse)
    }
    return(invisible())
  }
  name <- as.character(call)
  shift <- frame$shifts[[name]]
  if (is.null(shift)) {
    frame$columns[[name]] <- frame$columns[[name]] %||%
      rep(NA_real_, frame$row_count)
    assign_known_rows(frame$columns, name, rows, value)
  } else if (shift$is_difference) {
    series <- frame$series[[shift$series]]
    level <- value + frame$pools[[shift$series]][frame$sources[[name]][rows]]
    assign_forecast(frame, series$call, series$constants, rows, level)
  }
}

# The argument at `position` for which the function `name` has this `value`,
# given its `others`. NULL if the inverse is not known.
invert_function <- function(name, value, others, position) {
  other <- if (length(others) == 1L) others[[1L]]
  key <- paste(name, position, length(others))
  switch(
    key,
    "( 1 0" = ,
    "I 1 0" = ,
    "as.numeric 1 0" = value,
    "log 1 0" = exp(value),
    "log 1 1" = other^value,
    "log10 1 0" = 10^value,
    "log2 1 0" = 2^value,
    "log1p 1 0" = expm1(value),
    "exp 1 0" = log(replace(value, value <= 0, NA)),
    "sqrt 1 0" = replace(value, value < 0, NA)^2,
    "centered 1 1" = value + other,
    "scale 1 2" = do.call(invert_scale, c(list(value), others)),
    "qlogis 1 0" = stats::plogis(value),
    "+ 1 1" = ,
    "+ 2 1" = value - other,
    "- 1 0" = -value,
    "- 1 1" = value + other,
    "- 2 1" = other - value,
    "* 1 1" = ,
    "* 2 1" = value / other,
    "/ 1 1" = value * other,
    "/ 2 1" = other / value
  )
}

invert_scale <- function(x, center, scale) x * (scale + isFALSE(scale)) + center

# Rows of the fitted data lack the same lags as at the fit, without a warning.
warn_unknown_shifts <- function(frame) {
  is_new <- is.na(frame$history_rows) & !is.na(frame$period + frame$unit)
  find_rows <- \(x) which(find_any_by_row(is.na(x)) & is_new)
  unknown <- Filter(
    length,
    lapply(mget(frame$requested, frame$columns), find_rows)
  )
  if (length(unknown) > 0L) {
    warn(
      "unknown_lag",
      gettextf(
        "Some predictions are NA, since no value is known for %s.",
        name_dropped(unknown, attr(frame$data, "row.names"))
      ),
      gettext(
        "Give `newdata` a row for each period in between, with the lagged columns." # nolint: line_length_linter.
      )
    )
  }
}
