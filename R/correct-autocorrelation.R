#' Correct for autocorrelation: Prais-Winsten and Cochrane-Orcutt
#'
#' Fits the model again by feasible generalized least squares (GLS), for errors
#' that follow a first-order autoregression, AR(1):
#' `e[t] = rho e[t - 1] + u[t]`.
#'
#' `rho` is the slope in the regression of the residuals on the residuals of the
#' previous period. Each row is transformed to `x[t] - rho x[t - 1]`, and the
#' two steps are repeated until `rho` converges. Prais-Winsten keeps the first
#' row of each unit, multiplied by `sqrt(1 - rho^2)`. Cochrane-Orcutt leaves it
#' out. After a gap of `d` periods the exact transformation uses `rho^d`. All
#' units of a panel have one `rho`. Without `time`, the fitted rows are treated
#' as consecutive periods.
#'
#' Standard errors and tests treat `rho` as known. `s` estimates the standard
#' deviation of `u`. R-squared compares the transformed model with one that has
#' only the transformed intercept, so it agrees with the F test. Residuals and
#' fitted values are on the original scale: the residuals estimate `e`, and are
#' still autocorrelated. The Durbin-Watson statistic after the correction is
#' that of the transformed residuals, which the residual plots also show.
#'
#' [update()] repeats the correction. Functions that assume independent rows,
#' such as influence measures, likelihoods and selection, give an error for the
#' corrected fit. To compare models, use [test_hypothesis()].
#'
#' @section Forecasts:
#' If `newdata` has the `time` and `panel` columns, the forecast uses the last
#' residual of the unit. For `h` periods after the last fitted row, `rho^h`
#' times that residual is added to the prediction. The prediction interval is
#' wider for a larger `h`. For any other row, the prediction is from the
#' regression equation only, and the error variance is `s^2 / (1 - rho^2)`.
#'
#' @param fit A fit from [regress()] that stores its rows. It must have no
#'   `weights`, `frequency`, `restrict`, `vcov`, `absorb` or `instruments`, and
#'   no lagged response.
#' @param method A string: `"prais-winsten"` or `"cochrane-orcutt"`.
#' @return A fit, with the estimate `rho`.
#' @seealso [test_autocorrelation()]; [hac()] changes only the standard errors.
#' @concept serial correlation
#' @concept feasible GLS
#' @concept autocorrelation
#' @concept Prais-Winsten
#' @concept Cochrane-Orcutt
#' @concept AR(1) errors
#' @concept FGLS
#' @concept generalized least squares
#' @concept quasi-differencing
#' @concept generalised least squares
#' @examples
#' lake <- data.frame(level = c(LakeHuron), year = 1875:1972)
#' fit <- correct_autocorrelation(regress(level ~ year, lake, time = ~year))
#' summary(fit)
#' predict(fit, data.frame(year = 1973:1975), interval = "prediction")
#' @export
correct_autocorrelation <- function(
  fit,
  method = c("prais-winsten", "cochrane-orcutt")
) {
  fit <- check_fit(fit)
  method <- check_choice(method, "method", eval(formals()$method))
  required <- c("lm_compatible", "unweighted")
  require_capability(fit, required, gettext("An AR(1) correction"))
  require_residual_variation(fit)
  model_data <- get_model_data(fit)
  index <- get_error_index(fit)
  lagged_name <- name_lagged_response(fit, model_data, index)
  if (!is.null(lagged_name)) {
    fail(
      "lagged_response",
      gettextf(
        "%s contains other rows' responses (a lag).",
        mark_code(lagged_name)
      ),
      gettext("The correction would be wrong. Add more lags instead.")
    )
  }
  pairs <- find_row_pairs(index)
  consecutive <- if (all(pairs$gaps == 1)) pairs else find_row_pairs(index, 1)
  require_consecutive_rows(length(consecutive$rows))
  design <- build_design(fit$schema, model_data)
  keeps_first <- method == "prais-winsten"
  estimate <- cpp_estimate_autoregression(
    design,
    get_solution(fit),
    fit$residuals / fit$statistics$residual_norm,
    pairs,
    keeps_first,
    get_workers()
  )
  check_autoregression(estimate)
  rho <- estimate$rho
  transformed <- transform_design(fit, model_data, pairs, rho, keeps_first)
  result <- estimate_design(transformed)
  if (result$report$rank != fit$rank) {
    fail(
      "error_model_rank",
      gettext("The AR(1) transformation changes the rank of the model."),
      gettext("Remove the columns that are linearly dependent, or nearly so.")
    )
  }
  innovations <- sqrt(transformed$weights) * result$residuals
  before <- compute_durbin_watson(fit$residuals, consecutive)
  if (!keeps_first) {
    consecutive <- lapply(
      consecutive,
      `[`,
      consecutive$previous %in% pairs$rows
    )
  }
  durbin_watson <- c(
    before = before,
    after = compute_durbin_watson(innovations, consecutive)
  )
  solution <- get_solution(result$report)
  fitted <- predict_rows(fit, model_data, "fit", list(solution = solution))$fit
  result$fitted <- setNames(fitted, names(fit$residuals))
  result$residuals <- get_response(fit, model_data) - result$fitted
  last <- which(replace(rep(TRUE, design$rows), pairs$previous, FALSE))
  fit$rho <- rho
  fit$error_model <- list(
    method = method,
    iterations = estimate$iterations,
    durbin_watson = durbin_watson,
    last = list(
      row = last,
      unit = index$unit[last],
      period = index$period[last],
      residual = unname(result$residuals[last])
    )
  )
  fit$correction <- call("correct_autocorrelation", quote(fit), method)
  complete_fit(new_fit(fit, result))
}

check_autoregression <- function(estimate) {
  if (!estimate$has_converged) {
    template <- if (isTRUE(abs(estimate$rho) >= 1 - 1e-8)) {
      gettext("The estimate of rho is %s, so the errors are not stationary.")
    } else {
      gettext("The estimate of rho did not converge; its last value was %s.")
    }
    fail(
      "not_stationary",
      sprintf(template, format_number(estimate$rho, 3L)),
      gettext(
        "Use differences, as in `regress(diff(y) ~ diff(x), d, time = ~ year)`."
      )
    )
  }
}

# The design of the GLS transformation. Each row is divided by its transformed
# constant, whose square becomes its weight. So the intercept stays a column of
# ones, and the solution has the layout of the original model.
transform_design <- function(fit, model_data, pairs, rho, keeps_first) {
  design <- build_design(fit$schema, model_data)
  decay <- if (max(pairs$gaps) == 1) rho else rho^pairs$gaps
  count <- design$rows
  weights <- rep(if (keeps_first) 1 - rho^2 else 0, count)
  weights[pairs$rows] <- (1 - rho^2) * (1 - decay) / (1 + decay)
  previous <- replace(seq_len(count), pairs$rows, pairs$previous)
  multiplier <- replace(numeric(count), pairs$rows, decay / (1 - decay))
  design$intercept <- FALSE
  x <- cpp_build_model_matrix(design, FALSE, get_workers())
  y <- get_response(fit, model_data) - (get_offset(fit) %||% 0)
  result <- build_matrix_design(
    cpp_add_differences(x, previous, multiplier),
    cpp_add_differences(y, previous, multiplier),
    weights,
    sum(weights > 0)
  )
  result$intercept <- fit$schema$intercept
  if (ncol(x) == 0L) {
    result$variables <- result$terms <- list()
  }
  result
}
