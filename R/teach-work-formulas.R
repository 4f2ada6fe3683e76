# A formula, then the same with its numbers, then its value.

# Patterns of the symbols as the console shows them, and their LaTeX.
latex_symbols <- c(
  "_([[:alnum:]]+)$" = "_{\\\\text{\\1}}",
  "^sum[(](.*)[)]$" = "\\\\sum \\1",
  "^(.)bar$" = "\\\\bar{\\1}",
  "([Xx])hat" = "\\\\hat{\\1}",
  "\\byhat\\b" = "\\\\hat{y}",
  "^(SS[ERT]|MS[ER]|se|sd|df)" = "\\\\text{\\1}",
  "\\b([Sabchwx])([xy]{2}|[0-9]+)" = "\\1_{\\2}",
  "(?<=[}])[*]$" = "^{*}",
  "'" = "^\\\\top ",
  "\\^-1" = "^{-1}"
)

format_symbol <- function(text) {
  for (pattern in names(latex_symbols)[is_in_document()]) {
    text <- gsub(pattern, latex_symbols[[pattern]], text, perl = TRUE)
  }
  text
}

format_value <- function(x, digits) {
  setNames(format_math_number(format_number(x, digits)), names(x))
}

# Makes step(result ~ formula): "result = formula = its numbers = value". The
# formula may use the `values`, and with a `fit` its n, p, SSE and s. Each is
# shown by its name, or by its entry in `symbols`.
make_step_formatter <- function(fit, values, symbols, digits) {
  if (!is.null(fit)) {
    shared <- c(n = count_cases(fit), p = fit$rank, SSE = deviance(fit))
    values <- c(values, shared, s = sigma(fit))
  }
  symbols <- format_symbol(c(symbols, setNames(nm = names(values))))
  function(equation) {
    numbers <- format_value(values[all.vars(equation)], digits)
    left <- equation[[2L]]
    right <- equation[[3L]]
    format_equalities(mapply(
      format_expression,
      list(left, right, right, left),
      list(symbols, symbols, numbers, numbers)
    ))
  }
}

format_equalities <- function(sides) {
  sides <- unique(sides)
  format_math(c(sides[1L], sprintf("= %s", sides[-1L])))
}

# "symbol = value", for a value whose calculation is not shown.
format_given <- function(symbol, value, digits) {
  format_equalities(c(format_symbol(symbol), format_value(value, digits)))
}

# A critical value, as the quantile at the probability `p` of the distribution
# `name` with the degrees of freedom `df`.
format_critical_value <- function(name, p, df, value, digits) {
  df <- join_values(format_value(round(df, 4L), 15L))
  format_equalities(c(
    format_symbol(paste0(name, "_crit")),
    sprintf("%s(%s; %s)", name, format_value(p, 12L), df),
    format_value(value, digits)
  ))
}

# "estimate +/- t_crit * se", with its numbers and its limits. `symbols` are
# those of the `estimate` and its standard `error`.
format_interval <- function(symbols, estimate, multiplier, error, digits) {
  margin <- multiplier * error
  numbers <- c(
    estimate,
    multiplier,
    error,
    margin,
    estimate + c(-1, 1) * margin
  )
  numbers <- format_value(numbers, digits)
  symbols <- format_symbol(c(symbols[1L], "t_crit", symbols[2L]))
  sign <- choose_markup("+/-", "\\pm")
  times <- choose_markup("*", "\\cdot")
  format_equalities(c(
    paste(
      c(symbols[1L], sign, symbols[2L], times, symbols[3L]),
      collapse = " "
    ),
    paste(numbers[1L], sign, numbers[2L], times, numbers[3L]),
    paste(numbers[1L], sign, numbers[4L]),
    sprintf("[%s]", join_values(numbers[5:6]))
  ))
}

# A list of numbers. A comma would be ambiguous beside decimal commas.
join_values <- function(numbers) {
  separator <- if (getOption("OutDec") == ",") ";" else ","
  paste(numbers, collapse = paste0(separator, choose_markup(" ", "\\;")))
}
