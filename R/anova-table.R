#' The analysis of variance (ANOVA) table of a regression
#'
#' Divides the total sum of squares of the response (SST) into two parts. The
#' regression sum of squares (SSR) is the part that the model explains. The
#' residual (error) sum of squares (SSE) is the rest. The table has the overall
#' F test, whose null hypothesis is that all slopes are 0. For a row per term,
#' see [anova.leastsq()].
#'
#' With a robust covariance the statistic is a Wald F, not the ratio of the mean
#' squares. With `restrict`, the model in which all slopes are 0 may not satisfy
#' the restrictions. Then SSR + SSE may differ from SST, and the Regression row
#' is `NA`.
#'
#' @param fit A fit from [regress()].
#' @return A data frame with the rows Regression, Residual and Total, and the
#'   columns `source`, `df`, `sum_sq`, `mean_sq`, `statistic` and `p_value`.
#' @concept ANOVA table
#' @concept overall F test
#' @concept global F test
#' @concept explained variation
#' @concept SST
#' @concept SSR
#' @concept SSE
#' @concept ESS
#' @concept RSS
#' @concept TSS
#' @concept MSR
#' @concept MSE
#' @concept mean square
#' @concept degrees of freedom
#' @examples
#' anova_table(regress(mpg ~ wt + hp, mtcars))
#' @export
anova_table <- function(fit) {
  fit <- check_fit(fit)
  statistics <- fit$statistics
  model_df <- if (is.na(statistics$model_norm)) NA else statistics$model_df
  df <- c(model_df, fit$df.residual, get_total_df(fit))
  sum_sq <- as.double(statistics[c(
    "model_norm",
    "residual_norm",
    "total_norm"
  )])^2
  f <- statistics$f_statistic
  columns <- list(
    source = c("Regression", "Residual", "Total"),
    df = df,
    sum_sq = sum_sq,
    mean_sq = c(compute_mean_square(sum_sq[1:2], df[1:2]), NA),
    statistic = c(f, NA, NA),
    p_value = c(compute_f_p_value(f, statistics$model_df, fit), NA, NA)
  )
  table <- new_table(columns, class = "leastsq_anova_table")
  `attr<-`(table, "note", describe_covariance(fit, gettext("Wald F"), df[1L]))
}

compute_mean_square <- function(sum_sq, df) replace(sum_sq / df, df == 0, NA)

format_anova_table <- function(table, digits) {
  sources <- c(
    Regression = gettext("Regression"),
    Residual = gettext("Residual"),
    "Lack of fit" = gettext("Lack of fit"),
    "Pure error" = gettext("Pure error"),
    Total = gettext("Total")
  )
  columns <- list(
    translate_values(table$source, sources),
    format_column(table$df, 15L),
    format_mixed(table$sum_sq, digits),
    format_mixed(table$mean_sq, digits),
    format_column(table$statistic, digits),
    format_p(table$p_value)
  )
  names(columns) <- c(
    gettext("Source"),
    gettext("df"),
    gettext("Sum of squares"),
    gettext("Mean square"),
    # A robust F is not the ratio of the mean squares beside it.
    if (is.null(attr(table, "note"))) "F" else gettext("Wald F"),
    gettext("p-value")
  )
  format_table(columns)
}

#' @export
print.leastsq_anova_table <- function(x, digits = NULL, ...) {
  if (ncol(x) != 6L) {
    return(NextMethod())
  }
  writeLines(c(
    format_anova_table(x, resolve_digits(digits)),
    wrap_text(attr(x, "note"))
  ))
  invisible(x)
}
