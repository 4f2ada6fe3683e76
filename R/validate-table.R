# Checks of the table as a whole.

# A correlation or covariance matrix would be fitted as if its rows were cases.
check_not_symmetric <- function(data) {
  if (!is.data.frame(data) || .row_names_info(data, 2L) > length(data)) {
    return(invisible())
  }
  columns <- unclass(data)[vapply(data, is.numeric, NA)]
  columns <- columns[lengths(columns) == nrow(data)]
  if (length(columns) < 2L || length(columns) != nrow(data)) {
    return(invisible())
  }
  values <- vapply(columns, as.double, numeric(nrow(data)))
  symmetric <- abs(values - t(values)) <= 1e-8 * abs(values)
  labelled <- nrow(data) > 2L ||
    identical(rownames(data), names(columns)) ||
    all(diag(values) == 1)
  if (isTRUE(all(labelled, diag(values) > 0)) && all(symmetric, na.rm = TRUE)) {
    fail(
      "symmetric_data",
      gettext(
        "`data` is a symmetric matrix, such as correlations or covariances."
      ),
      gettext("Its rows are not cases. Give it with the number of cases, `n`:"),
      sprintf(
        "`as_summary_data(n, %s = data)`",
        if (all(abs(diag(values) - 1) < 1e-8)) "correlations" else "covariances"
      )
    )
  }
}

# dplyr's verbs work by group, so a user may expect a fit for each.
note_pooled_groups <- function(data, formulas) {
  if (!inherits(data, c("grouped_df", "tbl_lazy", "arrow_dplyr_query"))) {
    return(invisible())
  }
  groups <- setdiff(dplyr::group_vars(data), all.vars(as.expression(formulas)))
  if (length(groups) > 0L) {
    inform(
      "pooled_groups",
      gettextf(
        "`data` is grouped by %s, but this is one fit to all its rows.",
        join_list(mark_code(groups))
      ),
      gettext("For a fit in each group, use `regress_groups()`."),
      gettext("To remove this message, use `dplyr::ungroup(data)`.")
    )
  }
}

# In a table of several units, diff(x) would cross from one unit into the next.
# With a time index, only the arguments' other functions follow the row order.
check_panel_terms <- function(spec, data, has_index) {
  if (!inherits(data, c("pdata.frame", "grouped_df"))) {
    return(invisible())
  }
  env <- environment(spec$terms)
  for (expr in list_variables(spec$terms)[!has_index]) {
    check_panel_expression(expr, env, data)
  }
  # A subset of row indices follows the row order by design.
  is_checked <- \(x) is.null(x$value) && !(has_index && has_shift_call(x$expr))
  for (argument in Filter(is_checked, spec$arguments)) {
    if (
      !is.numeric(evaluate_row_argument(argument, data)) ||
        argument$name != "subset"
    ) {
      check_panel_expression(argument$expr, argument$env, data)
    }
  }
}

check_panel_expression <- function(expr, env, data) {
  values <- lapply(setNames(nm = find_free_names(expr)), look_up, data, env)
  columns <- lapply(Filter(\(x) NROW(x) == nrow(data), values), clean_input)
  columns <- Filter(\(x) is.atomic(x) && !inherits(x, "pseries"), columns)
  # plm's own series lag within units, except under dplyr's lag().
  has_lag <- function(expr) {
    if (get_base_name(expr) == "lag") {
      home <- environment(find_function(expr[[1L]], env) %||% lag)
      return(length(columns) > 0L || environmentName(home) == "dplyr")
    }
    is.call(expr) && any(vapply(get_call_parts(expr), has_lag, NA))
  }
  if (
    has_lag(expr) || (is.call(expr) && depends_on_row_order(expr, columns, env))
  ) {
    fail(
      "panel",
      gettextf(
        "%s depends on the row order, so it would mix the units of `data`.",
        mark_call(expr)
      ),
      gettext(
        "Use `lag()` or `diff()`, with `time = ~ year, panel = ~ id`."
      ),
      gettext("Or compute it as a column first.")
    )
  }
}
