#' @rdname show_work
#' @export
print.leastsq_work <- function(x, digits = getOption("digits"), ...) {
  x$fit <- fit <- migrate_fit(x$fit)
  sections <- list_work_sections(fit)
  # A result of version 0.1.0 ends at the standard errors.
  sections <- sections[x$sections %||% 1:4]
  steps <- lapply(sections, function(section) section(x, digits))
  write_working(c(
    format_fit_title(fit),
    number_steps(unlist(steps, recursive = FALSE)),
    "",
    wrap_text(c(collect_notes(fit), note_cancellation(x, digits)))
  ))
  invisible(x)
}

format_worksheet <- function(work, digits) {
  fit <- work$fit
  sheet <- rbind(work$worksheet, work$totals)
  columns <- c(
    list(c(rownames(work$worksheet), gettext("Total"))),
    lapply(split(sheet, col(sheet)), format_mixed, digits)
  )
  names(columns) <- c(gettext("Row"), colnames(sheet))
  if (is_line(fit) && is_in_document()) {
    names(columns) <- sub("^2", "\u00b2", names(columns), fixed = TRUE)
  }
  if (work$skipped > 0L) {
    columns <- lapply(columns, append, "...", nrow(sheet) %/% 2L)
  }
  y <- label_response(fit)
  x <- names(work$xty)
  legend <- ngettext(
    length(x),
    "Here y denotes %s, and X has p = %d column: %s.",
    "Here y denotes %s, and X has p = %d columns: %s."
  )
  notes <- c(
    if (!is_line(fit)) {
      sprintf(legend, y, length(x), join_list(x, limit = 100L))
    } else if (y != "y" || x[2L] != "x") {
      gettextf("Here y denotes %s, and x denotes %s.", y, x[2L])
    },
    note_weights(fit),
    if (!has_capability(fit, "rows")) {
      gettext("This fit stores its totals, but not its rows.")
    },
    if (work$skipped > 0L) {
      name_count(work$skipped, function(k) {
        ngettext(
          k,
          "The totals include %s row that is not listed.",
          "The totals include %s rows that are not listed."
        )
      })
    }
  )
  c(gettext("Worksheet"), wrap_text(notes), "", format_blocks(columns))
}

note_weights <- function(fit) {
  weighted <- !has_capability(fit, "unweighted")
  repeated <- !has_capability(fit, "unit_frequency")
  if (!has_capability(fit, "rows")) {
    repeated <- !is.null(fit$call$frequency)
  }
  switch(
    weighted + 2L * repeated,
    gettext("In the sums, each row is multiplied by w, its weight."),
    gettext("In the sums, each row is multiplied by w, its frequency."),
    gettext(
      "In the sums, each row is multiplied by w, its weight times its frequency." # nolint: line_length_linter.
    )
  )
}

format_normal_equations <- function(work, digits) {
  indices <- seq_along(work$xty)
  unknowns <- format_symbol(list_coefficient_symbols(work$fit))
  right <- paste("=", format_math_number(format_number(work$xty, digits)))
  unlist(lapply(indices, function(i) {
    format_math(c(
      format_math_sum(work$xtx[i, ], unknowns, digits, 100L),
      right[i]
    ))
  }))
}

# The digits that the subtractions cancel, in the worst column.
note_cancellation <- function(work, digits) {
  sse <- deviance(work$fit)
  ratios <- c(diag(work$xtx) * diag(work$inverse), if (sse > 0) work$yty / sse)
  count <- floor(log10(max(ratios)))
  if (count > max(digits - 3L, 1L)) {
    gettextf(
      "The subtractions in these steps cancel about %d leading digits. The results are correct, but a calculation from the rounded numbers may not reproduce them. Print more `digits`, or subtract a round number from each column with large values.", # nolint: line_length_linter.
      count
    )
  }
}
