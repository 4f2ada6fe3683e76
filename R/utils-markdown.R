# Printed lines as Markdown: see R/knit.R.

convert_to_markdown <- function(lines) {
  lines <- lines[!grepl("^ *[-=]{3,} *$", lines)]
  is_token <- grepl("\001[0-9]+\001", lines)
  token <- ifelse(is_token, sub(".*\001([0-9]+)\001.*", "\\1", lines), "text")
  token[!nzchar(trimws(lines)) | (is_token & duplicated(token))] <- "blank"
  runs <- rle(token)
  convert <- function(kind, run) {
    switch(kind, text = escape_lines(run), document$blocks[[as.integer(kind)]])
  }
  lines <- split(lines, rep(seq_along(runs$lengths), runs$lengths))
  kept <- runs$values != "blank"
  unlist(Map(convert, runs$values[kept], lines[kept]), use.names = FALSE)
}

# Text that was aligned by spaces stays so.
escape_lines <- function(lines) {
  if (any(grepl("  ", lines, fixed = TRUE))) {
    fence <- strrep("`", max(3L, nchar(gsub("[^`]", "", lines)) + 1L))
    return(paste(c(fence, lines, fence), collapse = "\n"))
  }
  paste(typeset_numbers(escape_markdown(lines)), collapse = "\\\n")
}

format_markdown_table <- function(columns, left) {
  cells <- rbind(names(columns), do.call(cbind, lapply(columns, as.character)))
  text <- gsub("^[ \t\r\n]+|[ \t\r\n]+$", "", as_valid_text(cells), perl = TRUE)
  widths <- split(nchar(text, "width"), col(cells))
  # Spaces after a number align its decimal point, so they are preserved.
  padding <- nchar(sub("^.*[^ ]|^ +$", "", as_valid_text(cells), perl = TRUE)) *
    (col(cells) > left & row(cells) > 1L & grepl("[0-9]", text))
  cells[] <- paste0(
    typeset_relations(typeset_numbers(escape_markdown(text))),
    strrep(document$digit_space %||% "", padding)
  )
  # Pandoc shares out the page's width as the dashes do.
  rule <- strrep("-", vapply(widths, max, 1L) + 2L)
  rule <- ifelse(seq_along(rule) <= left, paste0(":", rule), paste0(rule, ":"))
  cells <- rbind(cells[1L, ], rule, cells[-1L, , drop = FALSE])
  paste("|", apply(cells, 1L, paste, collapse = " | "), "|")
}

# These two take escaped text. 4.45e-10 becomes 4.45 times a power of 10.
typeset_numbers <- function(text) {
  pattern <- "(?<![\\w.])([0-9][0-9.,]*)e(?:[+]|(-))0*([0-9]+)(?!\\w)"
  gsub(pattern, "\\1&nbsp;&times;&nbsp;10^\\2\\3^", text, perl = TRUE)
}

typeset_relations <- function(text) {
  relations <- c(neq = "!=", leq = "&#60;=", geq = "&#62;=")
  for (name in names(relations)) {
    pattern <- sprintf(" %s ", relations[[name]])
    text <- gsub(pattern, sprintf(" $\\%s$ ", name), text, fixed = TRUE)
  }
  text
}

# As character references, since R Markdown reads `\(` and `\[` as mathematics.
escape_markdown <- function(text) {
  special <- paste0(
    "[][\\\\`*_{}<>#|$^~&@\"'[:cntrl:]]|-(?=-)|[.](?=[.])|:(?=//)|",
    "^[-+:=%(](?![0-9]*[.,]?[0-9]+(e[-+][0-9]+)?$)|^[[:alnum:]]+\\K[.)](?= |$)"
  )
  replace_matches(text, special, \(x) sprintf("&#%d;", sapply(x, utf8ToInt)))
}

replace_matches <- function(text, pattern, replace) {
  text <- enc2utf8(as.character(text))
  matches <- gregexpr(pattern, text, perl = TRUE)
  for (i in which(vapply(matches, `[`, 1L, 1L) > 0L)) {
    first <- matches[[i]]
    last <- first + attr(first, "match.length") - 1L
    kept <- substring(text[i], c(1L, last + 1L), c(first - 1L, nchar(text[i])))
    replaced <- replace(substring(text[i], first, last))
    text[i] <- paste0(kept, c(replaced, ""), collapse = "")
  }
  text
}
