# The argument `instruments`. A backend sees only the joint terms: the model's,
# then the excluded instruments. So both are trained in one schema, on the same
# rows, and give one set of moments.

# The `spec` with the joint `terms`, and with `instruments`: the model's own
# `terms`, and the indices of the `endogenous` ones.
add_instruments <- function(spec, formula, table, has_time) {
  check_argument(
    inherits(formula, "formula") && length(formula) == 3L,
    if (is.call(formula)) deparse1(formula) else formula,
    "instruments",
    gettext("a two-sided formula, such as `price ~ tax`"),
    gettext(
      "Put the endogenous terms on the left, and their instruments on the right." # nolint: line_length_linter.
    )
  )
  model <- spec$terms
  sides <- lapply(as.list(remove_srcref(formula))[2:3], function(side) {
    written <- eval(call("~", side), environment(formula))
    parse_instrument_side(
      if (has_time) expand_lag_terms(written)[[2L]] else side
    )
  })
  endogenous <- match_endogenous_terms(sides[[1L]], model)
  check_exogenous_terms(model, endogenous, table)
  check_excluded_terms(sides[[2L]], model, endogenous)
  spec$terms <- join_instrument_terms(model, endogenous, sides[[2L]])
  environment(spec$terms) <- merge_formula_environments(model, formula)
  spec$instruments <- list(terms = model, endogenous = endogenous)
  spec
}

# The terms of one `side` of the argument, after a placeholder response.
parse_instrument_side <- function(side) {
  terms <- if (!"." %in% all.names(side)) {
    parse_formula(eval(call("~", quote(.response), side)), NULL)
  }
  if (
    length(attr(terms, "term.labels")) == 0L ||
      attr(terms, "intercept") == 0L ||
      !is.null(attr(terms, "offset"))
  ) {
    fail(
      "instruments",
      gettextf(
        "Each side of `instruments` must be a sum of terms, not %s.",
        mark_call(side)
      ),
      gettext(
        "Write it without `.`, `0`, `1` or `offset()`, as in `price ~ tax + cost`." # nolint: line_length_linter.
      )
    )
  }
  terms
}

# For each term, the sorted names of its variables.
list_term_variables <- function(terms) {
  factors <- attr(terms, "factors")
  lapply(seq_along(labels(terms)), function(index) {
    sort(rownames(factors)[factors[, index] > 0L])
  })
}

match_endogenous_terms <- function(side, model) {
  indices <- match(list_term_variables(side), list_term_variables(model))
  for (label in labels(side)[is.na(indices)]) {
    fail(
      "instruments",
      gettextf(
        "%s is on the left of `instruments`, but is not a term of `formula`.",
        mark_code(label)
      ),
      gettextf("The terms are %s.", join_list(mark_code(labels(model)))),
      gettext("Write each endogenous term in the same way in both arguments.")
    )
  }
  sort(indices)
}

# A term that reads every input of an endogenous term is endogenous too. Sharing
# only some inputs, such as a deflator, is not enough.
check_exogenous_terms <- function(model, endogenous, table) {
  variables <- lapply(list_variables(model), find_current_inputs, table, model)
  factors <- attr(model, "factors")
  inputs <- lapply(seq_along(labels(model)), function(index) {
    unlist(variables[factors[, index] > 0L])
  })
  for (index in endogenous[lengths(inputs[endogenous]) > 0L]) {
    is_dependent <- vapply(inputs, \(x) all(inputs[[index]] %in% x), NA)
    unnamed <- setdiff(which(is_dependent), endogenous)
    if (length(unnamed) > 0L) {
      left <- labels(model)[sort(c(endogenous, unnamed))]
      fail(
        "endogenous_term",
        gettextf(
          "%s is endogenous, but `instruments` does not name %s.",
          mark_code(labels(model)[index]),
          join_list(mark_code(labels(model)[unnamed]))
        ),
        gettextf(
          "A function of an endogenous variable is endogenous. Write %s on the left of `instruments`.", # nolint: line_length_linter.
          mark_code(paste(left, collapse = " + "))
        ),
        gettext(
          "Add an instrument for each term, such as the same function of an instrument." # nolint: line_length_linter.
        )
      )
    }
  }
}

# The text of the columns that `expr` reads in its own row. A lag, a lead or an
# element such as `d$x` counts as a column of its own.
find_current_inputs <- function(expr, table, terms) {
  if (is.symbol(expr)) {
    name <- as.character(expr)
    is_column <- name %in%
      names(table) ||
      length(get0(name, environment(terms))) > 1L
    return(name[is_column])
  }
  if (get_base_name(expr) %in% c("lag", "lead", "$", "[[", "[")) {
    return(deparse1(expr))
  }
  if (is.call(expr)) {
    unlist(lapply(get_call_parts(expr[-1L]), find_current_inputs, table, terms))
  }
}

check_excluded_terms <- function(side, model, endogenous) {
  response <- rownames(attr(model, "factors"))[1L]
  correlated <- c(response, list_term_variables(model)[endogenous])
  is_invalid <- function(names) {
    any(vapply(correlated, function(x) all(x %in% names), NA))
  }
  invalid <- labels(side)[vapply(list_term_variables(side), is_invalid, NA)]
  if (length(invalid) > 0L) {
    fail(
      "instruments",
      gettextf(
        "The instrument %s contains the response or an endogenous term.",
        mark_code(invalid[1L])
      ),
      gettext(
        "An instrument must be uncorrelated with the error. Remove it from the right of `instruments`." # nolint: line_length_linter.
      )
    )
  }
}

# The model's terms keep their order and coding. The excluded instruments are
# coded as in the first stage, beside the exogenous terms.
join_instrument_terms <- function(model, endogenous, side) {
  exogenous <- lapply(labels(model)[-endogenous], str2lang)
  right <- Reduce(\(a, b) call("+", a, b), c(exogenous, side[[3L]]))
  first_stage <- expand_formula(eval(call("~", right)))
  is_excluded <- !list_term_variables(first_stage) %in%
    list_term_variables(model)
  added <- attr(first_stage, "factors")[, is_excluded, drop = FALSE]
  own <- attr(model, "factors")
  is_new <- !rownames(added) %in% rownames(own)
  names <- c(rownames(own), rownames(added)[is_new])
  factors <- matrix(0L, length(names), ncol(own) + ncol(added))
  factors[seq_len(nrow(own)), seq_len(ncol(own))] <- own
  factors[match(rownames(added), names), -seq_len(ncol(own))] <- added
  labels <- apply(factors > 0L, 2L, \(x) paste(names[x], collapse = ":"))
  variables <- c(list_variables(model), list_variables(first_stage)[is_new])
  model[[3L]] <- call("+", model[[3L]], side[[3L]])
  structure(
    model,
    variables = as.call(c(quote(list), variables)),
    factors = `dimnames<-`(factors, list(names, labels)),
    term.labels = labels,
    order = as.integer(colSums(factors > 0L))
  )
}

# The environment of `terms`, with the local variables that only `formula` uses.
merge_formula_environments <- function(terms, formula) {
  env <- environment(formula) %||% emptyenv()
  names <- setdiff(all.names(formula), all.names(terms))
  names <- Filter(function(name) is_local_variable(name, env), names)
  if (identical(env, environment(terms)) || length(names) == 0L) {
    return(environment(terms))
  }
  list2env(mget(names, env, inherits = TRUE), parent = environment(terms))
}

# Refuses fixest's `y ~ w | x ~ z`, which R reads as `(y ~ w | x) ~ z`.
check_single_tilde <- function(formula) {
  inner <- formula[[2L]]
  has_parts <- get_call_name(inner) == "~" &&
    length(inner) == 3L &&
    get_call_name(inner[[3L]]) == "|"
  if (!has_parts) {
    return(invisible())
  }
  exogenous <- inner[[3L]][[2L]]
  endogenous <- inner[[3L]][[3L]]
  absorb <- NULL
  if (get_call_name(exogenous) == "|") {
    absorb <- list(absorb = call("~", exogenous[[3L]]))
    exogenous <- exogenous[[2L]]
  }
  right <- str2lang(paste(deparse1(endogenous), "+", deparse1(exogenous)))
  suggestion <- as.call(c(
    list(quote(regress), call("~", inner[[2L]], right), quote(data)),
    absorb,
    instruments = call("~", endogenous, formula[[3L]])
  ))
  fail(
    "bar",
    gettext(
      "A formula must have one `~` and no `|`. Use the argument `instruments` for instrumental variables." # nolint: line_length_linter.
    ),
    gettextf("Write %s.", mark_call(suggestion))
  )
}
