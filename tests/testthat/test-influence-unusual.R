test_that("it lists the rows past each cut-off, most influential first", {
  peer <- lm(mpg ~ wt + hp, mtcars)
  result <- unusual_observations(regress(mpg ~ wt + hp, mtcars))
  expect_setequal(
    result$row,
    names(which(abs(rstudent(peer)) > 2 | hatvalues(peer) > 9 / 32))
  )
  expect_equal(result$studentized, unname(rstudent(peer)[result$row]))
  expect_equal(result$observed, mtcars[result$row, "mpg"])
  expect_false(is.unsorted(-result$cooks_distance))
  chosen <- unusual_observations(
    regress(mpg ~ wt + hp, mtcars),
    Inf,
    Inf,
    0.2,
    Inf,
    Inf
  )
  expect_setequal(chosen$row, names(which(cooks.distance(peer) > 0.2)))
})

test_that("the outlier test is car's", {
  skip_if_not_installed("car")
  result <- unusual_observations(regress(stack.loss ~ ., stackloss))
  peer <- car::outlierTest(lm(stack.loss ~ ., stackloss))
  expect_equal(result$p_bonferroni[result$row == "21"], peer$bonf.p[["21"]])
})

test_that("chance does not fill the list in large data", {
  withr::local_seed(1)
  d <- data.frame(x = rnorm(50000), z = rnorm(50000), y = rnorm(50000))
  d$y[77] <- 9
  d$x[2] <- NA
  result <- unusual_observations(regress(y ~ x + z, d))
  expect_lt(nrow(result), 25)
  expect_identical(result$row[which(result$p_bonferroni < 0.01)], "77")
})

test_that("the print says why each row is there", {
  d <- twelve_rows()
  expect_snapshot({
    unusual_observations(regress(stack.loss ~ ., stackloss))
    unusual_observations(regress(y ~ x + I(x == 1), d))
    unusual_observations(regress(I(x / 3) ~ x, d))
  })
  expect_error(
    unusual_observations(regress(y ~ x, d), leverage = -1),
    class = "leastsq_error_argument"
  )
})

test_that("DFFITS and DFBETAS flag rows by their own cut-offs", {
  formula <- mpg ~ wt + hp + factor(am)
  fit <- regress(formula, mtcars, qsec > 15, carb)
  peer <- lm(formula, mtcars, qsec > 15, carb)
  largest <- apply(dfbetas(peer), 1, \(x) x[[which.max(abs(x))]])
  result <- unusual_observations(fit, Inf, Inf, Inf, Inf, dfbetas = 0.3)
  expect_setequal(result$row, names(which(abs(largest) > 0.3)))
  expect_equal(result$dfbetas, unname(largest[result$row]))
  expect_equal(
    result$dfbetas,
    dfbetas(peer)[cbind(result$row, result$dfbetas_term)]
  )
  result <- unusual_observations(fit, Inf, Inf, Inf, 0.4, Inf)
  expect_setequal(result$row, names(which(abs(dffits(peer)) > 0.4)))
  expect_equal(result$dffits, unname(dffits(peer)[result$row]))
})

test_that("the most influential row is named even if none is listed", {
  result <- unusual_observations(regress(dist ~ speed, cars), residual = Inf)
  expect_equal(nrow(result), 0)
  expected <- which.max(cooks.distance(lm(dist ~ speed, cars)))
  expect_output(print(result), paste("most influential is row", expected))
})
