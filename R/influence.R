#' Leverage, standardized and studentized residuals, and Cook's distance
#'
#' These measures show how the fit would change if one case were left out. They
#' have the same definitions as for an [lm()]. They need one pass over the rows.
#' They are accurate also for ill-conditioned models, and if the data has an
#' extreme outlier.
#'
#' Rows of weight 0 are left out, and with `na.exclude()` the result has a value
#' for each excluded row, as for `lm()`. With `frequency`, each value is that of
#' one of the row's cases. A restricted fit keeps its restrictions when a case
#' is left out. The measures use `s` for any `vcov` of the fit. Standardized and
#' studentized residuals and Cook's distance are `NaN` for a case with leverage
#' 1 and in an exact fit; a studentized residual is infinite if the other cases
#' fit exactly.
#'
#' From R 4.6, [dffits()] is generic and works on every fit that stores its
#' rows. In earlier versions, a fit with `vcov`, `restrict` or `frequency` needs
#' `infl <- influence(fit)` and then `dffits(fit, infl, infl$wt.res)`.
#' [covratio()], [influence.measures()] and [lm.influence()] are not generic,
#' and give an error for those fits.
#'
#' @param model A fit from [regress()].
#' @param do.coef A flag: include the changes in the coefficients?
#' @param type A string: `"sd.1"` for residuals of unit variance, or
#'   `"predictive"` for the errors in predicting each case from the others.
#' @param infl A list from `influence()`, to use in place of a new pass.
#' @param sd A number, to use in place of `s`.
#' @param res,hat Numeric vectors, to use in place of the weighted residuals
#'   and the leverages.
#' @param ... Must be empty.
#' @return A named vector with a value per row; for `dfbeta()` and `dfbetas()`,
#'   a matrix with a column per estimated coefficient; for `influence()`, a list
#'   of `hat`, `coefficients`, `sigma` and `wt.res`, as from [lm.influence()].
#' @seealso [unusual_observations()] lists the outliers and the influential
#'   observations.
#' @concept leverage
#' @concept hat values
#' @concept hat matrix
#' @concept standardized residual
#' @concept studentized residual
#' @concept deleted residual
#' @concept Cook's distance
#' @concept DFFITS
#' @concept DFBETAS
#' @concept influence diagnostics
#' @concept outlier
#' @concept standardised residual
#' @concept studentised residual
#' @examples
#' fit <- regress(stack.loss ~ ., stackloss)
#' round(cbind(hatvalues(fit), rstudent(fit), cooks.distance(fit)), 2)
#' dfbetas(fit)[21, ]
#' @name leastsq-influence
NULL

# The `measures` by fitted row; see src/core/inference/influence.h.
compute_case_measures <- function(
  fit,
  measures,
  model_data = NULL,
  purpose = gettext("Measuring influence")
) {
  require_capability(fit, direct_ols, purpose)
  design <- build_design(
    fit$schema,
    model_data %||% get_model_data(fit, purpose)
  )
  cpp_compute_influence(
    add_effect_leverage(design, fit, purpose),
    get_solution(fit),
    fit$residuals,
    if (!has_capability(fit, "unit_frequency")) as.double(fit$frequency),
    c(measures, if (any(measures == "studentized")) "sigma"),
    get_workers(purpose)
  )
}

# Values by fitted row as lm() presents them: named, with `fill` for the rows
# that na.exclude() dropped, and without the rows of weight 0.
label_cases <- function(fit, values, fill = NA) {
  if (is.matrix(values)) {
    columns <- names(fit$estimates)[!is.na(fit$estimates)]
    dimnames(values) <- list(names(fit$residuals), columns)
  } else {
    names(values) <- names(fit$residuals)
  }
  counted <- find_weighted_rows(fit)
  if (is.null(counted) && !inherits(fit$na.action, "exclude")) {
    return(values)
  }
  rows <- naresid(fit$na.action, seq_along(fit$residuals))
  values <- naresid(fit$na.action, values)
  values[rep_len(is.na(rows), length(values))] <- fill
  kept <- is.null(counted) | is.na(rows) | rows %in% counted
  if (is.matrix(values)) values[kept, , drop = FALSE] else values[kept]
}

compute_measure <- function(model, name, fill = NA) {
  fit <- check_fit(model, "model")
  values <- if (name == "pearson") {
    compute_pearson_residuals(fit)
  } else {
    compute_case_measures(fit, name)[[name]]
  }
  label_cases(fit, values, fill)
}

compute_pearson_residuals <- function(fit) {
  is_scaled <- has_capability(fit, "rows") && !has_capability(fit, "unweighted")
  if (is_scaled) sqrt(fit$weights) * fit$residuals else fit$residuals
}

#' @rdname leastsq-influence
#' @export
influence.leastsq <- function(
  model,
  do.coef = TRUE, # nolint: object_name_linter.
  ...
) {
  check_dots(...)
  check_flag(do.coef, "do.coef")
  fit <- check_fit(model, "model")
  measures <- compute_case_measures(
    fit,
    c("leverage", "sigma", if (do.coef) "changes")
  )
  result <- list(hat = label_cases(fit, measures$leverage, 0))
  result$coefficients <- if (do.coef) label_cases(fit, measures$changes, 0)
  result$sigma <- label_cases(fit, measures$sigma, fit$statistics$sigma)
  result$wt.res <- label_cases(fit, compute_pearson_residuals(fit))
  result
}

#' @rdname leastsq-influence
#' @export
hatvalues.leastsq <- function(model, infl = NULL, ...) {
  check_dots(...)
  infl$hat %||% compute_measure(model, "leverage", 0)
}

# A case with leverage 1 has no scaled residual.
complement_leverage <- function(hat) replace(1 - hat, hat == 1, NaN)

#' @rdname leastsq-influence
#' @export
rstandard.leastsq <- function(
  model,
  infl = NULL,
  sd = NULL,
  type = c("sd.1", "predictive"),
  ...
) {
  check_dots(...)
  type <- check_choice(type, "type", c("sd.1", "predictive"))
  if (is.null(infl) && is.null(sd) && type == "sd.1") {
    return(compute_measure(model, "standardized"))
  }
  share <- complement_leverage(hatvalues(model, infl))
  res <- infl$wt.res %||% compute_measure(model, "pearson")
  res / if (type == "sd.1") (sd %||% sigma(model)) * sqrt(share) else share
}

#' @rdname leastsq-influence
#' @export
rstudent.leastsq <- function(model, infl = NULL, res = NULL, ...) {
  check_dots(...)
  if (is.null(infl) && is.null(res)) {
    return(compute_measure(model, "studentized"))
  }
  infl <- infl %||% influence(model, do.coef = FALSE)
  (res %||% infl$wt.res) / (infl$sigma * sqrt(complement_leverage(infl$hat)))
}

#' @rawNamespace if (getRversion() >= "4.6.0") {
#'   S3method(dffits, leastsq, compute_dffits)
#' }
compute_dffits <- function(model, infl = NULL, res = NULL, ...) {
  check_dots(...)
  hat <- hatvalues(model, infl)
  result <- rstudent(model, infl, res) * sqrt(hat / complement_leverage(hat))
  replace(result, is.infinite(result), NaN)
}

#' @rdname leastsq-influence
#' @export
cooks.distance.leastsq <- function(
  model,
  infl = NULL,
  res = NULL,
  sd = NULL,
  hat = NULL,
  ...
) {
  check_dots(...)
  if (is.null(c(infl, res, sd, hat))) {
    return(compute_measure(model, "cooks_distance"))
  }
  hat <- hat %||% hatvalues(model, infl)
  res <- res %||% compute_measure(model, "pearson")
  sd <- sd %||% sigma(model)
  (res / (complement_leverage(hat) * sd))^2 * hat / count_parameters(model)
}

#' @rdname leastsq-influence
#' @export
dfbeta.leastsq <- function(model, infl = NULL, ...) {
  check_dots(...)
  infl$coefficients %||% compute_measure(model, "changes", 0)
}

#' @rdname leastsq-influence
#' @export
dfbetas.leastsq <- function(model, infl = NULL, ...) {
  check_dots(...)
  fit <- check_fit(model, "model")
  errors <- cpp_compute_unscaled_errors(get_solution(fit))
  standardize <- function(changes, sigma) {
    changes / sigma / rep.int(errors, rep.int(length(sigma), length(errors)))
  }
  if (!is.null(infl)) {
    return(standardize(dfbeta(model, infl), infl$sigma))
  }
  measures <- compute_case_measures(fit, c("sigma", "changes"))
  label_cases(fit, standardize(measures$changes, measures$sigma), 0)
}
