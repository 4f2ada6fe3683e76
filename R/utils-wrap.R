# Line breaks and spaces, in Latin and Chinese text.

# Brackets, commas and stops whose glyphs include the space around them.
opening_punctuation <- "\u300c\uff08"
closing_punctuation <- "\u3001\u3002\u300d\uff09\uff0c\uff1a\uff1b"
full_width_punctuation <-
  unlist(strsplit(c(opening_punctuation, closing_punctuation), ""))

uses_double_width_text <- function() {
  label <- gettext("Residual")
  nchar(label, "width") > nchar(label)
}

# A translation has spaces around a placeholder, for names and numbers. They are
# removed between Chinese characters or punctuation, except in quotes and code.
remove_cjk_spaces <- function(text) {
  if (!uses_double_width_text()) {
    return(text)
  }
  mark <- paste0("[", opening_punctuation, closing_punctuation, "]")
  pattern <- paste(
    "(`[^`]*`|\"(\\\\.|[^\"])*\")(*SKIP)(*FAIL)",
    sprintf("(?<=%1$s) | (?=%1$s)", mark),
    "(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])",
    sep = "|"
  )
  gsub(pattern, "", as_valid_text(text), perl = TRUE)
}

# Joins pieces into lines, breaking only between them. A space follows each
# piece, unless it ends with the control character \002 or the space would be
# next to full-width punctuation.
fill_lines <- function(pieces, indent = 2L, width = get_line_width()) {
  pieces <- as_valid_text(paste(pieces))
  is_joined <- endsWith(pieces, "\002") |
    substring(pieces, nchar(pieces)) %in% full_width_punctuation |
    c(substr(pieces[-1L], 1L, 1L), "") %in% full_width_punctuation
  gaps <- c(" ", "")[1L + is_joined]
  pieces <- substr(pieces, 1L, nchar(pieces) - endsWith(pieces, "\002"))
  # The limits of each piece, if all pieces were on one line.
  widths <- nchar(pieces, "width")
  ends <- cumsum(widths + !is_joined) - !is_joined
  starts <- ends - widths
  lines <- character()
  first <- 1L
  while (first <= length(pieces)) {
    margin <- if (first > 1L) indent else 0L
    last <- max(first, sum(ends <= starts[first] + width - margin))
    gaps[last] <- ""
    line <- paste0(pieces[first:last], gaps[first:last])
    lines <- c(lines, paste(c(strrep(" ", margin), line), collapse = ""))
    first <- last + 1L
  }
  lines
}

# The lines of some paragraphs, broken between words. Chinese has no spaces, and
# breaks between characters, except after an opening bracket or before other
# punctuation.
wrap_text <- function(text, indent = 2L, width = get_line_width()) {
  if (length(text) == 0L) {
    return(character())
  }
  break_point <- paste0(
    sprintf("(?<=[\u4e00-\u9fff%s])", closing_punctuation),
    sprintf("(?=[\u4e00-\u9fff%s[:alnum:]`])", opening_punctuation)
  )
  text <- gsub(break_point, "\002 ", as_valid_text(paste(text)), perl = TRUE)
  # A space before a group of three digits is a thousands separator.
  words <- strsplit(text, "(?<![0-9]) | (?![0-9]{3}(?![0-9]))", perl = TRUE)
  words[lengths(words) == 0L] <- ""
  unlist(lapply(words, fill_lines, indent, width), use.names = FALSE)
}
