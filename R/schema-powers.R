# Products and integer powers are formed in C++, exactly, from their bases.

# Gives the node of I(x^2 * z) or poly(x, 3, raw = TRUE) its bases as `pieces`,
# and as `powers` the fields of its variable. Any other node is unchanged.
split_powers <- function(node, context) {
  call <- node$call
  name <- get_base_name(call)
  if ((name != "I" && name != "poly") || is.function(node$constants[[name]])) {
    return(node)
  }
  split <- if (name == "I") {
    split_monomial(call[[2L]], node)
  } else if (get_call_name(call[[1L]]) == "::" && call[[1L]][[2L]] == "stats") {
    split_raw_polynomial(call, node)
  }
  if (is.null(split) || identical(split$exponents, 1L)) {
    return(node)
  }
  pieces <- lapply(split$bases, function(base) {
    piece <- node
    piece[c("call", "value")] <- list(base, NULL)
    value <- get_known_value(piece) %||% evaluate_column_node(piece, context)
    piece$value <- cast_integer64(value, deparse1(base))
    piece
  })
  for (piece in pieces) {
    x <- piece$value
    if (!is_numbers(x) || NCOL(x) != 1L || inherits(x, "Date")) {
      return(node)
    }
  }
  first <- pieces[[1L]]$value
  split$bases <- NULL
  split$class <- split$class %||%
    if (is.matrix(first)) .MFclass(first) else "numeric"
  node[c("pieces", "powers")] <- list(pieces, split)
  node
}

# The number that `expr` is, or that it names among a node's constants.
get_constant <- function(expr, node) {
  if (is.symbol(expr)) node$constants[[as.character(expr)]] else expr
}

split_monomial <- function(expr, node) {
  name <- get_call_name(expr)
  if (nzchar(name) && is.function(node$constants[[name]])) {
    name <- ""
  }
  is_column <- function(x) any(all.vars(x) %in% names(node$inputs))
  if (name == "(") {
    return(split_monomial(expr[[2L]], node))
  }
  if (name == "*" && is_column(expr[[2L]]) && is_column(expr[[3L]])) {
    factors <- lapply(as.list(expr)[-1L], split_monomial, node)
    return(Map(c, factors[[1L]], factors[[2L]]))
  }
  power <- if (name == "^") get_constant(expr[[3L]], node)
  if (is_number(power) && any(power == 1:30)) {
    split <- split_monomial(expr[[2L]], node)
    split$exponents <- split$exponents * as.integer(power)
    return(split)
  }
  list(bases = list(expr), exponents = 1L)
}

split_raw_polynomial <- function(call, node) {
  arguments <- as.list(match.call(poly, call))[-1L]
  others <- lapply(arguments[-1L], get_constant, node)
  is_raw <- isTRUE(others$raw)
  others$raw <- NULL
  is_degree <- length(others) <= 1L && all(names(others) %in% c("", "degree"))
  degree <- c(others, 1)[[1L]]
  if (is_raw && is_degree && is_number(degree) && degree >= 1) {
    list(
      bases = list(arguments$x),
      degrees = seq_len(degree),
      width = as.integer(degree),
      class = paste0("nmatrix.", as.integer(degree))
    )
  }
}
