# Training an expression gives a node:
#
# * `call`: the expression with its constants folded and its parameters fixed,
#   so that it means the same on any rows, at any later time.
# * `inputs`: the columns that it reads, by name. A constant has none.
# * `constants`: the other objects and users' functions that it names.
# * `opaque`: those inputs, such as `d$x`, that new data cannot supply.
# * `flags`: "row_dependent" unless it is row-wise by definition; "trained" if
#   it took parameters from the rows; "centered" if from the fitted rows.
# * `value`, if training has computed it.

# A node for `call`, with whatever the nodes of its `arguments` read.
new_node <- function(call, arguments = NULL) {
  inputs <- constants <- opaque <- flags <- NULL
  for (argument in arguments) {
    inputs <- c(inputs, argument$inputs)
    constants <- c(constants, argument$constants)
    opaque <- c(opaque, argument$opaque)
    flags <- c(flags, argument$flags)
  }
  if (length(inputs) > 1L) {
    inputs <- inputs[match(names(inputs), names(inputs)) == seq_along(inputs)]
  }
  list(
    call = call,
    inputs = inputs,
    constants = if (length(constants) > 0L) {
      constants[!duplicated(names(constants))]
    },
    opaque = opaque,
    flags = flags
  )
}

is_column_node <- function(node) length(node$inputs) > 0L

has_flag <- function(node, flag) any(node$flags == flag)

add_flag <- function(node, flag) {
  node$flags <- c(node$flags, flag)
  node
}

# A node's value if it is a name, a literal or already computed; else NULL.
get_known_value <- function(node) {
  if (is.symbol(node$call)) {
    name <- as.character(node$call)
    node$inputs[[name]] %||% node$constants[[name]]
  } else if (is.call(node$call)) {
    node$value
  } else {
    node$call
  }
}

# A node's value on all rows, or on some `rows`.
evaluate_node <- function(node, context = NULL, rows = NULL) {
  if (!is.null(rows)) {
    inputs <- take_each(node$inputs, rows)
    return(evaluate_term(node$call, inputs, node$constants))
  }
  node$value %||%
    evaluate_term(node$call, node$inputs, node$constants, context$data)
}

# The entries' tests of their arguments, each of which is a node.

is_one_vector <- function(arguments) {
  length(arguments) == 1L && NCOL(evaluate_node(arguments[[1L]])) == 1L
}

# As in `m[, 1]`, or in `score[g]`, where each row picks one constant.
is_row_index <- function(arguments) {
  is_column <- vapply(arguments, is_column_node, NA)
  if (is_column[1L]) {
    return(is_empty_argument(arguments[[2L]]$call) && sum(is_column) == 1L)
  }
  index <- if (length(arguments) == 2L) evaluate_node(arguments[[2L]])
  is_key <- is.character(index) ||
    is.factor(index) ||
    (is.numeric(index) && !any(index < 1, na.rm = TRUE))
  is_key && is.atomic(get_known_value(arguments[[1L]]))
}

# Without a format, format() and as.Date() take one from the values.
has_format <- function(arguments) {
  length(arguments) == 2L &&
    isTRUE(grepl("%", get_known_value(arguments[[2L]]), fixed = TRUE))
}

is_date_conversion <- function(arguments) {
  has_format(arguments) || is_numbers(evaluate_node(arguments[[1L]]))
}
