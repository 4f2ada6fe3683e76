# Plots of many small cells. Each is one panel, in which the cell in row i and
# column j is the unit square at (j - 1, -i), so it fits any layout.

new_grid_panel <- function(view, shape, ...) {
  # open_panel() adds 4% at each end.
  shrink <- function(span) mean(span) + (span - mean(span)) / 1.08
  x <- shrink(c(-0.01, shape[2L] + 0.01))
  y <- shrink(c(-shape[1L] - 0.01, 0.01))
  new_panel(view, x_span = x, y_span = y, axes = FALSE, ...)
}

# The positions of values within a cell, from 0 to 1.
scale_to_cell <- function(x, span = compute_span(x)) {
  0.08 + 0.84 * (get_positions(x) - span[1L]) / diff(span)
}

draw_cell <- function(i, j, border = "grey75", ...) {
  rect(j - 0.98, 0.02 - i, j - 0.02, 0.98 - i, border = border, ...)
}
