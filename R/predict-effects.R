# What predict() says about absorbed effects.

# Warns of the new rows of `model_data` whose effects give no prediction.
warn_unknown_effects <- function(fit, model_data) {
  effects <- model_data$effects
  name_selected <- function(rows) {
    indices <- match(rows, model_data$selection %||% seq_len(max(rows)), 0L)
    name_rows(model_data$row_names[indices])
  }
  for (k in which(lengths(effects$unseen_rows) > 0L)) {
    warn(
      "unseen_level",
      gettextf(
        "The prediction is NA in %s: the fit has no effect for that level of %s.", # nolint: line_length_linter.
        name_selected(effects$unseen_rows[[k]]),
        mark_code(fit$absorbed$labels[k])
      ),
      gettext("The level was not in the data, or its rows were dropped."),
      gettext("`get_fixed_effects()` lists the fitted levels.")
    )
  }
  if (length(effects$disconnected_rows) > 0L) {
    warn(
      "not_estimable",
      gettextf(
        "The prediction is NA in %s: the levels of %s are not connected.",
        name_selected(effects$disconnected_rows),
        join_list(mark_code(fit$absorbed$labels))
      ),
      gettext(
        "No chain of fitted rows links those levels, so the sum of their effects is not identified." # nolint: line_length_linter.
      )
    )
  }
}

# The variance of the effects is known only for the classical covariance.
require_effect_variance <- function(fit) {
  if (!has_capability(fit, "unabsorbed") && !has_capability(fit, "classical")) {
    fail(
      "effect_variance",
      gettext("The robust covariance applies to the slopes only."),
      gettext(
        "Intervals and standard errors of predictions also need the variance of the absorbed effects." # nolint: line_length_linter.
      ),
      gettext(
        "Put the effects in the formula, or use `update(fit, vcov = \"classical\")`." # nolint: line_length_linter.
      )
    )
  }
}

remove_response_effects <- function(effects) {
  is_response <- row(effects$coefficients) == nrow(effects$coefficients)
  effects$coefficients[is_response] <- 0
  if (!is.null(effects$corrections)) {
    effects$corrections[is_response] <- 0
  }
  effects
}
