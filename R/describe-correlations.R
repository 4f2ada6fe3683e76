#' Correlation matrix and tests of correlation
#'
#' Gives Pearson's correlation coefficients, as a matrix or as a table with
#' their tests.
#'
#' For a data frame, the variables are its numeric and logical columns. For a
#' fit, they are the response and the model's columns, on the fitted rows and
#' with the fit's weights. A factor is shown as its dummy variables. With an
#' offset, the offset is subtracted from the response.
#'
#' Each p-value is that of the two-sided t test of no correlation, as in
#' [cor.test()]. It assumes independent cases, for any `vcov` of the fit. It is
#' not adjusted for the number of pairs.
#'
#' @inheritParams describe_variables
#' @param p_values A flag: give a table of the pairs, with their tests?
#' @param use A string, for a data frame with missing values. `"complete"` uses
#'   the rows that have every variable, as [regress()] does. `"pairwise"` uses,
#'   for each pair, the rows that have both variables.
#' @return A matrix with a class for printing; `NA` for a constant column. For a
#'   fit, the response is first. With `p_values`, a data frame with a row per
#'   pair: `variable_1`, `variable_2`, `correlation`, `n`, `statistic`, `df` and
#'   `p_value`.
#' @seealso [plot.leastsq_variables()] for the scatterplot matrix.
#'   [variance_inflation()] measures multicollinearity, which can exist even if
#'   no pair of columns has a strong correlation.
#' @concept correlation matrix
#' @concept zero-order correlation
#' @concept Pearson correlation coefficient
#' @concept pairwise deletion
#' @concept listwise deletion
#' @examples
#' correlations(trees)
#' correlations(airquality[1:4], p_values = TRUE, use = "pairwise")
#' correlations(regress(mpg ~ wt + hp + disp, mtcars))
#' @export
correlations <- function(x, p_values = FALSE, use = c("complete", "pairwise")) {
  check_flag(p_values, "p_values")
  use <- check_choice(use, "use", c("complete", "pairwise"))
  if (is_any_fit(x)) {
    fit <- check_fit(x, "x")
    summary <- summarize_model_columns(fit, "`correlations()`")
    notes <- c(
      describe_weighting(fit),
      if (p_values && !has_capability(fit, "classical")) {
        gettext("The tests are classical: they do not use the fit's `vcov`.")
      }
    )
    return(new_correlations(summary, summary$names, p_values, notes))
  }
  variables <- read_variables(x)
  summary <- if (use == "complete") {
    summarize_variables(variables, seq_along(variables$columns))
  } else {
    correlate_pairwise(variables)
  }
  dropped <- length(variables$columns[[1L]]) - min(summary$n)
  note <- if (dropped == 0L) {
    NULL
  } else if (use == "complete") {
    gettextf(
      "Rows with missing values are left out: %s. Rows used: %s.",
      format_integer(dropped),
      format_integer(summary$n)
    )
  } else {
    gettext("Each pair uses the rows that have both variables.")
  }
  notes <- c(note, variables$note)
  result <- new_correlations(summary, names(variables$columns), p_values, notes)
  attach_variables(result, variables)
}

# As summarize_variables(), with a matrix of counts as `n`.
correlate_pairwise <- function(variables) {
  count <- length(variables$columns)
  n <- correlations <- matrix(NA_real_, count, count)
  is_complete <- variables$ranges[4L, ] == 0
  pairs <- which(
    upper.tri(n, TRUE) & !outer(is_complete, is_complete, `&`),
    TRUE
  )
  sets <- c(if (any(is_complete)) list(which(is_complete)), asplit(pairs, 1L))
  for (indices in sets) {
    summary <- summarize_variables(variables, indices)
    # A pair's diagonal is not that of a variable on all its rows.
    is_set <- is.na(n[indices, indices]) &
      (diag(length(indices)) == 0 |
        all(is_complete[indices]) |
        anyDuplicated(indices))
    n[indices, indices][is_set] <- summary$n
    correlations[indices, indices][is_set] <- summary$correlations[is_set]
  }
  list(n = n, correlations = correlations)
}

new_correlations <- function(summary, names, p_values, notes) {
  values <- summary$correlations
  if (!p_values) {
    return(structure(
      values,
      dimnames = list(names, names),
      notes = if (length(notes) > 0L) notes,
      class = c("leastsq_correlations", "leastsq_variables", "matrix", "array")
    ))
  }
  pairs <- list_correlated_pairs(values, names)
  r <- pairs$correlation
  n <- as.double(rep_len(summary$n, length(values))[lower.tri(values)])
  df <- replace(n - 2, n <= 2, NA)
  statistic <- r * sqrt(df / ((1 - r) * (1 + r)))
  columns <- list(
    n = n,
    statistic = statistic,
    df = df,
    p_value = 2 * pt(-abs(statistic), df)
  )
  new_noted_table(
    c(pairs, columns),
    c("leastsq_correlation_tests", "leastsq_variables"),
    gettext("Correlations, with two-sided tests"),
    notes,
    headings = c(
      variable_1 = gettextf("Variable %d", 1L),
      variable_2 = gettextf("Variable %d", 2L),
      correlation = gettext("Correlation"),
      statistic = "t"
    ),
    decimals = c(correlation = 3L, statistic = 2L, n = 0L, df = 0L)
  )
}

list_correlated_pairs <- function(values, names) {
  is_pair <- lower.tri(values)
  list(
    variable_1 = names[col(values)[is_pair]],
    variable_2 = names[row(values)[is_pair]],
    correlation = values[is_pair]
  )
}

#' @export
print.leastsq_correlations <- function(x, digits = NULL, ...) {
  values <- array(as.vector(x), dim(x), dimnames(x))
  rounded <- round(values, check_integer(digits %||% 3L, "digits", 0))
  notes <- wrap_text(attr(x, "notes"))
  writeLines(c(format_grid(rounded, 15L), if (length(notes) > 0L) c("", notes)))
  invisible(x)
}
