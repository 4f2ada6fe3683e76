# Mathematics, as plain text at the console and as LaTeX in a document.

choose_markup <- function(text, latex) if (is_in_document()) latex else text

# A user's name. Special characters stand outside \text{}, the only place where
# LaTeX, MathJax and MathML agree on how to escape them.
format_math_name <- function(name) {
  if (!is_in_document()) {
    return(name)
  }
  named <- c(
    "\\" = "{\\backslash}",
    "^" = "{\\wedge}",
    "~" = "{\\sim}",
    "<" = "{<}",
    ">" = "{>}",
    "|" = "{\\vert}"
  )
  name <- gsub("[[:cntrl:]]", " ", gsub("`", "", name, fixed = TRUE))
  text <- replace_matches(name, "\\^[0-9]+|[\\\\^~<>|_%#&${}]", function(x) {
    math <- ifelse(x %in% names(named), named[x], paste0("\\", x))
    math <- ifelse(nchar(x) > 1L, sprintf("{}^{%s}", substring(x, 2L)), math)
    sprintf("}%s\\text{", math)
  })
  gsub("\\text{}", "", sprintf("\\text{%s}", text), fixed = TRUE)
}

format_math_estimate <- function(name) {
  choose_markup(name, sprintf("\\widehat{%s}", format_math_name(name)))
}

# Takes numbers that are already formatted.
format_math_number <- function(text) {
  if (!is_in_document()) {
    return(text)
  }
  latex <- gsub(",", "{,}", text, fixed = TRUE)
  latex <- sub("e[+]?(-?)0*([0-9]+)$", " \\\\times 10^{\\1\\2}", latex)
  sub("^(NA|NaN)$", "\\\\text{NA}", latex)
}

# As format_sum_terms(), of names that are already mathematics.
format_math_sum <- function(multipliers, names, digits, limit = 40L) {
  spaced <- if (is_in_document()) {
    function(size) {
      named <- nzchar(names[seq_along(size)])
      paste0(format_math_number(size), ifelse(named, "\\,", ""))
    }
  }
  pieces <- format_sum_terms(multipliers, names, digits, limit, spaced)
  if (length(pieces) > limit) {
    pieces[limit + 1L] <- format_math_name(pieces[limit + 1L])
  }
  pieces
}

# One displayed equation, broken only between its pieces.
format_math <- function(pieces) {
  if (!is_in_document()) {
    return(fill_lines(c(paste(" ", pieces[1L]), pieces[-1L]), indent = 4L))
  }
  # Approximately the visible characters, of which some 70 fit on a line.
  visible <- gsub("\\\\[[:alpha:]]+|[{}_^ ]", "", pieces)
  line <- cumsum(nchar(visible, "width") + 2L) %/% 80L
  lines <- vapply(split(pieces, line), paste, "", collapse = " ")
  if (length(lines) > 1L) {
    lines <- paste(lines, collapse = " \\\\ &\\quad ")
    lines <- sprintf("\\begin{aligned} &%s \\end{aligned}", lines)
  }
  typeset_block("", paste0("$$", lines, "$$"))
}

# An indented table, whose first column is repeated where it has to be split.
# `breaks` are the indices of the columns that should then start a block.
format_blocks <- function(columns, left = 1L, indent = "  ", breaks = NULL) {
  measure <- function(header, cells) {
    max(nchar(as_valid_text(c(header, cells)), "width"), na.rm = TRUE) + 2L
  }
  widths <- mapply(measure, replace_stats_headings(names(columns)), columns)
  limit <- choose_markup(getOption("width"), 100L) + 2L - nchar(indent)
  count <- max(2L, sum(cumsum(widths) <= limit))
  rest <- if (count < length(columns)) {
    count <- c(rev(intersect(2:count, breaks - 1L)), count)[1L]
    format_blocks(
      columns[-(2:count)],
      min(left, 1L),
      indent,
      breaks - count + 1L
    )
  }
  c(paste0(indent, format_table(utils::head(columns, count), left)), "", rest)
}

# Writes an R expression of + - * / ^ and sqrt(), with the `text` of each name.
# In a document, a division inside a fraction has a slash, to stay readable.
format_expression <- function(expr, text, is_in_fraction = FALSE) {
  if (!is.call(expr)) {
    return(
      if (is.symbol(expr)) {
        text[[as.character(expr)]]
      } else {
        format_math_number(format(expr))
      }
    )
  }
  operator <- get_call_name(expr)
  arguments <- as.list(expr)[-1L]
  is_fraction <- is_in_document() && operator == "/" && !is_in_fraction
  if (is_fraction) {
    arguments <- lapply(arguments, \(x) {
      if (get_call_name(x) == "(") x[[2L]] else x
    })
  }
  parts <- vapply(arguments, format_expression, "", text, is_fraction)
  # A negative number needs brackets after a sign, and any sum before a power.
  bracketed <- if (operator == "^") {
    c(grepl("^-|\\\\sum|[0-9]e[-+]|\\\\times", parts[1L]), FALSE)
  } else {
    seq_along(parts) > 1L & startsWith(parts, "-")
  }
  brackets <- choose_markup("(%s)", "\\left(%s\\right)")
  parts[bracketed] <- sprintf(brackets, parts[bracketed])
  template <- switch(
    operator,
    "(" = brackets,
    sqrt = choose_markup("sqrt(%s)", "\\sqrt{%s}"),
    "/" = if (is_fraction) "\\frac{%s}{%s}" else "%s / %s",
    "*" = choose_markup("%s * %s", "%s \\cdot %s"),
    "^" = choose_markup("%s^%s", "{%s}^{%s}"),
    paste("%s", operator, "%s")
  )
  do.call(sprintf, c(list(template), parts))
}
