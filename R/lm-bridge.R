# The components of an lm that a fit builds only on request.

# Code that reads `qr` or `effects` assumes an `lm`, so no other fit has them.
lazy_components <- list(
  model = function(fit) model.frame(fit),
  offset = function(fit) get_offset(fit),
  qr = function(fit) {
    get_decomposition(require_capability(fit, "lm_compatible", "`$qr`"))$qr
  },
  effects = function(fit) if (inherits(fit, "lm")) compute_effects(fit),
  x = function(fit) {
    # lmtest's tests read this to fit the model again by themselves.
    if (!isTRUE(fit$call$x)) {
      required <- c("lm_estimates", "well_conditioned", "positive_weights")
      require_capability(fit, c(required, "time_ordered"), "`$x`")
    }
    model.matrix(fit)
  },
  y = function(fit) model.response(model.frame(fit), "numeric")
)

#' @export
`$.leastsq` <- function(x, name) {
  build <- lazy_components[[name]]
  .subset2(x, name, exact = !is.null(build)) %||%
    if (!is.null(build)) build(migrate_fit(x))
}

#' @export
`[[.leastsq` <- function(x, i, ...) {
  build <- if (is_string(i)) lazy_components[[i]]
  # An lm has `x` and `y` only if its call requests them, and forecast reads
  # `[["x"]]` as the response.
  is_lazy <- !is.null(build) && (!i %in% c("x", "y") || isTRUE(x$call[[i]]))
  .subset2(x, i, ...) %||% if (is_lazy) build(migrate_fit(x))
}

# The `qr` of lm(), but with the fit's rank and pivot, and the `signs` of the
# rows of R.
get_decomposition <- function(fit) {
  compute_once(fit, "decomposition", decompose_rows(unclass(fit)))
}

decompose_rows <- function(fit) {
  model_data <- get_model_data(fit, gettext("The QR decomposition"))
  names <- as.character(model_data$row_names)
  if (!has_capability(fit, "positive_weights")) {
    model_data <- select_fitted_rows(fit, which(fit$weights > 0), model_data)
    names <- names[fit$weights > 0]
  }
  result <- cpp_compute_householder_qr(
    build_design(fit$schema, model_data, response = FALSE),
    get_solution(fit),
    get_workers(gettext("Decomposing"))
  )
  dimnames(result$qr) <- list(names, fit$schema$names[result$pivot])
  attr(result$qr, "assign") <- fit$assign
  attr(result$qr, "contrasts") <- fit$contrasts
  # Functions that apply `tol` to the columns again must not drop any more.
  tol <- if (has_capability(fit, "well_conditioned")) 1e-7 else 1e-14
  qr <- c(result[c("qr", "qraux", "pivot")], tol = tol, rank = fit$rank)
  list(qr = `class<-`(qr, "qr"), signs = result$signs)
}

# Q'y. Its tail is Q' times the residuals, which has no cancellation.
compute_effects <- function(fit) {
  decomposition <- get_decomposition(fit)
  qr <- decomposition$qr
  residuals <- fit$residuals
  if (!has_capability(fit, "unweighted")) {
    residuals <- (sqrt(fit$weights) * residuals)[fit$weights > 0]
  }
  result <- cpp_apply_reflections(
    qr,
    residuals,
    get_workers(gettext("Decomposing"))
  )
  kept <- seq_len(fit$rank)
  result[kept] <- decomposition$signs * cpp_compute_effects(get_solution(fit))
  names <- character(length(result))
  names[kept] <- fit$schema$names[qr$pivot[kept]]
  `names<-`(result, names)
}
