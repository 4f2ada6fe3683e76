#' Correct for heteroskedasticity with weighted least squares
#'
#' Fits the model again by weighted least squares (WLS), with weights from a
#' model of the error variance. This is feasible generalized least squares
#' (GLS), a correction for heteroskedasticity (unequal variance).
#'
#' The logarithm of the squared residuals is regressed on the terms of `by`. A
#' row's weight is `1 / exp(g)`, where `g` is its fitted value in that
#' regression. [predict()] computes the weights of new rows from the same
#' regression, so prediction intervals are wide where the variance is large.
#'
#' The result is an ordinary weighted fit. Standard errors, diagnostics,
#' selection and resampling treat its weights as known. A robust `vcov` is kept,
#' and is valid even if the model of the variance is wrong. [update()] estimates
#' the weights again. For this fit, [cross_validate()] needs a test set.
#'
#' @param fit A fit from [regress()] that stores its rows. It must have no
#'   `weights`, `restrict`, `absorb` or `instruments`.
#' @param by A one-sided formula, such as `~ log(x)`: the variables that the
#'   variance depends on. It may use any column of the data. The default is the
#'   fitted values.
#' @return A weighted fit. [weights()] gives the estimated weights.
#' @seealso [test_variance()], [check_conditions()].
#' @concept heteroskedasticity
#' @concept weighted least squares
#' @concept feasible GLS
#' @concept heteroscedasticity
#' @concept unequal variance
#' @concept non-constant variance
#' @concept WLS
#' @concept FGLS
#' @examples
#' fit <- correct_variance(regress(dist ~ speed, cars), ~ log(speed))
#' summary(fit)
#' predict(fit, data.frame(speed = c(10, 20)), interval = "prediction")
#' @export
correct_variance <- function(fit, by = NULL) {
  fit <- check_fit(fit)
  by <- get_supplied_value(by, "by", "~ x")
  is_valid <- is.null(by) || (is_one_sided_formula(by))
  expected <- gettext("a one-sided formula such as `~ x`")
  check_argument(is_valid, by, "by", expected)
  required <- c("rows", "ols", "unrestricted", "unweighted")
  require_capability(fit, required, gettext("Estimating weights"))
  require_residual_variation(fit)
  model_data <- get_model_data(fit)
  model <- estimate_variance_model(fit, by)
  fit$weights <- exp(-model$log_variance)
  if (!all(is.finite(fit$weights) & fit$weights > 0)) {
    fail_overflow()
  }
  fit$variance_model <- model[names(model) != "log_variance"]
  fit$correction <- call("correct_variance", quote(fit))
  if (!is.null(by)) {
    fit$correction$by <- call("~", by[[2L]])
  }
  fit$model_data <- copy_rows(model_data, model_data$selection)
  fit$model_data$weights <- get_row_weights(fit)
  covariance <- fit$covariance
  fit$covariance <- NULL
  result <- estimate_design(get_design(fit), names(fit$residuals))
  complete_fit(new_fit(fit, result), covariance)
}

# The `variance_model` of R/fit-errors.R, with the fitted `log_variance`.
estimate_variance_model <- function(fit, by) {
  sizes <- abs(unname(fit$residuals))
  rounding <- .Machine$double.eps * abs(unname(fit$fitted.values))
  is_zero <- sizes <= 1e-12 * fit$statistics$sigma + rounding
  zeros <- intersect(which(is_zero), find_counted_rows(fit))
  if (length(zeros) > 0L) {
    fail(
      "zero_residual",
      gettextf(
        "The residual is 0 in %s, so it has no logarithm.",
        name_rows(names(fit$residuals)[zeros])
      ),
      gettext("Leave those rows out with `subset`, or use `vcov = \"HC3\"`.")
    )
  }
  log_squares <- 2 * log(replace(sizes, is_zero, 1))
  if (is.null(by)) {
    fitted <- predict_rows(fit, get_model_data(fit), "fit")$fit
    design <- build_matrix_design(
      fitted,
      log_squares,
      if (!is.null(fit$frequency)) as.double(fit$frequency),
      count_cases(fit)
    )
    design$intercept <- TRUE
    result <- estimate_design(design)
    line <- result$report$coefficients
    line[is.na(line)] <- 0
    model <- list(fit = fit, intercept = line[1L], slope = line[2L])
  } else {
    formula <- eval(call(
      "~",
      formula(new_fit(fit))[[2L]],
      call("+", by[[2L]], 1)
    ))
    environment(formula) <- environment(by)
    fit$schema$offsets <- NULL
    auxiliary <- unclass(extend_fit(fit, formula))
    design <- get_design(auxiliary)
    design$response <- expand_to_stored_rows(log_squares, auxiliary$model_data)
    result <- estimate_design(design)
    model <- list(
      fit = unclass(new_fit(auxiliary, result)),
      intercept = 0,
      slope = 1,
      label = deparse1(by[[2L]])
    )
  }
  c(model, list(log_variance = unname(result$fitted)))
}
