#' Plot the rejection region of a test
#'
#' Draws the distribution that the statistic has if the null hypothesis is true,
#' with the rejection region shaded and the observed statistic marked. A
#' statistic outside the range of the axis is shown by an arrow at the edge.
#'
#' @param x A test from [test_hypothesis()], [chow_test()],
#'   [f_from_r_squared()], [test_variance()] or [test_lack_of_fit()].
#' @param main,xlab,ylab Strings: the titles.
#' @param xlim,ylim Two numbers each: the axes' limits.
#' @param ... Must be empty.
#' @return Invisibly, a data frame of the curve: `x`, the density `y`, and
#'   whether the test would `reject` there.
#' @concept rejection region
#' @concept critical region
#' @concept critical value
#' @concept null distribution
#' @examples
#' fit <- regress(mpg ~ wt + qsec, mtcars)
#' plot(test_hypothesis(fit, "qsec = 0.5", alternative = "greater"))
#' plot(test_hypothesis(fit, c("wt = -4", "qsec = 1")))
#' @export
plot.leastsq_test <- function(
  x,
  ...,
  main = NULL,
  xlab = NULL,
  ylab = NULL,
  xlim = NULL,
  ylim = NULL
) {
  hints <- c(alpha = gettext("Give `alpha` to the test itself."))
  check_dots(..., hints = hints)
  check_plot_options(list(xlim = xlim, ylim = ylim))
  if (!is.null(x$candidates)) {
    return(plot_break_statistics(x, main, xlab, ylab, xlim, ylim))
  }
  null <- get_null_distribution(x)
  observed <- unname(x$statistic)
  span <- xlim %||% compute_test_span(null, observed)
  grid <- seq(span[1L], span[2L], length.out = 400L)
  grid <- c(grid, null$quantile(ppoints(200L)), null$bounds)
  grid <- sort(grid[grid >= min(span) & grid <= max(span)])
  y <- null$density(grid)
  reject <- grid <= null$bounds[1L] | grid >= null$bounds[2L]
  peak <- max(y[grid >= null$from])
  fill <- set_alpha(plot_colors[["accent"]], 0.45)
  verdict <- if (x$p.value < x$alpha) {
    gettext("p %s: reject H0.")
  } else {
    gettext("p %s: do not reject H0.")
  }
  legend <- c(
    gettextf("Rejection region, alpha = %s", format_number(x$alpha)),
    gettextf(
      "Observed %s = %s",
      label_plotted_statistic(x),
      format_number(observed)
    )
  )
  colors <- c(fill, plot_colors[["data"]])
  with_panels(1L, {
    open_panel(
      span,
      c(0, 1.1 * peak),
      main %||% gettextf("H0: %s", join_items(x$null_hypothesis)),
      xlab %||% null$label,
      ylab %||% gettext("Density"),
      sprintf(
        verdict,
        sub("^= <", "< ", paste("=", format_p(x$p.value, alpha = x$alpha)))
      ),
      key = list(legend = legend, col = colors, lwd = c(8, 2.5)),
      ylim = ylim
    )
    for (run in split_true_runs(reject)) {
      edge <- grid[c(min(run), run, max(run))]
      polygon(edge, c(0, pmin(y[run], 1.1 * peak), 0), col = fill, border = NA)
      draw_line(range(edge), c(0, 0), lwd = 3)
    }
    draw_line(grid, replace(y, y > 1.1 * peak, NA), plot_colors[["ink"]])
    draw_critical_values(null, observed, peak)
    draw_statistic(observed, span, 0.6 * peak, colors[2L])
  })
  invisible(new_table(list(x = grid, y = y, reject = reject)))
}

# The `density` and `quantile` functions; the `bounds` of the values that are
# not rejected; the axis `label`; and `from` where the density sets the scale,
# since that of F with one degree of freedom is infinite at 0.
get_null_distribution <- function(test) {
  df <- unname(test$parameter)
  critical <- unname(test$critical_value)
  if (anyNA(c(critical, test$statistic))) {
    fail(
      "no_statistic",
      gettext("This test has no statistic to plot."),
      gettext("Print the test to see the reason.")
    )
  }
  if (names(test$statistic) == "DW") {
    fail(
      "no_statistic",
      gettext("The Durbin-Watson test has no plot."),
      gettext("Use `plot(fit, \"autocorrelation\")`.")
    )
  }
  bounds <- switch(
    test$alternative,
    less = c(critical, Inf),
    greater = c(-Inf, critical),
    c(-1, 1) * max(abs(critical))
  )
  if (!is.null(test$draws)) {
    return(get_bootstrap_distribution(test, bounds))
  }
  shown <- join_list(vapply(df, format, "", digits = 4L, scientific = FALSE))
  label <- ngettext(
    1L + (shown != "1"),
    "%s with %s degree of freedom",
    "%s with %s degrees of freedom"
  )
  label <- sprintf(label, label_plotted_statistic(test), shown)
  if (names(test$statistic) == "F") {
    null <- test$distribution %||% get_f_distribution(df[1L], df[2L], FALSE)
    if (null$scale < 1) {
      label <- gettextf("F under Hotelling's distribution, df %s", shown)
    }
    return(list(
      density = \(x) null$scale * stats::df(null$scale * x, null$df1, null$df2),
      quantile = \(p) compute_f_quantile(p, null),
      bounds = bounds,
      label = label,
      from = if (df[1L] < 2) 0.15 else 0
    ))
  }
  if (names(test$statistic) == "Chi-squared") {
    return(list(
      density = \(x) dchisq(x, df),
      quantile = \(p) qchisq(p, df),
      bounds = c(-Inf, critical),
      label = label,
      from = if (df < 2) 0.15 else 0
    ))
  }
  list(
    density = \(x) dt(x, df),
    quantile = \(p) qt(p, df),
    bounds = bounds,
    label = label,
    from = -Inf
  )
}

label_plotted_statistic <- function(test) {
  name <- names(test$statistic)
  translate_values(name, c("Chi-squared" = gettext("Chi-squared")))
}

# The same from a kernel density estimate of a bootstrap test's `draws`.
get_bootstrap_distribution <- function(test, bounds) {
  draws <- test$draws[is.finite(test$draws)]
  name <- names(test$statistic)
  curve <- density(draws, n = 2048L)
  list(
    density = stats::approxfun(curve$x, curve$y, yleft = 0, yright = 0),
    quantile = \(p) stats::quantile(draws, p, names = FALSE),
    bounds = bounds,
    label = gettextf("%s in the bootstrap samples", name),
    from = if (name == "F") 0 else -Inf
  )
}

# Wide enough for the region, and for the statistic unless that would make the
# curve too narrow to read.
compute_test_span <- function(null, observed) {
  bounds <- abs(null$bounds[is.finite(null$bounds)])
  limit <- max(1.4 * bounds, 1.3 * null$quantile(0.95), if (null$from < 0) 3.5)
  limit <- max(limit, if (abs(observed) < 2.5 * limit) 1.1 * abs(observed))
  c(if (null$from < 0) -limit else 0, limit)
}

# Each critical value is written on the side away from the statistic.
draw_critical_values <- function(null, observed, peak) {
  color <- plot_colors[["accent"]]
  for (bound in null$bounds[is.finite(null$bounds)]) {
    top <- min(peak, null$density(bound) + 0.25 * peak)
    draw_line(c(bound, bound), c(0, top), color, 1, lty = 2)
    adjustment <- c(observed > bound, -0.4)
    text(bound, top, format_number(bound), adj = adjustment, col = color)
  }
}

draw_statistic <- function(observed, span, height, color) {
  edge <- min(max(observed, min(span)), max(span))
  if (edge == observed) {
    draw_line(c(edge, edge), c(0, height), color, 2.5)
    points(edge, height, pch = 16, col = color)
  } else {
    start <- edge + 0.2 * (mean(span) - edge)
    arrows(start, height, edge, length = 0.1, col = color, lwd = 2.5)
    label <- format_number(observed)
    text(edge, height, label, adj = c(edge > start, -1), col = color)
  }
}
