#' Fit a regression in each group
#'
#' Fits the same model to each group of rows. Each group's result is that of
#' [regress()] on that group alone.
#'
#' @details
#' A term such as `poly(x, 2)`, `scale(x)` or `centered(x)` is computed within
#' each group. The same is true of a statistic such as `mean(x)` in `subset` or
#' `weights`. The coefficients of such a term then have a different scale in
#' each group. To use the same scale in all groups, compute the term as a column
#' first.
#'
#' A group that cannot be fitted has `NA` for its results, and the other groups
#' are still fitted. A coefficient that a group cannot estimate is `NA`.
#' `print()`, `tidy()` and `glance()` give the reason. If a group lacks the
#' first level of a factor, its baseline is another level, and a warning says
#' so.
#'
#' Rows with a missing value of `by` are in no group. A group that `subset`
#' excludes completely is not in the result. A `.` in the formula leaves out the
#' columns of `by`.
#'
#' @section Speed:
#' One pass over the rows fits all groups, if the terms are computed row by row,
#' the model has at most 100 columns, and `...` has only `subset`, `weights`,
#' `frequency`, `offset`, `contrasts` and `na.action`. Otherwise `regress()`
#' runs once per group, which takes a millisecond or more each; the limit is
#' then 100,000 groups. `regress()` also runs separately for a group that lacks
#' a level of a factor.
#'
#' For data that is not in memory (see [leastsq-sources]), `by` must name
#' columns. Arrow data and chunk functions are read a few times for all groups
#' together. A database runs the queries of `regress()` once per group, for at
#' most 10,000 groups.
#'
#' @section What a saved result contains:
#' It contains the same information as the groups' fits (see [regress()]), the
#' values of `by`, and each row's name and group. It may also have the model's
#' columns in the rows that were dropped for missing values, and all levels of
#' its factors. For data that is not in memory it has no rows, and `[[` may need
#' the data, so use `[[` before saving. If a group's fit gave an error or a
#' warning, the result has that message, in the language that was in use at the
#' time.
#'
#' @inheritParams regress
#' @param data A data frame with the formula's variables, or data that is not in
#'   memory.
#' @param by A one-sided formula such as `~ region` or `~ region + year`, or a
#'   character vector of column names. Each combination of values is a group.
#'   The default is the groups of `dplyr::group_by()`.
#' @param ... Other arguments of [regress()], by name, such as `weights` or
#'   `vcov`. A vector from outside `data` has one value per row of `data`, and
#'   must be the whole argument, as in `weights = w`.
#' @return A list of class `leastsq_groups`. Its `coefficients` and `std_errors`
#'   are matrices of groups by terms, and `keys` is a data frame with each
#'   group's values of `by`. See [leastsq-groups] for its methods.
#' @seealso [chow_test()] tests whether the groups have the same coefficients.
#' @concept lmList
#' @concept split file
#' @concept statsby
#' @concept separate regressions
#' @concept subgroup analysis
#' @concept stratified regression
#' @concept regression by group
#' @examples
#' fits <- regress_groups(mpg ~ wt, mtcars, by = ~ cyl)
#' fits
#' coef(fits)
#' summary(fits[["6"]])
#' plot(fits)
#' @export
regress_groups <- function(formula, data, by = NULL, ...) {
  caller <- parent.frame()
  formula <- as_model_formula(if (!missing(formula)) formula, caller)
  environment(formula) <- get_formula_environment(environment(formula))
  data <- if (!missing(data)) force_argument(data, substitute(data), caller)
  known <- setdiff(names(formals(regress)), "method")
  check_dots(..., allow = known, known = c(known, "by"))
  backend <- as_backend(data)
  on.exit(if (!is.null(backend$close)) backend$close())
  table <- backend$table
  check_argument(is.list(table), data, "data", gettext("a data frame"))
  if (!is.data.frame(table)) {
    table <- backend$table <- as.data.frame(table, optional = TRUE)
  }
  by <- parse_by(get_supplied_value(by, "by", "~ region"), data)
  model <- new_group_model(formula, rlang::enquos(...), table, by, caller)
  source <- switch(
    backend$kind %||% "memory",
    memory = split_memory_rows(table, by, model),
    summary = fail_summary_argument("by"),
    batches = split_batch_rows(backend, by, model),
    sql = split_sql_rows(backend, data, by),
    fail_argument(data, "data", gettext("rows, not summary statistics"))
  )
  if (nrow(source$keys) == 0L) {
    fail(
      "no_rows",
      gettext("No row has a value of `by`, so there are no groups."),
      gettext("Check how the data was read or filtered.")
    )
  }
  shared <- if (can_share_moments(model) && !is.null(source$estimate)) {
    # An error that belongs to one group is found again in that group's fit.
    tryCatch(source$estimate(), leastsq_error = function(error) NULL)
  }
  indices <- shared$unsolved %||% seq_len(nrow(source$keys))
  outcomes <- fit_each_group(source, model, indices)
  result <- new_group_fits(source, shared, indices, outcomes)
  result$call <- strip_call(match.call(), "regress_groups")
  result$formula <- strip_formula(formula)
  result$scope <- new.env(FALSE, emptyenv())
  set_live_state(result$scope, list(env = environment(formula)))
  warn_group_problems(result)
  `class<-`(result, "leastsq_groups")
}

row_argument_names <- c("subset", "weights", "frequency", "offset")

# What fit_group() needs: the `formula`; the other `arguments` of regress(), as
# expressions for `env`; and the `values` by row that are not columns.
new_group_model <- function(formula, quosures, table, by, caller) {
  if ("." %in% all.names(formula[[length(formula)]])) {
    for (name in setdiff(
      intersect(by$columns, names(table)),
      all.vars(formula)
    )) {
      formula[[length(formula)]] <- call(
        "-",
        formula[[length(formula)]],
        as.name(name)
      )
    }
  }
  terms <- parse_formula(formula, table)
  for (expr in list_variables(terms)) {
    check_group_variable(expr, environment(formula), table)
  }
  env <- list2env(list(regress = regress), parent = caller)
  model <- list(formula = formula, terms = terms, arguments = list(), env = env)
  for (name in names(quosures)) {
    quosure <- quosures[[name]]
    if (!name %in% row_argument_names) {
      example <- if (name == "restrict") "\"x1 = x2\"" else "~ id"
      model$arguments[[name]] <- get_supplied_value(
        force_argument(
          rlang::eval_tidy(quosure),
          rlang::quo_get_expr(quosure),
          rlang::quo_get_env(quosure)
        ),
        name,
        example
      )
      value <- model$arguments[[name]]
      value <- if (inherits(value, "leastsq_cluster_by")) {
        value$formula
      } else {
        value
      }
      if (inherits(value, "formula")) {
        for (expr in list_variables(stats::terms(
          value,
          allowDotAsName = TRUE
        ))) {
          check_group_inputs(expr, environment(value), table)
        }
      }
      next
    }
    argument <- parse_row_argument(quosure, name, table, environment(formula))
    if (!is.null(argument$value)) {
      model <- set_row_values(model, name, argument$value, table, argument$expr)
    } else if (!is.null(argument)) {
      check_group_inputs(argument$expr, argument$env, table)
      model$arguments[[name]] <- argument$expr
      for (symbol in setdiff(all.names(argument$expr), names(table))) {
        value <- get0(symbol, argument$env)
        if (!is.null(value) && !is.primitive(value)) env[[symbol]] <- value
      }
    }
  }
  if (identical(model$arguments$vcov, "classical")) {
    model$arguments$vcov <- NULL
  }
  model
}

# A variable such as `d$x` would have all the rows in every group.
check_group_variable <- function(expr, env, table) {
  if (is.symbol(expr) && as.character(expr) %in% names(table)) {
    return(invisible())
  }
  withCallingHandlers(
    find_columns_read(expr, env, table),
    leastsq_error_detached_term = \(error) fail_group_variable(mark_call(expr))
  )
  check_group_inputs(expr, env, table)
}

# In `ifelse(x > 0, v, 0)`, every group would read the first values of an
# external vector `v`.
check_group_inputs <- function(expr, env, table) {
  if (!is.language(expr) || nrow(table) < 2L) {
    return(invisible())
  }
  if (!any(find_free_names(expr) %in% names(table))) {
    value <- try_evaluate(expr, NULL, env)$value
    if (!is.function(value) && has_rows(value, nrow(table))) {
      fail_group_variable(mark_call(expr))
    }
  } else if (is.call(expr) && !get_call_name(expr) %in% c("$", "function")) {
    # The second argument of these is a lookup table, of any length.
    is_lookup <- get_call_name(expr) %in% c("%in%", "match")
    arguments <- as.list(expr)[if (is_lookup) 2L else -1L]
    is_supplied <- !vapply(arguments, rlang::is_missing, NA)
    lapply(arguments[is_supplied], check_group_inputs, env, table)
  }
}

fail_group_variable <- function(label) {
  fail(
    "detached_term",
    gettextf("%s does not come from the columns of `data`.", label),
    gettext("It cannot be split by group. Make it a column of the data.")
  )
}

# Sets the argument `name` to `values`, which are by row of `table`. `expr` is
# how they were written.
set_row_values <- function(model, name, values, table, expr = NULL) {
  row_count <- nrow(table)
  if (name == "subset" && isTRUE(values)) {
    model$arguments$subset <- TRUE
    return(model)
  }
  if (row_count == 0L) {
    fail_outside_data(if (is.language(expr)) deparse1(expr) else name)
  }
  if (
    name == "subset" && !(is.logical(values) && length(values) == row_count)
  ) {
    rows <- find_subset_rows(values, attr(table, "row.names"), expr)
    check_argument(
      anyDuplicated(rows) == 0L,
      values,
      name,
      gettext("distinct rows"),
      gettext("To repeat rows, use `frequency`.")
    )
    values <- replace(logical(row_count), rows, TRUE)
  }
  expected <- gettextf("%s numbers, one per row", format_integer(row_count))
  check_argument(has_rows(values, row_count), values, name, expected)
  model$arguments[[name]] <- as.name(paste0(".", name))
  model$values[[paste0(".", name)]] <- values
  model
}

# regress() on one group's `data`, which has these `rows` of the whole table.
fit_group <- function(model, data, rows = NULL) {
  variables <- c(take_each(model$values, rows), list(group_data = data))
  arguments <- c(
    list(formula = model$formula, data = quote(group_data)),
    model$arguments
  )
  fit <- eval(
    as.call(c(quote(regress), arguments)),
    list2env(variables, parent = model$env)
  )
  if (!inherits(fit, "leastsq")) {
    fail(
      "matrix_response",
      gettextf("%s has several columns.", mark_call(model$formula[[2L]])),
      gettext("Call `regress_groups()` once for each response.")
    )
  }
  fit
}

max_group_fits <- 1e5

# Errors of these causes are not about one group's rows, so they stop the call.
call_error_classes <- paste0(
  "leastsq_error_",
  c(
    c("argument", "unknown_argument", "formula", "missing_column", "weights"),
    c("missing_values", "matrix_response", "detached_term", "row_dependent"),
    c("source", "source_changed", "column_type")
  )
)

# For each of the groups at `indices`: its `fit` or its `error`, and the first
# line of each of its `warnings`.
fit_each_group <- function(source, model, indices) {
  if (length(indices) == 0L) {
    return(list())
  }
  if (length(indices) > max_group_fits) {
    fail(
      "too_many_groups",
      gettextf(
        "%s groups need a separate fit each, and the limit is %s.",
        format_integer(length(indices)),
        format_integer(max_group_fits)
      ),
      gettext("See the section \"Speed\" of `?regress_groups`.")
    )
  }
  bar <- cli::cli_progress_bar(
    gettext("Fitting groups"),
    total = length(indices),
    current = FALSE
  )
  source$map(indices, function(data, rows = NULL) {
    warnings <- NULL
    fit <- withCallingHandlers(
      tryCatch(fit_group(model, data, rows), error = identity),
      warning = function(warning) {
        if (!inherits(warning, "leastsq_warning_no_residual_df")) {
          warnings <<- c(warnings, get_first_line(warning))
        }
        invokeRestart("muffleWarning")
      },
      leastsq_message = function(message) invokeRestart("muffleMessage")
    )
    if (inherits(fit, call_error_classes)) {
      stop(fit)
    }
    suspendInterrupts(cli::cli_progress_update(id = bar))
    if (inherits(fit, "error")) {
      list(error = fit)
    } else {
      list(fit = fit, rows = rows, warnings = warnings)
    }
  })
}
