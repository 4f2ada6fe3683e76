test_that("marginaleffects takes a fit as it takes an lm", {
  skip_if_not_installed("marginaleffects")
  # Without this, only the first aliased model in a session gets a warning.
  withr::local_options(marginaleffects_safe = FALSE)
  # Its standard errors are finite differences, good to about five digits.
  expect_in_scripts(
    marginaleffects::avg_slopes(fit)[c("estimate", "std.error")],
    marginaleffects::predictions(fit)[c("estimate", "std.error")],
    marginaleffects::avg_comparisons(
      fit,
      variables = "x",
      vcov = "HC3"
    )$std.error,
    tolerance = 1e-3
  )
})

test_that("marginaleffects uses another fit's own covariance, df and cases", {
  skip_if_not_installed("marginaleffects")
  skip_if_not_installed("sandwich")
  columns <- c("estimate", "std.error", "conf.low", "df")
  for (kind in special_fits()) {
    expect_same_numbers(
      suppressMessages(
        marginaleffects::avg_predictions(kind$fit, by = "g", df = "residual")
      )[columns],
      marginaleffects::avg_predictions(
        kind$lm,
        by = "g",
        vcov = kind$v,
        df = kind$df
      )[columns],
      "avg_predictions()",
      tolerance = 1e-5
    )
    expect_refusal(
      marginaleffects::avg_slopes(kind$fit, vcov = ~id),
      "not_ordinary"
    )
  }
})

test_that("with few clusters, a message names the `df` that gives confint()", {
  skip_if_not_installed("marginaleffects")
  fit <- regress(y ~ x, transform(bridge_data(), id = id %% 4), vcov = ~id)
  expect_message(
    marginaleffects::avg_slopes(fit),
    "`df = 3`",
    class = "leastsq_message_few_clusters"
  )
  expect_silent(marginaleffects::avg_slopes(fit, vcov = FALSE))
  slope <- suppressMessages(marginaleffects::avg_slopes(fit, df = 3))
  expect_same_numbers(
    slope[c("conf.low", "conf.high")],
    confint(fit, "x"),
    "avg_slopes()",
    tolerance = 1e-3
  )
})

test_that("a prediction that rests on an aliased column comes with a message", {
  skip_if_not_installed("marginaleffects")
  withr::local_options(marginaleffects_safe = FALSE)
  fit <- regress(y ~ z + twice, bridge_data())
  new <- data.frame(z = 1, twice = 5)
  said <- capture_messages(marginaleffects::predictions(fit, new, vcov = FALSE))
  expect_match(said, "aliased coefficients are 0")
  expect_silent(marginaleffects::predictions(fit, vcov = FALSE))
})

test_that("`df = \"residual\"` is one number with CR2, for any `newdata`", {
  skip_if_not_installed("marginaleffects")
  d <- bridge_data()
  fit <- regress(y ~ x, d, vcov = cluster_by(~id, "CR2"))
  # As many rows as coefficients, each of which has its own degrees of freedom.
  result <- suppressMessages(
    marginaleffects::predictions(fit, d[1:2, ], df = "residual")
  )
  expect_equal(result$df, rep(length(unique(d$id)) - 1, 2L))
})

test_that("standard errors are right if absorbed effects cancel, or refused", {
  skip_if_not_installed("marginaleffects")
  withr::local_package("marginaleffects")
  d <- bridge_data()
  fit <- regress(y ~ x * z, d, absorb = ~g)
  dummies <- lm(y ~ x * z + g, d)
  supported <- alist(
    avg_slopes(fit, variables = "x", by = "g"),
    avg_slopes(fit, variables = "z", slope = "dyex"),
    comparisons(fit, variables = list(x = 2)),
    avg_comparisons(fit, variables = c("x", "z"), cross = TRUE),
    hypotheses(fit, "x = z")
  )
  for (call in supported) {
    expect_same_numbers(
      eval(call)[c("estimate", "std.error")],
      eval(call, list(fit = dummies))[c("estimate", "std.error")],
      deparse1(call),
      tolerance = 1e-3
    )
  }
  refused <- alist(
    predictions(fit),
    avg_predictions(fit, by = "g"),
    avg_comparisons(fit, variables = c("g", "x")),
    avg_comparisons(fit, variables = list(g = "pairwise")),
    avg_comparisons(fit, variables = "x", comparison = "ratio"),
    comparisons(fit, variables = "x", comparison = \(hi, lo) hi / lo),
    avg_slopes(fit, variables = "x", slope = "eyex")
  )
  for (call in refused) {
    expect_refusal(eval(call), "effect_variance")
    call$vcov <- FALSE
    expect_equal(
      eval(call)$estimate,
      eval(call, list(fit = dummies))$estimate,
      tolerance = 1e-6
    )
  }
  expect_refusal(
    inferences(avg_predictions(fit, vcov = FALSE), "simulation"),
    "effect_variance"
  )
  expect_refusal(
    avg_slopes(regress(y ~ x + x:g, d, absorb = ~g)),
    "effect_variance"
  )
})

test_that("standard errors are accurate when the response is large", {
  skip_if_not_installed("marginaleffects", "1.0.0")
  d <- transform(mtcars, y = mpg + 1e6)
  fit <- regress(y ~ wt * qsec, d)
  peer <- lm(mpg ~ wt * qsec, d)
  v <- vcov(peer)
  expected <- sqrt(v[2, 2] + 2 * d$qsec * v[2, 4] + d$qsec^2 * v[4, 4])
  expect_errors <- function(result, expected) {
    expect_equal(result$std.error, unname(expected), tolerance = 1e-7)
  }
  expect_errors(marginaleffects::slopes(fit, variables = "wt"), expected)
  expect_errors(marginaleffects::comparisons(fit, variables = "wt"), expected)
  expect_errors(
    marginaleffects::predictions(fit),
    predict(peer, se.fit = TRUE)$se.fit
  )
})

test_that("nonlinear results have the standard errors of an lm", {
  skip_if_not_installed("marginaleffects", "1.0.0")
  fits <- list(regress(mpg ~ wt * qsec, mtcars), lm(mpg ~ wt * qsec, mtcars))
  calls <- alist(
    marginaleffects::avg_comparisons(fit, comparison = "ratio"),
    marginaleffects::avg_slopes(fit, slope = "eyex"),
    marginaleffects::avg_slopes(fit, hypothesis = "b1 / b2 = 0"),
    marginaleffects::predictions(fit, hypothesis = ratio ~ reference)
  )
  for (call in calls) {
    errors <- lapply(fits, \(fit) suppressWarnings(eval(call))$std.error)
    expect_equal(errors[[1L]], errors[[2L]], tolerance = 1e-4)
  }
})
