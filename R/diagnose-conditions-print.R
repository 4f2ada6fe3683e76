# The printed table of check_conditions().

#' @export
print.leastsq_conditions <- function(x, digits = NULL, ...) {
  cases <- attr(x, "cases")
  if (ncol(x) != 9L || nrow(x) == 0L || is.null(cases)) {
    return(NextMethod())
  }
  format_known <- function(x, format, ...) replace(format(x, ...), is.na(x), "")
  tests <- label_assumption_values(x$test)
  separator <- if (getOption("OutDec") == ",") ";" else ","
  columns <- list(
    label_assumption_values(x$condition),
    tests,
    label_assumption_values(x$verdict),
    format_known(x$statistic, format_number, resolve_digits(digits)),
    paste0(
      format_known(x$df, format_integer),
      format_known(x$df_residual, \(df) paste(separator, format_integer(df)))
    ),
    format_p(x$p_value),
    format_known(round(x$size, 3L), format_number, 3L)
  )
  names(columns) <- c(
    gettext("Assumption"),
    gettext("Test"),
    gettext("Verdict"),
    gettext("Statistic"),
    gettext("df"),
    gettext("p-value"),
    gettext("Size")
  )
  notes <- c(
    gettextf("%s: %s", tests, x$reading),
    if (cases < 30 && any(x$verdict == "ok" & !is.na(x$p_value))) {
      gettextf(
        "With n = %d, the tests may not detect large violations. See plot().",
        cases
      )
    },
    explain_sizes(x$test[!is.na(x$size)])
  )
  writeLines(c(format_table(columns, left = 3L), "", wrap_text(notes)))
  invisible(x)
}

# Lines that define the Size column for the tests with these `names`.
explain_sizes <- function(names) {
  # nolint start: line_length_linter.
  # fmt: skip
  templates <- c(
    RESET = gettext("%s: Size is the proportion of error variance that a curve removes (%s)."),
    "Lack of fit" = gettext("%s: Size is the proportion that group means remove (%s)."),
    "Breusch-Pagan" = gettext("%s: Size is the ratio of high to low residual SD (%s)."),
    "Durbin-Watson" = gettext("%s: Size is the correlation of consecutive residuals (%s)."),
    "Breusch-Godfrey" = gettext("%s: Size is the absolute partial correlation of consecutive residuals (%s)."),
    "Shapiro-Wilk" = gettext("%s: Size is max(|skewness|, |excess kurtosis| / 2) (%s)."),
    "Largest VIF" = gettext("%s: Size is the factor by which a standard error increases (%s).")
  )
  # nolint end
  min_sizes <- c(min_violation_sizes, "Largest VIF" = sqrt(max_inflation))
  templates["Jarque-Bera"] <- templates["Shapiro-Wilk"]
  names <- intersect(names, names(templates))
  if (length(names) > 0L) {
    opening <- gettext(
      "A violation is important if Size is at least the value in parentheses."
    )
    sizes <- format_number(min_sizes[names], 3L)
    c(
      "",
      opening,
      sprintf(templates[names], label_assumption_values(names), sizes)
    )
  }
}

# The displayed form of the columns `condition`, `test` and `verdict`, whose
# values are English in every language.
label_assumption_values <- function(values) {
  labels <- c(
    linearity = gettext("linearity"),
    "equal variance" = gettext("equal variance"),
    independence = gettext("independence"),
    normality = gettext("normality"),
    collinearity = gettext("collinearity"),
    "Lack of fit" = gettext("Lack of fit"),
    "Largest VIF" = gettext("Largest VIF"),
    ok = gettext("ok"),
    slight = gettext("slight"),
    doubtful = gettext("doubtful"),
    untested = gettext("untested")
  )
  translate_values(values, labels)
}
