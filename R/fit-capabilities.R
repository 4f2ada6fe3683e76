# What kind of fit it is. Code outside R/fit-*.R asks has_capability() or
# require_capability(), and never looks at which components are NULL.

# The capabilities that a fit stores.
find_capabilities <- function(fit) {
  capabilities <- c(
    rows = !is.null(fit$model_data),
    classical = is.null(fit$covariance),
    unrestricted = is.null(fit$constraints),
    unweighted = is.null(fit$weights) && is.null(fit$log_weight_sum),
    unit_frequency = is.null(fit$frequency),
    positive_weights = is.null(fit$weights) || min(fit$weights) > 0,
    unselected = is.null(fit$selections),
    unabsorbed = is.null(fit$absorbed),
    uninstrumented = is.null(fit$instruments),
    uncorrected = is.null(fit$error_model)
  )
  for (name in names(capability_sets)) {
    capabilities[name] <- all(capabilities[capability_sets[[name]]])
  }
  capabilities
}

# The solution is least squares on the stored rows, less any absorbed effects.
# Code that combines the solution with those rows requires these capabilities.
direct_ols <- c("uninstrumented", "uncorrected")

# Capabilities that consist of others.
capability_sets <- local({
  # The solution is least squares on the model's own columns.
  ols <- c("unabsorbed", direct_ols)
  # lm() gives the same coefficients and residuals, if not the same covariance.
  lm_estimates <- c("rows", "unrestricted", "unit_frequency", ols)
  # The methods of `lm` are right for the fit.
  lm_compatible <- c(lm_estimates, "classical")
  list(ols = ols, lm_compatible = lm_compatible, lm_estimates = lm_estimates)
})

# Whether a fit has all the capabilities with these `names`. Two more are
# computed on request: `well_conditioned` and `time_ordered`.
has_capability <- function(fit, names) {
  if (is.null(.subset2(fit, "capabilities"))) {
    fit <- check_fit(fit)
  }
  capabilities <- .subset2(fit, "capabilities")
  if (any(names == "well_conditioned")) {
    capabilities["well_conditioned"] <- !is_ill_conditioned(fit)
  }
  if (any(names == "time_ordered")) {
    capabilities["time_ordered"] <- is_in_time_order(fit)
  }
  all(capabilities[names])
}

# Stops unless the fit has all the capabilities with these `names`. `purpose` is
# what needs them, as the subject of a sentence. `unrestricted` is for results
# that restrictions make meaningless; code for `lm` needs one of the sets above.
require_capability <- function(fit, names, purpose) {
  if (has_capability(fit, names)) {
    return(invisible(fit))
  }
  is_missing <- function(name) !has_capability(fit, name)
  # The kind of fit is reported before its conditioning and its weights.
  priority <- match(names, c("well_conditioned", "positive_weights"), 0L)
  name <- Find(is_missing, names[order(names != "rows", priority)])
  if (!is.null(name)) {
    missing <- Filter(is_missing, capability_sets[[name]] %||% name)
    fail_capability(if ("rows" %in% missing) "rows" else name, purpose, missing)
  }
  invisible(fit)
}

# `missing` names the parts of the capability `name` that the fit lacks.
fail_capability <- function(name, purpose, missing = name) {
  arguments <- c(
    unrestricted = "restrict",
    unit_frequency = "frequency",
    unweighted = "weights",
    classical = "vcov",
    unabsorbed = "absorb",
    uninstrumented = "instruments",
    uncorrected = "correct_autocorrelation()"
  )
  arguments <- join_list(mark_code(arguments[missing]))
  switch(
    name,
    rows = fail(
      "no_rows_kept",
      gettextf("%s needs the rows, which this fit does not store.", purpose),
      gettext("Fit the model to a data frame, such as a sample of the rows.")
    ),
    unrestricted = fail(
      "restricted",
      gettextf("%s has no meaning under restrictions.", purpose),
      gettext(
        "Use the fit without `restrict`, or compare the two with `anova()`."
      )
    ),
    well_conditioned = fail(
      "ill_conditioned",
      gettextf(
        "%s would be wrong for a fit with nearly dependent columns (extreme multicollinearity).", # nolint: line_length_linter.
        purpose
      ),
      gettext(
        "The fit is accurate, but code written for `lm()` loses precision."
      ),
      gettext(
        "Fit with `centered(x)` or `poly(x, k)`, or use leastsq's functions."
      ),
      gettext(
        "These functions include `test_hypothesis()`, `drop1()`, `predict()` and `vcov =`." # nolint: line_length_linter.
      )
    ),
    time_ordered = fail(
      "row_order",
      gettextf(
        "%s follows the row order, but the rows are not one series in time order.", # nolint: line_length_linter.
        purpose
      ),
      gettext(
        "Use `test_autocorrelation()` or `vcov = hac()`, which use the time index." # nolint: line_length_linter.
      ),
      gettext("If the result does not depend on the order, use `as_lm(fit)`.")
    ),
    positive_weights = fail(
      "zero_weights",
      gettextf("%s would be wrong for a fit with weights of 0.", purpose),
      gettext(
        "It would count those rows as cases. Exclude them with `subset`."
      )
    ),
    fail(
      "not_ordinary",
      gettextf("%s would be wrong for a fit with %s.", purpose, arguments),
      if ("uninstrumented" %in% missing) {
        gettext(
          "With instruments, use `test_hypothesis()`, `test_instruments()`, and the `vcov` argument of `regress()`." # nolint: line_length_linter.
        )
      } else {
        gettextf("Fit the model without %s; see `?as_lm`.", arguments)
      }
    )
  )
}
