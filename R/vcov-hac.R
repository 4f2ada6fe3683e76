#' Robust standard errors for heteroskedasticity and autocorrelation (HAC)
#'
#' `hac()` is a value for the `vcov` argument of [regress()]. It requests a
#' covariance that allows heteroskedasticity (unequal variance) and
#' autocorrelation (serial correlation). Errors may be correlated if they are at
#' most `lag` periods apart. Both types of estimator use Bartlett's weights.
#'
#' With a time index (see [leastsq-time]), the distance between two rows is
#' their distance in time, so the order of the rows does not matter, and gaps
#' add to the distance. Without an index, the rows must be in time order.
#' Missing values, `subset` or weights of 0 may then leave gaps. The rows around
#' a gap are treated as consecutive, and the output reports this.
#'
#' * `"newey-west"` assumes that the units of a panel are independent. Its
#'   small-sample factor is n / (n - k), for n cases and k coefficients.
#' * `"driscoll-kraay"` also allows correlation between units, and needs many
#'   periods. For T periods, its factor is T / (T - 1) times (n - 1) / (n - k),
#'   and t has T - 1 degrees of freedom. With `lag = 0` it clusters by period.
#'
#' @section Robust standard errors:
#' `vcov` is chosen once, at the fit. The summary, the intervals, every test and
#' `predict()` then use that covariance, and name it in their output. F tests
#' become Wald tests. The estimates, s and R-squared do not change.
#'
#' | `vcov` | Allows | In the sandwich package |
#' |---|---|---|
#' | `"HC0"` to `"HC3"` | heteroskedasticity | `vcovHC()` |
#' | `~ id`, `~ firm + year` | clustering | `vcovCL(type = "HC1")` |
#' | [cluster_by()] | few clusters | clubSandwich's `vcovCR()` |
#' | `hac(lag)` | autocorrelation | `NeweyWest()`, adjusted, not prewhitened |
#'
#' With G clusters, t has G - 1 degrees of freedom. With multiway clustering, G
#' is the smallest of the cluster counts. For joint tests, see
#' [test_hypothesis()].
#'
#' @section Estimates without a standard error:
#' A robust covariance estimates the variance from the residuals of each row or
#' cluster. If the model has a dummy for one row or one cluster, those residuals
#' sum to 0 for any response, and give no information about the variance. The
#' standard error of every estimate that depends on such a row or cluster is
#' `NA`, as are its tests, its intervals and its entries in [vcov()]. The rule
#' depends only on the predictors (a leverage of 1), not on the size of the
#' variance.
#'
#' | Model | `NA` | Not affected |
#' |---|---|---|
#' | a dummy for one row | that dummy | the other slopes |
#' | one treated cluster | the treatment effect | the other slopes |
#' | a dummy per cluster | intercept, dummies, predictions | the other slopes |
#'
#' A standard error is also `NA` if the variance is 0, except for rounding
#' error. An example is the mean of a group with a constant response. It is also
#' `NA` if the variance is negative, which multiway clustering can cause.
#' [vcov()] returns these variances unchanged.
#'
#' @param lag An integer, 0 or more: the greatest distance, in periods, at which
#'   errors may be correlated. The default is Newey and West's rule
#'   `floor(4 * (T / 100)^(2 / 9))` for T periods; the fit prints the result.
#' @param type A string: `"newey-west"` or `"driscoll-kraay"`.
#' @concept robust standard errors
#' @concept heteroskedasticity
#' @concept heteroscedasticity
#' @concept autocorrelation
#' @concept White standard errors
#' @concept Huber-White
#' @concept sandwich estimator
#' @concept HC1
#' @concept HC3
#' @concept HAC
#' @concept clustered standard errors
#' @concept Newey-West
#' @concept Driscoll-Kraay
#' @concept serial correlation
#' @return A value for `vcov`.
#' @examples
#' lake <- data.frame(level = c(LakeHuron), year = c(time(LakeHuron)))
#' summary(regress(level ~ year, lake, vcov = hac(4)))
#' regress(level ~ year, lake, time = ~ year, vcov = hac())
#' @export
hac <- function(lag = NULL, type = c("newey-west", "driscoll-kraay")) {
  if (!is.null(lag)) {
    check_integer(lag, "lag", min_value = 0)
  }
  type <- check_choice(type, "type", c("newey-west", "driscoll-kraay"))
  structure(list(lag = lag, type = type), class = "leastsq_hac")
}

define_hac_covariance <- function() {
  list(
    usage = "`hac(lag)`",
    read = read_hac,
    estimate = estimate_hac,
    format_label = format_hac_label,
    describe = describe_hac
  )
}

format_hac_label <- function(choice) {
  template <- if (isTRUE(choice$is_pooled)) {
    gettext("Driscoll-Kraay (HAC), lag %s")
  } else if (isTRUE(choice$is_panel)) {
    gettext("Newey-West (HAC) within units, lag %s")
  } else {
    gettext("Newey-West (HAC), lag %s")
  }
  sprintf(template, format_integer(choice$lag))
}

describe_hac <- function(choice) {
  period_count <- format_integer(choice$period_count)
  c(
    if (isTRUE(choice$is_automatic)) {
      gettextf(
        "The lag is 4 (T / 100)^(2/9), rounded down, for T = %s periods.",
        period_count
      )
    },
    if (isTRUE(choice$gap_count > 0L)) {
      name_count(choice$gap_count, function(n) {
        ngettext(
          n,
          "Omitted rows leave %s gap. The rows around it count as consecutive.",
          "Omitted rows leave %s gaps. The rows around each count as consecutive." # nolint: line_length_linter.
        )
      })
    },
    if (isTRUE(choice$is_pooled)) {
      template <- ngettext(
        choice$df,
        "With %s periods, t has %s degree of freedom.",
        "With %s periods, t has %s degrees of freedom."
      )
      sprintf(template, period_count, format_integer(choice$df))
    }
  )
}

read_hac <- function(vcov, backend) {
  if (!inherits(vcov, "leastsq_hac")) {
    return(NULL)
  }
  if (!is.null(backend$kind)) {
    fail_capability("rows", gettext("The Newey-West covariance"))
  }
  is_pooled <- identical(vcov$type, "driscoll-kraay")
  # The rows of a series are in time order even if its step is ambiguous.
  if (!is.null(backend$time$error) && (is_pooled || is.null(backend$times))) {
    stop(backend$time$error)
  }
  list(lag = vcov$lag, is_pooled = is_pooled, is_automatic = is.null(vcov$lag))
}

estimate_hac <- function(fit, choice) {
  is_pooled <- isTRUE(choice$is_pooled)
  index <- get_time_index(fit)
  if (is.null(index) && (is_pooled || !is.null(fit$call$time))) {
    fail(
      "lag",
      gettext("This covariance needs a distinct unit and time for each row."),
      gettext(
        "Name the time and the unit in the call, as in `time = ~ year, panel = ~ id`." # nolint: line_length_linter.
      ),
      gettext("`subset` may not repeat rows.")
    )
  }
  rows <- if (is.null(index)) {
    list_consecutive_rows(fit)
  } else {
    list_timed_rows(fit, index, is_pooled)
  }
  if (isTRUE(choice$is_automatic)) {
    choice$lag <- min(
      floor(4 * (rows$period_count / 100)^(2 / 9)),
      rows$span - 1
    )
  }
  check_argument(
    choice$lag < rows$span,
    choice$lag,
    "lag",
    sprintf(
      if (is.null(index)) {
        gettext("less than the number of cases (%s)")
      } else {
        gettext("less than the number of periods (%s)")
      },
      format_integer(rows$span)
    )
  )
  solution <- get_solution(fit)
  meat <- cpp_compute_lagged_meat(
    rows$design,
    solution,
    rows$residuals,
    choice$lag,
    rows$unit,
    rows$period,
    rows$cell,
    get_workers()
  )
  choice$covariance <- meat$covariance * count_cases(fit) / fit$df.residual
  choice$is_panel <- isTRUE(index$is_panel)
  choice$period_count <- rows$period_count
  choice$gap_count <- if (is.null(index)) count_closed_gaps(fit)
  if (is_pooled) {
    return(pool_by_period(choice, fit, meat, rows))
  }
  if (!cpp_is_nearly_singular(meat$covariance, solution, get_workers())) {
    return(choice)
  }
  add_row_directions(choice, compute_row_meat(fit, 0L), fit)
}

# The `design` and `residuals`; the `unit` and `period` of the cells that sum
# the scores, and each row's `cell`; the `period_count`, and the `span` from the
# first period to the last. Without an index, each case is the next period.
list_consecutive_rows <- function(fit) {
  purpose <- gettext("The Newey-West covariance")
  model_data <- get_model_data(fit, purpose)
  residuals <- fit$residuals
  cases <- count_cases(fit)
  if (!has_capability(fit, "unit_frequency") || cases != length(residuals)) {
    rows <- repeat_rows(count_row_cases(fit), purpose)
    model_data <- copy_rows(model_data, model_data$selection[rows] %||% rows)
    model_data$weights <- fit$weights[rows]
    residuals <- unname(residuals)[rows]
  }
  list(
    design = build_design(fit$schema, model_data),
    residuals = residuals,
    unit = rep.int(1L, cases),
    period = seq_len(cases),
    period_count = cases,
    span = cases
  )
}

# The same by the time `index`. If `is_pooled`, a period's units share a cell.
list_timed_rows <- function(fit, index, is_pooled) {
  periods <- encode_values(index$period)
  counts <- cpp_count_codes(
    periods$codes,
    periods$level_count,
    find_weighted_rows(fit)
  )
  counted <- periods$values[counts > 0L]
  cells <- if (is_pooled) {
    list(
      unit = rep.int(1L, length(counts)),
      period = periods$values,
      cell = periods$codes
    )
  } else {
    order <- index$order
    cell <- if (is.unsorted(order)) replace(order, order, seq_along(order))
    list(unit = index$unit[order], period = index$period[order], cell = cell)
  }
  c(
    cells,
    list(
      design = get_design(fit),
      residuals = fit$residuals,
      period_count = length(counted),
      span = diff(range(counted)) + 1
    )
  )
}

# Driscoll and Kraay's covariance with a lag of 0 clusters by period, so it has
# the small-sample factor and the degrees of freedom of that covariance.
pool_by_period <- function(choice, fit, meat, rows) {
  count <- rows$period_count
  if (count < 2L) {
    fail(
      "clusters",
      gettext("The Driscoll-Kraay covariance needs two periods or more."),
      gettext("For one period, use `vcov = \"HC3\"`.")
    )
  }
  choice$covariance <- meat$covariance *
    count /
    (count - 1) *
    (count_cases(fit) - 1) /
    fit$df.residual
  choice$df <- min(count - 1, max(fit$df.residual, 1))
  if (
    cpp_is_nearly_singular(meat$covariance, get_solution(fit), get_workers())
  ) {
    by_period <- compute_cluster_meats(fit, list(rows$cell))[[1L]]
    choice$non_estimable <- find_cluster_directions(by_period, fit)
  }
  if (length(choice$non_estimable) > 0L) {
    choice$na_reason <- list(cause = "period")
  }
  choice
}

# The number of runs of omitted rows between two rows with weight.
count_closed_gaps <- function(fit) {
  indices <- get_model_data(fit)$data_indices %||% seq_along(fit$residuals)
  if (is.unsorted(indices)) {
    # `subset` gives the time order, and `na.action` has indices into it.
    row_count <- length(indices) + length(fit$na.action)
    indices <- setdiff(seq_len(row_count), fit$na.action)
  }
  sum(diff(indices[find_counted_rows(fit)]) > 1L)
}
