# The sentences on a fit's absorbed effects.

describe_effects <- function(fit) {
  absorbed <- .subset2(fit, "absorbed")
  if (is.null(absorbed)) {
    return(NULL)
  }
  name_effect <- function(label, count) {
    template <- ngettext(count, "%s (%s level)", "%s (%s levels)")
    sprintf(template, label, format_integer(count))
  }
  effects <- mapply(name_effect, absorbed$labels, absorbed$level_counts)
  gettextf("Absorbed effects: %s.", join_list(effects, limit = 20L))
}

# `test` is the result of test_absorbed_effects().
describe_effects_test <- function(fit, test, digits) {
  if (is.null(test)) {
    return(NULL)
  }
  template <- if (has_capability(fit, "classical")) {
    gettext("Effects: F = %s on %s and %s degrees of freedom, p-value %s")
  } else {
    gettext(
      "Effects: classical F = %s on %s and %s degrees of freedom, p-value %s"
    )
  }
  wrap_text(sprintf(
    template,
    format_number(test$statistic, digits),
    format_integer(test$df),
    format_integer(test$df_residual),
    format_p(test$p_value)
  ))
}
