test_that("each monomial is its column of the model matrix", {
  d <- transform(mtcars, g = factor(cyl), o = ordered(gear))
  d$m <- cbind(a = d$hp, b = d$qsec)
  formula <- mpg ~ g / wt + m * o + poly(disp, 2, raw = TRUE) + I(wt^2 * drat)
  fit <- regress(formula, d)
  columns <- lapply(list_monomials(fit$schema), function(atoms) {
    values <- lapply(
      atoms,
      evaluate_atom,
      get_model_data(fit)$columns,
      fit$schema
    )
    Reduce(`*`, values, rep(1, 32))
  })
  expect_equal(unname(unlist(columns)), c(model.matrix(formula, d)))
})

test_that("term columns that differ only by `I()` are one atom", {
  fit <- regress(dist ~ I(speed - 5) + I((speed - 5)^2), cars)
  b <- signif(coef(fit) * 0:2, 4)
  expect_output(
    print(conditional_slopes(fit, "speed")),
    sprintf("slope = %s + %s I(speed - 5)", b[2], b[3]),
    fixed = TRUE
  )
})
