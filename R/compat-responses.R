# Other packages' methods for a fit with a matrix response.

#' @rdname leastsq-responses
#' @exportS3Method generics::tidy
tidy.leastsq_responses <- function(
  x,
  conf.int = FALSE,
  conf.level = 0.95,
  ...
) {
  fit <- unclass(x)
  tests <- compute_t_tests(
    c(fit$coefficients),
    c(fit$std_errors),
    fit$df.residual
  )
  columns <- c(
    list(
      response = rep(name_responses(fit), each = nrow(fit$coefficients)),
      term = rep(rownames(fit$coefficients), length(fit$sigma))
    ),
    setNames(tests, chartr("_", ".", names(tests)))
  )
  if (check_flag(conf.int, "conf.int")) {
    limits <- unname(confint(
      x,
      level = check_probability(conf.level, "conf.level")
    ))
    columns[c("conf.low", "conf.high")] <- list(limits[, 1L], limits[, 2L])
  }
  new_tibble(columns)
}

#' @rdname leastsq-responses
#' @exportS3Method generics::glance
glance.leastsq_responses <- function(x, ...) {
  fit <- unclass(x)
  rows <- map_responses(fit, glance.leastsq)
  columns <- sapply(
    names(rows[[1L]]),
    pull_field,
    records = rows,
    simplify = FALSE
  )
  new_tibble(c(list(response = name_responses(fit)), columns))
}

# emmeans drops the class, and with it the components that are built on request.
#' @exportS3Method emmeans::emm_basis
emm_basis.leastsq_responses <- function(object, ...) {
  require_capability(object$first, "well_conditioned", mark_code("emmeans()"))
  emmeans::emm_basis(as_mlm(object), ...)
}

#' @exportS3Method emmeans::recover_data
recover_data.leastsq_responses <- function(object, ...) {
  emmeans::recover_data(object$first, ...)
}

# car and sandwich invert X'X in doubles, and count rows of weight 0.
guard_mlm <- function(...) {
  first <- Find(\(x) inherits(x, "leastsq_responses"), list(...))$first
  purpose <- mark_code(paste0(get(".Generic"), "()"))
  require_capability(first, c("well_conditioned", "positive_weights"), purpose)
  NextMethod()
}

#' @rawNamespace S3method(car::linearHypothesis,leastsq_responses,guard_mlm)
#' @rawNamespace S3method(sandwich::bread,leastsq_responses,guard_mlm)
#' @rawNamespace S3method(car::Anova,leastsq_responses,guard_mlm)
NULL
