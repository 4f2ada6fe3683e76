# Counts the rows that a database's fit drops, by cause.

# The number of rows of the query `from` that pass each of the `tests`, which is
# a list of named vectors. The result has the same shape.
query_counts <- function(backend, from, tests) {
  outputs <- sprintf("COUNT(CASE WHEN %s THEN 1 END)", unlist(tests))
  counts <- c(query_sums(backend, from, NULL, outputs, check = FALSE)$sums)
  utils::relist(counts, tests)
}

# new_row_counts() of the chosen `rows`, of which the fit has `used` some. The
# same queries count the invalid values, which are errors.
query_row_counts <- function(backend, plan, rows, used) {
  query <- build_select(rows$columns["prec"], backend$query, rows$where)
  tiny <- build_underflow_test(backend)
  tests <- list(all = "TRUE", positive = "prec > 0", tiny = tiny)
  counts <- query_counts(backend, query, tests)
  check_tiny_weights(counts, backend, plan)
  chosen <- counts$all
  if (chosen == used) {
    return(new_row_counts(chosen, used))
  }
  tests <- build_non_finite_tests(plan$schema, rows)
  tests$missing[["(weights)"]] <- "prec * freq IS NULL"
  tests$missing <- vapply(tests$missing, join_sql, "", " OR ")
  tests$incomplete <- join_sql(tests$missing, " OR ")
  tests$zero_weight <- paste("prec * freq = 0 AND NOT", tests$incomplete)
  tests$weights <- build_weight_tests(backend)
  counts <- query_counts(backend, build_chosen_query(backend, rows), tests)
  check_sql_values(counts)
  if (used + counts$incomplete + counts$zero_weight != chosen) {
    fail_changed()
  }
  new_row_counts(chosen, used, counts$incomplete, counts$missing)
}

# Where an underflow gives 0, it is negligible unless all weights are tiny.
check_tiny_weights <- function(counts, backend, plan) {
  all_tiny <- counts[["tiny"]] == counts[["positive"]]
  traps <- isTRUE(backend$dialect$traps_underflow)
  if (counts[["tiny"]] == 0 || !(all_tiny || traps)) {
    return(invisible())
  }
  weights <- plan$arguments$weights$expr
  fail(
    "weights",
    gettextf(
      "%s gives weights below 1e-100, which underflow in the database.",
      mark_call(weights)
    ),
    if (all_tiny) {
      gettextf(
        "Rescale them, as in `weights = %s`.",
        deparse1(call("*", weights, 1e100))
      )
    } else {
      gettextf(
        "To exclude their rows, write `weights = %s`.",
        deparse1(bquote(ifelse(.(weights) < 1e-100, 0, .(weights))))
      )
    }
  )
}

# As explain_non_finite_rows(): a non-finite value is `missing` by the input
# that is. Otherwise it is `undefined`, unless its term gives NA on purpose or
# its weight is 0.
build_non_finite_tests <- function(schema, rows) {
  missing <- undefined <- character()
  for (index in which(nzchar(rows$non_finite))) {
    term <- schema$term_columns[[index]]
    is_null <- sprintf("i%d IS NULL", schema$inputs[term$inputs])
    is_intended <- if (is_numbers(term$prototype) && !mentions_na(term$call)) {
      "FALSE"
    } else if (paste0("v", index) %in% names(rows$columns)) {
      sprintf("v%d IS NULL", index)
    } else {
      "TRUE"
    }
    is_computed <- paste(
      rows$non_finite[index],
      "AND NOT",
      join_sql(is_null, " OR ")
    )
    tests <- paste(
      c(rep(rows$non_finite[index], length(is_null)), is_computed),
      "AND",
      c(is_null, is_intended)
    )
    missing <- c(missing, setNames(tests, c(term$inputs, term$name)))
    test <- "%s AND NOT (%s) AND COALESCE(prec * freq <> 0, TRUE)"
    test <- sprintf(test, is_computed, is_intended)
    undefined <- c(undefined, setNames(test, term$name))
  }
  causes <- factor(names(missing), unique(names(missing)))
  list(missing = split(unname(missing), causes), undefined = undefined)
}

check_sql_values <- function(counts) {
  for (name in names(which(counts$weights > 0))) {
    fail_weights(
      name,
      gettextf(
        "The value is invalid in %s.",
        name_row_count(counts$weights[[name]])
      )
    )
  }
  undefined <- counts$undefined[counts$undefined > 0]
  if (length(undefined) > 0L) {
    fail_undefined(gettextf(
      "Values are infinite or undefined in %s.",
      name_counts(undefined)
    ))
  }
}
