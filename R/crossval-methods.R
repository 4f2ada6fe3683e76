# Methods for the result of cross_validate().

#' @rdname cross_validate
#' @export
print.leastsq_validation <- function(x, digits = NULL, ...) {
  digits <- resolve_digits(digits)
  is_single <- length(x$models) == 1L
  headings <- c(
    mse = gettext("MSE"),
    std_error = "Std. Error",
    rmse = gettext("RMSE"),
    r_squared = gettext("R-squared"),
    difference = if (!is_single) gettext("Difference"),
    difference_std_error = if (!is_single) gettext("SE of diff.")
  )
  columns <- lapply(x[names(headings)], function(values) {
    unname(replace(format_mixed(values, digits), is.na(values), "NA"))
  })
  title <- if (x$kind == "test") {
    gettext("Prediction error on a test set")
  } else {
    gettext("Cross-validation")
  }
  labels <- if (is_single) x$formulas[[1L]] else x$models
  labels <- if (nchar(labels[1L], "width") > 30L && is_single) {
    x$models
  } else {
    labels
  }
  writeLines(c(
    format_heading(title),
    "",
    format_table(c(list(" " = labels), setNames(columns, headings))),
    "",
    wrap_text(describe_validation(x))
  ))
  invisible(x)
}

#' @rdname cross_validate
#' @export
summary.leastsq_validation <- function(object, ...) object

describe_validation <- function(x) {
  cases <- format_integer(x$n)
  folds <- format_integer(length(unique(x$by_fold$fold)))
  template <- switch(
    x$kind,
    folds = gettext("Cases predicted: %s, in %s folds."),
    groups = gettext("Cases predicted: %s, in %s folds of whole groups."),
    time = gettext("Cases predicted: %s, in %s folds, from earlier periods.")
  )
  c(
    switch(
      x$kind,
      test = gettextf("Cases predicted: %s.", cases),
      rows = gettextf("Cases predicted: %s, each from all the others.", cases),
      sprintf(template, cases, folds)
    ),
    if (x$is_selected && x$kind != "test") {
      gettext("The selection of terms was repeated in each fold.")
    },
    if (length(x$models) > 1L) {
      gettext(
        "Each difference is the MSE minus the smallest MSE, on the same rows."
      )
    },
    if (x$omitted_count > 0L) {
      template <- ngettext(
        x$omitted_count,
        "%s row could not be predicted, and is left out of the measures.",
        "%s rows could not be predicted, and are left out of the measures."
      )
      sprintf(template, format_integer(x$omitted_count))
    },
    describe_lacking_factors(x$lacking_factors)
  )
}

describe_lacking_factors <- function(names) {
  if (length(names) > 0L) {
    gettextf(
      "The training rows lack a level of %s.",
      join_list(mark_code(names))
    )
  }
}

#' @rdname cross_validate
#' @exportS3Method generics::tidy
tidy.leastsq_validation <- function(x, ...) {
  columns <- list(
    model = x$models,
    mse = x$mse,
    std.error = x$std_error,
    rmse = x$rmse,
    r.squared = x$r_squared,
    difference = x$difference,
    difference.std.error = x$difference_std_error,
    nobs = rep(x$n, length(x$models))
  )
  new_table(lapply(columns, unname), class = c("tbl_df", "tbl"))
}
