# The plot of a sup-F test: F by the first date of the second regime.
plot_break_statistics <- function(test, main, xlab, ylab, xlim, ylim) {
  x <- as_axis_column(test$candidates$time)
  y <- test$candidates$statistic
  with_panels(1L, {
    open_panel(
      range(x),
      range(0, y, test$critical_value, finite = TRUE),
      main %||% gettext("F by date of the break"),
      xlab %||% test$time_name,
      ylab %||% "F",
      gettextf("Dashed: the critical value at %s.", format_number(test$alpha)),
      xlim = xlim,
      ylim = ylim
    )
    draw_guide(h = test$critical_value)
    draw_line(x, y, plot_colors[["data"]])
    best <- which.max(y)
    points(as.double(x[best]), y[best], pch = 16, col = plot_colors[["accent"]])
  })
  invisible(new_table(list(x = x, y = y)))
}
