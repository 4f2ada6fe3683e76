#' Predictions, confidence intervals and prediction intervals
#'
#' Predicts the response (dependent variable) for the fitted rows or for new
#' rows. It can add a confidence interval for the mean response, or a prediction
#' interval for one new case or for the mean of several new cases.
#'
#' Let `h` be the row's leverage and `s` the residual standard error. The
#' variance is `s^2 h` for the mean response and `s^2 (1 / m + h)` for the mean
#' of `m` new cases. With a robust covariance, the variance of the mean response
#' comes from that covariance. The new case's own variance is still `s^2`, the
#' average over the data. So with heteroskedasticity (unequal variance), a
#' prediction interval is correct only on average. Give `pred.var` or `weights`
#' if you know the variance of the new case.
#'
#' A row with a missing value gives `NA`. A row gives `NA` and a warning if its
#' terms are not finite, or if it does not satisfy an exact linear relation
#' among the fitted columns.
#'
#' @section Simultaneous intervals:
#' With `adjust`, `level` is the probability that all the intervals contain
#' their true values. For `g` predicted rows and `p` coefficients, the
#' multiplier of the standard error is:
#'
#' | `adjust` | Mean responses | New cases |
#' |---|---|---|
#' | `"bonferroni"` | `t(1 - (1 - level) / (2 g); df)` | the same |
#' | `"scheffe"` | `sqrt(p F(level; p, df))` | `sqrt(g F(level; g, df))` |
#' | `"working-hotelling"` | the same as `"scheffe"` | not defined |
#'
#' The Working-Hotelling band is valid for the whole line or surface. With
#' clusters, F is from Hotelling's distribution: see [test_hypothesis()].
#'
#' @section A model of log(y):
#' `back_transform = "median"` gives `exp()` of the prediction and its limits.
#' With symmetric errors, this estimates the median of y, which is below the
#' mean. `"smearing"` estimates the mean: it multiplies by the mean of
#' `exp(residuals)`, which is Duan's smearing factor. This needs errors with the
#' same distribution in every row, but they do not have to be normal. Its
#' standard error and confidence interval include the sampling error of the
#' factor, by the delta method. The limits of a prediction interval are the same
#' for both methods.
#'
#' The logarithm may have any base. For `log(y + 1)` or `log1p(y)`, the constant
#' is subtracted again. For any other expression, such as `log(y / n)`, the
#' result is in the units of that expression.
#'
#' For a model with lags, see the forecasts in [leastsq-time].
#'
#' @section Extrapolation:
#' A message of class `leastsq_message_extrapolation` lists two kinds of new
#' rows. The first kind has a value outside the range of a numeric column in the
#' fitted data. The second kind has a higher leverage than every fitted row
#' (hidden extrapolation). In a model with factors, the limit is the largest
#' leverage that a fitted row would have as a new row. A model with only factors
#' has no limit.
#'
#' There is no message if the new rows look like a test set from the same
#' population. This has three conditions. First, there are at least ten rows.
#' Second, the proportion outside the data is at most 0.1, or at most twice the
#' proportion expected by chance. Third, no row is far outside.
#'
#' A row is far outside if it exceeds a column's range by half of that range, or
#' if its leverage is four times the largest that a fitted row would have as a
#' new row. These limits are higher for a skewed column, or if there are many
#' new values and few fitted rows. They are at most twice the range and 25 times
#' the leverage. The methods for forecast, insight and marginaleffects turn the
#' message off.
#'
#' @param object A fit from [regress()].
#' @param newdata A data frame with the model's predictors. The default is the
#'   fitted rows.
#' @param se.fit A flag: also give the standard errors of the mean response?
#' @param scale,df Numbers: a residual standard error and its degrees of
#'   freedom, to use in place of the fit's.
#' @param interval A string: `"none"`, `"confidence"` for the mean response, or
#'   `"prediction"` for new cases.
#' @param level A number between 0 and 1, the confidence level.
#' @param type A string: `"response"`, or `"terms"` for each term's
#'   contribution.
#' @param terms A character vector: with `type = "terms"`, which terms.
#' @param na.action A function applied to `newdata`'s predictors. The default
#'   keeps every row.
#' @param pred.var A numeric vector, the variance of a new case.
#' @param weights A numeric vector or one-sided formula: the new cases' weights.
#'   A formula may refer to columns of `newdata`. A prediction interval for new
#'   rows from a weighted fit needs them, except after [correct_variance()].
#' @param mean_of An integer, or one integer per row: the prediction interval is
#'   for the mean of this many new cases.
#' @param extrapolation A flag: report the rows that are outside the fitted
#'   data?
#' @param adjust A string: `"none"`, or for simultaneous intervals
#'   `"bonferroni"`, `"scheffe"` or `"working-hotelling"`.
#' @param back_transform A string: `"none"`, or to predict y from a model of
#'   log(y), `"smearing"` for its mean or `"median"` for its median.
#' @param ... Must be empty, except for arguments of [predict.lm()] and of
#'   insight's bootstrap that change nothing here.
#' @return As [predict.lm()]: a named vector; with an interval, a matrix with
#'   the columns `fit`, `lwr` and `upr`; with `se.fit`, a list of that `fit`,
#'   `se.fit`, `df` and `residual.scale`.
#' @seealso [predict_inverse()] estimates the predictor from the response.
#' @concept prediction interval
#' @concept confidence interval for the mean response
#' @concept point estimate
#' @concept forecast
#' @concept extrapolation
#' @concept hidden extrapolation
#' @concept back-transformation
#' @concept log-linear model
#' @concept simultaneous intervals
#' @concept Working-Hotelling band
#' @concept Duan's smearing estimate
#' @concept retransformation
#' @concept predicted values
#' @examples
#' fit <- regress(dist ~ speed, cars)
#' new <- data.frame(speed = c(10, 20))
#' predict(fit, new, interval = "confidence")
#' predict(fit, new, interval = "prediction")
#' predict(fit, new, interval = "prediction", mean_of = 5)
#' predict(fit, data.frame(speed = 60))
#' predict(fit, new, interval = "confidence", adjust = "working-hotelling")
#'
#' logged <- regress(log(dist) ~ speed, cars)
#' predict(logged, new, back_transform = "smearing")
#' @export
# nolint start: object_name_linter.
predict.leastsq <- function(
  object,
  newdata = NULL,
  se.fit = FALSE,
  scale = NULL,
  df = Inf,
  interval = c("none", "confidence", "prediction"),
  level = 0.95,
  type = c("response", "terms"),
  terms = NULL,
  na.action = na.pass,
  pred.var = NULL,
  weights = NULL,
  ...,
  mean_of = 1,
  extrapolation = getOption("leastsq.extrapolation", TRUE),
  adjust = c("none", "bonferroni", "scheffe", "working-hotelling"),
  back_transform = c("none", "smearing", "median")
) {
  # nolint end
  fit <- check_fit(object, "object")
  force_argument(newdata, substitute(newdata), parent.frame())
  check_dots(
    ...,
    allow = ignored_predict_arguments,
    hints = c(
      data = gettext("Write `newdata`."),
      conf.level = gettext("Write `level`."),
      new_data = gettext("Write `newdata`."),
      alpha = gettext("Write `level`, which is 1 - alpha.")
    )
  )
  check_flag(se.fit, "se.fit")
  check_probability(level, "level")
  type <- check_choice(type, "type", c("response", "terms"))
  interval <- check_choice(
    if (!missing(mean_of) && missing(interval)) "prediction" else interval,
    "interval",
    c("none", "confidence", "prediction")
  )
  if (!missing(mean_of) && interval != "prediction") {
    expected <- gettext("\"prediction\" when `mean_of` is given")
    fail_argument(interval, "interval", expected)
  }
  adjustments <- c("none", "bonferroni", "scheffe", "working-hotelling")
  adjust <- check_choice(adjust, "adjust", adjustments)
  methods <- c("none", "smearing", "median")
  back_transform <- check_choice(back_transform, "back_transform", methods)
  is_plain <- adjust == "none" && back_transform == "none"
  if (type == "terms" && !is_plain) {
    expected <- gettext("\"response\" with `adjust` or `back_transform`")
    fail_argument(type, "type", expected)
  }
  forecast <- forecast_shifts(fit, newdata, se.fit || interval != "none")
  if (is.null(newdata)) {
    if (type == "response" && !se.fit && interval == "none" && is_plain) {
      return(get_row_values(fit, "fitted.values"))
    }
    model_data <- get_model_data(fit, gettext("A prediction without `newdata`"))
    model_data$na.action <- fit$na.action
  } else {
    model_data <- evaluate_newdata(fit, forecast$data %||% newdata, na.action)
  }
  request <- new_prediction_request(fit, scale, df, level, se.fit, interval)
  if (interval == "prediction") {
    weights <- force_argument(
      get_supplied_value(weights, "weights", "~ w"),
      substitute(weights),
      parent.frame()
    )
    if (is.null(weights %||% pred.var)) {
      weights <- predict_weights(fit, forecast$data %||% newdata)
    }
    weights <- get_case_weights(fit, weights, newdata, pred.var)
    request$noise <-
      compute_case_sd(model_data, request$sigma, pred.var, weights, mean_of)
  }
  if (type == "response" && !has_capability(fit, "uncorrected")) {
    expected <- gettext("1 for autocorrelated errors")
    check_argument(all(mean_of == 1), mean_of, "mean_of", expected)
    request <-
      add_serial_errors(request, fit, newdata, model_data, !is.null(pred.var))
    if (!is.null(newdata) && isTRUE(extrapolation)) {
      inform_missing_times(fit, newdata)
    }
  }
  if (type == "terms") {
    return(predict_terms(fit, model_data, request, terms))
  }
  if (!is.null(forecast$multipliers)) {
    case_sd <- if (interval == "prediction") {
      all_rows <- replace(model_data, "selection", list(NULL))
      compute_case_sd(all_rows, request$sigma, pred.var, weights, mean_of)
    }
    request <- add_forecast_errors(request, fit, forecast, model_data, case_sd)
  }
  request <- set_row_df(request, fit, model_data)
  request$adjust <- adjust
  if (adjust != "none") {
    request$quantile <- compute_family_multiplier(fit, model_data, request)
  }
  if (back_transform != "none") {
    check_argument(
      back_transform == "median" || length(forecast$steps) == 0L,
      back_transform,
      "back_transform",
      gettext("\"median\" for a recursive forecast"),
      gettext("The smearing factor is valid for one period ahead only.")
    )
    request$back_transform <-
      new_back_transform(fit, back_transform, request, mean_of)
  }
  check_range <- !is.null(newdata) && check_flag(extrapolation, "extrapolation")
  predict_response(fit, model_data, request, check_range)
}

# Those of predict.lm(), then those that insight's bootstrap passes on.
ignored_predict_arguments <- c(
  c("rankdeficient", "tol", "verbose"),
  c("centrality_function", "ci_method", "ci_type", "dispersion_method")
)

predict_response <- function(fit, model_data, request, check_range) {
  if (request$se_fit || request$has_interval) {
    require_effect_variance(fit)
  }
  outputs <- c(
    "fit",
    if (check_range) "leverage",
    if (request$se_fit || !is.null(request$back_transform$extra_variance)) {
      "std_error"
    },
    if (request$has_interval) "interval"
  )
  result <- predict_rows(fit, model_data, outputs, request)
  if (!is.null(request$shift)) {
    result$fit <- result$fit + request$shift
  }
  if (!is.null(request$forecast_errors)) {
    result <- apply_forecast_errors(result, request)
  }
  if (anyNA(result$fit)) {
    warn_non_estimable(fit, model_data$row_names[result$non_estimable_rows])
    warn_non_finite(fit$schema, model_data)
    warn_unknown_effects(fit, model_data)
  }
  if (!is.null(request$back_transform)) {
    result <- apply_back_transform(result, request)
  }
  names <- as.character(model_data$row_names)
  if (request$has_interval) {
    inform_missing_errors(fit, result$fit[, 1L], result$fit[, 2L])
    dimnames(result$fit) <- list(names, c("fit", "lwr", "upr"))
  } else {
    if (request$se_fit) {
      inform_missing_errors(fit, result$fit, result$std_error)
    }
    names(result$fit) <- names
  }
  if (check_range) {
    inform_extrapolation(fit, model_data, result)
    inform_summary_scale(fit)
  }
  values <- napredict(model_data$na.action, result$fit)
  if (request$has_interval) {
    values <- name_adjustment(name_covariance(values, fit), request$adjust)
  }
  if (!request$se_fit) {
    return(values)
  }
  names(result$std_error) <- names
  result <- list(
    fit = values,
    se.fit = napredict(model_data$na.action, result$std_error),
    df = request$df,
    residual.scale = request$sigma
  )
  if (has_satterthwaite_df(fit)) {
    result$df <- napredict(model_data$na.action, result$df)
  }
  result$vcov <- format_covariance_label(fit)
  result
}
