# Reads the structure of a schema's trained calls. Functions are recognised by
# the term registry, so a user's own function of the same name is not.

# `expr` without the calls around it that do not change its value.
unwrap_expression <- function(expr, schema) {
  is_wrapped <- is.call(expr) &&
    get_term_name(expr, schema$constants) %in% c("I", "(", "offset")
  if (is_wrapped) unwrap_expression(expr[[2L]], schema) else expr
}

# The name of the column in `factor(x)`, or NULL for any other expression.
get_factored_name <- function(expr, constants) {
  is_factor <- get_term_name(expr, constants) %in%
    c("factor", "as.factor")
  if (is_factor && length(expr) == 2L && is.symbol(expr[[2L]])) {
    as.character(expr[[2L]])
  }
}

# For each of the unwrapped `expressions`, the index of the first equal one.
match_expressions <- function(expressions) {
  get_key <- function(expr) {
    if (is.symbol(expr)) {
      sprintf("`%s`", as.character(expr))
    } else {
      deparse1(expr, backtick = TRUE, control = "digits17")
    }
  }
  keys <- vapply(expressions, get_key, "")
  match(keys, keys)
}

# An unwrapped expression as it would be written in a formula.
label_expression <- function(expr) {
  is_operator <- grepl("^[^[:alpha:].]", get_call_name(expr))
  deparse1(if (is_operator) call("I", expr) else expr, backtick = TRUE)
}

# `expr` as (inner - shift) / scale, with the innermost possible `inner`.
split_affine <- function(expr, schema) {
  expr <- unwrap_expression(expr, schema)
  read_number <- function(x, default = NA) {
    value <- if (is.symbol(x)) schema$constants[[as.character(x)]] else x
    if (is_number(value)) {
      as.vector(value)
    } else if (isFALSE(x)) {
      default
    } else {
      NA
    }
  }
  name <- get_term_name(expr, schema$constants)
  map <- NA
  if (is_flattened_scale(expr, name, schema)) {
    inner <- expr[[2L]]
    map <- if (identical(split_affine(inner, schema)$inner, inner)) NA else 0:1
  } else if (name %in% c("centered", "scale")) {
    call <- match.call(if (name == "scale") scale else centered, expr)
    inner <- call$x
    map <- c(read_number(call$center, 0), read_number(call$scale %||% 1, 1))
  } else if (name %in% c("-", "/") && length(expr) == 3L) {
    inner <- expr[[2L]]
    map <- replace(c(0, 1), name == c("-", "/"), read_number(expr[[3L]]))
  }
  if (anyNA(map)) {
    return(list(inner = expr, shift = 0, scale = 1))
  }
  parts <- split_affine(inner, schema)
  parts$shift <- parts$shift + map[1L] * parts$scale
  parts$scale <- parts$scale * map[2L]
  parts
}

split_term_column <- function(index, schema) {
  split_affine(schema$term_columns[[index]]$call, schema)
}

# Whether `expr`, a call of `name`, makes a vector of the matrix from scale().
is_flattened_scale <- function(expr, name, schema) {
  flattens <- if (name == "[") {
    identical(as.list(expr)[-2L], as.list(quote(x[, 1]))[-2L])
  } else {
    name %in% c("as.numeric", "as.vector", "c", "drop") && length(expr) == 2L
  }
  flattens && get_term_name(expr[[2L]], schema$constants) == "scale"
}
