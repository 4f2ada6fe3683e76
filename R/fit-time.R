# A fit's `time_index`, which store_time_index() makes. It has the fitted rows'
# `unit` and `period`; the `scale`, `times`, `periods` and `labels` of
# new_time_index(); and for a model with shifts, what store_history() gives.

# The position in time of the fitted rows, or NULL if the fit has no index:
#
# * `unit`, `period`: integers, a value per fitted row. One series has unit 1.
#   Consecutive periods differ by 1, so a larger difference is a gap.
# * `order`: the fitted rows' indices, by unit and then period.
# * `time`: the rows' times as supplied, such as dates.
# * `is_panel`; and `name`, the text of `time`.
get_time_index <- function(fit) {
  index <- .subset2(fit, "time_index")
  if (is.null(index$period) || !is.null(index$has_repeats)) {
    return(NULL)
  }
  is_consecutive <- identical(index$periods, seq_along(index$periods))
  list(
    unit = index$unit,
    period = index$period,
    order = cpp_sort_time_index(index)$order,
    time = take_rows(
      index$times,
      if (is_consecutive) index$period else match(index$period, index$periods)
    ),
    is_panel = !is.null(index$labels),
    name = index$time_name %||% gettext("Time")
  )
}

# Whether a predictor is computed from earlier values of the response.
has_lagged_response <- function(fit) {
  index <- .subset2(fit, "time_index")
  response <- find_raw_inputs(find_variable_inputs(fit$schema, 1L), index)
  inputs <- find_variable_inputs(fit$schema, -1L)
  shifted <- intersect(inputs, names(index$shifts))
  any(find_raw_inputs(shifted, index) %in% response)
}

# The data's columns behind the inputs with these `names`.
find_raw_inputs <- function(names, index) {
  unique(unlist(lapply(names, function(name) {
    shift <- index$shifts[[name]]
    if (is.null(shift)) {
      return(name)
    }
    find_raw_inputs(names(index$series[[shift$series]]$inputs), index)
  })))
}

describe_time_index <- function(fit) {
  index <- .subset2(fit, "time_index")
  if (is.null(index)) {
    return(describe_untimed_lags(fit))
  }
  if (!any(index$is_requested, index$is_padded, !is.null(fit$schema$shifts))) {
    return(NULL)
  }
  step <- format_time_step(index$scale)
  c(
    if (is.null(index$time_name)) {
      gettextf("Time: the index of the series, with a step of %s.", step)
    } else {
      gettextf("Time: %s, with a step of %s.", index$time_name, step)
    },
    if (!is.null(index$unit_names)) {
      gettextf("Panel units: %s.", join_list(index$unit_names))
    },
    if (length(index$order_dependent) > 0L) {
      template <- if (is.null(index$unit_names)) {
        gettext("Computed in time order, ignoring gaps: %s.")
      } else {
        gettext("Computed within each unit in time order, ignoring gaps: %s.")
      }
      sprintf(template, join_list(index$order_dependent))
    }
  )
}

# Without an index, dplyr's lag() and lead() cross units and gaps.
describe_untimed_lags <- function(fit) {
  has_lag <- function(expr) {
    has_shift_call(expr) && any(c("lag", "lead") %in% all.names(expr))
  }
  lags <- Filter(has_lag, list_variables(.subset2(fit, "terms")))
  if (length(lags) > 0L) {
    gettextf(
      "Computed without a time index: %s. For lags by time within units, add `time` and `panel`.", # nolint: line_length_linter.
      join_list(vapply(lags, deparse_variable, ""))
    )
  }
}

# The time index of all rows of the fit's `data`, on which to train `formula`.
# NULL if the fit has none. A saved fit has it only for the fitted rows.
restore_time_index <- function(fit, formula, data) {
  if (is.null(.subset2(fit, "time_index"))) {
    return(NULL)
  }
  time <- get_live_state(fit)$time
  if (!is.null(time) && (!is.null(data) || is.null(fit$call$data))) {
    return(copy_time_index(time))
  }
  if (has_shift_call(formula)) {
    fail_data_unavailable(deparse1(fit$call$data %||% quote(data)))
  }
}

# For other packages' code that evaluates the formula on rows of its own, where
# lag() would not go by time. `purpose` names that code.
require_unshifted <- function(fit, purpose) {
  schema <- .subset2(fit, "schema")
  names <- intersect(schema$shifts, names(schema$inputs))
  if (length(names) > 0L) {
    fail(
      "shifted_term",
      gettextf(
        "%s cannot compute %s by time.",
        purpose,
        join_list(mark_code(names))
      ),
      gettext(
        "Use `predict()` or `conditional_slopes()`, or fit with those terms as columns." # nolint: line_length_linter.
      )
    )
  }
}

# Whether `expr` has a shift that must follow the fit's time index.
has_timed_shift <- function(expr, fit) {
  !is.null(.subset2(fit, "time_index")) && has_shift_call(expr)
}

# For an argument `name` whose `formula` is evaluated without the time index.
check_unshifted_argument <- function(formula, name, fit) {
  if (has_timed_shift(formula, fit)) {
    fail(
      "shifted_term",
      gettextf(
        "%s cannot compute %s by time.",
        mark_code(name),
        mark_call(formula[[length(formula)]])
      ),
      gettext("Compute it as a column first.")
    )
  }
}

# Whether the fitted rows are one series in time order, or have no index.
is_in_time_order <- function(fit) {
  index <- .subset2(fit, "time_index")
  is.null(index) ||
    (all(index$unit == index$unit[1L]) && !is.unsorted(index$period))
}

# The term `labels`, with those of its terms in place of `lag(x, 1:4)`.
expand_lag_labels <- function(labels, fit) {
  if (is.null(fit$schema$shifts)) {
    return(labels)
  }
  unlist(lapply(labels, function(label) {
    expr <- tryCatch(str2lang(label), error = \(error) NULL)
    is_lag <- get_base_name(expr) %in% c("lag", "lead")
    if (!is_lag || label %in% fit$schema$names) {
      return(label)
    }
    formula <- eval(call("~", expr), environment(fit$terms))
    labels(terms(expand_lag_terms(formula)))
  }))
}
