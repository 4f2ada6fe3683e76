test_that("one equation is a t test of left minus right, on either side", {
  peer <- t.test(sleep$extra, mu = 1, alternative = "greater")
  fit <- regress(extra ~ 1, sleep)
  test <- test_hypothesis(fit, "(Intercept) = 1", "greater", alpha = 0.1)
  expect_s3_class(test, "htest")
  expect_equal(
    test[c("statistic", "parameter", "p.value", "stderr")],
    unclass(peer)[c("statistic", "parameter", "p.value", "stderr")]
  )
  expect_equal(test$critical_value, qt(0.9, 19))
  flipped <- test_hypothesis(fit, "1 = (Intercept)", "less")
  expect_equal(flipped$p.value, peer$p.value)
  expect_equal(flipped$critical_value, qt(0.05, 19))
  expect_equal(
    test_hypothesis(fit, "(Intercept) = 1")$p.value,
    t.test(sleep$extra, mu = 1)$p.value
  )
})

test_that("random hypotheses agree with car", {
  skip_if_not_installed("car")
  d <- simulated_panel()
  fit <- regress(y ~ x * z + g, d, weights = w)
  peer <- lm(y ~ x * z + g, d, weights = w)
  withr::local_seed(2)
  for (m in 2:8) {
    left <- matrix(rnorm(m * 11), m)
    right <- rnorm(m)
    test <- test_hypothesis(fit, cbind(left, right))
    expected <- car::linearHypothesis(peer, left, right)
    expect_equal(test$statistic[[1]], expected$F[2])
    expect_equal(test$p.value, expected$`Pr(>F)`[2])
  }
})

test_that("redundant equations do not count, at any scale", {
  for (scale in c(1, 1e-6, 1e150)) {
    fit <- regress(y ~ x + z, transform(twelve_rows(), y = y * scale))
    test <- test_hypothesis(fit, c("x = 0", "z = 0", "x + z = 0"))
    expect_equal(test$statistic[[1]], 57.74267, tolerance = 1e-6)
    expect_equal(test$parameter, c(df1 = 2, df2 = 9))
    expect_error(
      test_hypothesis(fit, c("x = 0", paste("x =", scale))),
      class = "leastsq_error_contradiction"
    )
  }
})

test_that("an aliased fit can test what the data can tell", {
  d <- transform(twelve_rows(), s = x + z)
  test <- test_hypothesis(regress(y ~ x + z + s, d), "x + s = 0")
  expect_equal(test$statistic[[1]], coef(summary(lm(y ~ x + z, d)))["x", 3])
})

test_that("a test keeps its digits on an ill-conditioned fit", {
  d <- transform(simulated_panel(), t = 2000 + z)
  fit <- regress(y ~ t + I(t^2) + I(t^3), d)
  d$t <- d$t - 2000
  peer <- anova(lm(y ~ t, d), lm(y ~ poly(t, 3), d))
  expect_equal(
    test_hypothesis(fit, "I(t^2) = I(t^3) = 0")$statistic[[1]],
    peer$F[2],
    tolerance = 1e-10
  )
})

test_that("tests print as a course lays them out", {
  d <- twelve_rows()
  expect_snapshot({
    test_hypothesis(regress(y ~ x + z, d), "x = 2*z + 1", "greater")
    test_hypothesis(regress(y ~ x + g, d, vcov = "HC1"), "g")
    test_hypothesis(regress(I(2 * x) ~ x, d), "x = 2")
    chow_test(regress(y ~ x, d), ~ x > 6)
    f_from_r_squared(0.972, 8, 2)
  })
})

test_that("F from R-squared is the F of the fits", {
  small <- lm(mpg ~ wt, mtcars)
  large <- lm(mpg ~ wt + hp + qsec, mtcars)
  r2 <- c(summary(large)$r.squared, summary(small)$r.squared)
  expect_equal(
    f_from_r_squared(r2[1], 32, 3, r2[2], 2)$p.value,
    anova(small, large)$`Pr(>F)`[2]
  )
  expect_equal(
    f_from_r_squared(r2[1], 32, 3)$statistic[[1]],
    summary(large)$fstatistic[[1]]
  )
  expect_snapshot(error = TRUE, {
    f_from_r_squared(85, 32, 3)
    f_from_r_squared(0.5, 4, 3)
    f_from_r_squared(0.5, 32, 3, 0.6, 1)
    f_from_r_squared(0.5, 32, 3, 0.4)
  })
})

test_that("the printed estimate shows a difference that the test can see", {
  d <- data.frame(x = 1:4, y = 1.000009 * 1:4 + 1e-7 * c(1, -1, -1, 1))
  test <- test_hypothesis(regress(y ~ x, d), "x = 1")
  expect_output(print(test), "1.000009 (standard error", fixed = TRUE)
})
