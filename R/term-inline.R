# A user's function is row-wise by definition if its body reduces to row-wise
# registry functions. The term is then that reduced expression.

# The call `expr` of `fn`, reduced; or NULL if it does not reduce. The body may
# be a sequence of assignments, and then a value.
inline_call <- function(expr, fn, depth = 0L) {
  formals <- if (is_user_function(fn)) formals(fn)
  if (is.null(formals) || "..." %in% names(formals) || depth > 10L) {
    return(NULL)
  }
  values <- as.list(match.call(fn, expr))[-1L]
  defaults <- get_call_parts(formals)
  defaults <- defaults[!names(defaults) %in% names(values)]
  body <- body(fn)
  # R evaluates a default when it is first used, perhaps after an assignment.
  if (any(unlist(lapply(defaults, all.vars)) %in% find_bound_names(body))) {
    return(NULL)
  }
  statements <- c(
    Map(
      \(name, value) call("<-", as.name(name), value),
      names(defaults),
      defaults
    ),
    if (get_call_name(body) == "{") as.list(body)[-1L] else body
  )
  bound <- c(names(formals), find_bound_names(body))
  result <- NULL
  for (statement in statements) {
    operator <- get_call_name(statement)
    name <- if (operator %in% c("<-", "=")) find_assigned_names(statement)
    if (operator == "return" || !is.null(name)) {
      statement <- statement[[length(statement)]]
    }
    result <- reduce_expression(
      statement,
      values,
      bound,
      environment(fn),
      depth
    )
    if (is.null(result) || length(all.names(result)) > 1000L) {
      return(NULL)
    }
    if (operator == "return") {
      break
    }
    values[name] <- list(result)
  }
  result
}

# `expr` with the `values` of the `bound` names put in, its constants folded and
# its functions named by package; or NULL.
reduce_expression <- function(expr, values, bound, env, depth) {
  if (is.symbol(expr) && as.character(expr) %in% bound) {
    return(values[[as.character(expr)]])
  }
  if (is_reference(expr, env, bound)) {
    value <- try_evaluate(expr, NULL, env)$value
    return(if (is.atomic(value)) value)
  }
  name <- get_base_name(expr)
  fn <- if (nzchar(name) && !name %in% bound) find_function(expr[[1L]], env)
  entry <- find_term_entry(fn, name)
  if (!isTRUE(entry$kind %in% c("row", "levels")) && !is_user_function(fn)) {
    return(NULL)
  }
  for (i in find_argument_indices(expr)) {
    argument <- reduce_expression(expr[[i]], values, bound, env, depth)
    if (is.null(argument)) {
      return(NULL)
    }
    expr[[i]] <- argument
  }
  if (is.null(entry)) {
    return(inline_call(expr, fn, depth + 1L))
  }
  expr[[1L]] <- call("::", as.name(entry$package), as.name(entry$name))
  expr
}
