test_that("the Chow test is the F test of the interacted model", {
  d <- simulated_panel()
  d$x[5] <- NA
  fit <- regress(y ~ x + z, d, weights = w)
  for (by in list(~ year > 2005, ~g, ~ cut(z, 3))) {
    d$regime <- eval(by[[2]], d[-5, ])[c(1:4, NA, 5:599)]
    peer <- anova(
      lm(y ~ x + z, d, weights = w),
      lm(y ~ (x + z) * regime, d, weights = w)
    )
    test <- chow_test(fit, by)
    expect_equal(test$statistic[[1]], peer$F[2])
    expect_equal(unname(test$parameter), c(peer$Df[2], peer$Res.Df[2]))
  }
  expect_equal(chow_test(fit, d$g)$p.value, chow_test(fit, ~g)$p.value)
  expect_equal(
    chow_test(fit, "g")$coefficients[, "c"],
    coef(lm(y ~ x + z, d, g == "c", w))
  )
})

test_that("a short regime takes its degrees of freedom from the rank", {
  fit <- regress(y ~ x + z, twelve_rows())
  for (by in list(~ x > 10, ~ x <= 10)) {
    test <- chow_test(fit, by)
    expect_equal(test$statistic[[1]], 1.00125, tolerance = 1e-5)
    expect_equal(test$parameter, c(df1 = 2, df2 = 7))
  }
})

test_that("a robust fit gives a Wald test", {
  skip_if_not_installed("lmtest")
  skip_if_not_installed("sandwich")
  d <- simulated_panel()
  large <- lm(y ~ x * I(year > 2005), d)
  peer <- lmtest::waldtest(
    lm(y ~ x, d),
    large,
    vcov = sandwich::vcovHC(large, "HC3")
  )
  test <- chow_test(regress(y ~ x, d, vcov = "HC3"), ~ year > 2005)
  expect_equal(test$statistic[[1]], peer$F[2])
})

test_that("the rows are those that were fitted", {
  d <- simulated_panel()
  fit <- regress(y ~ x, d)
  before <- chow_test(fit, ~ year > 2005)
  d <- d[order(d$y), ]
  year <- d$year
  expect_equal(chow_test(fit, ~ year > 2005), before)
  skip_if_not_installed("data.table")
  table <- data.table::as.data.table(simulated_panel())
  fit <- regress(y ~ x, table)
  data.table::setorderv(table, "y")
  expect_equal(chow_test(fit, ~ year > 2005), before)
})

test_that("bad regimes are explained", {
  d <- transform(twelve_rows(), h = c(NA, rep(1:2, length = 11)))
  fit <- regress(y ~ x, d)
  expect_snapshot(error = TRUE, {
    chow_test(fit, ~ x > 100)
    chow_test(fit, ~x)
    chow_test(fit, ~h)
    chow_test(fit, ~ yeer > 3)
    chow_test(fit, 6)
    chow_test(regress(y ~ x * g, d), ~g)
  })
})

test_that("a robust test refuses a regime that cannot show its variance", {
  fit <- regress(mpg ~ wt, mtcars, vcov = "HC1")
  expect_refusal(chow_test(fit, ~ carb > 4), "regimes", "TRUE", "cases")
  fit <- update(fit, vcov = ~cyl)
  expect_refusal(chow_test(fit, ~ cyl == 6), "regimes", "one cluster")
  expect_gt(chow_test(fit, ~am)$p.value, 0)
})

test_that("a vector of regimes follows a subset that reorders the rows", {
  expected <- chow_test(regress(mpg ~ wt, mtcars), ~am)$statistic
  fit <- regress(mpg ~ wt, mtcars, subset = order(hp))
  expect_equal(chow_test(fit, mtcars$am)$statistic, expected)
  expect_equal(chow_test(fit, ~ mtcars$am)$statistic, expected)
})

test_that("thousands of regimes are tested, or refused if the fit is robust", {
  withr::local_seed(1)
  d <- data.frame(id = gl(6000, 4), x = rnorm(24000), y = rnorm(24000))
  x <- scale(matrix(d$x, 4), scale = FALSE)
  y <- scale(matrix(d$y, 4), scale = FALSE)
  rss <- sum(y^2) - sum(colSums(x * y)^2 / colSums(x^2))
  expected <- (deviance(lm(y ~ x, d)) - rss) / 11998 / (rss / 12000)
  test <- chow_test(regress(y ~ x, d), ~id)
  expect_equal(test$statistic[[1]], expected)
  expect_equal(test$parameter, c(df1 = 11998, df2 = 12000))
  robust <- regress(y ~ x, d, vcov = "HC1")
  expect_refusal(chow_test(robust, ~id), "too_many_columns", "fewer regimes")
})

test_that("regimes that fit exactly give no test", {
  d <- data.frame(x = 1:10 / 10, y = abs(1:10 - 5.5) / 3)
  test <- chow_test(regress(y ~ x, d), ~ x > 0.55)
  expect_identical(test$p.value, NA_real_)
  expect_output(print(test), "Exact fit")
})
