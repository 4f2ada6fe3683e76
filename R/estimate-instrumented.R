# Two-stage least squares, from the fit of the joint terms.

# `instruments` is that of the specification.
estimate_two_stage <- function(joint, instruments) {
  fit <- split_joint_fit(joint, instruments$terms, instruments$endogenous)
  indices <- get_augmented_indices(fit)
  result <- cpp_solve_two_stage(
    get_solution(fit),
    max(indices),
    indices[fit$schema$assign %in% instruments$endogenous],
    get_workers()
  )
  fit$instruments$stages <- result$stages
  if (is.null(result$model)) {
    fail_not_identified(fit)
  }
  complete_two_stage(fit, result$model)
}

# The fit with the estimates of `solution`, and their residuals.
complete_two_stage <- function(fit, solution) {
  result <- cpp_complete_two_stage(
    fit$instruments$stages,
    solution,
    if (has_capability(fit, "rows")) get_design(get_joint_fit(fit)),
    names(fit$residuals),
    get_workers()
  )
  new_fit(fit, result)
}

fail_not_identified <- function(fit) {
  stages <- fit$instruments$stages
  fail(
    "not_identified",
    gettextf(
      "The instruments do not identify %s.",
      join_list(mark_code(get_endogenous_labels(fit)))
    ),
    if (stages$excluded_rank < length(stages$endogenous)) {
      gettextf(
        "Endogenous columns: %d. Excluded instruments that are not combinations of the exogenous terms or of each other: %d.", # nolint: line_length_linter.
        length(stages$endogenous),
        stages$excluded_rank
      )
    } else {
      gettext(
        "The first-stage fitted values are collinear with each other or with the exogenous terms." # nolint: line_length_linter.
      )
    },
    gettext(
      "Each endogenous column needs an instrument of its own. Add one on the right of `instruments`." # nolint: line_length_linter.
    )
  )
}
