# The notes of a fit with instruments; NULL for any other fit.
describe_instruments <- function(fit) {
  if (has_capability(fit, "uninstrumented")) {
    return(NULL)
  }
  tests <- tabulate_first_stages(fit)
  excluded_count <-
    length(fit$instruments$layout$names) - length(fit$schema$names)
  templates <- c(
    "First-stage F" = gettext(
      "First-stage F for %s: %s on %s and %s degrees of freedom."
    ),
    "Conditional F" = gettext(
      "Conditional F for %s: %s on %s and %s degrees of freedom."
    )
  )
  c(
    gettextf(
      "Endogenous: %s. Excluded instruments: %s.",
      join_list(get_endogenous_labels(fit), limit = 8L),
      join_list(get_excluded_labels(fit), limit = 8L)
    ),
    if (fit$instruments$stages$excluded_rank < excluded_count) {
      gettextf(
        "Columns of excluded instruments used: %s of %s. The rest are combinations of other instruments or exogenous terms.", # nolint: line_length_linter.
        format_integer(fit$instruments$stages$excluded_rank),
        format_integer(excluded_count)
      )
    },
    sprintf(
      templates[tests$test],
      tests$term,
      format_number(tests$statistic, 4L),
      format_integer(tests$df),
      ifelse(
        (tests$df_residual %% 1) %in% 0,
        format_integer(tests$df_residual),
        format_number(tests$df_residual, 4L)
      )
    ),
    describe_instrument_strength(tests),
    if (isTRUE(get_r_squared(fit) < 0)) {
      gettext(
        "R-squared is negative because two-stage least squares does not minimise the sum of squared residuals. This does not show that the model is wrong." # nolint: line_length_linter.
      )
    }
  )
}
