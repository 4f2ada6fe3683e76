get_band <- function(curve, name) {
  unname(as.matrix(curve[c("y", paste0(name, c("_low", "_high")))]))
}

test_that("the curve and its bands are predict.lm()'s", {
  model <- log(dist) ~ poly(speed, 2)
  result <- capture_plot(
    regress(model, cars),
    "fit",
    level = 0.9,
    residuals = TRUE
  )
  new <- data.frame(speed = result$curve$x)
  for (name in c("conf", "pred")) {
    peer <- predict(lm(model, cars), new, interval = name, level = 0.9)
    expect_equal(get_band(result$curve, name), unname(peer))
  }
  expect_equal(result$points$y, log(cars$dist))
})

test_that("a weighted fit predicts for the average weight", {
  curve <- capture_plot(
    regress(dist ~ speed, cars, weights = speed),
    "fit"
  )$curve
  peer <- predict(
    lm(dist ~ speed, cars, weights = speed),
    data.frame(speed = curve$x),
    interval = "prediction",
    weights = mean(cars$speed)
  )
  expect_equal(get_band(curve, "pred"), unname(peer))
})

test_that("groups get a line each, over their own range", {
  curve <- capture_plot(regress(mpg ~ factor(cyl) * wt, mtcars), "fit")$curve
  six <- curve[curve$group == "6", ]
  own <- mtcars[mtcars$cyl == 6, ]
  expect_equal(range(six$x), range(own$wt))
  expect_equal(six$y, unname(predict(lm(mpg ~ wt, own), list(wt = six$x))))
})

test_that("a numeric second variable gets a line per value of `at`", {
  fit <- regress(mpg ~ wt * hp, mtcars)
  result <- capture_plot(fit, "fit", at = list(hp = c(200, 100)))
  new <- list(wt = result$curve$x, hp = c(100, 200)[result$curve$group])
  expect_equal(result$curve$y, unname(predict(lm(mpg ~ wt * hp, mtcars), new)))
  expect_equal(result$points$group == "200", mtcars$hp >= 150)
})

test_that("a factor on the axis shows the cell means", {
  result <- capture_plot(regress(breaks ~ tension * wool, warpbreaks), "fit")
  means <- with(warpbreaks, tapply(breaks, list(tension, wool), mean))
  expect_equal(result$curve$y, c(means))
  expect_equal(levels(result$curve$x), c("L", "M", "H"))
})

test_that("the lines are at the values of conditional_slopes()", {
  for (formula in c(
    mpg ~ wt * hp,
    mpg ~ wt * carb,
    mpg ~ wt * am,
    mpg ~ wt * hp * qsec
  )) {
    fit <- regress(formula, mtcars, weights = gear)
    curve <- capture_plot(fit, "fit")$curve
    compute_slope <- \(line) diff(range(line$y)) / diff(range(line$x))
    slopes <- conditional_slopes(fit, "wt")
    rows <- if (is.null(slopes$qsec)) TRUE else 4:6
    expect_equal(
      unname(sapply(split(curve, curve$group), compute_slope)),
      abs(slopes$estimate[rows])
    )
  }
})
