# lmtest's default methods, with the degrees of freedom of the fit's own tests.
# nolint start: object_name_linter.

#' @exportS3Method lmtest::coeftest
coeftest.leastsq <- function(x, vcov. = NULL, df = NULL, ...) {
  x <- migrate_fit(x)
  covariance <- select_lmtest_covariance(x, vcov.)
  df <- df %||% select_lmtest_df(x, vcov.)
  table <- lmtest::coeftest.default(x, covariance, df, ...)
  # A coefficient that a restriction or an exact fit fixes has no test.
  table[table[, 2L] %in% 0, 3:4] <- NA
  table
}

#' @exportS3Method lmtest::coefci
coefci.leastsq <- function(
  x,
  parm = NULL,
  level = 0.95,
  vcov. = NULL,
  df = NULL,
  ...
) {
  x <- migrate_fit(x)
  # lmtest looks the coefficients up by name, even if `parm` has indices.
  names <- names(x$coefficients)
  requested <- if (is.numeric(parm)) names[parm] else parm %||% names
  check_unique_names(requested, names, function(name) {
    gettext("Rename one of the columns, or use `confint()` with an index.")
  })
  if (has_satterthwaite_df(x) && is.null(vcov. %||% df)) {
    # lmtest takes one number as `df`.
    return(confint(x, requested, level))
  }
  covariance <- select_lmtest_covariance(x, vcov.)
  df <- df %||% get_test_df(x)
  lmtest::coefci.default(x, parm, level, covariance, df, ...)
}
# nolint end

# lmtest reads only the diagonal. The fit's standard errors are NA where a
# robust variance is numerically 0, and vcov() has the rounding error there.
select_lmtest_covariance <- function(fit, supplied) {
  wrap_vcov_function(supplied) %||% `diag<-`(vcov(fit), fit$std_errors^2)
}

# One NA would make lmtest use the normal distribution for every coefficient.
select_lmtest_df <- function(fit, supplied) {
  df <- if (is.null(supplied)) get_coefficient_df(fit) else NA
  replace(df, is.na(df), get_test_df(fit))
}
