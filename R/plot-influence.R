# Plots of leverage and Cook's distance.

build_influence_panel <- function(view) {
  require_capability(view$fit, direct_ols, gettext("An influence plot"))
  x <- view$influence$leverage
  y <- view$influence$standardized
  distance <- view$influence$cooks_distance
  levels <- view$options$cook.levels %||% c(0.5, 1)
  valid <- is.numeric(levels) && all(levels > 0)
  check_argument(valid, levels, "cook.levels", gettext("positive numbers"))
  color <- view$options$cook.col[1L] %||% plot_colors[["accent"]]
  lty <- view$options$cook.lty[1L] %||% 2
  ink <- plot_colors[["ink"]]
  cutoff <- compute_unusual_cutoffs(view$fit)[["leverage"]]
  x_max <- max(x[!is.na(y)], 0)
  y_span <- c(-1, 1) * max(abs(y), 2.2, na.rm = TRUE)
  max_distance <- max(distance, 0, na.rm = TRUE)
  shown <- c(max_distance > min(levels, Inf) / 2, cutoff < x_max)
  key <- list(
    legend = c(
      gettextf("Cook's distance %s", join_items(format_number(levels))),
      gettext("High leverage")
    ),
    lty = c(lty, if (is.numeric(lty)) 3 else "dotted"),
    col = c(color, ink)
  )
  largest <- format_number(max_distance, 2L)
  new_panel(
    view,
    x,
    y,
    x_span = c(0, min(1, 1.05 * x_max)),
    y_span = y_span,
    main = gettext("Residuals vs leverage"),
    xlab = gettext("Leverage"),
    ylab = gettext("Standardized residual"),
    note = note_undefined_rows(view) %||%
      gettextf("The largest Cook's distance is %s.", largest),
    key = lapply(key, `[`, shown),
    under = function() {
      draw_guide(h = 0)
      if (shown[2L]) {
        draw_line(c(cutoff, cutoff), y_span, ink, 1, lty = 3)
      }
      r <- seq(y_span[1L], y_span[2L], length.out = 201L)
      for (level in levels[shown[1L]]) {
        # Cook's distance is r^2 h / (p (1 - h)); this solves it for h.
        h <- level *
          count_parameters(view$fit) /
          (level * count_parameters(view$fit) + r^2)
        draw_line(h, r, color, 1, lty = lty)
        label <- format_number(level)
        text(h[1L], r[1L], label, adj = c(1.2, 0.3), col = color, cex = 0.7)
      }
    },
    score = score_influence(view),
    marks = list(custom = TRUE),
    value = tabulate_rows(view, list(x = x, y = y, cooks_distance = distance))
  )
}

# Cook's distance against `x`, upwards from 0.
new_distance_panel <- function(view, x, note = NULL, ...) {
  require_capability(view$fit, direct_ols, gettext("An influence plot"))
  y <- view$influence$cooks_distance
  new_panel(
    view,
    x,
    y,
    y_span = c(0, max(y, 1e-300, na.rm = TRUE) * 1.05),
    ylab = gettext("Cook's distance"),
    note = note_undefined_rows(view) %||% note,
    # The largest distances are labelled, whether or not they are unusual.
    score = 1 + y / max(y, 1e-300, na.rm = TRUE),
    ...
  )
}

build_cooks_panel <- function(view) {
  x <- view$data_indices
  y <- view$influence$cooks_distance
  draw_stems <- function() {
    rows <- utils::head(order(-y), 500L)
    color <- set_alpha(plot_colors[["data"]], 0.5)
    segments(x[rows], 0, x[rows], y[rows], col = color)
  }
  main <- gettext("Cook's distance by row")
  xlab <- gettext("Row")
  new_distance_panel(view, x, main = main, xlab = xlab, under = draw_stems)
}

build_leverage_panel <- function(view) {
  x <- view$influence$leverage / (1 - view$influence$leverage)
  x[is.na(view$influence$cooks_distance)] <- NA
  new_distance_panel(
    view,
    x,
    x_span = c(0, max(x, 0, na.rm = TRUE)),
    main = gettext("Cook's distance vs leverage"),
    xlab = gettext("Leverage / (1 - leverage)"),
    note = gettext("Dashed: standardized residuals of size 1, 2 and 3."),
    under = \() {
      lapply((1:3)^2 / max(count_parameters(view$fit), 1L), draw_guide, a = 0)
    }
  )
}
