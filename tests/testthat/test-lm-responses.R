simulate_responses <- function() {
  d <- simulate_grouped_rows(60)
  d$y2 <- d$z / 2 + sin(d$t)
  d$y3 <- cos(3 * d$t)
  d$y2[3] <- d$x[8] <- NA
  d
}

test_that("a matrix response gives lm()'s results", {
  d <- simulate_responses()
  d$m <- cbind(firm = d$firm, f = d$f)
  calls <- alist(
    fit(cbind(y, y2) ~ x + h, d),
    fit(cbind(a = y, log(z), y3) ~ poly(t, 2) + factor(firm), d, weights = w),
    fit(m ~ 0 + x, d, subset = z > 2),
    fit(cbind(y, y2) ~ x + offset(z), d, na.action = na.exclude),
    fit(cbind(y, y2) ~ x + I(2 * x) + z, d, weights = f)
  )
  extractors <- alist(
    coef(x),
    residuals(x),
    fitted(x),
    vcov(x),
    confint(x),
    nobs(x),
    model.matrix(x),
    hatvalues(x),
    anova(x),
    SSD(x)$SSD,
    estVar(x),
    unname(lapply(summary(x), \(x) x$coefficients)),
    x$rank,
    model.response(model.frame(x)),
    unname(x$effects[seq_len(x$rank), ])
  )
  for (call in calls) {
    fit <- eval(replace(call, 1L, list(quote(regress))))
    expected <- eval(replace(call, 1L, list(quote(lm))))
    expect_s3_class(fit, "mlm")
    sigmas <- vapply(summary(expected), `[[`, 1, "sigma", USE.NAMES = FALSE)
    expect_equal(unname(sigma(fit)), sigmas)
    expect_equal(unname(deviance(fit)), sigmas^2 * df.residual(expected))
    expect_equal(predict(fit), fitted(expected))
    for (extractor in extractors) {
      value <- tryCatch(eval(extractor, list(x = expected)), error = \(error) {
        NULL
      })
      if (!is.null(value)) {
        expect_equal(
          eval(extractor, list(x = fit)),
          value,
          label = paste(deparse1(extractor), deparse1(call))
        )
      }
    }
    expect_equal(
      predict(fit, d[10:12, ]),
      suppressWarnings(predict(expected, d[10:12, ])),
      ignore_attr = "dimnames"
    ) |>
      suppressMessages()
  }
})

test_that("each response has the digits of its own fit", {
  withr::local_seed(2)
  d <- data.frame(x = 2000:2039, e = rnorm(40))
  d$m <- with(
    d,
    cbind(1e200 * e, e, 3 + 2 * x, 7, 1e-200 * e, x^2 + 1e-5 * e, 1e9 + e)
  )
  for (formula in c(~x, ~ x + I(x^2) + I(x^3) + I(x^4))) {
    fit <- regress(update(formula, m ~ .), d)
    for (index in seq_len(ncol(d$m))) {
      d$y <- d$m[, index]
      expected <- regress(update(formula, y ~ .), d)
      expect_close <- function(actual, expected) {
        expect_true(all(abs(actual - expected) <= 1e-12 * abs(expected)))
      }
      expect_close(coef(fit)[, index], coef(expected))
      expect_close(fit$std_errors[, index], expected$std_errors)
      expect_lte(
        max(abs(residuals(fit)[, index] - residuals(expected))),
        1e-11 * sigma(expected)
      )
    }
  }
})

test_that("many responses give the same bits for any thread count", {
  withr::local_seed(4)
  x <- cbind(a = 1, b = rnorm(300), c = rnorm(300))
  y <- matrix(rnorm(300 * 3000), 300)
  w <- runif(300)
  fit_with <- \(threads) {
    withr::with_options(list(leastsq.threads = threads), regress_fit(x, y, w))
  }
  fit <- fit_with(1)
  expect_identical(fit_with(3), fit)
  parts <- c(
    "coefficients",
    "residuals",
    "fitted.values",
    "rank",
    "df.residual"
  )
  expect_equal(fit[parts], lm.wfit(x, y, w)[parts])
  expect_equal(fit$std_errors[, 77], regress_fit(x, y[, 77], w)$std_errors)
  expect_refusal(
    regress_fit(x, replace(y, 905, NA)),
    "not_finite",
    "`y` (row 5)"
  )
})

test_that("update(), tables and a saved fit work", {
  d <- simulate_responses()
  fit <- regress(cbind(y, y2) ~ x + z, d)
  expected <- lm(cbind(y, y2) ~ x + z, d)
  expect_equal(
    anova(update(fit, . ~ . - z), fit),
    anova(update(expected, . ~ . - z), expected)
  )
  expect_s3_class(update(fit, y2 ~ .), "leastsq")
  expect_equal(anova(unserialize(serialize(fit, NULL))), anova(expected))
  expect_equal(vcov(as_lm(fit)), vcov(expected))
  expect_output(print(fit), "2 responses")
  expect_equal(
    glance.leastsq_responses(fit)$r.squared[2],
    summary(expected)[[2]]$r.squared
  )
  skip_if_not_installed("broom")
  expect_equal(
    broom::tidy(fit, conf.int = TRUE),
    broom::tidy(expected, conf.int = TRUE),
    ignore_attr = TRUE
  )
})

test_that("what lm() has no matrix form of is refused", {
  d <- simulate_responses()
  formula <- cbind(y, y2) ~ x
  expect_refusal(regress(formula, d, vcov = "HC3"), "matrix_response")
  expect_refusal(regress(formula, d, frequency = f), "matrix_response")
  expect_refusal(regress(formula, d, restrict = "x = 1"), "matrix_response")
  expect_refusal(regress(formula, chunks_of(d, 30)), "matrix_response")
  expect_refusal(regress(cbind(y, 1 / f) ~ x, d), "not_finite")
  expect_refusal(anova_table(regress(formula, d)), "argument", "one response")
  expect_refusal(
    predict(regress(formula, d), d, interval = "confidence"),
    "unknown_argument"
  )
})

test_that("car, emmeans and sandwich give lm()'s multivariate results", {
  for (package in c("car", "emmeans", "sandwich")) {
    skip_if_not_installed(package)
  }
  d <- simulate_responses()
  fit <- regress(cbind(y, y2, y3) ~ x + h, d)
  expected <- lm(cbind(y, y2, y3) ~ x + h, d)
  design <- data.frame(occasion = factor(1:3))
  uses <- alist(
    car::Anova(x),
    car::Anova(x, type = 3, test.statistic = "Wilks"),
    summary(car::Anova(x, idata = design, idesign = ~occasion)),
    car::linearHypothesis(x, c("hv", "hw")),
    emmeans::emmeans(x, ~ h | rep.meas),
    mauchly.test(x)$p.value,
    sandwich::vcovHC(x)
  )
  for (use in uses) {
    show <- \(x) capture.output(suppressWarnings(print(eval(use))))
    expect_identical(show(fit), show(expected), label = deparse1(use))
  }
  d$year <- 2000 + d$t / 4
  fit <- regress(cbind(y, y2) ~ year + I(year^2) + I(year^3), d)
  expect_refusal(car::Anova(fit), "ill_conditioned")
})
