# What the plots of a fit start from. All vectors are on the rows with weight:
# `fitted`, `raw` residuals, `residuals` times the root of the weight,
# `weights`, `counts` (frequencies), their product `total_weights`, row `labels`
# and, computed on first use, `influence` and `residual_score`. `pick()` cuts a
# vector of the fitted rows down to those. `options` are the arguments of
# plot(). The panel being drawn sets `top`.
new_view <- function(fit, options) {
  model_data <- get_model_data(fit, gettext("A plot"))
  size <- length(fit$residuals)
  kept <- find_weighted_rows(fit)
  pick <- \(x) if (is.null(kept) || is.null(x)) x else take_rows(x, kept)
  view <- list2env(list(fit = fit, options = options, pick = pick))
  view$model_data <- model_data
  view$response <- fit$schema$variables[[1L]]$name
  view$fitted <- pick(unname(fit$fitted.values))
  view$raw <- view$residuals <- pick(unname(fit$residuals))
  view$weights <- pick(.subset2(fit, "weights"))
  view$counts <- pick(.subset2(fit, "frequency"))
  view$total_weights <- if (!is.null(view$weights %||% view$counts)) {
    pick(get_row_weights(fit))
  }
  view$labels <- pick(model_data$row_names)
  view$data_indices <- pick(model_data$data_indices %||% seq_len(size))
  view$fitted_label <- gettextf("Fitted %s", view$response)
  view$residual_label <- gettext("Residual")
  if (!is.null(view$weights)) {
    view$residuals <- view$raw * sqrt(view$weights)
    view$residual_label <- gettext("Weighted residual")
  }
  if (!has_capability(fit, "uncorrected")) {
    view$residuals <- transform_residuals(fit)
    view$residual_label <- gettext("Transformed residual")
  }
  # A mark has one value, or one per row of the data, or else per fitted row.
  marks <- select_options(options, c(point_arguments, "labels.id"))
  view$marks <- lapply(marks, function(x) {
    if (length(x) == model_data$data_row_count) {
      return(x[view$data_indices])
    }
    if (length(x) == 1L) x else pick(x[rep_len(seq_along(x), size)])
  })
  measures <- c("leverage", "standardized", "studentized", "cooks_distance")
  delayedAssign(
    "influence",
    lapply(compute_plotted_measures(fit, measures)[measures], pick),
    assign.env = view
  )
  delayedAssign(
    "residual_score",
    abs(view$influence$studentized) /
      compute_unusual_cutoffs(fit)[["residual"]],
    assign.env = view
  )
  view
}

# Columns as a data frame, named by the plotted rows.
tabulate_rows <- function(view, columns) {
  new_table(Filter(Negate(is.null), columns), row_names = view$labels)
}

# A column as one that can go on an axis: numbers, dates or a factor.
as_axis_column <- function(x, discrete = FALSE) {
  if (discrete || is.character(x) || is.logical(x) || is.factor(x)) {
    return(factor(x, exclude = NULL))
  }
  if (is_dated(x)) x else as.double(x)
}

is_shown_by_inputs <- function(variable) {
  is_basis <- variable$width > 1L && is.null(variable$levels)
  is_basis || !is.null(variable$exponents)
}

# The names in get_predictor_columns() of the variable with this `index`.
name_predictor_columns <- function(index, schema) {
  variable <- schema$variables[[index]]
  if (is_shown_by_inputs(variable)) {
    find_variable_inputs(schema, index)
  } else {
    variable$name
  }
}

# The predictors as the model has them, such as log(x), by name. Powers and
# bases are replaced by the columns that they are made from.
get_predictor_columns <- function(view) {
  schema <- view$fit$schema
  delayedAssign("inputs", as.list(get_fitted_inputs(view$fit)))
  columns <- list()
  for (index in find_term_variables(schema)) {
    variable <- schema$variables[[index]]
    if (is_shown_by_inputs(variable)) {
      names <- name_predictor_columns(index, schema)
      columns[names] <- inputs[names]
    } else {
      columns[[variable$name]] <- get_variable_value(variable, view$model_data)
    }
  }
  split_matrix <- function(x, name) {
    if (NCOL(x) == 1L) {
      return(setNames(list(x), name))
    }
    parts <- lapply(seq_len(ncol(x)), function(j) unclass(x)[, j])
    setNames(parts, paste0(name, colnames(x) %||% seq_len(ncol(x))))
  }
  columns <- do.call(c, unname(Map(split_matrix, columns, names(columns))))
  lapply(columns, \(x) as_axis_column(view$pick(x)))
}

# The names that an argument picks from `choices`, or NULL if it is absent.
match_names <- function(view, argument, choices) {
  if (length(choices) == 0L) {
    fail(
      "no_predictors",
      gettext(
        "This plot needs a predictor for an axis, but the model has none."
      ),
      gettext("For the residuals alone, use `plot(fit)`.")
    )
  }
  names <- view$options[[argument]]
  if (is.null(names)) {
    return(NULL)
  }
  if (is_one_sided_formula(names)) {
    names <- attr(terms(names, allowDotAsName = TRUE), "term.labels")
  }
  valid <- is.character(names) && length(names) > 0L && !anyNA(names)
  expected <- gettext("names of predictors, as in `\"x\"` or `~ x`")
  check_argument(valid, names, argument, expected)
  indices <- match(mark_code(names), mark_code(choices))
  for (unknown in names[is.na(indices)]) {
    fail(
      "argument",
      gettextf("`%s` cannot be %s in this plot.", argument, mark_code(unknown)),
      suggest_match(unknown, choices),
      gettextf(
        "The choices are %s.",
        join_list(mark_code(choices), limit = 12L)
      )
    )
  }
  choices[unique(indices)]
}

# Two-stage and AR(1) fits have no leverage: residuals are only divided by s.
compute_plotted_measures <- function(fit, measures) {
  if (has_capability(fit, direct_ols)) {
    return(compute_case_measures(fit, measures))
  }
  residuals <- if (has_capability(fit, "uncorrected")) {
    unname(fit$residuals) * sqrt(fit$weights %||% 1)
  } else {
    transform_residuals(fit)
  }
  scaled <- residuals / fit$statistics$sigma
  zeros <- numeric(length(scaled))
  list(
    leverage = zeros,
    standardized = scaled,
    studentized = scaled,
    cooks_distance = zeros
  )
}
