# The queries that train terms: see R/backend-partial.R.

translate_node <- function(node, backend) {
  translate <- function() as_sql(node$call, new_sql_scope(backend, node))
  with_term_name(
    as_sql_non_nan(translate(), backend, TRUE),
    deparse1(node$call)
  )
}

summarize_in_sql <- function(backend, nodes, copies) {
  columns <- add_aliases(lapply(nodes, translate_node, backend), "v")
  outputs <- c(
    columns,
    copies = translate_node(copies %||% list(call = 1), backend)
  )
  rows <- build_select(outputs, backend$query, backend$dialect$fence)
  rows <- paste("SELECT * FROM (", rows, ") t WHERE copies > 0")
  templates <- c(
    count = "COALESCE(SUM(CASE WHEN %1$s IS NOT NULL THEN copies END), 0)",
    missing = "COALESCE(SUM(CASE WHEN %1$s IS NULL THEN copies END), 0)",
    sum = "COALESCE(SUM(%1$s * copies), 0)",
    min = "MIN(%1$s)",
    max = "MAX(%1$s)"
  )
  outputs <- sprintf(templates, rep(names(columns), each = length(templates)))
  sums <- query_sums(backend, rows, NULL, outputs, FALSE)$sums
  sums <- matrix(sums, length(templates), dimnames = list(names(templates)))
  apply(sums, 2L, as.list)
}

average_in_sql <- function(backend, plan, node) {
  rows <- translate_rows(backend, plan)
  chosen <- build_chosen_query(
    backend,
    rows,
    c(x = translate_node(node, backend))
  )
  columns <- c(x = "x", w = "prec * freq")
  used <- build_select(columns, chosen, build_usable_filter(backend, rows))
  sums <- query_sums(backend, used, NULL, c("SUM(x * w)", "SUM(w)"), FALSE)$sums
  sums[1L] / sums[2L]
}
