#' Multivariate regression: several responses in one fit
#'
#' With a matrix on the left of the formula, as in `cbind(y1, y2) ~ x`,
#' [regress()] fits each column on the same predictors. One factorization is
#' used for all the responses (dependent variables). As in [lm()], a row with a
#' missing value in any response is dropped for all.
#'
#' The fit inherits from `mlm`, the class that `lm()` gives it. So [SSD()],
#' [anova.mlm()], `car::Anova()`, `car::linearHypothesis()` and emmeans give
#' their multivariate results. For leastsq's other functions, fit one response,
#' as with `update(fit, y1 ~ .)`.
#'
#' `sigma()` and `deviance()` use the weights, and `predict()` keeps the rows of
#' [na.exclude()], as they do for one response. For `lm()`'s `mlm` they do not.
#'
#' The data must be in memory, and the call may have only the arguments that
#' `lm()` has. A saved fit has the same contents as a saved fit of one response.
#' The residuals and fitted values are computed when they are first used.
#'
#' @param x,object A fit from [regress()] with a matrix response.
#' @param parm A character or numeric vector: the rows to give. Their names have
#'   the form `"response:term"`.
#' @param level,conf.level A number between 0 and 1, the confidence level.
#' @param conf.int A flag: add confidence intervals?
#' @param complete A flag: include aliased coefficients, as `NA`?
#' @param newdata A data frame with the model's predictors. The default is the
#'   fitted rows.
#' @param digits An integer, the number of significant digits.
#' @param ... Must be empty.
#' @return What the function returns for an `mlm`. `coef(fit)` and
#'   `fit$std_errors` are matrices of terms by responses. `residuals()`,
#'   `fitted()` and `predict()` have a column per response. `summary()` is a
#'   list with the [summary][summary.leastsq()] of each response. `glance()` has
#'   a row per response.
#' @concept multiple responses
#' @concept several dependent variables
#' @concept mlm
#' @concept multivariate regression
#' @concept MANOVA
#' @examples
#' fit <- regress(cbind(mpg, qsec) ~ wt + hp, mtcars)
#' fit
#' confint(fit)
#' anova(fit)
#' @name leastsq-responses
NULL

# The components of an `mlm` that are built on request, from the `first` fit.
lazy_response_components <- list(
  residuals = function(fit) get_response_rows(fit)$residuals,
  fitted.values = function(fit) get_response_rows(fit)$fitted.values,
  model = function(fit) fit$first$model,
  offset = function(fit) fit$first$offset,
  qr = function(fit) fit$first$qr,
  effects = function(fit) {
    effects <- lapply(seq_along(fit$sigma), function(index) {
      single <- get_response_fit(fit, index)
      compute_effects(unclass(single))
    })
    `colnames<-`(do.call(cbind, effects), names(fit$sigma))
  }
)

# With many responses, allocating these matrices takes longer than the fit.
get_response_rows <- function(fit) {
  first <- unclass(fit$first)
  compute_once(
    first,
    "response_rows",
    estimate_responses(first, get_design(first), names(first$residuals))
  )
}

#' @export
`$.leastsq_responses` <- function(x, name) {
  build <- .subset2(lazy_response_components, name, exact = FALSE)
  .subset2(x, name, exact = FALSE) %||% if (!is.null(build)) build(unclass(x))
}

#' @export
`[[.leastsq_responses` <- function(x, i, ...) {
  build <- if (is_string(i)) lazy_response_components[[i]]
  .subset2(x, i, ...) %||% if (!is.null(build)) build(unclass(x))
}

# The responses' names. As in summary.mlm(), one without a name is called by its
# expression in cbind(), or else by its position.
name_responses <- function(fit) {
  names <- names(fit$sigma) %||% character(length(fit$sigma))
  written <- fit$terms[[2L]]
  is_listed <- get_call_name(written) == "cbind" &&
    length(written) == length(names) + 1L
  blank <- which(!nzchar(names))
  names[blank] <- if (is_listed) {
    vapply(as.list(written)[blank + 1L], deparse1, "")
  } else {
    paste0("Y", blank)
  }
  names
}

# The fit of the response at `index` alone, on the same rows. It shares the
# first fit's scope, and so its QR decomposition.
get_response_fit <- function(
  fit,
  index,
  model_data = get_model_data(fit$first)
) {
  parts <- unclass(fit$first)
  model_data$columns[[1L]] <- unclass(model_data$columns[[1L]])[, index]
  model_data$shared <- FALSE
  parts$model_data <- model_data
  name <- name_responses(fit)[index]
  parts$schema$variables[[1L]]$name <- name
  parts$terms[[2L]] <- as.name(name)
  design <- build_design(parts$schema, model_data)
  new_fit(
    parts,
    cpp_estimate(design, names(parts$residuals), NULL, TRUE, get_workers())
  )
}

# A list of apply(fit) for the fit of each response.
map_responses <- function(fit, apply) {
  model_data <- get_model_data(fit$first)
  lapply(seq_along(fit$sigma), \(index) {
    apply(get_response_fit(fit, index, model_data))
  })
}

#' @rdname leastsq-responses
#' @export
print.leastsq_responses <- function(x, digits = NULL, ...) {
  fit <- unclass(x)
  shown <- utils::head(seq_along(fit$sigma), 8L)
  coefficients <- fit$coefficients[, shown, drop = FALSE]
  colnames(coefficients) <- name_responses(fit)[shown]
  count <- length(fit$sigma)
  notes <- c(
    gettextf(
      "There are %s responses, n = %s, and %s residual degrees of freedom.",
      format_integer(count),
      format_integer(nobs(fit$first)),
      format_integer(fit$df.residual)
    ),
    if (count > length(shown)) {
      gettext("This is part of the table; `coef()` gives all of it.")
    },
    if (length(fit$na.action) > 0L) {
      gettextf(
        "Rows dropped for missing values: %s.",
        format_integer(length(fit$na.action))
      )
    },
    if (anyNA(coefficients)) {
      gettext("A coefficient is NA if its column is aliased.")
    }
  )
  writeLines(c(
    format_fit_title(unclass(fit$first)),
    "",
    format_grid(coefficients, resolve_digits(digits)),
    "",
    wrap_text(notes)
  ))
  invisible(x)
}

#' @rdname leastsq-responses
#' @export
summary.leastsq_responses <- function(object, ...) {
  check_dots(...)
  fit <- unclass(object)
  summaries <- map_responses(fit, summary)
  structure(
    summaries,
    names = paste("Response", name_responses(fit)),
    class = c("leastsq_summaries", "listof")
  )
}

#' @export
print.leastsq_summaries <- function(x, ...) {
  names <- gettextf("Response %s", sub("^Response ", "", names(x)))
  print(structure(unclass(x), names = names, class = "listof"), ...)
  invisible(x)
}

# "response:term" for each coefficient, as lm() names them.
name_response_terms <- function(fit) {
  responses <- names(fit$sigma) %||% character(length(fit$sigma))
  paste(
    rep(responses, each = nrow(fit$coefficients)),
    rownames(fit$coefficients),
    sep = ":"
  )
}

#' @rdname leastsq-responses
#' @export
vcov.leastsq_responses <- function(object, complete = TRUE, ...) {
  fit <- unclass(object)
  check_dots(...)
  check_width(length(fit$coefficients) - 1L, "vcov()")
  residuals <- object$residuals * sqrt(fit$weights %||% 1)
  result <- kronecker(
    crossprod(residuals) / fit$df.residual,
    compute_covariance(fit$first, unscaled = TRUE)
  )
  dimnames(result) <- rep(list(name_response_terms(fit)), 2L)
  kept <- !is.na(c(fit$coefficients)) | check_flag(complete, "complete")
  result[kept, kept, drop = FALSE]
}

#' @rdname leastsq-responses
#' @export
confint.leastsq_responses <- function(object, parm, level = 0.95, ...) {
  fit <- unclass(object)
  check_dots(..., hints = c(conf.level = gettext("Write `level`.")))
  tails <- (1 + c(-1, 1) * check_probability(level, "level")) / 2
  result <- c(fit$coefficients) +
    outer(c(fit$std_errors), compute_t_quantile(tails, fit$df.residual))
  dimnames(result) <- list(name_response_terms(fit), name_limits(level))
  result[match_parm(parm, rownames(result)), , drop = FALSE]
}

#' @export
sigma.leastsq_responses <- function(object, ...) .subset2(object, "sigma")

#' @export
deviance.leastsq_responses <- function(object, ...) {
  replace(object$sigma^2 * object$df.residual, object$df.residual == 0, 0)
}

#' @export
nobs.leastsq_responses <- function(object, ...) nobs(object$first)

#' @export
formula.leastsq_responses <- function(x, ...) formula(x$first)

#' @export
model.frame.leastsq_responses <- function(formula, ...) {
  model.frame(formula$first, ...)
}

#' @export
model.matrix.leastsq_responses <- function(object, ...) {
  model.matrix(object$first, ...)
}

#' @export
update.leastsq_responses <- function(object, ...) {
  call <- sys.call()
  call[[1L]] <- update.leastsq
  call <- match.call(update.leastsq, call, envir = parent.frame())
  call$object <- object$first
  eval(call, parent.frame())
}

#' @rdname leastsq-responses
#' @export
predict.leastsq_responses <- function(object, newdata = NULL, ...) {
  fit <- unclass(object)
  force_argument(newdata, substitute(newdata), parent.frame())
  hint <- gettext("Fit one response for intervals and standard errors.")
  check_dots(..., hints = c(interval = hint, se.fit = hint))
  if (is.null(newdata)) {
    return(napredict(fit$na.action, object$fitted.values))
  }
  # The first response's predictions have the offsets, and NA where not
  # estimable.
  first <- predict(fit$first, newdata)
  x <- model.matrix(fit$first, data = newdata, na.action = na.pass)
  model_data <- evaluate_newdata(unclass(fit$first), newdata, na.pass)
  offsets <- build_design(
    fit$first$schema,
    model_data,
    response = FALSE
  )$offsets
  result <- x %*%
    replace(fit$coefficients, is.na(fit$coefficients), 0) +
    Reduce(`+`, lapply(offsets, as.double), 0)
  result[is.na(first), ] <- NA
  result
}

# The fit as the plain `mlm` of lm(), for code that drops its class.
as_mlm <- function(fit) {
  result <- unclass(fit)
  lazy <- lapply(lazy_response_components, \(build) build(result))
  result[c("first", "sigma", "std_errors")] <- NULL
  result$call[[1L]] <- quote(lm)
  structure(c(result, Filter(Negate(is.null), lazy)), class = c("mlm", "lm"))
}
