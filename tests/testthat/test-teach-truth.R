test_that("omitted-variable bias is the textbook's at any n", {
  set.seed(5)
  fit <- regress(mpg ~ wt + hp, mtcars)
  result <- simulate_estimates(fit, omit = ~hp, n = c(32, 320))$summary
  bias <- coef(fit)[["hp"]] * coef(lm(hp ~ wt, mtcars))[["wt"]]
  expect_equal(result$bias[result$term == "wt"], rep(bias, 2), tolerance = 0.03)
  product <- simulate_estimates(y ~ x * z, 1:4, omit = ~ z:x, samples = 2)
  expect_equal(product$omitted, "x:z")
})

test_that("frequencies are repeated rows", {
  d <- transform(twelve_rows(), f = rep(c(2, 0, 3), 4))
  run <- function(fit) {
    withr::with_seed(6, simulate_estimates(fit, samples = 3, sigma = ~ z + 1))
  }
  expect_equal(
    run(regress(y ~ x, d, frequency = f))$estimates,
    run(regress(y ~ x, d[rep(1:12, d$f), ]))$estimates
  )
})

test_that("`sigma` reads the data as given, the response's column too", {
  simulate <- function(data, sigma) {
    withr::local_seed(1)
    simulate_estimates(mpg ~ wt, c(37, -5), data, sigma, samples = 20)$summary
  }
  expect_equal(
    simulate(mtcars, ~ 0.1 * mpg),
    simulate(data.frame(wt = mtcars$wt, s = 0.1 * mtcars$mpg), ~s)
  )
  expect_refusal(simulate(mtcars["wt"], ~mpg), "missing_column", "`mpg`")
})

test_that("a true model needs a response, and the coefficients' own names", {
  expect_refusal(simulate_estimates(~x, 1:2), "formula", "no response")
  expect_refusal(
    simulate_estimates(y ~ x, c(a = 1, b = 2)),
    "argument",
    "names"
  )
})
