# The standard errors of the recursive forecasts of R/predict-forecast.R.

max_forecast_cells <- 1e7

# The derivative of each new row's prediction with respect to the error of each
# step in its unit: the moving-average weights, for a linear model. Each column
# is a difference quotient from a copy of the rows with that one error.
compute_shock_multipliers <- function(fit, frame, steps) {
  count <- frame$row_count
  copies <- length(steps) + 1L
  if (as.double(count) * copies > max_forecast_cells) {
    fail(
      "too_many_rows",
      gettextf(
        "The intervals of %s over %s periods take too long to compute.",
        name_row_count(count),
        format_integer(length(steps))
      ),
      gettext("Forecast fewer periods, or fewer units at a time.")
    )
  }
  copied <- copy_shift_frame(frame, copies)
  offsets <- count * (seq_len(copies) - 1L)
  # Small relative to the errors, and large relative to the response's rounding.
  size <- max(
    1e-5 * fit$statistics$sigma,
    1e-7 * max(abs(fit$fitted.values)),
    1e-300,
    na.rm = TRUE
  )
  run_forecast(
    fit,
    copied,
    lapply(steps, \(rows) c(outer(rows, offsets, `+`))),
    \(j) rep(size * (seq_len(copies) == j + 1L), each = length(steps[[j]]))
  )
  values <- predict_frame_rows(fit, copied, seq_len(count * copies))
  dim(values) <- c(count, copies)
  (values[, -1L, drop = FALSE] - values[, 1L]) / size
}

# A frame with independent `copies` of the new rows, one below another.
copy_shift_frame <- function(frame, copies) {
  count <- frame$row_count
  rows <- rep.int(seq_len(count), copies)
  earlier <- seq_len(NROW(as.list(frame$pools)[[1L]]))[-seq_len(count)]
  offsets <- rep(count * (seq_len(copies) - 1L), each = count)
  copied <- list2env(as.list(frame), parent = emptyenv())
  copied$row_count <- count * copies
  copied$columns <- list2env(take_each(frame$columns, rows))
  copied$pools <- list2env(take_each(frame$pools, c(rows, earlier)))
  copied$sources <- lapply(frame$sources, function(sources) {
    sources[rows] +
      ifelse(sources[rows] > count, count * (copies - 1L), offsets)
  })
  copied
}

# Adds to the `request` the `forecast_errors`, the standard errors of the
# predicted means by the delta method. Its `noise` then includes the errors of
# earlier periods. `case_sd` is for each new row's own error, or NULL.
add_forecast_errors <- function(request, fit, forecast, model_data, case_sd) {
  solution <- get_solution(request)
  rows_kept <- model_data$selection %||% TRUE
  model_data <- evaluate_new_rows(fit, forecast$data)
  design <- build_design(fit$schema, model_data, response = FALSE)
  columns <- cpp_build_model_matrix(design, FALSE, get_workers())
  gradient <- columns <- columns[,
    get_estimated_indices(solution),
    drop = FALSE
  ]
  variance <- case_variance <- rep_len((case_sd %||% 0)^2, nrow(columns))
  effects <- add_effect_leverage(
    design,
    fit,
    gettext("A forecast interval")
  )$effects
  effect_gradient <- rep(1, nrow(columns))
  for (j in seq_along(forecast$steps)) {
    rows <- which(forecast$multipliers[, j] != 0)
    multiplier <- forecast$multipliers[rows, j]
    step <- forecast$steps[[j]]
    sources <- step[match(forecast$unit[rows], forecast$unit[step])]
    check_same_effects(effects, rows, sources)
    effect_gradient[rows] <- effect_gradient[rows] + multiplier
    gradient[rows, ] <- gradient[rows, ] + multiplier * columns[sources, ]
    variance[rows] <- variance[rows] + multiplier^2 * case_variance[sources]
  }
  errors <- compute_combination_errors(solution, gradient)
  if (!is.null(effects)) {
    # The columns are net of the effects, so the two parts are uncorrelated.
    errors <- sqrt(
      errors^2 + (request$sigma * effect_gradient)^2 * effects$leverage
    )
  }
  request$forecast_errors <- errors[rows_kept]
  request$gradient <- gradient[rows_kept, , drop = FALSE]
  request$noise <- if (!is.null(case_sd)) sqrt(variance)[rows_kept]
  request
}

# Absorbed effects have a variance only for one combination of their levels.
check_same_effects <- function(effects, rows, sources) {
  for (codes in effects$codes) {
    if (any(codes[rows] != codes[sources], na.rm = TRUE)) {
      fail(
        "forecast_effects",
        gettext(
          "A forecast interval needs absorbed effects that are constant over a unit's new rows." # nolint: line_length_linter.
        ),
        gettext(
          "Put the other effects in the formula, as in `+ factor(month)`."
        )
      )
    }
  }
}

# Replaces the one-step errors in a `result` of predict_rows().
apply_forecast_errors <- function(result, request) {
  result$std_error <- request$forecast_errors
  if (request$has_interval) {
    width <- request$quantile *
      sqrt(result$std_error^2 + (request$noise %||% 0)^2)
    result$fit[, 2:3] <- result$fit[, 1L] + c(-width, width)
  }
  result
}
