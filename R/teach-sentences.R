# The sentences of interpret(), from the `words` of describe_model(). Each is a
# whole template, whose placeholders are names, numbers and lists of them.

# A coefficient is a difference over the `changed` variables, within the levels
# that have a column each, at the point where every other term that contains
# those variables is 0. Returns its sentences.
explain_column <- function(fit, j, column, words) {
  members <- column$members
  variables <- words$variables[abs(members)]
  changed <- members[members > 0L]
  terms <- if (length(changed) > 0L) words$terms_with[[changed[1L]]]
  wider <- Filter(
    \(term) all(changed %in% abs(term)) && !identical(term, members),
    terms %||% fit$schema$terms
  )
  zeros <- lapply(wider, \(term) setdiff(term[term > 0L], abs(members)))
  if (any(lengths(zeros) == 0L)) {
    return(explain_unreadable(variables))
  }
  zeros <- unique(c(unlist(zeros), if (length(changed) == 0L) words$offsets))
  pick <- function(field, chosen) {
    Map(\(x, i) x[[field]][i][[1L]], variables[chosen], column$indices[chosen])
  }
  conditions <- c(
    lapply(pick("levels", members < 0L), \(x) list(equation = x)),
    get_fields(words$variables[zeros], "zero")
  )
  if (length(changed) == 0L) {
    return(explain_level(fit, j, conditions, length(zeros), words))
  }
  b <- fit$estimates[[j]]
  changes <- pick("changes", members > 0L)
  if (any(lengths(changes) == 0L, pull_field(variables, "shared"))) {
    curve <- explain_curve(b, variables[[1L]], column$indices, words)
    return(curve %||% explain_unreadable(variables))
  }
  others <- setdiff(words$predictors, c(abs(members), zeros))
  b <- b * prod(pull_field(changes, "size"))
  c(
    if (length(changes) == 1L) {
      describe_slope(b, changes[[1L]], words)
    } else {
      describe_interaction(b, changes, words)
    },
    describe_conditions(
      conditions,
      any(length(others) > 0L, pull_field(variables, "is_matrix"))
    )
  )
}

# nolint start: line_length_linter.

# Where a coefficient applies. A condition has an `equation`, or names a factor
# that is `averaged` or a variable whose columns are `zeroed`. It also names an
# input whose value is `outside` the data's range.
describe_conditions <- function(conditions, has_others = FALSE) {
  fill <- function(field, template) {
    values <- unique(pull_field(conditions, field))
    if (length(values) > 0L) sprintf(template, join_list(values, limit = 12L))
  }
  c(
    if (has_others) gettext("The other predictors are held constant."),
    fill("equation", gettext("This applies where %s.")),
    fill("averaged", gettext("This is an average over the levels of %s.")),
    fill("zeroed", gettext("Every column of %s is set to 0.")),
    fill(
      "outside",
      ngettext(
        length(unique(pull_field(conditions, "outside"))),
        "This is an extrapolation: that value of %s is outside the range of the data.",
        "This is an extrapolation: those values of %s are outside the range of the data."
      )
    )
  )
}

# Fills a template with a change's two `labels`, and then with `...`.
fill_change <- function(template, change, ...) {
  do.call(sprintf, as.list(c(template, change$labels, ...)))
}

describe_slope <- function(b, change, words) {
  response <- words$response
  is_logged <- !is.null(response$log)
  measure <- if (is_logged) {
    percent <- abs(100 * expm1(b * log(response$log)))
    c(format_percent_change(percent, words$digits), response$subject)
  } else {
    format_measure(abs(b), response, words$digits)
  }
  # fmt: skip
  templates <- switch(
    change$kind,
    increase = c(
      gettext("An increase of %1$s in %2$s is associated with an increase of %3$s in the mean of %4$s."),
      gettext("An increase of %1$s in %2$s is associated with a decrease of %3$s in the mean of %4$s."),
      gettext("An increase of %1$s in %2$s is associated with an increase of %3$s in the geometric mean of %4$s."),
      gettext("An increase of %1$s in %2$s is associated with a decrease of %3$s in the geometric mean of %4$s.")
    ),
    level = c(
      gettext("The mean of %4$s is %3$s higher for %1$s than for %2$s."),
      gettext("The mean of %4$s is %3$s lower for %1$s than for %2$s."),
      gettext("The geometric mean of %4$s is %3$s higher for %1$s than for %2$s."),
      gettext("The geometric mean of %4$s is %3$s lower for %1$s than for %2$s.")
    ),
    deviation = c(
      gettext("The mean of %4$s for %1$s is %3$s above its average over the levels of %2$s."),
      gettext("The mean of %4$s for %1$s is %3$s below its average over the levels of %2$s."),
      gettext("The geometric mean of %4$s for %1$s is %3$s above its average over the levels of %2$s."),
      gettext("The geometric mean of %4$s for %1$s is %3$s below its average over the levels of %2$s.")
    )
  )
  fill_change(templates[1L + (b < 0) + 2L * is_logged], change, measure)
}

# Each change but the last defines a difference, and the last one measures it.
describe_interaction <- function(b, changes, words) {
  # A slope that differs between groups reads better than the reverse.
  changes <- changes[order(pull_field(changes, "kind") != "increase")]
  last <- length(changes)
  measure <- format_measure(abs(b), words$linear, words$digits)
  # fmt: skip
  get_templates <- function(index) {
    switch(
      changes[[index]]$kind,
      increase = c(
        gettext("Consider the difference in the mean of %3$s for an increase of %1$s in %2$s."),
        gettext("Consider how that difference changes for an increase of %1$s in %2$s."),
        gettext("This difference is %3$s higher for each increase of %1$s in %2$s."),
        gettext("This difference is %3$s lower for each increase of %1$s in %2$s.")
      ),
      level = c(
        gettext("Consider the difference in the mean of %3$s for %1$s compared with %2$s."),
        gettext("Consider how that difference changes for %1$s compared with %2$s."),
        gettext("This difference is %3$s higher for %1$s than for %2$s."),
        gettext("This difference is %3$s lower for %1$s than for %2$s.")
      ),
      deviation = c(
        gettext("Consider the difference in the mean of %3$s for %1$s compared with the average over the levels of %2$s."),
        gettext("Consider how that difference changes for %1$s compared with the average over the levels of %2$s."),
        gettext("For %1$s, this difference is %3$s above its average over the levels of %2$s."),
        gettext("For %1$s, this difference is %3$s below its average over the levels of %2$s.")
      )
    )
  }
  fill <- \(i, role, ...) fill_change(get_templates(i)[role], changes[[i]], ...)
  c(
    fill(1L, 1L, measure[2L]),
    vapply(seq_len(last)[-c(1L, last)], fill, "", 2L),
    fill(last, 3L + (b < 0), measure[1L])
  )
}

# `zero_count` of the `conditions` are variables whose columns are 0.
explain_level <- function(fit, j, conditions, zero_count, words) {
  response <- words$response
  b <- fit$estimates[[j]]
  if (is.null(response$log)) {
    template <- gettext("The mean of %2$s is estimated at %1$s.")
  } else {
    template <- gettext("The geometric mean of %2$s is estimated at %1$s.")
    b <- response$log^b
  }
  measure <- format_measure(b, response, words$digits)
  # This coefficient is a prediction, so its unscaled variance is a leverage.
  max_leverage <- get_sample_region(fit)$leverage
  is_remote <- isTRUE(get_unscaled_variance(fit, j) > max_leverage * (1 + 1e-8))
  # Without the rows, only each column's own range is known, if that.
  has_ranges <- all(is.finite(get_sample_region(fit)$ranges))
  is_unknown <- !isTRUE(is.finite(max_leverage)) && zero_count > has_ranges
  caveat <- if (is_remote) {
    gettext("This is an extrapolation: no case in the data is near this point.")
  } else if (any(is_unknown, pull_field(conditions, "formal"))) {
    gettext(
      "This is an extrapolation if no case in the data is near this point."
    )
  }
  c(
    sprintf(template, measure[1L], measure[2L]),
    describe_conditions(conditions),
    if (is.null(pull_field(conditions, "outside"))) caveat
  )
}

# The sentences for a power in a polynomial that is in no interaction, or NULL.
explain_curve <- function(b, variable, index, words) {
  family <- variable$family
  terms <- do.call(c, words$terms_with[family])
  if (is.null(family) || any(lengths(terms) > 1L, variable$powers[index] > 2)) {
    return(NULL)
  }
  base <- variable$base
  fill <- function(template, size, ...) {
    size <- format_number(size, words$digits)
    sprintf(template, words$linear$subject, base$name, size, ...)
  }
  has_others <- !all(words$predictors %in% family)
  if (variable$powers[index] == 1L) {
    return(c(
      fill(
        gettext("The slope of mean %s with respect to %s is %s."),
        b * base$rate
      ),
      describe_conditions(list(base$zero), has_others),
      gettext(
        "The slope is different at other values, because the fit is a curve."
      )
    ))
  }
  bend <- c(
    gettext("The curve is convex (it bends upward)."),
    gettext("The curve is concave (it bends downward).")
  )
  if (max(pull_field(words$variables[family], "powers")) == 2L) {
    size <- abs(2 * b * base$rate * base$size)
    # fmt: skip
    templates <- c(
      gettext("The slope of the mean of %s on %s increases by %s for each increase of %s in %s."),
      gettext("The slope of the mean of %s on %s decreases by %s for each increase of %s in %s.")
    )
    change <- fill(templates, size, base$labels[1L], base$labels[2L])
    conditions <- NULL
  } else {
    templates <- c(
      gettext(
        "The slope of the mean of %s on %s increases at a rate of %s per unit."
      ),
      gettext(
        "The slope of the mean of %s on %s decreases at a rate of %s per unit."
      )
    )
    change <- fill(templates, abs(2 * b * base$rate^2))
    conditions <- list(base$zero)
  }
  direction <- 1L + (b < 0)
  c(
    bend[direction],
    change[direction],
    describe_conditions(conditions, has_others)
  )
}

explain_unreadable <- function(variables) {
  gettextf(
    "This coefficient cannot be interpreted separately. Together with other coefficients, it describes how the response varies with %s. Plot the fit, or compare predictions.",
    join_list(unique(pull_field(variables, "inputs")))
  )
}

# nolint end
