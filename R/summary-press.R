# The fields `press` and `predicted_r_squared` of a summary. They need a pass
# over the rows. A large fit's summary defers it until a field is read, and
# reaches the fit through a weak reference, which is not saved.

press_fields <- c("press", "predicted_r_squared")

add_press_fields <- function(summary, fit) {
  summary[press_fields] <- NA_real_
  if (!has_capability(fit, c("rows", "ols"))) {
    return(summary)
  }
  if (count_influence_operations(fit) <= 5e5) {
    summary[press_fields] <- compute_press_fields(fit)
  } else {
    summary$session <- new.env(FALSE, emptyenv())
    set_live_state(summary$session, list(fit = fit))
  }
  summary
}

count_influence_operations <- function(fit) {
  length(fit$residuals) * (fit$rank + 16)^2
}

compute_press_fields <- function(fit) {
  norm <- compute_case_measures(fit, character())$press_norm
  if (is.na(norm)) {
    norm <- NA_real_
  }
  total <- fit$statistics$total_norm
  is_defined <- has_capability(fit, "unselected") && total > 0
  list(
    press = norm^2,
    predicted_r_squared = if (is_defined) 1 - (norm / total)^2 else NA_real_
  )
}

# The fit whose pass was deferred, or NULL.
get_deferred_fit <- function(summary) {
  get_scope_state(.subset2(summary, "session"))$fit
}

# The `value` that a summary stores for the field `name`, or the deferred one.
resolve_summary_field <- function(summary, name, value) {
  if (!identical(value, NA_real_)) {
    return(value)
  }
  index <- if (is.character(name)) pmatch(name[1L], names(summary)) else name
  field <- intersect(names(summary)[index], press_fields)
  fit <- if (length(field) == 1L) get_deferred_fit(summary)
  if (is.null(fit)) value else compute_press_fields(fit)[[field]]
}

#' @export
`$.summary.leastsq` <- function(x, name) {
  resolve_summary_field(x, name, .subset2(x, name, exact = FALSE))
}

#' @export
`[[.summary.leastsq` <- function(x, i, ...) {
  resolve_summary_field(x, i, .subset2(x, i, ...))
}

#' @export
`[.summary.leastsq` <- function(x, ...) {
  fields <- NextMethod()
  for (name in intersect(names(fields), press_fields)) {
    fields[[name]] <- x[[name]]
  }
  fields
}

# The value that print() shows, or NULL. Printing never starts a long pass, and
# works when shared columns have changed since the fit.
get_predicted_r_squared <- function(summary) {
  # A summary of format 1 has the complete fit as its `model`.
  fit <- get_deferred_fit(summary) %||% check_fit(summary$model)
  value <- .subset2(summary, "predicted_r_squared")
  if (
    has_capability(fit, c("rows", "ols")) &&
      count_influence_operations(fit) <= 2e8
  ) {
    value <- tryCatch(
      compute_press_fields(fit)$predicted_r_squared,
      leastsq_error_data_changed = \(error) NULL
    )
  }
  if (!anyNA(value) && fit$statistics$residual_norm > 0) value
}
