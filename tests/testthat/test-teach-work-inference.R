test_that("the answer key has lm's R-squared, F, t and intervals", {
  d <- transform(twelve_rows(), w = rep(c(1, 2, 4), 4), s = x + z)
  for (formula in c(y ~ x, y ~ 0 + x, y ~ x + z + s + g)) {
    for (weights in list(NULL, d$w)) {
      work <- show_work(regress(formula, d, weights = weights), level = 0.9)
      peer <- do.call(lm, list(formula, d, weights = weights))
      expected <- summary(peer)
      steps <- evaluate_steps(work)
      expect_equal(steps$by_hand, steps$shown)
      expect_equal(
        steps[c("R^2", "R^2_adj", "F"), "shown"],
        c(expected$r.squared, expected$adj.r.squared, expected$fstatistic[[1]])
      )
      expect_equal(
        steps[grep("^t($|[.])", rownames(steps)), "shown"],
        unname(coef(expected)[, 3])
      )
      limits <- confint(peer, names(na.omit(coef(peer))), level = 0.9)
      expect_equal(read_intervals(work), unname(limits))
    }
  }
})

test_that("the standardized slopes are those of the scaled data", {
  scaled <- data.frame(scale(mtcars))
  work <- show_work(regress(mpg ~ wt + hp, mtcars), sections = "standardized")
  expected <- coef(lm(mpg ~ wt + hp, scaled))[-1]
  expect_equal(evaluate_steps(work)$shown, unname(expected))
  work <- show_work(regress(mpg ~ wt * hp, mtcars), sections = "standardized")
  expected <- format(coef(lm(mpg ~ wt * hp, scaled))[["wt"]])
  expect_match(printed_text(work), paste("a new fit.* wt", expected))
})

test_that("sections come in their order, and only if they apply", {
  fit <- regress(mpg ~ wt, mtcars)
  lines <- capture_print(show_work(fit, sections = c("f_test", "worksheet")))
  expect_equal(
    grep("^Step", lines, value = TRUE),
    c("Step 1: Worksheet", "Step 2: Overall F test")
  )
  expect_no_match(printed_text(show_work(regress(mpg ~ 1, mtcars))), "F test")
  exact <- show_work(regress(I(2 * wt) ~ wt, mtcars))
  expect_no_match(printed_text(exact), "H0|NA|Inf")
  expect_error(show_work(fit, sections = "slope"), "\"coefficients\"")
  expect_error(show_work(fit, sections = "prediction"), "`newdata`")
  expect_equal(show_work(fit, 4), show_work(fit, rows = 4))
})
