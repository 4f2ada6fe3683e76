# Sentences on a degenerate or selected fit, which many results print.

describe_degeneracy <- function(fit) {
  if (fit$df.residual == 0L) {
    gettext(
      "No residual degrees of freedom: there are no standard errors or tests."
    )
  } else if (fit$statistics$total_norm == 0 && get_total_norm(fit) > 0) {
    gettext("The absorbed effects determine the response: there are no tests.")
  } else if (fit$statistics$total_norm == 0) {
    gettext(
      "The response is constant: there is nothing to explain, and no tests."
    )
  } else if (fit$statistics$residual_norm == 0) {
    gettext(
      "Exact fit: the residuals are 0 up to rounding, so there are no tests."
    )
  }
}

# A sentence for each of the first `limit` linear dependencies of the columns.
describe_relations <- function(fit, limit = 6L) {
  describe_relation <- function(relation) {
    is_used <- relation$multipliers != 0
    is_absorbed <- !has_capability(fit, "unabsorbed")
    if (is_absorbed && !any(is_used)) {
      return(gettextf(
        "Not estimated (NA), since the absorbed effects determine %s.",
        fit$schema$names[relation$column]
      ))
    }
    names <- get_equation_names(fit)[is_used]
    digits <- if (relation$rounded) 5L else 7L
    sum <- format_sum_terms(
      relation$multipliers[is_used],
      names,
      digits,
      limit = 12L
    )
    template <- if (relation$rounded) {
      gettext(
        "Not estimated (NA), since in these rows %s = %s, up to rounding."
      )
    } else if (relation$exact) {
      gettext("Not estimated (NA), since in these rows %s = %s.")
    } else {
      gettext(
        "Nearly dependent, but estimated: %s = %s, to 7 digits or more."
      )
    }
    sprintf(
      template,
      fit$schema$names[relation$column],
      paste(
        c(sum, sprintf("+ effect(%s)", fit$absorbed$labels)),
        collapse = " "
      )
    )
  }
  relations <- cpp_find_relations(get_solution(fit))
  if (length(relations) == 0L) {
    return(character())
  }
  excess <- length(relations) - limit
  c(
    vapply(utils::head(relations, limit), describe_relation, ""),
    if (excess > 0) {
      name_count(excess, function(n) {
        ngettext(
          n,
          "There is %s more column of this kind.",
          "There are %s more columns of this kind."
        )
      })
    }
  )
}

describe_selection <- function(fit) {
  unlist(lapply(.subset2(fit, "selections"), format_selection))
}

format_selection <- function(selection) {
  methods <- c(
    stepwise = gettext("stepwise"),
    forward = gettext("forward selection"),
    backward = gettext("backward elimination"),
    best_subsets = gettext("best subsets")
  )
  template <- ngettext(
    selection$count,
    "The p-values ignore the selection (%s, from %s candidate), so they are too small, and the intervals are too narrow.", # nolint: line_length_linter.
    "The p-values ignore the selection (%s, from %s candidates), so they are too small, and the intervals are too narrow." # nolint: line_length_linter.
  )
  sprintf(
    template,
    methods[[selection$method]],
    format_integer(selection$count)
  )
}
