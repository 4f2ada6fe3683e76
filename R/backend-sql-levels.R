# A category is a function of its keys, the largest parts of its expression that
# the engine can compute. The engine groups by those, and R finds each group's
# label from one of its rows, so any function may make a factor.

translate_keys <- function(expr, scope) {
  backend <- scope$backend
  if (!any(find_free_names(expr) %in% names(backend$types))) {
    return(NULL)
  }
  result <- try_sql(expr, scope) %||% translate_interval(expr, scope)
  if (!is.null(result)) {
    return(as_sql_key(result, backend))
  }
  require_sql(is.call(expr))
  unique(unlist(lapply(get_call_parts(expr[-1L]), translate_keys, scope)))
}

# For cut(): a number that tells apart the breaks and the spaces between them.
translate_interval <- function(expr, scope) {
  if (!identical(find_call_entry(expr, scope$env)$name, "cut")) {
    return(NULL)
  }
  expr <- match.call(cut.default, expr)
  breaks <- try_evaluate(expr$breaks, NULL, scope$env)$value
  x <- try_sql(expr$x, scope)
  if (is.numeric(breaks) && length(breaks) > 1L && !is.null(x)) {
    x <- as_sql_comparable(x, scope$backend)
    breaks <- quote_number(scope$backend, rep(sort(breaks, TRUE), each = 2L))
    tests <- paste(x, c(paste(c(">", "="), breaks), "IS NOT NULL"))
    case <- build_case(tests, c(seq_along(tests), "NULL"))
    new_sql_node(cast_double(scope$backend, case))
  }
}

# The distinct values of the `keys`, and as `rows` the inputs of a row with
# each; NULL if there are more than a model can use.
query_distinct <- function(backend, keys, inputs) {
  values <- lapply(inputs, function(name) {
    column <- translate_column(name, backend)
    column$inexact_column <- NULL # The keys decide which rows are distinct.
    as_sql_key(column, backend)
  })
  columns <- c(add_aliases(keys, "k"), add_aliases(values, "c"))
  query <- build_select(columns, backend$query)
  aliases <- setNames(nm = names(columns))
  query <- if (all(values %in% keys)) {
    build_select(aliases, query, build_clause("GROUP BY", aliases))
  } else {
    by <- toString(aliases[seq_along(keys)])
    row_number <- sprintf(
      "ROW_NUMBER() OVER (PARTITION BY %s ORDER BY %s)",
      by,
      by
    )
    query <- build_select(c(aliases, row_index = row_number), query)
    build_select(aliases, query, "WHERE row_index = 1")
  }
  # One fit must see the same representative rows each time that it asks.
  result <- backend$scanned[[query]] %||%
    run_query(backend, paste(query, "LIMIT", max_columns + 1L))
  backend$scanned[[query]] <- result
  if (nrow(result) %in% seq_len(max_columns)) {
    rows <- Map(restore_type, result[-seq_along(keys)], backend$types[inputs])
    names(rows) <- inputs
    list(keys = result[seq_along(keys)], rows = new_table(rows))
  }
}

# Undoes as_sql_key().
restore_type <- function(x, example) {
  if (is_integer64(example)) {
    return(bit64::as.integer64(as.character(x)))
  }
  if (!is_numbers(example)) {
    return(as.character(x))
  }
  storage.mode(x) <- storage.mode(example)
  attributes(x) <- attributes(take_rows(example, integer()))
  x
}

scan_sql_levels <- function(backend, keys) {
  result <- lapply(keys, function(key) {
    sql <- tryCatch(
      translate_keys(key$expr, list(backend = backend, env = key$env)),
      leastsq_error_untranslatable = function(error) NULL
    )
    if (!is.null(sql)) query_distinct(backend, sql, key$inputs)$rows
  })
  unique(result[lengths(result) > 0L])
}

# For the category that is variable `index`: its `keys` in SQL, their distinct
# `values`, and the `labels` and `missing`-ness of those.
query_category <- function(index, backend, plan) {
  schema <- plan$evaluated$schema
  column_index <- schema$variables[[index]]$column_indices
  origin <- schema$term_columns[[column_index]]
  scope <- new_sql_scope(backend, schema)
  flag <- try_sql(origin$call, scope)
  if (identical(flag$type, "flag")) {
    return(list(
      keys = as_sql_comparable(flag, backend),
      values = data.frame(key = c(0, 1, NA)),
      labels = c("FALSE", "TRUE", NA),
      missing = c(FALSE, FALSE, TRUE)
    ))
  }
  keys <- with_term_name(translate_keys(origin$call, scope), origin$name)
  result <- query_distinct(backend, keys, origin$inputs) %||%
    fail(
      "too_many_columns",
      gettextf(
        "%s is computed from more than %s distinct values.",
        mark_code(origin$name),
        format_integer(max_columns)
      ),
      gettext("If it is an ID, remove it from the model."),
      gettext(
        "If it has few levels, add it as a column with `dplyr::mutate()`."
      )
    )
  column <- apply_schema(schema, result$rows, index, "data")$columns[[
    column_index
  ]]
  list(
    keys = keys,
    values = result$keys,
    labels = as.character(column),
    missing = is.na(unclass(column))
  )
}

with_term_name <- function(value, name) {
  tryCatch(
    value,
    leastsq_error_untranslatable = function(error) fail_untranslatable(name)
  )
}

# Whether a category's keys have one of some `rows` of its values.
build_values_test <- function(category, rows, backend) {
  match_rows <- function(rows) {
    values <- take_each(category$values, rows)
    tests <- mapply(build_match_test, category$aliases, values, list(backend))
    join_sql(tests, " AND ")
  }
  if (length(category$aliases) == 1L) {
    return(match_rows(rows))
  }
  join_sql(vapply(rows, match_rows, ""), " OR ", "FALSE")
}

# A category's level numbers, counted from 0.
build_level_codes <- function(category, levels, backend) {
  test_level <- function(level) {
    build_values_test(category, which(category$labels %in% level), backend)
  }
  tests <- vapply(levels[-1L], test_level, "")
  build_case(tests, c(seq_along(tests), 0L))
}

# `x` is a schema or a node.
new_sql_scope <- function(backend, x) {
  list(backend = backend, env = new_term_environment(x$constants))
}
