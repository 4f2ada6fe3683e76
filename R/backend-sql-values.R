# Columns and constants as nodes (see R/backend-sql-translate.R), and nodes as
# the SQL of one type or another.

get_value_type <- function(x) {
  require_sql(is.atomic(x) && !is.matrix(x))
  if (is.character(x) || is.factor(x)) {
    return("text")
  }
  if (is_integer64(x)) {
    return("integer64")
  }
  require_sql(
    is_numbers(x) && (!is.object(x) || inherits(x, c("Date", "POSIXct")))
  )
  if (is.logical(x)) {
    "flag"
  } else if (is.object(x)) {
    class(x)[1L]
  } else {
    "number"
  }
}

translate_constant <- function(value, backend) {
  if (identical(value, NA)) {
    return(new_sql_node("NULL", "missing"))
  }
  value <- clean_input(value)
  type <- get_value_type(value)
  c(new_sql_node(quote_values(value, type, backend), type), list(value = value))
}

quote_values <- function(values, type, backend) {
  sql <- switch(
    type,
    text = quote_label(backend, as.character(values)),
    flag = as.character(values),
    integer64 = sprintf("CAST('%s' AS BIGINT)", as.character(values)),
    return(quote_number(backend, values))
  )
  replace(sql, is.na(values), "NULL")
}

translate_column <- function(name, backend) {
  values <- backend$types[[name]]
  type <- get_value_type(values)
  reader <- as.list(backend$readers)[[backend$sql_types[[name]]]] %||% "%s"
  require_sql(!is.na(reader))
  column <- sprintf(reader, quote_name(backend, name))
  dialect <- backend$dialect
  sql <- switch(
    type,
    text = sprintf(dialect$text, column),
    flag = column,
    integer64 = sprintf("CAST(%s AS BIGINT)", column),
    Date = cast_double(backend, sprintf(dialect$days, column)),
    POSIXct = cast_double(backend, sprintf(dialect$seconds, column)),
    cast_double(backend, column)
  )
  c(
    new_sql_node(sql, type),
    is_factor = is.factor(values),
    inexact_column = intersect(name, backend$inexact_columns)
  )
}

# Refuses to test a node for equality if doubles would merge its values.
check_exact_node <- function(x) {
  if (!is.null(x$inexact_column)) {
    name <- as_code(x$inexact_column)
    fail(
      "inexact_integer",
      gettextf("%s has integers that R cannot read exactly.", mark_code(name)),
      gettextf(
        "For IDs, use `dplyr::mutate(data, %1$s = as.character(%1$s))`.",
        name
      )
    )
  }
}

# A node as a double that is NULL for NaN. DuckDB expands NULLIF() in this way,
# and written out the repetition counts towards `max_column_references`.
as_sql_non_nan <- function(x, backend, times = FALSE) {
  sql <- as_sql_number(x, backend, times)
  if (x$type != "number" || isFALSE(is.na(x$value))) {
    return(sql)
  }
  sprintf(
    "CASE WHEN %1$s <> %2$s THEN %1$s END",
    sql,
    quote_number(backend, NaN)
  )
}

# A node as a double. Times are numbers only where R would take them so.
as_sql_number <- function(x, backend, times = FALSE) {
  numeric <- c("number", "integer64", "flag", "missing")
  require_sql(x$type %in% c(numeric, if (times) c("Date", "POSIXct")))
  switch(
    x$type,
    flag = cast_double(backend, sprintf("CAST(%s AS INTEGER)", x$sql)),
    integer64 = cast_double(backend, x$sql),
    missing = cast_double(backend, "NULL"),
    x$sql
  )
}

as_sql_flag <- function(x, backend) {
  if (x$type == "flag") {
    return(x$sql)
  }
  sprintf("(%s <> 0)", as_sql_non_nan(x, backend))
}

# A node as text or a double that is NULL where is.na() is TRUE.
as_sql_comparable <- function(x, backend) {
  if (x$type == "text") x$sql else as_sql_non_nan(x, backend, TRUE)
}

# A node as text or a double that keeps all values distinct, also NaN and NA.
as_sql_key <- function(x, backend) {
  check_exact_node(x)
  switch(
    x$type,
    text = x$sql,
    integer64 = sprintf(backend$dialect$text, x$sql),
    as_sql_number(x, backend, TRUE)
  )
}

fill_template <- function(template, arguments, backend) {
  template <- gsub("DIV", backend$dialect$quotient, template, fixed = TRUE)
  require_sql(length(arguments) == 1L + grepl("\\bB\\b", template))
  slots <- gregexpr("\\b[AB]\\b|\\{[^}]+\\}", template)
  values <- regmatches(template, slots)[[1L]]
  is_argument <- values %in% c("A", "B")
  numbers <- as.double(gsub("[{}]", "", values[!is_argument]))
  values[!is_argument] <- quote_number(backend, numbers)
  values[is_argument] <- arguments[match(values[is_argument], c("A", "B"))]
  regmatches(template, slots) <- list(values)
  template
}
