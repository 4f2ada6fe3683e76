# The variances for predict()'s standard errors and intervals.

# The `solution`, `sigma` and `df` are the fit's, unless `scale` is supplied.
new_prediction_request <- function(fit, scale, df, level, se_fit, interval) {
  if (is.null(scale)) {
    solution <- get_current_solution(fit)
    df <- get_test_df(fit)
  } else {
    expected <- gettext("a positive number")
    check_argument(is_number(scale) && scale > 0, scale, "scale", expected)
    check_argument(is_number(df) && df > 0, df, "df", expected)
    expected <- gettext("NULL for a robust fit")
    check_argument(has_capability(fit, "classical"), scale, "scale", expected)
    solution <- get_solution_with_sigma(fit, scale)
  }
  list(
    solution = solution,
    sigma = scale %||% fit$statistics$sigma,
    df = df,
    level = level,
    se_fit = se_fit,
    has_interval = interval != "none",
    quantile = compute_t_quantile((1 + level) / 2, df)
  )
}

# The `request` with the `df` and `quantile` of each row, if those vary. `part`
# is the fit with only the terms that are predicted.
set_row_df <- function(request, fit, model_data, part = fit) {
  if (!has_satterthwaite_df(fit) || !(request$se_fit || request$has_interval)) {
    return(request)
  }
  df <- if (is.null(request$gradient)) {
    design <- build_design(part$schema, model_data, response = FALSE)
    solution <- get_solution(request)
    directions <- cpp_compute_row_directions(design, solution, get_workers())
    compute_contrast_df(fit, directions)
  } else {
    compute_combination_df(fit, request$gradient)
  }
  request$df <- add_noise_df(
    fit,
    df,
    request$forecast_errors %||%
      predict_rows(part, model_data, c("fit", "std_error"), request)$std_error,
    request$noise
  )
  request$quantile <- compute_t_quantile((1 + request$level) / 2, request$df)
  request
}

# The weights of the predicted cases. With a `variance`, none are needed.
get_case_weights <- function(fit, weights, newdata, variance) {
  if (inherits(weights, "formula")) {
    check_unshifted_argument(weights, "weights", fit)
    data <- newdata %||% get_fitted_data(fit)
    quosure <- rlang::as_quosure(weights)
    weights <- evaluate_argument(quosure, "weights", data, environment(weights))
    if (is.null(newdata)) weights <- take_fitted_rows(weights, fit)
  }
  weights <- weights %||% if (is.null(newdata)) fit$weights
  if (is.null(weights %||% variance) && !has_capability(fit, "unweighted")) {
    fail(
      "weights",
      gettext(
        "A weighted fit's prediction interval needs the new rows' `weights`."
      ),
      gettext(
        "Give the weights on the fit's scale, as in `weights = ~ w` or `weights = 1`." # nolint: line_length_linter.
      )
    )
  }
  weights %||% 1
}

# The standard deviation of the predicted value about the mean response.
compute_case_sd <- function(model_data, sigma, variance, weights, mean_of) {
  is_new <- !is.null(model_data$is_new)
  count <- if (is_new) model_data$row_count else length(model_data$row_names)
  check_by_row <- function(x, name, is_integer = FALSE) {
    is_valid <- is.numeric(x) &&
      length(x) %in% c(1L, count) &&
      all(if (is_integer) x >= 1 & x == trunc(x) else x >= 0, na.rm = TRUE)
    template <- if (is_integer) {
      gettext("one positive integer, or one for each of %s")
    } else {
      gettext("one positive number, or one for each of %s")
    }
    check_argument(is_valid, x, name, sprintf(template, name_row_count(count)))
    if (is_new && length(x) > 1L) {
      x <- take_selected_rows(x, model_data)
    }
    as.double(x)
  }
  case_sd <- if (is.null(variance)) {
    sigma / sqrt(check_by_row(weights, "weights"))
  } else {
    sqrt(check_by_row(variance, "pred.var"))
  }
  case_sd / sqrt(check_by_row(mean_of, "mean_of", is_integer = TRUE))
}
