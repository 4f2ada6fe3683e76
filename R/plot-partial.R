# Partial-residual (component-plus-residual) plots.

build_partial_panels <- function(view) {
  fit <- view$fit
  purpose <- gettext("A partial-residual plot")
  require_capability(fit, direct_ols, purpose)
  # A component has the predictor's own columns, not those net of the effects.
  if (!has_capability(fit, "unabsorbed")) {
    view$model_data$effects <- fit$schema$absorbed <- NULL
    fit <- ignore_relations(fit)
  }
  schema <- fit$schema
  columns <- get_predictor_columns(view)
  along <- match_names(view, "along", names(columns))
  by_term <- lapply(schema$terms, function(members) {
    unique(unlist(lapply(abs(members), name_predictor_columns, schema)))
  })
  interacting <- unlist(by_term[lengths(by_term) > 1L])
  choices <- setdiff(intersect(names(columns), unlist(by_term)), interacting)
  refused <- setdiff(
    along %||% if (length(choices) == 0L) names(columns),
    choices
  )
  if (length(refused) > 0L) {
    fail(
      "argument",
      gettextf(
        "There is no partial-residual plot for %s. The predictor must be one column that is in no interaction.", # nolint: line_length_linter.
        join_list(mark_code(refused))
      ),
      gettext('Use `plot(fit, "fit")` or `plot(fit, "added")`.')
    )
  }
  sapply(along %||% choices, simplify = FALSE, function(name) {
    is_own <- schema$assign %in% which(vapply(by_term, identical, NA, name))
    component <- view$pick(
      compute_linear_predictor(fit, view$model_data, fit$estimates * is_own)
    )
    component <- component - average_cases(component, view$counts)
    x <- columns[[name]]
    y <- component + view$raw
    positions <- as.double(x)
    rows <- c(
      sample_plot_rows(length(x)),
      which.min(positions),
      which.max(positions)
    )
    if (is.factor(x)) {
      rows <- seq_along(x)
    }
    rows <- rows[!duplicated(positions[rows])]
    rows <- rows[order(positions[rows], na.last = NA)]
    get_component <- function(x) {
      approx(positions[rows], component[rows], x, rule = 2L, ties = "ordered")$y
    }
    draw_component <- function() {
      draw_line(x[rows], component[rows], plot_colors[["ink"]], 1.5, lty = 2)
    }
    title <- gettextf("Partial residuals for %s", name)
    new_panel(
      view,
      x,
      y,
      main = choose_title(title, gettext("Partial residuals")),
      xlab = name,
      ylab = gettext("Component + residual"),
      note = if (!is.factor(x)) gettext("Dashed: the model."),
      trend = prepare_trend(
        view,
        x,
        view$raw,
        if (length(rows) > 1L) get_component
      ),
      over = if (!is.factor(x)) draw_component,
      marks = list(area = view$total_weights),
      value = tabulate_rows(view, list(x = x, y = y, component = component))
    )
  })
}
