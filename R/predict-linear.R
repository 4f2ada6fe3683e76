# The model's columns times coefficients, by row.

# cpp_predict()'s `outputs` for `model_data`. `request` may have a `solution` in
# place of the fit's, and the `quantile` and `noise` of an interval.
predict_rows <- function(fit, model_data, outputs, request = NULL) {
  quantile <- request$quantile %||% 0
  is_by_row <- length(quantile) != 1L
  design <- build_design(fit$schema, model_data, response = FALSE)
  if (any(c("std_error", "interval") %in% outputs)) {
    design <- add_effect_leverage(
      design,
      fit,
      gettext("A prediction's standard error")
    )
  }
  result <- cpp_predict(
    design,
    get_solution(request %||% fit),
    outputs,
    if (is_by_row) 1 else quantile,
    request$noise %||% 0,
    get_workers(gettext("Predicting"))
  )
  if (is_by_row && "interval" %in% outputs) {
    center <- result$fit[, 1L]
    result$fit[, 2:3] <- center + (result$fit[, 2:3] - center) * quantile
  }
  result
}

# With the fit's coefficients or others, without the offsets. Unlike y minus the
# residuals, the result is bit-identical in equal rows. Other coefficients
# multiply the columns net of any absorbed effects.
compute_linear_predictor <- function(fit, model_data, coefficients = NULL) {
  fit <- unclass(fit)
  if (!is.null(coefficients) && !is.null(model_data$effects)) {
    model_data$effects <- remove_response_effects(model_data$effects)
  }
  fit$coefficients <- coefficients %||% fit$estimates
  fit$schema$offsets <- NULL
  request <- list(solution = get_current_solution(fit))
  predict_rows(fit, model_data, "fit", request)$fit
}

# The fit's `model_data` on the fitted rows with the indices `rows`.
select_fitted_rows <- function(fit, rows, model_data = get_model_data(fit)) {
  model_data$selection <- model_data$selection[rows] %||% as.integer(rows)
  model_data
}
