test_that("equations are read as people write them", {
  fit <- regress(y ~ x + z, twelve_rows())
  for (text in c(
    "x = 5e-1",
    "x = 1/2",
    "x*2 = 1",
    "1 == 2 * x",
    "-x = -0.5",
    "(x - 0.5) / 3",
    "x = sqrt(0.25)"
  )) {
    statistic <- test_hypothesis(fit, text)$statistic
    expect_equal(unname(statistic^2), 45.7051, tolerance = 1e-6)
  }
  for (text in list("x = z = 0", "x == z == 0", c("x", "z"), "x = 0; z = 0")) {
    test <- test_hypothesis(fit, text)
    expect_equal(test$null_hypothesis, c("x = 0", "z = 0"))
    expect_equal(unname(test$statistic), 57.74267, tolerance = 1e-6)
  }
})

test_that("every coefficient can be named as coef() shows it", {
  d <- twelve_rows()
  d$age <- rep(c("18-24", "25+", "under 18"), each = 4)
  d$"my var" <- d$z^2
  d$"\u9762\u79ef" <- sqrt(d$x)
  formulas <- list(
    y ~ factor(z %% 3) * x,
    y ~ age + poly(x, 2) + I(z^2),
    y ~ cut(x, 3) + log(x):z,
    y ~ `my var` * g,
    y ~ I(g == "a") + ordered(age),
    y ~ . - g - age
  )
  for (formula in formulas) {
    fit <- regress(formula, d)
    t <- coef(summary(lm(formula, d)))[, "t value"]
    for (name in names(t)) {
      expect_equal(
        test_hypothesis(fit, paste(name, "= 0"))$statistic[[1]],
        t[[name]]
      )
      expect_equal(
        test_hypothesis(fit, paste0("-2*", name))$statistic[[1]],
        -t[[name]]
      )
    }
  }
})

test_that("a term stands for its coefficients, in any order", {
  d <- twelve_rows()
  fit <- regress(y ~ x * g, d)
  peer <- anova(lm(y ~ x + g, d), lm(y ~ x * g, d))
  expect_equal(test_hypothesis(fit, "g:x")$statistic[[1]], peer$F[2])
  expect_equal(test_hypothesis(fit, "gb:x = 0")$null_hypothesis, "x:gb = 0")
  expect_equal(test_hypothesis(fit, "-x:gb")$null_hypothesis, "-x:gb = 0")
  expect_equal(test_hypothesis(fit, "g")$null_hypothesis, c("gb = 0", "gc = 0"))
})

test_that("spacing and a typeset minus do not matter", {
  fit <- regress(y ~ poly(x, 2), twelve_rows())
  expect_equal(
    test_hypothesis(fit, "poly(x,2)1 \u2212 poly(x,  2)2")$null_hypothesis,
    "poly(x, 2)1 - poly(x, 2)2 = 0"
  )
})

test_that("a matrix is read by position or by name", {
  fit <- regress(y ~ x + z, twelve_rows())
  expected <- test_hypothesis(fit, "x - z = 1")$statistic
  expect_equal(test_hypothesis(fit, rbind(c(0, 1, -1, 1)))$statistic, expected)
  named <- cbind(z = -1, x = 1, "(Intercept)" = 0, rhs = 1)
  expect_equal(test_hypothesis(fit, named)$statistic, expected)
})

test_that("an equation is never run", {
  fit <- regress(y ~ x + z, twelve_rows())
  withr::local_options(ran = FALSE)
  expect_error(
    test_hypothesis(fit, "x = options(ran = TRUE)"),
    class = "leastsq_error_unknown_coefficient"
  )
  expect_false(getOption("ran"))
})

test_that("each kind of bad equation has its own error", {
  d <- transform(twelve_rows(), s = x + z, gb = z^2)
  fit <- regress(y ~ x + z + g, d)
  expect_snapshot(error = TRUE, {
    test_hypothesis(fit, c("x = 0", "z = 0", "x + z = 1"))
    test_hypothesis(fit, "x * z = 1")
    test_hypothesis(regress(y ~ x + z + s, d), "x = 0")
    test_hypothesis(fit, "X = 0")
    test_hypothesis(fit, "x > 0")
    test_hypothesis(fit, "2 x = 1")
    test_hypothesis(fit, "x = x")
    test_hypothesis(fit, "g + x = 0")
    test_hypothesis(fit, diag(2))
    test_hypothesis(fit, "g", alternative = "less")
    test_hypothesis(regress(y ~ g + gb, d), "gb = 0")
    test_hypothesis(regress(y ~ x + z, d, restrict = "x = z"), "x = z")
  })
})

test_that("an equation that is not finite is the one that is named", {
  fit <- regress(y ~ x + z, twelve_rows())
  expect_refusal(test_hypothesis(fit, c("x = 1", "z = Inf")), "equation", "Inf")
  expect_refusal(test_hypothesis(fit, "x / 0"), "equation", "finite")
  expect_refusal(test_hypothesis(fit, "`=`(x)"), "unknown_coefficient")
})

test_that("labels in another encoding do not stop a test", {
  d <- twelve_rows()
  expected <- test_hypothesis(regress(y ~ x * g, d), "g:x")$p.value
  d$g[d$g == "b"] <- "b\xe9"
  expect_equal(test_hypothesis(regress(y ~ x * g, d), "g:x")$p.value, expected)
})
