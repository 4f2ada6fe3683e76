# The message for new rows that lie outside the fitted data.

# The `ranges` of the numeric inputs, in columns named by the index of the term
# column, and the largest `leverage` of a fitted row, as fitted and when it is
# `left_out`. NULL if these are unknown.
get_sample_region <- function(fit) {
  if (!has_capability(fit, "rows")) {
    return(fit$region)
  }
  compute_once(
    fit,
    "region",
    tryCatch(measure_region(fit), leastsq_error_data_changed = \(error) NULL)
  )
}

measure_region <- function(fit) {
  rows <- find_weighted_rows(fit)
  model_data <- get_model_data(fit)
  if (!is.null(rows)) {
    model_data <- select_fitted_rows(fit, rows, model_data)
  }
  indices <- find_ranged_inputs(fit$schema)
  columns <- lapply(model_data$columns[indices], take_selected_rows, model_data)
  leverage <- predict_rows(fit, model_data, "leverage")$leverage
  weights <- take_selected_rows(model_data$weights, model_data) %||% 1
  list(
    ranges = `colnames<-`(cpp_compute_ranges(columns, get_workers()), indices),
    leverage = max(leverage),
    # As a new row, a fitted row with leverage h has the leverage h / (1 - h).
    left_out = max(leverage / pmax(1 - leverage * weights, 0.1))
  )
}

# `predicted` has the `fit` and `leverage` of the new rows in `model_data`.
inform_extrapolation <- function(fit, model_data, predicted) {
  region <- get_sample_region(fit)
  if (is.null(region)) {
    return(invisible())
  }
  indices <- as.integer(colnames(region$ranges))
  columns <- lapply(model_data$columns[indices], take_selected_rows, model_data)
  # A new combination of fitted levels is no extrapolation, although its
  # leverage is that of a fitted row that was left out.
  variables <- fit$schema$variables[find_term_variables(fit$schema)]
  is_factor <- lengths(get_fields(variables, "levels")) > 0L
  max_leverage <- (if (any(is_factor)) region$left_out) %||% region$leverage
  leverage <- predicted$leverage
  outside <- cpp_find_out_of_range(
    columns,
    region$ranges,
    leverage,
    if (all(is_factor) || !has_capability(fit, "unabsorbed")) {
      Inf
    } else {
      max_leverage
    },
    predicted$fit,
    get_workers(gettext("Predicting"))
  )
  count <- length(outside$rows)
  cases <- count_cases(fit)
  if (count == 0L || is_test_set(outside, leverage, columns, region, cases)) {
    return(invisible())
  }
  template <- ngettext(
    count,
    "Extrapolation: %s row of %s lies outside the fitted data (row %s).",
    "Extrapolation: %s rows of %s lie outside the fitted data (rows %s)."
  )
  counts <- format_integer(c(count, length(leverage)))
  names <- model_data$row_names
  # `distance` and `farthest` have an element per column, then one for leverage.
  j <- which.max(outside$distance[seq_along(indices)])
  last <- length(indices) + 1L
  inform(
    "extrapolation",
    sprintf(template, counts[1L], counts[2L], join_list(names[outside$rows])),
    if (any(outside$distance[j] > 0)) {
      describe_out_of_range(
        fit$schema$term_columns[[indices[j]]]$name,
        names[outside$farthest[j]],
        take_rows(columns[[j]], outside$farthest[j]),
        region$ranges[1:2, j],
        outside$distance[j]
      )
    },
    if (outside$distance[last] > 0) {
      gettextf(
        "The leverage of row %s is %s times the largest in the sample.",
        names[outside$farthest[last]],
        format_number(leverage[outside$farthest[last]] / region$leverage, 3L)
      )
    },
    gettext("To turn this note off, use `extrapolation = FALSE`."),
    gettext("For every call, set `options(leastsq.extrapolation = FALSE)`.")
  )
}

# Whether the rows `outside` are as few and as near as in a second sample from
# the same population.
is_test_set <- function(outside, leverage, columns, region, cases) {
  count <- length(leverage)
  k <- length(columns)
  leverage <- leverage[outside$rows] / (region$left_out %||% region$leverage)
  # A new row exceeds each of the 2k + 1 extremes with probability 1 / (n + 1).
  twice_chance <- 1 - (cases / (cases + 1))^(2 * (2 * k + 1))
  max_count <- ceiling(count * max(0.1, twice_chance))
  if (count < 10L || length(outside$rows) > max_count) {
    return(FALSE)
  }
  # The expected extreme grows with the number of new values per fitted row.
  tolerance <- size_factor <- min(2, max(1, count * k / cases)^0.25)
  for (j in which(outside$distance[seq_len(k)] > 0.5)) {
    x <- as.double(columns[[j]])
    # The ratio of the two tails' lengths, from the median of the new rows.
    tails <- abs(region$ranges[1:2, j] - median(x, na.rm = TRUE))
    is_above <- x[outside$farthest[j]] > region$ranges[2L, j]
    skew <- max(1, tails[1L + is_above] / tails[2L - is_above], na.rm = TRUE)
    column_tolerance <- min(4, skew * size_factor)
    if (outside$distance[j] > 0.5 * column_tolerance) {
      return(FALSE)
    }
    tolerance <- max(tolerance, column_tolerance)
  }
  !any(leverage > (1 + tolerance)^2, na.rm = TRUE)
}

describe_out_of_range <- function(name, row, value, range, distance) {
  attributes(range) <- if (!is.matrix(value)) attributes(value)
  values <- list(value, range[1L], range[2L])
  values <- c(
    row,
    mark_code(name),
    lapply(values, format, digits = 7L, trim = TRUE)
  )
  template <- gettext("In row %s, %s is %s; the data ranges from %s to %s.")
  if (is.finite(distance)) {
    values <- c(values, format_number(100 * distance, 2L))
    template <- gettext(
      "In row %s, %s is %s; the data ranges from %s to %s, so the value is outside by %s%% of that range." # nolint: line_length_linter.
    )
  }
  do.call(sprintf, c(template, values))
}
