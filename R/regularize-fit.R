#' Regularization: ridge regression, lasso and elastic net
#'
#' Shrinks a fit's coefficients toward 0, for a sequence of penalties `lambda`,
#' and compares the penalties by cross-validation. Shrinkage adds bias and
#' reduces variance, which often improves predictions. The lasso also sets some
#' coefficients to exactly 0. There are no standard errors or p-values, because
#' the usual formulas are not valid for these estimates.
#'
#' The coefficients \eqn{b} minimise
#' \deqn{SSE/(2n) + \lambda(\alpha \sum |b_j| + (1 - \alpha) \sum b_j^2/2)}
#' where SSE is the residual sum of squares. The columns are standardized with
#' the divisor \eqn{n}. The coefficients are returned in the data's units. The
#' intercept has no penalty. The solution is exact except for rounding error, so
#' you do not have to set a tolerance.
#'
#' With weights, SSE, the means and the standard deviations are weighted, and
#' \eqn{n} is the sum of the weights. Without an intercept, columns are divided
#' by their root mean square and are not centered. Each dummy of a factor is
#' penalized separately, so the result depends on the reference level. A
#' constant column gets the coefficient 0.
#'
#' There may be more columns than rows. [regress()] then warns that it has no
#' degrees of freedom for error, and `regularize_fit()` still uses every column.
#' A fit with restrictions, absorbed effects or instruments, or from
#' [correct_autocorrelation()], gives an error.
#'
#' @section Cross-validation:
#' [set.seed()] determines the folds. Each training set is standardized
#' separately. The columns are those of the fit: spline knots and selected terms
#' are not chosen again. A level that a training set lacks gets the coefficient
#' 0 there. A row with a `frequency` stays in one fold.
#'
#' For a fit with `time`, the blocks of periods are those of [cross_validate()],
#' and each is predicted from all earlier blocks, with no gap for `lead()`.
#'
#' A fit to a database, Arrow, chunks or summary statistics has no rows to put
#' in folds. Its error is estimated by generalized cross-validation,
#' (SSE / n) / (1 - df / n)^2, where df is the effective number of coefficients.
#' That has no standard error, so `lambda_1se` is `NA`.
#'
#' The number of folds times the squared number of columns is at most 5e7,
#' unless there are more columns than rows. `lambda` has at most 10 000 values.
#'
#' @section Other software:
#' Let `s` be the standard deviation of the response, with divisor \eqn{n}.
#'
#' * The lasso has the same `lambda` as `glmnet::glmnet()`.
#' * Ridge has `lambda * s` in `glmnet()`, and `lambda * n` in
#'   `MASS::lm.ridge()`.
#' * In general, let `k = alpha + (1 - alpha) * s`. Give `glmnet()` the penalty
#'   `lambda * k` and the mixture `alpha / k`.
#'
#' @param fit A fit from [regress()].
#' @param alpha A number from 0 to 1: 1 for the lasso, 0 for ridge regression,
#'   and between them for the elastic net.
#' @param lambda A numeric vector of penalties, each 0 or more. The default is
#'   100 values, evenly spaced in the logarithm. Unless `alpha` is 0, they start
#'   where every penalized coefficient is 0.
#' @param folds An integer, the number of folds; `"loo"` to leave out one row at
#'   a time; a vector with a fold for each row; or `NULL` for generalized
#'   cross-validation, which is the default for a fit without rows.
#' @param keep Terms that have no penalty: a character vector of term labels, or
#'   a one-sided formula such as `~ x + z`.
#' @param group A one-sided formula such as `~ id`, or a vector with a value for
#'   each row. The rows of a group stay in one fold. The default is as in
#'   [cross_validate()]: the clusters of a fit with one-way clustered errors.
#' @return A list of class `leastsq_regularized`:
#'
#' * `lambda_min`: the penalty with the smallest estimated error.
#' * `lambda_1se`: the largest penalty within one standard error of that error.
#' * `path`: a data frame with a row for each `lambda`, in decreasing order. It
#'   has the `nonzero_count` of coefficients other than the intercept, the
#'   estimated mean squared error of prediction `mse`, and its `std_error`.
#' * `coefficients`: a matrix with a column for each `lambda`. `standardized`
#'   has the slopes for a standardized response and standardized columns.
#' * `alpha`, `folds` (the fold of each fitted row), and the `fit` with its
#'   rows.
#' @seealso [leastsq-regularized-methods] for coefficients, predictions and
#'   plots; `vignette("choosing")`.
#' @concept lasso
#' @concept ridge regression
#' @concept elastic net
#' @concept shrinkage
#' @concept penalized regression
#' @concept regularization
#' @concept regularisation
#' @concept L1 penalty
#' @concept L2 penalty
#' @concept multicollinearity
#' @concept bias-variance trade-off
#' @concept penalised regression
#' @examples
#' set.seed(1)
#' fit <- regress(mpg ~ ., mtcars)
#' lasso <- regularize_fit(fit)
#' lasso
#' plot(lasso)
#'
#' # Ridge regression, with no penalty on weight
#' coef(regularize_fit(fit, alpha = 0, keep = ~wt))
#' @export
regularize_fit <- function(
  fit,
  alpha = 1,
  lambda = NULL,
  folds = 10,
  keep = NULL,
  group = NULL
) {
  fit <- check_fit(fit)
  require_capability(fit, c("unrestricted", "ols"), gettext("Regularization"))
  is_valid <- is_number(alpha) && alpha >= 0 && alpha <= 1
  check_argument(is_valid, alpha, "alpha", gettext("a number from 0 to 1"))
  kept_terms <- match_kept_terms(keep, fit)
  problem <- build_penalty_problem(fit, alpha, kept_terms)
  lambda <- if (is.null(lambda)) {
    build_lambda_sequence(problem, count_cases(fit))
  } else {
    sort(unique(check_lambda(lambda)), decreasing = TRUE)
  }
  if (missing(folds) && !has_capability(fit, "rows")) {
    folds <- NULL
  }
  group <- get_supplied_value(group, "group", "~ id")
  folds <- assign_penalty_folds(fit, folds, group)
  path <- solve_penalty_path(fit, problem, lambda, needs_df = is.null(folds))
  errors <- if (is.null(folds)) {
    shrinkage <- pmax(1 - path$df / count_cases(fit), 0)
    list(
      mse = ifelse(shrinkage > 0, path$mse / shrinkage^2, Inf),
      std_error = rep(NA_real_, length(lambda))
    )
  } else {
    cross_validate_path(fit, problem, lambda, folds)
  }
  best <- which.min(errors$mse)
  limit <- errors$mse[best] + errors$std_error[best]
  nonzero_count <- as.integer(colSums(path$standardized != 0))
  columns <- list(lambda = lambda, nonzero_count = nonzero_count)
  result <- list(
    lambda_min = lambda[best],
    lambda_1se = lambda[which(errors$mse <= limit)[1L]],
    path = new_table(c(columns, errors)),
    coefficients = path$coefficients,
    standardized = path$standardized,
    alpha = alpha,
    folds = folds,
    kept_terms = kept_terms,
    fit = new_fit(fit)
  )
  `class<-`(result, "leastsq_regularized")
}

# What C++ needs. `unpenalized` counts from the first column after the constant.
build_penalty_problem <- function(fit, alpha, kept_terms) {
  assign <- fit$schema$assign[fit$schema$assign > 0L]
  if (all(assign %in% kept_terms)) {
    fail(
      "no_predictors",
      gettext("The model has no term to penalize."),
      gettext("Give a model with a predictor that is not in `keep`.")
    )
  }
  list(
    moments = get_moments(fit),
    intercept = fit$schema$intercept,
    alpha = alpha,
    unpenalized = which(assign %in% kept_terms)
  )
}

check_lambda <- function(lambda) {
  check_argument(
    is.numeric(lambda) &&
      length(lambda) %in% seq_len(1e4) &&
      all(is.finite(lambda) & lambda >= 0),
    lambda,
    "lambda",
    gettext("1 to 10 000 finite numbers, each 0 or more")
  )
  as.double(lambda)
}

# The lasso's penalty has the response's units, and the ridge penalty has none.
# The sequence ends where both are small.
build_lambda_sequence <- function(problem, case_count) {
  alpha <- problem$alpha
  first <- if (alpha > 0) cpp_compute_max_lambda(problem) / alpha else 1000
  if (first == 0) {
    first <- 1
  }
  ratio <- if (case_count < length(problem$moments$scale)) 1e-2 else 1e-4
  last <- ratio * min(first, 1 / (1 - alpha))
  first * (last / first)^(0:99 / 99)
}

# A fold per fitted row, or NULL for generalized cross-validation.
assign_penalty_folds <- function(fit, folds, group) {
  if (is.null(folds)) {
    expected <- gettext("NULL when `folds` is NULL")
    check_argument(is.null(group), group, "group", expected)
    return(NULL)
  }
  require_capability(fit, "rows", gettext("Cross-validation"))
  group <- choose_fold_groups(list(fit), folds, group)
  if (is.null(get_time_index(fit))) {
    assign_folds(fit, folds, group)
  } else {
    new_fold_plan(fit, folds, group)$codes
  }
}

solve_penalty_path <- function(fit, problem, lambda, needs_df = FALSE) {
  pool <- get_workers(gettext("Regularizing"))
  path <- cpp_solve_penalty_path(problem, lambda, needs_df, pool) %||%
    fail_penalty_convergence()
  names <- fit$schema$names
  if (!problem$intercept) {
    path$coefficients <- path$coefficients[-1L, , drop = FALSE]
  }
  if (!anyNA(fit$estimates)) {
    # The fit has this solution in higher precision.
    path$coefficients[, lambda == 0] <- fit$estimates
  }
  rownames(path$coefficients) <- names
  rownames(path$standardized) <- names[fit$schema$assign > 0L]
  path
}

# The `mse` by lambda, and its `std_error` from the spread of the folds.
cross_validate_path <- function(fit, problem, lambda, folds) {
  column_count <- length(fit$estimates)
  max_folds <- floor(5e7 / column_count^2)
  if (max(folds) > max_folds && column_count <= length(folds)) {
    fail(
      "too_many_folds",
      gettextf(
        "With %s columns, `folds` is limited to %s.",
        format_integer(column_count),
        format_integer(max_folds)
      ),
      gettext("Use fewer folds, or write `folds = NULL`.")
    )
  }
  weights <- rep_len(as.double(get_row_weights(fit)), length(folds))
  is_ordered <- !is.null(get_time_index(fit))
  errors <- cpp_cross_validate_path(
    problem,
    lambda,
    get_design(fit),
    weights,
    folds,
    is_ordered,
    get_workers(gettext("Cross-validating"))
  ) %||%
    fail_penalty_convergence()
  totals <- rowsum(weights, folds)[seq_len(ncol(errors)) + is_ordered]
  shares <- totals / sum(totals)
  mse <- drop(errors %*% shares)
  variance <- drop((errors - mse)^2 %*% shares) / (length(shares) - 1L)
  list(mse = mse, std_error = sqrt(variance))
}

fail_penalty_convergence <- function() {
  fail(
    "not_converged",
    gettext("The columns are too nearly dependent for the smallest `lambda`."),
    gettext("Give larger values of `lambda`, or write `alpha = 0.5`.")
  )
}
