#' Test for autocorrelation (Breusch-Godfrey, Durbin-Watson)
#'
#' Tests the null hypothesis that the errors are not correlated over time.
#'
#' * `"breusch-godfrey"` regresses the residuals on the model's columns and on
#'   `order` lags of the residuals. A lag that is not known is 0. The statistic
#'   is n times that R-squared. The test is valid with a lagged response.
#' * `"durbin-watson"` tests the first lag. Its p-value is exact below 100 rows,
#'   and otherwise from a normal approximation with the exact mean and variance.
#'   It is not valid with a lagged response.
#'
#' Lags follow the `time` of the fit, within each unit of a `panel`. A lag is
#' not known if its period is missing (a gap). With gaps or several units, the
#' mean of the Durbin-Watson statistic is therefore below 2, and its p-value is
#' adjusted for this. Without `time`, the fitted rows are treated as consecutive
#' periods. Both tests assume equal variance, after any `weights`.
#'
#' In a panel with few periods, a dummy variable for each unit makes the
#' residuals negatively correlated. The Durbin-Watson test is adjusted for this.
#' For such a panel, the Breusch-Godfrey test gives an error.
#'
#' @param fit A fit from [regress()] that keeps its rows.
#' @param order An integer, the number of lags.
#' @param method A string: `"breusch-godfrey"` or `"durbin-watson"`.
#' @param alternative A string, for Durbin-Watson: the autocorrelation is
#'   `"greater"` than 0 (the default), `"less"`, or `"two.sided"`.
#' @param alpha A number between 0 and 1, the significance level.
#' @return An `htest`, as from [test_hypothesis()].
#' @seealso [correct_autocorrelation()] and [hac()] for remedies.
#' @concept serial correlation
#' @concept dwtest
#' @concept bgtest
#' @concept Durbin-Watson
#' @concept Breusch-Godfrey
#' @concept independence assumption
#' @examples
#' fit <- regress(Employed ~ GNP, longley, time = ~Year)
#' test_autocorrelation(fit, order = 2)
#' test_autocorrelation(fit, method = "durbin-watson")
#' @export
test_autocorrelation <- function(
  fit,
  order = 1,
  method = c("breusch-godfrey", "durbin-watson"),
  alternative = NULL,
  alpha = 0.05
) {
  fit <- check_fit(fit)
  method <- check_choice(method, "method", eval(formals()$method))
  is_valid <- is_number(order) && order >= 1 && order == trunc(order)
  hint <- gettext("Give the test's name as `method =`.")
  expected <- gettext("a positive integer")
  check_argument(is_valid, order, "order", expected, if (is_string(order)) hint)
  check_probability(alpha, "alpha")
  purpose <- gettext("A test of autocorrelation")
  require_capability(fit, c("rows", "ols"), purpose)
  model_data <- get_model_data(fit)
  if (method == "durbin-watson") {
    check_argument(order == 1, order, "order", gettext("1 for Durbin-Watson"))
    sides <- c("greater", "less", "two.sided")
    alternative <- check_choice(
      alternative %||% "greater",
      "alternative",
      sides
    )
    test <- new_durbin_watson_test(fit, model_data, alternative, alpha)
  } else {
    expected <- gettext("NULL for Breusch-Godfrey")
    check_argument(is.null(alternative), alternative, "alternative", expected)
    result <- test_lagged_residuals(fit, model_data, order)
    test <- new_test(
      gettext("Breusch-Godfrey test"),
      NULL,
      statistic = c("Chi-squared" = result$statistic),
      parameter = c(df = result$df),
      p.value = result$p_value,
      critical_value = qchisq(alpha, result$df, lower.tail = FALSE),
      alpha = alpha,
      alternative = "greater",
      null_hypothesis = gettextf("no autocorrelation up to lag %d", order),
      alternative_hypothesis = gettext("the errors are autocorrelated")
    )
  }
  label_test(test, fit, describe_row_order(fit))
}

require_serial_test <- function(fit) {
  require_residual_variation(fit)
  is_ordered <- !any(fit$frequency > 1)
  require_testable(is_ordered, gettext("Cases with `frequency` have no order."))
  if (is_clustered(fit)) {
    require_error_model(fit)
  }
}

require_consecutive_rows <- function(pair_count) {
  require_testable(
    pair_count > 0L,
    gettext("No two rows of a unit are in consecutive periods."),
    gettext("Check `time` and `panel`.")
  )
}

# Breusch-Godfrey, in the form of the tests in R/diagnose-tests.R.
test_lagged_residuals <- function(fit, model_data, order = 1L) {
  require_serial_test(fit)
  require_testable(
    has_capability(fit, "unrestricted"),
    gettext("The test is not valid with `restrict`.")
  )
  require_testable(
    order < min(fit$df.residual, 1001),
    gettext(
      "`order` must be below the residual degrees of freedom, and at most 1000."
    )
  )
  index <- get_error_index(fit)
  if (isTRUE(index$is_panel)) {
    require_unbiased_lags(fit, model_data, index)
  }
  residuals <- unname(compute_pearson_residuals(fit)) / fit$statistics$sigma
  sorted <- cpp_sort_time_index(index)
  series <- take_rows(residuals, sorted$order)
  lags <- lapply(seq_len(order), function(lag) {
    values <- cpp_shift_doubles(
      series,
      sorted,
      lag,
      length(residuals),
      get_workers()
    )
    if (!is.null(fit$weights)) {
      values <- values / sqrt(fit$weights)
    }
    values[!is.finite(values)] <- 0
    expand_to_stored_rows(values, model_data)
  })
  design <- build_design(fit$schema, model_data)
  design$terms <- c(design$terms, length(design$variables) + seq_len(order))
  design$variables <- c(design$variables, lags)
  report <- estimate_auxiliary_report(design)
  df <- report$rank - fit$rank
  require_consecutive_rows(df)
  ratio <- report$statistics$residual_norm / fit$statistics$residual_norm
  r_squared <- max(0, 1 - ratio^2)
  c(test_chi_squared(count_cases(fit) * r_squared, df), size = sqrt(r_squared))
}

# Fitting moves the null mean of the residuals' autocorrelation by about
# rank / n at most. Breusch-Godfrey needs that to be within a standard error.
require_unbiased_lags <- function(fit, model_data, index) {
  pair_count <- length(find_row_pairs(index, 1)$rows)
  if (fit$rank^2 > pair_count) {
    null <- compute_durbin_watson_null(fit, model_data, index)
    bias <- null$mean * count_cases(fit) / (2 * pair_count) - 1
    require_testable(
      abs(bias) * sqrt(pair_count) <= 1,
      gettext("The test is not valid with so few periods per coefficient."),
      gettext("Without a lagged response, use `method = \"durbin-watson\"`.")
    )
  }
}

# Durbin-Watson's `statistic` on the `pair_count` consecutive pairs of `index`,
# with its null `mean`, `variance` and distribution function `cdf`.
compute_durbin_watson_null <- function(fit, model_data, index) {
  pairs <- find_row_pairs(index, 1)
  require_consecutive_rows(length(pairs$rows))
  statistic <- compute_durbin_watson(compute_pearson_residuals(fit), pairs)
  rows <- find_weighted_rows(fit)
  if (!is.null(rows)) {
    model_data <- select_fitted_rows(fit, rows, model_data)
    pairs <- lapply(pairs[c("rows", "previous")], match, rows)
  }
  is_exact <- count_cases(fit) < 100L
  null <- cpp_describe_durbin_watson(
    build_design(fit$schema, model_data, response = FALSE),
    get_solution(fit),
    pairs,
    fit$df.residual,
    is_exact,
    get_workers(gettext("Checking"))
  )
  null$cdf <- if (is_exact) {
    \(x) cpp_compute_ratio_probability(null$eigenvalues, x)
  } else {
    \(x) pnorm(x, null$mean, sqrt(null$variance))
  }
  c(null, statistic = statistic, pair_count = length(pairs$rows))
}

# The name of a predictor that is a lag of the response, or NULL.
name_lagged_response <- function(fit, model_data, index = get_time_index(fit)) {
  if (has_lagged_response(fit)) {
    return("lag()")
  }
  rows <- index$order %||% find_weighted_rows(fit)
  if (!is.null(rows)) {
    model_data <- select_fitted_rows(fit, rows, model_data)
  }
  find_lagged_response(fit$schema, model_data)
}

require_durbin_watson <- function(fit, model_data) {
  require_serial_test(fit)
  lagged_name <- name_lagged_response(fit, model_data)
  template <- gettext(
    "The test is not valid, because %s contains the responses of other rows (a lag)." # nolint: line_length_linter.
  )
  require_testable(
    is.null(lagged_name),
    sprintf(template, mark_code(lagged_name)),
    gettext("Use the Breusch-Godfrey test: `test_autocorrelation(fit)`.")
  )
}

require_random_statistic <- function(fit, null) {
  varies <- null$variance >= 1e-12 / count_cases(fit)
  require_testable(
    varies,
    gettext("For this model, the statistic does not depend on the response.")
  )
}

new_durbin_watson_test <- function(fit, model_data, alternative, alpha) {
  require_durbin_watson(fit, model_data)
  null <- compute_durbin_watson_null(fit, model_data, get_error_index(fit))
  require_random_statistic(fit, null)
  lower <- null$cdf(null$statistic)
  levels <- switch(
    alternative,
    greater = alpha,
    less = 1 - alpha,
    c(alpha / 2, 1 - alpha / 2)
  )
  critical <- vapply(levels, FUN.VALUE = 1, function(level) {
    find_excess <- \(x) null$cdf(x) - level
    stats::uniroot(find_excess, c(0, 4), extendInt = "upX", tol = 1e-9)$root
  })
  new_test(
    gettext("Durbin-Watson test"),
    NULL,
    statistic = c(DW = null$statistic),
    p.value = switch(
      alternative,
      greater = lower,
      less = 1 - lower,
      2 * min(lower, 1 - lower)
    ),
    critical_value = critical,
    alpha = alpha,
    # The side of the statistic: positive autocorrelation makes it small.
    alternative = switch(
      alternative,
      greater = "less",
      less = "greater",
      "two.sided"
    ),
    null_hypothesis = gettext("no autocorrelation at lag 1"),
    alternative_hypothesis = switch(
      alternative,
      greater = gettext("the autocorrelation is positive"),
      less = gettext("the autocorrelation is negative"),
      gettext("the errors are autocorrelated")
    )
  )
}
