#' Check the assumptions (conditions) of a regression
#'
#' Tests the assumptions of linearity, equal variance (homoskedasticity),
#' independence and normality, and measures multicollinearity. Each row has a
#' test, the size of the violation, and an interpretation. In a small sample, a
#' test may not detect a large violation. In a very large sample, it detects
#' violations that have no practical importance. The verdict therefore uses both
#' the p-value and the size.
#'
#' The list gives each test and the definition of its `size`. The last number in
#' each item is the smallest size that has practical importance.
#'
#' * RESET: the proportion of the error variance that the square and cube of the
#'   fitted values remove; 0.01.
#' * Lack of fit, if some rows have equal predictors: the proportion of the
#'   error variance that a separate mean for each group removes; 0.01.
#' * Breusch-Pagan, studentized: the standard deviation of the residuals where
#'   it is predicted to be high, divided by that where it is predicted to be
#'   low; 1.2.
#' * Durbin-Watson, by `time` within units or else in row order: the
#'   autocorrelation, 1 - DW / 2, adjusted for gaps and units; 0.1.
#' * Breusch-Godfrey, instead of Durbin-Watson if the formula has `lag()` of the
#'   response: the absolute partial correlation of consecutive residuals; 0.1.
#' * Shapiro-Wilk, or Jarque-Bera if there are more than 5000 cases: the larger
#'   of the absolute skewness and half the absolute excess kurtosis; 0.5.
#' * The largest variance inflation factor (VIF), per column: the factor by
#'   which a standard error increases; `sqrt(5)`. A model with fewer than two
#'   terms has no such row.
#'
#' The alternative hypothesis of the Durbin-Watson test is positive
#' autocorrelation. Its p-value is exact below 100 rows, and otherwise from a
#' normal approximation with the exact mean and variance. The `reading` also
#' reports negative autocorrelation.
#'
#' With weights, the residuals are multiplied by the square roots of the
#' weights. The tests then check whether the weights have made the variance
#' equal. RESET keeps the restrictions of the fit. Lack of fit has a verdict
#' only if pure error has at least 10 degrees of freedom, or at least a fifth of
#' the residual degrees of freedom.
#'
#' With a robust `vcov`, RESET is a score (Lagrange multiplier) test with the
#' same type of covariance. The robust Wald test is not used, because it rejects
#' too often. The F statistic has `m - df` denominator degrees of freedom. Here
#' `m` is the number of cases, or the number of clusters. For `hac(lag)`, `m` is
#' `(n + lag) / (lag + 1)`, rounded up. The test has low power if `m` is small.
#' Let `c` be 3 times the mean leverage. If the leverage `h` of a case is above
#' `c`, its residual is multiplied by `(1 - c) / (1 - h)` in the variance of the
#' score.
#'
#' @section Tests that are not valid for a fit:
#' Such a test has the verdict `"untested"` and no statistic or p-value. Its
#' `reading` gives the reason.
#'
#' * An exact fit, or one with a single residual degree of freedom, has no
#'   tests.
#' * Lack of fit assumes independent errors of equal variance, so it is not
#'   valid with any robust `vcov`. Breusch-Pagan and the normality test assume
#'   independent errors, so they are not valid with clusters or [hac()].
#'   Durbin-Watson is not valid with clusters.
#' * Breusch-Pagan treats the squared residuals as independent. With few rows
#'   per coefficient, this is false. For example, in a paired design the two
#'   residuals of a pair have equal squares. The test is omitted if its type I
#'   error rate at the 5% level would be above about 8% for the fit's design.
#'   Above 2000 cases, this rate is computed for the worst design of the same
#'   dimensions.
#' * Durbin-Watson is not valid with a lagged response among the predictors.
#'   That is a term computed from the response, or a column whose first 1000
#'   values match the response shifted by 1 to 12 rows.
#'
#' @param fit A fit from [regress()].
#' @param alpha A number between 0 and 1, the tests' significance level.
#' @return A data frame with the columns `condition`, `test`, `statistic`, `df`,
#'   `df_residual` (for an F test), `p_value`, `size`, `verdict` and `reading`.
#'   The verdict is `"ok"` (no evidence against), `"slight"` (significant but
#'   small), `"doubtful"` or `"untested"`.
#' @seealso [test_variance()], [test_lack_of_fit()], [estimate_box_cox()],
#'   [test_autocorrelation()], [correct_autocorrelation()],
#'   [correct_variance()], [unusual_observations()], [variance_inflation()].
#' @concept regression assumptions
#' @concept model diagnostics
#' @concept LINE conditions
#' @concept Ramsey RESET
#' @concept linearity
#' @concept normality
#' @concept Shapiro-Wilk
#' @concept Jarque-Bera
#' @concept Breusch-Pagan
#' @concept Durbin-Watson
#' @concept heteroskedasticity
#' @concept heteroscedasticity
#' @concept multicollinearity
#' @concept nonlinearity
#' @concept non-linearity
#' @concept non-normality
#' @concept error term
#' @examples
#' check_conditions(regress(dist ~ speed, cars))
#' @export
check_conditions <- function(fit, alpha = 0.05) {
  fit <- check_fit(fit)
  require_capability(fit, c(direct_ols, "unabsorbed"), "`check_conditions()`")
  check_probability(alpha, "alpha")
  model_data <- get_model_data(fit, "`check_conditions()`")
  rows <- lapply(define_assumption_tests(fit), function(test) {
    result <- tryCatch(
      test$run(fit, model_data),
      leastsq_error_untested = function(error) {
        list(untested = get_first_line(error))
      }
    )
    if (!is.null(result)) judge_assumption(test, result, alpha)
  })
  rows <- c(rows, list(judge_collinearity(fit)))
  rows <- rows[lengths(rows) > 0L]
  table <- new_table(do.call(Map, c(c, rows)), class = "leastsq_conditions")
  structure(table, cases = count_cases(fit))
}

# NULL for a model with fewer than two terms.
judge_collinearity <- function(fit) {
  if (length(fit$schema$terms) < 2L) {
    return(NULL)
  }
  inflation <- compute_inflation(fit)
  size <- max(1, inflation$se_inflation)
  new_assumption_row(
    list(condition = "collinearity", name = "Largest VIF"),
    list(statistic = size^2, size = size),
    if (size^2 > max_inflation) "doubtful" else "ok",
    describe_inflation(fit, inflation)
  )
}

# By test, the smallest size of a violation that has practical importance.
min_violation_sizes <- c(
  RESET = 0.01,
  "Lack of fit" = 0.01,
  "Breusch-Pagan" = 1.2,
  "Durbin-Watson" = 0.1,
  "Breusch-Godfrey" = 0.1,
  "Shapiro-Wilk" = 0.5,
  "Jarque-Bera" = 0.5
)

# Each test has sentences for a violation that is `absent` or `present`, and
# `advice`.
define_assumption_tests <- function(fit) {
  define <- function(condition, name, run, absent, present, advice) {
    as.list(environment())
  }
  curve <- gettext("Try a square, an interaction or a logarithm.")
  robust <- gettext("The robust standard errors are adjusted for this.")
  is_correctable <- has_capability(fit, c("lm_compatible", "unweighted"))
  is_dynamic <- has_lagged_response(fit)
  variance <- if (is_correctable) {
    gettext('Use vcov = "HC3", correct_variance() or a logarithm.')
  } else if (has_capability(fit, "classical")) {
    gettext('Use vcov = "HC3", weights or a logarithm.')
  }
  serial <- if (is_dynamic) {
    gettext(
      "With a lagged response, autocorrelation biases the coefficients. Add more lags." # nolint: line_length_linter.
    )
  } else if (is_correctable) {
    gettext(
      "If the rows are a time series, use vcov = hac() or correct_autocorrelation()." # nolint: line_length_linter.
    )
  } else if (!identical(fit$covariance$kind, "hac")) {
    gettext("If the rows are in time order, use vcov = hac(lag).")
  }
  list(
    define(
      "linearity",
      "RESET",
      test_reset,
      gettext("There is no evidence of curvature."),
      gettext("There is evidence of curvature."),
      curve
    ),
    define(
      "linearity",
      "Lack of fit",
      test_replicates,
      gettext("There is no evidence of lack of fit."),
      gettext("There is evidence of lack of fit."),
      curve
    ),
    define(
      "equal variance",
      "Breusch-Pagan",
      test_equal_variance,
      gettext("There is no evidence of heteroskedasticity (unequal variance)."),
      gettext("There is evidence of heteroskedasticity (unequal variance)."),
      variance %||% robust
    ),
    define(
      "independence",
      if (is_dynamic) "Breusch-Godfrey" else "Durbin-Watson",
      if (is_dynamic) test_lagged_residuals else test_independence,
      gettext("There is no evidence of autocorrelation."),
      gettext("There is evidence of autocorrelation."),
      serial %||% robust
    ),
    define(
      "normality",
      if (count_cases(fit) <= 5000) "Shapiro-Wilk" else "Jarque-Bera",
      test_normality,
      gettext("There is no evidence of non-normal errors."),
      gettext("There is evidence of non-normal errors."),
      if (fit$df.residual >= 100) {
        gettext(
          "In a sample of this size, this affects prediction intervals more than tests." # nolint: line_length_linter.
        )
      } else {
        gettext("Look for outliers, or transform the response.")
      }
    )
  )
}

judge_assumption <- function(test, result, alpha) {
  if (is.na(result$p_value %||% NA)) {
    reason <- gettext(
      "The test cannot be computed with the `vcov` of this fit."
    )
    result <- list(untested = result$untested %||% reason)
  }
  conclude <- function(verdict, ...) {
    new_assumption_row(test, result, verdict, c(...))
  }
  # Only Durbin-Watson's size can be negative, and its other tail is for that.
  is_negative <- isTRUE(result$size < 0 && 1 - result$p_value < alpha / 2)
  if (is_negative) {
    test$present <- gettext("There is evidence of negative autocorrelation.")
  }
  if (!is.null(result$untested)) {
    conclude("untested", gettext("There is no verdict."), result$untested)
  } else if (result$p_value >= alpha && !is_negative) {
    conclude("ok", test$absent)
  } else if (abs(result$size) < min_violation_sizes[[test$name]]) {
    remark <- gettext(
      "The violation is too small to have practical importance."
    )
    conclude("slight", test$present, result$detail, remark)
  } else {
    conclude("doubtful", test$present, result$detail, test$advice)
  }
}

new_assumption_row <- function(test, result, verdict, sentences) {
  list(
    condition = test$condition,
    test = test$name,
    statistic = result$statistic %||% NA_real_,
    df = as.double(result$df)[1L],
    df_residual = as.double(result$df)[2L],
    p_value = result$p_value %||% NA_real_,
    size = result$size %||% NA_real_,
    verdict = verdict,
    reading = paste(sentences, collapse = " ")
  )
}
