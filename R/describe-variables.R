#' Descriptive statistics
#'
#' Gives the number of cases (observations), the mean, the standard deviation
#' and the range of each variable.
#'
#' For a data frame, the variables are its numeric and logical columns, and each
#' is described on the rows where it has a value. For a fit, they are the
#' response and the model's columns, on the fitted rows and with the fit's
#' weights. A factor is shown as its dummy variables, whose means are
#' proportions. With an offset, the offset is subtracted from the response. A
#' fit that does not store its rows has no ranges.
#'
#' @param x A data frame or a numeric matrix, or a fit from [regress()].
#' @return A data frame with a row per variable, and the columns `variable`,
#'   `n`, `mean`, `sd`, `min` and `max`.
#' @seealso [correlations()]; [plot.leastsq_variables()] for the scatterplot
#'   matrix.
#' @concept descriptive statistics
#' @concept summary statistics
#' @concept mean
#' @concept standard deviation
#' @examples
#' describe_variables(airquality)
#' describe_variables(regress(mpg ~ wt + factor(cyl), mtcars))
#' @export
describe_variables <- function(x) {
  if (is_any_fit(x)) {
    return(describe_model_columns(check_fit(x, "x")))
  }
  variables <- read_variables(x)
  describe_column <- function(index) {
    summary <- summarize_variables(variables, index)
    c(summary$n, summary$means, summary$deviations)
  }
  values <- vapply(seq_along(variables$columns), describe_column, numeric(3L))
  ranges <- variables$ranges
  ranges[is.infinite(ranges)] <- NA
  columns <- list(
    variable = names(variables$columns),
    n = values[1L, ],
    mean = values[2L, ],
    sd = values[3L, ],
    min = ranges[1L, ],
    max = ranges[2L, ]
  )
  attach_variables(new_description(columns, variables$note), variables)
}

# check_fit() gives the remedy for the classes that contain several fits.
is_any_fit <- function(x) {
  inherits(x, c("leastsq", "leastsq_groups", "leastsq_responses"))
}

new_description <- function(columns, notes) {
  new_noted_table(
    columns,
    c("leastsq_description", "leastsq_variables"),
    gettext("Descriptive statistics"),
    notes,
    headings = c(
      mean = gettext("Mean"),
      min = gettext("Minimum"),
      max = gettext("Maximum")
    ),
    decimals = c(n = 0L)
  )
}

describe_model_columns <- function(fit) {
  summary <- summarize_model_columns(fit, "`describe_variables()`")
  count <- length(summary$names)
  ranges <- if (has_capability(fit, "rows")) {
    ranges <- cpp_compute_column_ranges(get_design(fit), get_workers())
    lapply(ranges, \(x) x[c(count + 1L, seq_len(count)[-1L])])
  } else {
    list(min = rep(NA_real_, count), max = rep(NA_real_, count))
  }
  columns <- list(
    variable = summary$names,
    n = rep(as.double(summary$n), count),
    mean = summary$means,
    sd = summary$deviations
  )
  new_description(c(columns, ranges), describe_weighting(fit))
}

describe_weighting <- function(fit) {
  if (!has_capability(fit, "unweighted")) {
    gettext("These statistics use the fit's weights.")
  }
}

# The `names`, `n`, `means`, `deviations` and `correlations` of the response and
# then the model's columns.
summarize_model_columns <- function(fit, purpose) {
  require_capability(fit, c("unabsorbed", "uncorrected"), purpose)
  names <- c(label_response(fit), fit$schema$names[fit$assign > 0L])
  order <- c(length(names), seq_len(length(names) - 1L))
  summary <- cpp_summarize_columns(get_moments(fit))
  correlations <- matrix(summary$correlations, length(names))
  list(
    names = names,
    n = count_cases(fit),
    means = summary$means[order],
    deviations = summary$deviations[order],
    correlations = correlations[order, order, drop = FALSE]
  )
}

# The numeric `columns` of the table `x`, their `ranges` as from
# cpp_compute_ranges(), and a `note` on the other columns.
read_variables <- function(x) {
  data <- if (is.matrix(x)) as_table(x) else x
  check_argument(
    is.data.frame(data),
    x,
    "x",
    gettext("a data frame or a fit from `regress()`"),
    gettext("For data that is not in memory, fit a model and pass the fit.")
  )
  columns <- lapply(data, clean_column)
  is_variable <- function(x) (is.numeric(x) || is.logical(x)) && NCOL(x) == 1L
  is_numeric <- vapply(columns, is_variable, NA)
  if (!any(is_numeric)) {
    fail(
      "no_numeric_columns",
      gettext("`x` has no numeric column."),
      gettext("Convert numbers that were read as text with `as.numeric()`.")
    )
  }
  columns <- columns[is_numeric]
  ranges <- cpp_compute_ranges(columns, get_workers())
  is_infinite <- ranges[1L, ] == -Inf | ranges[2L, ] == Inf
  for (name in names(columns)[is_infinite]) {
    rows <- get_row_labels(data, which(is.infinite(columns[[name]])))
    fail(
      "not_finite",
      gettextf("%s is infinite in %s.", mark_code(name), name_rows(rows)),
      gettext("Replace those values with `NA`, or remove the rows.")
    )
  }
  skipped <- join_list(names(data)[!is_numeric], limit = 8L)
  note <- gettextf("Columns that are not numeric are left out: %s.", skipped)
  list(columns = columns, ranges = ranges, note = note)
}

# The `n`, `means`, `deviations` and `correlations` of the variables at
# `indices`, on the rows where none of them is missing.
summarize_variables <- function(variables, indices) {
  columns <- unname(variables$columns[indices])
  incomplete <- columns[variables$ranges[4L, indices] > 0]
  selection <- if (length(incomplete) > 0L) {
    which(do.call(complete.cases, incomplete))
  }
  n <- length(selection %||% columns[[1L]])
  count <- length(columns)
  summary <- if (n > 0L) {
    design <- build_matrix_design(columns[[1L]], columns[[count]], NULL, n)
    design$variables <- columns[-count]
    design$terms <- as.list(seq_len(count - 1L))
    design$selection <- selection
    design$rows <- n
    cpp_summarize_columns(cpp_compute_design_moments(design, get_workers()))
  } else {
    list(means = NA_real_, deviations = NA_real_, correlations = NA_real_)
  }
  summary$correlations <- matrix(summary$correlations, count, count)
  c(summary, n = n)
}

# Lets plot() reach the columns. The reference is weak, so that a saved result
# has no value of any row.
attach_variables <- function(result, variables) {
  session <- new.env(FALSE, emptyenv())
  set_live_state(session, variables)
  `attr<-`(result, "session", session)
}
