# A haven::labelled column has value labels. Used as numbers, a labelled code
# such as "Don't know" = 999998 would be fitted as a measurement.

# What the check needs of a labelled column's fitted `values`, merged with the
# `previous` summary of other rows: the `labels`, which of them are `present`,
# and the `range` of the values that have none.
summarize_labelled <- function(values, labels, previous = NULL) {
  unlabelled <- c(values[!values %in% labels], previous$range)
  list(
    labels = labels,
    present = labels %in% values | (previous$present %||% FALSE),
    range = if (!all(is.na(unlabelled))) range(unlabelled, na.rm = TRUE)
  )
}

# The inputs whose values reach the model as numbers, unrecoded.
# In `ifelse(x == 99, NA, x)` the user has recoded `x`, but not any other input.
find_numeric_inputs <- function(schema) {
  recoding <- c(comparisons, "%in%", "zap_labels", "as_factor", "factor")
  find_recoded <- function(expr) {
    if (get_base_name(expr) %in% recoding) {
      all.vars(expr)
    } else if (is.call(expr)) {
      unlist(lapply(get_call_parts(expr)[-1L], find_recoded))
    }
  }
  unlist(lapply(schema$term_columns[find_used_columns(schema)], function(x) {
    if (is_numbers(x$prototype)) setdiff(x$inputs, find_recoded(x$call))
  }))
}

# Fails for a labelled code outside the range of the other values, unless both
# ends of that range are labelled, as on a rating scale. Returns whether every
# value has a label.
check_labelled <- function(summary, name) {
  labels <- summary$labels[!is.na(summary$labels)]
  present <- labels[summary$present[!is.na(summary$labels)]]
  if (is.null(summary$range)) {
    return(TRUE)
  }
  step <- max(1, diff(summary$range) / 20)
  ends <- c(
    max(labels[labels < summary$range[1L]], -Inf),
    min(labels[labels > summary$range[2L]], Inf)
  )
  is_scale <- all(abs(ends - summary$range) <= step)
  limits <- if (is_scale) ends else summary$range
  outside <- present[present < limits[1L] | present > limits[2L]]
  if (length(outside) > 0L) {
    codes <- with_decimal_point(
      format(outside, digits = 15L, scientific = FALSE, trim = TRUE)
    )
    fail(
      "labelled_code",
      gettextf(
        "%s has labelled codes outside the range of its other values: %s.",
        mark_code(name),
        join_list(paste(quote_text(names(outside)), "=", codes))
      ),
      gettextf(
        "If they mark missing values, add `subset = !%s %%in%% c(%s)`.",
        as_code(name),
        toString(codes)
      ),
      gettextf(
        "If they are real values, write `haven::zap_labels(%s)`.",
        as_code(name)
      )
    )
  }
  FALSE
}

# By input, summarize_labelled() of the `evaluated` terms' `rows` (NULL for
# all), merged with the `previous` summaries.
summarize_labelled_inputs <- function(evaluated, rows, previous = NULL) {
  schema <- evaluated$schema
  for (name in names(schema$inputs)) {
    column <- evaluated$columns[[schema$inputs[[name]]]]
    labels <- attr(column, "labels", exact = TRUE)
    if (is.numeric(labels) && name %in% find_numeric_inputs(schema)) {
      values <- column[rows %||% TRUE]
      previous[[name]] <- summarize_labelled(values, labels, previous[[name]])
    }
  }
  previous
}

# The names of the inputs whose values are all labelled codes.
check_labelled_inputs <- function(summaries) {
  if (!is.null(summaries)) {
    Filter(\(name) check_labelled(summaries[[name]], name), names(summaries))
  }
}
