#' Regression from summary statistics
#'
#' Makes a value for the `data` argument of [regress()] from summary statistics.
#' Use it when you do not have the rows, as in an exam question or a published
#' table. The fit has the same coefficients, tests and intervals as a fit to the
#' rows.
#'
#' Give `n` and one of these sets:
#'
#' | Arguments | Scale of the fit |
#' |---|---|
#' | `means`, `sds` and `correlations` | the data's units |
#' | `means` and `covariances` | the data's units |
#' | `sums` and `cross_products` | the data's units |
#' | `sds` and `correlations`, or `covariances` alone | centered variables |
#' | `correlations` alone | standardized variables |
#'
#' If you give no means, every mean is set to 0. The slopes and their tests are
#' correct, and the intercept is 0. The new values for [predict()] must then be
#' deviations from the means. If the statistics were rounded, the rounding
#' limits the accuracy of the results.
#'
#' @section Writing a matrix:
#' `correlations`, `covariances` and `cross_products` may each be:
#'
#' * a square matrix or a data frame. One triangle may be `NA` or 0;
#' * a list of the rows of the lower triangle, as in
#'   `list(x = 1, z = c(0.3, 1), y = c(0.5, 0.4, 1))`;
#' * a vector without names: the lower triangle, **row by row**, with its
#'   diagonal. For the correlations of two or three variables, you may omit the
#'   diagonal;
#' * a vector named by the products, as in `c("x^2" = 55, xy = 37, "y^2" = 26)`.
#'   The names `"x:y"`, `"x*y"` and `xx` work too.
#'
#' Variables are matched by name. An argument without names must have the same
#' order as the first argument with names.
#'
#' @section Limits:
#' A term may be a variable, a linear combination of variables such as
#' `I(x1 + x2)`, `centered(x)` or an offset. A product, power, logarithm or
#' dummy variable must be a variable of the summary, with its own statistics.
#' `subset`, `weights`, `frequency`, a robust `vcov`, residuals and residual
#' plots need the rows, so they give an error. The ranges of the variables are
#' unknown, so [predict()] cannot detect extrapolation.
#'
#' @param n An integer, the number of cases (the sample size).
#' @param means,sds,sums Numeric vectors with one value per variable: the means,
#'   the standard deviations (with the divisor `n - 1`) and the sums.
#' @param correlations,covariances Symmetric matrices. Covariances have the
#'   divisor `n - 1`. For sums of squares about the means, such as Sxx and Sxy,
#'   divide by `n - 1` and give `covariances`.
#' @param cross_products A symmetric matrix: the sums of the squares and
#'   products of the raw values, as in a worksheet.
#' @return A list of class `leastsq_summary_data`. It prints the means, standard
#'   deviations and correlations, and `tidy()` gives them as a table.
#' @seealso [show_work()], [f_from_r_squared()]
#' @concept regression from a correlation matrix
#' @concept covariance matrix input
#' @concept sufficient statistics
#' @concept sums of squares and cross-products
#' @concept SSCP matrix
#' @concept Sxx
#' @concept Sxy
#' @examples
#' worksheet <- as_summary_data(
#'   n = 5,
#'   sums = c(x = 15, y = 10),
#'   cross_products = c("x^2" = 55, xy = 37, "y^2" = 26)
#' )
#' summary(regress(y ~ x, worksheet))
#'
#' published <- as_summary_data(
#'   n = 32,
#'   means = c(wt = 3.217, hp = 146.7, mpg = 20.09),
#'   sds = c(0.978, 68.56, 6.027),
#'   correlations = list(1, c(0.659, 1), c(-0.868, -0.776, 1))
#' )
#' published
#' regress(mpg ~ wt + hp, published)
#'
#' regress(mpg ~ wt + hp, as_summary_data(32, correlations = cor(mtcars)))
#' @export
as_summary_data <- function(
  n,
  means = NULL,
  sds = NULL,
  correlations = NULL,
  covariances = NULL,
  sums = NULL,
  cross_products = NULL
) {
  n <- check_integer(get_supplied_value(n, "n", "30"), "n", 2)
  check_argument(is.finite(n), n, "n", gettext("a finite number"))
  supplied <- list(
    means = means,
    sds = sds,
    sums = sums,
    correlations = correlations,
    covariances = covariances,
    cross_products = cross_products
  )
  statistics <- read_statistics(Filter(Negate(is.null), supplied))
  name <- names(statistics)[length(statistics)]
  products <- statistics[[name]]
  means <- statistics[["means"]]
  sums <- statistics[["sums"]]
  zeros <- 0 * diag(products)
  if (name == "cross_products") {
    origin <- zeros
  } else {
    origin <- means %||% (sums / n)
    sums <- zeros
    products <- (n - 1) * products * tcrossprod(statistics$sds %||% (zeros + 1))
  }
  gram <- unname(rbind(c(n, sums), cbind(sums, products)))
  if (any(diag(products) == 0 & diag(statistics[[name]]) != 0)) {
    gram[] <- NA
  }
  check_semidefinite(gram, name, names(zeros))
  warn_cancellation(gram, names(zeros))
  is_standardized <- identical(names(statistics), "correlations")
  form <- if (is_standardized) "standardized" else "centered"
  # `gram` has the cross-products of the constant and of the variables minus
  # their `origin`.
  data <- list(
    variables = names(zeros),
    origin = unname(if (length(origin) > 0L) origin else zeros),
    gram = gram,
    form = if (length(origin) > 0L) "raw" else form
  )
  structure(data, class = "leastsq_summary_data")
}

describe_summary_data <- function(n, form) {
  c(
    gettextf("From the summary statistics of %s cases.", format_integer(n)),
    describe_summary_form(form)
  )
}

# NULL if the variables have their own units and origin.
describe_summary_form <- function(form) {
  switch(
    form %||% "raw",
    standardized = gettext(
      "Only correlations were given, so the variables are standardized."
    ),
    centered = gettext("No means were given, so the variables are centered.")
  )
}

# Without means, values in the data's units would give wrong predictions.
inform_summary_scale <- function(fit) {
  note <- describe_summary_form(fit$row_counts$summary_form)
  if (!is.null(note)) {
    inform(
      "summary_scale",
      note,
      gettext("The new values and the predictions are on that scale too."),
      gettext(
        "For the data's units, give `as_summary_data()` the means and standard deviations." # nolint: line_length_linter.
      )
    )
  }
}

# Raw sums of squares are doubles. Subtracting the squared mean cancels their
# digits if a variable's spread is tiny beside its mean.
warn_cancellation <- function(gram, variables) {
  squares <- diag(gram)[-1L]
  share <- 1 - gram[1L, -1L] / squares * gram[1L, -1L] / gram[1L]
  for (name in variables[which(share < 1e-12)]) {
    warn(
      "summary_precision",
      gettextf(
        "%s is constant, or varies so little that `cross_products` has lost most digits of its variance.", # nolint: line_length_linter.
        mark_code(name)
      ),
      gettext("Give `means` and `covariances` instead.")
    )
  }
}

# The `means`, `sds` and `correlations` of the variables.
derive_statistics <- function(data) {
  n <- data$gram[1L]
  sums <- data$gram[-1L, 1L]
  covariances <- (data$gram[-1L, -1L] - tcrossprod(sums) / n) / (n - 1)
  sds <- sqrt(pmax(diag(covariances), 0))
  correlations <- asplit(covariances / tcrossprod(sds), 2L)
  list(
    means = data$origin + sums / n,
    sds = sds,
    correlations = setNames(lapply(correlations, c), data$variables)
  )
}

#' @export
print.leastsq_summary_data <- function(x, digits = NULL, ...) {
  statistics <- derive_statistics(x)
  digits <- resolve_digits(digits)
  left <- c(
    list(x$variables),
    lapply(statistics[c("means", "sds")], format_mixed, digits)
  )
  names(left) <- c(" ", gettext("Mean"), gettext("SD"))
  format_triangle <- function(column, index) {
    replace(format_decimals(column, digits - 1L), seq_len(index - 1L), "")
  }
  right <- Map(format_triangle, statistics$correlations, seq_along(x$variables))
  writeLines(c(
    format_heading(gettext("Means, standard deviations and correlations")),
    "",
    format_blocks(c(left, right)),
    wrap_text(describe_summary_data(x$gram[1L], x$form))
  ))
  invisible(x)
}

#' @exportS3Method generics::tidy
tidy.leastsq_summary_data <- function(x, ...) {
  statistics <- derive_statistics(x)
  columns <- list(
    variable = x$variables,
    n = rep(x$gram[1L], length(x$variables)),
    mean = statistics$means,
    sd = statistics$sds
  )
  names <- paste0("r_", x$variables)
  new_table(c(columns, setNames(statistics$correlations, names)))
}
