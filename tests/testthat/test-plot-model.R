test_that("the fitted line has its equation, s and R-squared", {
  fit <- regress(dist ~ speed, cars)
  titles <- record_titles(plot(fit, "fit"))
  expect_true("dist = -17.58 + 3.932 speed" %in% titles)
  expect_match(titles, "s = 15.38, R-squared = 0.651", all = FALSE)
  expect_no_match(record_titles(plot(fit, "fit", equation = FALSE)), "=")
  titles <- record_titles(plot(regress(mpg ~ ., mtcars), "fit"))
  expect_match(titles, "^mpg = 12.3 .* [+] [.]{3}$", all = FALSE)
})

test_that("a logged response is shown in its own units", {
  fit <- regress(log10(dist + 1) ~ speed, cars)
  result <- capture_plot(fit, "fit", back_transform = TRUE, residuals = TRUE)
  expect_equal(result$points$y, cars$dist)
  new <- data.frame(speed = result$curve$x)
  expected <- predict(lm(formula(fit), cars), new, interval = "prediction")
  actual <- as.matrix(result$curve[c("y", "pred_low", "pred_high")])
  expect_equal(unname(actual), unname(10^expected - 1))
  expect_true(
    "dist" %in% record_titles(plot(fit, "fit", back_transform = TRUE))
  )
  expect_error(
    capture_plot(regress(dist ~ speed, cars), "fit", back_transform = TRUE),
    "logarithm"
  )
})

test_that("the normal curves are the model's densities", {
  for (is_logged in c(FALSE, TRUE)) {
    fit <- regress(log(dist) ~ speed, cars)
    normals <- capture_plot(fit, "model", back_transform = is_logged)$normals
    peer <- lm(log(dist) ~ speed, cars)
    means <- unname(predict(peer, list(speed = normals$x)))
    expected <- (if (is_logged) dlnorm else dnorm)(
      normals$y,
      means,
      sigma(peer)
    )
    expect_equal(normals$density, expected / max(expected))
  }
  expect_error(
    capture_plot(update(fit, vcov = "HC3"), "model"),
    class = "leastsq_error_no_error_model"
  )
})
