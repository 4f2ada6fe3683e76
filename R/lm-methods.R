# Small methods that stats has for `lm`, valid for every kind of fit.

#' @export
extractAIC.leastsq <- function(fit, scale = 0, k = 2, ...) {
  fit <- check_fit(fit)
  require_capability(fit, direct_ols, "AIC")
  n <- count_cases(fit)
  norm <- fit$statistics$residual_norm
  value <- if (scale > 0) norm^2 / scale - n else n * (2 * log(norm) - log(n))
  c(count_parameters(fit), value + k * count_parameters(fit))
}

#' @export
family.leastsq <- function(object, ...) gaussian()

#' @export
labels.leastsq <- function(object, ...) {
  fit <- check_fit(object)
  attr(fit$terms, "term.labels")[unique(fit$assign[!is.na(fit$estimates)])]
}

#' @export
variable.names.leastsq <- function(object, full = FALSE, ...) {
  aliased <- is.na(check_fit(object)$estimates)
  c(names(aliased)[!aliased], if (full) names(aliased)[aliased])
}

#' @export
case.names.leastsq <- function(object, full = FALSE, ...) {
  fit <- check_fit(object)
  names <- names(residuals(object))
  weights <- get_row_weights(fit)
  if (full || all(weights > 0)) {
    return(names)
  }
  names[!naresid(fit$na.action, weights) %in% 0]
}

# The method for `lm` finds the relations again, at lm()'s tolerance.
#' @export
alias.leastsq <- function(object, ...) {
  fit <- check_fit(object)
  required <- c("lm_compatible", if (anyNA(fit$estimates)) "well_conditioned")
  require_capability(fit, required, "`alias()`")
  NextMethod()
}

# The default method's NULL would mean that a weighted fit has no weights.
#' @export
weights.leastsq <- function(object, ...) {
  fit <- check_fit(object)
  if (!has_capability(fit, "unweighted")) get_row_values(fit, "weights")
}
