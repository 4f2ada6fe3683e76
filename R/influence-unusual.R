#' Outliers, high-leverage points and influential observations
#'
#' Lists three kinds of unusual rows. An outlier has a large studentized
#' residual: its response is far from the fitted value. A row with high leverage
#' has predictor values that are far from those of the other rows. An
#' observation is influential if removing it causes a large change in the fit.
#' The most influential row is first.
#'
#' By default, a studentized residual is large if its absolute value is above 2.
#' Leverage is high if it is above 3 times its mean, or above 0.99. With more
#' than 100 cases, many rows would exceed these cut-offs by chance. So both
#' cut-offs increase, until 5 cases are expected to exceed each of them if the
#' errors and predictors are normal. Influence is high when Cook's distance is
#' above 0.5.
#'
#' DFFITS is the change in a case's own fitted value when the case is left out,
#' and DFBETAS is the change in a coefficient, both in standard errors. They are
#' large if their absolute value is above 1. With many coefficients per case,
#' the cut-off for DFFITS is higher. It is then the DFFITS of a case whose
#' leverage is the mean leverage, and whose residual equals the default cut-off.
#' Textbooks suggest `2 * sqrt(p / n)` and `2 / sqrt(n)` for n cases and p
#' coefficients in large data sets. About 5% of ordinary cases exceed those
#' cut-offs.
#'
#' The printed result always names the row with the largest Cook's distance,
#' even if no row exceeds a cut-off.
#'
#' @param fit A fit from [regress()].
#' @param residual,leverage,influence,dffits,dfbetas Positive numbers: the
#'   cut-offs for the studentized residual, the leverage, Cook's distance,
#'   DFFITS and DFBETAS, in absolute value. `NULL` is the default above, and
#'   `Inf` disables a cut-off.
#' @return A data frame with the columns `row` (its name in the data),
#'   `observed`, `fitted`, `residual`, `studentized`, `p_bonferroni` (the
#'   outlier test, adjusted for the number of cases), `leverage`,
#'   `cooks_distance`, `dffits`, `dfbetas` (the row's largest in absolute value)
#'   and `dfbetas_term` (its coefficient), and the flags `large_residual`,
#'   `high_leverage`, `high_influence`, `large_dffits` and `large_dfbetas`.
#' @concept DFFITS
#' @concept DFBETAS
#' @concept outliers
#' @seealso [leastsq-influence] for the measures of every row.
#' @concept outlier
#' @concept Bonferroni outlier test
#' @concept influential observation
#' @concept leverage
#' @concept Cook's distance
#' @concept unusual observations
#' @examples
#' unusual_observations(regress(stack.loss ~ ., stackloss))
#' unusual_observations(regress(mpg ~ wt + hp, mtcars), influence = 4 / 32)
#' @export
unusual_observations <- function(
  fit,
  residual = NULL,
  leverage = NULL,
  influence = NULL,
  dffits = NULL,
  dfbetas = NULL
) {
  fit <- check_fit(fit)
  cutoffs <- compute_unusual_cutoffs(fit)
  supplied <- Filter(Negate(is.null), mget(names(cutoffs), environment()))
  for (name in names(supplied)) {
    x <- supplied[[name]]
    check_argument(is_number(x) && x > 0, x, name, gettext("a positive number"))
    cutoffs[[name]] <- x
  }
  model_data <- get_model_data(fit, gettext("Measuring influence"))
  names <- c("leverage", "studentized", "cooks_distance")
  measures <- compute_case_measures(fit, names, model_data)
  leverage <- measures$leverage
  dffits <- measures$studentized * sqrt(leverage / (1 - leverage))
  flagged <- list(
    large_residual = which(abs(measures$studentized) > cutoffs[["residual"]]),
    high_leverage = which(measures$leverage > cutoffs[["leverage"]]),
    high_influence = which(measures$cooks_distance > cutoffs[["influence"]]),
    large_dffits = which(abs(dffits) > cutoffs[["dffits"]])
  )
  # No DFBETAS of a row exceeds its DFFITS, so only these rows need theirs.
  screened <- union(unlist(flagged), which(abs(dffits) > cutoffs[["dfbetas"]]))
  sigma <- replace(measures$sigma, leverage == 1, NA)
  largest <- find_largest_dfbetas(fit, model_data, screened, sigma)
  is_large <- abs(largest$value) > cutoffs[["dfbetas"]]
  flagged$large_dfbetas <- screened[which(is_large)]
  rows <- unique(unlist(flagged, use.names = FALSE))
  rows <- rows[order(-measures$cooks_distance[rows], na.last = FALSE)]
  studentized <- measures$studentized[rows]
  p_value <- 2 * pt(-abs(studentized), max(1, fit$df.residual - 1))
  columns <- list(
    row = as.character(model_data$row_names[rows]),
    observed = get_response(fit, model_data)[rows],
    fitted = .subset(fit$fitted.values, rows),
    residual = .subset(fit$residuals, rows),
    studentized = studentized,
    p_bonferroni = pmin(1, count_cases(fit) * p_value),
    leverage = measures$leverage[rows],
    cooks_distance = measures$cooks_distance[rows],
    dffits = dffits[rows],
    dfbetas = largest$value[match(rows, screened)],
    dfbetas_term = largest$term[match(rows, screened)]
  )
  columns <- c(lapply(columns, unname), lapply(flagged, \(x) rows %in% x))
  table <- new_table(columns, class = "leastsq_unusual")
  index <- which.max(measures$cooks_distance)
  structure(
    table,
    cutoffs = cutoffs,
    most_influential = setNames(
      measures$cooks_distance[index],
      model_data$row_names[index]
    ),
    note = describe_degeneracy(fit)
  )
}

# For each of the fitted `rows`, the `value` and `term` of its largest DFBETAS.
# `sigma` has s without each of the fit's rows.
find_largest_dfbetas <- function(fit, model_data, rows, sigma) {
  if (length(rows) == 0L || count_parameters(fit) == 0L) {
    return(list(
      value = rows * NA_real_,
      term = rep(NA_character_, length(rows))
    ))
  }
  model_data <- select_fitted_rows(fit, rows, model_data)
  fit$residuals <- fit$residuals[rows]
  fit$frequency <- fit$frequency[rows]
  changes <- compute_case_measures(fit, "changes", model_data)$changes
  errors <- cpp_compute_unscaled_errors(get_solution(fit))
  values <- changes / sigma[rows] / rep(errors, each = length(rows))
  indices <- max.col(replace(abs(values), is.na(values), -1), "first")
  value <- values[cbind(seq_along(rows), indices)]
  terms <- names(fit$estimates)[!is.na(fit$estimates)][indices]
  list(value = value, term = replace(terms, is.na(value), NA))
}

compute_unusual_cutoffs <- function(fit) {
  n <- count_cases(fit)
  leverage <- min(3 * count_parameters(fit) / n, 0.99)
  cutoffs <- c(residual = 2, leverage = leverage, influence = 0.5)
  centred <- fit$statistics$centred
  if (n > 100 && fit$df.residual > 1) {
    # Under normal predictors, leverage is a shifted beta variable.
    quantile <- qbeta(
      1 - 5 / n,
      (count_parameters(fit) - centred) / 2,
      fit$df.residual / 2
    )
    cutoffs[["residual"]] <- max(2, qnorm(1 - 2.5 / n))
    cutoffs[["leverage"]] <- max(leverage, min(centred / n + quantile, 0.99))
  }
  dffits <- cutoffs[["residual"]] *
    sqrt(count_parameters(fit) / max(fit$df.residual, 1))
  c(cutoffs, dffits = max(1, dffits), dfbetas = 1)
}

#' @export
print.leastsq_unusual <- function(x, digits = NULL, most = 20L, ...) {
  if (is.null(attr(x, "cutoffs")) || ncol(x) != 16L) {
    return(NextMethod())
  }
  digits <- resolve_digits(digits)
  shown <- lapply(x, utils::head, check_integer(most, "most"))
  mark <- function(x, flag) paste(format_mixed(x, 3L), c(" ", "*")[1L + flag])
  columns <- list(
    shown$row,
    format_mixed(shown$observed, digits),
    format_mixed(shown$fitted, digits),
    mark(round(shown$studentized, 2L), shown$large_residual),
    mark(shown$leverage, shown$high_leverage),
    mark(shown$cooks_distance, shown$high_influence),
    DFFITS = mark(round(shown$dffits, 2L), shown$large_dffits),
    DFBETAS = mark(round(shown$dfbetas, 2L), shown$large_dfbetas)
  )
  names(columns)[1:6] <- c(
    gettext("Row"),
    gettext("Observed"),
    gettext("Fitted"),
    gettext("Studentized"),
    gettext("Leverage"),
    gettext("Cook's D")
  )
  title <- name_count(nrow(x), function(k) {
    ngettext(k, "%s unusual observation:", "%s unusual observations:")
  })
  writeLines(c(
    if (nrow(x) == 0L) gettext("No unusual observations."),
    if (nrow(x) > 0L) {
      c(title, "", utils::head(format_blocks(columns, indent = ""), -1L))
    },
    if (nrow(x) > most) {
      gettextf("... and %s more.", format_integer(nrow(x) - most))
    },
    "",
    wrap_text(c(describe_unusual(x), attr(x, "note")))
  ))
  invisible(x)
}

describe_unusual <- function(x) {
  cutoffs <- format_number(attr(x, "cutoffs"), 3L)
  template <- gettext(
    "Cut-offs (*): studentized residual %s, leverage %s, Cook's distance %s, DFFITS %s, DFBETAS %s." # nolint: line_length_linter.
  )
  most_influential <- attr(x, "most_influential")
  largest <- which.max(abs(x$dfbetas))
  outliers <- x$row[which(x$p_bonferroni < 0.05)]
  c(
    do.call(sprintf, c(list(template), cutoffs)),
    gettextf(
      "The most influential is row %s, with Cook's distance %s.",
      names(most_influential),
      format_number(most_influential, 3L)
    ),
    gettextf(
      "The table shows each row's largest DFBETAS. In row %s, it is for %s.",
      x$row[largest],
      x$dfbetas_term[largest]
    ),
    gettextf(
      "Outliers (Bonferroni p below %s): %s.",
      format_number(0.05),
      name_rows(outliers)
    ),
    if (length(outliers) == 0L && any(x$large_residual)) {
      gettext(
        "The Bonferroni test finds no outlier: with this many cases, such residuals can occur by chance." # nolint: line_length_linter.
      )
    },
    gettextf(
      "The leverage is 1 in %s, so the residual there is always 0.",
      name_rows(x$row[x$leverage == 1])
    )
  )
}
