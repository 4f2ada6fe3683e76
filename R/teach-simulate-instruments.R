# simulate_estimates() with one endogenous column, which is drawn again in each
# sample from its first stage.

# The `first_stage` of the true model: the joint `fit`, the indices of its
# `included` and `excluded` columns and of the endogenous `column`, their
# `coefficients`, its `sigma`, and the `correlation` of the two errors. If
# `is_estimated`, the defaults come from the fit.
build_true_first_stage <- function(fit, endogeneity, strength, is_estimated) {
  column <- find_endogenous_columns(fit)
  check_argument(
    length(column) == 1L,
    as.double(length(column)),
    "instruments",
    gettext("a formula with one endogenous column in a simulation")
  )
  check_argument(
    is.null(endogeneity) || (is_number(endogeneity) && abs(endogeneity) <= 1),
    endogeneity,
    "endogeneity",
    gettext("a correlation, from -1 to 1")
  )
  strength <- strength %||% 1
  is_valid <- is_number(strength) && is.finite(strength)
  check_argument(is_valid, strength, "strength", gettext("a number"))
  joint <- get_joint_fit(fit)
  included <- seq_along(fit$estimates)[-column]
  excluded <- seq_along(joint$schema$names)[-seq_along(fit$estimates)]
  stage <- list(
    coefficients = rep(0:1, c(length(included), length(excluded))),
    sigma = 1,
    correlation = 0.5
  )
  if (is_estimated) {
    columns <- get_augmented_indices(joint)
    report <- cpp_solve_subset(
      get_solution(joint),
      columns[c(included, excluded)],
      columns[column],
      get_workers()
    )
    auxiliary <- get_auxiliary_fit(fit, "first_stage", columns[column])
    residuals <- compute_auxiliary_residuals(auxiliary)
    normalize <- function(x) {
      x <- x * sqrt(get_row_weights(fit))
      x / norm(cbind(x), "F")
    }
    stage <- list(
      coefficients = report$coefficients,
      sigma = report$statistics$sigma,
      correlation = sum(normalize(residuals) * normalize(fit$residuals))
    )
  }
  if (anyNA(stage, recursive = TRUE)) {
    fail(
      "not_estimable",
      gettext(
        "A simulation needs independent instruments, and errors in both stages."
      ),
      gettext("Remove the linearly dependent columns.")
    )
  }
  is_excluded <- seq_along(stage$coefficients) > length(included)
  stage$coefficients <- stage$coefficients * ifelse(is_excluded, strength, 1)
  stage$correlation <- endogeneity %||% stage$correlation
  c(
    stage,
    list(fit = joint, included = included, excluded = excluded, column = column)
  )
}

# As cpp_simulate_estimates(), for least squares and two-stage least squares on
# `rows`. `sigmas` are those of the weighted rows.
simulate_two_stage <- function(truth, rows, sigmas, samples, draw) {
  stage <- truth$first_stage
  joint <- stage$fit
  columns <- get_augmented_indices(joint)[c(stage$included, stage$excluded)]
  z <- build_augmented_rows(joint, select_fitted_rows(joint, rows))
  z <- z[, columns, drop = FALSE]
  means <- drop(z %*% stage$coefficients) / stage$sigma
  weights <- joint$weights[rows] %||% rep(1, length(rows))
  runs <- cpp_simulate_endogenous(
    new_estimator(z, means, weights, FALSE),
    length(stage$included),
    sigmas / max(sigmas),
    stage$correlation,
    samples,
    draw,
    get_workers(gettext("Simulating"))
  )
  order <- order(c(stage$included, stage$column))
  units <- max(sigmas) / c(rep(1, length(stage$included)), stage$sigma)
  rescale <- function(x) {
    c(matrix(x * rep(units, each = samples), samples)[, order])
  }
  lapply(setNames(runs, c("least squares", "2SLS")), function(run) {
    truths <- rep(unname(truth$coefficients), each = samples)
    list(
      estimates = truths + rescale(run$estimates),
      std_errors = rescale(run$std_errors)
    )
  })
}

# What the printed simulation says of the first stage; NULL if there is none.
summarize_true_first_stage <- function(stage) {
  if (!is.null(stage)) {
    names <- stage$fit$schema$names
    list(
      endogenous = names[stage$column],
      coefficients = setNames(
        stage$coefficients,
        names[c(stage$included, stage$excluded)]
      ),
      sigma = stage$sigma,
      correlation = stage$correlation
    )
  }
}

describe_true_first_stage <- function(stage, digits) {
  if (is.null(stage)) {
    return(NULL)
  }
  used <- stage$coefficients[stage$coefficients != 0]
  names <- sub("^[(]Intercept[)]$", "", names(used))
  c(
    gettextf(
      "In each sample, %s is drawn as %s plus an error with sigma = %s.",
      stage$endogenous,
      paste(format_sum_terms(used, names, digits), collapse = " "),
      format_number(stage$sigma, digits)
    ),
    gettextf(
      "That error and the model's error have the correlation %s.",
      format_number(stage$correlation, digits)
    ),
    gettext("LS is least squares, and 2SLS is two-stage least squares."),
    gettext(
      "2SLS has extreme estimates if the instruments are weak. Its median is then more informative than its mean." # nolint: line_length_linter.
    )
  )
}
