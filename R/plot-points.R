# Drawing points. Past `max_points`, a panel merges those that would overlap.
max_points <- 5000L

note_merged_points <- function(count) {
  if (count > max_points) {
    gettextf(
      "%s rows. Darker points represent more rows.",
      format_integer(count)
    )
  }
}

# Numbers in [0, 1) that fill it evenly in any run of rows. They replace random
# ones, so that a plot neither varies nor changes the user's seed.
make_quasirandom <- function(count) {
  turns <- seq_len(count) * 0.6180339887498949
  turns - floor(turns)
}

# Positions on an axis. A factor's are jittered so that they do not coincide.
get_positions <- function(x) {
  if (!is.factor(x)) {
    return(as.double(x))
  }
  width <- 0.4 * min(1, length(x) / 40)
  as.integer(x) + (make_quasirandom(length(x)) - 0.5) * width
}

# All rows, or `max_points` of them from all over the data.
sample_plot_rows <- function(count) {
  if (count <= max_points) {
    return(seq_len(count))
  }
  ceiling(make_quasirandom(max_points) * count)
}

# Draws the view's `rows` (NULL for all) at x and y. `marks` may have `col`,
# `pch` and `cex`, one or one per point, which the user's override; `scale` for
# small panels; `area`, to which the points' areas are proportional; and
# `counts`, the cases at each point.
draw_points <- function(x, y, view, marks = list(), rows = NULL) {
  pick <- function(value, indices) {
    if (length(value) > 1L && !is.null(indices)) value[indices] else value
  }
  style <- list(
    col = plot_colors[["data"]],
    pch = 16,
    cex = max(0.6, min(1.3, 2.1 * length(x)^-0.18)),
    scale = 1,
    counts = pick(view$counts, rows)
  )
  style[names(marks)] <- marks
  area <- style$area %||% style$counts
  if (length(x) <= max_points && length(area) > 1L) {
    style$cex <- style$cex * pmax(0.4, pmin(3, sqrt(area / mean(area))))
  }
  style[names(view$marks)] <- lapply(view$marks, pick, rows)
  style <- c(list(x = as.double(x), y = as.double(y)), style)
  if (length(x) > max_points) {
    cells <- merge_points(x, y, style$counts, style$scale, style$col)
    style <- lapply(style, pick, cells$shown)
    style$col <- shade_color(style$col, cells$density)
    # Merged points are larger, so that no gaps show between them.
    style$scale <- style$scale * (1 + pmin(0.6, 4 * cells$density))
  } else if (is.null(view$marks$col)) {
    style$col <- set_alpha(style$col, if (length(x) > 100L) 0.55 else 0.85)
  }
  cex <- style$cex * style$scale
  xy <- style[c("x", "y")]
  plot.xy(xy, "p", style$pch, col = style$col, bg = style$bg, cex = cex)
}

# Cuts the panel into cells smaller than a point. One row is `shown` for each
# occupied cell, at its own position, with the cell's `density` from 0 to 1.
merge_points <- function(x, y, counts, scale, colors) {
  limits <- par("usr")
  side <- max(0.03 * par("cex") * scale, max(par("pin")) / 300)
  size <- ceiling(par("pin") / side)
  x <- (x - limits[1L]) * (size[1L] / diff(limits[1:2]))
  y <- (y - limits[3L]) * (size[2L] / diff(limits[3:4]))
  rows <- seq_along(x)
  if (!isTRUE(min(x, y) >= 0 && max(x) < size[1L] && max(y) < size[2L])) {
    rows <- which(x >= 0 & x < size[1L] & y >= 0 & y < size[2L])
    x <- x[rows]
    y <- y[rows]
  }
  cell <- as.integer(x) + as.integer(size[1L]) * as.integer(y) + 1L
  sizes <- tabulate(cell, prod(size))
  shown <- integer(prod(size))
  if (length(colors) > 1L) {
    # The last row in a cell represents it, so no group may always come last.
    shuffled <- order(make_quasirandom(length(rows)))
    shown[cell[shuffled]] <- rows[shuffled]
  } else {
    shown[cell] <- rows
  }
  shown <- shown[sizes > 0L]
  n <- if (is.null(counts)) sizes[sizes > 0L] else rowsum(counts[rows], cell)
  ranked <- order(n)
  list(shown = shown[ranked], density = sqrt((n[ranked] - 1) / max(n, 8)))
}

# From a tint of the colour at density 0, through the colour, to a dark shade.
shade_color <- function(color, density) {
  base <- t(grDevices::col2rgb(rep_len(color, length(density)))) / 255
  white <- 0.8 * pmax(0, 0.5 - density)
  black <- pmax(0, density - 0.5)
  grDevices::rgb(base * (1 - white - black) + white)
}
