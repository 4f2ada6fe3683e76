#' Regression output: coefficients, t tests, R-squared and the F test
#'
#' `print()` shows the fitted equation, the rows used and dropped, and the notes
#' that are needed to interpret the coefficients. `summary()` adds their
#' standard errors and t tests, the residual standard error s, R-squared, the
#' overall F test and the analysis of variance.
#'
#' R-squared (the coefficient of determination) is the proportion of the
#' variation about the mean that the model explains. This applies if the model
#' has an intercept, or if a linear combination of its columns is constant, as
#' in `y ~ 0 + g`. Otherwise R-squared is uncentred, and the output says so.
#' With an offset, it is that of the response minus the offset. Predicted
#' R-squared uses the error in predicting each case from the other cases
#' (PRESS). It is printed unless the fit is large or a case has leverage 1. It
#' is not printed after [stepwise()] or [best_model()]: the selection used every
#' case, so the value would be too high.
#'
#' @param object,x A fit from [regress()], or for `print()` its summary.
#' @param correlation A flag: include the correlations of the estimates?
#' @param digits An integer: the significant digits, or `NULL` for the default.
#' @param ... Must be empty, except in `print()`.
#' @return `summary()` returns a list with the fields of [summary.lm()]:
#'   `coefficients`, `sigma`, `df`, `r.squared`, `adj.r.squared`, `fstatistic`,
#'   `cov.unscaled`, `aliased`, `residuals`, `weights`, `na.action`, `call` and
#'   `terms`. It also has `press`, the sum of the squared errors in predicting
#'   each case from the others, and `predicted_r_squared`. Both are `NA` if a
#'   case has leverage 1, or if the fit is not least squares on stored rows.
#'   With `absorb` it has `within.r.squared`, and the F test of the effects as
#'   `effects_test`. For a robust fit of over 100,000 rows, that test is
#'   computed only when the summary is printed.
#' @section What a saved summary contains:
#' The only fields with a value for each row are the `residuals` and `weights`,
#' and the row names of those and of `na.action`. To share it without them, set
#' those three fields to `NULL`. The printed output does not change. It has no
#' values of the response or predictors, but it has their sums and
#' cross-products, and the formula's constants and levels (see [regress()]). For
#' a fit of more than about 1,000 rows, `press` and `predicted_r_squared` are
#' computed from the fit each time that you read them with `$`, `[` or `[[`. In
#' a saved summary of such a fit they are `NA`.
#' @concept coefficient of determination
#' @concept R-squared
#' @concept R2
#' @concept adjusted R-squared
#' @concept predicted R-squared
#' @concept PRESS
#' @concept t test
#' @concept overall F test
#' @concept p-value
#' @concept standard error
#' @concept standard error of the estimate
#' @concept residual standard error
#' @concept regression table
#' @concept R squared
#' @concept multiple correlation
#' @concept root MSE
#' @concept degrees of freedom
#' @examples
#' fit <- regress(dist ~ speed, cars)
#' fit
#' summary(fit)
#' summary(fit)$r.squared
#' summary(fit)$press
#' @export
summary.leastsq <- function(object, correlation = FALSE, ...) {
  fit <- check_fit(object, "object")
  check_dots(
    ...,
    allow = "symbolic.cor",
    hints = c(
      list_covariance_hints(c("robust", "vcov", "cluster", "se")),
      digits = gettext("Write `print(summary(fit), digits = 3)`.")
    )
  )
  statistics <- fit$statistics
  aliased <- is.na(fit$estimates)
  unscaled <- compute_covariance(fit, unscaled = TRUE)
  df <- get_overall_df(fit)
  if (has_satterthwaite_df(fit)) {
    fit$covariance$overall_df <- df
  }
  table <- unlist(
    compute_t_tests(fit$coefficients, fit$std_errors, get_coefficient_df(fit)),
    FALSE,
    FALSE
  )
  dim(table) <- c(length(aliased), 4L)
  dimnames(table) <- list(
    names(aliased),
    c("Estimate", "Std. Error", "t value", "Pr(>|t|)")
  )
  if (any(aliased)) {
    unscaled <- unscaled[!aliased, !aliased, drop = FALSE]
    table <- table[!aliased, , drop = FALSE]
  }
  result <- list(
    call = fit$call,
    terms = fit$terms,
    residuals = compute_pearson_residuals(fit),
    coefficients = table,
    aliased = aliased,
    sigma = statistics$sigma,
    df = c(fit$rank, fit$df.residual, length(aliased)),
    r.squared = statistics$r_squared,
    adj.r.squared = statistics$adj_r_squared,
    cov.unscaled = unscaled,
    model = remove_rows(fit)
  )
  result <- add_press_fields(result, fit)
  if (!has_capability(fit, "unabsorbed")) {
    result$within.r.squared <- statistics$within_r_squared
    # Under a robust covariance, the pass over many rows is left to print().
    if (has_capability(fit, "classical") || length(fit$residuals) <= 1e5) {
      result$effects_test <- test_absorbed_effects(fit)
    } else {
      result$effects_session <- new.env(FALSE, emptyenv())
      set_live_state(result$effects_session, list(fit = fit))
    }
  }
  result$weights <- fit$weights
  if (statistics$model_df > 0) {
    result$fstatistic <- c(
      value = statistics$f_statistic,
      numdf = statistics$model_df,
      dendf = df
    )
  }
  if (!missing(correlation) && check_flag(correlation, "correlation")) {
    result$correlation <- compute_estimate_correlations(fit)
  }
  result$na.action <- fit$na.action
  class(result) <- c(
    "summary.leastsq",
    if (inherits(object, "lm")) "summary.lm"
  )
  result
}

#' @export
vcov.summary.leastsq <- function(object, ...) vcov(object$model, ...)

#' @rdname summary.leastsq
#' @export
print.summary.leastsq <- function(x, digits = NULL, ...) {
  digits <- resolve_digits(digits)
  fit <- check_fit(x$model)
  table <- matrix(NA_real_, length(x$aliased), 4L)
  table[!x$aliased, ] <- x$coefficients
  table[zap_small_coefficients(fit) == 0, 1L] <- 0
  format_estimates <- function(values) {
    replace(format_mixed(values, digits), is.na(values), "NA")
  }
  columns <- list(
    " " = names(x$aliased),
    Estimate = format_estimates(table[, 1L]),
    "Std. Error" = format_estimates(table[, 2L]),
    t = format_column(round(table[, 3L], 2L), 15L),
    "Pr(>|t|)" = format_p(table[, 4L])
  )
  df <- format_column(round(get_coefficient_df(fit), 2L), 15L)
  columns <- append(columns, list_df_column(fit, df), 3L)
  names(columns)[names(columns) == "df"] <- gettext("df")
  names(columns)[names(columns) == "t"] <- gettext("t value")
  writeLines(c(
    format_fit_title(fit),
    "",
    format_table(columns),
    "",
    format_goodness_of_fit(fit, get_predicted_r_squared(x), digits),
    describe_effects_test(fit, get_effects_test(x), digits),
    "",
    if (has_capability(fit, "uninstrumented")) {
      c(
        if (!has_capability(fit, "unabsorbed")) {
          gettext("Sums of squares within the effects:")
        },
        format_anova_table(anova_table(migrate_fit(x$model)), digits),
        ""
      )
    },
    wrap_text(collect_notes(fit))
  ))
  if (!is.null(x$correlation)) {
    writeLines(c("", gettext("Correlation of the estimates:")))
    writeLines(format_grid(round(x$correlation, 2L), 2L))
  }
  invisible(x)
}

get_effects_test <- function(summary) {
  fit <- get_scope_state(.subset2(summary, "effects_session"))$fit
  if (is.null(fit)) {
    .subset2(summary, "effects_test")
  } else {
    test_absorbed_effects(fit)
  }
}

format_goodness_of_fit <- function(fit, predicted_r_squared, digits) {
  statistics <- fit$statistics
  # Enough digits to tell a close fit from a perfect one.
  format_share <- function(value) {
    nines <- if (isTRUE(value < 1)) floor(-log10(1 - max(value, 0))) else 0
    format_number(value, min(15, max(digits, nines + 2)))
  }
  df <- fit$df.residual
  c(
    sprintf(
      ngettext(
        min(df, 2),
        "s = %s on %s degree of freedom",
        "s = %s on %s degrees of freedom"
      ),
      format_number(statistics$sigma, digits),
      format_integer(df)
    ),
    fill_lines(c(
      sprintf(
        if (statistics$centred || !has_capability(fit, "unabsorbed")) {
          gettext("R-squared = %s,")
        } else {
          gettext("Uncentred R-squared = %s,")
        },
        format_share(statistics$r_squared)
      ),
      gettextf(
        "adjusted R-squared = %s",
        format_share(statistics$adj_r_squared)
      )
    )),
    gettextf(
      "Within R-squared = %s",
      format_share(statistics$within_r_squared)
    ),
    gettextf("Predicted R-squared = %s", format_share(predicted_r_squared)),
    describe_overall_test(fit, digits)
  )
}

describe_overall_test <- function(fit, digits) {
  statistic <- fit$statistics$f_statistic
  model_df <- fit$statistics$model_df
  if (isTRUE(model_df > fit$covariance$df)) {
    gettext("No overall F: it needs more clusters than slopes.")
  } else if (!is.na(statistic)) {
    test <- gettextf(
      "%s = %s on %s and %s degrees of freedom, p-value %s",
      if (has_capability(fit, c("classical", "uninstrumented"))) {
        "F"
      } else {
        gettext("Wald F")
      },
      format_number(statistic, digits),
      format_integer(model_df),
      format_df(get_overall_df(fit)),
      format_p(compute_f_p_value(statistic, model_df, fit))
    )
    c(test, describe_f_distribution(fit, model_df))
  } else if (model_df > 0 && !is.null(fit$covariance$na_reason)) {
    gettext("No overall F: the covariance of the slopes cannot be estimated.")
  }
}
