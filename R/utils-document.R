# The mode in which print methods give Markdown: see R/knit.R.

document <- new.env()

is_in_document <- function() !is.null(document$blocks)

# The width of a line of text. A document wraps its own.
get_line_width <- function() {
  if (is_in_document()) 10000L else getOption("width")
}

# `lines` at the console; in a document, a token for `markdown` on each of them.
typeset_block <- function(lines, markdown) {
  if (!is_in_document()) {
    return(lines)
  }
  block <- paste(markdown, collapse = "\n")
  document$blocks <- c(document$blocks, block)
  rep(sprintf("\001%d\001", length(document$blocks)), length(lines))
}

format_heading <- function(text) {
  typeset_block(text, paste0("**", escape_markdown(text), "**"))
}

# A matrix with names, as print() shows it.
format_grid <- function(x, digits = NULL) {
  if (!is_in_document()) {
    shown <- function() print(x, digits = digits, quote = FALSE, right = TRUE)
    return(utils::capture.output(shown()))
  }
  columns <- lapply(asplit(x, 2L), format, digits = digits, justify = "right")
  typeset_block(
    "",
    format_markdown_table(c(list(" " = rownames(x)), columns), left = 1L)
  )
}
