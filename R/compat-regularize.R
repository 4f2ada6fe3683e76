# nolint start: object_name_linter.
#' @rdname leastsq-regularized-methods
#' @exportS3Method generics::tidy
tidy.leastsq_regularized <- function(x, lambda = "min", ...) {
  # nolint end
  coefficients <- get_penalized_coefficients(x, lambda)
  new_tibble(list(
    term = rownames(coefficients)[row(coefficients)],
    estimate = as.vector(coefficients),
    lambda = resolve_lambda(x, lambda)[col(coefficients)]
  ))
}
