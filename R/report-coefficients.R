#' Coefficient table with standardized coefficients, correlations and VIF
#'
#' Gives the estimates with their tests and confidence intervals, the
#' standardized coefficients with their confidence intervals, three
#' correlations, and the variance inflation factors. This is the "Coefficients"
#' table of SPSS. In a knitted document it is typeset.
#'
#' | Column | Meaning |
#' | --- | --- |
#' | `estimate`, `std_error`, `statistic`, `p_value` | As in `summary()`. |
#' | `conf_low`, `conf_high` | As from `confint()`. |
#' | `standardized` | Beta, as from [standardized_coef()]. |
#' | `standardized_low`, `standardized_high` | Its confidence interval. |
#' | `zero_order_r` | The correlation of the column with the response. |
#' | `partial_r` | The same, after both are adjusted for the other columns. |
#' | `part_r` | The same, after only the column is adjusted (semipartial). |
#' | `vif` | The variance inflation factor of the column. |
#'
#' The square of `part_r` is the decrease in R-squared if the column is removed.
#' Every column uses the fit's weights. Tests and intervals use its `vcov`. The
#' correlations and `vif` do not depend on `vcov`. A factor has a row per dummy,
#' whose values depend on the baseline: [variance_inflation()] and
#' `anova(fit, type = 2)` treat the factor as a whole. Under restrictions there
#' are no partial or part correlations. A fit with absorbed effects, instruments
#' or from [correct_autocorrelation()] has only the columns up to `conf_high`.
#'
#' @section Intervals for standardized coefficients:
#' The standard deviations are estimates too. Rescaling the interval of the
#' slope would ignore that, so these intervals use the delta method.
#'
#' * For a classical, unweighted fit of numeric predictors with an intercept,
#'   the variance is that for normal data (Yuan and Chan, 2011), with the
#'   residual degrees of freedom as its divisor.
#' * Dummy variables, products and powers do not have a normal distribution.
#'   With them, and with weights, restrictions or a robust `vcov`, the sampling
#'   error of the means and standard deviations is estimated from the rows. This
#'   accounts for the fit's clusters or autocorrelation. It needs one pass over
#'   the rows for each slope.
#' * A fit that does not store its rows uses the first method, also with dummies
#'   and weights. It has no such intervals with products, powers, restrictions,
#'   a robust `vcov` or no intercept.
#'
#' @param fit A fit from [regress()].
#' @param level A number between 0 and 1, the confidence level.
#' @param columns A character vector: the columns to give after `term`, in this
#'   order. The default is all of them.
#' @return A data frame with a row per coefficient, and the column `term`
#'   followed by those above.
#' @seealso [compare_fits()] for several models.
#' @concept SPSS
#' @concept beta weights
#' @concept semipartial correlation
#' @concept partial correlation
#' @concept standardized coefficients
#' @concept standardised coefficients
#' @concept part correlation
#' @concept VIF
#' @examples
#' fit <- regress(mpg ~ wt + hp + qsec, mtcars)
#' tabulate_coefficients(fit)
#' tabulate_coefficients(fit, columns = c("standardized", "p_value"))
#' @export
tabulate_coefficients <- function(fit, level = 0.95, columns = NULL) {
  model <- migrate_fit(fit)
  fit <- unclass(model)
  check_probability(level, "level")
  columns <- get_supplied_value(columns, "columns", '"estimate"')
  columns <- match_coefficient_columns(columns, fit)
  groups <- list_coefficient_columns()
  is_requested <- vapply(groups, \(names) any(names %in% columns), NA)
  values <- c(
    list(term = as.character(fit$schema$names)),
    test_coefficients(fit)
  )
  if (is_requested[["limits"]]) {
    limits <- suppressMessages(confint(model, level = level))
    values[groups$limits] <- list(limits[, 1L], limits[, 2L])
  }
  if (any(is_requested[c("standardized", "intervals", "correlations")])) {
    standard <- standardize_columns(fit)
    values <- c(
      values,
      standard[c("standardized", "zero_order_r")],
      correlate_coefficients(fit),
      if (is_requested[["intervals"]]) {
        compute_standardized_intervals(fit, standard, level)
      }
    )
  }
  values$vif <- if (is_requested[["vif"]]) compute_column_inflation(fit)
  notes <- c(
    if (is_requested[["standardized"]] && standard$has_products) {
      gettext("Variables are standardized before their products and powers.")
    },
    values$note
  )
  new_coefficient_table(fit, values[columns], level, notes)
}

# The full names of the requested `columns`, after `term`.
match_coefficient_columns <- function(columns, fit) {
  choices <- c("term", unlist(list_coefficient_columns(), use.names = FALSE))
  # These apply to every kind of fit.
  general <- choices[seq_len(match("conf_high", choices))]
  if (is.null(columns)) {
    return(if (has_capability(fit, "ols")) choices else general)
  }
  expected <- gettext("names of columns, such as `c(\"estimate\", \"vif\")`")
  check_argument(is.character(columns), columns, "columns", expected)
  columns <- vapply(columns, check_choice, "", "columns", choices)
  for (name in setdiff(columns, general)) {
    require_capability(fit, "ols", mark_code(name))
  }
  union("term", columns)
}

# The columns, grouped by the computation that gives them.
list_coefficient_columns <- function() {
  list(
    tests = c("estimate", "std_error", "statistic", "p_value"),
    limits = c("conf_low", "conf_high"),
    standardized = "standardized",
    intervals = c("standardized_low", "standardized_high"),
    correlations = c("zero_order_r", "partial_r", "part_r"),
    vif = "vif"
  )
}

new_coefficient_table <- function(fit, columns, level, notes) {
  groups <- list_coefficient_columns()
  title <- if (any(c(groups$limits, groups$intervals) %in% names(columns))) {
    template <- gettext("Coefficients for %s, with %s%% confidence intervals")
    sprintf(template, label_response(fit), format_level(level))
  } else {
    gettextf("Coefficients for %s", label_response(fit))
  }
  decimals <- integer()
  decimals[unlist(groups[3:5], use.names = FALSE)] <- 3L
  new_noted_table(
    columns,
    "leastsq_coefficients",
    title,
    c(collect_notes(fit), notes),
    headings = c(
      statistic = "t",
      standardized = gettext("Beta"),
      standardized_low = gettext("Beta, lower"),
      standardized_high = gettext("Beta, upper"),
      zero_order_r = gettext("Zero-order r"),
      partial_r = gettext("Partial r"),
      part_r = gettext("Part r")
    ),
    decimals = c(statistic = 2L, vif = 2L, decimals),
    missing = "",
    breaks = c("standardized", "zero_order_r")
  )
}

# Values of the slopes as a vector by model column, with NA for the intercept.
pad_intercept <- function(fit, values) {
  c(if (fit$schema$intercept) NA_real_, values)
}

# By model column: the `standardized` coefficient, the `zero_order_r`, the
# standard `deviations` and the `monomials`. The first two are NA for the
# intercept.
standardize_columns <- function(fit) {
  summary <- summarize_model_columns(fit, NULL)
  monomials <- merge_monomials(fit$schema)
  list(
    standardized = replace(
      cpp_standardize_solution(get_current_solution(fit), monomials),
      fit$assign == 0L,
      NA
    ),
    zero_order_r = pad_intercept(fit, summary$correlations[-1L, 1L]),
    deviations = pad_intercept(fit, summary$deviations[-1L]),
    response_deviation = summary$deviations[1L],
    monomials = monomials,
    has_products = any(lengths(monomials) > 1L)
  )
}

correlate_coefficients <- function(fit) {
  # The signed root of the sum of squares that each column adds to the others.
  norm <- fit$estimates
  norm[!is.na(norm)] <- norm[!is.na(norm)] /
    cpp_compute_unscaled_errors(get_solution(fit))
  statistics <- fit$statistics
  is_defined <- has_capability(fit, "unrestricted") && statistics$total_norm > 0
  norm[find_constant_columns(fit) | !is_defined] <- NA
  partial <- sign(norm) / sqrt(1 + (statistics$residual_norm / norm)^2)
  list(
    partial_r = replace(partial, is.nan(partial), NA),
    part_r = norm / statistics$total_norm
  )
}

# Which model columns are the intercept, or sum to a constant in its place.
find_constant_columns <- function(fit) {
  is_implicit <- fit$statistics$centred && !has_constant(fit)
  fit$assign %in%
    c(0L, which(spans_constant(fit) & !fit$schema$intercept)) |
    is_implicit
}

compute_column_inflation <- function(fit) {
  result <- cpp_compute_variance_inflation(
    get_solution(fit),
    as.list(get_augmented_indices(fit)[fit$assign > 0L]),
    has_constant(fit),
    get_workers(gettext("Measuring collinearity"))
  )
  factors <- pad_intercept(fit, exp(result$log_factor))
  replace(factors, find_constant_columns(fit), NA)
}
