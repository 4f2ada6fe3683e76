test_that("the surface is the model's, and the points are the data", {
  model <- mpg ~ wt * log(hp)
  result <- capture_plot(regress(model, mtcars), "plane", along = ~ hp + wt)
  new <- list(hp = result$surface$x, wt = result$surface$y)
  expect_equal(result$surface$z, unname(predict(lm(model, mtcars), new)))
  expect_equal(result$points, mtcars[c("hp", "wt", "mpg")], ignore_attr = TRUE)
})

test_that("it can be seen from any side", {
  fit <- regress(mpg ~ wt + hp, mtcars)
  for (angle in c(0, 90, -60)) {
    expect_silent(capture_plot(fit, "plane", theta = angle, phi = angle))
  }
})
