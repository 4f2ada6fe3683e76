#' @rdname leastsq-groups
#' @export
print.leastsq_groups <- function(x, digits = NULL, ...) {
  fits <- unclass(x)
  count <- length(fits$labels)
  rows <- seq_len(if (count > 12L) 6L else count)
  terms <- utils::head(seq_len(ncol(fits$coefficients)), 6L)
  format_cells <- function(x) {
    replace(format_mixed(x, resolve_digits(digits)), is.na(x), "NA")
  }
  cells <- c(
    lapply(fits$keys, \(x) {
      label_groups(list(unique(x[rows])))[match(x[rows], unique(x[rows]))]
    }),
    list(n = format_integer(nobs(x)[rows])),
    lapply(
      asplit(fits$coefficients[rows, terms, drop = FALSE], 2L),
      format_cells
    ),
    setNames(list(format_cells(sigma(x)[rows])), label_columns("sigma"))
  )
  is_cut <- length(rows) < count || length(terms) < ncol(fits$coefficients)
  notes <- c(
    if (is_cut) gettext("This is part of the table; `coef()` gives all of it."),
    collect_group_notes(fits)
  )
  writeLines(c(
    wrap_text(format_groups_title(fits)),
    "",
    format_table(cells, left = length(fits$keys)),
    if (length(notes) > 0L) c("", wrap_text(notes))
  ))
  invisible(x)
}

format_groups_title <- function(fits) {
  count <- length(fits$labels)
  sprintf(
    ngettext(
      count,
      "Separate regression in %s group: %s",
      "Separate regressions in %s groups: %s"
    ),
    format_integer(count),
    deparse_variable(fits$formula)
  )
}

collect_group_notes <- function(fits) {
  reasons <- describe_group_problems(fits, limit = 3L)
  first <- fits$outcomes[find_stored_fits(fits)[1L]][[1L]]$fit
  template <- ngettext(
    min(fits$missing_count, 1e9),
    "%s row is in no group, because `by` is missing.",
    "%s rows are in no group, because `by` is missing."
  )
  arguments <- as.list(fits$call)[
    !names(fits$call) %in% c("", "formula", "data", "by", "vcov")
  ]
  written <- sprintf(
    "%s = %s",
    names(arguments),
    vapply(arguments, deparse1, "")
  )
  c(
    if (length(written) > 0L) {
      gettextf("Each fit has %s.", join_list(mark_code(written)))
    },
    format_group_problems(fits, reasons, which(!is.na(reasons))),
    if (fits$missing_count > 0) {
      sprintf(template, format_integer(fits$missing_count))
    },
    gettextf("Standard errors and tests: %s.", format_covariance_label(first))
  )
}

#' @rdname leastsq-groups
#' @export
summary.leastsq_groups <- function(object, level = 0.95, ...) {
  fits <- unclass(object)
  check_dots(...)
  table <- tabulate_group_terms(fits, check_probability(level, "level"))
  columns <- add_group_keys(table[-1L], fits, table$group)
  new_noted_table(
    columns,
    "leastsq_group_terms",
    format_groups_title(fits),
    c(
      gettextf("The confidence level is %s%%.", format_level(level)),
      collect_group_notes(fits)
    ),
    headings = setNames(nm = setdiff(names(columns), names(table)))
  )
}

#' @rdname leastsq-groups
#' @export
plot.leastsq_groups <- function(x, parm, level = 0.95, ...) {
  fits <- unclass(x)
  check_dots(...)
  names <- colnames(fits$coefficients)
  terms <- if (missing(parm)) {
    utils::head(which(names != "(Intercept)" | length(names) == 1L), 12L)
  } else {
    match_parm(parm, names)
  }
  terms <- Filter(\(j) !all(is.na(fits$coefficients[, j])), terms)
  if (length(terms) == 0L) {
    fail(
      "nothing_to_plot",
      gettext("No group has an estimate of these coefficients."),
      gettext("Print the result to see the reasons.")
    )
  }
  table <- tabulate_group_terms(fits, check_probability(level, "level"), terms)
  with_panels(length(terms), {
    for (name in names[terms]) {
      draw_group_estimates(take_each(table, table$term == name), fits, level)
    }
  })
  invisible(new_table(add_group_keys(table[-1L], fits, table$group)))
}

# `table` has one term's rows of tabulate_group_terms().
draw_group_estimates <- function(table, fits, level) {
  is_labelled <- length(fits$labels) <= 12L
  by <- join_items(names(fits$keys))
  if (!is_labelled) {
    table <- take_each(table, order(table$estimate, na.last = NA))
  }
  x <- seq_along(table$estimate)
  limits <- c(table$conf_low, table$conf_high)
  # Among many groups, the widest intervals would flatten the others.
  if (length(x) > 50L) {
    limits <- stats::quantile(limits, c(0.02, 0.98), na.rm = TRUE)
  }
  open_panel(
    if (is_labelled) factor(fits$labels, fits$labels) else x,
    c(table$estimate, limits),
    main = table$term[1L],
    xlab = if (is_labelled) {
      by
    } else {
      gettextf("Groups of %s, sorted by estimate", by)
    },
    ylab = gettext("Estimate"),
    note = gettextf("%s%% confidence intervals", format_level(level))
  )
  draw_guide(h = 0)
  color <- plot_colors[[if (is_labelled) "data" else "sky"]]
  segments(x, table$conf_low, x, table$conf_high, col = color)
  points(
    x,
    table$estimate,
    pch = 16,
    cex = if (is_labelled) 1 else 0.5,
    col = plot_colors[["data"]]
  )
}
