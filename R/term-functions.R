# Users' functions: how a trained call keeps them without the workspace.

is_user_function <- function(fn) {
  typeof(fn) == "closure" && !isS4(fn) && !isNamespace(environment(fn))
}

# A node for the `head` of a call that means `fn` anywhere: a bare name for base
# R's, `package::name` for a package's, and else a copy among the constants.
make_portable_head <- function(head, fn) {
  if (!is.function(fn) || get_call_name(head) %in% c("::", ":::")) {
    return(list(call = head))
  }
  if (!is.symbol(head)) {
    return(list(call = detach_function(fn)))
  }
  name <- as.character(head)
  if (identical(fn, baseenv()[[name]])) {
    return(list(call = head))
  }
  home <- environment(fn)
  # An S4 generic has an environment of its own.
  attached <- if (isS4(fn)) grep("^package:", utils::find(name), value = TRUE)
  if (length(attached) > 0L) {
    home <- asNamespace(substring(attached[1L], 9L))
  }
  if (isNamespace(home) && name %in% getNamespaceExports(home)) {
    return(list(call = call("::", as.name(getNamespaceName(home)), head)))
  }
  list(call = head, constants = `names<-`(list(detach_function(fn)), name))
}

# A user's function, with a copy of what it refers to and nothing else. `copies`
# has the functions copied so far, since they may call each other.
detach_function <- function(fn, copies = new.env()) {
  if (!is_user_function(fn)) {
    return(fn)
  }
  for (pair in copies$pairs) {
    if (identical(pair$original, fn)) {
      return(pair$copy)
    }
  }
  home <- environment(fn)
  top <- topenv(home, NULL)
  package <- if (isNamespace(top)) top
  own <- new.env(parent = package %||% .BaseNamespaceEnv)
  formals <- as.pairlist(lapply(formals(fn), remove_srcref))
  definition <- call("function", formals, remove_srcref(body(fn)))
  definition <- fold_references(definition, home, find_bound_names(definition))
  copy <- eval(definition, own)
  attributes(copy) <- attributes(fn)[names(attributes(fn)) != "srcref"]
  copies$pairs <- c(copies$pairs, list(list(original = fn, copy = copy)))
  variables <- find_free_names(definition, inside = TRUE)
  for (name in union(variables, find_called_names(definition, TRUE))) {
    mode <- if (name %in% variables) "any" else "function"
    value <- get0(name, home, mode = mode)
    if (!identical(value, get0(name, package %||% baseenv()))) {
      own[[name]] <- detach_function(value, copies)
    }
  }
  copy
}

# Every name that is an argument or is assigned anywhere in `expr`.
find_bound_names <- function(expr) {
  if (!is.call(expr)) {
    return(NULL)
  }
  name <- get_call_name(expr)
  c(
    if (name == "function") names(expr[[2L]]),
    if (name %in% c("<-", "=", "<<-", "for")) all.vars(expr[[2L]]),
    unlist(lapply(get_call_parts(expr), find_bound_names))
  )
}

# Whether `expr` only selects from, or summarises, objects in `env` that are not
# `bound`, as `nrow(d)` and `mean(d$x)` do.
is_reference <- function(expr, env, bound) {
  if (!is.call(expr)) {
    return(!is.symbol(expr) || !as.character(expr) %in% c(bound, "..."))
  }
  selectors <- c(
    c("$", "[[", "nrow", "ncol", "NROW", "NCOL", "dim", "names"),
    c("levels", "nlevels", "unique", "sort", "colMeans", ":")
  )
  name <- get_call_name(expr)
  is_pure <- isTRUE(find_call_entry(expr, env)$kind != "syntax") ||
    (name %in% selectors && identical(get0(name, env), baseenv()[[name]]))
  arguments <- as.list(expr)[find_argument_indices(expr)]
  is_pure &&
    !name %in% bound &&
    all(vapply(arguments, is_reference, NA, env, bound))
}

# Replaces each reference in `expr` by its value, so that a function that
# mentions `nrow(d)` does not keep `d`. In the arguments of an unknown function,
# which `may_mask` names as mutate() does, only references to lists are safe.
fold_references <- function(expr, env, bound, may_mask = FALSE) {
  if (is.pairlist(expr) && !is.null(expr)) {
    return(as.pairlist(lapply(expr, fold_references, env, bound, may_mask)))
  }
  name <- get_call_name(expr)
  if (!is.call(expr) || name %in% c("quote", "~", "::")) {
    return(expr)
  }
  names <- find_free_names(expr)
  is_list <- vapply(names, function(name) is.list(get0(name, env)), NA)
  is_safe <- length(names) > 0L && (!may_mask || all(is_list))
  if (is_safe && is_reference(expr, env, bound)) {
    value <- try_evaluate(expr, NULL, env)$value
    if (is.vector(value) || (is.atomic(value) && !is.null(value))) {
      return(value)
    }
  }
  if (
    name == "with" && length(expr) == 3L && is_reference(expr[[2L]], env, bound)
  ) {
    table <- try_evaluate(expr[[2L]], NULL, env)$value
    if (is.data.frame(table)) {
      expr[[2L]] <- .subset(table, names(table) %in% all.names(expr[[3L]]))
    }
  }
  syntax <- c("{", "<-", "=", "function", "for", "return", "&&", "||")
  is_known <- name %in% syntax || !is.null(find_call_entry(expr, env))
  may_mask <- may_mask || !is_known || name == "["
  for (i in find_argument_indices(expr)) {
    expr[i] <- list(fold_references(expr[[i]], env, bound, may_mask))
  }
  expr
}
