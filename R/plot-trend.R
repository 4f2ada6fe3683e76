# The trend of y along x, with a pointwise confidence band.

# A table of `x`, `y` and `std_error`, or NULL where a curve would only trace
# noise. It is a local linear regression for small data, and the means in bins
# of x for large data. If `is_pooled`, the variance of y is taken as constant.
compute_trend <- function(x, y, counts = NULL, is_pooled = TRUE) {
  if (anyNA(x) || anyNA(y)) {
    known <- !is.na(x) & !is.na(y)
    return(compute_trend(x[known], y[known], counts[known], is_pooled))
  }
  if (is.factor(x)) {
    x <- as.integer(x)
    return(average_by_bin(x, y, counts, x, is_pooled))
  }
  x <- as.double(x)
  thinned <- x[sample_plot_rows(length(x))]
  cases <- if (is.null(counts)) length(x) else sum(counts)
  if (cases < 15L || length(unique(thinned)) < 4L) {
    return(NULL)
  }
  if (cases <= max_points) {
    rows <- rep(seq_along(x), counts %||% 1L)
    rows <- rows[order(x[rows])]
    return(compute_local_trend(x[rows], y[rows], is_pooled))
  }
  bin_count <- min(50, cases %/% 500)
  ends <- if (cases >= 1e5) c(0.002, 0.008)
  shares <- c(ends, seq_len(bin_count - 1) / bin_count, 1 - ends)
  breaks <- sort(quantile(thinned, shares, names = FALSE))
  average_by_bin(x, y, counts, findInterval(x, breaks), FALSE)
}

# lowess() without its robustness steps, on a grid over the sorted `x`. Each
# value is a weighted sum of y, which gives its standard error.
compute_local_trend <- function(x, y, is_pooled) {
  n <- length(x)
  size <- floor(min(1, 0.6 + 10 / n) * n + 1e-7)
  # Half of the grid follows the data, for a predictor with a long tail.
  grid <- seq(x[1L], x[n], length.out = 15L)
  grid <- sort(unique(c(grid, x[round(seq(1, n, length.out = 15L))])))
  # The window of the `size` nearest rows moves on past each of these points.
  outside <- seq_len(n - size)
  first <- findInterval(grid, x[outside] / 2 + x[outside + size] / 2) + 1L
  radius <- pmax(grid - x[first], x[first + size - 1L] - grid)
  radius <- pmax(radius, 1e-10 * (x[n] - x[1L]))
  weigh_rows <- function(i) {
    u <- (x - grid[i]) / radius[i]
    w <- pmax.int(1 - abs(u * u * u), 0)
    w <- w * w * w + 1e-12 * (abs(u) <= 1)
    w <- w / sum(w)
    centre <- sum(w * u)
    spread <- sum(w * (u - centre)^2)
    if (spread > 1e-8) w * (1 - centre * (u - centre) / spread) else w
  }
  weights <- vapply(seq_along(grid), weigh_rows, x)
  trend <- drop(crossprod(weights, y))
  errors <- y - approx(grid, trend, x, ties = "ordered")$y
  # The smoother uses about 1.5 degrees of freedom per window, and a constant.
  variances <- errors^2 * n / (n - 1 - 1.5 * n / size)
  if (is_pooled) {
    variances[] <- mean(variances)
  }
  std_error <- sqrt(drop(crossprod(weights^2, variances)))
  list(x = grid, y = trend, std_error = std_error)
}

average_by_bin <- function(x, y, counts, bin, is_pooled) {
  origin <- y[1L]
  y <- y - origin
  sums <- cbind(1, x, y, y * y)
  sums <- unname(rowsum(if (is.null(counts)) sums else sums * counts, bin))
  n <- sums[, 1L]
  squares <- pmax(sums[, 4L] - sums[, 3L]^2 / n, 0)
  variance <- if (is_pooled) sum(squares) / sum(n - 1) else squares / (n - 1)
  list(
    x = sums[, 2L] / n,
    y = sums[, 3L] / n + origin,
    std_error = sqrt(variance / n)
  )
}

# Bands from the residuals assume independent errors.
has_residual_bands <- function(view) {
  !identical(view$options$interval, "none") &&
    !any(view$fit$covariance$kind %in% c("cluster", "hac")) &&
    has_capability(view$fit, "uncorrected") &&
    isTRUE(view$fit$statistics$sigma > 0)
}

# For new_panel(): the trend's `curve`, its `note` and a function to `draw` it.
# For a factor `x` the trend is each level's mean. NULL if there is none.
# `get_baseline(x)` is added to it: a known curve that smoothing would flatten.
prepare_trend <- function(view, x, y, get_baseline = NULL) {
  if (!isTRUE(view$options$add.smooth == 1) || !is.null(view$options$panel)) {
    return(NULL)
  }
  is_pooled <- has_capability(view$fit, "classical")
  trend <- compute_trend(x, y, view$counts, is_pooled)
  if (is.null(trend)) {
    return(NULL)
  }
  curve <- trend[c("x", "y")]
  if (!is.null(get_baseline)) {
    curve$y <- curve$y + get_baseline(curve$x)
  }
  note <- NULL
  if (has_residual_bands(view)) {
    level <- view$options$level
    margin <- qt((1 + level) / 2, view$fit$df.residual) * trend$std_error
    curve[c("conf_low", "conf_high")] <- list(
      curve$y - margin,
      curve$y + margin
    )
    note <- gettextf("Shaded: %s%% band of the trend.", format_level(level))
  }
  drawn <- curve
  if (is.factor(x)) {
    drawn <- lapply(curve, \(values) c(rbind(values, values, NA)))
    drawn$x <- drawn$x + c(-0.3, 0.3, NA)
  }
  draw <- function() {
    draw_band(drawn$x, drawn, plot_colors[["accent"]])
    draw_line(drawn$x, drawn$y)
  }
  list(curve = new_table(curve), note = note, draw = draw)
}
