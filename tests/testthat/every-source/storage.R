test_that("a relation that holds to the storage precision is exact", {
  for (format in names(storage_formats)) {
    rows <- make_related_rows(storage_formats[[format]])
    stored <- put(rows)
    formulas <- related_formulas[if (format == "single") TRUE else 1]
    for (formula in formulas) {
      expect_no_warning(fit <- regress(formula, stored, weights = w))
      expect_equal(coef(fit), fit_unaliased(formula, rows, rows$w))
      expect_false(anyNA(predict(fit, rows)))
    }
  }
})

test_that("one row in full doubles makes its columns full doubles", {
  rows <- make_related_rows(round_to_single)
  rows[77, c("a", "b", "total")] <- c(pi, exp(1), pi + exp(1))
  rows$w[77] <- 0
  stored <- put(rows)
  formula <- y ~ a + b + total
  expect_identical(suppressWarnings(regress(formula, stored))$rank, 4L)
  expect_identical(regress(formula, stored, weights = w)$rank, 3L)
})

test_that("stored powers of years and timestamps are not aliased", {
  times <- list(
    2000:2009,
    seq(2010, 2014, 0.5),
    seq(2010, 2014, 0.25),
    round(seq(2010, 2016, 1 / 12), 3),
    round_to_single(seq(2010, 2016, 1 / 12)),
    1704067200 + 86400 * 0:99
  )
  for (time in times) {
    rows <- data.frame(t = rep_len(time, 100), y = sin(1:100))
    rows <- transform(rows, t2 = t^2, t3 = t^3)
    fit <- suppressWarnings(regress(y ~ t + t2 + t3, put(rows)))
    expected <- lm(y ~ poly(t, 3), rows)
    expect_identical(fit$rank, 4L)
    expect_equal(sigma(fit), sigma(expected), tolerance = 1e-5)
  }
})

test_that("the terms of one rounded input are not aliased with each other", {
  rows <- data.frame(t = round(2010 + 0:47 / 12, 3), g = c("p", "q"))
  rows <- transform(rows, y = (t - 2012)^2 + sin(1:48) / 10, t2 = t^2 / 100)
  stored <- put(rows)
  expected <- sigma(lm(y ~ poly(t, 2), rows))
  fit_stored <- function(formula) {
    suppressWarnings(
      regress(formula, stored),
      classes = "leastsq_warning_precision"
    )
  }
  formulas <- c(y ~ t + I(t^2 / 100), y ~ t + I((t / 7)^2), y ~ t + t2)
  for (formula in formulas) {
    expect_equal(sigma(fit_stored(formula)), expected, tolerance = 1e-6)
  }
  expect_identical(fit_stored(y ~ g * (t + log(t)))$rank, 6L)
})

test_that("a relation holds after its rounded inputs are centered", {
  rows <- data.frame(a = 1000 + sin(1:90), b = 1000 + cos(1.7 * 1:90))
  rows$total <- rows$a + rows$b
  rows[] <- lapply(rows, round_to_single)
  rows$y <- sin(3 * 1:90)
  stored <- put(rows)
  formulas <- c(
    y ~ centered(a) + centered(b) + centered(total),
    y ~ scale(a) + scale(b) + scale(total),
    y ~ I(a - 1000) + I(b - 1000) + I(total - 2000)
  )
  for (formula in formulas) {
    fit <- regress(formula, stored)
    expect_identical(unname(which(is.na(coef(fit)))), 4L)
    expect_equal(sigma(fit), sigma(lm(y ~ a + b, rows)))
  }
})
