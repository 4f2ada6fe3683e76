test_that("intervals and standard errors are lm()'s", {
  d <- mixed_rows(5)
  fit <- regress(y ~ x * g + o, d)
  peer <- lm(y ~ x * g + o, d)
  requests <- list(
    list(se.fit = TRUE),
    list(interval = "confidence", level = 0.8),
    list(interval = "prediction", pred.var = 1:5),
    list(interval = "prediction", se.fit = TRUE, scale = 2, df = 7)
  )
  for (request in requests) {
    expect_equal(
      do.call(predict, c(list(fit, d[1:5, ]), request)),
      do.call(predict, c(list(peer, d[1:5, ]), request))
    )
  }
  expect_equal(predict(fit, interval = "c"), predict(peer, interval = "c"))
  expect_equal(
    predict(fit, d[1:5, ], mean_of = 4),
    predict(peer, d[1:5, ], interval = "prediction", weights = 4)
  )
})

test_that("unknown or impossible arguments are errors", {
  d <- twelve_rows()
  fit <- regress(y ~ x, d)
  expect_refusal(predict(fit, data = d), "unknown_argument", "`data`")
  expect_refusal(predict(fit, conf.level = 0.9), "unknown_argument", "`level`")
  expect_refusal(predict(fit, d, level = 95), "argument", "level = 0.95")
  expect_refusal(predict(fit, d, mean_of = 0.5), "argument", "`mean_of`")
  expect_refusal(confint(fit, 0.9), "argument", "`parm`")
  expect_refusal(fitted(fit, newdata = d), "unknown_argument", "predict()")
  expect_refusal(summary(fit, robust = TRUE), "unknown_argument", "`robust`")
})

test_that("new data alone supplies the columns", {
  z <- 1
  fit <- regress(y ~ x + z, twelve_rows())
  expect_refusal(predict_at(fit, x = 1, Z = z), "missing_column", "mean `Z`")
  expect_refusal(predict(fit, list()), "missing_column", "`x`")
  expect_refusal(predict(fit, list(x = 1:2, z = 1)), "length", "`z`")
  expect_figures(predict(fit, list2env(list(x = 5, z = 2))), 8.197391)
  expect_figures(predict(fit, cbind(z = 2, x = 5)), 8.197391)
})

test_that("levels are matched by label", {
  d <- transform(twelve_rows(), f = factor(g), k = rep(1:3, 4) * 100000L)
  means <- as.vector(tapply(d$y, d$g, mean))
  reversed <- factor(c("a", "b", "c"), c("c", "unused", "b", "a"))
  expect_equal(predict_at(regress(y ~ g, d), g = reversed), means)
  expect_equal(predict_at(regress(y ~ f, d), f = "c"), means[3])
  fit <- regress(y ~ factor(k), d)
  expect_equal(predict_at(fit, k = 2e5), means[2])
  expect_equal(predict_at(fit, k = factor("200000")), means[2])
  for (formula in c(y ~ g, y ~ factor(g), y ~ as.numeric(factor(g)))) {
    expect_refusal(
      predict_at(regress(formula, d), g = c("a", "new")),
      "unseen_level",
      c("g", "\"new\"", "row 2")
    )
  }
  fit <- regress(y ~ f, d, subset = g != "c")
  expect_refusal(predict(fit, d), "unseen_level", "\"c\"", "rows 3, 6")
})

test_that("new columns are converted to the fitted type, or refused", {
  d <- twelve_rows()
  d$day <- as.Date("2020-01-01") + d$x
  d$span <- as.difftime(d$x, units = "days")
  d$m <- cbind(x = d$x, z = d$z)
  hours <- as.difftime(480, units = "hours")
  expect_figures(predict_at(regress(y ~ span, d), span = hours), 28.51748)
  expect_figures(
    predict(regress(y ~ m, d), list(m = cbind(z = 2, x = 5))),
    8.197391
  )
  expect_refusal(
    predict_at(regress(y ~ day, d), day = as.POSIXct("2020-01-05", tz = "UTC")),
    "column_type",
    c("`day`", "Date", "POSIXct")
  )
  expect_refusal(
    predict_at(regress(y ~ x, d), x = "5"),
    "column_type",
    c("`x`", "numbers", "text")
  )
})

test_that("a weighted fit's prediction interval needs weights", {
  d <- twelve_rows()
  fit <- regress(y ~ z, d, weights = x)
  expect_refusal(predict(fit, d, interval = "pred"), "weights", "`weights`")
  expect_equal(
    predict(fit, d, interval = "pred", weights = ~x),
    predict(lm(y ~ z, d, weights = x), d, interval = "pred", weights = ~x)
  )
})

test_that("an offset is taken from the response, and added to predictions", {
  fit <- regress(y ~ x + offset(o), transform(twelve_rows(), o = x + z / 10))
  expect_figures(coef(fit), c(1.030303, 0.3479021))
  expect_figures(summary(fit)$r.squared, 0.4471326)
  expect_figures(summary(fit)$fstatistic[1], 8.087519)
  expect_figures(predict_at(fit, x = 1, o = 100), 101.3782051)
})

test_that("a compared label may be new, but not misspelt", {
  d <- twelve_rows()
  for (formula in c(y ~ I(g == "a"), y ~ I(g %in% c("a", "e")))) {
    fit <- regress(formula, d)
    expect_equal(predict_at(fit, g = c("a", "d")), c(9.25, 10.75))
    expect_refusal(predict_at(fit, g = c("d", "A ")), "unseen_level", "row 2")
  }
})

test_that("a bare column in `weights` is told to be a formula", {
  fit <- regress(mpg ~ wt, mtcars, weights = hp)
  expect_refusal(
    predict(fit, mtcars, interval = "prediction", weights = hp),
    "argument",
    "`weights = ~ w`"
  )
})

test_that("a column that was scaled anew is refused", {
  d <- cars
  d$s <- scale(d$speed)
  fit <- regress(dist ~ s, d)
  expect_equal(predict(fit, d), fitted(lm(dist ~ speed, d)))
  new <- d[1:5, ]
  new$s <- scale(new$speed)
  expect_refusal(predict(fit, new), "column_type", "scaled")
})

test_that("unknown arguments are refused in a package as in a script", {
  fit <- regress(dist ~ speed, cars)
  new <- data.frame(speed = 10)
  expect_refusal(
    call_from_package(predict(fit, data = new)),
    "unknown_argument",
    "Write `newdata`."
  )
  expect_refusal(
    call_from_package(predict(fit, new, conf.level = 0.9)),
    "unknown_argument",
    "Write `level`."
  )
})
