# The terms that add1() may add, and the test of each.

# As add.scope() after update(): the labels of the terms that `scope` adds and
# that contain no other such term.
find_addable_terms <- function(fit, formula, scope) {
  formula[[3L]] <- call("+", formula[[3L]], fill_dots(scope, formula[[3L]]))
  upper <- list(terms = expand_formula(formula))
  degree <- attr(upper$terms, "order")
  own <- match_terms(attr(fit$terms, "term.labels"), upper)
  is_new <- !seq_along(degree) %in% own
  if (!any(is_new)) {
    return(character())
  }
  uses <- attr(upper$terms, "factors") > 0L
  # A label names its variables in the order in which the terms first use them.
  uses <- uses[unique(row(uses)[uses]), is_new, drop = FALSE]
  minimal <- unname(which(colSums(crossprod(uses) == degree[is_new]) == 1L))
  vapply(minimal, \(j) paste(rownames(uses)[uses[, j]], collapse = ":"), "")
}

# For each of the `labels`, the test of adding it alone. `formula` has them all.
test_added_terms <- function(fit, formula, labels) {
  full <- unclass(extend_fit(fit, formula))
  own <- match_terms(attr(fit$terms, "term.labels"), full)
  refit_terms <- function(terms) refit(full, build_subformula(full, terms))
  recodes <- may_recode(full)
  baseline <- if (recodes) refit_terms(own) else solve_terms(full, own)
  change <- baseline$statistics$residual_norm - fit$statistics$residual_norm
  if (abs(change) > 1e-8 * fit$statistics$total_norm) {
    fail(
      "data_changed",
      gettext(
        "The model's terms now give a different fit than the stored one."
      ),
      gettext("Their variables changed after the fit. Fit the model again.")
    )
  }
  is_classical <- has_capability(fit, "classical")
  lapply(match_terms(labels, full), function(term) {
    if (is_classical && !recodes) {
      larger <- solve_terms(full, c(own, term))
      # A term that the fit has already adds no column, and so matches none.
      added <- if (term %in% own) -1L else term
      test <- test_terms(get_solution(larger), larger$assign, added)[[1L]]
    } else {
      larger <- refit_terms(c(own, term))
      if (!is_classical) {
        larger <- apply_covariance(larger, fit$covariance)
      }
      test <- compare_nested(list(fit, unclass(larger)))
    }
    test$error_df <- test$df
    test$df <- larger$rank - fit$rank
    c(test, residual_norm = larger$statistics$residual_norm)
  })
}

# Whether a factor's columns can depend on which other terms are in the model.
may_recode <- function(fit) {
  length(fit$contrasts) > 0L &&
    (!includes_intercept(fit$schema) || any(attr(fit$terms, "order") > 1L))
}

# A report on the columns of some `terms` alone, with their `assign`.
solve_terms <- function(fit, terms) {
  is_kept <- fit$assign %in% c(0L, terms)
  indices <- get_augmented_indices(fit)[is_kept]
  response <- get_response_index(fit)
  report <- cpp_solve_subset(
    get_solution(fit),
    indices,
    response,
    get_workers()
  )
  c(report, list(assign = fit$assign[is_kept]))
}
