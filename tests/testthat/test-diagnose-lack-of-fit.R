test_that("the table is that of the model against group means", {
  d <- simulate_five_groups(120)
  test <- test_lack_of_fit(regress(y ~ year + g, d, weights = w))
  expected <- anova(
    lm(y ~ year + g, d, weights = w),
    lm(y ~ interaction(year, g), d, weights = w)
  )
  expect_equal(test$statistic[[1]], expected$F[2])
  expect_equal(test$p.value, expected$`Pr(>F)`[2])
  expect_equal(
    test$table$df[2:4],
    with(expected, c(Res.Df[1], Df[2], Res.Df[2]))
  )
  expect_equal(
    test$table$sum_sq[2:4],
    with(expected, c(RSS[1], `Sum of Sq`[2], RSS[2]))
  )
  expect_case_counts_used(\(fit) test_lack_of_fit(fit)$table, y ~ year + g)
})

test_that("a restriction adds a degree of freedom to lack of fit", {
  test <- test_lack_of_fit(regress(dist ~ speed, cars, restrict = "speed = 4"))
  expected <- anova(
    lm(dist ~ offset(4 * speed), cars),
    lm(dist ~ factor(speed), cars)
  )
  expect_equal(test$p.value, expected$`Pr(>F)`[2])
})

test_that("a fit without a test gives the reason", {
  expect_refused <- function(message, ...) {
    fit <- regress(...)
    expect_error(test_lack_of_fit(fit), message, class = "leastsq_error")
  }
  expect_refused("no pure error", Employed ~ Year, longley)
  expect_refused("already fits", weight ~ group, PlantGrowth)
  expect_refused("without `vcov`", dist ~ speed, cars, vcov = "HC3")
})

test_that("the test prints its table", {
  expect_snapshot(test_lack_of_fit(regress(len ~ dose, ToothGrowth)))
})
