# Each model column is a monomial: a product of atoms, in which a power is a
# repeated atom. An atom is a numeric term column, a column of a matrix, or a
# factor's dummy or contrast. It is stored as one integer, so that C++ can
# expand monomials, and atoms sort in the formula's order.

# `column` is 0 for the term column itself; for a dummy it is the level's index.
new_atom <- function(term_column, column = 0L, contrast = FALSE) {
  term_column * 32768L + contrast * 16384L + column
}
get_atom_term_column <- function(atom) atom %/% 32768L
get_atom_column <- function(atom) atom %% 16384L
is_contrast <- function(atom) atom %% 32768L >= 16384L

list_monomials <- function(schema) {
  by_term <- lapply(schema$terms, function(members) {
    product <- list_member_monomials(members[1L], schema)
    for (member in members[-1L]) {
      factors <- list_member_monomials(member, schema)
      product <- Map(c, product, rep(factors, each = length(product)))
    }
    product
  })
  c(if (schema$intercept) list(integer()), unlist(by_term, FALSE, FALSE))
}

# The same, with one atom for term columns that differ only by `I()` or
# parentheses, as those of `I(x - 1)` and `I((x - 1)^2)` do.
merge_monomials <- function(schema) {
  calls <- lapply(
    get_fields(schema$term_columns, "call"),
    unwrap_expression,
    schema
  )
  shifts <- new_atom(match_expressions(calls) - seq_along(calls))
  lapply(list_monomials(schema), function(atoms) {
    atoms + shifts[get_atom_term_column(atoms)] * (get_atom_column(atoms) == 0L)
  })
}

# `member` is a variable's index, negative if all its levels get a column.
list_member_monomials <- function(member, schema) {
  variable <- schema$variables[[abs(member)]]
  index <- variable$column_indices
  if (!is.null(variable$exponents)) {
    # As a number, a logical that is also a factor is its dummy for TRUE.
    is_logical <- index %in% setdiff(find_factor_columns(schema), 1L)
    return(list(rep.int(new_atom(index, 2L * is_logical), variable$exponents)))
  }
  if (!is.null(variable$degrees)) {
    return(lapply(variable$degrees, rep.int, x = new_atom(index)))
  }
  columns <- seq_len(variable$width)
  atoms <- if (member < 0L) {
    new_atom(index, seq_along(variable$levels))
  } else if (!is.null(variable$matrix)) {
    new_atom(index, columns, contrast = TRUE)
  } else if (!is.null(variable$levels)) {
    new_atom(index, columns + 1L)
  } else {
    new_atom(index, if (variable$width == 1L) 0L else columns)
  }
  as.vector(atoms, "list")
}

# The index of the predictor that is the atom's term column and no power of it,
# or NA.
find_atom_variable <- function(atom, schema) {
  is_match <- function(variable) {
    is.null(variable$exponents %||% variable$degrees) &&
      variable$column_indices == get_atom_term_column(atom)
  }
  Position(is_match, schema$variables[-1L]) + 1L
}

# `values` has those of the schema's term columns.
evaluate_atom <- function(atom, values, schema) {
  value <- values[[get_atom_term_column(atom)]]
  column <- get_atom_column(atom)
  variable <- schema$variables[[find_atom_variable(atom, schema)]]
  if (is.null(variable$levels)) {
    return(as.matrix(unclass(value))[, max(column, 1L)])
  }
  level <- match(as.character(value), variable$levels)
  if (is_contrast(atom)) variable$matrix[level, column] else level == column
}

label_atom <- function(atom, fit) {
  schema <- fit$schema
  index <- find_atom_variable(atom, schema)
  if (is.na(index)) {
    call <- schema$term_columns[[get_atom_term_column(atom)]]$call
    return(label_expression(unwrap_expression(call, schema)))
  }
  variable <- schema$variables[[index]]
  suffixes <- (if (!is_contrast(atom)) variable$levels) %||% variable$suffixes
  name <- rownames(attr(fit$terms, "factors"))[index]
  paste0(name, suffixes[max(get_atom_column(atom), 1L)])
}

# Monomials as a formula would have them. `get_label` labels one atom.
label_monomials <- function(monomials, get_label) {
  atoms <- unique(unlist(monomials))
  labels <- vapply(atoms, get_label, "")
  label_monomial <- function(monomial) {
    own <- unique(monomial)
    powers <- tabulate(match(monomial, own), length(own))
    text <- labels[match(own, atoms)]
    text[powers > 1L] <- sprintf("I(%s^%d)", text, powers)[powers > 1L]
    paste(text, collapse = ":")
  }
  vapply(monomials, label_monomial, "")
}
