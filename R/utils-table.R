# Tables, lists of records, and their rows.

# A data frame from a named list of columns, at a small part of the usual cost.
new_table <- function(
  columns,
  rows = NROW(columns[[1L]]),
  class = NULL,
  row_names = .set_row_names(rows)
) {
  attributes(columns) <- list(
    names = names(columns),
    row.names = row_names,
    class = c(class, "data.frame")
  )
  columns
}

# A matrix, or an object with an as.data.frame() method, as a data frame.
as_table <- function(data) {
  convertible <- is.array(data) || (is.object(data) && !is.environment(data))
  if (is.data.frame(data) || !convertible) {
    return(data)
  }
  tryCatch(as.data.frame(data), error = function(error) data)
}

# One field of each record, as a list and as a vector.
get_fields <- function(records, name) lapply(records, .subset2, name)

pull_field <- function(records, name) {
  c(lapply(records, .subset2, name), recursive = TRUE, use.names = FALSE)
}

# Some rows of a vector or matrix, with its class and parameters, but no longer
# a time series.
take_rows <- function(x, rows) {
  kept <- attributes(x)
  if (is.null(kept)) {
    return(take_elements(x, rows))
  }
  kept[c("dim", "dimnames", "names", "tsp", "index")] <- NULL
  if (inherits(x, c("ts", "zoo", "table"))) {
    kept$class <- NULL
  }
  if (is.matrix(x)) {
    x <- .subset(x, rows, seq_len(ncol(x)), drop = FALSE)
    kept[c("dim", "dimnames")] <- list(attr(x, "dim"), attr(x, "dimnames"))
  } else {
    x <- take_elements(x, rows)
  }
  attributes(x) <- kept
  x
}

# From this length, a loop on C++ threads is faster than R's own.
min_long_length <- 20000L

# `x[rows]` without dispatch. The result may lack the attributes of `x`.
take_elements <- function(x, rows) {
  is_long <- length(rows) >= min_long_length &&
    is.integer(rows) &&
    any(typeof(x) == c("double", "integer", "logical"))
  result <- if (is_long) cpp_take_elements(x, rows, get_workers())
  result %||% .subset(x, rows)
}

take_each <- function(columns, rows) lapply(columns, take_rows, rows)

take_table_rows <- function(table, rows) {
  new_table(take_each(table, rows), length(rows))
}

# Vectors or matrices one below another, with the attributes of the first.
stack_rows <- function(first, ...) {
  parts <- lapply(list(first, ...), unclass)
  stacked <- do.call(if (is.matrix(first)) rbind else c, parts)
  kept <- attributes(first)
  kept[c("dim", "dimnames", "names")] <- NULL
  attributes(stacked) <- c(attributes(stacked), kept)
  stacked
}

has_rows <- function(value, row_count) {
  is.atomic(value) && !is.null(value) && NROW(value) == row_count
}

find_any_by_row <- function(x) if (is.matrix(x)) rowSums(x) > 0 else x

get_row_labels <- function(data, rows) {
  if (is.data.frame(data)) attr(data, "row.names")[rows] else rows
}

# Each row's index as often as it counts. `purpose` names what needs them.
repeat_rows <- function(copies, purpose) {
  if (sum(copies) > 1e8) {
    fail(
      "too_many_rows",
      gettextf(
        "%s needs one row for each case, which is %s rows.",
        purpose,
        format_integer(sum(copies))
      ),
      gettext("The limit is 100 million. Use smaller frequencies.")
    )
  }
  rep.int(seq_along(copies), copies)
}

# A data frame, list, environment or NULL with more `columns`. The original is
# not modified.
add_columns <- function(data, columns) {
  if (length(columns) == 0L) {
    return(data)
  }
  if (is.environment(data)) {
    return(list2env(columns, parent = data))
  }
  result <- replace(c(unclass(data), list()), names(columns), columns)
  if (!is.data.frame(data)) {
    return(result)
  }
  new_table(result, row_names = .row_names_info(data, 0L))
}

# Which of the sets lie within the one at `index`.
are_subsets <- function(sets, index) {
  owner <- rep(seq_along(sets), lengths(sets))
  !seq_along(sets) %in% owner[!unlist(sets) %in% sets[[index]]]
}
