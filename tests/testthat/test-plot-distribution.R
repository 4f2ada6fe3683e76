test_that("the quantile plot is qqnorm()'s", {
  for (n in c(6, 50)) {
    peer <- sort(rstandard(lm(dist ~ speed, cars[1:n, ])))
    result <- capture_plot(regress(dist ~ speed, cars[1:n, ]), "qq")
    expect_equal(c(result), qqnorm(unname(peer), plot.it = FALSE))
  }
})

test_that("frequencies count as repeated rows", {
  f <- rep(0:4, 10)
  peer <- lm(dist ~ speed, cars[rep(1:50, f), ])
  result <- capture_plot(regress(dist ~ speed, cars, frequency = f))
  expect_equal(result$qq$y, unname(sort(rstandard(peer))))
  expect_equal(result$qq$x, qnorm(ppoints(100)))
  bars <- result$histogram
  breaks <- c(bars$lower[1], bars$upper)
  expect_equal(bars$y, hist(residuals(peer), breaks, plot = FALSE)$counts)
})

test_that("huge frequencies are not written out", {
  result <- capture_plot(regress(dist ~ speed, cars, frequency = rep(1e9, 50)))
  expect_equal(range(result$qq$x), c(1, -1) * qnorm(1e-11), tolerance = 1e-5)
  expect_equal(sum(result$histogram$y), 5e10)
})

test_that("the band holds its share of simulated order statistics", {
  withr::local_seed(1)
  fit <- regress(dist ~ speed, cars)
  band <- attr(capture_plot(fit, "qq", level = 0.8), "band")
  samples <- replicate(2000, sort(rnorm(50)))
  shares <- cbind(samples < band$conf_low, samples > band$conf_high)
  expect_lt(max(abs(rowMeans(shares) - 0.1)), 0.02)
  expect_null(attr(capture_plot(fit, "qq", interval = "none"), "band"))
  expect_null(attr(capture_plot(update(fit, vcov = hac(2)), "qq"), "band"))
})
