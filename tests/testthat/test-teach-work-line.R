test_that("each step's arithmetic gives its result, which is lm's", {
  d <- transform(twelve_rows(), w = rep(c(1, 2, 0, 3), 3), s = x + z)
  formulas <- c(
    y ~ x,
    -y ~ I(-x),
    y ~ x + offset(z),
    y ~ x + I(2 * x),
    y ~ 1,
    y ~ 0 + x,
    y ~ 0 + g,
    y ~ x + z + s + g,
    y ~ x * g
  )
  for (formula in formulas) {
    pairs <- list(
      list(regress(formula, d), lm(formula, d)),
      list(regress(formula, d, weights = w), lm(formula, d, weights = w)),
      list(regress(formula, d, frequency = w), lm(formula, d[rep(1:12, d$w), ]))
    )
    for (pair in pairs) {
      work <- show_work(pair[[1]])
      steps <- evaluate_steps(work)
      peer <- summary(pair[[2]])
      errors <- steps[sort(grep("^se", rownames(steps), value = TRUE)), "shown"]
      expect_equal(steps$by_hand, steps$shown, tolerance = 1e-9)
      expect_equal(steps["s", "shown"], peer$sigma)
      expect_equal(errors, unname(peer$coefficients[, 2]))
      expect_equal(work$inverse, peer$cov.unscaled)
      expect_equal(
        c(solve(work$xtx, work$xty)),
        peer$coefficients[, 1],
        ignore_attr = TRUE
      )
      summed <- !is.na(work$totals)
      expect_equal(colSums(work$worksheet)[summed], work$totals[summed])
    }
  }
})
