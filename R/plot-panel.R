# A panel is computed in full before anything is drawn, so that an error leaves
# no half-drawn page.
#
# * `x`, `y`: the points, of the view's `rows` (NULL for all). Without `y` the
#   panel has no points of its own.
# * `x_span`, `y_span`, `...`: the arguments of open_panel().
# * `under`, `over`: functions that draw before and after the points.
# * `trend`: from prepare_trend().
# * `score`: by point, above 1 if it gets a label.
# * `marks`: see draw_points(). `settings`: for par(), if the panel is alone.
# * `value`: what plot() returns.
new_panel <- function(
  view,
  x = NULL,
  y = NULL,
  ...,
  x_span = x,
  y_span = y,
  under = NULL,
  over = NULL,
  trend = NULL,
  score = if (!is.null(y)) view$residual_score,
  marks = list(),
  rows = NULL,
  settings = NULL,
  value = tabulate_rows(view, list(x = x, y = y))
) {
  panel <- mget(setdiff(names(formals()), c("view", "...")), environment())
  panel$frame <- list(x = x_span, y = y_span, ...)
  panel$frame$note <- c(panel$frame$note, trend$note)
  attr(panel$value, "trend") <- trend$curve
  `class<-`(panel, "leastsq_panel")
}

# `settings` are the user's, for par().
draw_panels <- function(panels, view, settings) {
  if (length(panels) == 1L) {
    settings <- c(panels[[1L]]$settings, settings)
  }
  caption <- view$options$sub.caption
  shared <- length(panels) > 1L && all(par("mfrow") == 1L)
  if (shared && length(caption) > 0L && !identical(caption, "")) {
    settings$oma <- pmax(settings$oma %||% par("oma"), c(0, 0, 1.5, 0))
  }
  with_panels(length(panels), ask = view$options$ask, settings = settings, {
    for (i in seq_along(panels)) {
      draw_panel(panels[[i]], view, get_user_frame(view, i, names(panels)[i]))
      # Under each panel, or once in the page's top margin.
      if (length(caption) > 0L && par("oma")[3L] < 1) {
        title(sub = caption, line = 3.5)
      } else if (length(caption) > 0L && all(par("mfg")[1:2] == 1L)) {
        mtext(caption, outer = TRUE)
      }
    }
  })
}

# The user's titles and limits for the i-th panel.
get_user_frame <- function(view, i, name) {
  frame <- select_options(view$options, panel_arguments)
  for (title in intersect(names(frame), c("main", "xlab", "ylab"))) {
    text <- frame[[title]]
    if (!is.call(text)) frame[[title]] <- text[(i - 1L) %% length(text) + 1L]
  }
  if (is.null(frame$main) && "caption" %in% names(view$options)) {
    # As in plot.lm(), captions go by the plot's number.
    captions <- as.list(view$options$caption)
    number <- match(name, names(get_plot_kinds()))
    frame$main <- captions[if (length(captions) > 1L) number else 1L][[1L]] %||%
      ""
  }
  frame
}

draw_panel <- function(panel, view, user_frame) {
  frame <- replace(panel$frame, names(user_frame), user_frame)
  frame$note <- c(note_merged_points(length(panel$y)), frame$note)
  view$top <- do.call(open_panel, frame, quote = TRUE)
  if (!is.null(panel$under)) {
    panel$under()
  }
  x <- get_positions(panel$x)
  if (is.function(view$options$panel) && isTRUE(panel$marks$custom)) {
    view$options$panel(x, panel$y)
  } else if (!is.null(panel$y)) {
    draw_points(x, panel$y, view, panel$marks, panel$rows)
  }
  if (!is.null(panel$trend)) {
    panel$trend$draw()
  }
  if (!is.null(panel$over)) {
    panel$over()
  }
  if (!is.null(panel$score)) {
    label_points(x, panel$y, panel$score, view, panel$rows)
  }
}

# Long names are left to the axes.
choose_title <- function(title, fallback) {
  if (nchar(title, "width") <= 36L) title else fallback
}
