test_that("influence plots show lm()'s values", {
  peer <- lm(mpg ~ wt + hp, mtcars, weights = carb)
  result <- capture_plot(regress(mpg ~ wt + hp, mtcars, weights = carb), 4:6)
  hat <- unname(hatvalues(peer))
  expect_equal(result$cooks$y, unname(cooks.distance(peer)))
  expect_equal(result$influence$x, hat)
  expect_equal(result$influence$y, unname(rstandard(peer)))
  expect_equal(result$leverage$x, hat / (1 - hat))
})

test_that("the contours are those of Cook's distance", {
  fit <- regress(mpg ~ wt + hp, mtcars)
  curve <- drawn(plot(fit, 5, cook.levels = 0.3), "plotXY")
  curve <- Find(function(call) length(call[[1]]$x) > 100, curve)[[1]]
  distance <- with(curve, y^2 * x / (3 * (1 - x)))
  expect_equal(range(distance[curve$x < 1]), c(0.3, 0.3))
})

test_that("a row of leverage 1 is named", {
  fit <- regress(mpg ~ wt + I(carb == 8), mtcars)
  expect_match(record_titles(plot(fit, 5)), "Maserati Bora", all = FALSE)
})

test_that("`cook.col` and `cook.lty` set the style of the contours", {
  fit <- regress(mpg ~ wt + hp, mtcars)
  for (line_type in list(4, "dotdash")) {
    calls <- drawn(
      plot(fit, 5, cook.levels = 0.3, cook.col = "red", cook.lty = line_type),
      "plotXY"
    )
    contour <- Find(function(call) length(call[[1]]$x) > 100, calls)
    expect_equal(unname(contour[4:5]), list(line_type, "red"))
  }
})

test_that("plots of Cook's distance label the largest values", {
  distances <- cooks.distance(lm(dist ~ speed, cars))
  for (which in c("cooks", "leverage")) {
    labels <- record_labels(plot(regress(dist ~ speed, cars), which))
    expect_equal(labels, names(sort(-distances))[1:3])
  }
})
