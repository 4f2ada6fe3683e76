# Checks of the evaluated variables. `data` gives the row names for errors.

# Whether the response and the offsets are numeric, and of a valid width.
check_roles <- function(evaluated, terms, data, allows_matrix = FALSE) {
  schema <- evaluated$schema
  for (index in c(1L, schema$offsets)) {
    variable <- schema$variables[[index]]
    value <- evaluated$columns[[variable$column_indices[1L]]]
    has_valid_width <- NCOL(value) == 1L ||
      (NCOL(value) > 1L && index == 1L && allows_matrix)
    if (!is_numbers(value) || !has_valid_width) {
      fail_not_numeric(variable$name, value, data)
    }
  }
  for (variable in schema$variables[-c(1L, schema$offsets)]) {
    if (is.call(variable$call) && get_call_name(variable$call) == "offset") {
      fail(
        "offset",
        gettextf(
          "R would treat %s as a predictor, not as an offset.",
          mark_code(variable$name)
        ),
        gettext("Write `offset()` without a package name.")
      )
    }
  }
  if (
    !all(schema$term_columns[[1L]]$inputs %in% c(names(data), schema$shifts))
  ) {
    check_disguised_response(terms, data)
  }
}

# A response from outside the data, such as `log(d[, 1])`, may be made of one of
# the columns that predict it.
check_disguised_response <- function(terms, data) {
  variables <- list_variables(terms)
  is_term <- vapply(variables, deparse1, "", backtick = TRUE) %in%
    attr(terms, "term.labels")
  names <- vapply(Filter(is.symbol, variables[is_term]), as.character, "")
  names <- intersect(names, names(data))
  strip <- function(x) c(unname(clean_column(x)))
  expr <- variables[[1L]]
  while (length(names) > 0L && is.language(expr)) {
    value <- try_evaluate(expr, data, environment(terms))$value
    for (name in names[is.atomic(value) && NCOL(value) == 1L]) {
      if (identical(strip(value), strip(look_up(name, data)))) {
        fail_response_repeated(name)
      }
    }
    # Functions of one argument, such as log(), are looked through.
    expr <- if (length(expr) == 2L && !any(all.vars(expr) %in% names)) {
      expr[[2L]]
    }
  }
}

fail_not_numeric <- function(name, value, data) {
  if (NCOL(value) > 1L) {
    fail(
      "matrix_response",
      gettextf("%s is a matrix of %d columns.", mark_code(name), ncol(value)),
      gettext("Use one column at a time."),
      gettext(
        "A matrix response needs data in memory, and only `lm()`'s arguments."
      )
    )
  }
  if (is_text(value)) {
    check_not_numbers(value, name, data)
  }
  fail(
    "response_type",
    gettextf(
      "%s is %s, but the response and offsets must be numbers.",
      mark_code(name),
      describe_type(restore_text(value))
    ),
    gettextf(
      "To model the proportion in one category, write `I(%s == %s)`.",
      name,
      quote_text(levels(value)[1L])
    ),
    gettext(
      "For labels that are numbers, write `as.numeric(as.character(...))`."
    )
  )
}

# Text becomes a factor only where it cannot be anything else. `counts` has, by
# term column, how often each label occurs in the fitted rows.
check_text_columns <- function(evaluated, counts, data) {
  for (index in seq_along(counts)[lengths(counts) > 0L]) {
    term_column <- evaluated$schema$term_columns[[index]]
    if (is.symbol(term_column$call) && is.character(term_column$prototype)) {
      column <- evaluated$columns[[index]]
      check_text(column, term_column$name, data, counts[[index]])
    }
  }
}

check_text <- function(column, name, data, counts) {
  # Codes with leading zeros, such as "01", are levels.
  labels <- attr(column, "levels")[counts > 0L]
  is_padded <- all(grepl("^[0-9]+$", labels, useBytes = TRUE)) &&
    any(grepl("^0.", labels, useBytes = TRUE))
  if (!is_padded) {
    check_not_numbers(column, name, data, counts)
  }
  check_text_labels(column, name, data, counts)
}

# Fails if labels with positive `counts` are blank or differ only in spelling.
check_text_labels <- function(column, name, data, counts) {
  key <- make_spelling_key(attr(column, "levels"))
  check_spelling(column, name, data, counts, key)
  is_blank <- counts > 0L & !nzchar(key)
  if (any(is_blank)) {
    fail(
      "blank_label",
      gettextf(
        "%s is blank in %s.",
        mark_code(name),
        name_cell(column, is_blank, data)
      ),
      gettext(
        "If it is missing, read the file with `na.strings = c(\"\", \"NA\")`."
      ),
      gettextf("If it is a category, write `factor(%s)`.", as_code(name))
    )
  }
}

# Rows are paired by position, so all time series must have the same times.
# `values` are those of the arguments.
check_paired_series <- function(evaluated, values) {
  series <- c(evaluated$columns, values)
  if (sum(vapply(series, is_series, NA)) > 1L) {
    names <- c(pull_field(evaluated$schema$term_columns, "name"), names(values))
    check_series_times(setNames(series, names))
  }
}
