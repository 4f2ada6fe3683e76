# A matrix response. The ordinary estimator reads its first column, and the
# factorization of that fit serves the other columns.

# The estimates for all columns of the `design`'s response, or NULL if a value
# is not finite. `fit` is that of the first column. Only with `has_rows` are
# there residuals and fitted values.
estimate_responses <- function(fit, design, row_names, has_rows = TRUE) {
  names <- colnames(design$response)
  result <- cpp_estimate_responses(
    design,
    get_solution(fit),
    list(names(fit$coefficients), names),
    if (!is.null(row_names %||% names)) list(row_names, names),
    has_rows,
    get_workers()
  )
  if (!is.null(result)) {
    names(result$sigma) <- names
    exact <- which(result$sigma == 0 | fit$df.residual == 0)
    if (has_rows && length(exact) > 0L) {
      weights <- design$weights[design$selection %||% TRUE]
      result$residuals[(weights %||% 1) > 0, exact] <- 0
    }
  }
  result
}

# An object like lm()'s, from the `first` response's fit. It stores that fit,
# which has the rows of all responses, to build what lm() computes at once.
new_responses_fit <- function(first) {
  fit <- unclass(first)
  design <- build_design(fit$schema, fit$model_data)
  result <- estimate_responses(fit, design, NULL, has_rows = FALSE) %||%
    fail_overflow()
  result <- result[c("coefficients", "std_errors", "sigma")]
  shared <- c(
    "rank",
    "assign",
    "df.residual",
    "weights",
    "na.action",
    "contrasts",
    "xlevels",
    "call",
    "terms"
  )
  result <- c(result, fit[intersect(shared, names(fit))], list(first = first))
  `class<-`(result, c("leastsq_responses", "mlm", "lm"))
}
