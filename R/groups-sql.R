# The groups of a database table, as a source: see R/groups-memory.R.

split_sql_rows <- function(backend, data, by) {
  nodes <- get_key_nodes(by, backend)
  backend$read_sample(backend, names(nodes))
  scope <- list(backend = backend, env = baseenv())
  sql <- vapply(
    names(nodes),
    \(x) with_term_name(translate_keys(as.name(x), scope), x),
    ""
  )
  distinct <- query_distinct(backend, unname(sql), names(nodes)) %||%
    fail(
      "too_many_groups",
      gettextf(
        "`by` has over %s groups, which is the limit for a database.",
        format_integer(max_columns)
      ),
      gettext(
        "Read the table with a chunk function, or use `dplyr::collect()`."
      )
    )
  groups <- encode_groups(distinct$rows)
  build_test <- function(rows) {
    build_values_test(
      list(aliases = sql, values = distinct$keys),
      rows,
      backend
    )
  }
  missing_count <- 0
  if (groups$missing_count > 0) {
    where <- build_clause("WHERE", build_test(which(is.na(groups$codes))))
    missing_count <- run_query(
      backend,
      build_select(c(n = "COUNT(*)"), backend$query, where)
    )[[1L]]
  }
  list(
    keys = groups$keys,
    missing_count = missing_count,
    by = nodes,
    map = function(indices, visit) {
      lapply(groups$rows[indices], function(row) {
        condition <- dbplyr::sql(build_test(row))
        visit(dplyr::filter(dplyr::ungroup(data), !!condition))
      })
    }
  )
}
