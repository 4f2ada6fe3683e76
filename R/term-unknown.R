# Functions that the registry does not know. Their terms are row-wise only if
# the function's body reduces to registry functions, or by_row() says so.

#' Declare that a term is row-wise
#'
#' A term is row-wise if its value in a row depends only on that row. Data that
#' is not in memory is read in batches, so every term must be row-wise. leastsq
#' knows that R's common functions are row-wise. It also accepts your own
#' functions if they use only those functions. For any other row-wise function,
#' put the term inside `by_row()`.
#'
#' The declaration is not checked. Do not use it for a function that depends on
#' other rows, such as `rank()`. The fit and its predictions would be wrong.
#'
#' @param expr An expression of columns, in a formula, `subset`, `weights` or
#'   `frequency`.
#' @return The value of `expr`.
#' @seealso [leastsq-sources]
#' @concept user-defined function in a formula
#' @concept rowwise
#' @examples
#' sum_digits <- function(x) {
#'   vapply(strsplit(as.character(x), ""), \(d) sum(as.numeric(d)), 1)
#' }
#' regress(mpg ~ by_row(sum_digits(hp)), mtcars)
#' @export
by_row <- function(expr) expr

train_declared <- function(expr, context) {
  declared <- match.call(by_row, expr)$expr
  node <- train_expanded(declared, expr, context, "column")
  node$flags <- setdiff(node$flags, "row_dependent")
  node
}

train_unknown <- function(expr, fn, context, role) {
  check_not_lag(expr, fn, context)
  head <- make_portable_head(expr[[1L]], fn)
  inlined <- inline_call(expr, fn)
  node <- if (!is.null(inlined)) train_expanded(inlined, expr, context, role)
  if (!is.null(node) && !has_flag(node, "row_dependent")) {
    node$constants <- c(node$constants, head$constants)
    return(node)
  }
  # R may never evaluate an argument that fails.
  arguments <- if (!is.null(fn) && !has_own_scope(expr, context)) {
    tryCatch(
      train_arguments(expr, context, rep(role, length(expr) - 1L)),
      error = function(error) if (inherits(error, "leastsq_error")) stop(error)
    )
  }
  if (is.null(arguments)) {
    return(train_block(expr, context))
  }
  node <- combine_arguments(expr, head$call, arguments)
  node$constants <- c(node$constants, head$constants)
  if (!is_column_node(node)) {
    return(fold_node(node, expr, context, role))
  }
  # The value of list(x, z) is for another function, such as do.call().
  if (identical(fn, list)) {
    return(add_flag(node, "row_dependent"))
  }
  for (i in which(vapply(
    arguments,
    \(x) is_integer64(get_known_value(x)),
    NA
  ))) {
    is_group <- identical(fn, ave) && i > 1L
    if (!is_group) {
      value <- get_known_value(arguments[[i]])
      convert_short_integer64(value, deparse1(expr[[i + 1L]]), expr)
    }
    converter <- if (is_group) "as.character" else "as.numeric"
    node$call[[i + 1L]] <- call(converter, node$call[[i + 1L]])
  }
  train_on_values(node, context)
}

# Whether names may mean something else in the arguments of `expr`: it assigns,
# quotes or branches, or it starts with a table, as with() does.
has_own_scope <- function(expr, context) {
  first <- if (length(expr) > 2L) expr[[2L]]
  first <- if (is.language(first) && !reads_columns(first, context)) {
    try_evaluate(first, context$data, context$env)$value
  }
  is_scoping <- function(expr) {
    scoping <- c("<-", "=", "for", "quote", "if", "&&", "||", "switch", "~")
    is.call(expr) &&
      get_call_name(expr) != "function" &&
      (get_call_name(expr) %in% scoping || any(vapply(expr, is_scoping, NA)))
  }
  (is.list(first) && !inherits(first, "error")) ||
    is.environment(first) ||
    is_scoping(expr)
}

# Trains `expr` undivided, as a function of the columns that it names.
train_block <- function(expr, context) {
  symbols <- find_free_names(expr)
  names <- Filter(\(name) reads_columns(as.name(name), context), symbols)
  if (length(names) == 0L) {
    return(fold_call(expr, context, "column"))
  }
  others <- setdiff(intersect(symbols, names(context$data)), names)
  env <- list2env(
    lapply(setNames(nm = others), look_up, context$data),
    parent = context$env
  )
  formals <- setNames(rep(as.list(formals(identity)), length(names)), names)
  fn <- detach_function(as.function(c(formals, expr), env))
  columns <- lapply(names, as.name)
  node <- new_node(
    as.call(c(fn, columns)),
    lapply(columns, train_term, context)
  )
  for (name in names(Filter(is_integer64, node$inputs))) {
    fail_integer64(name, expr)
  }
  train_on_values(node, context)
}

# Evaluates a call that is not known to be row-wise, to see if it is a summary.
train_on_values <- function(node, context) {
  dependent <- add_flag(node, "row_dependent")
  if (!is.null(context$summarize)) {
    return(dependent)
  }
  value <- training_value <- clean_input(evaluate_node(node, context))
  is_summary <- NROW(value) != context$row_count
  rows <- context$training_rows
  if (!is.null(rows)) {
    repeated <- capture_conditions(evaluate_node(node, context, rows))$value
    expected <- if (is_summary) NROW(value) else length(rows)
    if (NROW(repeated) == expected && !inherits(repeated, "error")) {
      training_value <- repeated
    }
  }
  if (is_summary) {
    return(new_summary_node(training_value, node))
  }
  dependent$call <- train_by_method(node$call, training_value)
  dependent$value <- if (is.null(rows)) value
  add_flag(dependent, if (!identical(dependent$call, node$call)) "trained")
}

# makepredictcall() fixes the parameters of other packages' bases.
train_by_method <- function(call, value) {
  if (inherits(value, "difftime")) {
    return(call("units<-", call, value = units(value)))
  }
  if (!is.object(value) || inherits(value, c("poly", "factor"))) {
    return(call)
  }
  # The methods know their own calls by name.
  named <- call
  if (nzchar(get_base_name(call))) {
    named[[1L]] <- as.name(get_base_name(call))
  }
  trained <- tryCatch(makepredictcall(value, named), error = \(error) named)
  trained[[1L]] <- call[[1L]]
  trained
}

# Without a time index: stats::lag() moves only the time base of a series, which
# a model ignores, and base R has no lead().
check_not_lag <- function(expr, fn, context) {
  name <- get_base_name(expr)
  if (name == "lead" && is.null(fn)) {
    fail_no_index(expr)
  }
  if ((name != "lag" && !identical(fn, lag)) || length(expr) < 2L) {
    return(invisible())
  }
  values <- lapply(list(expr, expr[[2L]]), function(x) {
    as.vector(try_evaluate(x, context$data, context$env)$value)
  })
  is_zero <- length(expr) > 2L && is_number(expr[[3L]]) && expr[[3L]] == 0
  is_same <- is.atomic(values[[1L]]) && identical(values[[1L]], values[[2L]])
  # An error is no vector. dplyr's lag() has one for `lag(x, 1:4)`.
  is_failed <- is.list(values[[1L]]) && !is.list(values[[2L]])
  if ((is_same && !is_zero) || (is_failed && !is.null(values[[2L]]))) {
    fail_no_index(expr, !is.null(context$summarize))
  }
}

fail_no_index <- function(expr, is_partial = FALSE) {
  fail(
    "lag",
    gettextf("%s needs the time of each row.", mark_call(expr)),
    gettext("Name the time column in the call, as in `time = ~ year`."),
    gettext("For a panel, also name the units, as in `panel = ~ id`."),
    if (is_partial) gettext("`time` and `panel` need data in memory.")
  )
}
