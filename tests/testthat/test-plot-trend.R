test_that("the trend of many rows follows their mean", {
  x <- seq(-1, 1, length.out = 2e4)
  result <- compute_trend(x, x^2 + c(-1, 1))
  expect_lt(max(abs(result$y - result$x^2)), 0.01)
})

test_that("the trend of few rows is lowess()'s", {
  withr::local_seed(1)
  for (n in c(15, 40, 300)) {
    x <- sort(rexp(n))
    y <- sin(x) + rnorm(n)
    result <- compute_trend(x, y)
    expected <- lowess(x, y, min(1, 0.6 + 10 / n), iter = 0, delta = 0)$y
    rows <- match(result$x, x)
    expect_gte(sum(!is.na(rows)), 15)
    expect_equal(
      result$y[!is.na(rows)],
      expected[na.omit(rows)],
      tolerance = 1e-5
    )
  }
})

test_that("the standard errors are those of repeated samples", {
  withr::local_seed(1)
  for (case in list(list(60, TRUE), list(300, FALSE), list(6000, TRUE))) {
    x <- runif(case[[1]])
    spread <- if (case[[2]]) 2 else 4 * x
    compute_scores <- function() {
      trend <- compute_trend(x, spread * rnorm(length(x)), NULL, case[[2]])
      trend$y / trend$std_error
    }
    expect_equal(sd(replicate(200, compute_scores())), 1, tolerance = 0.08)
  }
})

test_that("a factor's band is the interval of each mean", {
  result <- capture_plot(regress(weight ~ group, PlantGrowth), "predictors")
  trend <- attr(result$group, "trend")
  expected <- confint(lm(weight ~ 0 + group, PlantGrowth))
  expect_equal(
    trend$conf_high - trend$conf_low,
    unname(expected[, 2] - expected[, 1])
  )
})

test_that("tied values give a finite trend", {
  trend <- compute_trend(c(rep(0, 95), 1:5), sin(1:100))
  expect_true(all(is.finite(unlist(trend))))
  expect_equal(trend$y[1], mean(sin(1:95)))
})
