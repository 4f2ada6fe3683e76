# From `min_long_length` rows, some of R's functions are replaced by C++ loops
# that run in chunks of 65536 rows. R's own results are the expected values.
row_count <- 140000L

test_that("take_rows() equals `[` on long indices", {
  withr::local_seed(1)
  rows <- c(sample(100L, row_count, TRUE), NA, 101L)
  columns <- list(
    c(rnorm(98), NA, NaN),
    c(1:99, NA),
    rep(c(TRUE, FALSE, NA, TRUE), 25),
    factor(rep(c("a", "b"), 50)),
    as.Date("2020-01-01") + 1:100,
    as.character(1:100)
  )
  for (x in columns) {
    for (indices in list(rows, c(rows, 0L), rep(-3L, row_count))) {
      expect_identical(take_rows(x, indices), x[indices])
    }
  }
})

test_that("log(), scale() and factor() in a formula equal R's", {
  withr::local_seed(1)
  counts <- sample(c(0L, 3:40), row_count, TRUE)
  columns <- list(counts, c(counts, NA), c(counts + 0.5, NaN, NA))
  for (x in columns) {
    expect_identical(evaluate_factor(x), factor(x))
    expect_identical(
      evaluate_factor(x, exclude = NULL),
      factor(x, exclude = NULL)
    )
  }
  for (x in c(columns, list(rexp(row_count)))) {
    expect_identical(evaluate_log(x), log(x))
    expect_identical(evaluate_log(x, 2), log(x, 2))
    expect_identical(evaluate_scale(x), scale(x))
    expect_identical(evaluate_scale(x, 2L), scale(x, 2L))
    expect_identical(evaluate_scale(x, scale = 3), scale(x, scale = 3))
  }
  expect_warning(evaluate_log(c(counts, -1L)))
})

test_that("a long fit with a subset and missing values has lm's rows", {
  withr::local_seed(1)
  data <- data.frame(y = rnorm(row_count), x = rnorm(row_count))
  data$age <- sample(c(18:80, NA), row_count, TRUE)
  data$x[sample(row_count, 5000)] <- NA
  fit <- regress(y ~ x + log(age), data, subset = age > 40)
  expected <- lm(y ~ x + log(age), data, subset = age > 40)
  expect_equal(residuals(fit), residuals(expected))
  expect_identical(fit$na.action, expected$na.action)
})

test_that("lags and leads cross the chunks of a long panel", {
  withr::local_seed(1)
  data <- data.frame(id = rep(1:2, each = row_count / 2), t = 1:(row_count / 2))
  data <- data[sample(row_count, row_count - 100L), ]
  data[c("x", "y")] <- list(rnorm(nrow(data)), rnorm(nrow(data)))
  shift <- function(count) {
    keys <- data$id * 1e6 + data$t
    data$x[match(keys - count, keys)]
  }
  fit <- regress(y ~ lag(x, 3) + lead(x, 500), data, time = ~t, panel = ~id)
  expected <- lm(y ~ shift(3) + shift(-500), data)
  expect_equal(residuals(fit), residuals(expected))
})

test_that("interleaved clusters are summed over several chunks", {
  withr::local_seed(1)
  x <- matrix(rnorm(row_count * 4), row_count)
  y <- rnorm(row_count)
  id <- sample(5000L, row_count, TRUE)
  peer <- lm(y ~ x)
  bread <- solve(crossprod(model.matrix(peer)))
  meat <- crossprod(rowsum(model.matrix(peer) * residuals(peer), id))
  correction <- 5000 / 4999 * (row_count - 1) / (row_count - 5)
  results <- lapply(1:3, function(threads) {
    withr::local_options(leastsq.threads = threads)
    vcov(regress(y ~ x, vcov = ~id))
  })
  expect_equal(c(results[[1L]]), c(correction * bread %*% meat %*% bread))
  expect_identical(results[[2L]], results[[1L]])
  expect_identical(results[[3L]], results[[1L]])
})

test_that("non-finite values are found at every index, among huge values", {
  for (index in 1:19) {
    for (value in c(NA, NaN, Inf, -Inf)) {
      x <- replace(rep(1e308, 19), index, value)
      rows <- cpp_find_non_finite_rows(list(x, c(-Inf, Inf, x)), get_workers())
      expect_identical(rows[1:2], list(index, c(1:2, index + 2L)))
      expect_identical(attr(rows, "infinite"), c(is.infinite(value), TRUE))
    }
  }
})
