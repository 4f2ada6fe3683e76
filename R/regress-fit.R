#' Least squares on a design matrix
#'
#' Runs the estimator of [regress()] on a matrix. It accepts no formula and no
#' missing values. As in [lm.fit()], `x` is used as given: add a column of ones
#' for an intercept.
#'
#' @param x A numeric matrix with a column per coefficient, at most 10,000.
#' @param y A numeric vector, the response, or a matrix with a column per
#'   response.
#' @param weights A numeric vector of precisions (inverse variances), 0 or more,
#'   or `NULL`.
#' @return A list with `coefficients` (`NA` where aliased), `std_errors`,
#'   `residuals`, `fitted.values`, `rank` and `df.residual`. If `y` has several
#'   columns, the first four are matrices with a column per response.
#' @concept design matrix
#' @concept model matrix
#' @concept OLS
#' @concept lm.fit
#' @examples
#' x <- cbind(intercept = 1, speed = cars$speed)
#' regress_fit(x, cars$dist)[c("coefficients", "std_errors")]
#' @export
regress_fit <- function(x, y, weights = NULL) {
  caller <- parent.frame()
  x <- if (!missing(x)) clean_column(x)
  y <- if (!missing(y)) clean_column(y)
  check_argument(
    is_numbers(x) && length(dim(x)) <= 2L && NROW(x) > 0L,
    x,
    "x",
    gettext("a numeric matrix with at least one row"),
    gettext("For a data frame, use `regress()`.")
  )
  check_series_times(list(x = x, y = y))
  count <- NROW(x)
  check_argument(
    is_numbers(y) && length(dim(y)) <= 2L && NROW(y) == count && NCOL(y) > 0L,
    y,
    "y",
    gettextf("%s numbers, one per row of `x`", format_integer(count))
  )
  check_width(NCOL(x) - 1L, "x")
  weights <- check_weights(
    clean_column(force_argument(weights, substitute(weights), caller)),
    "weights",
    NULL,
    seq_len(count)
  )
  cases <- if (is.null(weights)) count else sum(weights != 0, na.rm = TRUE)
  check_rows_left(new_row_counts(count, cases), NULL)
  design <- build_matrix_design(x, y, weights, cases)
  is_matrix <- NCOL(y) > 1L
  result <- cpp_estimate(
    design,
    if (!is_matrix) names(y),
    NULL,
    FALSE,
    get_workers()
  )
  names <- colnames(x) %||% sprintf("x%d", seq_len(NCOL(x)))
  fit <- if (!is.null(result)) read_estimates(result, names, weights %||% 1)
  if (is_matrix && !is.null(fit)) {
    result <- estimate_responses(fit, design, rownames(y))
    fit[names(result)] <- result
  }
  if (is.null(result)) {
    supplied <- list(x = x, y = y, weights = weights %||% 1)
    non_finite <- setNames(
      cpp_find_non_finite_rows(supplied, get_workers()),
      names(supplied)
    )
    fail(
      "not_finite",
      gettextf(
        "Values are missing or infinite in %s.",
        name_dropped(non_finite[lengths(non_finite) > 0L], seq_len(count))
      ),
      gettext(
        "Remove those rows, or use `regress()`, which drops missing values."
      )
    )
  }
  check_residual_df(fit, cases)
  estimates <- c("coefficients", "std_errors", "residuals", "fitted.values")
  fit[c(estimates, "rank", "df.residual")]
}
