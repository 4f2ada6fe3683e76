# The ranges, ticks and labels of axes.

compute_span <- function(x) {
  if (is.factor(x)) {
    return(c(0.5, nlevels(x) + 0.5))
  }
  x <- as.double(x)
  span <- c(min(x, Inf, na.rm = TRUE), max(x, -Inf, na.rm = TRUE))
  if (!all(is.finite(span))) {
    span <- if (any(is.finite(x))) range(x, finite = TRUE) else c(0, 0)
  }
  # A range within rounding error is treated as a constant.
  flat <- span[2L] - span[1L] <= 1e-13 * max(abs(span))
  if (flat) span + c(-1, 1) * max(abs(span) / 10, all(span == 0)) else span
}

# The y axis has no ticks past `top`.
draw_axes <- function(x, y, top) {
  guide <- plot_colors[["guide"]]
  pars <- par("xaxp", "yaxp", "cex.axis", "pin", "mgp", "cin", "cex", "las")
  # Counts and row numbers get only integer ticks.
  make_ticks <- function(axp, values) {
    ticks <- seq.int(axp[1L], axp[2L], length.out = 1L + abs(axp[3L]))
    ticks[!is.integer(values) | abs(ticks - round(ticks)) < 1e-6]
  }
  if (is.factor(x)) {
    ticks <- seq_len(nlevels(x))
    width <- 0.9 * pars$pin[1L] / min(nlevels(x), 12L)
    label <- scale_text(paste(levels(x)), width, pars$cex.axis)
  } else {
    ticks <- if (is_dated(x)) pretty(x) else make_ticks(pars$xaxp, x)
    label <- list(text = format_ticks(ticks), size = pars$cex.axis)
  }
  axis(1, ticks, label$text, col = guide, cex.axis = label$size, gap.axis = 0.4)
  ticks <- make_ticks(pars$yaxp, y)
  ticks <- ticks[(top - ticks) * (pars$yaxp[2L] - pars$yaxp[1L]) >= 0]
  labels <- format_ticks(ticks)
  # The labels are horizontal unless they would overlap the axis title.
  width <- (pars$mgp[1L] - pars$mgp[2L]) * pars$cin[2L] * pars$cex
  longest <- labels[which.max(nchar(labels))]
  horizontal <- all(strwidth(longest, "inches", pars$cex.axis) < width)
  axis(2, ticks, labels, col = guide, las = max(horizontal, pars$las %in% 1:2))
  box(bty = "l", col = guide)
}

is_dated <- function(x) inherits(x, c("Date", "POSIXct"))

# Round `values` of x's class within `span`, with their `labels`.
find_ticks <- function(x, span, count) {
  ticks <- pretty(if (is_dated(x)) range(x, na.rm = TRUE) else span, count)
  inside <- as.double(ticks) >= span[1L] & as.double(ticks) <= span[2L]
  list(values = as.double(ticks)[inside], labels = format_ticks(ticks)[inside])
}

format_ticks <- function(ticks) {
  # pretty() labels its dates.
  attr(ticks, "labels") %||%
    format.default(ticks, trim = TRUE, digits = 14L, scientific = 4L)
}
