test_that("the limits are where lm's prediction band meets the response", {
  withr::local_seed(1)
  for (formula in c(y ~ x, y ~ 0 + x, -y ~ x)) {
    d <- data.frame(x = runif(15, 1, 9), w = runif(15, 1, 2))
    d$y <- 3 * d$x + rnorm(15)
    peer <- lm(formula, d, weights = w)
    response <- fitted(peer)[[1]] + 0.5
    fit <- regress(formula, d, weights = w)
    result <- predict_inverse(fit, response, 0.9, mean_of = 3, weights = 2)
    new <- data.frame(x = unlist(result))
    band <- predict(peer, new, interval = "pred", level = 0.9, weights = 6)
    columns <- if (response > 0) c(1, 3, 2) else 1:3
    expect_equal(band[cbind(1:3, columns)], rep(response, 3))
  }
})

test_that("a robust fit uses its own covariance", {
  skip_if_not_installed("sandwich")
  fit <- regress(dist ~ speed, cars, vcov = "HC3")
  peer <- lm(dist ~ speed, cars)
  x <- cbind(1, unlist(predict_inverse(fit, 60, mean_of = Inf)[-1]))
  errors <- sqrt(rowSums(x %*% sandwich::vcovHC(peer) * x))
  statistics <- c(x %*% coef(peer) - 60) / unname(errors)
  expect_equal(statistics, qt(c(0.025, 0.975), 48))
})

test_that("a shift of x shifts the result, and NA gives NA", {
  result <- predict_inverse(regress(dist ~ speed, cars), c(30, NA))
  expect_named(result, c("estimate", "conf_low", "conf_high"))
  expect_true(all(is.na(result[2, ])))
  shifted <- predict_inverse(regress(dist ~ I(speed + 1e9), cars), c(30, NA))
  expect_equal(unlist(shifted) - 1e9, unlist(result), tolerance = 1e-6)
  expect_match(printed_text(shifted), "values of the whole term")
  far <- predict_inverse(regress(dist ~ speed, one_chunk(cars)), 300)
  expect_match(printed_text(far), "outside the range of speed, 4 to 25")
})

test_that("an unbounded interval says so", {
  fit <- regress(qsec ~ drat, mtcars)
  expect_warning(
    result <- predict_inverse(fit, c(18, 25)),
    class = "leastsq_warning_unbounded"
  )
  expect_equal(c(result$conf_low, result$conf_high), c(-Inf, -Inf, Inf, Inf))
  text <- printed_text(result)
  ends <- sub(".*response 25, .* from (\\S+) to (\\S+)[.] .*", "\\1 \\2", text)
  new <- data.frame(drat = scan(text = ends, quiet = TRUE))
  band <- predict(lm(qsec ~ drat, mtcars), new, interval = "prediction")
  expect_equal(unname(band[, "upr"]), c(25, 25), tolerance = 1e-3)
  expect_lt(new$drat[1], new$drat[2])
})

test_that("a model without one slope is refused", {
  formulas <- c(
    mpg ~ wt + hp,
    mpg ~ 1,
    mpg ~ factor(am),
    mpg ~ wt + offset(hp),
    mpg ~ I(0 * wt)
  )
  for (formula in formulas) {
    expect_error(
      predict_inverse(regress(formula, mtcars), 20),
      class = "leastsq_error_not_invertible"
    )
  }
  fit <- regress(mpg ~ wt, mtcars, weights = hp)
  expect_error(predict_inverse(fit, 20), "`weights`")
  expect_error(predict_inverse(fit, "20"), "`response`")
  expect_error(predict_inverse(fit), "`response`")
})
