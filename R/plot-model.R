# What the "fit" and "model" plots add to the line: the equation, the units of a
# logged response, and the normal curves of the classical model.

build_model_panel <- function(view) {
  require_capability(view$fit, "ols", gettext("A plot of the classical model"))
  build_fit_panel(view, has_normals = TRUE)
}

# The fitted `equation`, shortened to whole terms, and a `note` with s and R^2.
describe_fitted_line <- function(view) {
  if (!isTRUE(view$options$equation == 1)) {
    return(NULL)
  }
  parts <- format_equation_parts(view$fit, get_default_digits())
  is_shown <- cumsum(nchar(parts, "width") + 1L) <= 80L | seq_along(parts) < 3L
  statistics <- c(get_r_squared(view$fit), get_adj_r_squared(view$fit))
  list(
    equation = paste(
      c(parts[is_shown], if (!all(is_shown)) "+ ..."),
      collapse = " "
    ),
    note = gettextf(
      "s = %s, R-squared = %s (adjusted %s).",
      format_number(view$fit$statistics$sigma),
      format_number(statistics[1L], 3L),
      format_number(statistics[2L], 3L)
    )
  )
}

# The y axis: its `name`, and the function that `convert`s from the model's
# scale, with its `derivative`.
choose_response_scale <- function(view) {
  if (!isTRUE(view$options$back_transform == 1)) {
    return(list(name = view$response, convert = identity, derivative = \(y) 1))
  }
  logarithm <- read_log_response(view$fit$schema)
  check_argument(
    !is.null(logarithm),
    TRUE,
    "back_transform",
    gettext("FALSE unless the response is a logarithm"),
    gettext("Write the logarithm in the formula, as in `log(y) ~ x`.")
  )
  list(
    name = deparse_variable(logarithm$variable),
    convert = \(y) exp(logarithm$rate * y) - logarithm$shift,
    derivative = \(y) exp(logarithm$rate * y),
    label = gettext("Fitted median"),
    note = gettext("Lines: the fitted median.")
  )
}

get_mean_weight <- function(view) {
  if (!is.null(view$weights)) average_cases(view$weights, view$counts)
}

# The distribution of the response at some rows of a `curve`: for each of them,
# the `row`, and a `density` at values `y`, with 1 at the highest peak.
compute_normal_curves <- function(view, curve, scale) {
  spread <- view$fit$statistics$sigma / sqrt(get_mean_weight(view) %||% 1)
  if (!isTRUE(spread > 0) || !has_capability(view$fit, "classical")) {
    fail(
      "no_error_model",
      gettext(
        "This plot needs the classical model, with a constant, positive error variance." # nolint: line_length_linter.
      ),
      gettext(
        'Use a fit that is not exact and has no `vcov`, or `plot(fit, "fit")`.'
      )
    )
  }
  lines <- split(seq_len(nrow(curve)), curve$group %||% 1L)
  shares <- if (length(lines) > 1L) c(0.2, 0.7) else c(0.1, 0.35, 0.6, 0.85)
  pick_rows <- function(rows) {
    if (is.factor(curve$x)) {
      rows
    } else {
      unique(rows[ceiling(shares * length(rows))])
    }
  }
  rows <- unlist(lapply(lines, pick_rows), use.names = FALSE)
  z <- seq(-3, 3, length.out = 61L)
  row <- rep(rows[!is.na(curve$y[rows])], each = length(z))
  y <- curve$y[row] + spread * z
  density <- rep_len(dnorm(z), length(y)) / scale$derivative(y)
  new_table(list(
    row = row,
    x = curve$x[row],
    y = scale$convert(y),
    density = density / max(density)
  ))
}

# `x` and `colors` are by row of the `curve`. The curves lie on their sides.
draw_normal_curves <- function(normals, curve, x, colors, width) {
  for (part in split(normals, normals$row)) {
    row <- part$row[1L]
    edge <- x[row] + width * part$density
    outline <- list(
      x = c(x[row], edge, x[row]),
      y = part$y[c(1L, seq_along(edge), length(edge))]
    )
    polygon(outline, col = set_alpha(colors[row], 0.18), border = NA)
    draw_line(edge, part$y, colors[row], 1.5)
    draw_line(x[c(row, row)], range(part$y), plot_colors[["guide"]], 1)
    points(x[row], curve$y[row], pch = 16, cex = 0.8, col = colors[row])
  }
}
