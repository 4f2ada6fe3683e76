# Reading and evaluating R expressions.

`%||%` <- function(x, y) if (is.null(x)) y else x # nolint: object_name_linter.

comparisons <- c("==", "!=", "<", ">", "<=", ">=")

is_string <- function(x) is.character(x) && length(x) == 1L && !is.na(x)

get_call_name <- function(expr) {
  if (is.call(expr) && is.symbol(expr[[1L]])) as.character(expr[[1L]]) else ""
}

# As get_call_name(), but `stats::poly(x)` gives "poly".
get_base_name <- function(expr) {
  head <- if (is.call(expr)) expr[[1L]]
  if (is.call(head) && get_call_name(head) == "::") {
    return(as.character(head[[3L]]))
  }
  if (is.symbol(head)) as.character(head) else ""
}

is_empty_argument <- function(x) is.symbol(x) && !nzchar(x)

# The elements of a call or pairlist, without empty arguments.
get_call_parts <- function(expr) {
  parts <- as.list(expr)
  parts[!vapply(parts, is_empty_argument, NA)]
}

# The indices of the arguments that are expressions, unlike `x` in `d$x`.
find_argument_indices <- function(expr) {
  last <- if (any(get_call_name(expr) == c("$", "@"))) 2L else length(expr)
  indices <- seq_len(last)[-1L]
  for (i in indices) {
    if (is_empty_argument(expr[[i]])) indices <- indices[indices != i]
  }
  indices
}

deparse_variable <- function(expr) deparse1(expr, backtick = is.call(expr))

is_one_sided_formula <- function(x) inherits(x, "formula") && length(x) == 2L

strip_formula <- function(formula) `attributes<-`(formula, NULL)

# The names that an expression reads from outside itself: all.vars() without
# fields, packages and local variables. Function definitions count if `inside`.
find_free_names <- function(expr, inside = FALSE, local = "...") {
  scoping <- c("$", "@", "::", ":::", "function", "for", "<-", "=")
  if (!inside && !any(all.names(expr) %in% scoping)) {
    names <- all.vars(expr)
    return(names[!names %in% local])
  }
  if (!is.call(expr)) {
    return(if (is.symbol(expr)) setdiff(as.character(expr), c("", local)))
  }
  name <- get_call_name(expr)
  names <- character()
  parts <- as.list(expr)[c(inside && name == "", rep(TRUE, length(expr) - 1L))]
  if (name %in% c("::", ":::", if (!inside) "function")) {
    parts <- NULL
  } else if (name %in% c("$", "@")) {
    parts <- parts[1L]
  } else if (name == "function") {
    local <- c(local, names(expr[[2L]]))
    parts <- c(as.list(expr[[2L]]), list(expr[[3L]]))
  } else if (name == "for") {
    names <- find_free_names(expr[[3L]], inside, local)
    local <- c(local, as.character(expr[[2L]]))
    parts <- parts[3L]
  } else if (name %in% c("<-", "=") && is.symbol(expr[[2L]])) {
    parts <- parts[2L]
  }
  for (i in seq_along(parts)) {
    names <- c(names, find_free_names(parts[[i]], inside, local))
    if (name == "{") local <- c(local, find_assigned_names(parts[[i]]))
  }
  as.character(unique(names))
}

# The names that a statement assigns on every branch.
find_assigned_names <- function(statement) {
  switch(
    get_call_name(statement),
    "<-" = ,
    "=" = if (is.symbol(statement[[2L]])) as.character(statement[[2L]]),
    "{" = unlist(lapply(as.list(statement)[-1L], find_assigned_names)),
    "if" = if (length(statement) == 4L) {
      intersect(
        find_assigned_names(statement[[3L]]),
        find_assigned_names(statement[[4L]])
      )
    }
  )
}

# With `strings`, also what may name a function, as in sapply(x, "median").
find_called_names <- function(expr, strings = FALSE) {
  if (is.call(expr) || is.pairlist(expr)) {
    inner <- unlist(lapply(get_call_parts(expr), find_called_names, strings))
    setdiff(c(get_call_name(expr), inner), "")
  } else if (strings && is_string(expr) && nchar(expr, "bytes") < 100L) {
    expr
  }
}

# The srcref of a function or block refers to the whole text of its script.
remove_srcref <- function(expr) {
  names <- if (is.call(expr)) all.names(expr)
  if (!any(names == "function", names == "{")) {
    return(expr)
  }
  parts <- lapply(as.vector(expr, "list"), function(part) {
    if (!inherits(part, "srcref")) remove_srcref(part)
  })
  kept <- attributes(expr)
  kept[c("srcref", "srcfile", "wholeSrcref", "names")] <- NULL
  if (length(kept) > 0L) {
    `attributes<-`(as.call(parts), kept)
  } else {
    as.call(parts)
  }
}

# The `value` of an argument or its error, and its last `warning`.
capture_conditions <- function(value) {
  last_warning <- NULL
  store <- function(warning) {
    last_warning <<- warning
    tryInvokeRestart("muffleWarning")
  }
  value <- tryCatch(
    withCallingHandlers(value, warning = store),
    error = identity
  )
  list(value = value, warning = last_warning)
}

get_first_line <- function(condition) {
  sub("\n.*", "", conditionMessage(condition))
}

try_evaluate <- function(expr, values, enclosure) {
  capture_conditions(eval(expr, values, enclosure))
}

# Whether `name` is a variable of a function, between `env` and the top level.
is_local_variable <- function(name, env) {
  top <- topenv(env, NULL)
  while (!identical(env, top) && !identical(env, emptyenv())) {
    if (exists(name, env, inherits = FALSE)) {
      return(TRUE)
    }
    env <- parent.env(env)
  }
  FALSE
}
