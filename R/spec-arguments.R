# Arguments with a value per row, which may name columns of the data.

# The argument's `expr`, and the `env` to evaluate it in after the columns:
# where it was written, or else where the formula was. The workspace comes last.
# If it reads no column of `table` it also has its `value`. NULL if that is.
parse_row_argument <- function(quosure, name, table, formula_env) {
  expr <- rlang::quo_get_expr(quosure)
  if (is.null(expr)) {
    return(NULL)
  }
  env <- rlang::quo_get_env(quosure)
  origin <- trace_argument(expr, env)
  argument <- list(name = name, expr = expr, env = env, origin = origin)
  symbols <- find_free_names(expr)
  outside <- symbols[!symbols %in% names(table)]
  if (
    !any(vapply(outside, is_local_variable, NA, env)) &&
      any(vapply(outside, is_local_variable, NA, formula_env))
  ) {
    argument$env <- formula_env
    lapply(outside, function(symbol) check_saved(get0(symbol, formula_env)))
  }
  if (length(outside) == length(symbols)) {
    argument$value <- evaluate_row_argument(argument, table)
    return(if (!is.null(argument$value)) argument)
  }
  if (is.symbol(expr) && is_function_argument(symbols, env)) {
    # In function(d, w) regress(f, d, weights = w), `w` is the function's.
    value <- try_evaluate(expr, NULL, env)$value %||% check_null_origin(origin)
    count <- NROW(look_up(symbols, table))
    if (is_numbers(value) && length(value) == count && count > 0L) {
      argument[c("value", "is_passed_on")] <- list(clean_column(value), TRUE)
    }
  }
  argument
}

is_function_argument <- function(name, env) {
  exists(name, env, inherits = FALSE) &&
    !identical(env, globalenv()) &&
    name %in% names(formals(rlang::frame_fn(env) %||% function() NULL))
}

# The value of a parsed argument among the columns of `data`.
evaluate_row_argument <- function(argument, data) {
  if (!is.null(argument$value)) {
    return(argument$value)
  }
  expr <- argument$expr
  columns <- data
  for (name in all.vars(expr)[is.list(data)]) {
    # SPSS's missing codes are NA, and 64-bit integers as a term has them.
    x <- look_up(name, data)
    if (inherits(x, c("haven_labelled_spss", "labelled_spss", "integer64"))) {
      columns <- replace(as.list(columns), name, list(clean_input(x)))
    }
  }
  result <- capture_conditions(
    evaluate_expression(expr, columns, argument$env, data)
  )
  if (inherits(result$value, "error") || is.function(result$value)) {
    fail_evaluation(expr, result$value, data, argument$env)
  }
  if (!is.null(result$warning)) {
    warning(result$warning)
  }
  value <- result$value %||% check_null_origin(argument$origin, data)
  # stats::lag() leaves the values of a vector as they are, and adds `tsp`.
  if (!is.null(attr(value, "tsp")) && !is.ts(value) && has_shift_call(expr)) {
    fail_no_index(expr)
  }
  # The labels of groups must stay exact.
  if (argument$name %in% c("vcov", "by", "panel")) {
    clean_input(value)
  } else {
    clean_column(value)
  }
}

# The value of the quosure of the argument `name`, or NULL.
evaluate_argument <- function(quosure, name, data, formula_env) {
  argument <- parse_row_argument(quosure, name, data, formula_env)
  if (!is.null(argument)) evaluate_row_argument(argument, data)
}

# The `expr` and `env` that an argument refers to, through brackets and the
# arguments of the functions that pass it on. Call it before evaluating them.
trace_argument <- function(expr, env) {
  while (get_call_name(expr) == "(") {
    expr <- expr[[2L]]
  }
  is_local <- is.symbol(expr) &&
    !identical(env, globalenv()) &&
    exists(as.character(expr), env, inherits = FALSE)
  written <- list(if (is_local) eval(as.call(list(substitute, expr)), env))
  if (!is.language(written[[1L]]) || is_empty_argument(written[[1L]])) {
    return(list(expr = expr, env = env))
  }
  if (rlang::env_binding_are_lazy(env, as.character(expr))) {
    quosure <- eval(as.call(list(rlang::enquo0, expr)), env)
    passed <- list(rlang::quo_get_expr(quosure), rlang::quo_get_env(quosure))
    if (!identical(passed, list(expr, env))) {
      return(trace_argument(passed[[1L]], passed[[2L]]))
    }
  }
  if (get_call_name(written[[1L]]) %in% c("(", "$", "[[")) {
    return(trace_argument(written[[1L]], new.env(parent = env)))
  }
  list(expr = expr, env = env)
}

# For an argument whose value is NULL, and its `origin` from trace_argument().
# NULL means "none", unless it is R's value for a name that a table or list
# lacks, as in `weights = d$typo`.
check_null_origin <- function(origin, data = NULL) {
  expr <- origin$expr
  operator <- get_call_name(expr)
  if (!operator %in% c("$", "[[")) {
    return(NULL)
  }
  table <- try_evaluate(expr[[2L]], data, origin$env)$value
  name <- expr[[3L]]
  if (operator == "[[") {
    name <- try_evaluate(name, data, origin$env)$value
  }
  name <- as.character(name)[1L]
  is_table <- is.data.frame(table) || (is.list(table) && !is.object(table))
  if (is_table && !is.null(names(table)) && !name %in% names(table)) {
    fail_missing_column(name, table, deparse1(expr[[2L]]))
  }
}

# `value`, which is the unevaluated argument `expr` of a call in `env`.
force_argument <- function(value, expr, env) {
  origin <- trace_argument(expr, env)
  value %||% check_null_origin(origin)
}
