course_figure <- function(data, formula, quantity, term) {
  fit <- regress(as.formula(formula), data)
  result <- summary(fit)
  table <- anova_table(fit)
  from_table <- function(column, source) table[[column]][table$source == source]
  switch(
    quantity,
    sum = sum(eval(str2lang(term), model.frame(fit))),
    estimate = coef(fit)[[term]],
    std_error = coef(result)[term, "Std. Error"],
    t_value = coef(result)[term, "t value"],
    p_value = coef(result)[term, "Pr(>|t|)"],
    sigma = sigma(fit),
    r_squared = result$r.squared,
    adj_r_squared = result$adj.r.squared,
    df_regression = from_table("df", "Regression"),
    df_residual = from_table("df", "Residual"),
    ss_regression = from_table("sum_sq", "Regression"),
    ss_residual = from_table("sum_sq", "Residual"),
    ss_total = from_table("sum_sq", "Total"),
    ms_regression = from_table("mean_sq", "Regression"),
    ms_residual = from_table("mean_sq", "Residual"),
    f_statistic = from_table("statistic", "Regression"),
    f_p_value = from_table("p_value", "Regression"),
    fitted = fitted(fit)[[term]],
    residual = residuals(fit)[[term]],
    stop("Unknown quantity: ", quantity)
  )
}

test_that("the data sets give every figure that the slides print", {
  figures <- read.csv(test_path("fixtures", "course-figures.csv"))
  expect_equal(nrow(figures), 92)
  for (row in split(figures, seq_len(nrow(figures)))) {
    data <- getExportedValue("leastsq", row$dataset)
    value <- course_figure(data, row$formula, row$quantity, row$term)
    expect_lte(
      abs(value - row$value),
      0.5 * 10^-row$decimals,
      label = paste("The error in", toString(row[1:4]))
    )
  }
})

test_that("a parabola fits the assembly errors better than a line", {
  line <- errors ~ weeks
  parabola <- errors ~ weeks + I(weeks^2)
  ours <- anova(
    regress(line, assembly_errors),
    regress(parabola, assembly_errors)
  )
  theirs <- anova(lm(line, assembly_errors), lm(parabola, assembly_errors))
  expect_equal(ours[["F"]], theirs[["F"]])
  expect_lt(ours[["Pr(>F)"]][2], 0.001)
})
