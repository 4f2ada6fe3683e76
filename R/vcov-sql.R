# The meat of robust covariances, from a database. `e` is the residual.

express_residual <- function(layout, fit) {
  factors <- cpp_express_residual(get_solution(fit), layout$preconditioner)
  list(e = factors * (fit$statistics$residual_norm > 0))
}

whiten_gram <- function(gram, backend, fit) {
  cpp_whiten_preconditioned(
    gram,
    backend$layout$preconditioner,
    get_solution(fit)
  )
}

query_row_meat <- function(backend, plan, fit, power) {
  if (power > 0L) {
    purpose <- gettext("HC2 or HC3 in a database (unlike HC1)")
    require_capability(fit, "rows", purpose)
  }
  layout <- backend$layout
  weight <- "prec * prec * freq * e * e"
  gram <- query_gram(
    backend,
    layout,
    weight,
    express_residual(layout, fit)
  )$gram
  meat <- whiten_gram(gram, backend, fit)
  list(
    covariance = meat,
    non_estimable = find_row_directions_in_sql(backend, fit, meat)
  )
}

# Every direction of leverage 1 is in the null space of `meat`, so only the
# coordinates in that space are computed. Returns its `basis`, the `query` of
# the rows with their `coordinates` and the `extra` columns, and the SQL of a
# case's `leverage` in that space.
project_on_null_space <- function(backend, fit, meat, extra = NULL) {
  layout <- backend$layout
  basis <- matrix(cpp_find_null_space(meat, get_solution(fit)), fit$rank)
  if (ncol(basis) == 0L) {
    return(NULL)
  }
  factors <- cpp_express_directions(
    basis,
    get_solution(fit),
    layout$preconditioner
  )
  dim(factors) <- c(length(layout$part), ncol(basis))
  combinations <- split(factors, col(factors))
  coordinates <- names(combinations) <- paste0("z", seq_along(combinations))
  squares <- join_sql(paste(coordinates, "*", coordinates), " + ")
  list(
    basis = basis,
    query = build_used_query(backend, layout, combinations, extra),
    coordinates = setNames(nm = coordinates),
    leverage = paste("prec *", squares)
  )
}

find_row_directions_in_sql <- function(backend, fit, meat) {
  space <- if (cpp_is_nearly_singular(meat, get_solution(fit), get_workers())) {
    project_on_null_space(backend, fit, meat)
  }
  if (is.null(space)) {
    return(NULL)
  }
  threshold <- quote_number(backend, cpp_get_min_full_leverage())
  filter <- paste("WHERE", space$leverage, ">=", threshold)
  rows <- run_query(
    backend,
    build_select(space$coordinates, space$query, filter)
  )
  directions <- tcrossprod(space$basis, do.call(cbind, rows))
  c(directions) / rep(sqrt(colSums(directions^2)), each = fit$rank)
}

# The clusters that may have a direction of leverage 1. `ids` has the SQL of the
# columns that together identify a cluster.
query_candidate_clusters <- function(backend, fit, meat, ids, cluster_count) {
  keys <- setNames(nm = names(ids))
  filter <- NULL
  if (cluster_count <= fit$rank) {
    rows <- build_used_query(backend, backend$layout, extra = ids)
  } else {
    space <- project_on_null_space(backend, fit, meat, ids)
    rows <- space$query
    threshold <- quote_number(backend, min_candidate_leverage)
    filter <- sprintf("HAVING SUM(freq * %s) > %s", space$leverage, threshold)
  }
  if (!is.null(rows)) {
    clauses <- c(
      build_clause("GROUP BY", keys),
      filter,
      build_clause("ORDER BY", keys)
    )
    list(clusters = run_query(backend, build_select(keys, rows, clauses)))
  }
}

# As compute_cluster_gram().
query_cluster_gram <- function(backend, fit, ids, clusters, multipliers) {
  tests <- Map(\(id, x) paste(id, "=", quote_label(backend, x)), ids, clusters)
  tests <- do.call(paste, c(unname(tests), sep = " AND "))
  multiplier <- build_case(tests, quote_number(backend, c(multipliers, 0)))
  gram <- query_gram(
    backend,
    backend$layout,
    "prec * freq * multiplier",
    table_columns = c(multiplier = multiplier)
  )$gram
  whiten_gram(gram, backend, fit)
}

# The engine sums the scores by cluster, and then their cross-products.
query_cluster_meats <- function(backend, plan, fit, nodes, sets) {
  layout <- backend$layout
  width <- length(layout$part) - 1L
  if (width > max_sql_outputs) {
    fail(
      "too_many_columns",
      gettextf(
        "The model has %s columns; with clusters, a database's limit is %s.",
        format_integer(width),
        format_integer(max_sql_outputs)
      ),
      gettext("Use fewer terms, or read the table with a chunk function.")
    )
  }
  ids <- add_aliases(
    Map(translate_cluster, nodes, names(nodes), list(backend)),
    "g"
  )
  columns <- add_aliases(seq_len(width), "u")
  combinations <- lapply(seq_len(width), \(j) {
    layout$preconditioner$residuals[, j]
  })
  names(combinations) <- names(columns)
  used <- build_used_query(
    backend,
    layout,
    c(combinations, express_residual(layout, fit)),
    ids
  )
  scores <- add_aliases(
    sprintf("SUM(prec * freq * e * %s)", names(columns)),
    "s"
  )
  products <- build_products(names(scores), NULL)
  lapply(sets, function(set) {
    by <- names(ids)[match(set, names(nodes))]
    clusters <- build_select(
      c(setNames(nm = by), scores, digest = "SUM(digest)"),
      used,
      build_clause("GROUP BY", by)
    )
    counts <- sprintf("COUNT(%s)", c("*", by))
    outputs <- c(products$outputs, counts)
    sums <- query_sums(backend, clusters, NULL, outputs)$sums
    counts <- sums[-seq_along(products$outputs)]
    if (any(counts < counts[1L])) {
      name <- set[which.min(counts[-1L])]
      fail_missing_group(name, gettext("some rows"))
    }
    gram <- matrix(0, width + 1L, width + 1L)
    gram[seq_len(width), seq_len(width)] <- sums[c(products$pairs)]
    meat <- whiten_gram(gram, backend, fit)
    list(
      covariance = meat,
      count = counts[1L],
      find_candidates = function() {
        query_candidate_clusters(backend, fit, meat, ids[by], counts[1L])
      },
      compute_gram = function(...) {
        query_cluster_gram(backend, fit, ids[by], ...)
      }
    )
  })
}

# The label as text, since a double would merge long IDs. Blank text is missing.
translate_cluster <- function(node, name, backend) {
  call <- remove_relabelling(node)
  if (is.symbol(call)) {
    id <- quote_name(backend, as.character(call))
  } else {
    value <- with_term_name(as_sql(call, new_sql_scope(backend, node)), name)
    check_exact_node(value)
    id <- value$sql
    if (value$type == "number") {
      # Adding 0 turns -0 into 0.
      id <- sprintf("(%s + 0)", as_sql_non_nan(value, backend))
    }
  }
  sprintf("NULLIF(%s, '')", sprintf(backend$dialect$text, id))
}
