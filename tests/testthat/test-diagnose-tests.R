get_test_result <- function(fit, test) {
  table <- check_conditions(fit)
  row <- table[
    table$test == test,
    c("statistic", "df", "df_residual", "p_value")
  ]
  as.vector(na.omit(unlist(row)))
}

get_htest_result <- function(test) {
  unname(c(test$statistic, test$parameter, test$p.value))
}

compare_last_step <- function(small, large) {
  unlist(anova(small, large)[2, c("F", "Df", "Res.Df", "Pr(>F)")], FALSE, FALSE)
}

test_that("the tests are lmtest's", {
  skip_if_not_installed("lmtest")
  for (n in c(12, 60, 100, 255, 256, 257, 510, 12000)) {
    d <- simulate_five_groups(n)
    d$z[n %/% 2] <- if (n == 60) NA else 1
    formula <- if (n > 12) y ~ x + z + g else y ~ x + z
    fit <- regress(formula, d)
    peer <- lm(formula, d)
    expect_equal(
      get_test_result(fit, "RESET"),
      get_htest_result(lmtest::resettest(peer))
    )
    expect_equal(
      get_test_result(fit, "Breusch-Pagan"),
      get_htest_result(lmtest::bptest(peer))
    )
    expect_equal(
      get_test_result(fit, "Durbin-Watson"),
      get_htest_result(lmtest::dwtest(peer, iterations = 100)),
      tolerance = 1e-7
    )
  }
})

test_that("Durbin-Watson's exact p-value is right with 2 degrees of freedom", {
  # Around a mean of three rows, DW = 1 + 2 sin(angle)^2 for a uniform angle.
  result <- get_test_result(
    regress(y ~ 1, list(y = c(1, 2.2, 3))),
    "Durbin-Watson"
  )
  expect_equal(result[2], 2 / pi * asin(sqrt((result[1] - 1) / 2)))
})

test_that("weighted tests are those of the transformed model", {
  skip_if_not_installed("lmtest")
  for (n in c(40, 400)) {
    d <- simulate_five_groups(n)
    fit <- regress(y ~ x + z, d, weights = w)
    peer <- lm(y ~ x + z, d, weights = w)
    root <- sqrt(d$w)
    plain <- lm(I(root * y) ~ 0 + root + I(root * x) + I(root * z), d)
    expect_equal(
      get_test_result(fit, "Durbin-Watson"),
      get_htest_result(lmtest::dwtest(plain, iterations = 100)),
      tolerance = 1e-7
    )
    expect_equal(
      get_test_result(fit, "Breusch-Pagan"),
      get_htest_result(lmtest::bptest(plain, ~ x + z, data = d))
    )
    expect_equal(
      get_test_result(fit, "Shapiro-Wilk"),
      get_htest_result(shapiro.test(residuals(plain)))
    )
    d$u <- fitted(peer)
    curved <- lm(y ~ x + z + I(u^2) + I(u^3), d, weights = w)
    expect_equal(get_test_result(fit, "RESET"), compare_last_step(peer, curved))
  }
})

test_that("lack of fit compares the model with a mean per group", {
  d <- simulate_five_groups(120)
  groups <- lm(y ~ interaction(year, g), d, weights = w)
  for (formula in c(y ~ year + g, y ~ poly(year, 2) + g)) {
    expect_equal(
      get_test_result(regress(formula, d, weights = w), "Lack of fit"),
      compare_last_step(lm(formula, d, weights = w), groups)
    )
  }
  expect_length(get_test_result(regress(y ~ x, d), "Lack of fit"), 0)
  expect_length(
    get_test_result(regress(y ~ x, d, frequency = k), "Lack of fit"),
    0
  )
})

test_that("RESET keeps the fit's restrictions", {
  d <- simulate_five_groups(80)
  restricted <- regress(y ~ x + z, d, restrict = "x = z")
  plain <- regress(y ~ I(x + z), d)
  for (test in c("RESET", "Durbin-Watson")) {
    expect_equal(
      get_test_result(restricted, test),
      get_test_result(plain, test)
    )
  }
})

test_that("RESET with frequencies is that of the repeated rows", {
  d <- simulate_five_groups(60)
  repeated <- d[rep(1:60, d$k), ]
  for (restrict in list(NULL, "x + z = 1", "x = 2", "(Intercept) = 1")) {
    for (vcov in list(NULL, "HC3", ~firm, hac(2))) {
      compute_reset <- function(...) {
        fit <- regress(y ~ x + z, ..., restrict = restrict, vcov = vcov)
        get_test_result(fit, "RESET")
      }
      expected <- compute_reset(repeated)
      expect_length(expected, 4)
      expect_equal(compute_reset(d, frequency = d$k), expected)
    }
  }
})

test_that("robust RESET is the regression of ones on the scores", {
  d <- simulate_five_groups(80)
  peer <- lm(y ~ x + z, d)
  powers <- outer(fitted(peer), 2:3, `^`)
  scores <- residuals(lm(powers ~ x + z, d)) * residuals(peer)
  regress_ones <- function(scores) {
    ones <- rep(1, nrow(scores))
    compare_last_step(lm(ones ~ 0), lm(ones ~ 0 + scores))
  }
  compute_reset <- \(vcov) {
    get_test_result(regress(y ~ x + z, d, vcov = vcov), "RESET")
  }
  for (vcov in list("HC0", "HC1", "HC2", "HC3", hac(0))) {
    expect_equal(compute_reset(vcov), regress_ones(scores))
  }
  expect_equal(compute_reset(~firm), regress_ones(rowsum(scores, d$firm)))
  bartlett <- toeplitz(pmax(1 - 0:79 / 4, 0))
  total <- colSums(scores)
  score <- sum(total * solve(t(scores) %*% bartlett %*% scores, total))
  expect_equal(
    compute_reset(hac(3))[1:3],
    c(score / 2 * 19 / (21 - score), 2, 19)
  )
})

test_that("robust RESET inflates the residuals of high leverage", {
  d <- simulate_five_groups(80)
  d$x <- exp(2 * drop(scale(d$x)))
  peer <- lm(y ~ x, d)
  powers <- residuals(lm(outer(fitted(peer), 2:3, `^`) ~ x, d))
  inflation <- pmax(1, (1 - 6 / 80) / (1 - hatvalues(peer)))
  expect_gt(max(inflation), 1.2)
  total <- crossprod(powers, residuals(peer))
  meat <- crossprod(powers * residuals(peer) * inflation)
  score <- sum(total * solve(meat, total))
  expect_equal(
    get_test_result(regress(y ~ x, d, vcov = "HC1"), "RESET")[1],
    score / 2 * 78 / (80 - score)
  )
})

test_that("Jarque-Bera takes over in large data", {
  d <- simulate_five_groups(6000)
  e <- residuals(lm(y ~ x, d))
  moment <- function(k) mean(e^k) / mean(e^2)^(k / 2)
  expect_equal(
    get_test_result(regress(y ~ x, d), "Jarque-Bera")[1],
    1000 * (moment(3)^2 + (moment(4) - 3)^2 / 4)
  )
})

test_that("the tests count cases, and ignore units and origins", {
  unordered <- function(fit) {
    table <- check_conditions(fit)
    get_table_numbers(table[table$test != "Durbin-Watson", ])
  }
  expect_case_counts_used(unordered, y ~ year + g)
  numbers <- function(...) get_table_numbers(check_conditions(regress(...)))
  d <- simulate_five_groups(150)
  expect_equal(
    numbers(y ~ x + z, d, weights = k),
    numbers(y ~ x + z, d[d$k > 0, ], weights = k)
  )
  expect_equal(
    numbers(I(1e200 * (y + 1e5)) ~ I(year + 1.7e9) + I(x / 1e100), d),
    numbers(y ~ year + x, d)
  )
})

test_that("a large fit that shares its columns gives the same tests", {
  d <- simulate_five_groups(600)
  d$x[5] <- NA
  fit <- regress(y ~ x + z, d, weights = w, vcov = ~firm)
  shared <- fit
  shared$model_data[c("columns", "weights", "row_count", "selection")] <- list(
    unname(as.list(d[c("y", "x", "z")])),
    d$w,
    600L,
    fit$model_data$data_indices
  )
  expect_equal(check_conditions(shared), check_conditions(fit))
})
