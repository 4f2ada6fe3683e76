test_that("the three intervals are lm's, and each step gives its result", {
  d <- transform(twelve_rows(), w = rep(c(1, 2, 4), 4))
  new <- data.frame(x = 5.5, z = 4, g = "b")
  formulas <- c(y ~ x, -y ~ x + offset(-z), y ~ 0 + x, y ~ 1, y ~ x + z + g)
  for (formula in formulas) {
    for (weight in 1:2) {
      weights <- if (weight > 1) d$w
      fit <- regress(formula, d, weights = weights)
      peer <- do.call(lm, list(formula, d, weights = weights))
      work <- show_work(
        fit,
        new,
        mean_of = 3,
        sections = "pred",
        weights = weight
      )
      expected <- rbind(
        predict(peer, new, interval = "confidence"),
        predict(peer, new, interval = "prediction", weights = weight),
        predict(peer, new, interval = "prediction", weights = 3 * weight)
      )
      expect_equal(read_intervals(work), unname(expected[, -1]))
      steps <- evaluate_steps(work)
      expect_equal(steps$by_hand, steps$shown)
    }
  }
})

test_that("a robust fit uses its own covariance", {
  fit <- regress(mpg ~ wt, mtcars, vcov = "HC1")
  new <- data.frame(wt = c(2, NA, 3))
  work <- show_work(fit, new, "prediction", sections = "prediction")
  expected <- predict(fit, new, interval = "prediction")[-2, -1]
  expect_equal(read_intervals(work), unname(expected))
  expect_equal(evaluate_steps(work)$by_hand, evaluate_steps(work)$shown)
  expect_match(printed_text(work), "row 2 This row has no prediction")
})

test_that("new rows get predict()'s checks", {
  fit <- regress(mpg ~ wt, mtcars)
  expect_message(show_work(fit, data.frame(wt = 60)), "Extrapolation")
  expect_error(show_work(fit, data.frame(Wt = 3)), "no column `wt`")
  expect_error(show_work(fit, mtcars), "`rows =`")
  expect_error(show_work(fit, mtcars[1, ], mean_of = 0.5), "`mean_of`")
  expect_error(show_work(fit, mtcars[1, ], "confidence", 2), "`mean_of`")
  weighted <- regress(mpg ~ wt, mtcars, weights = hp)
  expect_error(show_work(weighted, mtcars[1, ]), "`weights`")
})

test_that("a forecast is worked one period ahead, and refused beyond", {
  lake <- data.frame(year = 1875:1972, level = c(LakeHuron))
  fit <- regress(level ~ lag(level), lake, time = ~year)
  expected <- sum(
    coef(lm(level[-1L] ~ level[-98L], lake)) * c(1, lake$level[98L])
  )
  work <- show_work(fit, data.frame(year = 1973))
  expect_equal(work$prediction$fit[[1L]], expected)
  expect_error(
    show_work(fit, data.frame(year = 1973:1974)),
    class = "leastsq_error_no_working"
  )
})
