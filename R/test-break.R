# The sup-F (Quandt) test: the Chow test at the date that maximizes F.

break_trimming <- 0.15
max_break_operations <- 1e11

test_unknown_break <- function(fit, model_data, alpha) {
  require_capability(fit, "classical", gettext("The sup-F test"))
  index <- get_error_index(fit)
  rows <- index$order[order(index$period[index$order])]
  n <- length(rows)
  rank <- fit$rank
  # The size of the first regime for each candidate break.
  counts <- which(diff(index$period[rows]) > 0)
  min_count <- max(floor(break_trimming * n), rank + 1)
  counts <- counts[counts >= min_count & counts <= n - min_count]
  check_break_search(fit, length(counts))
  shares <- cpp_compute_break_squares(
    build_design(fit$schema, model_data, response = FALSE),
    get_solution(fit),
    sqrt(fit$weights %||% 1) * fit$residuals / fit$statistics$residual_norm,
    rows,
    counts,
    get_workers(gettext("Searching"))
  )
  if (anyNA(shares)) {
    fail(
      "regimes",
      gettext(
        "At some dates a regime cannot estimate every coefficient, as with a dummy for one period or event." # nolint: line_length_linter.
      ),
      gettext("Remove such terms, or specify the break: `by = ~ year >= 1982`.")
    )
  }
  df <- c(df1 = rank, df2 = n - 2 * rank) + 0
  statistics <- shares / pmax(1 - shares, 0) * df[[2L]] / rank
  best <- which.max(statistics)
  logits <- stats::qlogis(counts / n)
  compute_p_value <- \(x) compute_sup_f_p_value(x, df, logits)
  bounds <- qf(alpha / c(1, length(counts)), rank, df[[2L]], lower.tail = FALSE)
  times <- (index$time %||%
    model_data$data_indices %||%
    seq_along(index$period))[rows[counts + 1L]]
  regime <- 1L + (index$period > index$period[rows[counts[best]]])
  regimes <- fit_regimes(fit, model_data, factor(regime))
  name <- index$name %||% gettext("Row")
  relations <- c("<", ">=")
  labels <- paste(
    index$name %||% "Row",
    relations,
    format(times[best], decimal.mark = ".")
  )
  test <- new_test(
    gettext("Sup-F (Quandt) test for a break at an unknown date"),
    fit,
    statistic = c("sup-F" = statistics[best]),
    parameter = df,
    p.value = compute_p_value(statistics[best]),
    critical_value = stats::uniroot(
      \(x) log(compute_p_value(x) / alpha),
      bounds * c(0.99, 1.01),
      tol = 1e-6
    )$root,
    alpha = alpha,
    alternative = "greater",
    null_hypothesis = gettext("the coefficients are the same at all dates"),
    alternative_hypothesis = gettext("the coefficients change at one date"),
    break_time = times[best],
    time_name = name,
    regimes = paste(name, relations, format(times[best])),
    candidates = new_table(list(time = times, statistic = statistics)),
    n = setNames(pull_field(regimes, "n"), labels),
    coefficients = matrix(
      pull_field(regimes, "coefficients"),
      ncol = 2L,
      dimnames = list(fit$schema$names, labels)
    )
  )
  test$notes <- c(
    gettextf(
      "The p-value is adjusted for the search over the central 70%% of the rows." # nolint: line_length_linter.
    ),
    gettext(
      "The test assumes independent errors. With autocorrelation, it can find a break that does not exist." # nolint: line_length_linter.
    ),
    describe_row_order(fit),
    test$notes
  )
  test
}

check_break_search <- function(fit, date_count) {
  reason <- if (date_count == 0L || fit$rank == 0L) {
    gettext("No date leaves more rows than coefficients in both regimes.")
  } else if (fit$statistics$residual_norm == 0) {
    gettext("The fit is exact.")
  } else if (date_count * fit$rank^3 > max_break_operations) {
    gettextf(
      "A search of %s dates with %s coefficients takes too long.",
      format_integer(date_count),
      format_integer(fit$rank)
    )
  }
  if (!is.null(reason)) {
    remedy <- gettext(
      "Use fewer terms, or specify the break: `by = ~ year >= 1982`."
    )
    fail("regimes", reason, remedy)
  }
}

# In the limit, the root of df1 * F is the norm of an Ornstein-Uhlenbeck process
# in the `logits` of the first regime's share (Andrews, 1993). F is first mapped
# to the chi-squared value with the same tail. Siegmund's correction, 0.5826
# times the root of the step, allows for discrete dates.
compute_sup_f_p_value <- function(statistic, df, logits) {
  single <- pf(statistic, df[[1L]], df[[2L]], lower.tail = FALSE)
  if (length(logits) == 1L || single < 1e-290) {
    return(single * length(logits))
  }
  steps <- diff(logits)
  radius <- sqrt(qchisq(single, df[[1L]], lower.tail = FALSE)) +
    0.5826 * sum(steps^1.5) / sum(steps)
  p_value <- pchisq(radius^2, df[[1L]], lower.tail = FALSE) +
    cpp_compute_crossing_probability(radius, df[[1L]], sum(steps))
  min(max(p_value, single), single * length(logits), 1)
}
