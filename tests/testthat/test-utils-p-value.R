test_that("a p-value gets more digits only near a significance level", {
  p <- c(0.04996, 0.050004, 0.05, 0.0312345, 4.45e-10, 0, NA)
  expect_equal(
    format_p(p),
    c("0.04996", "0.050004", "0.05", "0.0312", "4.45e-10", "<2e-16", "")
  )
  expect_equal(
    format_p(p, fixed = TRUE),
    c("0.04996", "0.050004", "0.050", "0.031", "< 0.001", "< 0.001", "")
  )
  expect_equal(format_p(0.02499, alpha = 1 - 0.975), "0.02499")
  expect_equal(
    format_p(c(4e-4, 4e-5), alpha = 1e-4, fixed = TRUE),
    c("0.0004", "< 0.0001")
  )
})

test_that("the text of a p-value is on the same side of alpha as its value", {
  withr::local_seed(1)
  for (alpha in c(0.05, 0.01, 0.025, 0.2)) {
    p <- alpha * (1 + runif(100, -1, 1) * 10^-runif(100, 1, 12))
    for (fixed in c(FALSE, TRUE)) {
      shown <- as.numeric(format_p(p, alpha = alpha, fixed = fixed))
      expect_equal(sign(shown - alpha), sign(p - alpha))
    }
  }
})

test_that("a test's p-value agrees with its decision", {
  statistic <- qf(0.02499, 1, 28, lower.tail = FALSE)
  test <- f_from_r_squared(statistic / (statistic + 28), 30, 1, alpha = 0.025)
  expect_output(print(test), "0.02499\nDecision: +reject")
})

test_that("anova() and drop1() print no p-value rounded to 0.05", {
  x <- 1:30
  errors <- residuals(lm(sin(x) ~ x))
  std_error <- sqrt(sum(errors^2) / 28 / sum((x - mean(x))^2))
  for (expected in c("0.049999", "0.0500001")) {
    y <- qt(1 - as.numeric(expected) / 2, 28) * std_error * x + errors
    fit <- regress(y ~ x)
    expect_output(print(anova(fit)), expected)
    expect_output(print(anova(fit, type = 2), digits = 3), expected)
    expect_output(print(anova(regress(y ~ 1), fit), 3), expected)
    expect_output(print(drop1(fit, test = "F")), expected)
    expect_output(print(anova(fit), dig.tst = 2), " 0.05 ")
  }
  expect_equal(
    capture.output(print(anova(regress(mpg ~ wt + hp, mtcars)))),
    capture.output(print(anova(lm(mpg ~ wt + hp, mtcars))))
  )
})
