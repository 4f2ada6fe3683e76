# The steps for one predictor and an intercept, by the textbook's sums.

list_sum_symbols <- function(fit) {
  w <- if (is_weighted(fit)) "w" else ""
  summands <- c(w = "", x = "x", xx = "x^2", y = "y", xy = "xy", yy = "y^2")
  symbols <- setNames(sprintf("sum(%s%s)", w, summands), names(summands))
  replace(symbols, 1L, if (nzchar(w)) "sum(w)" else "n")
}

# make_step_formatter() for the line's sums and estimates, and more `values`.
make_line_formatter <- function(work, digits, values = NULL) {
  fit <- work$fit
  symbols <- list_sum_symbols(fit)
  sums <- c(work$xtx[1L, ], work$xtx[2L, 2L], work$xty, work$yty)
  kept <- !is.na(fit$estimates)
  b <- fit$estimates[kept]
  # The inverse has 1 / Sxx without the shortcut formula's cancellation.
  sxx <- 1 / work$inverse[2L, 2L]
  values <- c(
    values,
    setNames(sums, names(symbols)),
    setNames(sums[c(2L, 4L)] / sums[1L], c("xbar", "ybar")),
    c(Sxx = sxx, Sxy = b[[2L]] * sxx, Syy = fit$statistics$total_norm^2),
    setNames(c(b, fit$std_errors[kept]), c("b0", "b1", "se(b0)", "se(b1)"))
  )
  make_step_formatter(fit, values, symbols, digits)
}

format_line_equations <- function(work, digits) {
  template <- choose_markup("%s b0 + %s b1 = %s", "b_0 %s + b_1 %s = %s")
  shown <- format_symbol(list_sum_symbols(work$fit))
  general <- sprintf(template, shown[1:2], shown[2:3], shown[4:5])
  list(c(
    gettext("Normal equations"),
    unlist(lapply(general, format_math)),
    format_paragraph(gettext("Substitute the totals:")),
    format_normal_equations(work, digits)
  ))
}

format_line_estimates <- function(work, digits) {
  step <- make_line_formatter(work, digits)
  list(
    c(
      gettext("Means and sums of squared deviations"),
      step(xbar ~ x / w),
      step(ybar ~ y / w),
      step(Sxx ~ xx - x^2 / w),
      step(Sxy ~ xy - x * y / w),
      step(Syy ~ yy - y^2 / w)
    ),
    c(
      gettext("Slope and intercept"),
      step(b1 ~ Sxy / Sxx),
      step(b0 ~ ybar - b1 * xbar),
      "",
      format_fit_equation(work$fit, digits)
    )
  )
}

format_line_errors <- function(work, digits) {
  step <- make_line_formatter(work, digits)
  list(
    c(
      gettext("Residual standard error"),
      step(SSE ~ Syy - b1 * Sxy),
      step(s ~ sqrt(SSE / (n - 2)))
    ),
    format_robust_step(work$fit, digits) %||%
      c(
        gettext("Standard errors"),
        step(`se(b1)` ~ s / sqrt(Sxx)),
        step(`se(b0)` ~ s * sqrt(1 / w + xbar^2 / Sxx))
      )
  )
}
