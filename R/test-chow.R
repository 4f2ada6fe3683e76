#' The Chow test of structural change
#'
#' Tests whether the coefficients are the same in all regimes (periods or groups
#' of rows). The alternative hypothesis is that each regime has its own
#' coefficients. The degrees of freedom use the rank of each regime's model
#' matrix, so a regime may have fewer rows than coefficients. The classical test
#' assumes that all regimes have the same error variance. A fit with a robust
#' covariance gives a Wald test, which does not assume this. The Wald test needs
#' more cases than coefficients in each regime, and with clusters it needs
#' several clusters in each regime. It is limited to 1,000 coefficients over all
#' regimes. The classical test has no limit.
#'
#' @section A break at an unknown date:
#' Without `by`, the result is the sup-F (Quandt) test. Its statistic is the
#' largest Chow F over all candidate dates. Before and after a candidate date,
#' there must be at least 15% of the rows, and more rows than coefficients.
#' Dates are the fit's `time`, or else the row numbers. All units of a panel
#' have the same break date. The fit must have the classical covariance.
#'
#' The p-value is adjusted for the search. It is from the limiting distribution
#' of Andrews (1993), corrected for the residual degrees of freedom and the
#' number of dates. It assumes independent errors and predictors without a
#' trend. strucchange reports F times the number of coefficients.
#'
#' The result also has `break_time`, the first date of the second regime, and
#' `candidates`, a data frame of F by date. `plot()` draws it.
#'
#' @concept structural break
#' @concept Quandt likelihood ratio test
#' @inheritParams test_hypothesis
#' @param by A one-sided formula whose value labels each row's regime, such as
#'   `~ year >= 1982` or `~ region`. It may use any column of the fitted data.
#'   It can also be a column's name, or a vector with a label per row.
#' @return An `htest`, as from [test_hypothesis()], with `coefficients`, a
#'   matrix with a column per regime; `regimes`, their headings; and `n`, each
#'   regime's number of cases.
#' @concept parameter stability
#' @concept change point
#' @concept sup-F test
#' @concept QLR test
#' @examples
#' fit <- regress(Employed ~ GNP, longley)
#' chow_test(fit, by = ~ Year >= 1955)
#'
#' unknown <- chow_test(regress(Nile ~ 1))
#' unknown
#' plot(unknown)
#' @export
chow_test <- function(fit, by, alpha = 0.05) {
  fit <- check_fit(fit)
  check_probability(alpha, "alpha")
  purpose <- gettext("The Chow test")
  require_capability(fit, c("unrestricted", direct_ols, "unabsorbed"), purpose)
  model_data <- get_model_data(fit, purpose)
  if (!is.null(model_data$selection)) {
    model_data <- copy_rows(model_data, model_data$selection)
  }
  if (missing(by)) {
    return(test_unknown_break(fit, model_data, alpha))
  }
  by <- get_supplied_value(by, "by", "~ year >= 1982")
  if (is.character(by) && length(by) == 1L) {
    by <- as.formula(call("~", as.name(by)), parent.frame())
  }
  if (is.atomic(by) && length(by) > 1L) {
    regime <- find_regimes(fit, take_fitted_rows(clean_column(by), fit), "by")
    method <- gettext("Chow test")
  } else {
    labels <- evaluate_by(fit, by)
    regime <- find_regimes(fit, labels, deparse_variable(by[[2L]]))
    method <- gettextf("Chow test, by %s", deparse_variable(by[[2L]]))
  }
  is_classical <- has_capability(fit, "classical")
  if (!is_classical) {
    check_robust_chow_size(fit, nlevels(regime))
  }
  regimes <- fit_regimes(fit, model_data, regime)
  comparison <- if (is_classical) {
    compare_regimes_classical(fit, regimes)
  } else {
    compare_regimes_robust(fit, model_data, regime)
  }
  separate <- comparison$separate
  if (separate$rank <= fit$rank) {
    fail(
      "regimes",
      gettext("The model already gives each regime its own coefficients."),
      gettext("Test the model without the terms that involve `by`.")
    )
  }
  error_df <- compute_joint_df(separate, list(comparison$directions))
  test <- new_f_test(
    if (is.finite(comparison$statistic)) comparison$statistic else NA_real_,
    c(separate$rank - fit$rank, error_df),
    alpha,
    method,
    gettextf("the %d regimes have the same coefficients", nlevels(regime)),
    gettext("at least one coefficient differs"),
    separate
  )
  test$n <- vapply(regimes, `[[`, 1, "n")
  test$coefficients <- matrix(
    pull_field(regimes, "coefficients"),
    ncol = nlevels(regime)
  )
  dimnames(test$coefficients) <- list(fit$schema$names, levels(regime))
  test$regimes <- label_regimes(levels(regime), if (is.call(by)) by[[2L]])
  if (!is_classical) {
    return(set_working(test, "wald"))
  }
  sse <- pull_field(regimes, "residual_norm")^2
  pooled <- fit$statistics$residual_norm^2
  set_working(test, "sums", sse = c(pooled, sum(sse)), regimes = sse)
}

# A heading for each of the `levels` of the expression `by`, which is NULL if
# the labels were supplied as a vector.
label_regimes <- function(levels, by) {
  while (get_call_name(by) %in% c("(", "I", "factor") && length(by) == 2L) {
    by <- by[[2L]]
  }
  name <- if (is.null(by)) "by" else deparse_variable(by)
  if (!identical(levels, c("FALSE", "TRUE"))) {
    is_numeric <- !anyNA(suppressWarnings(as.numeric(levels)))
    return(if (is_numeric && !is.null(by)) paste(name, "=", levels) else levels)
  }
  operators <- c("<", "<=", "==", "!=", ">", ">=")
  index <- match(get_call_name(by), operators)
  if (is.na(index)) {
    return(c(gettextf("%s: no", name), gettextf("%s: yes", name)))
  }
  # The negation of each operator is at the mirrored index.
  relations <- sub("==", "=", operators[c(7L - index, index)], fixed = TRUE)
  paste(deparse_variable(by[[2L]]), relations, deparse_variable(by[[3L]]))
}

# The Wald test needs the covariance of all regimes' coefficients, whose cost is
# cubic in their number.
check_robust_chow_size <- function(fit, regime_count, max_columns = 1000L) {
  column_count <- length(fit$schema$names) * as.double(regime_count)
  if (column_count > max_columns) {
    fail(
      "too_many_columns",
      gettextf(
        "%s regimes have %s coefficients. A robust Chow test allows %s.",
        format_integer(regime_count),
        format_integer(column_count),
        format_integer(max_columns)
      ),
      gettext("Use fewer regimes, or the fit without `vcov`.")
    )
  }
}

evaluate_by <- function(fit, by) {
  expected <- gettext("a one-sided formula such as `~ year >= 1982`")
  check_argument(
    is_one_sided_formula(by),
    by,
    "by",
    expected
  )
  if (get_call_name(by[[2L]]) %in% c("+", "*", "-", ":")) {
    hint <- gettext(
      "For every combination of two columns, write `~ interaction(a, b)`."
    )
    fail_argument(deparse1(by[[2L]]), "by", gettext("one label per row"), hint)
  }
  if (has_timed_shift(by, fit)) {
    data <- get_fitted_data(fit)
    time <- restore_time_index(fit, by, data)
    value <- evaluate_timed_argument(
      by[[2L]],
      environment(by),
      "by",
      data,
      time
    )
    return(take_fitted_rows(value, fit))
  }
  data <- get_fitted_columns(fit, find_free_names(by[[2L]]), environment(by))
  value <- evaluate_argument(rlang::as_quosure(by), "by", data, environment(by))
  # As in `~ d$year`. A `subset` may reorder the rows and keep their number.
  is_external <- length(data) == 0L || NROW(value) != length(fit$residuals)
  if (is_external) take_fitted_rows(value, fit) else value
}

# Each fitted row's regime, as a factor.
find_regimes <- function(fit, value, name) {
  regime <- as_group_factor(value, name, fit)
  counts <- cpp_count_codes(regime, nlevels(regime), find_counted_rows(fit))
  is_used <- counts > 0L
  if (sum(is_used) < 2L || sum(is_used) > count_cases(fit) / 2 + 1) {
    fail(
      "regimes",
      gettextf(
        "%s gives %s for %s.",
        mark_code(name),
        name_count(sum(is_used), \(k) ngettext(k, "%s regime", "%s regimes")),
        name_count(count_cases(fit), \(k) ngettext(k, "%s case", "%s cases"))
      ),
      gettext(
        "It must give a small number of groups, at least 2, as in `~ year >= 1982`." # nolint: line_length_linter.
      )
    )
  }
  # Rows of weight 0 may be in any regime.
  codes <- pmax.int(1L, cumsum(is_used))[regime]
  structure(codes, levels = levels(regime)[is_used], class = "factor")
}

# For each regime, its number of cases `n` and the results of its own fit.
# `extra_norm` is the distance between its fitted values and those of `fit`.
fit_regimes <- function(fit, model_data, regime) {
  pooled_design <- build_design(fit$schema, model_data)
  copies <- count_row_cases(fit)
  threads <- get_workers()
  fit_regime <- function(rows, label) {
    cases <- as.double(if (is.null(copies)) length(rows) else sum(copies[rows]))
    design <- pooled_design
    design[c("rows", "selection", "cases")] <- list(length(rows), rows, cases)
    result <- cpp_estimate(design, NULL, NULL, FALSE, threads)
    report <- result$report
    if (!has_capability(fit, "classical")) {
      counted <- if (is.null(copies)) rows else rows[copies[rows] > 0]
      check_robust_regime(fit, counted, label, cases - report$rank)
    }
    differences <- sqrt(model_data$weights[rows] %||% 1) *
      (fit$residuals[rows] - result$residuals)
    c(
      report[c("coefficients", "rank")],
      n = cases,
      residual_norm = report$statistics$residual_norm,
      extra_norm = compute_norm(differences)
    )
  }
  Map(fit_regime, split.default(seq_along(regime), regime), levels(regime))
}

# The Euclidean norm, without overflow.
compute_norm <- function(x) norm(as.matrix(x), "F")

# A robust covariance estimates each regime's variance from its own residuals.
# If they cannot show it, the estimate is 0 and the test finds a false break.
check_robust_regime <- function(fit, rows, label, residual_df) {
  is_constant <- function(codes) all(codes[rows] == codes[rows[1L]])
  template <- if (residual_df <= 0) {
    gettext("Regime %s does not have more cases than coefficients.")
  } else if (any(vapply(fit$covariance$groups, is_constant, NA))) {
    gettext("Regime %s has only one cluster.")
  }
  if (!is.null(template)) {
    fail(
      "regimes",
      sprintf(template, quote_text(label)),
      gettext("A robust covariance cannot estimate its variance."),
      gettext("Use larger regimes, or the fit without `vcov`.")
    )
  }
}

# This and the next give the F `statistic`, and the model with `separate`
# coefficients. Here only its rank and residual norm are computed.
compare_regimes_classical <- function(fit, regimes) {
  separate <- fit
  separate$rank <- sum(pull_field(regimes, "rank"))
  separate$df.residual <- count_cases(fit) - separate$rank
  residual_norm <- compute_norm(pull_field(regimes, "residual_norm"))
  separate$statistics$residual_norm <- residual_norm
  ratio <- (compute_norm(pull_field(regimes, "extra_norm")) / residual_norm)^2
  statistic <- ratio * separate$df.residual / (separate$rank - fit$rank)
  list(separate = separate, statistic = statistic)
}

# Every term is also multiplied by the regimes' dummies.
compare_regimes_robust <- function(fit, model_data, regime) {
  dummies <- list(levels = levels(regime), contrast = "contr.treatment")
  terms <- c(if (fit$schema$intercept) list(integer()), fit$schema$terms)
  separate <- add_variable(fit, model_data, regime, dummies, terms)
  separate <- apply_covariance(separate, fit$covariance)
  comparison <- cpp_compare_nested(
    get_solution(fit),
    get_solution(separate),
    NULL,
    seq_len(get_response_index(fit) - 1L),
    get_workers()
  )
  c(list(separate = separate), comparison[c("statistic", "directions")])
}
