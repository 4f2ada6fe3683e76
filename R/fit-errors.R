# The order of a fit's errors, and the models that were estimated for them.
#
# * `error_model`: the `method`, `iterations` and `durbin_watson` of
#   correct_autocorrelation(), and each unit's `last` period and residual.
# * `variance_model`: correct_variance()'s `fit`, whose predictions times the
#   `slope` plus the `intercept` are the log variance; and as `label`,
#   the code of `by`.
# * `correction`: the call that update() repeats on a new `fit`.

# get_time_index(), or for a fit without an index the fitted rows in order. Its
# `order` has only the rows with weight.
get_error_index <- function(fit) {
  index <- get_time_index(fit)
  has_repeats <- is.null(index) && !is.null(fit$time_index$period)
  if (has_repeats || any(fit$frequency > 1)) {
    fail("untested", gettext("Repeated cases have no order in time."))
  }
  if (is.null(index)) {
    rows <- seq_along(fit$residuals)
    index <- list(unit = rep.int(1L, length(rows)), period = rows, order = rows)
  }
  counted <- find_weighted_rows(fit)
  if (!is.null(counted)) {
    index$order <- index$order[index$order %in% counted]
    if (is.null(index$time)) {
      # Rows without weight go last, so that they leave no gap.
      index$period[c(counted, rows[-counted])] <- rows
    }
  }
  index
}

# The `rows` that follow a `previous` row of their unit, by `gaps` periods.
find_row_pairs <- function(index, max_gap = Inf) {
  rows <- index$order[-1L]
  previous <- index$order[-length(index$order)]
  gaps <- as.double(index$period[rows]) - index$period[previous]
  is_pair <- gaps <= max_gap
  if (isTRUE(index$is_panel)) {
    is_pair <- is_pair & index$unit[rows] == index$unit[previous]
  }
  pairs <- list(rows = rows, previous = previous, gaps = gaps)
  if (all(is_pair)) pairs else lapply(pairs, `[`, is_pair)
}

compute_durbin_watson <- function(residuals, pairs) {
  cpp_compute_durbin_watson(residuals, pairs$rows, pairs$previous)
}

# The estimates of the independent errors u of an AR(1) fit.
transform_residuals <- function(fit) {
  pairs <- find_row_pairs(get_error_index(fit))
  residuals <- unname(fit$residuals)
  decay <- fit$rho^pairs$gaps
  residuals[pairs$rows] <-
    (residuals[pairs$rows] - decay * residuals[pairs$previous]) /
    sqrt(1 - decay^2)
  residuals * sqrt(1 - fit$rho^2)
}

# The standard deviation of an error of weight 1 about the regression line.
compute_error_sd <- function(fit) {
  fit$statistics$sigma / sqrt(1 - (.subset2(fit, "rho") %||% 0)^2)
}

# The fit whose predictions are the regression line at all times.
remove_last_residuals <- function(fit) {
  model <- .subset2(fit, "error_model")
  if (!is.null(model)) {
    fit$error_model <- model[names(model) != "last"]
  }
  fit
}

describe_row_order <- function(fit) {
  if (is.null(.subset2(fit, "time_index"))) {
    gettext(
      "The fit has no `time`, so its rows are treated as consecutive periods."
    )
  }
}

describe_error_model <- function(fit) {
  model <- fit$error_model
  if (is.null(model)) {
    return(describe_variance_model(fit$variance_model))
  }
  c(
    gettextf("AR(1) errors: rho = %s.", format_number(fit$rho, 4L)),
    gettextf(
      "Durbin-Watson: %s before the correction, %s after.",
      format_number(model$durbin_watson[[1L]], 4L),
      format_number(model$durbin_watson[[2L]], 4L)
    ),
    gettext(
      "R-squared and s describe the transformed rows. Do not compare them with those of least squares." # nolint: line_length_linter.
    ),
    if (model$method == "cochrane-orcutt") {
      gettext("The first row of each series is used only as a lag.")
    },
    describe_row_order(fit)
  )
}

describe_variance_model <- function(model) {
  if (!is.null(model$label)) {
    gettextf(
      "Estimated weights (feasible GLS): the log variance is linear in %s.",
      model$label
    )
  } else if (!is.null(model)) {
    gettext(
      "Estimated weights (feasible GLS): the log variance is linear in the fitted values." # nolint: line_length_linter.
    )
  }
}
