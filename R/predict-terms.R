# predict(type = "terms"), in the layout of predict.lm().

predict_terms <- function(fit, model_data, request, terms) {
  require_capability(fit, "unabsorbed", gettext("A prediction by term"))
  labels <- attr(fit$terms, "term.labels")
  indices <- match_selection(terms %||% seq_along(labels), labels)
  if (anyNA(indices)) {
    fail(
      "argument",
      gettextf(
        "`terms` must select terms, not %s.",
        join_list(mark_code(terms))
      ),
      gettextf("The model's terms are %s.", join_list(mark_code(labels)))
    )
  }
  split <- cpp_split_by_term(
    get_solution(request),
    lapply(indices, \(term) which(fit$assign == term) + !fit$schema$intercept),
    build_centering_design(fit),
    get_workers()
  )
  has_errors <- request$se_fit || request$has_interval
  outputs <- c("fit", if (has_errors) "std_error")
  fit$schema$offsets <- NULL
  parts <- lapply(seq_along(indices), function(k) {
    part <- fit
    part$schema$terms <- fit$schema$terms[indices[k]]
    request["solution"] <- split$parts[k]
    request <- set_row_df(request, fit, model_data, part)
    result <- predict_rows(part, model_data, outputs, request)
    c(result, request[c("df", "quantile")])
  })
  names <- list(as.character(model_data$row_names), labels[indices])
  bind_parts <- function(output, ...) {
    values <- as.double(unlist(get_fields(parts, output)))
    `attributes<-`(values, list(dim = lengths(names), dimnames = names, ...))
  }
  values <- bind_parts("fit", constant = split$constant)
  if (!has_errors) {
    return(napredict(model_data$na.action, values))
  }
  result <- list(fit = values, se.fit = bind_parts("std_error"))
  if (has_satterthwaite_df(fit)) {
    request$quantile <- bind_parts("quantile")
    request$df <- napredict(model_data$na.action, bind_parts("df"))
  }
  if (request$has_interval) {
    variances <- result$se.fit^2 + (request$noise %||% 0)^2
    margin <- request$quantile * sqrt(variances)
    result <- c(result, list(lwr = values - margin, upr = values + margin))
  }
  result <- lapply(result, napredict, omit = model_data$na.action)
  c(result, list(df = request$df, residual.scale = request$sigma))
}

# As in lm(), the terms are centered without the precision weights: each case
# counts once. NULL if the fit's own moments do that, or if it has no rows.
build_centering_design <- function(fit) {
  if (has_capability(fit, "unweighted") || !has_capability(fit, "rows")) {
    return(NULL)
  }
  model_data <- get_model_data(fit)
  rows <- model_data$selection %||% seq_len(model_data$row_count)
  model_data$weights <- numeric(model_data$row_count)
  model_data$weights[rows] <- (fit$weights > 0) * (fit$frequency %||% 1)
  build_design(fit$schema, model_data, response = FALSE)
}
