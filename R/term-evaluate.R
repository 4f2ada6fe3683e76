# Evaluating terms: as R does, but through the registry's faster or checked
# functions.

# The value of a trained `call`. `data` gives the row names for errors.
evaluate_term <- function(call, inputs, constants, data = NULL) {
  evaluate_expression(call, inputs, new_term_environment(constants), data)
}

# The value of any `expr` among the `columns`, and then in `env`.
evaluate_expression <- function(expr, columns, env, data = columns) {
  mark <- choose_decimal_mark(expr, columns, env)
  if (is.call(expr)) {
    expr <- compile_call(expr, env, data, isNamespaceLoaded("bit64"))
  }
  with_decimal_point(eval(expr, columns, env), mark)
}

# Replaces the functions in a call by those that evaluate them here.
compile_call <- function(expr, env, data, has_integer64) {
  if (any(get_call_name(expr) == c("function", "quote", "~", "::"))) {
    return(expr)
  }
  written <- expr
  for (i in seq_along(expr)[-1L]) {
    if (is.call(expr[[i]])) {
      expr[[i]] <- compile_call(expr[[i]], env, data, has_integer64)
    }
  }
  entry <- find_call_entry(expr, env)
  if (is.null(entry)) {
    return(expr)
  }
  fn <- get_entry_function(entry)
  evaluate <- entry$evaluate %||% fn
  if (has_integer64) {
    evaluate <- protect_integer64(evaluate, entry, written)
  }
  if (any(entry$name == c(comparisons, "%in%"))) {
    compare <- evaluate
    evaluate <- function(e1, e2) {
      check_comparison(written, entry$name, e1, e2, data)
      compare(e1, e2)
    }
  }
  if (!identical(evaluate, fn) || entry$package == "leastsq") {
    expr[[1L]] <- evaluate
  }
  expr
}

# A comparison may not recycle, order numbers as text, or miss a misspelt label.
check_comparison <- function(expr, operator, e1, e2, data) {
  is_equality <- any(operator == c("==", "!="))
  sizes <- c(length(e1), length(e2))
  if (is_equality && min(sizes) > 1L && NROW(e1) != NROW(e2)) {
    fail(
      "recycled",
      gettextf(
        "%s compares vectors of lengths %s and %s, so R would recycle the shorter one.", # nolint: line_length_linter.
        mark_call(expr),
        format_integer(max(sizes)),
        format_integer(min(sizes))
      ),
      gettext("To match any one of several values, use `%in%`.")
    )
  }
  is_swapped <- operator != "%in%" && is.atomic(expr[[2L]])
  text <- if (is_swapped) e2 else e1
  other <- if (is_swapped) e1 else e2
  if (is.character(text)) {
    name <- deparse1(expr[[2L + is_swapped]])
    if (is_equality || operator == "%in%") {
      check_compared_spelling(text, other, name, data)
    } else if (is.numeric(other)) {
      check_not_numbers(text_factor(text), name, data)
    }
  }
}

# Explains why `expr` raised `error` among the columns of `data`, and in `env`.
fail_evaluation <- function(expr, error, data, env) {
  if (inherits(error, "leastsq_error")) {
    stop(error)
  }
  for (name in find_free_names(expr)) {
    value <- look_up(name, data, env)
    is_misread <- is.function(value) &&
      !name %in% find_called_names(expr) &&
      !grepl("^contr", name)
    if (is.null(value) || is_misread) {
      fail_missing_column(name, data)
    }
    if (is.character(value) && length(value) > 1L) {
      check_not_numbers(text_factor(value), name, data)
    }
  }
  fail(
    "term",
    gettextf(
      "%s cannot be computed: %s",
      mark_call(expr),
      conditionMessage(error)
    ),
    gettext(
      "Check the functions in the term. Check the types and missing values of its columns." # nolint: line_length_linter.
    )
  )
}

# Whether the value of `expr` in a row changes when the `columns` are reversed.
depends_on_row_order <- function(expr, columns, env) {
  evaluate <- function(columns) {
    result <- capture_conditions(evaluate_expression(expr, columns, env))
    clean_column(result$value)
  }
  reverse <- function(x) take_rows(x, rev(seq_len(NROW(x))))
  value <- evaluate(columns)
  if (length(columns) == 0L || !is.atomic(value)) {
    return(FALSE)
  }
  reversed <- evaluate(lapply(columns, reverse))
  !is.atomic(reversed) || !are_values_equal(reverse(reversed), value)
}
