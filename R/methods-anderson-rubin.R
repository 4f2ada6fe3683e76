# The Anderson-Rubin confidence set: see R/leastsq-instruments.R.

# A matrix with a row for each interval of the set. `indices` are those that
# `parm` picks, or NULL.
compute_anderson_rubin_set <- function(fit, indices, level) {
  purpose <- gettext("The Anderson-Rubin set")
  require_capability(require_instruments(fit, purpose), "unrestricted", purpose)
  column <- find_endogenous_columns(fit)
  if (length(column) != 1L || !all(indices == column)) {
    fail(
      "anderson_rubin",
      gettext(
        "The Anderson-Rubin set is for the coefficient of a model's only endogenous column." # nolint: line_length_linter.
      ),
      gettextf(
        "Endogenous columns: %s.",
        join_list(mark_code(fit$schema$names[column]))
      ),
      gettext("For other intervals, call `confint()` without `method`.")
    )
  }
  results <- list_reduced_form_results(fit)
  limits <- c(NA_real_, NA_real_)
  if (is.na(results$u$statistic)) {
    inform(
      "no_variance",
      wrap_text(gettext(
        "The Anderson-Rubin set is NA: the covariance of the instruments' coefficients cannot be estimated." # nolint: line_length_linter.
      ))
    )
  } else {
    scale <- get_moments(fit)$scale
    unit <- scale[get_augmented_indices(fit)[column]] / scale[length(scale)]
    multiples <- invert_anderson_rubin_test(results, fit, level)
    limits <- fit$estimates[[column]] - rev(multiples) * results$step * unit
    inform_anderson_rubin_set(limits)
  }
  limits <- matrix(limits, ncol = 2L, byrow = TRUE)
  names <- rep(fit$schema$names[column], nrow(limits))
  dimnames(limits) <- list(names, name_limits(level))
  name_covariance(limits, fit)
}

# The accepted multiples of `step`. A covariance is quadratic in the residuals,
# so those of three regressions give it for every multiple.
invert_anderson_rubin_test <- function(results, fit, level) {
  get_covariance <- function(result) {
    covariance <- result$choice$covariance
    if (is.null(covariance)) {
      return(result$residual_square / result$df_residual)
    }
    rank <- sqrt(length(covariance))
    tested <- rank - result$df + seq_len(result$df)
    matrix(covariance, rank)[tested, tested]
  }
  u <- results$u
  constant <- get_covariance(u)
  quadratic <- get_covariance(results$x) * results$step^2
  linear <- get_covariance(results$sum) - constant - quadratic
  null <- get_f_distribution(u$df, u$df_residual, is_clustered(fit))
  cpp_find_anderson_rubin_set(
    list(u$effects, results$x$effects * results$step),
    list(constant, linear, quadratic),
    u$df * compute_f_quantile(level, null)
  )
}

inform_anderson_rubin_set <- function(limits) {
  sentences <- c(
    if (length(limits) == 0L) {
      gettext(
        "The Anderson-Rubin set is empty: the data reject the overidentifying restrictions for every value of the coefficient." # nolint: line_length_linter.
      )
    },
    if (any(is.infinite(limits))) {
      gettext(
        "The Anderson-Rubin set is unbounded: the instruments are too weak to limit the coefficient at this level." # nolint: line_length_linter.
      )
    },
    if (length(limits) > 2L) gettext("The set is the union of the rows.")
  )
  if (length(sentences) > 0L) {
    inform("anderson_rubin", wrap_text(paste(sentences, collapse = " ")))
  }
}
