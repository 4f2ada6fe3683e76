# Tests of linear equations on a fit's solution.

# The C++ test of `equations`, which must be estimable and consistent.
test_equations <- function(fit, equations) {
  solution <- get_solution(fit)
  result <- cpp_test_hypotheses(
    solution,
    list(equations),
    get_workers(gettext("Testing"))
  )
  result <- result[[1L]]
  is_aliased <- equations$estimable_part &&
    result$df == 0L &&
    anyNA(fit$estimates)
  # An error quotes an equation as code, with the decimal point.
  format_equation <- function(index) {
    names <- fit$schema$names
    with_decimal_point(add_equation_text(equations, names))$text[index]
  }
  for (index in c(result$not_estimable, which(is_aliased))) {
    text <- format_equation(index)
    fail(
      "not_estimable",
      gettextf(
        "The equation %s is not estimable from the data.",
        mark_code(text)
      ),
      describe_relations(fit, limit = 2L),
      gettext(
        "Remove a redundant term, and write the equation for the remaining terms." # nolint: line_length_linter.
      )
    )
  }
  for (index in result$contradictory) {
    text <- mark_code(format_equation(index))
    template <- if (has_capability(fit, "unrestricted")) {
      gettext("%s contradicts the other equations.")
    } else {
      gettext("%s contradicts the other equations or the fit's restrictions.")
    }
    remedy <- gettext(
      "No coefficients satisfy all the equations. Remove or change one."
    )
    fail("contradiction", sprintf(template, text), remedy)
  }
  result
}

# For each of the `terms`, the test that the coefficients which `assign` gives
# to it are 0.
test_terms <- function(solution, assign, terms) {
  build_equations <- function(term) {
    indices <- which(assign == term)
    left <- matrix(0, length(assign), length(indices))
    left[cbind(indices, seq_along(indices))] <- 1
    list(left = left, right = numeric(length(indices)), estimable_part = TRUE)
  }
  hypotheses <- lapply(terms, build_equations)
  cpp_test_hypotheses(solution, hypotheses, get_workers(gettext("Testing")))
}

# The index of each model column among the augmented columns.
get_augmented_indices <- function(fit) {
  seq_along(fit$schema$names) + !fit$schema$intercept
}
