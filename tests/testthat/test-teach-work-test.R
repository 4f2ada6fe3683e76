expect_statistic <- function(test, expected, name = "F") {
  steps <- evaluate_steps(show_work(test))
  expect_equal(steps$by_hand, steps$shown)
  rows <- grep(paste0("^", name, "($|[.])"), rownames(steps))
  expect_equal(steps$by_hand[rows], expected)
}

test_that("the numbers put into each formula give lm's statistic", {
  formulas <- c(mpg ~ 1, mpg ~ wt, mpg ~ wt + hp + qsec)
  fits <- lapply(formulas, regress, mtcars)
  peers <- lapply(formulas, lm, mtcars)
  expected <- do.call(anova, peers)$F[-1]
  expect_statistic(do.call(anova, fits), expected)
  expect_statistic(anova(fits[[3]], fits[[2]]), expected[2])
  expect_statistic(test_hypothesis(fits[[3]], c("hp", "qsec")), expected[2])
  r2 <- vapply(peers, \(x) summary(x)$r.squared, 1)
  expect_statistic(f_from_r_squared(r2[3], 32, 3, r2[2], 2), expected[2])
  separate <- lm(mpg ~ wt * factor(cyl), mtcars)
  expect_statistic(chow_test(fits[[2]], ~cyl), anova(peers[[2]], separate)$F[2])
  test <- test_hypothesis(fits[[3]], "wt + hp = -4")
  shifted <- lm(mpg ~ wt + I(hp - wt) + qsec + offset(-4 * wt), mtcars)
  expect_statistic(test, coef(summary(shifted))["wt", 3], "t")
})

test_that("the critical value and the decision follow the test", {
  fit <- regress(sales ~ ads, toy_sales)
  expect_snapshot(show_work(test_hypothesis(fit, "ads = 1", "less", 0.1)))
  nested <- anova(regress(sales ~ 1, toy_sales), fit)
  expect_match(
    printed_text(show_work(nested, sections = "decision", level = 0.99)),
    "F[(]0.99; 1, 3[)] = 34.116.* do not reject H0 at the 0.01 level"
  )
  expect_match(printed_text(show_work(anova(fit, fit))), "no decision")
})

test_that("a robust test is not shown as a ratio of sums of squares", {
  fit <- regress(mpg ~ wt + hp, mtcars, vcov = ~carb)
  b <- coef(fit)[-1]
  expected <- sum(b * solve(vcov(fit)[-1, -1], b)) / 2
  tests <- list(test_hypothesis(fit, names(b)), anova(update(fit, . ~ 1), fit))
  for (test in tests) {
    expect_statistic(test, expected)
    expect_no_match(printed_text(show_work(test)), "SSE")
    critical <- evaluate_steps(show_work(test))["F_crit", "shown"]
    expect_equal(critical, qf(0.95, 2, 4) * 5 / 4)
  }
  chow <- chow_test(regress(mpg ~ wt, mtcars, vcov = "HC1"), ~am)
  expect_match(printed_text(show_work(chow)), "F = W / q")
})

test_that("other results and arguments are refused", {
  fit <- regress(mpg ~ wt, mtcars)
  for (x in list(anova(fit), anova(fit, fit, test = "Cp"), t.test(1:5))) {
    expect_error(show_work(x), class = "leastsq_error_no_working")
  }
  expect_error(show_work(test_hypothesis(fit, "wt"), level = 0.9), "`alpha`")
  expect_error(show_work(test_hypothesis(fit, "wt"), mtcars), "`newdata`")
})

test_that("the test of lack of fit is worked from the pure error", {
  sse <- c(
    deviance(lm(len ~ dose, ToothGrowth)),
    deviance(lm(len ~ factor(dose), ToothGrowth))
  )
  expect_output(
    print(show_work(test_lack_of_fit(regress(len ~ dose, ToothGrowth)))),
    sprintf("((%.7g - %.7g) / 1) / (%2$.7g / 57)", sse[1L], sse[2L]),
    fixed = TRUE
  )
})
