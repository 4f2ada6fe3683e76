# Parts of messages and notes: names, lists and counts.

mark_code <- function(x) sprintf("`%s`", gsub("^`([^`]*)`$", "\\1", x))

mark_call <- function(expr) mark_code(deparse1(expr))

quote_text <- function(x) encodeString(as.character(x), quote = "\"")

# "a, b and c", or "a, b, c, d, e and 7 more".
join_list <- function(x, last = "and", limit = 5L) {
  if (length(x) > limit + 1L) {
    x <- c(
      x[seq_len(limit)],
      gettextf("%s more", format_integer(length(x) - limit))
    )
  }
  if (length(x) < 2L) {
    return(as.character(x))
  }
  template <- if (last == "or") gettext("%s or %s") else gettext("%s and %s")
  sprintf(template, join_items(x[-length(x)]), x[length(x)])
}

# "a, b, c". Numbers with a decimal comma are separated by semicolons.
join_items <- function(x) {
  has_comma <- getOption("OutDec") == "," && any(grepl("[0-9],[0-9]", x))
  template <- if (has_comma) "%s; %s" else gettext("%s, %s")
  paste(x, collapse = sprintf(template, "", ""))
}

# "a; b; c".
join_clauses <- function(x) paste(x, collapse = gettextf("%s; %s", "", ""))

# "a (b)".
add_parenthetical <- function(text, detail) gettextf("%s (%s)", text, detail)

name_row_count <- function(n) {
  name_count(n, \(k) ngettext(k, "%s row", "%s rows"))
}

name_value_count <- function(n) {
  name_count(n, \(k) ngettext(k, "%s value", "%s values"))
}

# `get_template(k)` gives the phrase for a count of k.
name_count <- function(n, get_template) {
  sprintf(vapply(pmin(n, 1e9), get_template, ""), format_integer(n))
}

# "row 3", "rows 3 and 5".
name_rows <- function(rows) {
  sprintf(ngettext(length(rows), "row %s", "rows %s"), join_list(rows))
}

# "Did you mean ...?", or NULL if nothing is close.
suggest_match <- function(name, choices, mark = mark_code) {
  bare <- function(x) gsub("[[:space:][:punct:]]", "", x)
  distance <- utils::adist(bare(name), bare(choices), ignore.case = TRUE)[1L, ]
  minimum <- min(distance, Inf, na.rm = TRUE)
  if (minimum <= nchar(name, "width") %/% 3L + (nchar(name, "width") > 3L)) {
    close <- choices[which(distance == minimum)]
    gettextf("Did you mean %s?", join_list(mark(close), "or"))
  }
}

as_code <- function(name) deparse1(as.name(name), backtick = TRUE)
