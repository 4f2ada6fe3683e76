# Turns one side of a parsed equation into a linear form, without evaluating it.

build_linear_form <- function(
  expr,
  symbols,
  indices = find_coefficients(expr, symbols)
) {
  zeros <- numeric(length(symbols$names))
  if (is.numeric(expr)) {
    return(c(expr, zeros))
  }
  if (length(indices) == 1L) {
    return(c(0, replace(zeros, indices, 1)))
  }
  operator <- get_call_name(expr)
  if (operator == ":" && !is.null(remove_minus(expr))) {
    return(-build_linear_form(remove_minus(expr), symbols))
  }
  is_known <- operator %in% names(form_operators) && length(expr) %in% 2:3
  if (length(indices) > 0L || !is_known) {
    fail_unknown_name(expr, symbols, is_term = length(indices) > 0L)
  }
  operands <- lapply(unname(as.list(expr)[-1L]), build_linear_form, symbols)
  combine_forms(operator, operands) %||%
    fail(
      "not_linear",
      gettextf(
        "%s is not linear in the coefficients.",
        mark_code(deparse_unmasked(expr, symbols))
      ),
      gettext(
        'Only sums of multiples can be tested: write a ratio as "a = 2 * b".'
      ),
      gettext("Name a coefficient as `coef()` does, as in `I(x^2)` or `x:z`.")
    )
}

form_operators <- c(
  "(" = identity,
  mget(c("+", "-", "*", "/", "^", "sqrt", "log", "exp"), baseenv())
)

# NULL if the result is not linear.
combine_forms <- function(operator, operands) {
  fn <- form_operators[[operator]]
  if (operator %in% c("+", "-")) {
    return(do.call(fn, operands))
  }
  is_constant <- vapply(operands, \(x) isTRUE(all(x[-1L] == 0)), NA)
  form <- operands[[1L]]
  operands[is_constant] <- lapply(operands[is_constant], `[`, 1L)
  if (all(is_constant)) {
    value <- try_evaluate(as.call(c(fn, operands)), NULL, baseenv())$value
    return(replace(form, 1L, if (is_number(value)) value else NaN))
  }
  is_linear <- switch(
    operator,
    "(" = length(operands) == 1L,
    "*" = any(is_constant),
    "/" = is_constant[2L]
  )
  if (isTRUE(is_linear)) do.call(fn, operands)
}

# `expr` without its leading minus, or NULL if it has none. R parses -x:z as
# (-x):z.
remove_minus <- function(expr) {
  if (get_call_name(expr) == ":") {
    first <- remove_minus(expr[[2L]])
    if (!is.null(first)) call(":", first, expr[[3L]])
  } else if (get_call_name(expr) == "-" && length(expr) == 2L) {
    expr[[2L]]
  }
}
