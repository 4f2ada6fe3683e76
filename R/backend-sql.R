# A dbplyr table, whose engine computes the moments. Every statement is one
# SELECT, in which DBI quotes the user's names and labels.

# By class of connection: the name of the type `double`, the operator that
# divides integers (`quotient`), and templates that give a column's SQL `type`
# and the column as `text` that compares by its bytes, as `days` and as
# `seconds`. `fence` ends a subquery so that its columns are computed once a
# row. `traps_underflow` says that an underflow to 0 is an error.
#
# `readers` has, by SQL type, a template that gives a column the value that the
# driver would collect, or NA if there is none.
list_sql_dialects <- function() {
  postgres <- list(
    double = "DOUBLE PRECISION",
    quotient = "/",
    # COALESCE() replaces a domain by its base type.
    type = "CAST(PG_TYPEOF(COALESCE(%s, NULL)) AS TEXT)",
    text = "(CAST(%s AS TEXT) COLLATE \"C\")",
    days = "(%s - DATE '1970-01-01')",
    seconds = "EXTRACT(EPOCH FROM CAST(%s AS TIMESTAMPTZ))",
    fence = "OFFSET 0",
    traps_underflow = TRUE,
    # The drivers parse the server's text: 0.1 for a real, and a padded char(n).
    readers = function(connection) {
      output <- "(CASE WHEN %1$s IS NOT NULL THEN CONCAT(%1$s) END)"
      c(
        real = "CAST(%s AS TEXT)",
        character = output,
        inet = output,
        # RPostgres uses the session's time zone, as a cast does.
        "timestamp without time zone" = if (
          inherits(connection, "PostgreSQLConnection")
        ) {
          make_local_time_reader(connection)
        }
      )
    }
  )
  list(
    duckdb_connection = list(
      double = "DOUBLE",
      quotient = "//",
      type = "TYPEOF(%s)",
      text = "(CAST(%s AS VARCHAR) COLLATE \"C\")",
      days = postgres$days,
      # EPOCH() of a TIMESTAMPTZ needs the ICU extension.
      seconds = "EPOCH_US(%s) / 1e6",
      # With this option, the driver shifts times by R's time zone rules.
      readers = function(connection) {
        if (
          identical(connection@tz_out_convert, "force") &&
            connection@timezone_out != "UTC"
        ) {
          units <- c("", "_s", "_ms", "_ns", " with time zone")
          setNames(rep(NA, length(units)), paste0("timestamp", units))
        }
      }
    ),
    PostgreSQLConnection = postgres,
    PqConnection = postgres,
    spark_connection = list(
      double = "DOUBLE",
      quotient = "DIV",
      type = "TYPEOF(%s)",
      text = "CAST(%s AS STRING)",
      days = "UNIX_DATE(%s)",
      seconds = "%s",
      readers = function(connection) NULL,
      # sparklyr does not escape backslashes, and Spark expands ${...} in text.
      label = function(quote, x) {
        hex <- vapply(enc2utf8(x), \(x) paste(charToRaw(x), collapse = ""), "")
        sprintf("DECODE(UNHEX(%s), 'UTF-8')", quote(hex))
      }
    )
  )
}

# RPostgreSQL reads a timestamp in R's time zone. PostgreSQL takes a name such
# as "CET" for a fixed offset, so only the names of regions are safe.
make_local_time_reader <- function(connection) {
  zone <- Sys.getenv("TZ")
  if (!nzchar(zone)) {
    zone <- suppressWarnings(Sys.timezone())
  }
  if (!grepl("^(UTC|GMT|[[:alpha:]]+/[[:alnum:]/_+-]+)$", zone)) {
    return(NA)
  }
  sprintf("(%%s AT TIME ZONE %s)", DBI::dbQuoteString(connection, zone))
}

# The sums that one query may ask for. PostgreSQL allows 1,664 outputs.
max_sql_outputs <- 1500L

new_sql_backend <- function(table) {
  if (!inherits(table, c("tbl_sql", "tbl_spark"))) {
    return(NULL)
  }
  connection <- dbplyr::remote_con(table)
  dialects <- list_sql_dialects()
  known <- Find(\(class) inherits(connection, class), names(dialects))
  if (is.null(known)) {
    fail(
      "engine",
      gettextf(
        "The connection has class %s, but only DuckDB, PostgreSQL and Spark are supported.", # nolint: line_length_linter.
        class(connection)[1L]
      ),
      gettext(
        "Read the table with a chunk function: see `vignette(\"large-data\")`."
      )
    )
  }
  new_partial_backend(
    names = as.character(dplyr::tbl_vars(table)),
    connection = connection,
    dialect = dialects[[known]],
    query = as.character(with_decimal_point(dbplyr::sql_render(table))),
    scanned = list(),
    read_sample = read_sql_sample,
    scan_levels = scan_sql_levels,
    accumulate_moments = function(backend, plan) {
      withCallingHandlers(
        accumulate_in_sql(backend, plan),
        leastsq_error_source = \(error) check_term_ranges(backend, plan, error)
      )
    },
    read_head = read_sql_head,
    solve = solve_in_sql,
    summarize = summarize_in_sql,
    average = average_in_sql,
    kind = "sql"
  )
}

# `columns` is named by alias; `...` are the clauses after FROM.
build_select <- function(columns, from, ...) {
  paste(
    "SELECT",
    paste(columns, "AS", names(columns), collapse = ", "),
    sprintf("FROM (%s\n) t", from),
    paste(c(...), collapse = " ")
  )
}

add_aliases <- function(columns, prefix) {
  names <- sprintf("%s%d", prefix, seq_along(columns))
  setNames(as.character(unlist(columns)), names)
}

build_clause <- function(keyword, x) {
  if (length(x) > 0L) paste(keyword, paste(x, collapse = ", "))
}

# The first of the `values` whose test holds, and else the last one. With an
# `operand`, the `tests` are values to compare it with.
build_case <- function(tests, values, operand = NULL) {
  branches <- paste("WHEN", tests, "THEN", values[seq_along(tests)])
  paste(
    c("CASE", operand, branches, "ELSE", values[length(values)], "END"),
    collapse = " "
  )
}

run_query <- function(backend, query) {
  # R waits for the engine, so this is shown before it is known to take long.
  backend$queries <- sum(backend$queries, 1L)
  if (cli::is_dynamic_tty()) {
    status <- gettextf("Waiting for query %d", backend$queries)
    cli::cli_progress_message(status, current = FALSE)
  }
  result <- with_source_errors(
    {
      sent <- DBI::dbSendQuery(backend$connection, query)
      on.exit(DBI::dbClearResult(sent))
      DBI::dbFetch(sent, n = -1)
    },
    gettext("A query failed, so there is no fit.")
  )
  new_table(lapply(result, clean_column), nrow(result))
}

quote_name <- function(backend, name) {
  with_source_errors(
    as.character(DBI::dbQuoteIdentifier(backend$connection, name)),
    gettext("Quoting a column name for SQL failed, so there is no fit.")
  )
}

quote_label <- function(backend, x) {
  quote <- function(x) as.character(DBI::dbQuoteString(backend$connection, x))
  if (is.null(backend$dialect$label)) {
    quote(x)
  } else {
    backend$dialect$label(quote, x)
  }
}

# As text, since an engine may read a bare constant as a decimal or a float.
quote_number <- function(backend, x) {
  digits <- sub("Inf", "Infinity", sprintf("'%.17g'", as.double(x)))
  cast_double(backend, replace(digits, is.na(x) & !is.nan(x), "NULL"))
}

cast_double <- function(backend, x) {
  sprintf("CAST(%s AS %s)", x, backend$dialect$double)
}

# Nested in short runs, since engines limit the depth of an expression.
join_sql <- function(x, operator, empty = NULL) {
  if (length(x) > 20L) {
    x <- vapply(split(x, seq_along(x) %/% 20L), join_sql, "", operator)
    return(join_sql(x, operator))
  }
  if (length(x) == 0L) empty else sprintf("(%s)", paste(x, collapse = operator))
}
