# Methods for marginaleffects.
# nolint start: object_name_linter.

# marginaleffects takes a class other than `lm` only if this option names it.
register_marginaleffects_class <- function() {
  classes <- getOption("marginaleffects_model_classes")
  options(marginaleffects_model_classes = union(classes, "leastsq"))
}

# marginaleffects hides predict()'s warnings, and averages over whichever rows
# are not NA. So rows that break an exact relation among the columns are
# predicted as by lm(), without the aliased columns, and a message says so:
# for the estimates, not for each of its finite-difference steps.
#' @exportS3Method marginaleffects::get_predict
get_predict.leastsq <- function(
  model,
  newdata = insight::get_data(model),
  type = "response",
  ...
) {
  # A forecast's last residual is no part of a slope or a comparison.
  model <- remove_last_residuals(migrate_fit(model))
  require_unshifted(model, "marginaleffects")
  if (anyNA(model$estimates)) {
    if (identical(model$coefficients, model$estimates)) {
      inform_non_estimable(model, newdata)
    }
    model <- ignore_relations(model)
  }
  # `...` has marginaleffects' own arguments, which predict() would refuse.
  method <- get_default_method("marginaleffects", "get_predict")
  method(model, newdata, type, extrapolation = FALSE)
}

# marginaleffects does not tell a method what it computes. This gives the frame
# of its function `target` on the call stack, or NULL.
find_frame <- function(target) {
  is_target <- function(index) identical(sys.function(index), target)
  index <- Find(is_target, seq_len(sys.nframe()), right = TRUE)
  if (!is.null(index)) sys.frame(index)
}

# Whether this `comparison` of comparisons() is linear in the predictions.
is_linear_comparison <- function(comparison) {
  is.character(comparison) &&
    all(grepl("^(difference|dydx|dyex)(avg)?(wts)?$", comparison))
}

# marginaleffects has an analytic Jacobian only for a fixed list of classes. For
# others, its default steps are so small that rounding changes standard errors
# by several percent. This replaces that default. For a result that is linear in
# the coefficients any step is exact, and a huge one has the least rounding.
set_differentiation_steps <- function() {
  frame <- find_frame(marginaleffects::comparisons) %||%
    find_frame(marginaleffects::predictions)
  if (identical(attr(frame$mfx, "numderiv"), list("fdforward"))) {
    is_linear <- is_linear_comparison(frame$comparison %||% "difference") &&
      is.numeric(frame$hypothesis %||% 0) &&
      !"byfun" %in% evalq(...names(), frame)
    attr(frame$mfx, "numderiv") <-
      if (is_linear) list("fdforward", eps = 2^100) else list("richardson")
  }
}

# marginaleffects' Jacobian covers the slopes only, so its standard errors are
# right only if the absorbed effects cancel.
require_cancelled_effects <- function(fit) {
  arguments <- find_frame(marginaleffects::comparisons)
  uses_effects <- !is.null(find_frame(marginaleffects::predictions)) ||
    !is.null(find_frame(marginaleffects::inferences)) ||
    (!is.null(arguments) &&
      !is_within_contrast(fit, arguments$comparison, arguments$variables))
  if (uses_effects) {
    fail(
      "effect_variance",
      gettext(
        "marginaleffects cannot use the variance of the absorbed effects, which these standard errors need." # nolint: line_length_linter.
      ),
      gettext("Use `predict()`, or put the effects in the formula."),
      gettext("For the estimates alone, use `vcov = FALSE`.")
    )
  }
}

# Whether these arguments of comparisons() request differences between
# predictions at the same levels of the absorbed effects.
is_within_contrast <- function(fit, comparison, variables) {
  if (is.list(variables)) {
    variables <- names(variables)
  }
  variables <- variables %||% all.vars(delete.response(fit$terms))
  is_linear_comparison(comparison) &&
    !any(variables %in% all.vars(get_absorb_formula(fit, emptyenv())))
}

# marginaleffects uses the normal distribution unless its call has `df`, and no
# method can set or read that argument. With 30 clusters or fewer, a normal 95%
# interval is at least 4% too short.
inform_few_clusters <- function(fit) {
  if (has_satterthwaite_df(fit)) {
    inform(
      "few_clusters",
      gettext("marginaleffects does not use the degrees of freedom of CR2."),
      gettext("Use `test_hypothesis()`, `conditional_slopes()` or emmeans.")
    )
  } else if (is_clustered(fit) && get_test_df(fit) < 30) {
    inform(
      "few_clusters",
      gettextf(
        "With %s clusters, marginaleffects needs `df = %s` in its call.",
        format_integer(get_test_df(fit) + 1),
        format_integer(get_test_df(fit))
      ),
      gettext("If the call has it, ignore this message."),
      gettext(
        "If not, the intervals are too narrow and the p-values too small."
      )
    )
  }
}

# marginaleffects takes the variances as rowSums(tcrossprod(J, V) * J), so one
# NA in V makes all of them NA. From R 4.4, tcrossprod() is generic, and the
# method below gives NA only for the rows of J that have no standard error.
#' @exportS3Method marginaleffects::get_vcov
get_vcov.leastsq <- function(model, vcov = NULL, ...) {
  model <- migrate_fit(model)
  require_capability(model, "well_conditioned", "marginaleffects")
  if (!isFALSE(vcov) && !has_capability(model, "unabsorbed")) {
    require_cancelled_effects(model)
  }
  set_differentiation_steps()
  uses_own <- is.null(vcov) || isTRUE(vcov)
  if (uses_own) {
    inform_few_clusters(model)
  } else if (is.character(vcov) || inherits(vcov, "formula")) {
    # If sandwich stops, marginaleffects goes on with the fit's covariance.
    required <- c("lm_compatible", "positive_weights")
    require_capability(model, required, gettext("The argument `vcov`"))
  }
  vcov <- wrap_vcov_function(vcov)
  if (!uses_own || !has_missing_variances(model)) {
    return(NextMethod())
  }
  covariance <- stats::vcov(model)
  missing <- is.na(model$std_errors)
  covariance[missing, ] <- covariance[, missing] <- NA
  estimated <- !is.na(model$estimates)
  structure(
    covariance[estimated, estimated, drop = FALSE],
    solution = get_solution(model),
    # "matrix" is first, since the object is stored in an S4 slot.
    class = c("matrix", "leastsq_covariance")
  )
}

#' @export
`[.leastsq_covariance` <- function(x, ...) {
  result <- NextMethod()
  if (identical(dimnames(result), dimnames(x))) x else result
}

#' @rawNamespace if (getRversion() >= "4.4.0") {
#'   S3method(tcrossprod, leastsq_covariance)
#' }
tcrossprod.leastsq_covariance <- function(x, y = NULL, ...) {
  solution <- attr(y, "solution")
  if (is.null(solution) || is.object(x)) {
    return(NextMethod())
  }
  # J is a finite difference, whose error must not count as dependence. So it is
  # rounded, and also tried without the entries under 1% of a row's size.
  rounded <- signif(x, 6L)
  sizes <- abs(x) * rep(cpp_compute_unscaled_errors(solution), each = nrow(x))
  sparse <- rounded * (sizes > 0.01 * rowSums(sizes))
  missing <- is.na(compute_combination_errors(solution, rounded)) &
    is.na(compute_combination_errors(solution, sparse))
  result <- x %*% compute_finite_covariance(solution)
  result[missing, ] <- NA
  result
}

inform_non_estimable <- function(fit, newdata) {
  result <- predict_rows(fit, evaluate_new_rows(fit, newdata), "fit")
  if (length(result$non_estimable_rows) > 0L) {
    inform(
      "not_estimable",
      gettext(
        "Some of these results are valid only if the aliased coefficients are 0." # nolint: line_length_linter.
      ),
      describe_relations(fit, limit = 2L)
    )
  }
}
# nolint end
