# Plots of the residuals, or of the response, with their trend.

# Residuals against `x`, about a line at zero.
new_residual_panel <- function(view, x, main, xlab, over = NULL) {
  new_panel(
    view,
    x,
    view$residuals,
    y_span = c(min(view$residuals, 0), max(view$residuals, 0)),
    main = main,
    xlab = xlab,
    ylab = view$residual_label,
    note = note_exact_fit(view),
    under = \() draw_guide(h = 0),
    over = over,
    trend = if (is.null(over)) prepare_trend(view, x, view$residuals),
    marks = list(custom = TRUE)
  )
}

build_residuals_panel <- function(view) {
  main <- gettext("Residuals vs fitted")
  new_residual_panel(view, view$fitted, main, view$fitted_label)
}

build_order_panel <- function(view) {
  if (!is.null(get_time_index(view$fit))) {
    return(build_time_panel(view))
  }
  # A `subset` may have sorted the rows, and Durbin-Watson follows it too.
  x <- view$data_indices
  x <- if (is.unsorted(x)) seq_along(x) else x
  join <- if (length(x) <= 150L) {
    \() draw_line(x, view$residuals, set_alpha(plot_colors[["data"]], 0.4), 1)
  }
  main <- gettext("Residuals in row order")
  new_residual_panel(view, x, main, gettext("Row"), join)
}

build_predictor_panels <- function(view) {
  columns <- get_predictor_columns(view)
  along <- match_names(view, "along", names(columns)) %||% names(columns)
  sapply(along, simplify = FALSE, function(name) {
    main <- gettextf("Residuals vs %s", name)
    main <- choose_title(main, gettext("Residuals vs predictor"))
    new_residual_panel(view, columns[[name]], main, name)
  })
}

build_scale_panel <- function(view) {
  y <- sqrt(abs(view$influence$standardized))
  new_panel(
    view,
    view$fitted,
    y,
    y_span = c(0, max(y, 1, na.rm = TRUE)),
    main = gettext("Scale-location plot"),
    xlab = view$fitted_label,
    ylab = gettext("Square root of |std. residual|"),
    note = note_undefined_rows(view),
    trend = prepare_trend(view, view$fitted, y),
    marks = list(custom = TRUE)
  )
}

build_calibration_panel <- function(view) {
  y <- view$pick(get_response(view$fit, view$model_data))
  span <- c(min(y, view$fitted), max(y, view$fitted))
  new_panel(
    view,
    view$fitted,
    y,
    x_span = span,
    y_span = span,
    main = gettext("Observed vs fitted"),
    xlab = view$fitted_label,
    ylab = gettextf("Observed %s", view$response),
    note = gettext("Dashed: observed = fitted."),
    under = \() draw_guide(0, 1),
    trend = prepare_trend(view, view$fitted, y),
    marks = list(area = view$total_weights)
  )
}

note_exact_fit <- function(view) {
  if (view$fit$statistics$residual_norm == 0) {
    gettext("The fit is exact: all residuals are 0.")
  }
}

# Says why some rows have no standardized residual.
note_undefined_rows <- function(view) {
  labels <- view$labels[is.na(view$influence$standardized)]
  note_exact_fit(view) %||%
    if (length(labels) > 0L) {
      gettextf("Not shown, because the leverage is 1: %s.", name_rows(labels))
    }
}
