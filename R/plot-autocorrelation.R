# Plots of the residuals in time.

# The plotted rows' `unit`, `period` and `time`, with the `sorted` index.
# Without a time index the rows are consecutive, and `time` is NULL.
get_view_index <- function(view) {
  index <- get_time_index(view$fit)
  count <- length(view$residuals)
  rows <- if (is.null(index)) {
    list(unit = rep.int(1L, count), period = seq_len(count))
  } else {
    c(lapply(index[c("unit", "period", "time")], view$pick), index["name"])
  }
  c(rows, list(sorted = cpp_sort_time_index(rows)))
}

# Consecutive periods of a unit are joined.
build_time_panel <- function(view) {
  index <- get_view_index(view)
  x <- as_axis_column(index$time)
  join <- if (length(x) <= 500L) {
    positions <- cpp_find_shifted_positions(
      index$sorted,
      1L,
      length(x),
      get_workers()
    )
    previous <- index$sorted$order[positions]
    function() {
      along <- get_positions(x)
      y <- view$residuals
      color <- set_alpha(plot_colors[["data"]], 0.4)
      segments(along[previous], y[previous], along, y, col = color)
    }
  }
  main <- gettext("Residuals in time order")
  new_residual_panel(view, x, main, index$name, join)
}

build_autocorrelation_panel <- function(view) {
  require_capability(view$fit, "unit_frequency", gettext("This plot"))
  index <- get_view_index(view)
  count <- length(view$residuals)
  max_lag <- min(floor(10 * log10(count)), diff(range(index$period)))
  lags <- seq_len(max(max_lag, 1L))
  scaled <- view$residuals / max(abs(view$residuals), .Machine$double.xmin)
  sorted <- scaled[index$sorted$order]
  sum_products <- function(lag) {
    positions <- cpp_find_shifted_positions(
      index$sorted,
      lag,
      count,
      get_workers()
    )
    sum(scaled * sorted[positions], na.rm = TRUE)
  }
  values <- vapply(lags, sum_products, 1) / max(sum(scaled^2), 1)
  limit <- qnorm(0.975) / sqrt(count)
  new_panel(
    view,
    x_span = c(0, max(lags)),
    y_span = c(-1, 1) * max(abs(values), limit),
    main = if (has_capability(view$fit, "uncorrected")) {
      gettext("Autocorrelation of the residuals")
    } else {
      gettext("Autocorrelation of the transformed residuals")
    },
    xlab = gettext("Lag"),
    ylab = gettext("Autocorrelation"),
    note = note_exact_fit(view) %||%
      gettextf("Dashed: 95%% limits for independent errors."),
    under = \() draw_guide(h = c(-limit, limit)),
    over = function() {
      abline(h = 0, col = plot_colors[["data"]])
      segments(
        lags,
        0,
        lags,
        values,
        col = plot_colors[["data"]],
        lwd = 3,
        lend = 1
      )
    },
    value = new_table(list(x = lags, y = values))
  )
}
