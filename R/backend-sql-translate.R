# R's expressions in SQL, with R's meaning. dbplyr's translation keeps the
# engine's: integer overflow, integer division, and log(0) as NULL or as an
# error. Here every number is a double, NULL is NA, and the rest follows IEEE.
#
# A node has `sql` and a `type`: "number", "integer64", "flag", "text",
# "missing", or the class of a time, which is stored as R's number for it.
# `scope` has the `backend`, and the `env` of the constants.

sql_comparisons <- c(
  "==" = "=",
  "!=" = "<>",
  setNames(nm = c("<", ">", "<=", ">="))
)

new_sql_node <- function(sql, type = "number") list(sql = sql, type = type)

# The node of an expression, or NULL if the engine cannot compute it.
try_sql <- function(expr, scope) {
  tryCatch(as_sql(expr, scope), leastsq_error_untranslatable = \(error) NULL)
}

require_sql <- function(ok) {
  if (!isTRUE(ok)) {
    fail("untranslatable", gettext("The expression has no translation to SQL."))
  }
}

fail_untranslatable <- function(name) {
  fail(
    "untranslatable",
    gettextf("The database cannot compute %s.", mark_code(name)),
    gettext("Add it as a column with `dplyr::mutate()`."),
    gettext("Or use the functions that `?\"leastsq-sources\"` lists.")
  )
}

as_sql <- function(expr, scope) {
  if (!any(find_free_names(expr) %in% names(scope$backend$types))) {
    value <- try_evaluate(expr, NULL, scope$env)$value
    require_sql(length(value) == 1L)
    return(translate_constant(value, scope$backend))
  }
  if (is.symbol(expr)) {
    return(translate_column(as.character(expr), scope$backend))
  }
  entry <- find_call_entry(expr, scope$env)
  name <- entry$name %||% ""
  arguments <- as.list(expr)[-1L]
  rewrite <- entry$sql_rewrite
  if (!is.null(rewrite) && length(arguments) == length(formals(rewrite))) {
    require_sql(all(names(arguments) %in% c("", names(formals(rewrite)))))
    expr <- rewrite_call(name, as.list(match.call(rewrite, expr))[-1L], scope)
    return(as_sql(expr, scope))
  }
  if (name == "ifelse") {
    arguments <- unname(as.list(match.call(ifelse, expr))[-1L])
  }
  require_sql(all(names(arguments) == ""))
  if (name == "%in%") {
    return(translate_in(as_sql(arguments[[1L]], scope), arguments[[2L]], scope))
  }
  nodes <- lapply(arguments, as_sql, scope)
  if (name %in% c("%/%", "%%")) {
    # R rounds these in a way of its own unless the divisor is an integer.
    divisor <- evaluate_in_scope(arguments[[2L]], scope)
    require_sql(is.integer(divisor) || is_exact_integer(nodes[[2L]]$value))
  }
  result <- translate_call(name, nodes, scope$backend)
  check_sql_size(result$sql, expr, scope$backend)
  result
}

# Templates repeat their arguments, so nesting multiplies the size of the SQL.
max_column_references <- 2000L

check_sql_size <- function(sql, expr, backend) {
  if (nchar(sql, "bytes") < max_column_references) {
    return(invisible())
  }
  names <- intersect(find_free_names(expr), names(backend$types))
  find_references <- function(name) gregexpr(name, sql, fixed = TRUE)[[1L]]
  counts <- lengths(lapply(quote_name(backend, names), find_references))
  if (max(counts) > max_column_references) {
    fail(
      "term_too_large",
      gettextf("%s is nested too deeply for a database.", mark_call(expr)),
      gettextf(
        "Its SQL would repeat %s more than %s times.",
        mark_code(names[which.max(counts)]),
        format_integer(max_column_references)
      ),
      gettext("Add its inner part as a column with `dplyr::mutate()`.")
    )
  }
}

rewrite_call <- function(name, arguments, scope) {
  base <- if (name == "log") evaluate_in_scope(arguments$base, scope)
  if (isTRUE(base %in% c(2, 10))) {
    return(call(paste0("log", base), arguments$x))
  }
  body <- body(term_registry[[name]]$sql_rewrite)
  body <- if (get_call_name(body) == "{") body[[2L]] else body
  do.call(substitute, list(body, arguments))
}

evaluate_in_scope <- function(expr, scope) {
  try_evaluate(expr, scope$backend$types, scope$env)$value
}

translate_call <- function(name, nodes, backend) {
  convert_nodes <- function(convert, ...) {
    vapply(nodes, convert, "", backend, ...)
  }
  new_flag <- function(...) new_sql_node(sprintf(...), "flag")
  if (name %in% c("+", "-") && length(nodes) == 1L) {
    nodes <- c(list(translate_constant(0, backend)), nodes)
  }
  if (name %in% c("==", "!=", "%%")) {
    lapply(nodes, check_exact_node)
  }
  exact <- translate_integer64_call(name, nodes, backend)
  if (!is.null(exact)) {
    return(exact)
  }
  # A constant seldom needs the guards, which repeat the other argument.
  if (name == "/" && isTRUE(nodes[[2L]]$value != 0)) {
    return(new_sql_node(join_sql(convert_nodes(as_sql_number), " / ")))
  }
  if (name == "^" && isTRUE(nodes[[2L]]$value %in% 1:99)) {
    return(new_sql_node(sprintf(
      "POWER(%s)",
      toString(convert_nodes(as_sql_number))
    )))
  }
  template <- if (nzchar(name)) term_registry[[name]][["sql"]]
  if (!is.null(template)) {
    return(new_sql_node(fill_template(
      template,
      convert_nodes(as_sql_number),
      backend
    )))
  }
  if (name %in% names(sql_comparisons)) {
    type <- get_common_type(nodes)
    require_sql(type != "text" || name %in% c("==", "!="))
    sides <- convert_nodes(as_sql_comparable)
    return(new_flag(
      "(%s %s %s)",
      sides[1L],
      sql_comparisons[[name]],
      sides[2L]
    ))
  }
  switch(
    name,
    "&" = new_flag("%s", join_sql(convert_nodes(as_sql_flag), " AND ")),
    "|" = new_flag("%s", join_sql(convert_nodes(as_sql_flag), " OR ")),
    "!" = new_flag("(NOT %s)", convert_nodes(as_sql_flag)),
    is.na = new_flag("(%s IS NULL)", convert_nodes(as_sql_comparable)),
    as.numeric = new_sql_node(convert_nodes(as_sql_number, times = TRUE)),
    ifelse = translate_ifelse(nodes[[1L]], nodes[-1L], backend),
    pmax = ,
    pmin = translate_extreme(name, nodes, backend),
    require_sql(FALSE)
  )
}

get_common_type <- function(nodes) {
  types <- setdiff(vapply(nodes, `[[`, "", "type"), "missing")
  if (length(types) == 1L) {
    return(types)
  }
  require_sql(all(types %in% c("number", "integer64", "flag")))
  "number"
}

# pmax() or pmin(). GREATEST() skips NULL, so the node keeps the `unguarded` SQL
# apart from its `null_tests`, and nested calls do not repeat them. NaN exceeds
# every number, so it propagates through GREATEST() but not through LEAST().
translate_extreme <- function(name, nodes, backend) {
  values <- vapply(nodes, \(x) x$unguarded %||% as_sql_number(x, backend), "")
  null_tests <- unique(unlist(Map(
    function(x, value) x$null_tests %||% sprintf("(%s IS NULL)", value),
    nodes,
    values
  )))
  sign <- if (name == "pmin") "(0 - %s)" else "%s"
  unguarded <- sprintf("GREATEST(%s)", toString(sprintf(sign, values)))
  unguarded <- if (length(values) == 1L) values else sprintf(sign, unguarded)
  sql <- sprintf(
    "CASE WHEN NOT %s THEN %s END",
    join_sql(null_tests, " OR "),
    unguarded
  )
  c(new_sql_node(sql), list(unguarded = unguarded, null_tests = null_tests))
}

is_exact_integer <- function(x) {
  is_integer64(x) || (is_numbers(x) && isTRUE(x == trunc(x) && abs(x) < 2^53))
}

# As operate_on_integer64(): the node of an operation on 64-bit integers, or
# NULL if it is one on doubles.
translate_integer64_call <- function(name, nodes, backend) {
  types <- vapply(nodes, `[[`, "", "type")
  is_operator <- nzchar(name) &&
    identical(term_registry[[name]]$integer64, "operand")
  if (!"integer64" %in% types || !is_operator) {
    return(NULL)
  }
  for (index in which(types != "integer64")) {
    value <- nodes[[index]]$value
    # Only for a constant is it known whether R would use 64 bits.
    require_sql(!is.null(value))
    if (types[index] != "text" && !is_exact_integer(value)) {
      return(NULL)
    }
    value <- as_exact_integer64(value, deparse1(value))
    nodes[[index]]$sql <- quote_values(value, "integer64", backend)
  }
  operands <- vapply(nodes, `[[`, "", "sql")
  if (name %in% names(sql_comparisons)) {
    operator <- sprintf(" %s ", sql_comparisons[[name]])
    return(new_sql_node(join_sql(operands, operator), "flag"))
  }
  template <- switch(
    name,
    "%%" = sql_integer_modulo,
    "%/%" = sql_integer_quotient,
    sql_functions[[name]]
  )
  new_sql_node(fill_template(template, operands, backend), "integer64")
}

translate_ifelse <- function(test, nodes, backend) {
  type <- get_common_type(nodes)
  as_is <- type %in% c("text", "flag", "integer64")
  # R's ifelse() gives a factor's codes, not its labels.
  require_sql(!any(vapply(nodes, function(x) isTRUE(x$is_factor), NA)))
  values <- lapply(nodes, \(x) if (as_is) x$sql else as_sql_number(x, backend))
  # DuckDB repeats the operand of a simple CASE, so the repetition is explicit
  # and counts towards `max_column_references`.
  sql <- sprintf(
    "CASE WHEN %1$s THEN %2$s WHEN NOT %1$s THEN %3$s END",
    as_sql_flag(test, backend),
    values[[1L]],
    values[[2L]]
  )
  new_sql_node(sql, type)
}

translate_in <- function(x, table, scope) {
  backend <- scope$backend
  require_sql(!any(find_free_names(table) %in% names(backend$types)))
  values <- clean_input(try_evaluate(table, NULL, scope$env)$value)
  type <- get_value_type(values)
  if (x$type == "integer64") {
    require_sql(type != "number" || all(values == trunc(values), na.rm = TRUE))
    values <- as.character(as_exact_integer64(values, deparse1(table)))
  } else if (!identical(values, NA)) {
    get_common_type(list(x, new_sql_node("", type)))
  }
  new_sql_node(
    build_match_test(as_sql_key(x, backend), clean_column(values), backend),
    "flag"
  )
}

# Whether a key is one of `values`. As in match(), NA and NaN are distinct.
build_match_test <- function(key, values, backend) {
  type <- if (is_numbers(values)) "number" else "text"
  is_null <- is.na(values) & !(if (type == "number") is.nan(values) else FALSE)
  known <- values[!is_null]
  tests <- c(
    if (length(known) > 0L) {
      list <- toString(quote_values(known, type, backend))
      sprintf("COALESCE(%s IN (%s), FALSE)", key, list)
    },
    if (any(is_null)) paste(key, "IS NULL")
  )
  join_sql(tests, " OR ", "FALSE")
}
