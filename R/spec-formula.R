# The terms of a model formula, checked for what R would silently misread.
parse_formula <- function(formula, data) {
  if (length(formula) != 3L) {
    fail(
      "formula",
      gettext("The formula has no response."),
      gettext("Put it on the left of the tilde, as in `y ~ x`.")
    )
  }
  symbols <- all.names(formula)
  if (may_be_misread(symbols)) {
    check_single_tilde(formula)
    check_operators(formula[[3L]], formula[[2L]])
  }
  has_dot <- any(symbols == ".")
  terms <- if (has_dot) {
    expand_dot(formula, data)
  } else {
    expand_formula(formula)
  }
  factors <- attr(terms, "factors")
  if (
    length(factors) > 0L && any(factors[1L, attr(terms, "order") == 1L] > 0)
  ) {
    fail_response_repeated(deparse1(formula[[2L]]))
  }
  if (any(symbols == "-")) {
    terms <- drop_removed(terms, data, has_dot)
  }
  terms
}

list_variables <- function(terms) {
  as.vector(attr(terms, "variables"), "list")[-1L]
}

# The right side of a `change` such as `. ~ . + z`, with `own` for its dots.
fill_dots <- function(change, own) {
  eval(call("substitute", change[[length(change)]], list(. = call("(", own))))
}

# Checks a change of `terms`, whose mistakes update.formula() would simplify
# away. Adding and removing their own labels cannot be one.
check_change <- function(terms, change) {
  symbols <- all.names(change)
  plain <- c("~", ".", "+", "-", attr(terms, "term.labels"))
  if (may_be_misread(symbols) && !all(symbols %in% plain)) {
    # The dot counts as several terms, so that `.^2` is never a power.
    side <- fill_dots(change, call("+", terms[[3L]], quote(.more)))
    parse_formula(eval(call("~", quote(.response), side)), NULL)
  }
}

# R takes minutes to expand a formula such as `y ~ .^40`.
max_expanded_terms <- 15000

# An upper bound on the number of terms of `side`, with `dot_count` for a dot.
count_terms <- function(side, dot_count) {
  count <- 0
  while (get_call_name(side) %in% c("+", "-") && length(side) == 3L) {
    added <- if (get_call_name(side) == "+") count_terms(side[[3L]], dot_count)
    count <- sum(count, added)
    side <- side[[2L]]
  }
  operator <- get_call_name(side)
  if (!operator %in% formula_operators) {
    return(count + if (identical(side, quote(.))) dot_count else 1)
  }
  left <- count_terms(side[[2L]], dot_count)
  right <- if (length(side) == 3L) count_terms(side[[3L]], dot_count) else 0
  bound <- switch(
    operator,
    "*" = (left + 1) * (right + 1) - 1,
    ":" = left * right,
    "^" = if (is_number(side[[3L]])) {
      sum(choose(left, seq_len(max(1, min(side[[3L]], left, 1000)))))
    },
    left + right
  )
  leaves <- unique(split_formula(side)$leaves)
  count + min(bound, 2^(length(leaves) + dot_count) - 1)
}

check_term_count <- function(formula, data) {
  symbols <- all.names(formula)
  # Without a dot, 12 operators join 13 variables, which give under 2^13 terms.
  is_short <- sum(symbols %in% formula_operators) <= 12L && !"." %in% symbols
  if (is_short || !any(c("*", ":", "^") %in% symbols)) {
    return(invisible())
  }
  others <- if ("." %in% symbols) setdiff(names(data), all.vars(formula[[2L]]))
  count <- count_terms(formula[[length(formula)]], length(others))
  if (count > max_expanded_terms) {
    fail(
      "too_many_columns",
      gettextf(
        "The formula has up to %s terms, and the limit is %s columns.",
        format(count, digits = 3L),
        format_integer(max_columns)
      ),
      gettext("Use fewer variables, or interactions of a lower order.")
    )
  }
}

expand_formula <- function(formula, data = NULL, ...) {
  check_term_count(formula, data)
  withCallingHandlers(
    terms.formula(
      formula,
      data = data,
      keep.order = !is.null(attr(formula, "keep_order")),
      ...
    ),
    error = function(error) {
      fail(
        "formula",
        gettextf("The formula cannot be read: %s", error$message),
        gettext(
          "Put arithmetic inside `I()`, as in `I(2 * x)`. To use `.`, supply `data`." # nolint: line_length_linter.
        )
      )
    }
  )
}

expand_dot <- function(formula, data) {
  unnamed <- which(names(data) %in% c("", NA))
  if (length(unnamed) > 0L) {
    fail(
      "formula",
      gettextf(
        "Column %d of `data` has no name, so `.` cannot include it.",
        unnamed[1L]
      ),
      gettext("Give it a name. If it contains row names, remove it.")
    )
  }
  # R gives a spurious warning when a name beside the dot is not a column.
  suppressWarnings(expand_formula(formula, data))
}

as_model_formula <- function(formula, env) {
  if (inherits(formula, "data.frame")) {
    fail(
      "formula",
      gettext("The first argument is the formula, not the data."),
      gettext(
        "Write `regress(y ~ x, data)`, or in a pipe `regress(y ~ x, data = _)`."
      )
    )
  }
  if (is.character(formula) && length(formula) == 1L) {
    formula <- tryCatch(str2lang(formula), error = function(error) formula)
  }
  check_argument(
    is.call(formula) && identical(.subset2(formula, 1L), quote(`~`)),
    formula,
    "formula",
    gettext("a formula such as `y ~ x`")
  )
  env <- attr(formula, ".Environment") %||% env
  formula <- remove_srcref(formula)
  order <- attr(formula, "order")
  attributes(formula) <- list(
    class = "formula",
    .Environment = env,
    keep_order = if (!is.null(order) && is.unsorted(order)) TRUE
  )
  formula
}

# A variable that the formula only removes is not read, so it costs no rows.
drop_removed <- function(terms, data, has_dot) {
  factors <- attr(terms, "factors")
  variables <- attr(terms, "variables")
  index <- seq_len(length(variables) - 1L)
  used <- index == 1L | index %in% attr(terms, "offset")
  if (length(factors) > 0L) {
    used <- used | rowSums(factors) > 0
  }
  if (all(used)) {
    return(terms)
  }
  leaves <- split_formula(terms[[3L]])$leaves
  for (removed in as.list(variables)[-1L][!used]) {
    if (sum(vapply(leaves, identical, NA, removed)) > 1L) {
      next
    }
    if (has_dot && is.symbol(removed) && !any(names(data) == removed)) {
      fail_missing_column(as.character(removed), data)
    }
    fail(
      "minus",
      gettextf(
        "The formula removes %s, which is not one of its terms.",
        mark_call(removed)
      ),
      gettext("To subtract one column from another, write `I(a - b)`.")
    )
  }
  terms[[3L]] <- expand_formula(formula(terms), simplify = TRUE)[[3L]]
  attr(terms, "variables") <- variables[c(TRUE, used)]
  if (length(factors) > 0L) {
    attr(terms, "factors") <- factors[used, , drop = FALSE]
  }
  if (!is.null(attr(terms, "offset"))) {
    attr(terms, "offset") <- match(attr(terms, "offset"), which(used))
  }
  terms
}

fail_response_repeated <- function(name) {
  fail(
    "response_repeated",
    gettextf("The predictor %s is the response.", mark_code(name)),
    gettext(
      "Write the column name of the response, and only on the left, as in `y ~ .`." # nolint: line_length_linter.
    )
  )
}
