# Arithmetic that R's formula language would read as something else.

formula_operators <- c("+", "-", "*", "/", ":", "^", "%in%", "(")

may_be_misread <- function(symbols) {
  any(c("^", "*", ":", "/", "|", "||", "-", comparisons) %in% symbols)
}

# The `operations` that join a formula's variables, and those `leaves`. It does
# not recurse, since a sum of thousands of terms nests that deep.
split_formula <- function(side) {
  pending <- list(side)
  operations <- leaves <- list()
  while (length(pending) > 0L) {
    expr <- pending[[1L]]
    pending <- pending[-1L]
    operator <- get_call_name(expr)
    if (any(operator == formula_operators)) {
      if (operator != "+") {
        operations[[length(operations) + 1L]] <- expr
      }
      pending <- c(as.vector(expr, "list")[length(expr):2], pending)
    } else if (is.language(expr)) {
      leaves[[length(leaves) + 1L]] <- expr
    }
  }
  list(operations = operations, leaves = leaves)
}

check_operators <- function(side, response = quote(y)) {
  if (
    get_call_name(side) %in% comparisons && get_call_name(side[[2L]]) == "+"
  ) {
    fail(
      "formula",
      gettextf("R reads %s as a single comparison.", mark_call(side)),
      gettext("Put the comparison in `I()`, as in `y ~ z + I(x > 5)`.")
    )
  }
  pieces <- split_formula(side)
  for (leaf in pieces$leaves) {
    if (get_call_name(leaf) %in% c("|", "||")) {
      fail(
        "bar",
        gettextf(
          "The operator `|` in %s is not supported in a formula.",
          mark_call(leaf)
        ),
        gettextf(
          "For fixed effects, write %s.",
          mark_code(suggest_absorb_call(side, response))
        ),
        gettext("For a logical OR, write `I(a | b)`."),
        gettext("Random effects need a package such as lme4.")
      )
    }
  }
  for (expr in pieces$operations) {
    check_power(get_call_name(expr), expr)
    check_operands(get_call_name(expr), expr)
  }
}

check_power <- function(operator, expr) {
  squared <- operator %in% c("*", ":") && identical(expr[[2L]], expr[[3L]])
  if (operator != "^" && !squared) {
    return(invisible())
  }
  base <- split_formula(expr[[2L]])$leaves
  if (length(base) == 1L && !identical(base[[1L]], quote(.))) {
    power <- if (squared) call("^", expr[[2L]], 2) else expr
    fail(
      "power",
      gettextf(
        "In a formula, %s means the same as %s.",
        mark_call(expr),
        mark_call(base[[1L]])
      ),
      gettextf("For the power, write %s.", mark_call(call("I", power)))
    )
  }
}

check_operands <- function(operator, expr) {
  last <- expr[[length(expr)]]
  # R repeats its expansion that many times, however few the variables are.
  if (operator == "^" && is_number(last) && last > 1000) {
    fail(
      "too_many_columns",
      gettextf("The order of %s is over the limit of 1000.", mark_call(expr)),
      gettext("Use an order of at most the number of variables.")
    )
  }
  crosses <- operator %in% c("*", ":", "/")
  if (crosses && is.numeric(expr[[2L]])) {
    fail(
      "formula",
      gettextf("In a formula, %s is not arithmetic.", mark_call(expr)),
      gettextf("Write %s.", mark_call(call("I", expr)))
    )
  }
  if (operator == "-" && get_call_name(last) == "offset") {
    fail(
      "offset",
      gettextf(
        "In a formula, a minus sign does not negate %s.",
        mark_call(last)
      ),
      gettextf(
        "Write `+ offset(-%s)`, or remove the offset.",
        deparse1(last[[2L]])
      )
    )
  }
  if (
    crosses && "offset" %in% c(get_call_name(expr[[2L]]), get_call_name(last))
  ) {
    fail(
      "offset",
      gettextf(
        "An offset cannot be part of a term, as in %s.",
        mark_call(expr)
      ),
      gettext("Put the whole product inside it, as in `offset(2 * x * z)`.")
    )
  }
}
