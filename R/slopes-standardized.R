#' Standardized coefficients (beta weights)
#'
#' Gives the slopes with every variable measured in standard deviations:
#' `b sd(x) / sd(y)`, over the fitted rows and with the fit's weights. The dummy
#' variables of a factor are standardized like any other column of 0s and 1s.
#' With an offset, `y` is the response minus the offset.
#'
#' Variables are standardized before their products and powers are formed, so
#' `y ~ x * z` gives the slopes of `scale(y) ~ scale(x) * scale(z)`. If the
#' model lacks the lower-order terms of a product, this would change the model.
#' The product is then standardized as one variable.
#'
#' @param fit A fit from [regress()].
#' @return A named vector of the slopes, without the intercept.
#' @concept beta coefficients
#' @concept beta weights
#' @concept standardised coefficients
#' @concept z-scores
#' @examples
#' standardized_coef(regress(mpg ~ wt + hp, mtcars))
#' @export
standardized_coef <- function(fit) {
  fit <- check_fit(fit)
  require_capability(
    fit,
    c("unabsorbed", "uncorrected"),
    "`standardized_coef()`"
  )
  slopes <- cpp_standardize_solution(
    get_current_solution(fit),
    merge_monomials(fit$schema)
  )
  setNames(slopes, fit$schema$names)[fit$assign > 0L]
}
