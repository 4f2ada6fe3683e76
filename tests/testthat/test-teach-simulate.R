test_that("estimates are unbiased, consistent and covered as theory says", {
  set.seed(3)
  x <- 1:10
  result <- simulate_estimates(
    y ~ x,
    c(x = 2, intercept = 1),
    data.frame(x),
    sigma = 3,
    n = c(10, 160),
    samples = 4000
  )$summary
  slope <- result[result$term == "x", ]
  expect_equal(result$truth, c(1, 2, 1, 2))
  expect_true(all(abs(result$bias) < 4 * result$sd / sqrt(4000)))
  expect_equal(
    slope$sd,
    3 / sqrt(c(1, 16) * sum((x - 5.5)^2)),
    tolerance = 0.04
  )
  expect_equal(result$coverage, rep(0.95, 4), tolerance = 0.015)
})

test_that("the rival is unbiased and varies more", {
  set.seed(4)
  run <- function(rival) {
    simulate_estimates(
      y ~ x,
      1:2,
      data.frame(x = 1:30),
      samples = 4000,
      rival = rival
    )$summary
  }
  ends <- run(TRUE)
  expect_equal(ends$sd[4], sqrt(2) / 29, tolerance = 0.04)
  expect_equal(ends$mean[4], 2, tolerance = 0.002)
  expect_gt(ends$sd[4], 2 * ends$sd[2])
  expect_true(is.na(ends$coverage[4]))
  expect_equal(run(~ x <= 10)$sd[4], 1 / sqrt(82.5), tolerance = 0.04)
})

test_that("what cannot be simulated is refused", {
  d <- twelve_rows()
  fit <- regress(y ~ x + z, d)
  refused <- function(cause, ...) {
    expect_error(
      simulate_estimates(...),
      class = paste0("leastsq_error_", cause)
    )
  }
  refused("simulation_fit", regress(y ~ x, d, vcov = "HC1"))
  refused("simulation_fit", regress(y ~ x + z, d, restrict = "x = z"))
  refused("not_estimable", regress(y ~ x + I(2 * x), d))
  refused("not_estimable", fit, rival = ~ x == 1)
  refused("no_rows_kept", regress(y ~ x, one_chunk(d)))
  refused("simulation_size", fit, samples = 1e9)
  refused("argument", y ~ x, 1:2, n = 1e8)
  refused("argument", y ~ x)
  refused("argument", y ~ x, c(a = 1, x = 2))
  refused("argument", lm(y ~ x, d))
  refused("argument", fit, n = 3)
  refused("argument", fit, sigma = ~z)
  refused("unknown_term", fit, omit = ~w)
  refused("argument", fit, errors = function(n) 1)
})
