# Matches the names in an equation to coefficients. A name is a set of parts,
# such as `x` and `factor(g)b` in x:factor(g)b, so their order does not matter.

new_symbol_table <- function(fit) {
  schema <- fit$schema
  names <- as_valid_text(as.character(schema$names))
  labels <- dimnames(attr(fit$terms, "factors"))[[1L]]
  symbols <- list(names = names, schema = schema, labels = labels)
  products <- which(lengths(schema$terms) > 1L)
  parts <- c(
    names[!schema$assign %in% c(0L, products)],
    unlist(lapply(products, list_name_parts, symbols))
  )
  symbols$unquoted <- remove_backticks(names)
  c(symbols, list(nonsyntactic = parts[parts != make.names(parts)]))
}

# For each variable of a term, the parts that it contributes to column names.
list_name_parts <- function(term, symbols) {
  lapply(symbols$schema$terms[[term]], function(member) {
    as_valid_text(name_term_columns(
      member,
      symbols$schema$variables,
      symbols$labels
    ))
  })
}

remove_backticks <- function(x) gsub("`", "", x, fixed = TRUE)

# The `parts` in `text` that R would not parse as one name, such as factor(cyl)6
# or age18-24, longest first.
find_unparsable_names <- function(text, parts) {
  if (length(parts) == 0L) {
    return(NULL)
  }
  compact <- function(x) gsub(" ", "", x, fixed = TRUE)
  is_unparsable <- function(part) {
    expr <- tryCatch(str2lang(part), error = \(error) NULL)
    head <- get_call_name(expr)
    is_call <- is.call(expr) && head %in% c("", make.names(head))
    !is.symbol(expr) && !is.numeric(expr) && !is_call
  }
  parts <- unique(c(parts, remove_backticks(parts)))
  parts <- parts[vapply(compact(parts), grepl, NA, compact(text), fixed = TRUE)]
  parts <- parts[vapply(parts, is_unparsable, NA)]
  parts[order(-nchar(parts))]
}

make_placeholder <- function(index) sprintf("leastsq.%d.name", index)

# Replaces each of the `names` in `text` by a placeholder that R can parse.
mask_names <- function(text, names) {
  for (i in seq_along(names)) {
    pattern <- gsub("([^\\w\\s])", "\\\\\\1", names[i], perl = TRUE)
    pattern <- gsub(", ", ",\\s*", pattern, fixed = TRUE)
    pattern <- sprintf("(*UCP)(?<![\\w.])%s(?![\\w.])", pattern)
    text <- gsub(pattern, make_placeholder(i), text, perl = TRUE)
  }
  text
}

deparse_unmasked <- function(expr, symbols) {
  text <- if (is.symbol(expr)) as.character(expr) else deparse_variable(expr)
  for (i in seq_along(symbols$masked)) {
    matches <- gregexpr(make_placeholder(i), text, fixed = TRUE)
    regmatches(text, matches) <- symbols$masked[i]
  }
  text
}

# The indices of the coefficients that `expr` names: one, a term's, or none.
find_coefficients <- function(expr, symbols) {
  if (
    is.numeric(expr) || any(get_call_name(expr) == c("+", "-", "*", "/", "^"))
  ) {
    return(NULL)
  }
  parts <- split_name(expr, symbols)
  name <- paste(parts, collapse = ":")
  indices <- which(symbols$unquoted == name)
  if (length(indices) > 1L) {
    fail(
      "ambiguous_name",
      gettextf(
        "%d coefficients are called %s.",
        length(indices),
        mark_code(name)
      ),
      gettext("Rename one of the columns, or give the equations as a matrix.")
    )
  }
  assign <- symbols$schema$assign
  is_intercept <- tolower(name) %in% c("intercept", "(intercept)")
  if (length(indices) == 0L && is_intercept) {
    return(which(assign == 0L))
  }
  for (term in which(lengths(symbols$schema$terms) == length(parts))) {
    if (length(indices) > 0L) {
      break
    }
    indices <- which(assign == term)[match_name_parts(parts, symbols, term)]
  }
  indices
}

split_name <- function(expr, symbols) {
  if (get_call_name(expr) != ":") {
    return(remove_backticks(deparse_unmasked(expr, symbols)))
  }
  unlist(lapply(as.list(expr)[-1L], split_name, symbols))
}

# Which of a term's columns have these `parts`; all if they name the term.
match_name_parts <- function(parts, symbols, term) {
  labels <- symbols$labels[abs(symbols$schema$terms[[term]])]
  if (setequal(parts, remove_backticks(labels))) {
    return(TRUE)
  }
  matches <- lapply(list_name_parts(term, symbols), \(x) {
    remove_backticks(x) %in% parts
  })
  as.vector(Reduce(\(a, b) outer(a, b, `&`), matches))
}

fail_unknown_name <- function(expr, symbols, is_term) {
  name <- deparse_unmasked(expr, symbols)
  if (get_call_name(expr) %in% setdiff(comparisons, "==")) {
    fail(
      "equation",
      gettextf("%s is not an equation.", mark_code(name)),
      gettext("State the null hypothesis with `=`."),
      gettext('Give the direction as `alternative = "greater"` or `"less"`.')
    )
  }
  known <- join_list(mark_code(symbols$names), limit = 8L)
  fail(
    "unknown_coefficient",
    if (is_term) {
      gettextf(
        "%s has several coefficients, so it must be alone on its side of the equation.", # nolint: line_length_linter.
        mark_code(name)
      )
    } else {
      gettextf("The model has no coefficient %s.", mark_code(name))
    },
    if (!is_term) suggest_match(name, symbols$names),
    gettextf("Its coefficients are %s.", known)
  )
}
