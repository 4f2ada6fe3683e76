# The specification with `absorb`: the `variables` that identify the absorbed
# effects, as `members` which of them make up each effect, and the effects'
# `labels`. `is_name` marks the variables that were written as bare names.
# A dot in `formula` leaves the variables out.
add_absorb <- function(spec, absorb, formula, table) {
  if (is.null(absorb)) {
    return(spec)
  }
  terms <- parse_absorb(absorb)
  if ("." %in% all.names(formula)) {
    others <- table[setdiff(names(table), all.vars(absorb))]
    dotted <- expand_dot(formula, others)
    formula[[3L]] <- dotted[[3L]]
    if (!is.null(spec$argument_offset)) {
      formula[[3L]] <- call("+", formula[[3L]], spec$argument_offset)
    }
    environment(formula) <- environment(spec$terms)
    spec$terms <- parse_formula(formula, others)
  }
  outside <- setdiff(find_free_names(absorb[[2L]]), names(table))
  outside <- setdiff(outside, all.vars(spec$terms))
  outside <- Filter(\(x) is_local_variable(x, environment(absorb)), outside)
  if (length(outside) > 0L) {
    values <- mget(outside, environment(absorb), inherits = TRUE)
    environment(spec$terms) <- list2env(
      values,
      parent = environment(spec$terms)
    )
  }
  spec$absorb <- list(
    variables = lapply(
      attr(terms, "variables")[-1L],
      as_effect_variable,
      table
    ),
    members = unname(attr(terms, "factors") > 0L),
    is_name = vapply(attr(terms, "variables")[-1L], is.symbol, NA),
    labels = attr(terms, "term.labels")
  )
  spec
}

parse_absorb <- function(absorb) {
  is_formula <- inherits(absorb, "formula")
  is_valid <- is_formula && length(absorb) == 2L && !"." %in% all.names(absorb)
  if (is_valid && any(c("^", "|", "[") %in% list_call_names(absorb))) {
    fail(
      "argument",
      gettextf("`absorb` cannot read %s.", mark_call(absorb[[2L]])),
      gettext("For an effect of each combination, write `~ state:year`."),
      gettext(
        "For a separate slope in each level, put `factor(id):x` in the formula."
      )
    )
  }
  terms <- if (is_valid) expand_formula(`attr<-`(absorb, "keep_order", TRUE))
  check_argument(
    is_valid &&
      length(attr(terms, "term.labels")) > 0L &&
      is.null(attr(terms, "offset")),
    if (is_formula) deparse1(absorb) else absorb,
    "absorb",
    gettext("a one-sided formula of columns, such as `~ firm + year`")
  )
  terms
}

# The operators and the outermost functions of a formula's variables.
list_call_names <- function(formula) {
  pieces <- split_formula(formula[[2L]])
  is_index <- function(x) get_call_name(x) == "[" && length(x) != 3L
  calls <- c(pieces$operations, Filter(Negate(is_index), pieces$leaves))
  vapply(calls, get_call_name, "")
}

# Every variable is a factor here, so a conversion to one is removed. 64-bit
# integers are compared as text, which keeps their last digits.
as_effect_variable <- function(expr, table) {
  while (
    get_call_name(expr) %in% c("factor", "as.factor") && length(expr) == 2L
  ) {
    expr <- expr[[2L]]
  }
  column <- if (is.symbol(expr)) look_up(as.character(expr), table)
  is_long <- is_integer64(column) && is_integer64(clean_input(column))
  if (is_long) call("as.character", expr) else expr
}

# The call for a right `side` with bars: fixest's `x | firm + state^year`, or
# lme4's `x + (1 | firm)`.
suggest_absorb_call <- function(side, response) {
  effects <- list()
  remove_bars <- function(expr) {
    operator <- get_call_name(expr)
    if (operator %in% c("|", "||")) {
      effects <<- list(expr[[3L]], effects)
      return(remove_bars(expr[[2L]]))
    }
    if (operator %in% c("+", "(")) {
      parts <- lapply(as.list(expr)[-1L], remove_bars)
      parts <- Filter(\(x) !identical(x, 1), parts)
      expr <- Reduce(\(a, b) call("+", a, b), parts) %||% 1
    }
    expr
  }
  formula <- call("~", response, remove_bars(side))
  absorb <- Reduce(\(a, b) call("+", a, b), unlist(effects)) %||% quote(id)
  absorb <- eval(call("substitute", absorb, list("^" = quote(`:`))))
  sprintf(
    "regress(%s, data, absorb = ~ %s)",
    deparse1(formula),
    deparse1(absorb)
  )
}
