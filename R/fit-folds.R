# The assignment of a fit's rows to the folds of a cross-validation.

# An integer fold for each fitted row; every fold from 1 to the maximum has a
# row with weight. `folds` is a count, "loo", or a fold per fitted row or per
# row of the data. `group` is NULL, a one-sided formula or a value per row.
# A count draws from R's generator, unless each row or group is its own fold.
assign_folds <- function(fit, folds, group = NULL) {
  require_capability(fit, c("rows", "uncorrected"), gettext("Cross-validation"))
  rows <- find_counted_rows(fit)
  # A row of weight 0 is in fold 1.
  expand_codes <- function(codes) {
    count <- length(fit$residuals)
    if (length(rows) == count) codes else replace(rep(1L, count), rows, codes)
  }
  if (length(folds) > 1L) {
    expected <- gettext("NULL when `folds` has a fold per row")
    check_argument(is.null(group), group, "group", expected)
    codes <- encode_row_values(fit, folds, "folds", rows)
    expected <- gettext("a vector with 2 or more different folds")
    check_argument(max(codes) > 1L, folds, "folds", expected)
    return(expand_codes(codes))
  }
  units <- if (!is.null(group)) {
    encode_row_values(fit, read_fold_groups(fit, group), "group", rows)
  }
  unit_count <- if (is.null(units)) length(rows) else max(units)
  template <- if (is.null(units)) {
    gettext("`folds` is %s, which exceeds the number of rows, %s.")
  } else {
    gettext("`folds` is %s, which exceeds the number of groups, %s.")
  }
  fold_count <- check_fold_count(folds, unit_count, template)
  codes <- if (fold_count < unit_count) {
    cpp_draw_folds(unit_count, fold_count, draw_seed())
  } else {
    seq_len(unit_count)
  }
  expand_codes(if (is.null(units)) codes else codes[units])
}

# `template` is the message for `folds` above `unit_count`.
check_fold_count <- function(folds, unit_count, template) {
  if (identical(folds, "loo")) {
    folds <- max(unit_count, 2L)
  }
  check_argument(
    is_number(folds) && folds >= 2 && folds == trunc(folds),
    folds,
    "folds",
    gettext("an integer of 2 or more, \"loo\", or a fold for each row")
  )
  if (folds > unit_count) {
    fail(
      "too_many_folds",
      sprintf(template, format_integer(folds), format_integer(unit_count)),
      if (unit_count > 1L) gettextf("Write `folds = %d` or fewer.", unit_count)
    )
  }
  as.integer(folds)
}

# `group` as a vector. A formula gives the combinations of its variables.
read_fold_groups <- function(fit, group) {
  if (!inherits(group, "formula")) {
    return(group)
  }
  expected <- gettext("a one-sided formula such as `~ id`")
  is_valid <- length(group) == 2L && length(all.vars(group)) > 0L
  check_argument(is_valid, group, "group", expected)
  env <- environment(group)
  check_unshifted_argument(group, "group", fit)
  data <- get_fitted_columns(fit, find_free_names(group[[2L]]), env)
  values <- lapply(list_variables(stats::terms(group)), eval, data, env)
  if (length(data) == 0L) {
    # External vectors are in the data's order, which `subset` may change.
    values <- lapply(values, take_fitted_rows, fit)
  }
  Reduce(\(a, b) interaction(a, b, drop = TRUE, sep = "\r"), values)
}

# Codes from 1 for the sorted `values` on the fitted `rows`. `values` has one
# element per fitted row, or per row of the data. `name` is its argument.
encode_row_values <- function(fit, values, name, rows) {
  if (length(values) != length(fit$residuals)) {
    values <- take_fitted_rows(values, fit)
  }
  encode_values(as.integer(as_group_factor(values, name, fit))[rows])$codes
}
