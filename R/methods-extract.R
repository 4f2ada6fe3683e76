# Methods that extract a fit's estimates, statistics and values by row.

#' Confidence intervals, residuals, fitted values and other parts of a fit
#'
#' The usual functions work on a fit as they do on an [lm()]. These include
#' [coef()], [df.residual()], [AIC()], [BIC()] and [terms()].
#'
#' `vcov()` and `confint()` use the covariance that was chosen at the fit.
#' `nobs()` counts the cases: rows of positive weight, with their frequencies.
#' `update()` fits the model again to the current data, and reports if the data
#' has changed since the fit. A saved fit whose data is unavailable is updated
#' on the rows and columns that it stores. A literal logical `subset` with one
#' value per fitted row, as lmtest passes, selects among the fitted rows.
#'
#' @param object,x,formula A fit from [regress()].
#' @param complete A flag: include aliased coefficients, as `NA`?
#' @param parm A character or numeric vector: the coefficients to give.
#' @param level A number between 0 and 1, the confidence level.
#' @param adjust A string: `"none"`, or for intervals with the simultaneous
#'   confidence level `level`, `"bonferroni"` or `"scheffe"`. The level applies
#'   to all the estimated coefficients in `parm` together. Scheffe's multiplier
#'   is also valid for all their linear combinations.
#' @param method A string: `"wald"` for the usual t intervals, or
#'   `"anderson-rubin"` for a fit with [instruments][leastsq-instruments].
#' @param type A string. `"response"` and `"working"` are the ordinary
#'   residuals; `"pearson"` and `"deviance"` are multiplied by the square root
#'   of the weights; `"partial"` adds each term's contribution.
#' @param REML A flag: give the restricted likelihood?
#' @param formula. A formula that changes the model, as in `. ~ . + z`.
#' @param evaluate A flag: `TRUE` fits the model, and `FALSE` only returns the
#'   call. The function of that call is [regress()] bound to the fit, so
#'   unchanged arguments such as `data` have the same values in whichever
#'   environment the call is evaluated.
#' @param ... For `update()`, arguments of [regress()] to change. For
#'   `model.frame()` and `model.matrix()`, `data` and `na.action` for new rows.
#' @return What the function returns for an `lm`.
#' @concept confidence interval
#' @concept covariance matrix
#' @concept residuals
#' @concept fitted values
#' @concept residual standard error
#' @concept standard error of the estimate
#' @concept residual sum of squares
#' @concept SSE
#' @concept RSS
#' @concept log-likelihood
#' @concept AIC
#' @concept BIC
#' @concept design matrix
#' @concept Bonferroni
#' @concept Scheffe
#' @concept predicted values
#' @examples
#' fit <- regress(mpg ~ wt + hp, mtcars)
#' confint(fit, level = 0.9)
#' confint(fit, c("wt", "hp"), adjust = "bonferroni")
#' sigma(fit)
#' AIC(fit, update(fit, . ~ . - hp))
#' @name leastsq-methods
NULL

# The `hints` of check_dots() for `names` that request a covariance.
list_covariance_hints <- function(names) {
  hint <- gettext(
    "Set the covariance at the fit: `regress(..., vcov = \"HC3\")`."
  )
  setNames(rep(hint, length(names)), names)
}

#' @rdname leastsq-methods
#' @export
vcov.leastsq <- function(object, complete = TRUE, ...) {
  fit <- check_fit(object)
  check_dots(
    ...,
    hints = list_covariance_hints(c("type", "robust", "cluster"))
  )
  kept <- !is.na(fit$estimates) | check_flag(complete, "complete")
  compute_covariance(fit, unscaled = FALSE)[kept, kept, drop = FALSE]
}

#' @rdname leastsq-methods
#' @export
confint.leastsq <- function(
  object,
  parm,
  level = 0.95,
  ...,
  adjust = "none",
  method = "wald"
) {
  fit <- check_fit(object)
  check_dots(
    ...,
    hints = c(
      conf.level = gettext("Write `level`."),
      list_covariance_hints("vcov")
    )
  )
  check_probability(level, "level")
  names <- names(fit$coefficients)
  indices <- match_parm(parm, names)
  if (check_choice(method, "method", c("wald", "anderson-rubin")) != "wald") {
    return(compute_anderson_rubin_set(fit, if (!missing(parm)) indices, level))
  }
  estimates <- fit$coefficients[indices]
  errors <- fit$std_errors[indices]
  adjust <- check_choice(adjust, "adjust", c("none", "bonferroni", "scheffe"))
  count <- sum(errors[!duplicated(indices)] > 0, na.rm = TRUE)
  df <- rep_len(get_coefficient_df(fit), length(names))[indices]
  multiplier <-
    compute_multiplier(fit, adjust, level, df, count, min(count, fit$rank))
  result <- estimates + outer(errors * multiplier, c(-1, 1))
  inform_missing_errors(fit, estimates, errors)
  dimnames(result) <- list(names[indices], name_limits(level))
  name_adjustment(name_covariance(result, fit), adjust)
}

# The column names of a confidence interval: "2.5 %" and "97.5 %".
name_limits <- function(level) {
  tails <- c(1 - level, 1 + level) / 2
  paste(format(100 * tails, trim = TRUE, scientific = FALSE, digits = 3), "%")
}

compute_t_quantile <- function(p, df) qt(p, replace(df, df <= 0, NA))

# The indices in `names` of a `selection` by name or number; NA where invalid.
match_selection <- function(selection, names) {
  if (is.character(selection)) {
    return(match(selection, names))
  }
  tryCatch(seq_along(names)[selection], error = function(error) NA)
}

# Refuses a `requested` name that several of `names` share. Only then is
# `get_remedy(name)` called.
check_unique_names <- function(requested, names, get_remedy) {
  for (name in intersect(requested, names[duplicated(names)])) {
    fail(
      "ambiguous_name",
      gettextf("Several coefficients are called %s.", mark_code(name)),
      get_remedy(name)
    )
  }
}

match_parm <- function(parm, names) {
  if (missing(parm)) {
    return(seq_along(names))
  }
  check_unique_names(parm, names, function(name) {
    indices <- join_list(which(names == name), "or")
    gettextf("Give `parm` as an index: %s.", indices)
  })
  indices <- match_selection(parm, names)
  if (anyNA(indices) || (is.numeric(parm) && any(parm != trunc(parm)))) {
    choices <- join_list(mark_code(names))
    fail(
      "argument",
      gettextf("`parm` must select coefficients, not %s.", join_list(parm)),
      gettextf(
        "The coefficients are %s. For a confidence level, write `level =`.",
        choices
      )
    )
  }
  indices
}

#' @rdname leastsq-methods
#' @export
sigma.leastsq <- function(object, ...) check_fit(object)$statistics$sigma

#' @rdname leastsq-methods
#' @export
deviance.leastsq <- function(object, ...) {
  check_fit(object)$statistics$residual_norm^2
}

#' @rdname leastsq-methods
#' @export
nobs.leastsq <- function(object, ...) count_cases(check_fit(object))

# A component by fitted row, with NA where na.exclude() dropped a row.
get_row_values <- function(fit, name) {
  values <- fit[[name]] %||%
    require_capability(fit, "rows", mark_code(name))[[name]]
  naresid(fit$na.action, values)
}

#' @rdname leastsq-methods
#' @export
fitted.leastsq <- function(object, ...) {
  check_dots(
    ...,
    hints = c(newdata = gettext("For new rows, use `predict()`."))
  )
  get_row_values(check_fit(object), "fitted.values")
}

#' @rdname leastsq-methods
#' @export
residuals.leastsq <- function(object, type = "working", ...) {
  fit <- check_fit(object)
  check_dots(
    ...,
    hints = c(newdata = gettext("For new rows, use `predict()`."))
  )
  result <- get_row_values(fit, "residuals")
  types <- c("working", "response", "deviance", "pearson", "partial")
  type <- check_choice(type, "type", types)
  is_scaled <- type %in% c("deviance", "pearson")
  if (is_scaled && !has_capability(fit, "unweighted")) {
    result <- result * sqrt(get_row_values(fit, "weights"))
  }
  if (type == "partial") result + predict(object, type = "terms") else result
}

#' @rdname leastsq-methods
#' @export
# nolint start: object_name_linter.
logLik.leastsq <- function(object, REML = FALSE, ...) {
  # nolint end
  fit <- check_fit(object)
  require_capability(fit, direct_ols, gettext("The likelihood"))
  n <- cases <- count_cases(fit)
  value <- sum_log_weights(fit) / 2
  if (check_flag(REML, "REML")) {
    is_unrestricted <- has_capability(fit, "unrestricted")
    expected <- gettext("FALSE under restrictions")
    check_argument(is_unrestricted, REML, "REML", expected)
    require_capability(fit, "unabsorbed", mark_code("REML = TRUE"))
    n <- cases - fit$rank
    value <- value - compute_log_determinant(fit) / 2
  }
  value <- value -
    n * (log(fit$statistics$residual_norm) + (log(2 * pi / n) + 1) / 2)
  structure(
    value,
    nall = cases,
    nobs = n,
    df = count_parameters(fit) + 1,
    class = "logLik"
  )
}

# logLik(), with NA for an estimator that has no likelihood.
compute_likelihood_or_na <- function(fit) {
  tryCatch(logLik(fit), leastsq_error_not_ordinary = function(error) {
    structure(NA_real_, nobs = count_cases(fit), df = NA, class = "logLik")
  })
}

sum_log_weights <- function(fit) {
  if (has_capability(fit, "unweighted") || !has_capability(fit, "rows")) {
    return(fit$log_weight_sum %||% 0)
  }
  sum((log(fit$weights) * (fit$frequency %||% 1))[fit$weights > 0])
}
