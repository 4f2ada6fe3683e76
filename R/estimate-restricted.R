# The least-squares fit subject to the equations in `restrict`.
restrict_fit <- function(fit, restrict) {
  fit <- unclass(fit)
  equations <- read_equations(fit, restrict, "restrict")
  test_equations(fit, equations)
  solution <- cpp_restrict_solution(get_solution(fit), equations, get_workers())
  fit$constraints <- equations
  if (!has_capability(fit, "uninstrumented")) {
    return(complete_two_stage(fit, solution))
  }
  result <- if (has_capability(fit, "rows")) {
    cpp_fill_rows(
      get_design(fit),
      solution,
      names(fit$residuals),
      get_workers()
    )
  } else {
    list(report = cpp_build_report(solution, get_workers()))
  }
  new_fit(fit, result)
}

# estimate_design() under a fit's `constraints`, which may be NULL. They do not
# apply to columns of the `design` beyond the fit's.
estimate_with_constraints <- function(design, constraints) {
  result <- estimate_design(design)
  if (is.null(result) || is.null(constraints)) {
    return(result)
  }
  left <- constraints$left
  added_count <- length(result$report$coefficients) - nrow(left)
  constraints$left <- rbind(left, matrix(0, added_count, ncol(left)))
  solution <- get_solution(result$report)
  solution <- cpp_restrict_solution(solution, constraints, get_workers())
  design$effects <- result$effects
  filled <- cpp_fill_rows(design, solution, NULL, get_workers())
  replace(result, names(filled), filled)
}
