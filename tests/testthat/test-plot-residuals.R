d <- transform(mtcars, w = rep(0:3, 8))
d$hp[2] <- NA
model <- mpg ~ log(wt) + poly(qsec, 2) + hp + factor(am) + offset(drat)
fit <- regress(model, d, weights = w, na.action = na.exclude)
peer <- lm(model, d, weights = w)
rows <- names(rstandard(peer))

test_that("residual plots show lm()'s values on the rows that count", {
  result <- capture_plot(fit, c("residuals", "order", "scale", "calibration"))
  expect_equal(rownames(result$residuals), rows)
  expect_equal(result$residuals$x, unname(fitted(peer)[rows]))
  expect_equal(result$residuals$y, unname(weighted.residuals(peer)))
  expect_equal(result$order$x, match(rows, rownames(d)))
  expect_equal(result$scale$y, unname(sqrt(abs(rstandard(peer)))))
  expect_equal(result$calibration$y, d[rows, "mpg"])
})

test_that("each predictor gets one panel", {
  result <- capture_plot(fit, "predictors")
  expect_named(result, c("log(wt)", "qsec", "hp", "factor(am)"))
  expect_equal(result[["log(wt)"]]$x, log(d[rows, "wt"]))
  expect_equal(result[["factor(am)"]]$x, factor(d[rows, "am"]))
  expect_named(capture_plot(fit, "predictors", along = ~ log(wt)), "log(wt)")
})

test_that("colours by row follow their rows", {
  colors <- grDevices::rainbow(32)
  points <- record_points(plot(fit, 1, col = colors))
  expect_equal(points$col, colors[match(rows, rownames(d))])
})

test_that("the order plot follows a subset that sorts the rows", {
  withr::local_pdf(NULL)
  expect_equal(
    plot(regress(mpg ~ wt, mtcars, subset = order(hp)), "order"),
    plot(regress(mpg ~ wt, mtcars[order(mtcars$hp), ]), "order")
  )
})
