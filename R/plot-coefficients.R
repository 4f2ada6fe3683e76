# The coefficients with their confidence intervals, one below another.

max_coefficients <- 30L

build_coefficients_panel <- function(view) {
  fit <- view$fit
  names <- fit$schema$names
  terms <- c("(Intercept)", attr(fit$terms, "term.labels"))[fit$assign + 1L]
  along <- match_names(view, "along", union(names, terms))
  is_slope <- fit$assign > 0L | all(fit$assign == 0L)
  rows <- which(
    if (is.null(along)) is_slope else names %in% along | terms %in% along
  )
  level <- view$options$level
  limits <- unname(confint(new_fit(fit), level = level))[rows, , drop = FALSE]
  value <- new_table(list(
    term = names[rows],
    estimate = unname(fit$coefficients[rows]),
    conf_low = limits[, 1L],
    conf_high = limits[, 2L]
  ))
  shown <- utils::head(value, max_coefficients)
  y <- -seq_len(nrow(shown))
  labels <- remove_backticks(shown$term)
  labels[is.na(shown$estimate)] <- paste(labels[is.na(shown$estimate)], "(NA)")
  numbers <- c(0, shown$estimate, shown$conf_low, shown$conf_high)
  draw_intervals <- function() {
    draw_guide(v = 0)
    abline(h = y, col = "grey90", lty = 3)
    color <- view$options$col %||% plot_colors[["data"]]
    segments(shown$conf_low, y, shown$conf_high, col = color, lwd = 2)
    points(shown$estimate, y, pch = view$options$pch %||% 16, col = color)
    size <- min(1, par("pin")[2L] / length(y) / (par("cin")[2L] * par("cex")))
    label <- scale_text(labels, par("mai")[2L] - 0.15, max(size, 0.5))
    mtext(label$text, 2, 0.4, at = y, las = 1, cex = label$size * par("cex"))
    axis(1, col = plot_colors[["guide"]])
    box(bty = "l", col = plot_colors[["guide"]])
  }
  margins <- par("mar")
  margins[2L] <- max(
    margins[2L],
    min(12, 1.5 + 0.45 * max(nchar(labels, "width")))
  )
  new_panel(
    view,
    x_span = numbers,
    y_span = range(y) + c(-0.5, 0.5),
    axes = FALSE,
    main = gettext("Coefficients"),
    xlab = gettext("Estimate"),
    note = c(
      gettextf("Bars: %s%% confidence.", format_level(level)),
      note_covariance(fit),
      if (nrow(value) > max_coefficients) {
        gettextf("The first %d of %d are shown.", nrow(shown), nrow(value))
      }
    ),
    over = draw_intervals,
    settings = list(mar = margins),
    value = value
  )
}
