#' Show the calculation step by step
#'
#' Shows a calculation as a student does it by hand: each formula, the numbers
#' that are substituted, and the result. For a fit, it shows all steps of
#' ordinary least squares (OLS), from the worksheet to the tests and confidence
#' intervals. A simple regression uses the sums of the textbook formulas. Other
#' models use X'X, X'y and the inverse matrix. For a test, it shows the
#' hypotheses, the test statistic, the critical value and the decision.
#'
#' Every number is computed at full precision, and is rounded only for printing.
#' In a knitted document the steps are typeset: see [leastsq-documents].
#'
#' Every sum includes the weights and frequencies. An offset is subtracted from
#' the response, and an aliased column is left out. Robust standard errors are
#' computed from their covariance matrix. If the fit stores no rows, as with
#' [as_summary_data()], the steps start from the totals. A restricted fit, or a
#' fit with more than 100 coefficients, gives an error.
#'
#' @section Sections:
#' | For a fit | Steps |
#' |---|---|
#' | `"worksheet"` | The rows and their totals |
#' | `"first_stage"` | With `instruments`, each first-stage regression |
#' | `"equations"` | The normal equations |
#' | `"coefficients"` | The estimates and the fitted equation |
#' | `"errors"` | s and the standard errors |
#' | `"anova"` | SST = SSR + SSE, and the analysis of variance table |
#' | `"r_squared"` | Coefficient of determination (R-squared), and adjusted |
#' | `"f_test"` | The overall F test |
#' | `"t_tests"` | A t test for each coefficient |
#' | `"intervals"` | A confidence interval for each coefficient |
#' | `"standardized"` | The standardized slopes |
#' | `"prediction"` | With `newdata`, each prediction and its intervals |
#'
#' A section that the fit does not have, such as the F test of a model without
#' slopes, is left out. The sections of a test are `"hypotheses"`, `"statistic"`
#' and `"decision"`.
#'
#' With `instruments`, the normal equations are those of the second stage, and
#' the sections that split the total sum of squares are left out.
#'
#' @param fit A fit from [regress()]. Or a test: a result of
#'   [test_hypothesis()], [chow_test()], [f_from_r_squared()],
#'   [test_lack_of_fit()], or [anova()][anova.leastsq()] with several fits.
#' @param newdata A data frame of rows to predict, or `NULL`.
#' @param interval A character vector: `"confidence"` for the mean response,
#'   `"prediction"` for new cases, or both.
#' @param mean_of An integer vector, with one value or one per row of `newdata`.
#'   Above 1, it adds the interval for the mean of this many new cases.
#' @param sections A character vector: the sections to show. The default is all.
#' @param level A number between 0 and 1, the confidence level. Tests are at the
#'   significance level `1 - level`, except for those that have their own
#'   `alpha`.
#' @param weights A numeric vector or one-sided formula: the weights of the new
#'   cases, as in [predict()][predict.leastsq()].
#' @param rows An integer: the maximum number of rows to list. For longer data,
#'   the first and last rows are listed, with the totals of all rows. It also
#'   limits `newdata`.
#' @param x A result of `show_work()`.
#' @param digits An integer, the number of significant digits.
#' @param ... Ignored.
#' @return For a fit, a list of class `leastsq_work`: the `worksheet`, a matrix
#'   of the listed rows; its `totals` over all rows; `xtx`, `xty` and `yty`, the
#'   (weighted) cross-products; the `inverse` of `xtx`; the `fit`; and with
#'   `newdata`, the numbers of its `prediction`. For a test, a list of class
#'   `leastsq_test_work` with the `tests`.
#' @family teaching tools
#' @concept answer key
#' @concept hand calculation
#' @concept worked solution
#' @concept step-by-step solution
#' @concept normal equations
#' @concept matrix form
#' @concept OLS formulas
#' @concept worksheet
#' @examples
#' fit <- regress(sales ~ ads, toy_sales)
#' work <- show_work(fit)
#' work
#' work$totals
#' show_work(fit, data.frame(ads = 4), mean_of = 3, sections = "prediction")
#' show_work(test_hypothesis(fit, "ads = 1", alternative = "less"))
#'
#' plane <- regress(y ~ x1 + x2, districts)
#' show_work(plane, sections = c("anova", "r_squared", "f_test"))
#' show_work(anova(regress(y ~ x1, districts), plane))
#' @export
show_work <- function(
  fit,
  newdata = NULL,
  interval = c("confidence", "prediction"),
  mean_of = 1,
  sections = NULL,
  level = 0.95,
  weights = NULL,
  rows = 12
) {
  check_probability(level, "level")
  supplied <- names(match.call())[-1L]
  if (!missing(fit) && inherits(fit, c("htest", "anova"))) {
    allowed <- c("fit", "sections", if (inherits(fit, "anova")) "level")
    for (name in setdiff(supplied, allowed)) {
      fail(
        "argument",
        gettextf("`%s` does not apply to the steps of this test.", name),
        if (name == "level") gettext("Give `alpha` to the test itself.")
      )
    }
    return(new_test_work(fit, sections, level))
  }
  fit <- migrate_fit(fit)
  # In version 0.1.0, `rows` was the second argument.
  if (is_number(newdata) && !"newdata" %in% names(sys.call())) {
    rows <- newdata
    newdata <- NULL
  }
  check_integer(rows, "rows", 2)
  check_work_supported(fit)
  matched <- match_choices(sections, "sections", names(list_work_sections(fit)))
  work <- compute_work(fit, rows)
  if (!has_capability(fit, "uninstrumented")) {
    work <- add_two_stage_work(work, rows)
  }
  work[c("sections", "level")] <- list(matched, level)
  is_predicted <- any(c("interval", "mean_of", "weights") %in% supplied) ||
    (!is.null(sections) && "prediction" %in% matched)
  if (is_predicted || !is.null(newdata)) {
    expected <- gettext("a data frame of the rows to predict")
    check_argument(!is.null(newdata), newdata, "newdata", expected)
    weights <- get_supplied_value(weights, "weights", "~ w")
    work$prediction <-
      compute_prediction_work(fit, newdata, interval, mean_of, weights, rows)
    work$sections <- union(matched, "prediction")
  }
  work
}

compute_work <- function(fit, rows) {
  kept <- which(!is.na(fit$estimates))
  names <- fit$schema$names[kept]
  # The constant, the estimated columns and the response.
  augmented <- c(1L, kept + !fit$schema$intercept, get_response_index(fit))
  sums <- compute_cross_products(get_moments(fit), augmented)
  x <- seq_along(kept) + 1L
  y <- length(augmented)
  inverse <- compute_covariance(fit, unscaled = TRUE)[kept, kept, drop = FALSE]
  work <- list(
    xtx = `dimnames<-`(sums[x, x, drop = FALSE], list(names, names)),
    xty = `names<-`(sums[x, y], names),
    yty = sums[y, y],
    inverse = zap_off_diagonal(inverse),
    fit = fit
  )
  sheet <- build_worksheet(unclass(fit), augmented, sums, rows)
  `class<-`(c(sheet, work), "leastsq_work")
}

check_work_supported <- function(fit) {
  required <- setdiff(capability_sets$ols, "uninstrumented")
  require_capability(fit, required, "`show_work()`")
  if (!has_capability(fit, "unrestricted")) {
    fail(
      "restricted",
      gettext(
        "Restricted estimates do not solve the ordinary normal equations."
      ),
      gettext(
        "Use a fit without `restrict`, or substitute the restrictions into the formula." # nolint: line_length_linter.
      )
    )
  }
  p <- fit$rank
  if (p == 0L || p > 100L) {
    fail(
      "work_size",
      gettextf("The steps can be shown for 1 to 100 coefficients, not %d.", p),
      gettext("Use a model of that size.")
    )
  }
}

compute_cross_products <- function(moments, augmented) {
  scale <- moments$scale[augmented]
  scaled <- moments$sums[augmented, augmented, 1L]
  sums <- scaled / scale / rep(scale, each = length(scale))
  if (!all(is.finite(c(sums, 1 / diag(sums)[diag(scaled) > 0])))) {
    fail(
      "work_range",
      gettext("The sums of squares are too large or too small to represent."),
      gettext("Rescale the columns, for example from units to millions.")
    )
  }
  zap_off_diagonal(sums)
}

# An entry of a symmetric matrix that is only the rounding error of 0, such as
# the sum of a centred column, becomes 0.
zap_off_diagonal <- function(x) {
  replace(x, abs(x) < 1e-14 * tcrossprod(sqrt(abs(diag(x)))), 0)
}

is_line <- function(fit) {
  fit$schema$intercept &&
    fit$rank == 2L &&
    has_capability(fit, "uninstrumented")
}

is_weighted <- function(fit) !is.null(note_weights(fit))

# Each column is the weight times two augmented columns, so its total is a
# moment. Of more than `limit` rows with weight, the middle ones are `skipped`.
build_worksheet <- function(fit, augmented, sums, limit) {
  y <- length(augmented)
  if (is_line(fit)) {
    left <- c(x = 3L, y = 4L, "x^2" = 3L, "y^2" = 4L, xy = 3L)
    right <- c(1L, 1L, 3L, 4L, 4L)
  } else {
    names <- c(fit$schema$names[!is.na(fit$estimates)], label_response(fit))
    left <- `names<-`(2:y, names)[2:y > 1L + fit$schema$intercept]
    right <- rep(1L, length(left))
  }
  totals <- sums[cbind(left, right)]
  rows <- find_counted_rows(fit)
  skipped <- max(0L, length(rows) - limit)
  if (skipped > 0L) {
    rows <- rows[seq_len(limit) + skipped * (seq_len(limit) > (limit + 1) / 2)]
  }
  values <- matrix(0, 0L, y)
  if (has_capability(fit, "rows")) {
    model_data <- select_fitted_rows(fit, rows)
    values <- build_augmented_rows(fit, model_data)[, augmented, drop = FALSE]
    rownames(values) <- model_data$row_names[rows]
  }
  sheet <- values[, left, drop = FALSE] * values[, right, drop = FALSE]
  colnames(sheet) <- names(left)
  if (is_weighted(fit)) {
    w <- as.double(get_row_weights(fit)[rows])
    unweighted <- sheet[, right == 1L, drop = FALSE]
    colnames(sheet) <- paste0("w", names(left))
    sheet <- cbind(unweighted, w, w * sheet[, is_line(fit), drop = FALSE])
    totals <- c(rep(NA, ncol(unweighted)), sums[1L, 1L], totals[is_line(fit)])
  }
  names(totals) <- colnames(sheet)
  list(worksheet = sheet, totals = totals, skipped = skipped)
}

# The constant, the model's other columns and the net response, on some rows.
build_augmented_rows <- function(fit, model_data) {
  cpp_build_model_matrix(
    build_design(fit$schema, model_data),
    TRUE,
    get_workers()
  )
}
