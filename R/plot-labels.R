# Labels for the rows of highest score. A score is above 1 for the rows that
# unusual_observations() lists.

score_influence <- function(view) {
  cutoffs <- compute_unusual_cutoffs(view$fit)
  distance <- view$influence$cooks_distance
  unusual <- view$residual_score > 1 |
    view$influence$leverage > cutoffs[["leverage"]] |
    distance > cutoffs[["influence"]]
  # With `id.n`, the order is that of Cook's distance alone, as in plot.lm().
  distance + if (is.null(view$options$id.n)) unusual else 0
}

# The points are the view's `rows`, or all of them if that is NULL.
label_points <- function(x, y, score, view, rows = NULL) {
  rows <- rows %||% seq_along(x)
  count <- view$options$id.n
  top <- which(score > if (is.null(count)) 1 else -Inf)
  top <- top[order(-score[top], method = "shell")]
  top <- utils::head(top[!duplicated(rows[top])], count %||% 3L)
  # A position is a column of x and y, in inches from the panel's corner.
  pars <- par("usr", "pin", "cex")
  origin <- pars$usr[c(1L, 3L)]
  unit <- (pars$usr[c(2L, 4L)] - origin) / pars$pin
  locate <- function(index) (rbind(x[index], y[index]) - origin) / unit
  extent <- c(pars$pin[1L], (view$top - origin[2L]) / unit[2L])
  top <- top[which(colSums(locate(top) >= 0 & locate(top) <= extent) == 2L)]
  if (length(top) == 0L) {
    return(invisible())
  }
  size <- view$options$cex.id %||% 0.8
  labels <- (view$marks$labels.id %||% view$labels)[rows[top]]
  labels <- elide_text(paste(labels), 0.45 * extent[1L], size)
  anchors <- locate(top)
  half <- rbind(strwidth(labels, "inches", size), 0.17 * pars$cex * size) / 2
  points <- locate(c(sample_plot_rows(length(x)), top))
  centres <- position_labels(anchors, half, points, extent, pars$cex)
  edges <- pmin(pmax(anchors, centres - half), centres + half)
  far <- colSums((edges - anchors)^2) > (0.12 * pars$cex)^2
  if (any(far)) {
    ends <- origin + unit * edges[, far, drop = FALSE]
    guide <- plot_colors[["guide"]]
    segments(x[top[far]], y[top[far]], ends[1L, ], ends[2L, ], col = guide)
  }
  ink <- plot_colors[["ink"]]
  if (length(x) > 100L) {
    points.default(x[top], y[top], cex = 0.8, col = ink)
  }
  centres <- origin + unit * centres
  text.default(centres[1L, ], centres[2L, ], labels, cex = size, col = ink)
}

# The centres of labels that extend `half` each way: each close to its anchor,
# inside the `extent`, and off the `points` and the labels before it.
position_labels <- function(anchors, half, points, extent, cex) {
  # Right, left, above, below and the corners, each at three distances.
  directions <- rbind(
    rep(c(1, -1, 0, 0, 1, -1, 1, -1), 3L),
    rep(c(0, 0, 1, -1, 1, 1, -1, -1), 3L)
  )
  gaps <- rep(c(0.07, 0.2, 0.35) * cex, each = 16L)
  radius <- 0.03 * cex
  for (i in seq_len(ncol(anchors))) {
    size <- half[, i]
    centres <- anchors[, i] + directions * (size + gaps)
    # For each of the `centres`, how many boxes the label would overlap.
    count_overlaps <- function(boxes, reach) {
      reach <- array(reach + size, dim(boxes))
      overlaps <- \(k) abs(outer(boxes[k, ], centres[k, ], `-`)) < reach[k, ]
      colSums(overlaps(1L) & overlaps(2L))
    }
    near <- abs(points - anchors[, i]) < 2 * size + max(gaps) + radius
    near <- points[, which(colSums(near) == 2L), drop = FALSE]
    done <- seq_len(i - 1L)
    cost <- rep(c(0, 0.6, 1.2), each = 8L) +
      count_overlaps(near, radius) +
      50 * count_overlaps(anchors[, done, drop = FALSE], half[, done]) +
      100 * colSums(centres < size | centres + size > extent)
    anchors[, i] <- centres[, which.min(cost)]
  }
  anchors
}
