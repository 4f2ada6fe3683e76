# Predictions under the error models of R/fit-errors.R.

# The weights of new rows from correct_variance()'s model, or NULL.
predict_weights <- function(fit, newdata) {
  model <- fit$variance_model
  if (!is.null(model) && !is.null(newdata)) {
    rows <- evaluate_newdata(model$fit, newdata, na.pass)
    values <- predict_rows(model$fit, rows, "fit")$fit
    exp(-model$intercept - model$slope * values)
  }
}

# For each row of `newdata`, its `unit` as an index of the error model's `last`
# rows, and its `horizon`: the periods since that row, or Inf if it is not
# later. NULL if `newdata` has no times, or has one between two periods.
find_horizons <- function(fit, newdata) {
  index <- fit$time_index
  required <- c(index$time_name, index$unit_names)
  has_times <- !is.null(index) &&
    !is.null(fit$error_model$last) &&
    if (is.null(index$time_name)) {
      is_series(newdata)
    } else {
      all(required %in% c(colnames(newdata), names(newdata)))
    }
  rows <- if (has_times) {
    tryCatch(
      locate_new_rows(index, newdata, "newdata", allows_repeats = TRUE),
      leastsq_error_time_step = \(error) NULL
    )
  }
  if (!is.null(rows)) {
    unit <- match(rows$unit, fit$error_model$last$unit)
    horizon <- as.double(rows$period) - fit$error_model$last$period[unit]
    horizon[is.na(horizon) | horizon <= 0] <- Inf
    list(unit = unit, horizon = horizon)
  }
}

# The `request` with the `shift` rho^h e of each row that is h periods after the
# last residual e, and with the variances of that forecast. `has_own_variance`
# is TRUE if the user gave `pred.var`.
add_serial_errors <- function(
  request,
  fit,
  newdata,
  model_data,
  has_own_variance
) {
  rows <- if (!is.null(newdata)) find_horizons(fit, newdata)
  rows <- lapply(rows, take_selected_rows, model_data)
  later <- which(is.finite(rows$horizon))
  multiplier <- 0
  if (length(later) > 0L) {
    last <- fit$error_model$last
    unit <- rows$unit[later]
    multiplier <- request$shift <- numeric(length(rows$horizon))
    multiplier[later] <- fit$rho^rows$horizon[later]
    request$shift[later] <- multiplier[later] * last$residual[unit]
    build_columns <- function(model_data) {
      design <- build_design(fit$schema, model_data, response = FALSE)
      columns <- cpp_build_model_matrix(design, FALSE, get_workers())
      columns[, get_estimated_indices(get_solution(fit)), drop = FALSE]
    }
    gradient <- build_columns(model_data)
    gradient[later, ] <- gradient[later, ] -
      multiplier[later] * build_columns(select_fitted_rows(fit, last$row[unit]))
    request$forecast_errors <-
      compute_combination_errors(get_solution(request), gradient)
  }
  if (!is.null(request$noise) && !has_own_variance) {
    request$noise <- request$noise * sqrt((1 - multiplier^2) / (1 - fit$rho^2))
  }
  request
}

inform_missing_times <- function(fit, newdata) {
  if (is.null(find_horizons(fit, newdata))) {
    inform(
      "no_forecast_times",
      gettext("The predictions do not use the last residual."),
      gettext(
        "To forecast, fit with `time = ~ year` and give `newdata` that column, with times at whole periods." # nolint: line_length_linter.
      )
    )
  }
}
