make_panel <- function(cluster_count = 50, period_count = 6) {
  d <- expand.grid(year = seq_len(period_count), id = seq_len(cluster_count))
  withr::with_seed(1, {
    d$x <- rnorm(nrow(d))
    d$y <- d$x + rnorm(cluster_count)[d$id] + rnorm(nrow(d))
  })
  d
}

get_missing_names <- function(fit) names(which(is.na(fit$std_errors)))

test_that("a row of leverage 1 leaves only its own estimate without an error", {
  skip_if_not_installed("sandwich")
  d <- transform(twelve_rows(), first = as.numeric(x == 1))
  peer <- lm(y ~ x + first, d)
  expected <- suppressWarnings(list(
    sandwich::vcovHC(peer, "HC0"),
    sandwich::vcovHC(peer, "HC1"),
    sandwich::vcovHC(lm(y ~ x, d[d$x != 1, ]), "HC3"),
    sandwich::NeweyWest(peer, 2, prewhite = FALSE, adjust = TRUE)
  ))
  choices <- list("HC0", "HC1", "HC3", hac(2))
  for (index in seq_along(choices)) {
    expect_warning(
      fit <- regress(y ~ x + first, d, vcov = choices[[index]]),
      "row 1",
      class = "leastsq_warning_full_leverage"
    )
    expect_equal(
      fit$std_errors,
      c(sqrt(diag(expected[[index]]))[1:2], first = NA)
    )
    expect_message(
      prediction <- predict(fit, se.fit = TRUE),
      "leverage is 1 in row 1",
      class = "leastsq_message_no_variance"
    )
    expect_equal(unname(is.na(prediction$se.fit)), d$x == 1)
  }
})

test_that("one treated cluster gives NA with the reason in every output", {
  d <- transform(make_panel(), treated = as.numeric(id == 7))
  fit <- regress(y ~ x + treated, d, vcov = ~id)
  expect_identical(get_missing_names(fit), "treated")
  test <- test_hypothesis(fit, "treated")
  expect_identical(test$p.value, NA_real_)
  expect_identical(test_hypothesis(fit, "x = treated = 0")$p.value, NA_real_)
  expect_identical(is.na(drop1(fit)$`Pr(>F)`), c(TRUE, FALSE, TRUE))
  slopes <- conditional_slopes(fit, "treated")
  for (output in list(summary(fit), test, drop1(fit), slopes)) {
    expect_output(print(output), "single\\s+cluster")
  }
  expect_message(limits <- confint(fit), class = "leastsq_message_no_variance")
  expect_identical(unname(is.na(limits[, 1])), c(FALSE, FALSE, TRUE))
  expect_silent(confint(fit, "x"))
  expect_message(
    limits <- predict(fit, d, interval = "confidence"),
    class = "leastsq_message_no_variance"
  )
  expect_identical(unname(is.na(limits[, "lwr"])), d$id == 7)
  two_treated <- regress(y ~ x + I(id < 3), d, vcov = ~id)
  expect_false(anyNA(two_treated$std_errors))
})

test_that("the slopes of a model with a dummy per cluster keep their errors", {
  skip_if_not_installed("sandwich")
  skip_if_not_installed("AER")
  utils::data("Fatalities", package = "AER", envir = environment())
  formula <- I(1e4 * fatal / pop) ~ beertax + year + state
  peer <- lm(formula, Fatalities)
  fit <- regress(formula, Fatalities, vcov = ~state)
  expected <- sqrt(diag(sandwich::vcovCL(peer, Fatalities$state, "HC1")))
  expected[!grepl("beertax|year", names(expected))] <- NA
  expect_equal(fit$std_errors, expected)
  expect_false(is.na(test_hypothesis(fit, "year")$p.value))
  fit <- regress(formula, Fatalities, vcov = ~ state + year)
  expect_identical(names(which(!is.na(fit$std_errors))), "beertax")
})

test_that("the rule does not depend on how the model is parameterized", {
  d <- transform(make_panel(8), treated = id == 3 & year > 3, g = factor(id))
  has_error <- function(formula, term, vcov = ~id) {
    !is.na(regress(formula, d, vcov = vcov)$std_errors[[term]])
  }
  expect_false(has_error(y ~ treated + x + g + factor(year), "treatedTRUE"))
  expect_true(has_error(y ~ treated + x + g + factor(year), "x"))
  expect_true(has_error(y ~ x + g * year, "x"))
  expect_false(has_error(y ~ x + g * year, "year"))
  expect_true(has_error(y ~ x + ordered(id), "x"))
  expect_false(has_error(y ~ x + I(x + (id == 1)), "x"))
  expect_false(has_error(y ~ x + I(year == 2), 3, ~ id + year))
  # Five cluster-level columns for eight clusters isolate no cluster.
  expect_true(has_error(y ~ poly(id, 4), 2))
})

test_that("two ways of clustering may have more directions than the rank", {
  d <- transform(make_panel(12), g = factor(id), copy = id)
  fit <- regress(y ~ x + g, d, vcov = ~ id + copy)
  expect_equal(fit$std_errors, regress(y ~ x + g, d, vcov = ~id)$std_errors)
  prediction <- suppressMessages(predict(fit, se.fit = TRUE))
  expect_true(all(is.na(prediction$se.fit)))
})

test_that("a comparison of two clusters gives no test", {
  withr::local_seed(1)
  d <- expand.grid(i = 1:25, post = 0:1, state = c("NJ", "PA"))
  d$y <- rnorm(100)
  fit <- regress(y ~ state * post, d, vcov = ~state)
  expect_true(all(is.na(coef(summary(fit))[, -1L])))
  expect_true(all(is.na(vcov(fit))))
  fit <- regress(mpg ~ factor(cyl), mtcars, vcov = ~cyl)
  expect_identical(summary(fit)$fstatistic[["value"]], NA_real_)
})

test_that("a variance that is only small is kept, and one of 0 is not", {
  d <- data.frame(g = gl(2, 4), id = rep(1:4, each = 2), sign = c(-1, -1, 1, 1))
  d$y <- d$sign * rep(c(1e-7, 1), each = 4)
  fit <- regress(y ~ 0 + g, d, vcov = "HC0")
  expect_equal(unname(fit$std_errors) / c(1e-7, 1), c(0.5, 0.5))
  expect_false(is.na(anova_table(fit)$p_value[1]))
  for (vcov in list("HC0", ~id, hac(1))) {
    expected <- regress(y ~ 0 + g, d, vcov = vcov)$std_errors[[1]]
    fit <- regress(y ~ g, d, vcov = vcov)
    expect_equal(fit$std_errors[[1]] / expected, 1, tolerance = 0.05)
    constant <- regress(I(y * (g == 2)) ~ g, d, vcov = vcov)
    expect_identical(get_missing_names(constant), "(Intercept)")
  }
})
