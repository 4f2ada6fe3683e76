#' Plot simple slopes and the Johnson-Neyman region
#'
#' Draws the slope against a numeric moderator, over the moderator's range in
#' the data, with a pointwise confidence band. The Johnson-Neyman region is
#' where the band excludes 0, so that the slope is significant. There the line
#' is solid and the band is darker. The region's bounds are marked.
#'
#' The points are the rows of the table. Each combination of its other columns
#' has a line. For a categorical moderator, the plot has only points with
#' intervals. The same is true for a table that was read from a file, because a
#' saved table does not contain the fit.
#'
#' @param x A table from [conditional_slopes()].
#' @param along A string, the moderator on the axis. The default is the numeric
#'   one that has the most values in the table.
#' @inheritParams plot.leastsq_test
#' @return Invisibly, a list of three data frames. `points` and `curve` have
#'   `x`, the slope `y`, `conf_low`, `conf_high` and the line's `group`.
#'   `bounds` has the `x` and `group` of each Johnson-Neyman bound in the range.
#' @concept Johnson-Neyman
#' @concept simple slopes
#' @concept floodlight analysis
#' @concept moderation
#' @examples
#' slopes <- conditional_slopes(regress(mpg ~ wt * hp, mtcars), "wt")
#' plot(slopes)$bounds
#' @export
plot.leastsq_conditional_slopes <- function(
  x,
  ...,
  along = NULL,
  main = NULL,
  xlab = NULL,
  ylab = NULL,
  xlim = NULL,
  ylim = NULL
) {
  request <- attr(x, "request")
  if (is.null(request) || nrow(x) == 0L) {
    return(NextMethod())
  }
  hints <- c(level = gettext("Give `level` to `conditional_slopes()`."))
  check_dots(..., hints = hints)
  check_plot_options(list(xlim = xlim, ylim = ylim))
  along <- get_supplied_value(along, "along", '"x"')
  layout <- arrange_slope_lines(x, request, along)
  result <- list(points = tabulate_slope_line(x, layout$x, layout$group))
  if (!is.null(layout$span)) {
    result <- c(result, trace_slope_lines(request, layout, xlim))
  }
  count <- nlevels(layout$group)
  colors <- if (count > 1L) get_group_colors(count) else plot_colors[["accent"]]
  limits <- c(pull_field(result, "conf_low"), pull_field(result, "conf_high"))
  with_panels(1L, {
    top <- open_panel(
      result$curve$x %||% layout$x,
      c(0, x$estimate, limits),
      main %||% choose_title(request$title, gettext("Conditional slopes")),
      xlab %||% layout$along,
      ylab %||%
        if (request$categorical) gettext("Difference") else gettext("Slope"),
      note_slope_plot(request, layout, result),
      key = if (count > 1L) {
        list(legend = levels(layout$group), col = colors, lwd = 2)
      },
      xlim = xlim,
      ylim = ylim
    )
    draw_guide(h = 0)
    for (i in seq_len(count)) {
      own <- lapply(result, \(table) table[as.integer(table$group) == i, ])
      shift <- if (is.factor(layout$x)) {
        (i - (count + 1) / 2) * 0.6 / count
      } else {
        0
      }
      if (!is.null(own$curve)) {
        draw_slope_line(own$curve, own$bounds$x, top, colors[i], count == 1L)
      }
      own$points$group <- NULL
      draw_means(as.double(own$points$x) + shift, own$points, colors[i])
    }
  })
  invisible(result)
}

# The column `along` the axis, with its values `x` and, if it gets a curve, its
# `span`; the `others` that identify a line; and each row's `group`.
arrange_slope_lines <- function(table, request, along) {
  fit <- get_scope_state(request$scope)$fit
  grid <- as.list(table)[request$columns]
  counts <- vapply(grid, \(x) length(unique(x)), 1L)
  get_range <- function(name) {
    if (!is.null(fit) && !is_categorical_input(fit$schema, name)) {
      summary <- summarize_input(fit, name, is_required = FALSE)
      span <- range(as.double(grid[[name]]), summary$range)
      if (length(summary$values) != 2L && span[1L] < span[2L]) span
    }
  }
  spans <- sapply(request$moderators, get_range, simplify = FALSE)
  is_moderator <- names(grid) %in% names(spans)
  preferred <- order(-lengths(spans[names(grid)]), !is_moderator, -counts)
  along <- if (is.null(along)) {
    names(grid)[preferred[1L]]
  } else {
    match_names(list(options = list(along = along)), "along", names(grid))[1L]
  }
  along <- along[!is.na(along)]
  others <- grid[setdiff(names(grid), along)]
  # Lines are identified by exact values, whose printed forms may be equal.
  codes <- lapply(others, \(x) match(x, x))
  keys <- do.call(paste, c(list(character(nrow(table))), unname(codes)))
  first <- which(!duplicated(keys))
  if (length(first) > max_lines) {
    fail(
      "argument",
      gettextf("This plot would need %d lines.", length(first)),
      gettextf(
        "Give `at` at most %d combinations of the other values.",
        max_lines
      )
    )
  }
  equations <- Map(
    \(name, x) paste(name, "=", format_values(x[first])),
    names(others),
    others
  )
  labels <- if (length(others) > 0L) {
    apply(do.call(cbind, equations), 1L, join_items)
  }
  x <- if (length(along) > 0L) {
    grid[[along]]
  } else {
    rep(request$variable, nrow(table))
  }
  span <- if (length(along) > 0L) spans[[along]]
  if (is.null(span)) {
    x <- factor(
      match(x, unique(x)),
      labels = make.unique(format_values(unique(x)))
    )
  }
  list(
    along = along,
    x = x,
    span = span,
    others = take_each(others, first),
    group = factor(
      match(keys, keys[first]),
      labels = make.unique(labels %||% "")
    ),
    fit = fit
  )
}

tabulate_slope_line <- function(slopes, x, group) {
  limits <- as.list(slopes)[c("conf_low", "conf_high")]
  new_table(c(list(x = x, y = slopes$estimate), limits, list(group = group)))
}

# The lines' `curve` and Johnson-Neyman `bounds`.
trace_slope_lines <- function(request, layout, xlim) {
  groups <- factor(levels(layout$group), levels(layout$group))
  evaluate <- function(x, line) {
    x <- copy_input_class(x, layout$x)
    at <- new_table(c(
      setNames(list(x), layout$along),
      take_each(layout$others, line)
    ))
    slopes <- conditional_slopes(
      new_fit(layout$fit),
      request$variable,
      at,
      request$level
    )
    tabulate_slope_line(slopes, x, groups[line])
  }
  size <- 101L
  span <- as.double(xlim %||% layout$span)
  grid <- seq(min(span), max(span), length.out = size)
  curve <- evaluate(
    rep(grid, length(groups)),
    rep(seq_along(groups), each = size)
  )
  # Each change of sign of a limit is located on a finer grid, and interpolated.
  find_bounds <- function(limit) {
    is_crossing <- \(y) diff(y > 0) != 0
    rows <- which(
      is_crossing(curve[[limit]]) & diff(as.integer(curve$group)) == 0L
    )
    lapply(rows, function(row) {
      x <- as.double(curve$x[row]) +
        seq(0, grid[2L] - grid[1L], length.out = size)
      line <- as.integer(curve$group[row])
      y <- evaluate(x, rep(line, size))[[limit]]
      i <- c(which(is_crossing(y)), size - 1L)[1L] + 0:1
      list(x = x[i[1L]] - y[i[1L]] * diff(x[i]) / diff(y[i]), line = line)
    })
  }
  bounds <- c(find_bounds("conf_low"), find_bounds("conf_high"))
  x <- as.double(pull_field(bounds, "x"))
  line <- as.integer(pull_field(bounds, "line"))
  rows <- order(line, x)
  bounds <- list(
    x = copy_input_class(x[rows], layout$x),
    group = groups[line[rows]]
  )
  list(curve = curve, bounds = new_table(bounds))
}

note_slope_plot <- function(request, layout, result) {
  level <- format_level(request$level)
  curve <- result$curve
  bounds <- result$bounds$x
  c(
    if (is.null(curve)) {
      gettextf("Bars: %s%% confidence.", level)
    } else {
      gettextf(
        "Shaded: %s%% confidence. Solid: significant.",
        level
      )
    },
    if (nlevels(layout$group) == 1L && length(layout$others) > 0L) {
      gettextf("This applies where %s.", levels(layout$group))
    },
    if (length(bounds) > 0L) {
      gettext("Dotted: Johnson-Neyman bounds.")
    } else if (!is.null(curve)) {
      gettext("No Johnson-Neyman bound is in this range.")
    },
    if (is.null(layout$fit)) gettext("No curve: a saved table has no fit."),
    if (!is.null(layout$fit)) note_covariance(layout$fit)
  )
}

# One line, in pieces that end at the Johnson-Neyman `bounds`. Those are marked
# up to `top`, where the legend begins.
draw_slope_line <- function(curve, bounds, top, color, is_labelled) {
  labels <- format_values(bounds)
  bounds <- as.double(bounds)
  grid <- as.double(curve$x)
  x <- sort(c(grid, bounds))
  values <- curve[c("y", "conf_low", "conf_high")]
  if (length(bounds) > 0L) {
    values <- lapply(values, \(y) approx(grid, y, x, na.rm = FALSE)$y)
  }
  ends <- c(-Inf, bounds, Inf)
  for (i in seq_along(ends)[-1L]) {
    rows <- which(x >= ends[i - 1L] & x <= ends[i])
    piece <- take_each(values, rows)
    margins <- pmax(piece$conf_low, -piece$conf_high)
    is_significant <- isTRUE(mean(margins, na.rm = TRUE) > 0)
    draw_band(x[rows], piece, color, if (is_significant) 0.28 else 0.1)
    draw_line(x[rows], piece$y, color, lty = 2L - is_significant)
  }
  bottom <- par("usr")[3L]
  for (i in seq_along(bounds)) {
    draw_line(bounds[c(i, i)], c(bottom, top), color, 1, lty = 3)
    if (is_labelled) {
      # Labels alternate between two heights, so that close ones do not overlap.
      side <- if (bounds[i] > mean(par("usr")[1:2])) 1.1 else -0.1
      adjustment <- c(side, -0.6 - 1.3 * ((i - 1L) %% 2L))
      text(
        bounds[i],
        bottom,
        labels[i],
        adj = adjustment,
        col = color,
        cex = 0.85
      )
    }
  }
}
