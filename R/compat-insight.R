# Methods for insight, through which marginaleffects, modelsummary, parameters
# and performance read a model.
# nolint start: object_name_linter.

# The rows as fitted, where insight would search the workspace for their name.
#' @exportS3Method insight::get_data
get_data.leastsq <- function(
  x,
  source = "environment",
  additional_variables = NULL,
  ...
) {
  x <- migrate_fit(x)
  if (!has_capability(x, "rows")) {
    return(NULL)
  }
  if (!startsWith(source, "env")) {
    return(expand_frequencies(x, NextMethod()))
  }
  result <- get_stored_columns(x)
  adds_all <- isTRUE(additional_variables)
  arguments <- c(all.vars(x$call$weights), all.vars(x$call$subset))
  names <- c(additional_variables, arguments)
  data <- if (adds_all || !all(names %in% names(result))) get_fitted_data(x)
  if (is.data.frame(data)) {
    names <- if (adds_all) names(data) else intersect(names, names(data))
    rows <- get_model_data(x)$data_indices %||% seq_len(nrow(data))
    others <- setdiff(names, names(result))
    result[others] <- as.data.frame(data)[rows, others, drop = FALSE]
    result <- result[union(if (adds_all) names, names(result))]
  }
  # Each repeated row is one case, also for a package that refits the model.
  if (is.symbol(x$call$frequency)) {
    in_model <- c(all.vars(x$terms), arguments)
    result[setdiff(all.vars(x$call$frequency), in_model)] <- 1
  }
  expand_frequencies(x, result)
}

#' @exportS3Method insight::get_varcov
get_varcov.leastsq <- function(x, ...) {
  if ("vcov" %in% ...names() && !is.null(list(...)[["vcov"]])) {
    x <- as_sandwich_model(x)
  }
  NextMethod()
}

# The default method calls a `vcov` function without get_varcov().
#' @exportS3Method parameters::standard_error
standard_error.leastsq <- function(model, ..., vcov = NULL) {
  vcov <- wrap_vcov_function(vcov)
  NextMethod()
}

# The default method counts the coefficients, without the restrictions.
#' @exportS3Method insight::n_parameters
n_parameters.leastsq <- function(x, ...) {
  if (has_capability(x, "unrestricted")) NextMethod() else x$rank
}

# The degrees of freedom of the fit's tests, except that `type = "residual"` is
# df.residual(), by which performance and insight divide sums of squares.
# marginaleffects requests that type for its tests, and takes only one number.
#' @exportS3Method insight::get_df
get_df.leastsq <- function(x, type = "wald", ...) {
  if (tolower(type) == "residual") {
    is_test <- environmentName(topenv(parent.frame())) == "marginaleffects"
    return(if (is_test) get_test_df(migrate_fit(x)) else x$df.residual)
  }
  if (has_satterthwaite_df(x) && !tolower(type) %in% c("model", "normal")) {
    return(get_coefficient_df(x))
  }
  get_default_method("insight", "get_df")(set_test_df(x), type, ...)
}

# As for fixest, absorbed effects are the `cluster` part, which grids include.
#' @exportS3Method insight::find_formula
find_formula.leastsq <- function(x, ...) {
  result <- NextMethod()
  absorb <- get_absorb_formula(x, environment(result$conditional))
  if (!is.null(absorb)) {
    result$cluster <- absorb
  }
  result
}

#' @exportS3Method insight::find_statistic
find_statistic.leastsq <- function(x, ...) "t-statistic"

# The rows under modelsummary's table. Its method for `lm` fits again to find F.
#' @exportS3Method modelsummary::glance_custom_internal
glance_custom_internal.leastsq <- function(x, vcov_type = NULL, ...) {
  if (!all(vcov_type %in% c("IID", "Default", ""))) {
    return(NextMethod())
  }
  x <- migrate_fit(x)
  rows <- list(
    F = x$statistics$f_statistic,
    logLik = as.numeric(compute_likelihood_or_na(x))
  )
  if (!inherits(x, "lm") && has_capability(x, "rows")) {
    copies <- x$frequency %||% rep(1, length(x$residuals))
    rows$rmse <- sqrt(weighted.mean(x$residuals^2, copies))
  }
  rows[sprintf("FE: %s", x$absorbed$labels)] <- "X"
  rows$vcov.type <- format_covariance_label(x)
  new_table(rows[!is.na(rows)])
}
# nolint end
