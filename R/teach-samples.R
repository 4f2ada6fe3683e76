# Draws and fits the samples of simulate_estimates().

# The tables of tabulate_run() for each estimator, at the sample size `n`.
simulate_size <- function(n, truth, samples, rival, errors, level) {
  rows <- truth$rows[ceiling((seq_len(n) - 0.5) * length(truth$rows) / n)]
  sigmas <- evaluate_on_sample(truth$sigma, "sigma", truth, rows)
  draw <- if (is.null(errors)) {
    floor(stats::runif(2L) * 2^32)
  } else {
    function(count) draw_errors(errors, count)
  }
  is_instrumented <- !is.null(truth$first_stage)
  runs <- if (is_instrumented) {
    simulate_two_stage(truth, rows, sigmas, samples, draw)
  } else {
    simulate_least_squares(truth, rows, sigmas, samples, draw, rival)
  }
  coefficients <- list(truth$coefficients[truth$fitted])
  Map(
    tabulate_run,
    unname(runs),
    names(runs),
    n,
    coefficients,
    level,
    is_instrumented
  )
}

# The draws of cpp_simulate_estimates() on `rows`, by estimator.
simulate_least_squares <- function(truth, rows, sigmas, samples, draw, rival) {
  fit <- truth$fit
  columns <- truth$fitted + !fit$schema$intercept
  model_data <- select_fitted_rows(fit, rows)
  x <- build_augmented_rows(fit, model_data)[, columns, drop = FALSE]
  # Offsets are left out, as fitting would only subtract them again.
  means <- compute_linear_predictor(fit, model_data, truth$coefficients)
  weights <- fit$weights[rows] %||% rep(1, length(rows))
  sigmas <- sigmas / sqrt(weights)
  estimators <- list("least squares" = new_estimator(x, means, weights, FALSE))
  if (!isFALSE(rival)) {
    weights <- compute_rival_weights(rival, x, truth, rows)
    estimators$rival <- new_estimator(x, means, weights, TRUE)
  }
  runs <- cpp_simulate_estimates(
    estimators,
    sigmas,
    samples,
    draw,
    get_workers(gettext("Simulating"))
  )
  setNames(runs, names(estimators))
}

draw_errors <- function(errors, count) {
  values <- errors(count)
  is_valid <- is.numeric(values) && length(values) == count
  if (!is_valid || !is.finite(sum(as.double(values)))) {
    fail(
      "argument",
      gettextf(
        "`errors(%.0f)` did not return that number of finite values.",
        count
      ),
      gettext(
        "Give a function of the count, such as `function(n) rexp(n) - 1`."
      )
    )
  }
  as.double(values)
}

# The design is factored once, in its fit to the true means.
new_estimator <- function(x, means, weights, is_rival) {
  design <- build_matrix_design(x, means, as.double(weights), sum(weights > 0))
  result <- if (design$cases > 0) {
    cpp_estimate(design, NULL, NULL, FALSE, get_workers())
  }
  if (isTRUE(result$report$rank == ncol(x))) {
    solution <- get_solution(result$report)
    list(design = design, solution = solution, residuals = result$residuals)
  } else if (is_rival) {
    fail(
      "not_estimable",
      gettextf(
        "With n = %s, the rival estimator cannot estimate every coefficient.",
        format_integer(nrow(x))
      ),
      gettext(
        "It needs more distinct rows. Increase `n`, or give more rows a positive weight in `rival`." # nolint: line_length_linter.
      )
    )
  } else {
    fail(
      "not_estimable",
      gettextf(
        "With n = %s, least squares cannot estimate every coefficient.",
        format_integer(nrow(x))
      ),
      gettext(
        "A sample uses evenly spaced rows. Increase `n`, or put the rows in random order." # nolint: line_length_linter.
      )
    )
  }
}

compute_rival_weights <- function(rival, x, truth, rows) {
  if (!isTRUE(rival)) {
    expected <- gettext("TRUE, FALSE or a one-sided formula")
    check_argument(inherits(rival, "formula"), rival, "rival", expected)
    return(evaluate_on_sample(rival, "rival", truth, rows, allows_zero = TRUE))
  }
  ends <- apply(x, 2L, function(column) c(which.min(column), which.max(column)))
  varies <- ends[1L, ] != ends[2L, ]
  as.double(seq_along(rows) %in% ends[, varies | !any(varies)])
}

# The columns of the result's two tables. `run` has the `estimates` and their
# `std_errors`, by sample within coefficient.
tabulate_run <- function(run, estimator, n, truth, level, has_median) {
  estimates <- run$estimates
  std_errors <- run$std_errors * if (estimator == "rival") NA else 1
  samples <- length(estimates) / length(truth)
  average <- function(x) .colMeans(x, samples, length(truth))
  repeat_by_sample <- function(x) rep.int(x, rep.int(samples, length(x)))
  label_rows <- function(term) {
    keys <- list(n = n, estimator = estimator)
    c(lapply(keys, rep.int, length(term)), list(term = term))
  }
  margin <- qt((1 + level) / 2, n - length(truth)) * std_errors
  errors <- estimates - repeat_by_sample(truth)
  bias <- average(errors)
  # In this unit, no square overflows or underflows.
  unit <- average(abs(errors)) + .Machine$double.xmin
  deviations <- (errors - repeat_by_sample(bias)) / repeat_by_sample(unit)
  summary <- list(
    truth = unname(truth),
    mean = average(estimates),
    bias = bias,
    sd = unit * sqrt(average(deviations^2) * samples / (samples - 1)),
    mean_std_error = average(std_errors),
    coverage = average(abs(errors) <= margin)
  )
  if (has_median) {
    summary$median <- apply(matrix(estimates, samples), 2L, median)
  }
  by_sample <- list(
    sample = rep.int(seq_len(samples), length(truth)),
    estimate = estimates,
    std_error = std_errors,
    conf_low = estimates - margin,
    conf_high = estimates + margin
  )
  list(
    summary = c(label_rows(names(truth)), summary),
    estimates = c(label_rows(repeat_by_sample(names(truth))), by_sample)
  )
}
