#' Coefficients, tests, predictions and plots of regressions by group
#'
#' Methods for a result of [regress_groups()]. Each method gives the result of
#' every group's fit, and uses that fit's covariance and degrees of freedom.
#'
#' `x[["a"]]` is the whole fit of the group with the label `"a"`. `names(x)`
#' gives the labels, which are the values of `by` joined by dots. A number is a
#' position, so write `x[["4"]]` for the group where `by` is 4. `lapply(x, f)`
#' applies `f` to each fit, and to `NULL` for a group that has no fit. `x[i]` is
#' a plain list of some fits.
#'
#' @param x,object A result of [regress_groups()].
#' @param i A string, the label of a group, or a number, its position.
#' @param parm A character or numeric vector: the coefficients to give. The
#'   default is all of them, and for `plot()` the first 12 slopes.
#' @param level,conf.level A number between 0 and 1, the confidence level.
#' @param conf.int A flag: add confidence intervals?
#' @param newdata A data frame with the predictors and the columns of `by`. The
#'   default is the fitted rows.
#' @param interval A string: `"none"`, `"confidence"` or `"prediction"`.
#' @param digits An integer, the number of significant digits.
#' @param ... For `predict()` with an interval, `pred.var` or `mean_of` as one
#'   number, or `weights` as a formula. Otherwise it must be empty.
#' @return
#' * `coef()`: a matrix of groups by terms.
#' * `confint()`: a matrix with a row for each group and term.
#' * `summary()` and `tidy()`: a table with a row for each group and term.
#' * `glance()`: a table with a row per group. In `glance()` and `tidy()`,
#'   `reason` says why a result is missing or may be misleading.
#' * `sigma()`, `deviance()`, `nobs()` and `df.residual()`: a value per group.
#' * `residuals()` and `fitted()`: a vector with a value for every row of the
#'   data, in its order. A row that was not fitted has `NA`.
#' * `predict()`: a vector, or with an interval a matrix, with a row for each
#'   row of `newdata`. A row whose group has no fit, or is missing, has `NA`.
#' * `plot()`: invisibly, the plotted rows of `summary()`. It draws each group's
#'   estimate and confidence interval, with a panel per slope. With more than 12
#'   groups, they are sorted by their estimates.
#' @examples
#' fits <- regress_groups(mpg ~ wt, mtcars, by = ~ cyl)
#' summary(fits)
#' confint(fits, "wt")
#' predict(fits, data.frame(wt = 3, cyl = c(4, 6, 8)), interval = "confidence")
#' sapply(fits, AIC)
#' @name leastsq-groups
NULL

#' @rdname leastsq-groups
#' @export
`[[.leastsq_groups` <- function(x, i, ...) {
  fits <- unclass(x)
  index <- if (is_number(i)) {
    match(i, seq_along(fits$labels))
  } else if (length(i) == 1L) {
    match(as.character(i), fits$labels)
  }
  check_argument(
    !is.na(index),
    i,
    "i",
    gettext("the label of a group in quotes, or its position"),
    gettextf("The labels are %s.", join_list(quote_text(fits$labels)))
  )
  get_group_fit(fits, index)
}

#' @export
`[.leastsq_groups` <- function(x, i = TRUE) {
  fits <- unclass(x)
  indices <- match_selection(i, fits$labels)
  check_argument(
    !anyNA(indices),
    i,
    "i",
    gettext("labels or positions of groups")
  )
  delayedAssign("rows", restore_group_rows(fits))
  lapply(setNames(indices, fits$labels[indices]), function(index) {
    if (is.null(fits$outcomes[[index]]$message)) {
      get_group_fit(fits, index, rows)
    }
  })
}

#' @export
as.list.leastsq_groups <- function(x, ...) x[]

#' @export
length.leastsq_groups <- function(x) length(.subset2(x, "labels"))

#' @export
names.leastsq_groups <- function(x) .subset2(x, "labels")

#' @exportS3Method utils::str leastsq_groups
str.leastsq_groups <- function(object, ...) utils::str(unclass(object), ...)

#' @exportS3Method stats::getCall leastsq_groups
getCall.leastsq_groups <- function(x, ...) .subset2(x, "call")

#' @export
formula.leastsq_groups <- function(x, ...) {
  eval(x$formula, get_scope_state(x$scope)$env %||% parent.frame())
}

#' @export
sigma.leastsq_groups <- function(object, ...) {
  collect_by_group(unclass(object), object$statistics[, "sigma"], sigma)
}

#' @export
deviance.leastsq_groups <- function(object, ...) {
  squares <- object$statistics[, "residual_norm"]^2
  collect_by_group(unclass(object), squares, deviance)
}

#' @export
nobs.leastsq_groups <- function(object, ...) {
  collect_by_group(unclass(object), object$statistics[, "cases"], nobs)
}

#' @export
df.residual.leastsq_groups <- function(object, ...) {
  count_group_df(unclass(object))
}

# A list of columns with a row per group and term: `group`, its index; `term`;
# the columns of compute_t_tests(); and the limits at this `level`.
tabulate_group_terms <- function(
  fits,
  level = 0.95,
  terms = seq_len(ncol(fits$coefficients))
) {
  df <- count_group_df(fits)
  df[df %in% 0] <- NA
  columns <- compute_t_tests(fits$coefficients, fits$std_errors, df)
  margin <- fits$std_errors * qt((1 + level) / 2, df)
  columns$conf_low <- fits$coefficients - margin
  columns$conf_high <- fits$coefficients + margin
  for (index in find_stored_fits(fits)) {
    own <- suppressMessages(tidy.leastsq(
      fits$outcomes[[index]]$fit,
      TRUE,
      level
    ))
    own_terms <- match(make.unique(own$term), colnames(fits$coefficients))
    columns$p_value[index, own_terms] <- own$p.value
    columns$conf_low[index, own_terms] <- own$conf.low
    columns$conf_high[index, own_terms] <- own$conf.high
  }
  c(
    list(
      group = rep(seq_along(df), each = length(terms)),
      term = rep(colnames(fits$coefficients)[terms], length(df))
    ),
    lapply(columns, \(x) c(t(x[, terms, drop = FALSE])))
  )
}

# The keys of the `groups`, then the `columns`, whose names take precedence.
add_group_keys <- function(columns, fits, groups) {
  keys <- take_each(fits$keys, groups)
  names(keys) <- make.unique(c(names(columns), names(keys)))[
    -seq_along(columns)
  ]
  c(keys, columns)
}

#' @rdname leastsq-groups
#' @export
confint.leastsq_groups <- function(object, parm, level = 0.95, ...) {
  fits <- unclass(object)
  check_dots(..., hints = c(conf.level = gettext("Write `level`.")))
  names <- colnames(fits$coefficients)
  terms <- match_parm(parm, names)
  table <- tabulate_group_terms(fits, check_probability(level, "level"), terms)
  rows <- paste(fits$labels[table$group], table$term, sep = ":")
  matrix(
    c(table$conf_low, table$conf_high),
    ncol = 2L,
    dimnames = list(rows, name_limits(level))
  )
}

#' @rdname leastsq-groups
#' @exportS3Method generics::tidy
tidy.leastsq_groups <- function(x, conf.int = FALSE, conf.level = 0.95, ...) {
  fits <- unclass(x)
  check_dots(..., hints = c(level = gettext("Write `conf.level`.")))
  table <- tabulate_group_terms(
    fits,
    check_probability(conf.level, "conf.level")
  )
  columns <- table[seq.int(
    2L,
    if (check_flag(conf.int, "conf.int")) 8L else 6L
  )]
  names(columns) <- chartr("_", ".", names(columns))
  columns$reason <- describe_group_problems(fits)[table$group]
  new_tibble(add_group_keys(columns, fits, table$group))
}

#' @rdname leastsq-groups
#' @exportS3Method generics::glance
glance.leastsq_groups <- function(x, ...) {
  fits <- unclass(x)
  statistics <- lapply(asplit(fits$statistics, 2L), as.double)
  n <- statistics$cases
  df <- replace(statistics$model_df, statistics$model_df %in% 0, NA)
  likelihood <- sum_group_log_weights(fits) /
    2 -
    n * (log(statistics$residual_norm) + (log(2 * pi / n) + 1) / 2)
  columns <- list(
    r.squared = statistics$r_squared,
    adj.r.squared = statistics$adj_r_squared,
    sigma = statistics$sigma,
    statistic = statistics$f_statistic,
    p.value = pf(
      statistics$f_statistic,
      df,
      n - statistics$rank,
      lower.tail = FALSE
    ),
    df = df,
    logLik = likelihood,
    AIC = 2 * (statistics$rank + 1 - likelihood),
    BIC = log(n) * (statistics$rank + 1) - 2 * likelihood,
    deviance = statistics$residual_norm^2,
    df.residual = n - statistics$rank,
    nobs = n
  )
  for (index in find_stored_fits(fits)) {
    own <- glance.leastsq(fits$outcomes[[index]]$fit)
    for (name in names(own)) {
      columns[[name]] <- replace(
        columns[[name]] %||% rep(NA, length(n)),
        index,
        own[[name]]
      )
    }
  }
  columns$reason <- describe_group_problems(fits)
  new_tibble(add_group_keys(columns, fits, seq_along(n)))
}

# By group from the shared moments, the sum of the logarithms of its weights.
sum_group_log_weights <- function(fits) {
  if (!"weights" %in% fits$shared$rows$value_names) {
    return(fits$shared$log_weight_sums[fits$codes] %||% 0)
  }
  rows <- evaluate_group_rows(fits)
  evaluated <- rows$evaluated
  indices <- get_weighted_rows(evaluated) %||% TRUE
  logs <- log(evaluated$precision[indices]) *
    (evaluated$frequency[indices] %||% 1)
  sum_by_group(logs, rows$codes[indices], length(fits$labels))
}

# restore_group_rows(), with their `evaluated` terms.
evaluate_group_rows <- function(fits) {
  rows <- restore_group_rows(fits)
  spec <- new_group_spec(rows$model, rows$table)
  rows$evaluated <- suppressWarnings(evaluate_shared_terms(spec, rows$table))
  rows
}

# `name` is "residuals" or "fitted.values".
get_group_row_values <- function(fits, name) {
  row_names <- fits$row_names %||% fail_capability("rows", mark_code(name))
  result <- rep(NA_real_, length(row_names))
  if (!is.null(fits$shared)) {
    rows <- evaluate_group_rows(fits)
    codes <- replace(rows$codes, lengths(fits$outcomes)[rows$codes] > 0L, NA)
    values <- run_group_pass(
      cpp_fill_group_rows,
      rows$evaluated,
      codes,
      length(fits$labels)
    )
    result[take_selected_rows(rows$indices, rows$evaluated)] <- values[,
      1L + (name != "residuals")
    ]
  }
  for (outcome in fits$outcomes[find_stored_fits(fits)]) {
    indices <- outcome$fit$model_data$data_indices %||% TRUE
    result[outcome$rows[indices]] <- .subset2(outcome$fit, name)
  }
  `names<-`(result, row_names)
}

#' @rdname leastsq-groups
#' @export
residuals.leastsq_groups <- function(object, ...) {
  check_dots(...)
  get_group_row_values(unclass(object), "residuals")
}

#' @rdname leastsq-groups
#' @export
fitted.leastsq_groups <- function(object, ...) {
  check_dots(
    ...,
    hints = c(newdata = gettext("For new rows, use `predict()`."))
  )
  get_group_row_values(unclass(object), "fitted.values")
}
