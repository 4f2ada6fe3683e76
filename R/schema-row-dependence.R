# A term that is not row-wise by definition may depend on the other rows, as
# rank(x) does. It is checked by evaluating it on all the rows concerned.

# The term's values if each row is seen as often as it counts: `context$copies`.
evaluate_on_cases <- function(node, value, context) {
  copies <- context$copies
  # The ranks of large frequencies show any dependence on the other rows.
  is_reduced <- sum(copies) > 1e7
  if (is_reduced) {
    ranks <- match(copies, sort(unique(c(0, 1, copies)))) - 1L
    copies <- pmin(ranks, 2L + ranks %% 3L)
  }
  rows <- rep.int(seq_along(copies), copies)
  repeated <- capture_conditions(evaluate_node(node, context, rows))$value
  repeated <- clean_column(repeated)
  if (are_values_equal(repeated, take_rows(value, rows))) {
    return(value)
  }
  # A weight of 0 does not close the gap in a lag.
  env <- new_term_environment(node$constants)
  if (all(copies <= 1) && depends_on_row_order(node$call, node$inputs, env)) {
    return(value)
  }
  if (
    is_reduced ||
      !has_rows(repeated, length(rows)) ||
      !are_values_equal(repeated, take_rows(repeated, match(rows, rows)))
  ) {
    fail(
      "row_dependent",
      gettextf(
        "%s depends on the other rows, so `frequency` cannot repeat it.",
        mark_call(context$variable)
      ),
      gettext("Compute it as a column first, or repeat the rows of `data`.")
    )
  }
  # A row that does not count takes any case's value.
  take_rows(repeated, match(seq_along(copies), rows, 1L))
}

# Evaluates a term column on new `inputs` beside the `reference` rows of the
# fit: their `inputs` and `value`. Copies of the minimum rows, and then of the
# maximum, move any mean or quantile; no value may change with them.
evaluate_with_reference <- function(
  term_column,
  inputs,
  constants,
  reference
) {
  count <- NROW(reference$value)
  new_rows <- count + seq_len(NROW(inputs[[1L]]))
  evaluate_with <- function(added) {
    stack <- function(old, new) stack_rows(old, new, take_rows(old, added))
    stacked <- Map(stack, reference$inputs[names(inputs)], inputs)
    result <- capture_conditions(
      clean_column(evaluate_term(term_column$call, stacked, constants))
    )
    value <- result$value
    if (inherits(value, "error")) {
      return(result)
    }
    old_rows <- c(seq_len(count), count + length(new_rows) + seq_along(added))
    expected <- take_rows(reference$value, c(seq_len(count), added))
    is_reproduced <- has_rows(value, NROW(stacked[[1L]])) &&
      are_values_equal(take_rows(value, old_rows), expected)
    if (!is_reproduced) {
      fail_row_dependent(term_column$name)
    }
    result$value <- take_rows(value, new_rows)
    result
  }
  result <- evaluate_with(rev(seq_len(count)))
  if (inherits(result$value, "error")) {
    return(result)
  }
  for (find_extreme in c(which.min, which.max)) {
    extremes <- lapply(c(reference$inputs, list(reference$value)), function(x) {
      c(find_extreme(unclass(encode_text(x))[seq_len(count)]), 1L)[1L]
    })
    again <- evaluate_with(rep_len(unlist(extremes), 2L * max(count, new_rows)))
    if (!are_values_equal(again$value, result$value, reference$value)) {
      fail_row_dependent(term_column$name)
    }
  }
  result
}

fail_row_dependent <- function(name) {
  fail(
    "row_dependent",
    gettextf(
      "%s depends on the other rows, so it is not defined for new data.",
      mark_code(name)
    ),
    gettext(
      "Compute it as a column of both the data and the new data, and fit again."
    )
  )
}
