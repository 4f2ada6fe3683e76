# From a specification and a backend to a fit.

estimate_model <- function(spec, backend) {
  if (!is.null(spec$absorb)) {
    backend <- choose_absorbing_backend(backend, spec)
    on.exit(if (!is.null(backend$clear_result)) backend$clear_result())
  }
  covariance <- parse_covariance(spec$vcov, backend)
  parts <- remove_unused_labels(backend$estimate(backend, spec))
  result <- parts$result
  plan <- parts$plan
  live <- list(
    data = backend$data,
    time = if (!is.null(backend$time)) copy_time_index(backend$time),
    caller = spec$caller,
    supplied_call = spec$supplied_call,
    arguments = c(parts$arguments, spec[c("contrasts", "vcov", "restrict")])
  )
  parts[c("result", "plan", "arguments")] <- NULL
  parts <- parts[lengths(parts) > 0L]
  parts$call <- spec$call
  parts$argument_offset <- spec$argument_offset
  parts$terms <- build_fit_terms(spec$terms, parts$schema, spec$call, live)
  fit <- new_fit(parts, result)
  if (NCOL(parts$model_data$columns[[1L]]) > 1L) {
    return(new_responses_fit(complete_fit(fit)))
  }
  # Shared columns cannot change within this call, so no pass checks them.
  is_shared <- isTRUE(parts$model_data$shared)
  if (is_shared) {
    fit <- set_shared(fit, FALSE)
  }
  if (!is.null(spec$instruments)) {
    fit <- estimate_two_stage(fit, spec$instruments)
  }
  if (!is.null(spec$restrict)) {
    fit <- restrict_fit(fit, spec$restrict)
  }
  add_meat <- function(choice, fit) {
    if (is.null(choice) || is.null(plan)) {
      return(choice)
    }
    add_backend_meat(choice, backend, plan, fit)
  }
  fit <- complete_fit(fit, add_meat(covariance, get_score_fit(fit)))
  if (!is.null(spec$instruments)) {
    fit <- add_auxiliary_results(fit, covariance, add_meat)
  }
  if (is_shared) set_shared(fit, TRUE) else fit
}

set_shared <- function(fit, is_shared) {
  model_data <- .subset2(fit, "model_data")
  model_data$shared <- is_shared
  `[[<-`(fit, "model_data", model_data)
}

# Applies a choice of covariance, or none for the classical one.
complete_fit <- function(fit, covariance = NULL) {
  if (!is.null(covariance)) {
    fit <- apply_covariance(fit, covariance)
  }
  check_residual_df(unclass(fit), count_cases(fit))
  fit
}
