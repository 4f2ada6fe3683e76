#' @rdname estimate_box_cox
#' @param main,xlab,ylab Strings: the titles.
#' @param xlim,ylim Two numbers each: the axes' limits.
#' @export
plot.leastsq_box_cox <- function(
  x,
  ...,
  main = NULL,
  xlab = NULL,
  ylab = NULL,
  xlim = NULL,
  ylim = NULL
) {
  check_dots(...)
  check_plot_options(list(xlim = xlim, ylim = ylim))
  powers <- x$profile$lambda
  maximum <- max(x$profile$log_likelihood)
  ends <- ifelse(is.na(x$conf_int), range(powers), x$conf_int)
  span <- xlim %||% (ends + c(-1.5, 1.5) * max(diff(ends), 1e-6))
  span <- pmin(pmax(span, min(powers)), max(powers))
  # The signed root of the fall from the maximum is nearly linear in the power.
  roots <- sign(powers - x$lambda) * sqrt(maximum - x$profile$log_likelihood)
  grid <- seq(span[1L], span[2L], length.out = 201L)
  y <- maximum - splinefun(powers, roots)(grid)^2
  cutoff <- maximum - qchisq(x$level, 1) / 2
  marked <- c(x$lambda, x$conf_int)
  numbers <- format_number(marked, 3L)
  title <- gettextf("Box-Cox transformation of %s", x$response)
  with_panels(1L, {
    open_panel(
      span,
      c(y, cutoff),
      main %||% choose_title(title, gettext("Box-Cox transformation")),
      xlab %||% gettext("Exponent (lambda)"),
      ylab %||% gettext("Log-likelihood"),
      gettextf(
        "The estimate is %s. Shaded: the %s%% confidence interval, %s to %s.",
        numbers[1L],
        format_level(x$level),
        numbers[2L],
        numbers[3L]
      ),
      xlim = xlim,
      ylim = ylim
    )
    accent <- plot_colors[["accent"]]
    fill <- set_alpha(accent, 0.18)
    bottom <- par("usr")[3L]
    rect(ends[1L], bottom, ends[2L], par("usr")[4L], col = fill, border = NA)
    draw_guide(h = cutoff)
    draw_line(grid, y, plot_colors[["data"]])
    draw_line(rep(x$lambda, 2L), c(bottom, maximum), lwd = 1)
    points(x$lambda, maximum, pch = 16, col = accent)
  })
  invisible(new_table(list(lambda = grid, log_likelihood = y)))
}
