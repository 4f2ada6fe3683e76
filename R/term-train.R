# Training turns an expression of the formula into a node: see R/term-node.R.
#
# The `context` is an evaluation context: a list of the `data`, the formula's
# `env` and the `row_count`. It may also have:
#
# * `has_frequency`: whether rows may count more than once.
# * `training_rows`: the row indices, each as often as it counts.
# * `average(node, x)`: the weighted mean of a column over the fitted rows.
# * `summarize(node)`: see R/term-train-sums.R. With it, `data` is a sample.
# * `skips_levels`: whether the levels of factors are still unknown.
# * `outermost`: the whole expression of the variable.
#
# The `role` of an expression is "column" or "constant". It follows from the
# argument that the expression is matched to.
train_term <- function(expr, context, role = "column") {
  if (is.call(expr)) {
    return(train_call(expr, context, role))
  }
  if (!is.symbol(expr)) {
    return(list(call = expr))
  }
  name <- as.character(expr)
  value <- look_up(name, context$data, context$env)
  if (is.object(value)) {
    check_saved(value)
    value <- clean_input(value)
  }
  named <- `names<-`(list(value), name)
  if (is_column(name, value, context, role)) {
    return(list(call = expr, inputs = named))
  }
  named[[name]] <- detach_function(value)
  list(call = expr, constants = named)
}

# A vector from outside the data is a column only where one is expected.
is_column <- function(name, value, context, role) {
  has_rows(value, context$row_count) &&
    ((role == "column" && is.null(context$summarize)) ||
      any(names(context$data) == name))
}

reads_columns <- function(expr, context, role = "column") {
  for (name in find_free_names(expr)) {
    value <- clean_input(look_up(name, context$data, context$env))
    if (is_column(name, value, context, role)) {
      return(TRUE)
    }
  }
  FALSE
}

# An assignment changes what a name means in the rest of the variable. In
# ecdf(x)(x), the function itself must see the rows as often as they count.
is_indivisible <- function(expr, context) {
  names <- all.names(expr)
  (any(names == "<-", names == "=") && identical(expr, context$outermost)) ||
    (get_base_name(expr) == "" && isTRUE(context$has_frequency))
}

# Whether the arguments may be columns that `expr` does not name, as get() gives
# them. In `rank(d$x)` that matters only if the rows are repeated.
reads_indirectly <- function(expr, context) {
  selectors <- if (isTRUE(context$has_frequency)) c("$", "[[", "[")
  !any(get_call_name(expr) == selectors) &&
    any(all.names(expr[-1L]) %in% c("get", selectors))
}

train_call <- function(expr, context, role) {
  fn <- find_function(expr[[1L]], context$env, context$data)
  entry <- find_term_entry(fn, get_base_name(expr))
  kind <- if (is.null(entry)) "unknown" else entry$kind
  if (kind == "syntax" && entry$name == "by_row") {
    return(train_declared(expr, context))
  }
  if (is_indivisible(expr, context) && reads_columns(expr, context)) {
    return(train_block(expr, context))
  }
  expanded <- if (!is.null(entry$expand)) entry$expand(expr, context)
  if (!is.null(expanded)) {
    node <- train_expanded(expanded, expr, context, role)
    return(keep_literals(node, expr, context))
  }
  # In `d$x + I(d$x^2)`, both terms are to have the one input `d$x`.
  is_elementwise <- kind == "row" &&
    is.null(entry$columns) &&
    is.null(entry$is_row_wise)
  is_constant <- !is_elementwise &&
    !reads_columns(expr, context, role) &&
    !reads_indirectly(expr, context)
  if (is_constant) {
    return(fold_call(expr, context, role))
  }
  if (kind == "unknown" || kind == "syntax") {
    return(train_unknown(expr, fn, context, role))
  }
  names <- if (!is_elementwise) {
    match_argument_names(expr, entry$signature %||% fn)
  }
  takes_column <- rep(TRUE, length(expr) - 1L)
  if (!is.null(entry$columns)) {
    takes_column <- names %in% entry$columns
  }
  # In `score[g]`, a vector from outside the data is a lookup table.
  is_table <- entry$name == "[" &
    length(expr) == 3L &
    seq_along(takes_column) == 1L
  roles <- c(if (kind == "summary") "column" else role, "constant")
  arguments <- train_arguments(
    expr,
    context,
    roles[2L - (takes_column & !is_table)]
  )
  names(arguments) <- names
  node <- combine_arguments(
    expr,
    make_entry_head(entry, context$env),
    arguments
  )
  if (!is_column_node(node)) {
    return(fold_node(node, expr, context, role))
  }
  if (kind == "summary") {
    return(train_summary(node, entry, arguments, context))
  }
  if (!are_arguments_row_wise(entry, arguments, takes_column)) {
    return(train_on_values(node, context))
  }
  if (kind == "row") {
    return(train_units(node, entry, context))
  }
  train_parameters(
    node,
    entry,
    arguments,
    context,
    identical(expr, context$outermost)
  )
}

# Trains the `expanded` form of `expr`, in its position.
train_expanded <- function(expanded, expr, context, role) {
  if (identical(expr, context$outermost)) {
    context$outermost <- expanded
  }
  train_term(expanded, context, role)
}

train_arguments <- function(expr, context, roles) {
  arguments <- lapply(as.vector(expr, "list")[-1L], \(x) list(call = x))
  for (i in find_argument_indices(expr)) {
    if (is.language(expr[[i]])) {
      arguments[[i - 1L]] <- train_term(expr[[i]], context, roles[i - 1L])
    }
  }
  arguments
}

# The node of `expr` with another `head`, and the calls of the `arguments`.
combine_arguments <- function(expr, head, arguments) {
  expr[[1L]] <- head
  for (i in seq_along(arguments)) {
    expr[i + 1L] <- arguments[[i]]["call"]
  }
  new_node(expr, arguments)
}

# No column may occur where a constant is expected, and no constant may be
# recycled along a column.
are_arguments_row_wise <- function(entry, arguments, takes_column) {
  if (!is.null(entry$is_row_wise) && !entry$is_row_wise(arguments)) {
    return(FALSE)
  }
  for (i in seq_along(arguments)[entry$name != "["]) {
    is_valid <- if (is_column_node(arguments[[i]])) {
      takes_column[i]
    } else {
      !takes_column[i] || length(get_known_value(arguments[[i]])) <= 1L
    }
    if (!is_valid) {
      return(FALSE)
    }
  }
  TRUE
}

# The difference of two times has the units that suit the rows.
train_units <- function(node, entry, context) {
  if (entry$name != "-" || !any(vapply(node$inputs, inherits, NA, "POSIXct"))) {
    return(node)
  }
  value <- evaluate_node(node, context)
  if (inherits(value, "difftime")) {
    node$call <- call("units<-", node$call, value = units(value))
    node <- add_flag(node, if (!is.null(context$summarize)) "row_dependent")
  }
  node
}

# A call that reads no column is a constant, or else an opaque input.
fold_call <- function(expr, context, role) {
  for (name in find_free_names(expr)) {
    check_saved(look_up(name, context$data, context$env))
  }
  value <- evaluate_expression(expr, context$data, context$env)
  keep_literals(fold_value(value, expr, context, role), expr, context)
}

fold_value <- function(value, expr, context, role) {
  value <- clean_input(value)
  if (is_column("", value, context, role)) {
    name <- deparse1(expr)
    inputs <- `names<-`(list(value), name)
    return(list(call = as.name(name), inputs = inputs, opaque = name))
  }
  list(call = if (is.language(value)) expr else detach_function(value))
}

# The same for a `node` whose arguments are constants. If those are summaries
# and its value has rows, as that of c(NA, diff(x)), it depends on other rows.
fold_node <- function(node, expr, context, role) {
  folded <- fold_value(evaluate_node(node, context), expr, context, role)
  if (is_column_node(folded) && has_flag(node, "trained")) {
    return(train_block(expr, context))
  }
  folded$constants <- Filter(is_literal, node$constants)
  folded$flags <- node$flags
  folded
}

# Keeps the values of the single numbers and strings that `expr` names, so that
# the formula as written keeps its meaning.
keep_literals <- function(node, expr, context) {
  for (name in setdiff(find_free_names(expr), names(context$data))) {
    value <- get0(name, context$env)
    if (!is.null(value) && is_literal(value)) {
      node$constants <- c(node$constants, `names<-`(list(value), name))
    }
  }
  node
}

train_summary <- function(node, entry, arguments, context) {
  value <- if (is.null(context$summarize)) {
    evaluate_node(node, context, context$training_rows)
  } else {
    aggregate_summary(node, entry, arguments, context)
  }
  new_summary_node(value, node)
}

new_summary_node <- function(value, node) {
  list(
    call = detach_function(clean_input(value)),
    constants = Filter(is_literal, node$constants),
    flags = c("trained", intersect(node$flags, "centered"))
  )
}

# Fixes the parameters of a basis, or the levels of a factor.
train_parameters <- function(node, entry, arguments, context, is_outermost) {
  if (!is.null(entry$check)) {
    entry$check(node, arguments)
  }
  if (!is.null(entry$is_trained) && entry$is_trained(arguments)) {
    return(node)
  }
  if (entry$kind == "levels") {
    return(train_factor(node, arguments, context, is_outermost))
  }
  if (entry$name == "centered") {
    return(train_center(node, arguments, context))
  }
  node <- add_flag(node, "trained")
  if (!is.null(context$summarize)) {
    node$call <- aggregate_parameters(node, entry, arguments, context)
    return(node)
  }
  value <- evaluate_node(node, context, context$training_rows)
  call <- entry$train(node, value, context)
  node$value <- if (is.null(context$training_rows)) value
  node$call <- call %||% node$call
  add_flag(node, if (is.null(call)) "row_dependent")
}

# Loops over columns write get(name), which here becomes the column's name.
expand_get <- function(expr, context) {
  name <- if (length(expr) == 2L) eval(expr[[2L]], context$data, context$env)
  if (is_string(name) && nzchar(name)) as.name(name)
}

expand_if <- function(expr, context) {
  if (length(expr) == 4L && !reads_columns(expr[[2L]], context)) {
    if (eval(expr[[2L]], context$data, context$env)) expr[[3L]] else expr[[4L]]
  }
}
