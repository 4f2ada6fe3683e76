# Confidence intervals for standardized coefficients, by the delta method: see
# tabulate_coefficients().

# The limits by model column, and a `note` on the method. `standard` is from
# standardize_columns().
compute_standardized_intervals <- function(fit, standard, level) {
  estimates <- standard$standardized
  has_closed_form <- has_capability(fit, c("classical", "unrestricted")) &&
    fit$schema$intercept &&
    !standard$has_products
  may_be_normal <- has_capability(fit, "unweighted") && is.null(fit$contrasts)
  has_rows <- has_capability(fit, "rows")
  if (has_closed_form && (may_be_normal || !has_rows)) {
    errors <- compute_normal_errors(fit, standard)
    note <- gettext(
      "The standardized intervals account for the sampling error of the standard deviations, assuming normal variables." # nolint: line_length_linter.
    )
  } else if (has_rows) {
    errors <- compute_empirical_errors(fit, standard)
    note <- gettext(
      "The standardized intervals account for the sampling error of the standard deviations, estimated from the rows." # nolint: line_length_linter.
    )
  } else {
    errors <- NA_real_
    note <- gettext(
      "The standardized intervals need the rows, which this fit does not store."
    )
  }
  df <- get_coefficient_df(fit)
  margin <- compute_t_quantile((1 + level) / 2, df) * errors
  list(
    standardized_low = estimates - margin,
    standardized_high = estimates + margin,
    note = note
  )
}

# Yuan and Chan (2011): the variance for fixed standard deviations, plus
# beta^2 (2 R^2 - 1 - r^2) / df, where r is the zero-order correlation.
compute_normal_errors <- function(fit, standard) {
  fixed <- fit$std_errors * standard$deviations / standard$response_deviation
  excess <- 2 * get_r_squared(fit) - 1 - standard$zero_order_r^2
  sqrt(pmax(fixed^2 + standard$standardized^2 * excess / fit$df.residual, 0))
}

# The error of a standardized coefficient is a weighted mean of scores. Its
# standard error is that of the intercept in a model without slopes whose
# residuals are the scores, so every kind of covariance applies as it is.
compute_empirical_errors <- function(fit, standard) {
  design <- get_design(fit)
  formula <- build_subformula(fit, integer())
  formula[[3L]] <- 1
  mean_fit <- unclass(refit(fit, formula))
  choice <- mean_fit$covariance %||% parse_covariance("HC1", NULL)
  compute_mean_error <- function(scores) {
    mean_fit$residuals[] <- scores
    estimate <- estimate_covariance(mean_fit, choice)
    build_robust_report(mean_fit, estimate)$std_errors[[1L]]
  }
  compute_error <- function(column) {
    scores <- cpp_compute_standardized_scores(
      design,
      get_solution(fit),
      fit$residuals,
      standard$monomials,
      column,
      get_workers()
    )
    if (is.na(scores$std_error)) {
      return(NA_real_)
    }
    # The coefficients' part gets the standard error of the fit's covariance.
    ratio <- if (scores$std_error > 0) {
      scores$std_error / compute_mean_error(scores$coefficients)
    } else {
      0
    }
    if (!is.finite(ratio)) {
      return(NA_real_)
    }
    compute_mean_error(ratio * scores$coefficients + scores$scales)
  }
  columns <- which(!is.na(standard$standardized))
  errors <- vapply(columns, compute_error, 1) / standard$response_deviation
  replace(standard$standardized, columns, errors)
}
