scale_weighted <- function(x, w) {
  x <- x - weighted.mean(x, w)
  x / sqrt(weighted.mean(x^2, w))
}

# The derivatives of `estimate(weights)` in the logarithm of each row's weight.
differentiate_by_row <- function(estimate, weights) {
  differentiate <- function(row) {
    shift <- function(step) replace(weights, row, weights[row] * (1 + step))
    (estimate(shift(1e-5)) - estimate(shift(-1e-5))) / 2e-5
  }
  t(sapply(seq_along(weights), differentiate))
}

get_standardized_errors <- function(fit) {
  table <- tabulate_coefficients(fit)[-1L, ]
  (table$standardized_high - table$standardized) / qt(0.975, get_test_df(fit))
}

test_that("the columns equal those from lm, with weights and a factor", {
  d <- transform(mtcars, cyl = factor(cyl), w = carb)
  table <- tabulate_coefficients(regress(mpg ~ wt + cyl, d, weights = w), 0.9)
  peer <- lm(mpg ~ wt + cyl, d, weights = w)
  expected <- cbind(coef(summary(peer)), confint(peer, level = 0.9))
  expect_equal(as.matrix(table[2:7]), expected, ignore_attr = TRUE)
  x <- model.matrix(peer)[, -1]
  correlate <- function(a, b) cov.wt(cbind(a, b), d$w, cor = TRUE)$cor[1, 2]
  for (j in 1:3) {
    auxiliary <- lm(x[, j] ~ x[, -j], weights = d$w)
    adjusted_y <- resid(lm(d$mpg ~ x[, -j], weights = d$w))
    row <- table[j + 1, ]
    expect_equal(row$zero_order_r, correlate(x[, j], d$mpg))
    expect_equal(row$part_r, correlate(resid(auxiliary), d$mpg))
    expect_equal(row$partial_r, correlate(resid(auxiliary), adjusted_y))
    expect_equal(row$vif, 1 / (1 - summary(auxiliary)$r.squared))
  }
  expect_true(all(is.na(table[1, 8:14])))
})

test_that("a robust covariance changes the tests, and not the correlations", {
  skip_if_not_installed("sandwich")
  fit <- regress(mpg ~ wt + hp, mtcars)
  table <- tabulate_coefficients(update(fit, vcov = "HC3"))
  expected <- sqrt(diag(sandwich::vcovHC(lm(mpg ~ wt + hp, mtcars))))
  expect_equal(table$std_error, unname(expected))
  expect_equal(c(table[11:14]), c(tabulate_coefficients(fit)[11:14]))
})

test_that("classical intervals are the delta method for normal data", {
  covariance <- cov(mtcars[c("mpg", "wt", "hp", "qsec")])
  standardize <- function(s) solve(cov2cor(s)[-1, -1], cov2cor(s)[-1, 1])
  differentiate <- function(index) {
    step <- replace(0 * covariance, index, 1e-6 * covariance[index])
    step <- (step + t(step)) / 2
    (standardize(covariance + step) - standardize(covariance - step)) /
      (2e-6 * covariance[index])
  }
  jacobian <- sapply(1:16, differentiate)
  variances <- diag(
    2 * jacobian %*% (covariance %x% covariance) %*% t(jacobian)
  )
  fit <- regress(mpg ~ wt + hp + qsec, mtcars)
  expected <- unname(sqrt(variances / 28))
  expect_equal(get_standardized_errors(fit), expected, tolerance = 1e-6)
  expect_equal(
    get_standardized_errors(make_rowless_fit(fit)),
    expected,
    tolerance = 1e-6
  )
})

test_that("robust intervals are the infinitesimal jackknife", {
  d <- transform(mtcars, w = gear, id = seq_along(mpg) %% 8)
  estimate <- function(w) {
    z <- as.data.frame(lapply(d[c("mpg", "wt", "hp", "am")], scale_weighted, w))
    # leastsq standardizes on n - 1 degrees of freedom.
    z <- z * sqrt(31 / 32)
    coef(lm(mpg ~ wt * hp + I(wt^2) + am, z, weights = w))[-1]
  }
  scores <- differentiate_by_row(estimate, d$w)
  formula <- mpg ~ wt * hp + I(wt^2) + factor(am)
  fit <- regress(formula, d, weights = w, vcov = "HC0")
  expect_equal(
    get_standardized_errors(fit),
    unname(sqrt(colSums(scores^2))),
    tolerance = 1e-6
  )
  estimate <- function(w) {
    z <- as.data.frame(lapply(d[c("mpg", "wt", "am")], scale_weighted, w))
    coef(lm(mpg ~ wt + am, z, weights = w))[-1]
  }
  scores <- differentiate_by_row(estimate, d$w)
  fit <- regress(mpg ~ wt + factor(am), d, weights = w, vcov = "HC0")
  expected <- unname(sqrt(colSums(scores^2)))
  expect_equal(get_standardized_errors(fit), expected, tolerance = 1e-6)
  expected <- unname(sqrt(colSums(rowsum(scores, d$id)^2) * 8 / 7))
  actual <- get_standardized_errors(update(fit, vcov = ~id))
  expect_equal(actual, expected, tolerance = 0.05)
})

test_that("frequencies, weights of 0 and units do not change the table", {
  d <- transform(mtcars, count = carb %% 3)
  get_values <- function(...) {
    as.matrix(tabulate_coefficients(regress(mpg ~ wt * factor(am), ...))[-1])
  }
  expect_equal(
    get_values(d, frequency = count),
    get_values(d[rep(1:32, d$count), ])
  )
  expect_equal(
    get_values(d, weights = count),
    get_values(d[d$count > 0, ], weights = count)
  )
  rescaled <- transform(d, mpg = mpg * 1e120, wt = wt * 1e-90)
  expect_equal(get_values(rescaled)[, 7:13], get_values(d)[, 7:13])
})

test_that("undefined values are NA", {
  fit <- regress(mpg ~ wt + hp, mtcars, restrict = "wt = -3")
  expect_true(all(is.na(tabulate_coefficients(fit)$partial_r)))
  fit <- regress(mpg ~ 0 + factor(am) + wt + I(2 * wt), mtcars)
  expect_equal(which(!is.na(tabulate_coefficients(fit)$part_r)), 3)
  fit <- make_rowless_fit(regress(mpg ~ wt * hp, mtcars))
  expect_output(print(tabulate_coefficients(fit)), "need the rows")
  for (formula in c(mpg ~ 1, I(wt * am) ~ wt * am, I(0 * wt) ~ factor(am))) {
    expect_output(print(tabulate_coefficients(regress(formula, mtcars))))
  }
})

test_that("columns are chosen by name, and the table prints", {
  fit <- regress(mpg ~ wt + hp, mtcars)
  table <- tabulate_coefficients(fit, columns = c("vif", "estimate"))
  expect_named(table, c("term", "vif", "estimate"))
  expect_refusal(tabulate_coefficients(fit, columns = "beta"), "argument")
  expect_refusal(tabulate_coefficients(fit, 95), "argument")
  expect_snapshot(tabulate_coefficients(fit))
  skip_if_not_installed("broom")
  expect_equal(
    broom::tidy(tabulate_coefficients(fit))[1:7],
    broom::tidy(lm(mpg ~ wt + hp, mtcars), conf.int = TRUE)
  )
})
