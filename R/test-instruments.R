#' Tests of weak instruments, endogeneity and overidentification
#'
#' Tests whether the instruments are strong, whether the instrumented columns
#' are endogenous, and whether the overidentifying restrictions are true. Every
#' test uses the covariance type that was chosen at the fit.
#'
#' | `test` | Null hypothesis |
#' |---|---|
#' | First-stage F | The excluded instruments do not predict this column. |
#' | Conditional F | They do not separate it from other endogenous columns. |
#' | Wu-Hausman | The endogenous columns are exogenous. |
#' | Sargan, Hansen J | All instruments are uncorrelated with the error. |
#'
#' The conditional F is given if there are several endogenous columns. The last
#' test needs more excluded instruments than endogenous columns.
#'
#' The instruments are called weak if an F is below 10, the approximate rule of
#' Staiger and Stock. With several endogenous columns, each first-stage F can be
#' large although the instruments cannot separate the columns. The conditional F
#' of Sanderson and Windmeijer detects that.
#'
#' The Wu-Hausman test adds the first-stage residuals to the model, fits it by
#' least squares, and tests their coefficients.
#'
#' Sargan's statistic is n times the uncentred R-squared of the residuals on all
#' instruments. With a robust covariance it is replaced by Hansen's J: the
#' minimum of the two-step GMM criterion, whose weight matrix comes from the
#' two-stage residuals without a small-sample factor. Both have a chi-squared
#' distribution. Absorbed effects are subtracted from n. These tests assume that
#' enough instruments are valid to identify the model.
#'
#' With clusters, the p-value of an F is as in [test_hypothesis()].
#'
#' @param fit A fit from [regress()] with `instruments`, and without `restrict`.
#' @return A data frame with a row per test, and the columns `test`, `term`,
#'   `statistic`, `df`, `df_residual` and `p_value`. `term` is `NA` for a test
#'   of the complete model, and `df_residual` for a chi-squared test.
#' @seealso [leastsq-instruments], [get_first_stage()]
#' @concept weak instruments
#' @concept Durbin-Wu-Hausman test
#' @concept endogeneity test
#' @concept overidentifying restrictions
#' @concept J test
#' @concept Sanderson-Windmeijer
#' @concept Sargan test
#' @concept Hansen test
#' @concept Hausman test
#' @concept first-stage F
#' @concept instrumental variables
#' @examples
#' fit <- regress(mpg ~ hp + wt, mtcars, instruments = hp ~ carb + cyl)
#' test_instruments(fit)
#' test_instruments(update(fit, vcov = "HC1"))
#' @export
test_instruments <- function(fit) {
  purpose <- "`test_instruments()`"
  fit <- require_instruments(check_fit(fit), purpose)
  require_capability(fit, "unrestricted", purpose)
  results <- list_specification_results(fit)
  first_stages <- tabulate_first_stages(fit)
  rows <- list(
    first_stages,
    tabulate_wu_hausman(results$control_function, fit),
    tabulate_overidentification(results$overidentification, fit)
  )
  new_noted_table(
    Reduce(function(a, b) Map(c, a, b), rows[lengths(rows) > 0L]),
    "leastsq_instrument_tests",
    gettext("Tests of the instruments"),
    c(
      describe_instrument_strength(first_stages),
      gettext(
        "Wu-Hausman: the null hypothesis is that least squares is consistent."
      ),
      if (is.null(results$overidentification)) {
        gettext(
          "The model is exactly identified, so the exogeneity of the instruments cannot be tested." # nolint: line_length_linter.
        )
      } else {
        gettextf(
          "%s: the null hypothesis is that all instruments are exogenous.",
          rows[[3L]]$test
        )
      },
      describe_covariance(fit, gettext("Tests"), first_stages$df)
    ),
    translations = c(
      "First-stage F" = gettext("First-stage F"),
      "Conditional F" = gettext("Conditional F")
    )
  )
}

tabulate_wu_hausman <- function(result, fit) {
  test <- result[c("statistic", "df", "df_residual")]
  p_value <- compute_f_p_value(test$statistic, test$df, fit, test$df_residual)
  c(list(test = "Wu-Hausman", term = NA), test, p_value = p_value)
}

tabulate_overidentification <- function(result, fit) {
  if (is.null(result)) {
    return(NULL)
  }
  is_classical <- has_capability(fit, "classical")
  statistic <- result$statistic * result$df
  if (is_classical) {
    # Sargan's variance has the divisor n.
    statistic <- statistic * (fit$df.residual + fit$rank) / result$df_residual
  }
  list(
    test = if (is_classical) "Sargan" else "Hansen J",
    term = NA,
    statistic = statistic,
    df = result$df,
    df_residual = NA,
    p_value = pchisq(statistic, result$df, lower.tail = FALSE)
  )
}

# NULL if every F in `tests`, from tabulate_first_stages(), is finite and 10 or
# more.
describe_instrument_strength <- function(tests) {
  weak <- unique(tests$term[which(tests$statistic < 10)])
  exact <- tests$term[tests$test == "First-stage F" & tests$statistic %in% Inf]
  c(
    if (length(tests$term) == 0L) {
      gettext(
        "No endogenous column is estimated, so the estimates are those of least squares." # nolint: line_length_linter.
      )
    },
    if (length(exact) > 0L) {
      gettextf(
        "The instruments predict %s exactly, so the fit treats that as exogenous.", # nolint: line_length_linter.
        join_list(exact)
      )
    },
    if (length(weak) > 0L) {
      paste(
        gettextf(
          "The instruments are weak for %s: F is below 10.",
          join_list(weak)
        ),
        gettext(
          "The estimates may be biased, and their tests and intervals are not reliable." # nolint: line_length_linter.
        ),
        if (length(tests$term) == 1L) {
          gettext("Use confint(fit, method = \"anderson-rubin\").")
        }
      )
    },
    if (anyNA(tests$statistic)) {
      gettext(
        "The strength of the instruments is unknown where F is NA: the covariance of their coefficients cannot be estimated." # nolint: line_length_linter.
      )
    }
  )
}
