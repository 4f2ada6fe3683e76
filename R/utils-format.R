# Numbers and tables as text. Widths are display widths, so any script aligns.

get_default_digits <- function() max(3L, getOption("digits") - 3L)

resolve_digits <- function(digits) {
  if (is.null(digits)) {
    return(get_default_digits())
  }
  min(check_integer(digits, "digits"), 22L)
}

# Each number as format() writes it on its own, to `digits` significant digits.
format_number <- function(x, digits = get_default_digits()) {
  format_number_sets(as_unclassed_numbers(x), digits, is_one_set = FALSE)
}

# As format(), with common decimals for all of `x` or for each number alone.
format_number_sets <- function(x, digits, is_one_set) {
  if (is.integer(x)) {
    return(sprintf("%d", x))
  }
  # The width, the decimals, and whether there is an exponent.
  sets <- if (is_one_set) list(x) else x
  info <- vapply(sets, format.info, integer(3L), max(1L, digits))
  text <- sprintf(c("%.*f", "%.*e")[1L + (info[3L, ] > 0L)], info[2L, ], x + 0)
  sub(".", getOption("OutDec"), text, fixed = TRUE)
}

# Numbers that share their decimals; NA is blank.
format_column <- function(x, digits = get_default_digits()) {
  x <- as_unclassed_numbers(x)
  replace(format_number_sets(x, digits, is_one_set = TRUE), is.na(x), "")
}

as_unclassed_numbers <- function(x) {
  if (is.double(x)) as.double(unclass(x)) else as.integer(unclass(x))
}

# Aligned decimals, unless the sizes are too different for that.
format_mixed <- function(x, digits) {
  aligned <- format_column(x, digits)
  tidy <- !any(grepl("e", aligned, fixed = TRUE)) &&
    all(nchar(aligned) <= digits + 8L)
  if (tidy) aligned else replace(format_number(x, digits), is.na(x), "")
}

format_decimals <- function(x, decimals) {
  text <- replace(sprintf("%.*f", decimals, x), is.na(x), "")
  sub(".", getOption("OutDec"), text, fixed = TRUE)
}

# Bytes that are not text, from a file in another encoding, become "<e9>".
as_valid_text <- function(x) {
  x <- enc2utf8(x)
  bad <- is.na(nchar(x, allowNA = TRUE))
  if (any(bad)) {
    x[bad] <- iconv(x[bad], "UTF-8", "UTF-8", sub = "byte")
  }
  x
}

pad_text <- function(x, width, left = FALSE) {
  space <- strrep(" ", pmax.int(0L, width - nchar(x, "width", allowNA = TRUE)))
  if (left) paste0(x, space) else paste0(space, x)
}

# Lines of a table from named character columns; the first `left` align left.
format_table <- function(columns, left = 1L) {
  names(columns) <- replace_stats_headings(names(columns))
  typeset_block(
    align_columns(columns, left),
    format_markdown_table(columns, left)
  )
}

align_columns <- function(columns, left) {
  lines <- character(max(lengths(columns)) + 1L)
  for (index in seq_along(columns)) {
    cells <- as_valid_text(paste(c(names(columns)[index], columns[[index]])))
    cells <- c(cells, character(length(lines) - length(cells)))
    cells <- pad_text(cells, max(nchar(cells, "width")), index <= left)
    lines <- paste0(lines, cells, "  ")
  }
  sub(" +$", "", lines, perl = TRUE)
}

# The pieces of "a + 2 b - c". An empty name is the constant. `number` may
# rewrite the multipliers' text.
format_sum_terms <- function(
  multipliers,
  names,
  digits = get_default_digits(),
  limit = 40L,
  number = NULL
) {
  count <- length(names)
  if (count == 0L) {
    return("0")
  }
  if (count > limit) {
    shown <- seq_len(limit)
    return(c(
      format_sum_terms(multipliers[shown], names[shown], digits, limit, number),
      name_count(count - limit, function(k) {
        ngettext(k, "+ ... (%s more term)", "+ ... (%s more terms)")
      })
    ))
  }
  size <- format_number(abs(multipliers), digits)
  named <- nzchar(names)
  implied <- named & size == "1"
  if (!is.null(number)) {
    size <- number(size)
  }
  size[implied] <- ""
  sign <- 1L + (!is.na(multipliers) & multipliers < 0)
  sign <- c(c("", "-")[sign[1L]], c("+ ", "- ")[sign[-1L]])
  paste0(sign, size, c("", " ")[1L + (named & !implied)], names)
}

# A confidence level in percent, without the sign.
format_level <- function(level) format_number(100 * level, 7L)

format_integer <- function(n) {
  text <- sprintf("%.0f", n + 0)
  if (all(nchar(text) <= 3L)) {
    return(text)
  }
  gsub("(\\d)(?=(\\d{3})+$)", "\\1 ", text, perl = TRUE)
}

# Degrees of freedom, with two decimals unless they are integers.
format_df <- function(df) {
  is_integer <- df == trunc(df) | is.na(df)
  ifelse(is_integer, format_integer(df), format_decimals(as.double(df), 2L))
}
