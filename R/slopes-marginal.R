#' Marginal and partial slopes
#'
#' A marginal slope is from the simple regression of the response on one term. A
#' partial slope is from the multiple regression, holding the other terms
#' constant. The two differ if the predictors are correlated, as with a
#' confounding (lurking) variable. They can have opposite signs (Simpson's
#' paradox). Both use the fit's rows and weights.
#'
#' @param fit A fit from [regress()].
#' @return A data frame with a row per slope: `term`, `marginal` and `partial`.
#' @seealso [omitted_bias()] explains the difference.
#' @concept confounding
#' @concept lurking variable
#' @concept Simpson's paradox
#' @concept sign reversal
#' @concept partial regression coefficient
#' @concept confounder
#' @concept confounding variable
#' @examples
#' marginal_slopes(regress(y ~ x1 + x2, sign_flip))
#' @export
marginal_slopes <- function(fit) {
  fit <- check_fit(fit)
  require_capability(fit, direct_ols, "`marginal_slopes()`")
  sets <- split_columns_by_term(fit)
  add_constant <- has_constant(fit) &
    (fit$schema$intercept | !spans_constant(fit))
  sets[add_constant] <- lapply(sets[add_constant], \(set) c(1L, set))
  estimates <- regress_subsets(fit, sets)
  estimates[add_constant] <- lapply(estimates[add_constant], `[`, -1L)
  term <- as.character(fit$schema$names[fit$assign > 0L])
  marginal <- as.double(unlist(estimates))
  partial <- fit$coefficients[fit$assign > 0L]
  # A slope that is 0 up to rounding error has no sign.
  reversed <- which(marginal / partial < -1e-10 & marginal / partial > -1e10)
  templates <- c(
    gettext(
      "Sign reversal: the slope of %s is negative alone, but positive with the other predictors held constant." # nolint: line_length_linter.
    ),
    gettext(
      "Sign reversal: the slope of %s is positive alone, but negative with the other predictors held constant." # nolint: line_length_linter.
    )
  )
  notes <- sprintf(templates[1L + (marginal[reversed] > 0)], term[reversed])
  new_noted_table(
    list(term = term, marginal = marginal, partial = partial),
    "leastsq_marginal_slopes",
    gettextf(
      "Slopes of %s: marginal (alone) and partial (other predictors held constant)", # nolint: line_length_linter.
      label_response(fit)
    ),
    c(
      if (length(notes) > 0L) notes else gettext("No slope changes sign."),
      if (!has_capability(fit, "unabsorbed")) {
        gettext("Both regressions include the absorbed effects.")
      }
    ),
    headings = c(marginal = gettext("Marginal"), partial = gettext("Partial"))
  )
}

# The coefficients of the regression of each of the `responses` on one of the
# `sets`. Both are indices of augmented columns.
regress_subsets <- function(fit, sets, responses = get_response_index(fit)) {
  solve_subset <- function(columns, response) {
    cpp_solve_subset(
      get_solution(fit),
      columns,
      response,
      get_workers()
    )$coefficients
  }
  unname(Map(solve_subset, sets, rep_len(responses, length(sets))))
}
