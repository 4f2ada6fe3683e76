# Reads linear equations in a fit's coefficients, from text or a matrix.
#
# One equation is a linear form that equals 0: a constant, then a multiplier for
# each coefficient. In a list of forms, those that drop a term have a name.

# The list that C++ takes: `left` has a column per equation, and `right` its
# constant.
read_equations <- function(fit, supplied, name) {
  names <- fit$schema$names
  forms <- if (is.numeric(supplied)) {
    read_matrix_forms(supplied, names, name)
  } else {
    check_argument(
      is.character(supplied) && length(supplied) > 0L && !anyNA(supplied),
      supplied,
      name,
      gettext('equations in quotes, such as "x1 = x2", or a matrix')
    )
    supplied <- expand_lag_labels(supplied, fit)
    unlist(lapply(unname(supplied), parse_forms, new_symbol_table(fit)), FALSE)
  }
  sides <- matrix(unlist(forms, use.names = FALSE), ncol = length(forms))
  left <- sides[-1L, , drop = FALSE]
  right <- 0 - sides[1L, ]
  equations <- list(left = left, right = right)
  is_invalid <- colSums(!is.finite(sides)) > 0 | colSums(left != 0) == 0
  if (any(is_invalid)) {
    fail(
      "equation",
      gettextf(
        "An equation simplifies to %s.",
        mark_code(add_equation_text(equations, names)$text[is_invalid][1L])
      ),
      gettext(
        "Each equation needs at least one coefficient, and finite numbers."
      )
    )
  }
  c(equations, estimable_part = sum(nzchar(names(forms))) == length(forms))
}

# Adds the equations as `text`, and their left sides as `sums`. `names` are
# those of the coefficients.
add_equation_text <- function(equations, names) {
  equations$sums <- apply(equations$left, 2L, function(multipliers) {
    used <- is.na(multipliers) | multipliers != 0
    paste(format_sum_terms(multipliers[used], names[used], 7L), collapse = " ")
  })
  equations$text <-
    paste(equations$sums, "=", format_number(equations$right, 7L))
  equations
}

# A fit's restrictions as text, with the reader's decimal mark; or NULL.
format_restrictions <- function(fit) {
  if (!has_capability(fit, "unrestricted")) {
    add_equation_text(fit$constraints, fit$schema$names)$text
  }
}

read_matrix_forms <- function(x, names, name) {
  if (!is.matrix(x)) {
    x <- t(x)
  }
  size <- length(names)
  check_argument(
    nrow(x) > 0L && ncol(x) %in% (size + 0:1) && !anyNA(x),
    x,
    name,
    name_count(size, function(n) {
      ngettext(n, "a matrix with %s column", "a matrix with %s columns")
    }),
    c(
      gettext(
        "It needs one column per coefficient. One more column may have the right-hand sides." # nolint: line_length_linter.
      ),
      if (!anyNA(x)) gettextf("Its number of columns is %d.", ncol(x))
    )
  )
  labels <- colnames(x)[seq_len(size)]
  is_reordered <- any(labels %in% names) && !identical(labels, names)
  order <- if (is_reordered) match(names, labels) else seq_len(size)
  if (anyNA(order) || anyDuplicated(order)) {
    columns <- join_list(mark_code(names))
    fail_argument(x, name, gettextf("a matrix with the columns %s", columns))
  }
  right <- if (ncol(x) > size) x[, size + 1L] else 0
  sides <- cbind(-right, x[, order, drop = FALSE])
  unname(split(sides, row(sides)))
}

parse_forms <- function(text, symbols) {
  symbols$masked <- find_unparsable_names(text, symbols$nonsyntactic)
  masked_text <- mask_names(text, symbols$masked)
  try_parse <- function(x) tryCatch(str2expression(x), error = \(error) NULL)
  # R parses neither a == b == c nor a typeset minus.
  parsed <- try_parse(masked_text) %||%
    try_parse(gsub("\u2212", "-", gsub("==", "=", masked_text)))
  if (length(parsed) == 0L) {
    fail(
      "equation",
      gettextf("The equation %s cannot be read.", quote_text(text)),
      gettext('Write products with `*`, as in "x1 = 2 * x2".'),
      gettext('Give several equations as a vector: c("x1 = 0", "x2 = 0").')
    )
  }
  unlist(lapply(parsed, build_chain_forms, symbols), FALSE)
}

# In a = b = c, each side equals the last. A single side equals 0.
build_chain_forms <- function(expr, symbols) {
  sides <- list()
  while (get_call_name(expr) %in% c("=", "==") && length(expr) == 3L) {
    sides <- c(sides, list(expr[[2L]]))
    expr <- expr[[3L]]
  }
  last <- build_linear_form(if (length(sides) > 0L) expr else 0, symbols)
  build_side_forms <- function(side) {
    indices <- find_coefficients(side, symbols)
    if (length(indices) < 2L) {
      return(list(build_linear_form(side, symbols, indices) - last))
    }
    forms <- lapply(indices + 1L, \(i) replace(-last, i, 1 - last[i]))
    setNames(forms, if (isTRUE(all(last == 0))) rep("term", length(forms)))
  }
  sides <- if (length(sides) > 0L) sides else list(expr)
  unlist(lapply(sides, build_side_forms), FALSE)
}
