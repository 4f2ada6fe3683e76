# The "plane" plot: the fitted surface over two predictors, in projection.

surface_size <- 13L

build_plane_panel <- function(view) {
  slice <- new_slice(view)
  choices <- slice$choices[!slice$discrete[slice$choices]]
  count <- length(choices)
  if (count < 2L) {
    fail(
      "no_predictors",
      gettextf("A plane needs two numeric predictors, not %d.", count),
      gettext("Use `which = \"fit\"`, which also shows factors.")
    )
  }
  along <- match_names(view, "along", choices) %||% choices[1:2]
  check_argument(length(along) == 2L, along, "along", gettext("two predictors"))
  slice <- fix_other_inputs(slice, view, along)
  inputs <- slice$inputs[along]
  grid <- Map(make_grid, inputs, surface_size, along %in% slice$stepped)
  grid <- Map(`[`, grid, expand.grid(1:surface_size, 1:surface_size))
  add_z <- function(xy, z) list(x = xy[[1L]], y = xy[[2L]], z = z)
  surface <- add_z(grid, predict_slice(slice, grid))
  cloud <- add_z(inputs, slice$fitted + view$raw)
  spans <- Map(\(a, b) compute_span(c(compute_span(a), b)), cloud, surface)
  # By default the lowest corner is nearest, so the surface is not seen edge-on.
  ends <- c(1L, surface_size)
  lowest <- which.min(c(matrix(surface$z, surface_size)[ends, ends], Inf))
  theta <- view$options$theta %||% c(35, -35, 145, -145, 35)[lowest]
  camera <- new_camera(spans, theta, view$options$phi)
  points <- camera$project(cloud)
  corners <- camera$project(expand.grid(spans))
  colors <- unname(plot_colors[c("data", "accent")])
  row_count <- length(view$raw)
  draw_side <- function(above) {
    rows <- which((view$raw >= 0) == above)
    color <- colors[2L - above]
    if (view$options$residuals %||% (row_count <= 100L)) {
      i <- utils::head(rows[order(-abs(view$raw[rows]))], max_points)
      from <- camera$project(lapply(add_z(inputs, slice$fitted), `[`, i))
      draw_segments(from, lapply(points, `[`, i), set_alpha(color, 0.6))
    }
    marks <- list(col = color, area = view$total_weights[rows])
    draw_points(points$x[rows], points$y[rows], view, marks, rows)
  }
  title <- gettextf("%s vs %s and %s", view$response, along[1L], along[2L])
  legend <- c(gettext("Above the surface"), gettext("Below the surface"))
  new_panel(
    view,
    x_span = range(corners$x) * 1.3,
    y_span = range(corners$y) - c(0.2, 0),
    axes = FALSE,
    main = choose_title(title, gettext("Fitted surface")),
    note = c(note_fixed_inputs(slice$fixed), note_merged_points(row_count)),
    key = if (is.null(view$marks$col)) {
      list(legend = legend, col = colors, pch = 16)
    },
    over = function() {
      draw_back_planes(camera, spans, cloud, c(along, view$response))
      # The surface hides only what is on its far side.
      draw_side(view$options$phi < 0)
      mesh <- camera$project(surface)
      draw_surface(mesh, set_alpha("grey80", 0.4), set_alpha("grey35", 0.45))
      draw_side(view$options$phi >= 0)
      if (row_count > 1000L) {
        draw_surface(mesh, NA, set_alpha("white", 0.6))
      }
      label_points(points$x, points$y, view$residual_score, view)
    },
    settings = list(mar = c(1, 1, 3.5, 1)),
    value = list(
      points = tabulate_rows(view, cloud),
      surface = new_table(surface)
    )
  )
}

# A parallel projection of the box `spans`, turned by `theta` and tilted by
# `phi` degrees. `near` says which end of each floor axis is nearer the viewer.
new_camera <- function(spans, theta, phi) {
  turn <- c(cospi(theta / 180), sinpi(theta / 180))
  project <- function(columns) {
    scale <- function(x, span) (as.double(x) - mean(span)) / diff(span)
    unit <- Map(scale, columns, spans)
    unit <- lapply(unit, rep_len, max(lengths(unit)) * all(lengths(unit) > 0L))
    depth <- unit[[1L]] * turn[2L] + unit[[2L]] * turn[1L]
    list(
      x = unit[[1L]] * turn[1L] - unit[[2L]] * turn[2L],
      y = unit[[3L]] * cospi(phi / 180) + depth * sinpi(phi / 180),
      depth = depth
    )
  }
  list(project = project, near = 1L + (turn[2:1] < 0))
}

draw_segments <- function(a, b, col) segments(a$x, a$y, b$x, b$y, col = col)

# The facets of a projected `mesh`, from the farthest to the nearest.
draw_surface <- function(mesh, fill, border) {
  size <- surface_size
  first <- which(seq_len(size * (size - 1L)) %% size != 0L)
  first <- first[order(-mesh$depth[first])]
  facets <- rbind(first, first + 1L, first + size + 1L, first + size, NA)
  polygon(mesh$x[facets], mesh$y[facets], col = fill, border = border)
}

# The floor and the two far walls, ruled at the ticks, and the three axes.
draw_back_planes <- function(camera, spans, columns, names) {
  near <- mapply(`[`, spans, c(camera$near, 2L))
  far <- mapply(`[`, spans, c(3L - camera$near, 1L))
  sides <- lapply(1:3, \(axis) replace(far, axis, near[axis]))
  left <- which.min(vapply(sides[1:2], \(x) camera$project(x)$x, 1))
  for (axis in 1:3) {
    # The points at `values` on the line through `corner` parallel to `axis`.
    project <- function(corner, values) {
      camera$project(replace(as.list(corner), axis, list(values)))
    }
    ticks <- find_ticks(columns[[axis]], spans[[axis]], 4L)
    ruled <- c(ticks$values, spans[[axis]])
    for (side in sides[-axis]) {
      draw_segments(project(far, ruled), project(side, ruled), "grey88")
    }
    edge <- sides[[c(2L, 1L, left)[axis]]]
    line <- project(edge, spans[[axis]])
    lines(line$x, line$y, col = plot_colors[["guide"]])
    label_edge(line, project(edge, ticks$values), ticks$labels, names[axis])
  }
}

# Writes an edge's ticks and name on its outer side.
label_edge <- function(line, ticks, labels, name) {
  per_inch <- xyinch()
  along <- c(diff(line$x), diff(line$y)) / per_inch
  inches <- sqrt(sum(along^2))
  if (inches < 0.2) {
    return(invisible())
  }
  middle <- c(mean(line$x), mean(line$y))
  normal <- c(along[2L], -along[1L]) / inches
  normal <- if (sum(normal * middle / per_inch) < 0) -normal else normal
  height <- par("cin")[2L] * par("cex")
  width <- max(strwidth(labels, "inches", 0.8), 0)
  depth <- sum(abs(normal) * c(width, 0.6 * height))
  step <- normal * per_inch * (0.3 * height + depth / 2)
  if (length(labels) > 0L) {
    text(ticks$x + step[1L], ticks$y + step[2L], labels, cex = 0.8, xpd = NA)
  }
  xy <- middle + normal * per_inch * (height + depth)
  name <- scale_text(name, inches)
  angle <- if (abs(along[1L]) < 1e-9) pi / 2 else atan(along[2L] / along[1L])
  angle <- angle * 180 / pi
  text(xy[1L], xy[2L], name$text, cex = name$size, srt = angle, xpd = NA)
}
