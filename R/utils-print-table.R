# A table that prints as its `title`, its columns and its `notes`, as long as it
# has all its rows and columns. `shown` picks the columns to print. `...` may
# have, each named by column, the `headings` of label_columns() and fixed
# `decimals`; the text for `missing` values; the `translations` of text values;
# and as `breaks`, the names of the columns before which a wide table is split.
new_noted_table <- function(columns, class, title, notes, shown = TRUE, ...) {
  table <- new_table(lapply(columns, unname), class = c(class, "leastsq_noted"))
  attr(table, "print") <- list(
    title = title,
    notes = as.character(notes),
    shown = shown,
    dim = dim(table),
    ...
  )
  table
}

#' @export
print.leastsq_noted <- function(x, digits = NULL, ...) {
  style <- attr(x, "print")
  if (!identical(style$dim, dim(x))) {
    return(NextMethod())
  }
  lines <- format_columns(as.list(x)[style$shown], digits, style)
  notes <- if (length(style$notes) > 0L) c("", wrap_text(style$notes))
  writeLines(c(wrap_text(style$title), "", lines, notes))
  invisible(x)
}

# In a document, this method takes the place of print.data.frame(), so that any
# rows and columns of any table are typeset: see knit_result().
#' @export
print.leastsq_table <- function(x, ...) {
  if (ncol(x) == 0L || nrow(x) == 0L) {
    return(NextMethod())
  }
  columns <- as.list(x)
  if (is.character(attr(x, "row.names"))) {
    columns <- c(list(" " = rownames(x)), columns)
  }
  writeLines(format_columns(columns, NULL, attr(x, "print")))
  invisible(x)
}

# The lines of a table of values. `style` is that of new_noted_table().
format_columns <- function(columns, digits, style) {
  decimals <- if (is.null(digits)) style$decimals
  digits <- resolve_digits(digits)
  format_cells <- function(column, name) {
    if (is.character(column)) {
      column <- translate_values(column, style$translations)
    }
    if (!is.numeric(column)) {
      return(format(column, digits = digits))
    }
    text <- if (grepl("(^|_)p_value(_|$)|^p_bonferroni$", name)) {
      format_p(column)
    } else if (name %in% names(decimals)) {
      format_decimals(round(column, decimals[[name]]) + 0, decimals[[name]])
    } else {
      format_mixed(column, digits)
    }
    replace(text, is.na(column), style$missing %||% "NA")
  }
  cells <- Map(format_cells, columns, names(columns))
  names(cells) <- label_columns(names(cells), style$headings)
  left <- sum(cumprod(vapply(columns, is.character, NA)))
  breaks <- which(names(columns) %in% style$breaks)
  utils::head(format_blocks(cells, left, indent = "", breaks), -1L)
}
