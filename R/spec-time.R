# `time`, `panel`, and the calls of lag(), lead() and diff() in a formula.

parse_index_arguments <- function(time, panel) {
  list(
    time = parse_index_formula(time, "time", "~ year"),
    panel = parse_index_formula(panel, "panel", "~ id")
  )
}

# The variables of the argument `name`, as parse_row_argument() gives them.
parse_index_formula <- function(formula, name, example) {
  formula <- get_supplied_value(formula, name, example)
  if (is.null(formula)) {
    return(NULL)
  }
  is_formula <- is_one_sided_formula(formula)
  variables <- if (is_formula && !"." %in% all.vars(formula)) {
    list_variables(expand_formula(formula))
  }
  check_argument(
    length(variables) == 1L || (name == "panel" && length(variables) > 1L),
    if (is_formula) deparse1(formula) else formula,
    name,
    gettextf("a one-sided formula such as `%s`", example)
  )
  lapply(variables, function(expr) {
    list(name = name, expr = expr, env = environment(formula))
  })
}

shift_functions <- c("lag", "lead", "diff")

is_shift_call <- function(expr) any(get_base_name(expr) == shift_functions)

has_shift_call <- function(expr) {
  is.call(expr) &&
    any(shift_functions %in% all.names(expr)) &&
    (is_shift_call(expr) ||
      any(vapply(get_call_parts(expr), has_shift_call, NA)))
}

# The arguments of a shift, with dplyr's `n` and diff()'s `lag` as `k`.
match_shift_call <- function(expr) {
  is_difference <- get_base_name(expr) == "diff"
  if (!is.null(names(expr))) {
    names(expr)[names(expr) == if (is_difference) "lag" else "n"] <- "k"
  }
  signature <- if (is_difference) \(x, k, differences) NULL else \(x, k) NULL
  matched <- tryCatch(match.call(signature, expr), error = \(error) NULL)
  if (is.null(matched$x)) {
    fail(
      "lag",
      gettextf("The arguments of %s cannot be read.", mark_call(expr)),
      gettext("Write `lag(x, k)`, `lead(x, k)` or `diff(x, lag, differences)`.")
    )
  }
  as.list(matched)[-1L]
}

# The `operand` of a shift, its `counts` of periods, and its `differences`.
parse_shift <- function(expr, env) {
  arguments <- match_shift_call(expr)
  name <- get_base_name(expr)
  read_counts <- function(argument) {
    counts <- try_evaluate(argument %||% 1, NULL, env)$value
    is_valid <- is.numeric(counts) &&
      length(counts) %in% seq_len(if (name == "diff") 1L else 1000L) &&
      isTRUE(all(counts == trunc(counts) & abs(counts) < 1e9)) &&
      (name != "diff" || counts > 0)
    if (!is_valid) {
      fail(
        "lag",
        gettextf("%s has no valid number of periods.", mark_call(expr)),
        gettext("Give integers, as in `lag(x, 1:4)`, with at most 1000 lags."),
        gettext("`diff()` requires one positive integer, as in `diff(x, 12)`.")
      )
    }
    unique(as.double(counts))
  }
  counts <- read_counts(arguments$k)
  if (any(counts < 0)) {
    shifts <- lapply(c("lag", "lead"), \(x) call(x, arguments$x, -min(counts)))
    fail(
      "negative_lag",
      gettextf("%s has a negative number of periods.", mark_call(expr)),
      gettextf(
        "For an earlier value, write %s. For a later value, write %s.",
        mark_call(shifts[[1L]]),
        mark_call(shifts[[2L]])
      )
    )
  }
  list(
    operand = arguments$x,
    counts = counts,
    differences = min(read_counts(arguments$differences), 100)
  )
}

make_shift_call <- function(expr, shift, count) {
  as.call(list(expr[[1L]], shift$operand, count))
}

# The formula with a term for each lag of `lag(x, 1:4)`, so that each can be
# tested, selected and removed.
expand_lag_terms <- function(formula) {
  add <- function(terms) Reduce(\(a, b) call("+", a, b), terms)
  enclose <- function(x) if (length(x) > 1L) call("(", add(x)) else x[[1L]]
  # The list of the terms whose sum replaces `expr`.
  expand <- function(expr) {
    operator <- get_call_name(expr)
    if (!any(c("lag", "lead") %in% all.names(expr))) {
      return(list(expr))
    }
    if (operator %in% formula_operators) {
      parts <- lapply(as.list(expr)[-1L], expand)
      if (operator == "+") {
        return(list(add(unlist(parts, FALSE))))
      }
      return(list(as.call(c(expr[[1L]], lapply(parts, enclose)))))
    }
    is_lag <- get_base_name(expr) %in% c("lag", "lead")
    if (!is_lag || !is.language(match_shift_call(expr)$k)) {
      return(list(expr))
    }
    shift <- parse_shift(expr, environment(formula))
    # An operator, as in `lag(a + b, 0)`, would have its meaning in a formula.
    name <- get_call_name(shift$operand)
    is_term <- is.symbol(shift$operand) || name == make.names(name)
    lapply(shift$counts, function(count) {
      is_current <- count == 0 && is_term
      if (is_current) shift$operand else make_shift_call(expr, shift, count)
    })
  }
  formula[[length(formula)]] <- add(expand(formula[[length(formula)]]))
  formula
}
