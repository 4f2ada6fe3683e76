# Checks that `times` are consecutive periods with this `step`, apart from the
# gap that the test makes.
expect_step <- function(times, step) {
  d <- transform(twelve_rows(), t = 1:12, id = 1)[c(12:6, 1:4), ]
  d$time <- times[d$t]
  fit <- regress(y ~ lag(z), d, time = ~time)
  expect_equal(unname(coef(fit)), unname(coef(lm(y ~ look_back(z, d), d))))
  expect_output(print(fit), sprintf("with a step of %s.", step), fixed = TRUE)
}

test_that("the step of numbers, dates and timestamps is found and printed", {
  make_dates <- function(by, from = "2019-11-01") {
    seq(as.Date(from), by = by, length.out = 12)
  }
  expect_step(1990:2001, "1")
  expect_step(seq(1950, 2005, 5), "5")
  expect_step(factor(1995:2006), "1")
  expect_step(2000 + (0:11) / 4, "1 quarter")
  expect_step(make_dates("day"), "1 day")
  expect_step(make_dates("week"), "1 week")
  expect_step(make_dates("4 weeks"), "4 weeks")
  expect_step(make_dates("month"), "1 month")
  expect_step(make_dates("month") - 1, "1 month")
  expect_step(make_dates("quarter", "2019-10-01") - 1, "1 quarter")
  expect_step(format(make_dates("year")), "1 year")
  start <- as.POSIXct("2021-03-24 09:00", tz = "Europe/Stockholm")
  expect_step(seq(start, by = "DSTday", length.out = 12), "1 day")
  expect_step(seq(start, by = "month", length.out = 12), "1 month")
  expect_step(start + 3600 * 1:12, "1 hour")
  skip_if_not_installed("zoo")
  expect_step(zoo::as.yearmon(2000 + (5:16) / 12), "1 month")
  expect_step(zoo::as.yearqtr(2000 + (0:11) / 4), "1 quarter")
})

test_that("an ambiguous step is an error that shows how to number periods", {
  d <- twelve_rows()
  ambiguous <- list(
    as.Date("2024-01-01") + c(0:4, 7:11, 14:15),
    as.Date("2024-01-01") + cumsum(c(3, 8, 5, 9, 4, 7, 6, 11, 3, 8, 5, 9)),
    c(201907:201912, 202001:202006),
    c(20191:20194, 20201:20204, 20211:20214),
    rep(2019:2021, each = 4) + 1:4 / 10
  )
  for (times in ambiguous) {
    d$day <- times
    expect_refusal(regress(y ~ lag(z), d, time = ~day), "time_step", "`day`")
    fit <- run_remedy(regress(y ~ lag(z), d, time = ~day), "time")
    expect_equal(unname(coef(fit)), unname(coef(lm(d$y[-1] ~ d$z[-12]))))
    new <- data.frame(day = times[12] + 3)
    expect_equal(unname(predict(fit, new)), sum(coef(fit) * c(1, d$z[12])))
  }
})

test_that("an index that does not identify the rows is an error", {
  d <- make_panel()
  expect_refusal(regress(y ~ x, d, time = ~t), "duplicate_time", "panel = ~")
  d$t[7] <- 2
  expect_refusal(
    regress_panel(y ~ x, d),
    "duplicate_time",
    "rows 6 and 7",
    "id = 2, t = 2"
  )
  d$t[7] <- NA
  expect_refusal(regress_panel(y ~ x, d), "missing_values", "row 7")
  expect_equal(nobs(regress_panel(y ~ lag(x), d, subset = !is.na(t))), 16)
  expect_refusal(regress(y ~ x, d, panel = ~id), "argument", "time = ~")
  expect_refusal(regress(y ~ x, d, time = "t"), "argument", "~ year")
  expect_refusal(regress(y ~ x, d, time = ~ t + id), "argument", "~ year")
  expect_refusal(regress(y ~ x, d, time = ~typo), "missing_column", "typo")
  expect_refusal(regress(y ~ x, d, time = ~ letters[1:24]), "time_type")
  expect_refusal(regress(y ~ x, d, time = ~ I(1:5)), "length")
  expect_refusal(regress_panel(y ~ x, d, frequency = x), "time_frequency")
})

test_that("several columns, or sparse periods, can index a panel", {
  d <- transform(
    make_panel(),
    state = (id - 1) %/% 2,
    firm = letters[id %% 2 + 1]
  )
  expected <- coef(regress_panel(y ~ lag(x), d))
  expect_equal(
    coef(regress(y ~ lag(x), d, time = ~t, panel = ~ state + firm)),
    expected
  )
  d$t <- d$t + 1e6 * d$id
  expect_equal(coef(regress_panel(y ~ lag(x), d[24:1, ])), expected)
})

test_that("data that is not in memory refuses an index and a lag by name", {
  d <- make_panel()
  is_done <- FALSE
  read_chunk <- function(reset = FALSE) {
    chunk <- if (!reset && !is_done) d
    is_done <<- !reset
    chunk
  }
  expect_refusal(regress_panel(y ~ lag(x), read_chunk), "time_source", "`time`")
  expect_refusal(regress(y ~ lag(x), read_chunk), "lag", "lag(x)", "in memory")
})

test_that("the accessor gives the fitted rows' unit, period and time order", {
  d <- simulate_panel(1)
  fit <- regress_panel(y ~ lag(x), d, subset = id != "c")
  rows <- d[names(residuals(fit)), ]
  index <- get_time_index(fit)
  expect_equal(index$time, rows$t)
  expect_equal(index$period, rows$t - 2000)
  expect_equal(index$order, order(rows$id, rows$t))
  expect_null(get_time_index(regress(y ~ x, d)))
  expect_false(has_lagged_response(fit))
  expect_true(has_lagged_response(regress_panel(diff(y) ~ lag(log(y)), d)))
})

test_that("a fit stores only the excluded values that its lags read", {
  d <- transform(make_panel(), id = paste0("unit_", id), x = x + 1:24 / 1024)
  fit <- regress_panel(y ~ lag(x), d, subset = t > 2 & !endsWith(id, "6"))
  bytes <- serialize(fit, NULL)
  has_bytes <- \(x) length(grepRaw(x, bytes, fixed = TRUE)) > 0L
  is_stored <- vapply(
    d$x,
    \(x) has_bytes(writeBin(x, raw(), endian = "big")),
    NA
  )
  expect_equal(is_stored, d$t > 1 & d$id != "unit_6")
  expect_false(has_bytes("unit_6"))
})
