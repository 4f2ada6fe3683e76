get_estimates <- function(...) unname(coef(regress(...)))

test_that("time series with different times are aligned by time", {
  d <- twelve_rows()
  yt <- ts(d$y, start = 2001)
  zt <- ts(d$z, start = 2003)
  common <- data.frame(y = d$y[3:12], z = d$z[1:10])
  expect_figures(get_estimates(yt ~ zt)[2], -0.04975124)
  expect_equal(
    get_estimates(log(yt) ~ sqrt(zt), weights = zt),
    unname(coef(lm(log(y) ~ sqrt(z), common, weights = z)))
  )
  expect_equal(
    get_estimates(yt ~ diff(zt)),
    unname(coef(lm(y[-1] ~ diff(z), common)))
  )
  lagged <- stats::lag(yt, -1)
  expected <- unname(coef(lm(d$y[-1] ~ d$y[-12])))
  expect_equal(get_estimates(yt ~ lagged), expected)
  expect_equal(get_estimates(yt ~ lag(yt)), expected)
  expect_equal(get_estimates(yt[-1] ~ yt[-12]), expected)
  later <- ts(d[c("x", "z")], start = 2003)
  expect_figures(get_estimates(yt ~ z, later)[2], -0.04975124)
  expect_named(coef(regress(yt ~ ., later)), c("(Intercept)", "x", "z"))
})

test_that("series that cannot be aligned are not paired by position", {
  d <- twelve_rows()
  yt <- ts(d$y, start = 2001)
  zt <- ts(d$z, start = 2003)
  quarterly <- ts(d$z, start = 2001, frequency = 4)
  expect_refusal(regress(yt ~ quarterly), "series_times", "2001", "2012")
  expect_refusal(regress(yt ~ x + zt, d), "series_times", "2003 to 2014")
  expect_refusal(regress(yt ~ d$x + zt), "length")
  expect_refusal(regress_fit(zt, yt), "series_times", "2001", "2003")
})

test_that("zoo and xts series are aligned too", {
  skip_if_not_installed("xts")
  d <- twelve_rows()
  for (make_series in c(zoo::zoo, xts::xts)) {
    yt <- make_series(d$y, as.Date("2020-01-01") + 0:11)
    zt <- make_series(d$z, as.Date("2020-01-03") + 0:11)
    expect_figures(get_estimates(yt ~ zt)[2], -0.04975124)
    expect_equal(
      get_estimates(y ~ lag(z), make_series(d[c("y", "z")], time(yt))),
      unname(coef(lm(d$y[-1] ~ d$z[-12])))
    )
  }
})

test_that("a series of trading days needs numbered periods only for a lag", {
  skip_if_not_installed("xts")
  d <- twelve_rows()
  prices <- xts::xts(
    d[c("y", "z")],
    as.Date("2024-01-01") + c(0:4, 7:11, 14:15)
  )
  expect_equal(coef(regress(y ~ z, prices)), coef(lm(y ~ z, d)))
  expect_refusal(regress(y ~ lag(z), prices), "time_step", "seq_len(12)")
  expect_equal(
    get_estimates(y ~ lag(z), prices, time = ~ seq_len(12)),
    unname(coef(lm(d$y[-1] ~ d$z[-12])))
  )
})

test_that("a term does not cross from one unit of a panel into the next", {
  skip_if_not_installed("plm")
  skip_if_not_installed("dplyr")
  d <- transform(twelve_rows(), id = rep(1:3, each = 4), t = rep(1:4, 3))
  panel <- plm::pdata.frame(d, c("id", "t"))
  by_unit <- function(x, compute) ave(x, d$id, FUN = compute)
  previous <- by_unit(d$z, \(x) c(NA, x[-4]))
  cases <- list(
    c(diff(y) ~ diff(z), by_unit(y, \(x) c(NA, diff(x))) ~ I(z - previous)),
    c(y ~ dplyr::lag(z), y ~ previous),
    c(y ~ lag(z), y ~ previous),
    c(y ~ cumsum(z), y ~ by_unit(z, cumsum))
  )
  grouped <- dplyr::group_by(d, id)
  for (case in cases) {
    expected <- unname(coef(lm(case[[2]], d)))
    expect_equal(get_estimates(case[[1]], panel), expected)
    expect_refusal(suppressMessages(regress(case[[1]], grouped)), "panel")
    expect_equal(
      get_estimates(case[[1]], grouped[12:1, ], time = ~t, panel = ~id),
      expected
    )
  }
  formula <- y ~ poly(x, 2) + ave(z, id)
  expect_equal(coef(regress(formula, panel)), coef(lm(formula, d)))
  expect_equal(
    get_estimates(y ~ lag(panel$z), panel),
    get_estimates(y ~ previous, d)
  )
  expect_equal(
    get_estimates(y ~ x, panel, c(NA, diff(z)) > 0),
    get_estimates(y ~ x, d, z > previous)
  )
  expect_refusal(regress(y ~ x, panel, cumsum(z) > 5), "panel")
  d$lag <- d$t
  expect_equal(
    coef(regress(y ~ log(lag) + id, dplyr::group_by(d, id))),
    coef(lm(y ~ log(lag) + id, d))
  )
})
