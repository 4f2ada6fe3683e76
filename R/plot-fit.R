# The "fit" and "model" plots: the data over one predictor, a line per group.

max_lines <- 8L

build_fit_panel <- function(view, has_normals = FALSE) {
  scale <- choose_response_scale(view)
  slice <- new_slice(view)
  axes <- choose_fit_axes(slice, view)
  along <- axes$along
  slice <- fix_other_inputs(slice, view, unlist(axes), axes$by)
  groups <- find_line_groups(slice, view, axes$by)
  bands <- choose_bands(view, groups$count, has_normals)
  curve <- predict_curves(slice, view, along, groups, bands)
  normals <- if (has_normals) compute_normal_curves(view, curve, scale)
  responses <- setdiff(names(curve), c("x", "group"))
  curve[responses] <- lapply(curve[responses], scale$convert)
  x <- as_axis_column(slice$inputs[[along]], slice$discrete[[along]])
  y <- scale$convert(slice$fitted + view$raw)
  level <- format_level(view$options$level)
  summary <- describe_fitted_line(view)
  style <- if (is.null(axes$by)) {
    style_line(level, bands, is.factor(x), scale$label)
  } else {
    style_groups(level, bands, is.factor(x), groups, view$marks)
  }
  # Groups are drawn side by side within a factor's level.
  dodge <- function(x, group) {
    shift <- (group - (groups$count + 1) / 2) * 0.6 / groups$count
    as.double(x) + if (is.factor(x)) replace(shift, is.na(shift), 0) else 0
  }
  across <- dodge(x, groups$member)
  if (is.factor(x)) {
    across <- across + (make_quasirandom(length(x)) - 0.5) * 0.3 / groups$count
  }
  curves <- split(curve, as.integer(curve$group %||% 1L))
  draw_each <- function(draw) {
    for (i in seq_along(curves)) {
      draw(dodge(curves[[i]]$x, i), curves[[i]], style$col[i])
    }
  }
  draw_lines <- function() {
    if (has_normals) {
      line <- as.integer(curve$group %||% rep(1L, nrow(curve)))
      width <- if (is.factor(x)) {
        0.4 / groups$count
      } else {
        0.1 * diff(compute_span(x))
      }
      draw_normal_curves(
        normals,
        curve,
        dodge(curve$x, line),
        style$col[line],
        width
      )
    }
    draw_each(if (is.factor(x)) draw_means else draw_curve)
  }
  title <- gettextf("%s vs %s", scale$name, along)
  new_panel(
    view,
    across,
    y,
    x_span = x,
    y_span = c(compute_span(y), unlist(unname(curve[responses])), normals$y),
    main = choose_title(title, gettext("Fitted model")),
    xlab = along,
    ylab = scale$name,
    equation = summary$equation,
    note = c(
      summary$note,
      if (has_normals) gettext("Curves: normal errors."),
      if (!is.null(axes$by)) scale$note,
      note_fixed_inputs(slice$fixed),
      style$note,
      if (length(bands) > 0L) note_covariance(view$fit),
      if ("prediction" %in% bands && !is.null(view$weights)) {
        gettext("Prediction at the average weight.")
      }
    ),
    key = style$key,
    under = function() {
      if (!is.factor(x)) {
        draw_each(draw_band)
      }
      if (view$options$residuals %||% FALSE) {
        rows <- utils::head(order(-abs(view$raw)), max_points)
        color <- plot_colors[["guide"]]
        fitted <- scale$convert(slice$fitted[rows])
        segments(across[rows], fitted, y1 = y[rows], col = color)
      }
    },
    over = draw_lines,
    marks = c(style$marks, list(area = view$total_weights)),
    value = c(
      list(
        points = tabulate_rows(view, list(x = x, y = y, group = groups$factor))
      ),
      list(curve = curve),
      if (has_normals) list(normals = normals[-1L])
    )
  )
}

# The names of the predictors on the axis, `along`, and in the legend, `by`.
choose_fit_axes <- function(slice, view) {
  match_one <- function(argument, choices) {
    name <- match_names(view, argument, choices)
    check_argument(length(name) <= 1L, name, argument, gettext("one predictor"))
  }
  one_line <- isFALSE(view$options$by)
  by <- if (!one_line) match_one("by", slice$choices)
  rest <- setdiff(slice$choices, by)
  along <- match_one("along", rest) %||% rest[order(slice$discrete[rest])[1L]]
  if (is.null(by) && !one_line) {
    schema <- slice$fit$schema
    by_term <- lapply(schema$terms, \(x) find_variable_inputs(schema, abs(x)))
    value_counts <- lengths(view$options$at)
    rest <- setdiff(rest, along)
    preferred <- c(
      names(value_counts)[value_counts > 1L],
      unlist(Filter(\(inputs) along %in% inputs, by_term)),
      rest[slice$discrete[rest] | length(rest) == 1L]
    )
    has_few_lines <- function(name) {
      !slice$discrete[[name]] ||
        length(unique(slice$inputs[[name]])) <= max_lines
    }
    rest <- setdiff(rest, names(value_counts)[value_counts == 1L])
    by <- Find(has_few_lines, intersect(preferred, rest))
  }
  list(along = along, by = by)
}

# The `count` `values` of `by` that get a line, and the line of which each row
# is a `member`: its own if `exact`, or else the nearest.
find_line_groups <- function(slice, view, by) {
  if (is.null(by)) {
    return(list(count = 1L, member = 1L, exact = FALSE))
  }
  x <- slice$inputs[[by]]
  observed <- sort(unique(x), na.last = NA)
  values <- unique(view$options$at[[by]])
  exact <- slice$discrete[[by]] ||
    (is.null(values) && length(observed) <= 3L)
  # The default values are those of conditional_slopes().
  values <- values %||%
    (if (exact) observed) %||%
    unique(summarize_input(slice$fit, by)$values)
  if (length(values) > max_lines) {
    fail(
      "argument",
      gettextf("%s would need %d lines.", mark_code(by), length(values)),
      gettextf("Select at most %d of its values with `at`.", max_lines)
    )
  }
  if (exact) {
    member <- match(x, values)
  } else {
    values <- sort(values)
    marks <- as.double(conform_input(
      values,
      take_rows(x, integer()),
      by,
      NULL,
      "at"
    ))
    member <- findInterval(x, marks[-1L] - diff(marks) / 2) + 1L
  }
  labels <- make.unique(format_values(values))
  list(
    by = by,
    count = length(values),
    values = values,
    labels = labels,
    exact = exact,
    member = member,
    factor = structure(member, levels = labels, class = "factor")
  )
}

choose_bands <- function(view, line_count, has_normals) {
  bands <- c(conf = "confidence", pred = "prediction")
  default <- if (has_normals) {
    "none"
  } else if (line_count > 1L) {
    "confidence"
  } else {
    "both"
  }
  choice <- view$options$interval %||% default
  bands[(bands == choice | choice == "both") & get_test_df(view$fit) > 0]
}

# The lines, with `x`, `y`, the bands' limits and `group`. A group's line covers
# only the range of its own rows.
predict_curves <- function(slice, view, along, groups, bands) {
  x <- slice$inputs[[along]]
  grids <- lapply(seq_len(groups$count), function(i) {
    if (slice$discrete[[along]]) {
      return(sort(unique(x), na.last = TRUE))
    }
    own <- if (groups$exact) take_rows(x, which(groups$member == i))
    varies <- any(own != own[1L], na.rm = TRUE)
    make_grid(if (varies) own else x, 101L, along %in% slice$stepped)
  })
  line <- rep(seq_along(grids), lengths(grids))
  columns <- setNames(list(do.call(c, grids)), along)
  columns[groups$by] <- list(groups$values[line])
  curve <- list(
    x = as_axis_column(columns[[along]], slice$discrete[[along]]),
    y = predict_slice(slice, columns)
  )
  for (band in names(bands)) {
    limits <- predict_slice(
      slice,
      columns,
      interval = bands[[band]],
      level = view$options$level,
      weights = get_mean_weight(view)
    )
    curve[paste0(band, c("_low", "_high"))] <- list(limits[, 2L], limits[, 3L])
  }
  curve$group <- if (!is.null(groups$by)) factor(line, labels = groups$labels)
  new_table(curve)
}
