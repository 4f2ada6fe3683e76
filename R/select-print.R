# Printing the tables of best_subsets() and stepwise().

name_criteria <- function() {
  c(
    r_squared = gettext("R-squared"),
    adj_r_squared = gettext("Adjusted R-squared"),
    cp = gettext("Mallows' Cp"),
    sigma = gettext("Residual standard error"),
    aic = "AIC",
    bic = "BIC",
    press = "PRESS"
  )
}

# The columns that both tables print. R-squared is in percent, with enough
# decimals to tell a close fit from a perfect one.
format_criteria <- function(table, digits) {
  gaps <- 1 - table$r_squared
  decimals <- min(max(1, floor(-log10(gaps[which(gaps > 0)]))), 8)
  columns <- list(
    format_decimals(100 * table$r_squared, decimals),
    format_decimals(100 * table$adj_r_squared, decimals),
    Cp = ifelse(
      abs(table$cp) < 1e7 | is.na(table$cp),
      format_decimals(table$cp, 1L),
      format_number(table$cp, 3L)
    ),
    s = format_mixed(table$sigma, digits)
  )
  names(columns)[1:2] <- c(gettext("R-sq"), gettext("R-sq(adj)"))
  columns
}

#' @export
print.leastsq_subsets <- function(x, digits = NULL, ...) {
  if (!is_subsets(x)) {
    return(NextMethod())
  }
  fit <- get_searched_fit(x)
  used <- unlist(x$terms)
  labels <- intersect(attr(fit$terms, "term.labels"), used)
  rows <- split(rep(seq_along(x$terms), lengths(x$terms)), used)[labels]
  marks <- lapply(rows, replace, x = character(nrow(x)), values = "X")
  names(marks) <- remove_backticks(labels)
  digits <- resolve_digits(digits)
  figures <- c(list(paste(x$size)), format_criteria(x, digits))
  headings <- c(Size = gettext("Number of terms"))
  names(figures)[1L] <- label_columns("Size", headings)
  figures$PRESS <- if (!all(is.na(x$press))) format_mixed(x$press, digits)
  lines <- format_table(c(figures, marks), left = 0L)
  if (max(nchar(lines, "width")) > get_line_width()) {
    lines <- format_narrow_grid(figures, marks)
  }
  heading <- gettextf(
    "Best subsets for %s (n = %s; R-sq in percent)",
    fit$schema$variables[[1L]]$name,
    format_integer(count_cases(fit))
  )
  writeLines(c(wrap_text(heading), "", lines))
  invisible(x)
}

# The marks under vertically written names. Those that still do not fit
# follow in further panels, beside the sizes alone.
format_narrow_grid <- function(figures, marks) {
  left <- format_table(figures, left = 0L)
  letters <- strsplit(names(marks), "")
  widths <- vapply(letters, function(x) max(nchar(x, "width"), 1L), 1L)
  left_width <- max(nchar(left, "width")) + 1L
  available <- get_line_width() - left_width
  shown <- seq_len(max(1L, sum(cumsum(widths + 1L) <= available)))
  height <- max(lengths(letters[shown]))
  cells <- lapply(shown, function(j) {
    c(character(height - length(letters[[j]])), letters[[j]], marks[[j]])
  })
  column <- rep(shown, lengths(cells))
  columns <- unname(split(pad_text(unlist(cells), widths[column]), column))
  left <- pad_text(c(character(height - 1L), left), left_width, left = TRUE)
  c(
    sub(" +$", "", do.call(paste, c(list(left), columns)), perl = TRUE),
    if (length(marks) > length(shown)) {
      c("", format_narrow_grid(figures[1L], marks[-shown]))
    }
  )
}

format_steps_heading <- function(direction, criterion, alpha) {
  names <- replace(
    name_criteria(),
    "adj_r_squared",
    gettext("adjusted R-squared")
  )
  name <- names[criterion]
  is_whole_path <- if (direction == "forward") {
    alpha[1L] == 1
  } else {
    alpha[2L] == 0
  }
  enter <- format_number(alpha[1L], 15L)
  remove <- format_number(alpha[2L], 15L)
  switch(
    paste0(
      direction,
      if (criterion == "p") c("_p", "_path")[1L + is_whole_path]
    ),
    forward_path = gettext("Forward selection by p-value (the whole path)"),
    backward_path = gettext("Backward elimination by p-value (the whole path)"),
    both_path = ,
    both = gettextf("Stepwise selection by %s", name),
    forward = gettextf("Forward selection by %s", name),
    backward = gettextf("Backward elimination by %s", name),
    both_p = gettextf(
      "Stepwise selection by p-value (enter below %s, remove above %s)",
      enter,
      remove
    ),
    forward_p = gettextf(
      "Forward selection by p-value (enter below %s)",
      enter
    ),
    gettextf("Backward elimination by p-value (remove above %s)", remove)
  )
}

#' @export
print.leastsq_steps <- function(x, digits = NULL, ...) {
  criterion <- attr(x, "criterion")
  if (is.null(criterion) || ncol(x) != 13L) {
    return(NextMethod())
  }
  digits <- resolve_digits(digits)
  actions <- c(add = gettext("add"), remove = gettext("remove"))
  cells <- list(
    as.character(x$step),
    translate_values(x$action, actions),
    x$term,
    as.character(x$df),
    format_mixed(x$statistic, min(digits, 3L)),
    format_p(x$p_value, alpha = attr(x, "alpha"))
  )
  names(cells) <- c(
    gettext("Step"),
    gettext("Action"),
    gettext("Term"),
    gettext("df"),
    "F",
    gettext("p-value")
  )
  cells <- c(cells, format_criteria(x, digits))
  if (criterion %in% c("aic", "bic")) {
    cells$Cp <- NULL
    cells[[toupper(criterion)]] <- format_decimals(x[[criterion]], 2L)
  }
  empty <- gettext("No step was taken.")
  body <- if (nrow(x) > 0L) format_table(cells, 3L) else empty
  # A table of version 0.1.0 stores its heading.
  heading <- attr(x, "heading") %||%
    format_steps_heading(attr(x, "direction"), criterion, attr(x, "alpha"))
  writeLines(c(wrap_text(heading), "", body))
  invisible(x)
}
