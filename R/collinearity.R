label_response <- function(fit) {
  names <- get_variable_names(fit$schema)[c(1L, fit$schema$offsets)]
  paste(names, collapse = " - ")
}

# The indices of each term's augmented columns.
split_columns_by_term <- function(fit) {
  term <- factor(fit$assign, seq_along(fit$schema$terms))
  unname(split(get_augmented_indices(fit), term))
}

# Which terms have a dummy for every cell, so that they span the constant.
spans_constant <- function(fit) vapply(fit$schema$terms, \(x) all(x < 0L), NA)

has_constant <- function(fit) fit$schema$intercept || any(spans_constant(fit))

#' Multicollinearity: variance inflation factors (VIF)
#'
#' Multicollinearity is strong correlation among the predictors (explanatory
#' variables). It increases the variance of the slopes. The variance inflation
#' factor (VIF) of a slope is its variance, divided by the variance that it
#' would have if its predictor were uncorrelated with the others. The VIF equals
#' `1 / (1 - R^2)`, where `R^2` is from the regression of that predictor on the
#' others. An `R^2` above 0.8 (a VIF above 5) indicates multicollinearity.
#'
#' A term of several columns, such as a factor, gets one generalised VIF (Fox
#' and Monette, 1992), which does not depend on its coding. Compare terms of
#' different sizes by `se_inflation`. A term that is an exact linear function of
#' others (perfect multicollinearity) gets `Inf`.
#'
#' The VIFs depend only on the predictors and the fit's weights, so `vcov` and
#' `restrict` do not change them. In a model without a constant (intercept),
#' they use the uncentred `R^2`.
#'
#' @param fit A fit from [regress()].
#' @return A data frame with a row per term: `term`, `df`, `vif`, `tolerance`
#'   (`1 / vif`), `r_squared` (`1 - tolerance`) and `se_inflation`
#'   (`vif^(1 / (2 df))`), the factor by which standard errors increase.
#' @seealso [condition_indices()] shows which columns are in each dependence.
#' @concept VIF
#' @concept GVIF
#' @concept generalized variance inflation factor
#' @concept multicollinearity
#' @concept collinearity
#' @concept tolerance
#' @concept auxiliary regression
#' @concept generalised variance inflation factor
#' @examples
#' variance_inflation(regress(mpg ~ wt + disp + factor(gear), mtcars))
#' @export
variance_inflation <- function(fit) {
  fit <- check_fit(fit)
  columns <- compute_inflation(fit)
  notes <- c(
    describe_inflation(fit, columns),
    if (any(columns$df > 1L)) {
      gettext(
        "With df above 1, the VIF is generalised: compare terms by SE inflation." # nolint: line_length_linter.
      )
    },
    if (!has_capability(fit, "unabsorbed")) {
      gettext(
        "These values are for the variation within the absorbed effects."
      )
    } else if (!has_constant(fit)) {
      gettext("The model has no constant, so these values are uncentred.")
    }
  )
  new_noted_table(
    columns,
    "leastsq_inflation",
    gettext("Variance inflation factors (VIF)"),
    notes,
    headings = c(tolerance = gettext("Tolerance"))
  )
}

compute_inflation <- function(fit) {
  require_capability(fit, direct_ols, gettext("The variance inflation factor"))
  result <- cpp_compute_variance_inflation(
    get_solution(fit),
    split_columns_by_term(fit),
    has_constant(fit),
    get_workers(gettext("Measuring collinearity"))
  )
  list(
    term = as.character(attr(fit$terms, "term.labels")),
    df = result$df,
    vif = exp(result$log_factor),
    tolerance = exp(-result$log_factor),
    r_squared = -expm1(-result$log_factor),
    se_inflation = exp(result$log_factor / (2 * result$df))
  )
}

# The inflation of a predictor whose R-squared on the others is 0.8.
max_inflation <- 5

describe_inflation <- function(fit, columns) {
  is_exact <- is.infinite(columns$se_inflation)
  is_high <- columns$se_inflation^2 > max_inflation & !is_exact
  limit <- format_number(1 - 1 / max_inflation, 3L)
  if (!any(is_high | is_exact)) {
    return(gettextf(
      "No predictor has an R-squared above %s on the others.",
      limit
    ))
  }
  is_product <- function(members) {
    exponents <- pull_field(fit$schema$variables[abs(members)], "exponents")
    length(members) > 1L || length(exponents) > 0L
  }
  c(
    gettextf(
      "The other columns determine %s exactly.",
      join_list(columns$term[is_exact])
    ),
    gettextf(
      "Multicollinearity: R-squared on the other predictors is above %s for %s. Standard errors are up to %s times as large as with uncorrelated predictors.", # nolint: line_length_linter.
      limit,
      join_list(columns$term[is_high]),
      format_number(max(1, columns$se_inflation[is_high]), 3L)
    ),
    if (any(vapply(fit$schema$terms[is_high], is_product, NA))) {
      gettext(
        "Powers and products are correlated with their variables. centered() reduces this correlation." # nolint: line_length_linter.
      )
    }
  )
}
