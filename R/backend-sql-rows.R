# Which rows a database's fit uses: select_rows() in SQL.

# The query of the rows that `subset` chooses. Its columns are the numeric
# term columns (v1, v2, ...), the inputs (i1, ...), the categories' keys (k1,
# ...), the `prec`ision and the `freq`uency. Also gives the `categories` by
# variable, and by term column the test of whether it is `non_finite`.
translate_rows <- function(backend, plan) {
  schema <- plan$schema
  scope <- new_sql_scope(backend, schema)
  coded <- find_coded_variables(schema)
  categories <- vector("list", length(coded))
  categories[coded] <- lapply(which(coded), query_category, backend, plan)
  columns <- keys <- add_aliases(unique(pull_field(categories, "keys")), "k")
  non_finite <- character(length(schema$term_columns))
  for (index in which(coded)) {
    category <- categories[[index]]
    category$aliases <- names(keys)[match(category$keys, keys)]
    test <- build_values_test(category, which(category$missing), backend)
    non_finite[schema$variables[[index]]$column_indices] <- test
    categories[[index]] <- category
  }
  infinity <- quote_number(backend, Inf)
  for (index in unique(pull_field(
    schema$variables[!coded],
    "column_indices"
  ))) {
    term <- schema$term_columns[[index]]
    width <- NCOL(term$prototype)
    calls <- split_column_calls(term$call, schema$constants, width)
    translate <- function(call) {
      as_sql_number(as_sql(call, scope), backend, TRUE)
    }
    columns[make_value_alias(index, seq_along(calls))] <-
      with_term_name(vapply(calls, translate, ""), term$name)
    non_finite[index] <- sprintf(
      "COALESCE(ABS(v%d) >= %s, TRUE)",
      index,
      infinity
    )
  }
  inputs <- schema$inputs
  columns[paste0("i", inputs)] <- vapply(
    names(inputs),
    translate_input,
    "",
    backend
  )
  translate_argument <- function(name, convert) {
    schema <- plan$argument_schemas[[name]]
    if (!is.null(schema)) {
      term <- schema$term_columns[[1L]]
      scope <- new_sql_scope(backend, schema)
      with_term_name(convert(as_sql(term$call, scope), backend), term$name)
    }
  }
  one <- quote_number(backend, 1)
  columns["prec"] <- translate_argument("weights", as_sql_non_nan) %||% one
  columns["freq"] <- translate_argument("frequency", as_sql_non_nan) %||% one
  list(
    columns = columns,
    where = build_clause("WHERE", translate_argument("subset", as_sql_flag)),
    keys = names(keys),
    categories = categories,
    non_finite = non_finite,
    weighted = any(c("weights", "frequency") %in% names(plan$argument_schemas))
  )
}

# "v3" for term column 3, and "v3_2" for its second column if it is a matrix.
make_value_alias <- function(index, column) {
  paste0("v", index, ifelse(column > 1L, paste0("_", column), ""))
}

translate_input <- function(name, backend) {
  with_term_name(
    as_sql_comparable(translate_column(name, backend), backend),
    name
  )
}

build_chosen_query <- function(backend, rows, extra = NULL) {
  clauses <- c(rows$where, backend$dialect$fence)
  build_select(c(rows$columns, extra), backend$query, clauses)
}

build_weight_tests <- function(backend) {
  limit <- quote_number(backend, 1e100)
  floor <- fill_template(sql_functions[["floor"]], "freq", backend)
  c(
    weights = paste("prec < 0 OR prec >", limit),
    frequency = paste("freq < 0 OR freq >", limit, "OR freq <>", floor)
  )
}

# Products of weights below 1e-100 may underflow.
build_underflow_test <- function(backend) {
  sprintf("prec > 0 AND prec < %s", quote_number(backend, 1e-100))
}

build_usable_filter <- function(backend, rows) {
  tiny <- if (isTRUE(backend$dialect$traps_underflow)) {
    build_underflow_test(backend)
  }
  invalid <- c(build_weight_tests(backend), tiny)[rows$weighted]
  tests <- sprintf(
    "NOT (%s)",
    c(rows$non_finite[nzchar(rows$non_finite)], invalid)
  )
  tests <- c(tests, if (rows$weighted) "prec * freq > 0")
  build_clause("WHERE", join_sql(tests, " AND "))
}
