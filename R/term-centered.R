#' Centre a predictor at its mean
#'
#' In a formula, `centered(x)` is `x` minus its mean (mean centring). The mean
#' is computed from the rows that the fit uses, with the weights of the fit. The
#' fit stores this mean, so new data is centred at the same value.
#'
#' In a polynomial or an interaction, the lower-order coefficients describe the
#' model at `x = 0`. After centring, they describe it at the mean of `x`.
#' Centring also reduces the multicollinearity between `x` and its powers.
#'
#' @param x A numeric vector.
#' @param center A number to subtract. The default is the mean.
#' @return A numeric vector.
#' @concept centering
#' @concept centring
#' @concept mean centering
#' @concept demeaning
#' @concept deviation from the mean
#' @concept structural multicollinearity
#' @examples
#' fit <- regress(dist ~ centered(speed) + I(centered(speed)^2), cars)
#' fit
#' predict(fit, data.frame(speed = 21))
#' @export
centered <- function(x, center = mean(x, na.rm = TRUE)) {
  check_argument(
    is_numbers(x) && NCOL(x) == 1L,
    x,
    "x",
    gettext("a numeric vector")
  )
  if (is.object(x)) {
    x <- as.numeric(x)
  }
  check_argument(
    is.numeric(unclass(center)) && length(center) == 1L,
    center,
    "center",
    gettext("one number")
  )
  x - as.numeric(center)
}

# The fitted rows are known only once every term has been evaluated. Until then
# the context has no `average`, and the centre is that of the available rows.
train_center <- function(node, arguments, context) {
  x <- clean_column(evaluate_node(arguments$x, context))
  if (!is_numbers(x) || NCOL(x) != 1L) {
    return(node)
  }
  x <- as.numeric(x)
  node$call <- match.call(centered, node$call)
  node$call$center <- if (is.null(context$average)) {
    average_finite(x)
  } else {
    context$average(arguments$x, x)
  }
  add_flag(node, "centered")
}

# 0 if no value is finite.
average_finite <- function(x) {
  non_finite <- cpp_find_non_finite_rows(list(x), get_workers())[[1L]]
  finite <- if (length(non_finite) > 0L) x[-non_finite] else x
  if (length(finite) > 0L) mean(finite) else 0
}
