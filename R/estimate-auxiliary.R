# The regressions behind the tests of instruments, under the fit's covariance.

# Stores the results that printing needs. A robust fit without rows stores all
# of them, since each takes a pass: `add_meat(choice, auxiliary)` runs that.
add_auxiliary_results <- function(fit, choice, add_meat) {
  fit <- unclass(fit)
  stores_all <- !has_capability(fit, "rows") && !is.null(choice)
  if (!stores_all) {
    choice <- fit$covariance
  }
  store_result <- function(fit, kind, parameter = 0) {
    result <- test_auxiliary(fit, kind, parameter, choice, add_meat)
    fit$instruments$results[[make_result_key(kind, parameter)]] <<- result
    result
  }
  list_first_stage_results(fit, store_result)
  if (stores_all && has_capability(fit, "unrestricted")) {
    list_specification_results(fit, store_result)
    if (length(find_endogenous_columns(fit)) == 1L) {
      list_reduced_form_results(fit, store_result)
    }
  }
  new_fit(fit)
}

# paste() would depend on the option `OutDec`.
make_result_key <- function(kind, parameter) {
  sprintf("%s %.15g", kind, parameter)
}

get_auxiliary_result <- function(fit, kind, parameter = 0) {
  fit$instruments$results[[make_result_key(kind, parameter)]] %||%
    test_auxiliary(fit, kind, parameter)
}

# By endogenous column: its `first_stage`, and with several its `conditional`.
list_first_stage_results <- function(fit, get_result = get_auxiliary_result) {
  indices <- get_augmented_indices(fit)[find_endogenous_columns(fit)]
  kinds <- c("first_stage", if (length(indices) > 1L) "conditional")
  sapply(kinds, simplify = FALSE, function(kind) {
    lapply(indices, function(index) get_result(fit, kind, index))
  })
}

list_specification_results <- function(fit, get_result = get_auxiliary_result) {
  list(
    control_function = get_result(fit, "control_function"),
    overidentification = if (count_surplus_instruments(fit) > 0L) {
      get_result(fit, "overidentification")
    }
  )
}

# For the Anderson-Rubin set: the regressions on the instruments of the model's
# residuals u, of the endogenous column x, and of u + `step` x.
list_reduced_form_results <- function(fit, get_result = get_auxiliary_result) {
  u <- get_result(fit, "reduced_form")
  x <- list_first_stage_results(fit)$first_stage[[1L]]
  step <- sqrt(u$residual_square / (x$residual_square + sum(x$effects^2)))
  list(u = u, x = x, sum = get_result(fit, "reduced_form", step), step = step)
}

# The Wald F `statistic` of an auxiliary regression, with its `df` and
# `df_residual`; the tested `effects`; and the estimated `choice` of covariance.
test_auxiliary <- function(
  fit,
  kind,
  parameter,
  choice = fit$covariance,
  add_meat = NULL
) {
  auxiliary <- get_auxiliary_fit(fit, kind, parameter)
  solution <- get_solution(auxiliary)
  effects <- auxiliary$tested_effects
  result <- list(
    effects = effects,
    residual_square = auxiliary$residual_square,
    df = length(effects),
    df_residual = auxiliary$df.residual
  )
  if (!is.null(choice)) {
    if (kind == "overidentification") {
      # Hansen's J has a small-sample factor only for absorbed effects.
      choice$type <- if (choice$kind == "hc") "HC1"
      choice$is_unadjusted <- TRUE
      auxiliary$df.residual <- auxiliary$df.residual + auxiliary$rank
    }
    if (has_capability(fit, "rows")) {
      auxiliary$residuals <- compute_auxiliary_residuals(auxiliary)
    } else {
      choice <- add_meat(choice, auxiliary)
    }
    if (identical(choice$type, "CR2")) {
      tested <- auxiliary$rank - result$df + seq_len(result$df)
      choice$directions <- list(slopes = diag(auxiliary$rank)[, tested])
    }
    choice <- suppressWarnings(
      estimate_covariance(auxiliary, choice),
      classes = "leastsq_warning_full_leverage"
    )
    solution <-
      get_robust_solution(auxiliary, choice$covariance, choice$non_estimable)
    choice$meat <- choice$groups <- NULL
    result$choice <- choice
  }
  result$statistic <- if (result$df_residual == 0 || result$df == 0L) {
    NA_real_
  } else if (result$residual_square == 0 && kind == "first_stage") {
    Inf
  } else {
    cpp_test_last_effects(solution, effects, get_workers())
  }
  result$df_residual <- choice$overall_df %||% choice$df %||% result$df_residual
  result
}

compute_auxiliary_residuals <- function(auxiliary) {
  design <- get_design(auxiliary)
  cpp_compute_auxiliary_residuals(
    design,
    get_solution(auxiliary),
    get_workers()
  )
}

# The columns of test_instruments() for the first stages.
tabulate_first_stages <- function(fit) {
  results <- list_first_stage_results(fit)
  is_conditional <- rep(names(results) == "conditional", lengths(results))
  results <- unlist(results, FALSE, FALSE)
  statistic <- as.double(pull_field(results, "statistic"))
  df <- as.double(pull_field(results, "df"))
  conditional_df <- count_surplus_instruments(fit) + 1
  statistic <- statistic * ifelse(is_conditional, df / conditional_df, 1)
  df[is_conditional] <- conditional_df
  df_residual <- as.double(pull_field(results, "df_residual"))
  names <- fit$schema$names[find_endogenous_columns(fit)]
  list(
    test = c("First-stage F", "Conditional F")[is_conditional + 1L],
    term = rep_len(names, length(results)),
    statistic = statistic,
    df = df,
    df_residual = df_residual,
    p_value = compute_f_p_value(statistic, df, fit, df_residual)
  )
}
