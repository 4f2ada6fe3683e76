# Added-variable plots.

build_added_panels <- function(view) {
  fit <- view$fit
  require_capability(fit, direct_ols, gettext("An added-variable plot"))
  schema <- fit$schema
  inverse <- compute_covariance(fit, unscaled = TRUE)
  # An aliased coefficient has no slope, nor has one that a restriction fixes.
  free <- which(schema$assign > 0L & diag(inverse) > 0)
  names(free) <- schema$names[free]
  terms <- attr(fit$terms, "term.labels")[schema$assign[free]]
  along <- match_names(view, "along", union(names(free), terms)) %||% terms
  note <- if (has_capability(fit, "unrestricted")) {
    gettext("Slope %s")
  } else {
    gettext("Slope %s, under the restrictions")
  }
  lapply(free[names(free) %in% along | terms %in% along], function(j) {
    # With V the inverse of X'WX, column j's residual on the others is
    # X V[, j] / V[j, j]. Under restrictions that is its part that is left free.
    x <- compute_linear_predictor(
      fit,
      view$model_data,
      inverse[, j] / inverse[j, j]
    )
    x <- view$pick(x)
    slope <- fit$estimates[[j]]
    name <- remove_backticks(schema$names[j])
    new_panel(
      view,
      x,
      view$raw + slope * x,
      main = choose_title(
        gettextf("Added variable: %s", name),
        gettext("Added-variable plot")
      ),
      xlab = gettextf("%s | others", name),
      ylab = gettextf("%s | others", view$response),
      note = sprintf(note, format_number(slope)),
      under = \() draw_guide(h = 0, v = 0, lty = 3),
      over = \() abline(0, slope, col = plot_colors[["accent"]], lwd = 2),
      score = score_influence(view),
      marks = list(area = view$total_weights)
    )
  })
}
