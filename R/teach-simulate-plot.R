#' Plot simulated sampling distributions and confidence intervals
#'
#' Draws the sampling distribution of each coefficient, with a curve for each
#' sample size and estimator, and a line at the true value. It can also draw the
#' confidence intervals of the first samples. It then marks the intervals that
#' do not contain the true value.
#'
#' @param x A result of [simulate_estimates()].
#' @param which A string: `"distribution"`, or `"intervals"` for those of the
#'   first 100 samples at each size.
#' @param terms A character vector of coefficients. The default is the slopes.
#' @param main,xlab,ylab Strings that replace the titles.
#' @param ... Must be empty.
#' @return `x`, invisibly.
#' @concept sampling distribution
#' @concept coverage probability
#' @examples
#' set.seed(1)
#' plot(simulate_estimates(y ~ x, c(1, 2), n = c(20, 80, 320)))
#' plot(simulate_estimates(y ~ x, c(1, 2)), which = "intervals")
#' @export
plot.leastsq_simulation <- function(
  x,
  which = c("distribution", "intervals"),
  terms = NULL,
  main = NULL,
  xlab = NULL,
  ylab = NULL,
  ...
) {
  check_dots(...)
  which <- check_choice(which, "which", c("distribution", "intervals"))
  known <- unique(x$summary$term)
  terms <- terms %||% setdiff(known, if (length(known) > 1L) "(Intercept)")
  check_argument(
    is.character(terms) && length(terms) > 0L && all(terms %in% known),
    terms,
    "terms",
    gettextf("one or more of %s", join_list(quote_text(known)))
  )
  runs <- unique(x$summary[x$summary$estimator != "rival", c("n", "estimator")])
  panels <- if (which == "intervals") seq_len(nrow(runs)) else 0L
  titles <- list(main = main, xlab = xlab, ylab = ylab)
  with_panels(length(terms) * length(panels), {
    for (term in terms) {
      draws <- x$estimates[x$estimates$term == term, ]
      truth <- x$coefficients[term]
      for (panel in panels) {
        if (panel == 0L) {
          draw_distributions(draws, truth, titles)
        } else {
          is_shown <- draws$n == runs$n[panel] &
            draws$estimator == runs$estimator[panel]
          is_named <- !is.null(x$first_stage)
          draw_intervals(draws[is_shown, ], truth, x$level, titles, is_named)
        }
      }
    }
  })
  invisible(x)
}

draw_distributions <- function(draws, truth, titles) {
  label <- paste("n =", format_integer(draws$n))
  if (length(unique(draws$estimator)) > 1L) {
    label <- gettextf(
      "%s, n = %s",
      label_estimators(draws$estimator),
      format_integer(draws$n)
    )
  }
  estimates <- split(draws$estimate, factor(label, unique(label)))
  curves <- lapply(estimates, function(values) {
    if (!"2SLS" %in% draws$estimator) {
      return(density(values, adjust = 1.3))
    }
    # The tails of 2SLS can be too long to draw.
    limits <- median(values) + c(-3, 3) * IQR(values)
    density(values, adjust = 1.3, from = limits[1L], to = limits[2L])
  })
  colors <- get_group_colors(length(curves))
  types <- rep_len(c(1L, 2L, 4L, 5L), length(curves))
  open_panel(
    c(truth, pull_field(curves, "x")),
    c(0, pull_field(curves, "y")),
    titles$main %||% gettext("Sampling distribution"),
    titles$xlab %||% gettextf("Estimate of %s", names(truth)),
    titles$ylab %||% gettext("Density"),
    note = gettextf(
      "The dotted line is the true value, %s.",
      format_number(truth)
    ),
    key = list(legend = names(curves), col = colors, lty = types, lwd = 2)
  )
  top <- max(pull_field(curves, "y"))
  segments(truth, 0, truth, top, lty = 3L, col = plot_colors[["ink"]])
  for (i in seq_along(curves)) {
    lines(curves[[i]], col = colors[i], lty = types[i], lwd = 2)
  }
}

draw_intervals <- function(draws, truth, level, titles, names_estimator) {
  draws <- draws[draws$sample <= 100L, ]
  is_excluded <- draws$conf_low > truth | draws$conf_high < truth
  color <- plot_colors[ifelse(is_excluded, "accent", "data")]
  size <- format_integer(draws$n[1L])
  if (names_estimator) {
    size <- join_items(c(size, label_estimators(draws$estimator[1L])))
  }
  open_panel(
    draws$sample,
    c(truth, draws$conf_low, draws$conf_high),
    titles$main %||%
      gettextf("%s%% intervals, n = %s", format_level(level), size),
    titles$xlab %||% gettext("Sample"),
    titles$ylab %||% gettextf("Estimate of %s", names(truth)),
    note = gettextf(
      "Thick: intervals that exclude the true value (%d of %d).",
      sum(is_excluded),
      nrow(draws)
    )
  )
  abline(h = truth, col = plot_colors[["ink"]])
  segments(
    draws$sample,
    draws$conf_low,
    y1 = draws$conf_high,
    col = color,
    lwd = 1 + 1.5 * is_excluded
  )
}
