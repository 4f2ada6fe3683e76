skip_if_not_installed("bit64")

# 60 IDs near 1e18 that are 3 distinct doubles; `key` numbers the same IDs.
make_id_table <- function() {
  withr::local_seed(1)
  d <- data.frame(key = rep(1:60, 4), x = rnorm(240))
  d$y <- d$x + d$key / 10 + rnorm(240)
  d$id <- bit64::as.integer64("1000000000000000000") +
    bit64::as.integer64(d$key %/% 21) * bit64::as.integer64(1e16) +
    d$key
  d
}

test_that("64-bit IDs stay distinct as levels and clusters", {
  d <- make_id_table()
  peer <- lm(y ~ x + factor(key), d)
  for (formula in c(y ~ x + factor(id), y ~ x + as.character(id))) {
    fit <- regress(formula, d)
    expect_equal(unname(coef(fit)), unname(coef(peer)))
    expect_equal(predict(fit, d[7:5, ]), fitted(peer)[7:5])
  }
  expect_equal(
    fitted(regress(y ~ ave(x, id), d)),
    fitted(lm(y ~ ave(x, key), d))
  )
  expect_equal(
    vcov(regress(y ~ x, d, vcov = ~id)),
    vcov(regress(y ~ x, d, vcov = ~key))
  )
  expect_equal(
    fitted(regress(y ~ I(id %% 100), d)),
    fitted(lm(y ~ key, d))
  )
})

test_that("64-bit IDs are compared exactly", {
  d <- make_id_table()
  one <- bit64::as.integer64("1000000000000000007")
  expected <- coef(lm(y ~ x, d, key == 7))
  expect_equal(coef(regress(y ~ x, d, id == one)), expected)
  expect_equal(coef(regress(y ~ x, d, id == "1000000000000000007")), expected)
  expect_equal(coef(regress(y ~ x, d, d$id %in% d$id[7])), expected)
  expect_equal(
    fitted(regress(y ~ I(id == one) + I(id %in% d$id[8:9]) + I(id > one), d)),
    fitted(lm(y ~ I(key == 7) + I(key %in% 8:9) + I(key > 7), d))
  )
  expect_refusal(regress(y ~ x, d, id == 1e18 + 7), "inexact_integer")
  expect_refusal(regress(y ~ I(id == 1e18 + 7), d), "inexact_integer")
  last_digit <- function(v) v %% 10
  expect_equal(
    fitted(regress(y ~ last_digit(id), d)),
    fitted(lm(y ~ I(key %% 10), d))
  )
  expect_refusal(regress(y ~ cumsum(id), d), "column_type", "`id`")
})

test_that("64-bit measurements are numbers", {
  d <- twelve_rows()
  d$t <- bit64::as.integer64(1.7e18) + bit64::as.integer64(d$x * 1e12)
  d$count <- bit64::as.integer64(d$x)
  for (formula in c(y ~ t, y ~ scale(t), y ~ I(t * 1e-13), y ~ I(t - min(t)))) {
    expect_equal(fitted(regress(formula, d)), fitted(lm(y ~ x, d)))
  }
  expect_equal(
    coef(regress(y ~ x, d, weights = 0.3 * count)),
    coef(lm(y ~ x, d, weights = x))
  )
})

test_that("64-bit integers are subtracted exactly", {
  d <- twelve_rows()
  d$t0 <- bit64::as.integer64(1.7e18) + bit64::as.integer64(d$x * 1e12)
  d$t1 <- d$t0 + bit64::as.integer64(d$z * 100)
  expected <- fitted(lm(y ~ x + z, d))
  expect_equal(fitted(regress(y ~ t0 + I(t1 - t0), d)), expected)
  d$count <- bit64::as.integer64(d$z + 10)
  expect_equal(
    coef(regress(y ~ x, d, weights = 1 / ave(count, g))),
    coef(lm(y ~ x, d, weights = 1 / ave(z + 10, g)))
  )
})

test_that("a missing ID among integers beyond 2^53 is not a cluster", {
  skip_if_not_installed("bit64")
  d <- mtcars
  d$id <- bit64::as.integer64("9007199254740992") + as.integer(d$gear)
  d$id[1:2] <- NA
  class <- "leastsq_error_missing_values"
  expect_error(regress(mpg ~ wt, d, vcov = ~id), class = class)
  expect_error(chow_test(regress(mpg ~ wt, d), ~id), class = class)
  d$gear[1:2] <- NA
  slopes <- sapply(split(d, d$gear), \(rows) coef(lm(mpg ~ wt, rows))[["wt"]])
  groups <- regress_groups(mpg ~ wt, d, by = ~id)
  expect_equal(unname(coef(groups)[, "wt"]), unname(slopes))
})
