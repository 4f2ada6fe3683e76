# The result of a test: an htest that prints in the layout of a textbook.

# `fit` is NULL for a test from published figures.
new_test <- function(method, fit, ...) {
  test <- list(..., method = method, data.name = gettext("published figures"))
  if (!is.null(fit)) {
    test$data.name <- format_formula(fit)
    test$notes <- collect_test_notes(fit, test$statistic)
  }
  structure(test, class = c("leastsq_test", "htest"))
}

collect_test_notes <- function(fit, statistic) {
  c(
    describe_degeneracy(fit),
    describe_covariance(fit, gettext("Wald test")),
    describe_selection(fit),
    if (is.na(statistic) && is.null(describe_degeneracy(fit))) {
      gettext(
        "The test cannot be computed with this covariance. It needs more clusters than equations, and no estimate may depend on a single row or cluster." # nolint: line_length_linter.
      )
    }
  )
}

new_f_test <- function(statistic, df, alpha, method, null, alternative, fit) {
  distribution <- get_f_distribution(df[1L], df[2L], is_clustered(fit))
  test <- new_test(
    method,
    fit,
    statistic = c(F = statistic),
    parameter = c(df1 = df[1L], df2 = df[2L]) + 0,
    p.value = compute_f_p_value(statistic, df[1L], fit, df[2L]),
    critical_value = compute_f_quantile(alpha, distribution, FALSE),
    alpha = alpha,
    alternative = "greater",
    null_hypothesis = null,
    alternative_hypothesis = alternative
  )
  if (isTRUE(distribution$scale < 1)) {
    template <- gettext(
      "The p-value and the critical value are from Hotelling's distribution: F * %3$s / %2$s is compared with the F distribution on %1$s and %3$s degrees of freedom." # nolint: line_length_linter.
    )
    df <- format_df(c(df, distribution$df2))
    test$distribution <- distribution
    test$notes <- c(test$notes, sprintf(template, df[1L], df[2L], df[3L]))
  }
  test
}

#' @export
print.leastsq_test <- function(x, digits = NULL, ...) {
  digits <- resolve_digits(digits)
  labels <- c("Chi-squared" = gettext("Chi-squared"))
  name <- translate_values(names(x$statistic), labels)
  level <- format_number(x$alpha, getOption("digits"))
  null <- x$null_hypothesis
  if (length(null) > 12L) {
    null <- c(null[1:10], gettextf("and %d more", length(null) - 10L))
  }
  regions <- c(two.sided = "|%s| >", less = "%s <", greater = "%s >")
  rows <- list(
    null = null,
    alternative = x$alternative_hypothesis,
    estimate = if (!is.null(x$stderr)) {
      # Enough digits to show a difference of the standard error's size.
      needed <- ceiling(log10(abs(x$estimate / x$stderr))) + 2
      needed <- max(digits, min(needed, 15)[is.finite(needed)])
      error <- format_number(x$stderr, digits)
      gettextf(
        "%s (standard error %s)",
        format_number(x$estimate, needed),
        error
      )
    },
    statistic = paste(name, "=", format_number(x$statistic, digits)),
    df = if (is.null(x$draws) && !is.null(x$parameter)) {
      join_list(format_df(x$parameter))
    },
    critical_value = if (name == "DW" && x$alternative == "two.sided") {
      limits <- format_number(x$critical_value, digits)
      gettextf("%s and %s (reject H0 outside them)", limits[1L], limits[2L])
    } else {
      gettextf(
        "%1$s (reject H0 if %2$s %1$s)",
        format_number(x$critical_value, digits),
        sprintf(regions[[x$alternative]], name)
      )
    },
    p_value = if (is.na(x$p.value)) {
      "NA"
    } else {
      format_p(x$p.value, alpha = x$alpha)
    },
    decision = if (is.na(x$p.value)) {
      gettext("none")
    } else if (x$p.value < x$alpha) {
      gettextf("reject H0 at the %s level", level)
    } else {
      gettextf("do not reject H0 at the %s level", level)
    }
  )
  labels <- c(
    gettext("H0:"),
    gettext("Ha:"),
    gettext("Estimate:"),
    gettext("Statistic:"),
    gettext("df:"),
    gettext("Critical value:"),
    gettext("p-value:"),
    gettext("Decision:")
  )
  indent <- max(nchar(labels, "width")) + 1L
  labels <- rep(labels, lengths(rows))
  labels[duplicated(labels)] <- ""
  texts <- unlist(rows, use.names = FALSE)
  format_row <- function(label, text) {
    lines <- wrap_text(text, 0L, get_line_width() - indent)
    paste0(
      pad_text(c(label, character(length(lines) - 1L)), indent, TRUE),
      lines
    )
  }
  lines <- unlist(Map(format_row, labels, texts), use.names = FALSE)
  columns <- list(" " = labels, " " = texts)
  writeLines(c(
    format_heading(x$method),
    "",
    typeset_block(lines, format_markdown_table(columns, left = 2L)),
    if (!is.null(x$coefficients)) {
      coefficients <- x$coefficients
      colnames(coefficients) <- x$regimes %||% colnames(coefficients)
      c(
        "",
        gettext("Coefficients by regime:"),
        format_grid(coefficients, digits)
      )
    },
    if (!is.null(x$table)) {
      c("", utils::capture.output(print(x$table, digits = digits)))
    },
    if (length(x$notes) > 0L) c("", wrap_text(x$notes))
  ))
  invisible(x)
}
