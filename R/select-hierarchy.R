# The hierarchy principle: which terms a model needs with each term.

# For each term, the indices of the other terms that divide it, as x divides
# x:z, I(x^2) and I(centered(x)^2).
find_term_margins <- function(schema) {
  margins <- rep(list(integer()), length(schema$terms))
  factors <- lapply(
    get_fields(schema$variables, "call"),
    factorize_term,
    schema
  )
  members <- lapply(schema$terms, abs)
  products <- lapply(members, function(x) c(factors[x], recursive = TRUE))
  degree <- lengths(products)
  # Numbering a base's repeats turns "divides" into "is a subset of".
  products[degree > 1L] <- lapply(products[degree > 1L], function(x) {
    make.unique(sort(x), sep = "\n")
  })
  # Of two forms of one thing, such as x and centered(x), the first is used.
  first <- !duplicated(products)
  for (term in which(degree > 1L)) {
    divides <- first & degree < degree[term] & are_subsets(products, term)
    margins[[term]] <- setdiff(
      which(divides | are_subsets(members, term)),
      term
    )
  }
  margins
}

# An expression as a product of bases, each as often as its power. Shifts and
# changes of scale are ignored.
factorize_term <- function(expr, schema) {
  if (!is.call(expr)) {
    return(as.character(expr))
  }
  inputs <- names(schema$inputs)
  name <- get_term_name(expr, schema$constants)
  operands <- as.list(expr)[-1L]
  varies <- vapply(operands, function(x) any(all.vars(x) %in% inputs), NA)
  factorize <- \() unlist(lapply(operands[varies], factorize_term, schema))
  only_first <- identical(unname(which(varies)), 1L)
  if (name == "^" && only_first) {
    power <- evaluate_term(operands[[2L]], list(), schema$constants)
    if (is_number(power) && power %in% 1:100) {
      return(rep(factorize(), power))
    }
  }
  linear <- c("(", "I", "+", "-", "centered", "scale", if (only_first) "/")
  is_product <- any(varies) && name %in% c("*", if (sum(varies) == 1L) linear)
  if (is_product) factorize() else deparse1(expr)
}

# R codes a factor by contrasts if an earlier term has the rest of its term.
# Unless that is a margin, as it is not in `0 + g + h` or `x:g + x:h`, dropping
# it changes the coding. Returns `terms` that span the same in any model, having
# all their dummies. Where those would span more than R's coding does, as in
# `x:z + x:g`, the earlier term joins the `margins` instead; so does the factor
# that spans the constant, whose role this one would otherwise take.
stabilize_coding <- function(schema, margins) {
  terms <- schema$terms
  levels <- lengths(get_fields(schema$variables, "levels"))
  factors <- which(levels > 0L)
  owners <- rep.int(seq_along(terms), lengths(terms))
  complete <- levels == pull_field(schema$variables, "width") + 1
  categorical <- unique.default(owners[abs(unlist(terms)) %in% factors])
  for (term in categorical) {
    members <- lapply(terms[seq_len(term)], abs)
    for (member in intersect(terms[[term]], factors)) {
      rest <- setdiff(members[[term]], member)
      earlier <- c(if (includes_intercept(schema)) list(NULL), members[-term])
      exact <- any(vapply(earlier, setequal, NA, rest))
      if (exact && (includes_intercept(schema) || complete[member])) {
        next
      }
      changes_span <- function(host) {
        all(rest %in% host) &&
          (length(rest) > 0L || any(levels[host] > 0L)) &&
          !all(complete[c(member, setdiff(host, rest))])
      }
      host <- Position(changes_span, members[-term])
      if (is.na(host)) {
        terms[[term]][terms[[term]] == member] <- -member
      } else {
        first <- if (!includes_intercept(schema) && !host %in% categorical) {
          categorical[1L]
        }
        margins[[term]] <- union(margins[[term]], c(host, first))
      }
    }
  }
  list(terms = terms, margins = lapply(margins, add_margins, margins))
}

# Some terms, and all that they need, directly or not.
add_margins <- function(terms, margins) {
  more <- unlist(margins[terms])
  if (all(more %in% terms)) terms else add_margins(union(terms, more), margins)
}
