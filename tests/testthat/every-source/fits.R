test_that("terms give lm's fit", {
  limit <- 3
  formulas <- list(
    y ~ x + z + gap + day,
    y ~ x * g + h * flag + factor(k):z,
    y ~ 0 + g + g:x,
    log(z) ~ I(x^2) + sqrt(z) + poly(i, 2, raw = TRUE) + offset(x / 2),
    y ~ I(i / k) + I(i %/% k) + I(i %% k) + pmax(i, limit) + I(gap > 0),
    y ~ ifelse(is.na(gap), 0, gap) +
      I(g %in% c("fig", "lime")) +
      centered(x, 5),
    y ~ relevel(factor(g), "lime") + cut(z, c(2, 4, 6, 9)) + ordered(k),
    y ~ interaction(h, flag) + ifelse(x > z, "over", "under")
  )
  for (formula in formulas) {
    expect_same_fit(regress(formula, data), lm(formula, d))
  }
})

test_that("a term may have no value in the first rows", {
  formula <- y ~ ifelse(g == "apple", x, NA) + ifelse(g == "apple", h, NA)
  expect_same_fit(regress(formula, data), lm(formula, d))
})

test_that("whole numbers do not overflow", {
  expect_same_fit(
    regress(y ~ I(big * big) + big:i, data),
    lm(y ~ I(big * big) + big:i, transform(d, big = as.double(big)))
  )
})

test_that("a level is dropped with its rows", {
  contrasts <- list(g = "contr.sum")
  expect_same_fit(
    regress(y ~ x + g, data, g != "apple" & z > 2, w, contrasts = contrasts),
    lm(y ~ x + g, d, g != "apple" & z > 2, w, contrasts = contrasts)
  )
})

test_that("frequencies are copies of rows, and the print counts every row", {
  fit <- regress(y ~ gap + h, data, weights = w, frequency = f)
  copies <- d[rep(seq_len(nrow(d)), d$f), ]
  expect_same_fit(fit, lm(y ~ gap + h, copies, weights = w))
  in_memory <- regress(y ~ gap + h, d, weights = w, frequency = f)
  expect_identical(capture_print(fit), capture_print(in_memory))
})

test_that("rank and precision are as in memory", {
  hard <- transform(twelve_rows(), t = 1.7e9 + x, s = x + z, one = 0.1)
  hard$by_g <- c(a = 0.1, b = 0.7, c = 1 / 3)[hard$g]
  table <- put(hard)
  fit <- regress(y ~ t + z + s + one, table)
  expect_equal(
    unname(coef(fit)[-1]),
    c(1.352668, 0.00913847, NA, NA),
    tolerance = 1e-6
  )
  expect_same_fit(
    regress(y ~ g + by_g, table, weights = z / 7),
    lm(y ~ g + by_g, hard, weights = z / 7)
  )
  expect_identical(sigma(regress(s ~ x + z, table)), 0)
})

test_that("robust errors take one more pass", {
  for (vcov in list("HC1", ~firm, ~ firm + h:k)) {
    fit <- function(data) {
      regress(y ~ x * h + g + gap, data, z > 2, w, frequency = f, vcov = vcov)
    }
    expect_same_fit(fit(data), fit(d))
  }
  fit <- function(data) {
    regress(y ~ x + z, data, restrict = "x + z = 1", vcov = "HC1")
  }
  expect_same_fit(fit(data), fit(d))
})

test_that("an estimate that depends on one row or cluster has no variance", {
  expect_same_errors <- function(formula, vcov, missing_count) {
    fit <- function(data) {
      suppressWarnings(
        regress(formula, data, weights = w, vcov = vcov),
        classes = "leastsq_warning_full_leverage"
      )
    }
    std_errors <- fit(data)$std_errors
    expect_equal(sum(is.na(std_errors)), missing_count)
    expect_equal(std_errors, fit(d)$std_errors)
  }
  z_values <- sort(d$z[d$w > 0], decreasing = TRUE)
  limit <- mean(z_values[1:2])
  treated <- d$firm[1]
  level_count <- length(unique(d$g))
  expect_same_errors(y ~ x + I(z > limit), "HC1", 1)
  expect_same_errors(y ~ x + I(z < limit), "HC0", 2)
  expect_same_errors(y ~ x + I(firm == treated), ~firm, 1)
  expect_same_errors(y ~ x * I(firm == treated), ~ firm + i, 2)
  expect_same_errors(y ~ x + z + g, ~g, level_count)
  expect_same_errors(y ~ x + I(g == "fig" & flag), ~ g:flag, 1)
})

test_that("the fit is small, and answers without its rows", {
  fit <- local(regress(y ~ x + z + i + g, data))
  expect_lt(length(serialize(fit, NULL)), 20000)
  fit <- unserialize(serialize(fit, NULL))
  peer <- lm(y ~ x + z + i + g, d)
  expect_equal(confint(fit), confint(peer))
  expect_equal(
    predict(fit, d[1:9, ], interval = "prediction"),
    predict(peer, d[1:9, ], interval = "prediction")
  )
  expect_message(
    predict(fit, transform(d[1, ], z = 50)),
    class = "leastsq_message_extrapolation"
  )
  test <- anova(lm(y ~ x + g, d), peer)$F[2]
  expect_equal(anova(regress(y ~ x + g, data), fit)$F[2], test)
  expect_equal(unname(test_hypothesis(fit, "z = i = 0")$statistic), test)
  in_memory <- regress(y ~ x + z + i + g, d)
  expect_equal(variance_inflation(fit)$vif, variance_inflation(in_memory)$vif)
  expect_equal(best_subsets(fit)$rss, best_subsets(in_memory)$rss)
  expect_same_fit(stepwise(fit), stepwise(in_memory))
  expect_error(residuals(fit), class = "leastsq_error_no_rows_kept")
  expect_error(predict(fit), class = "leastsq_error_no_rows_kept")
})

test_that("names and labels stay text", {
  rows <- d[c("y", "x", "h")]
  labels <- c("it's", "a\"b; --", "c\\", "${d}", "`e`", "\u9762", "Fig", "fig")
  rows$g <- labels
  rows$by_g <- match(rows$g, labels) / 10
  # sparklyr cannot open a table that has an unpaired quote in a name.
  names(rows)[2] <- "x''; \"DROP\" --"
  formula <- y ~ `x''; "DROP" --` + factor(g) + by_g + I(g %in% "it's"):h
  table <- put(rows)
  expect_same_fit(regress(formula, table), lm(formula, rows))
})

test_that("NULL weights are none, unless they are a mistyped column", {
  none <- NULL
  expect_output(print(regress(y ~ x, data, weights = none)), "^Least squares")
  expect_refusal(regress(y ~ x, data, weights = d$typo), "missing_column")
})
