#' @rdname leastsq-regularized-methods
#' @export
plot.leastsq_regularized <- function(
  x,
  which = c("trace", "error"),
  main = NULL,
  ...
) {
  check_dots(...)
  which <- vapply(which, check_choice, "", "which", c("trace", "error"))
  indices <- which(x$path$lambda > 0)
  if (length(indices) < 2L) {
    fail(
      "nothing_to_plot",
      gettext("The plot needs 2 or more positive values of `lambda`."),
      gettext("Call `regularize_fit()` without `lambda`.")
    )
  }
  panels <- list(trace = draw_coefficient_trace, error = draw_error_curve)
  with_panels(length(which), lapply(panels[which], \(f) f(x, indices, main)))
  invisible(x)
}

draw_coefficient_trace <- function(x, indices, main) {
  log_lambda <- log(x$path$lambda[indices])
  values <- t(x$standardized[, indices, drop = FALSE])
  ends <- values[nrow(values), ]
  colors <- plot_colors[names(plot_colors) != "guide"]
  largest <- utils::head(order(-abs(ends)), min(length(colors), sum(ends != 0)))
  largest <- largest[order(ends[largest])]
  # The labels are left of the curves, in at most 40% of the panel's width.
  width <- max(0, graphics::strwidth(names(ends)[largest], "inches", 0.8))
  fraction <- min((width + 0.1) / (0.75 * par("fin")[1L]), 0.4)
  margin <- diff(range(log_lambda)) * fraction / (1 - fraction)
  open_panel(
    c(log_lambda, min(log_lambda) - margin),
    c(0, values),
    main %||% gettext("Coefficient trace"),
    "log(lambda)",
    gettext("Standardized coefficient"),
    note_chosen_lambdas(x)
  )
  draw_line(range(log_lambda), c(0, 0), plot_colors[["guide"]], 1)
  draw_chosen_lambdas(x)
  for (index in setdiff(which(colSums(values != 0) > 0), largest)) {
    draw_line(log_lambda, values[, index], plot_colors[["guide"]], 1)
  }
  heights <- separate_heights(ends[largest], 1.2 * graphics::strheight("M"))
  for (rank in seq_along(largest)) {
    index <- largest[rank]
    draw_line(log_lambda, values[, index], colors[rank])
    text(
      min(log_lambda),
      heights[rank],
      names(ends)[index],
      pos = 2,
      offset = 0.2,
      cex = 0.8,
      col = colors[rank]
    )
  }
}

# The values nearest to the sorted `heights` that differ by `spacing` or more.
separate_heights <- function(heights, spacing) {
  if (length(heights) < 2L) {
    return(heights)
  }
  offsets <- spacing * seq_along(heights)
  stats::isoreg(heights - offsets)$yf + offsets
}

draw_error_curve <- function(x, indices, main) {
  path <- x$path[indices, ]
  log_lambda <- log(path$lambda)
  band <- list(
    conf_low = path$mse - path$std_error,
    conf_high = path$mse + path$std_error
  )
  has_band <- !is.null(x$folds)
  open_panel(
    log_lambda,
    c(path$mse, if (has_band) unlist(band)),
    main %||%
      if (has_band) {
        gettext("Cross-validation")
      } else {
        gettext("Generalized cross-validation")
      },
    "log(lambda)",
    gettext("Mean squared error"),
    c(
      note_chosen_lambdas(x),
      if (has_band) gettext("Shaded: 1 standard error.")
    )
  )
  if (has_band) {
    draw_band(log_lambda, band, plot_colors[["data"]], 0.2)
  }
  draw_chosen_lambdas(x)
  draw_line(log_lambda, path$mse, plot_colors[["data"]])
}

draw_chosen_lambdas <- function(x) {
  draw_guide(v = log(c(x$lambda_min, x$lambda_1se)), lty = 2:3)
}

note_chosen_lambdas <- function(x) {
  c(
    gettext("Dashed: lambda_min."),
    if (!is.na(x$lambda_1se)) gettext("Dotted: lambda_1se.")
  )
}
