# A database's read_sample(): see R/backend-partial.R. It stores the rows as the
# backend's `types`, and by column the `sql_types` and the dialect's `readers`.
read_sql_sample <- function(backend, columns) {
  names <- vapply(columns, quote_name, "", backend = backend)
  fetch_rows <- function(outputs, ...) {
    query <- build_select(add_aliases(outputs, "c"), backend$query, ...)
    run_query(backend, query)
  }
  types <- fetch_rows(sprintf(backend$dialect$type, names), "LIMIT 1")
  if (nrow(types) == 0L) {
    fail_empty_data()
  }
  backend$sql_types <- setNames(tolower(unlist(types)), columns)
  backend$readers <- backend$dialect$readers(backend$connection)
  extremes <- find_sql_extremes(backend, names, fetch_rows)
  # A driver may convert 64-bit integers to doubles, so they are read as text.
  exact <- names(extremes)
  names[exact] <- sprintf(backend$dialect$text, names[exact])
  rows <- setNames(fetch_rows(names, "LIMIT 100"), columns)
  for (name in exact) {
    rows[[name]] <- bit64::as.integer64(rows[[name]])
  }
  backend$types <- add_extreme_rows(rows, extremes)
  backend$types
}

# By column, the minimum and maximum of those that must be read as integer64.
# Stores as the backend's `inexact_columns` the names of those with integers
# that neither doubles nor integer64 can represent. `names` are the quoted
# columns.
find_sql_extremes <- function(backend, names, fetch_rows) {
  pattern <- "^(u?bigint|u?hugeint|numeric|decimal\\(\\d+,0\\))$"
  names <- names[grepl(pattern, backend$sql_types)]
  if (length(names) == 0L) {
    return(list())
  }
  outputs <- sprintf(c("MIN(%s)", "MAX(%s)"), rep(names, each = 2L))
  limits <- unlist(fetch_rows(sprintf(backend$dialect$text, outputs)))
  limits <- split(unname(limits), rep(names(names), each = 2L))
  is_long <- \(x) any(abs(as.double(x)) >= min_long_integer, na.rm = TRUE)
  limits <- Filter(is_long, limits)
  extremes <- list()
  for (name in names(limits)) {
    # PostgreSQL's numeric may have fractions between two integer limits.
    values <- if (
      backend$sql_types[[name]] != "numeric" &&
        requireNamespace("bit64", quietly = TRUE)
    ) {
      suppressWarnings(bit64::as.integer64(limits[[name]]))
    }
    if (identical(as.character(values), limits[[name]])) {
      extremes[[name]] <- values
    } else {
      backend$inexact_columns <- c(backend$inexact_columns, name)
    }
  }
  extremes
}

# PostgreSQL raises an error where R's arithmetic gives 0 or Inf. If `error` is
# such an error, this names the term that causes it.
check_term_ranges <- function(backend, plan, error) {
  is_range_error <- function(error) {
    grepl("(under|over)flow", conditionMessage(error))
  }
  if (!is_range_error(error)) {
    return(invisible())
  }
  fails_alone <- function(term, schema) {
    node <- try_sql(term$call, new_sql_scope(backend, schema))
    outputs <- c(o1 = sprintf("COUNT(%s)", node$sql %||% "*"))
    query <- build_select(outputs, backend$query, backend$layout$rows$where)
    tryCatch(
      # RPostgres warns that it closes the result of the query that failed.
      is.null(suppressWarnings(run_query(backend, query))),
      leastsq_error_source = is_range_error
    )
  }
  terms <- unlist(lapply(c(plan$argument_schemas, list(plan$schema)), \(x) {
    is_cause <- function(term) is.call(term$call) && fails_alone(term, x)
    pull_field(Filter(is_cause, x$term_columns), "name")
  }))
  if (length(terms) == 0L) {
    terms <- c(get_variable_names(plan$schema), names(plan$argument_schemas))
    terms <- setdiff(terms, "subset")
  }
  fail(
    "out_of_range",
    gettextf(
      "The database's arithmetic underflows or overflows in %s.",
      join_list(mark_code(terms), "or")
    ),
    gettext("Rescale the columns, or read the table with a chunk function.")
  )
}
