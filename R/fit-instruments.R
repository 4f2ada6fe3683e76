# A fit with instruments has the model's own schema and solution, so estimates,
# tests and predictions need no code of their own. Its `instruments` has:
#
# * `terms`, `layout`, `ranges`: what differs in the joint model, which also has
#   the excluded instruments. The term columns and the rows are shared.
# * `endogenous`: the indices of the endogenous terms.
# * `stages`: see src/core/solver/two_stage.h.
# * `results`: some of test_auxiliary(), by name.
#
# Absorbed effects have the joint model's `effect_arrays` as `joint`.

# The parts of a fit for the `model` terms, from the `joint` fit.
split_joint_fit <- function(joint, model, endogenous) {
  fit <- unclass(joint)
  schema <- fit$schema
  variables <- seq_along(list_variables(model))
  is_own <- schema$assign <= length(labels(model))
  layout <- list(
    variables = schema$variables[variables],
    terms = schema$terms[seq_along(labels(model))],
    names = schema$names[is_own],
    assign = schema$assign[is_own],
    classes = schema$classes[variables],
    predvars = schema$predvars[c(1L, variables + 1L)]
  )
  fit$instruments <- list(
    terms = fit$terms,
    layout = schema[names(layout)],
    ranges = fit$region$ranges,
    endogenous = endogenous
  )
  fit$schema[names(layout)] <- layout
  effects <- get_effects(fit)
  if (!is.null(effects)) {
    effects$joint <- effects[intersect(effect_arrays, names(effects))]
    effects <- select_effect_rows(effects, c(is_own, TRUE))
    fit <- set_effects(fit, effects)
  }
  classes <- attr(fit$terms, "dataClasses")
  is_excluded <- seq_along(classes) %in% seq_along(schema$variables)[-variables]
  fit$terms <- structure(
    model,
    predvars = layout$predvars,
    dataClasses = classes[!is_excluded],
    .Environment = environment(fit$terms)
  )
  if (!is.null(fit$region)) {
    ranged <- as.character(find_ranged_inputs(fit$schema))
    fit$region$ranges <- fit$region$ranges[, ranged, drop = FALSE]
  }
  fit
}

# The joint model with the classical covariance. Only its schema, rows and
# solution are valid.
get_joint_fit <- function(fit) {
  instruments <- fit$instruments
  fit <- unclass(fit)
  fit$schema[names(instruments$layout)] <- instruments$layout
  fit$terms <- instruments$terms
  if (!is.null(fit$region)) {
    fit$region$ranges <- instruments$ranges
  }
  effects <- get_effects(fit)
  if (!is.null(effects)) {
    effects[names(effects$joint)] <- effects$joint
    effects$joint <- NULL
    fit <- set_effects(fit, effects)
  }
  fit$solution <- instruments$stages$joint
  fit$instruments <- fit$constraints <- fit$covariance <- NULL
  fit$capabilities <- find_capabilities(fit)
  fit
}

# A regression among the joint columns, as the input of a covariance kind: see
# cpp_make_auxiliary(). It keeps the model's residuals, if it has rows.
get_auxiliary_fit <- function(fit, kind, parameter = 0) {
  auxiliary <- cpp_make_auxiliary(
    fit$instruments$stages,
    get_solution(fit),
    kind,
    parameter,
    get_workers()
  )
  result <- get_joint_fit(fit)
  result[names(auxiliary)] <- auxiliary
  result$df.residual <- fit$df.residual + fit$rank - auxiliary$rank
  result$statistics$residual_norm <- sqrt(auxiliary$residual_square) /
    get_moments(fit)$scale[get_response_index(fit)]
  result
}

# The fit whose rows, solution and residuals give the scores of `fit`.
get_score_fit <- function(fit) {
  if (has_capability(fit, "uninstrumented")) {
    fit
  } else {
    get_auxiliary_fit(fit, "second_stage")
  }
}

# The indices of the endogenous model columns that are not aliased.
find_endogenous_columns <- function(fit) {
  which(fit$assign %in% fit$instruments$endogenous & !is.na(fit$estimates))
}

get_endogenous_labels <- function(fit) {
  labels(fit$terms)[fit$instruments$endogenous]
}

get_excluded_labels <- function(fit) {
  labels(fit$instruments$terms)[-seq_along(labels(fit$terms))]
}

# The number of excluded instruments beyond those that identify the model.
count_surplus_instruments <- function(fit) {
  stages <- fit$instruments$stages
  stages$included_rank + stages$excluded_rank - sum(!is.na(fit$estimates))
}

# The residuals are not orthogonal to the fitted values, so the sums of squares
# do not add up. The overall F is the Wald test in the second stage.
compute_two_stage_statistics <- function(estimates, stages) {
  statistics <- estimates$statistics
  unexplained <- (statistics$residual_norm / statistics$total_norm)^2
  statistics$r_squared <- if (is.nan(unexplained)) NA_real_ else 1 - unexplained
  df <- estimates$df.residual
  total_df <- df + statistics$model_df
  statistics$adj_r_squared <-
    1 - (1 - statistics$r_squared) * if (df > 0) total_df / df else NA
  statistics$model_norm <- NA_real_
  second_stage <- get_solution(estimates)
  second_stage$moments <- stages$projected_moments
  report <- cpp_build_report(second_stage, get_workers())
  statistics$f_statistic <- report$statistics$f_statistic
  statistics
}

# A fit without rows in which the augmented column `index` is also the response.
replace_response_moments <- function(fit, index) {
  moments <- get_moments(fit)
  columns <- c(seq_len(get_response_index(fit) - 1L), index)
  moments$sums <- moments$sums[columns, columns, , drop = FALSE]
  moments$scale <- moments$scale[columns]
  moments$shift <- moments$shift[columns]
  if (length(moments$rounding) > 0L) {
    moments$rounding <- moments$rounding[columns, , , drop = FALSE]
  }
  fit$solution$moments <- moments
  if (!is.null(fit$absorbed)) {
    fit$absorbed$pooled <- replace_response_moments(fit$absorbed$pooled, index)
    effects <- select_effect_rows(get_effects(fit), columns[-1L] - 1L)
    fit <- set_effects(fit, effects)
  }
  fit
}
