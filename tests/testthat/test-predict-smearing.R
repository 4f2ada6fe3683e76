new_speeds <- data.frame(speed = c(10, NA, 20))

test_that("smearing is the mean of exp(prediction + residual), in any base", {
  peer <- lm(log(dist) ~ speed, cars)
  logs <- predict(peer, new_speeds)
  expected <- rowMeans(exp(outer(logs, residuals(peer), "+")))
  base <- 3
  formulas <- c(
    log(dist) ~ speed,
    log10(dist) ~ speed,
    I(log2(dist)) ~ speed,
    log(base = base, dist) ~ speed
  )
  predict_mean <- function(formula, ...) {
    predict(regress(formula, cars), new_speeds, back_transform = "smear", ...)
  }
  for (formula in formulas) {
    expect_equal(predict_mean(formula), expected)
    expect_equal(
      predict_mean(formula, interval = "confidence", se.fit = TRUE)[1:2],
      predict_mean(formulas[[1]], interval = "confidence", se.fit = TRUE)[1:2]
    )
  }
  limits <- exp(predict(peer, new_speeds, interval = "prediction"))
  expect_equal(
    predict_mean(formulas[[1]], interval = "prediction"),
    cbind(fit = expected, limits[, -1])
  )
})

test_that("a constant inside the logarithm is subtracted again", {
  peer <- lm(log(dist + 1) ~ speed, cars)
  expected <- expm1(predict(peer, interval = "confidence"))
  for (response in c("log1p(dist)", "log(dist + 1)", "log10(1 + dist)")) {
    fit <- regress(as.formula(paste(response, "~ speed")), cars)
    expect_equal(
      predict(fit, interval = "confidence", back_transform = "median"),
      expected
    )
  }
})

test_that("a frequency is that many copies of the row", {
  copies <- rep(0:4, 10)
  fits <- list(
    regress(log(dist) ~ speed, cars, frequency = copies),
    regress(log(dist) ~ speed, cars[rep(1:50, copies), ])
  )
  results <- lapply(fits, function(fit) {
    predict(fit, new_speeds, interval = "confidence", back_transform = "smear")
  })
  expect_equal(results[[1]], results[[2]])
})

test_that("the standard error is the spread over repeated samples", {
  withr::local_seed(1)
  x <- seq(-1, 1, length.out = 400)
  draws <- replicate(300, {
    y <- exp(x + 2 * rbinom(400, 1, 0.15))
    fit <- regress(log(y) ~ x)
    predict(fit, list(x = 0), TRUE, back_transform = "smearing")[1:2]
  })
  estimates <- unlist(draws[1, ])
  expect_equal(mean(estimates), 0.85 + 0.15 * exp(2), tolerance = 0.01)
  expect_equal(mean(unlist(draws[2, ])) / sd(estimates), 1, tolerance = 0.1)
})

test_that("a back-transformation that would be wrong is refused", {
  smear <- function(fit, ...) predict(fit, back_transform = "smearing", ...)
  expect_error(smear(regress(dist ~ speed, cars)), "logarithm")
  log2 <- sqrt
  expect_error(smear(regress(log2(dist) ~ speed, cars)), "logarithm")
  formula <- log(dist) ~ speed
  expect_error(smear(regress(formula, cars), mean_of = 2), "`mean_of`")
  expect_error(smear(regress(formula, cars, weights = speed)), "weighted")
  expect_error(
    smear(regress(formula, one_chunk(cars)), new_speeds),
    class = "leastsq_error_no_rows_kept"
  )
  robust <- regress(formula, cars, vcov = "HC1")
  expect_equal(smear(robust), smear(regress(formula, cars)))
  expect_error(smear(robust, se.fit = TRUE), "`vcov`")
  expect_error(
    smear(regress(log(dist) ~ 0 + speed, cars), interval = "confidence"),
    "intercept"
  )
})
