#' Coefficients, predictions and plots of a regularized fit
#'
#' `coef()` and `predict()` compute the estimates for the given `lambda`. It
#' does not have to be one of the penalties that `regularize_fit()` compared.
#' They do not interpolate. `tidy()` has a row for each coefficient at each
#' `lambda`.
#'
#' The plot `"trace"` draws the standardized coefficients against the penalty,
#' and labels the largest. The plot `"error"` draws the estimated mean squared
#' error, with a band of one standard error. A dashed line marks `lambda_min`,
#' and a dotted line `lambda_1se`. A `lambda` of 0 is not drawn.
#'
#' @param x,object A result of [regularize_fit()].
#' @param lambda A numeric vector of penalties, each 0 or more; or `"min"` for
#'   `lambda_min`, or `"1se"` for `lambda_1se`.
#' @param newdata A data frame, or `NULL` for the fitted rows.
#' @param which A character vector: `"trace"`, `"error"` or both.
#' @param main A string: a title for each panel.
#' @param digits An integer: the number of significant digits.
#' @param ... Must be empty.
#' @return `coef()` and `predict()` give a named vector, or for several values
#'   of `lambda` a matrix with a column for each. `fitted()` and `residuals()`
#'   do the same for the fitted rows. `plot()` returns `x`, invisibly.
#'   `summary()` returns `object`, which prints the chosen penalties and their
#'   coefficients.
#' @concept ridge trace
#' @concept regularization path
#' @examples
#' set.seed(1)
#' lasso <- regularize_fit(regress(mpg ~ ., mtcars))
#' coef(lasso, lambda = "1se")
#' predict(lasso, mtcars[1:3, ], lambda = c(1, 0.1))
#' plot(lasso, "trace")
#' @name leastsq-regularized-methods
NULL

#' @rdname leastsq-regularized-methods
#' @export
coef.leastsq_regularized <- function(object, lambda = "min", ...) {
  check_dots(..., hints = c(s = gettext("Write `lambda`.")))
  drop_lambda_dimension(get_penalized_coefficients(object, lambda))
}

#' @rdname leastsq-regularized-methods
#' @export
predict.leastsq_regularized <- function(
  object,
  newdata = NULL,
  lambda = "min",
  ...
) {
  hints <- c(s = gettext("Write `lambda`."), newx = gettext("Write `newdata`."))
  check_dots(..., hints = hints)
  coefficients <- get_penalized_coefficients(object, lambda)
  # A penalized fit predicts rows that least squares cannot estimate.
  fit <- ignore_relations(check_fit(object$fit))
  if (is.null(newdata)) {
    model_data <- get_model_data(fit, gettext("A prediction without `newdata`"))
    model_data$na.action <- fit$na.action
  } else {
    model_data <- evaluate_newdata(fit, newdata, na.pass)
    warn_non_finite(fit$schema, model_data)
  }
  values <- lapply(seq_len(ncol(coefficients)), function(index) {
    fit$coefficients <- coefficients[, index]
    request <- list(solution = get_current_solution(fit))
    predict_rows(fit, model_data, "fit", request)$fit
  })
  values <- do.call(cbind, values)
  dimnames(values) <- list(model_data$row_names, colnames(coefficients))
  napredict(model_data$na.action, drop_lambda_dimension(values))
}

#' @rdname leastsq-regularized-methods
#' @export
fitted.leastsq_regularized <- function(object, lambda = "min", ...) {
  predict(object, NULL, lambda, ...)
}

#' @rdname leastsq-regularized-methods
#' @export
residuals.leastsq_regularized <- function(object, lambda = "min", ...) {
  values <- fitted(object, lambda, ...)
  fit <- check_fit(object$fit)
  naresid(fit$na.action, get_response(fit)) - values
}

# The argument `lambda` of the methods, as numbers.
resolve_lambda <- function(x, lambda) {
  if (is.character(lambda)) {
    choice <- check_choice(lambda, "lambda", c("min", "1se"))
    lambda <- x[[paste0("lambda_", choice)]]
    expected <- gettext("\"min\" or a number with generalized cross-validation")
    check_argument(!is.na(lambda), choice, "lambda", expected)
  }
  check_lambda(lambda)
}

# A matrix with a column for each of `lambda`.
get_penalized_coefficients <- function(x, lambda) {
  lambda <- resolve_lambda(x, lambda)
  indices <- match(lambda, x$path$lambda)
  coefficients <- x$coefficients
  if (anyNA(indices)) {
    fit <- check_fit(x$fit)
    problem <- build_penalty_problem(fit, x$alpha, x$kept_terms)
    sorted <- sort(lambda, decreasing = TRUE)
    coefficients <- solve_penalty_path(fit, problem, sorted)$coefficients
    indices <- match(lambda, sorted)
  }
  `colnames<-`(
    coefficients[, indices, drop = FALSE],
    vapply(signif(lambda, 6L), deparse, "")
  )
}

drop_lambda_dimension <- function(values) {
  if (ncol(values) > 1L) values else setNames(values[, 1L], rownames(values))
}

#' @rdname leastsq-regularized-methods
#' @export
print.leastsq_regularized <- function(x, digits = NULL, ...) {
  digits <- resolve_digits(digits)
  chosen <- c(lambda_min = x$lambda_min, lambda_1se = x$lambda_1se)
  indices <- match(chosen[!is.na(chosen)], x$path$lambda)
  labels <- names(chosen)[seq_along(indices)]
  rows <- x$path[indices, ]
  errors <- list(
    " " = labels,
    Lambda = format_mixed(rows$lambda, digits),
    format_integer(rows$nonzero_count),
    format_mixed(rows$mse, digits)
  )
  names(errors)[3:4] <- c(gettext("Nonzero"), gettext("MSE"))
  if (!is.null(x$folds)) {
    errors[["Std. Error"]] <- format_mixed(rows$std_error, digits)
  }
  coefficients <- x$coefficients[, indices, drop = FALSE]
  shown <- utils::head(which(rowSums(coefficients != 0) > 0), 30L)
  columns <- lapply(seq_along(indices), function(index) {
    values <- coefficients[shown, index]
    replace(format_mixed(values, digits), values == 0, "0")
  })
  columns <- c(list(rownames(coefficients)[shown]), columns)
  template <- if (x$alpha == 1) {
    gettext("Lasso of %s")
  } else if (x$alpha == 0) {
    gettext("Ridge regression of %s")
  } else {
    gettext("Elastic net of %s")
  }
  writeLines(c(
    format_heading(sprintf(template, format_formula(x$fit))),
    "",
    format_table(errors),
    "",
    if (length(shown) > 0L) {
      c(format_table(setNames(columns, c(" ", labels))), "")
    },
    wrap_text(describe_regularization(x, coefficients, length(shown)))
  ))
  invisible(x)
}

#' @rdname leastsq-regularized-methods
#' @export
summary.leastsq_regularized <- function(object, ...) {
  check_dots(...)
  object
}

describe_regularization <- function(x, coefficients, shown_count) {
  nonzero_count <- sum(rowSums(coefficients != 0) > 0)
  zero_count <- nrow(coefficients) - nonzero_count
  lambda <- x$path$lambda
  kept <- attr(x$fit$terms, "term.labels")[x$kept_terms]
  c(
    if (zero_count > 0L) {
      name_count(zero_count, function(count) {
        ngettext(
          count,
          "%s other coefficient is 0.",
          "%s other coefficients are 0."
        )
      })
    },
    if (nonzero_count > shown_count) {
      gettext("For all coefficients, use coef().")
    },
    if (x$alpha > 0 && x$alpha < 1) gettextf("Alpha is %s.", format(x$alpha)),
    if (length(kept) > 0L) {
      gettextf("There is no penalty on %s.", join_list(kept))
    },
    if (is.null(x$folds)) {
      gettext("MSE is estimated by generalized cross-validation.")
    } else if (is.null(get_time_index(x$fit))) {
      gettextf("MSE is estimated by %d-fold cross-validation.", max(x$folds))
    } else {
      gettext("MSE is estimated by predicting later periods from earlier ones.")
    },
    if (length(lambda) > 1L && x$lambda_min == min(lambda) && min(lambda) > 0) {
      gettext("The smallest lambda is best, so a smaller one may be better.")
    },
    if (!has_capability(x$fit, "unselected")) {
      gettext("The terms were selected on these rows, so MSE is too small.")
    },
    gettext("Penalized estimates have no standard errors or p-values.")
  )
}
