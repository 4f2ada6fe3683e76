test_that("car takes a fit as it takes an lm", {
  skip_if_not_installed("car")
  expect_in_scripts(
    car::Anova(fit),
    car::ncvTest(fit),
    car::ncvTest(fit, ~z),
    car::residualPlots(fit),
    car::linearHypothesis(fit, c("z = 1", "gb = gc"), singular.ok = TRUE)
  )
  # car refuses these for an lm too.
  expect_in_scripts(
    car::Anova(fit, type = 3),
    car::Anova(fit, white.adjust = TRUE),
    car::vif(fit),
    except = "aliased"
  )
  expect_in_scripts(car::avPlots(fit), except = "exclude")
})

test_that("other fits get F tests by their own covariance and df", {
  skip_if_not_installed("car")
  skip_if_not_installed("sandwich")
  kinds <- special_fits()
  kinds$rowless <- sweep_fits()$rowless
  kinds$rowless[c("v", "df")] <- list(vcov(kinds$rowless$lm), 43)
  for (kind in kinds) {
    b <- coef(kind$lm)[c("gb", "gc")]
    f <- drop(b %*% solve(kind$v[names(b), names(b)], b)) / 2
    # With clusters, Hotelling's distribution.
    df2 <- kind$df - !is.null(kind$fit$covariance)
    expected <- c(
      kind$df,
      2,
      f,
      pf(f * df2 / kind$df, 2, df2, lower.tail = FALSE)
    )
    test <- car::linearHypothesis(kind$fit, c("gb = 0", "gc = 0"))
    expect_named(test, c("Res.Df", "Df", "F", "Pr(>F)"))
    expect_same_numbers(test[2, ], expected, "linearHypothesis()")
    if (is.null(kind$fit$constraints) && !is.null(kind$fit$model_data)) {
      expect_same_numbers(car::Anova(kind$fit)["g", ], expected[-1], "Anova()")
    }
  }
  expect_error(
    car::linearHypothesis(kinds$robust$fit, "x", white.adjust = TRUE),
    class = "leastsq_error_not_ordinary"
  )
})

test_that("Predict() stops where it would not compute the fit's terms", {
  skip_if_not_installed("car")
  new <- data.frame(wt = 3:4)
  expect_equal(
    car::Predict(regress(mpg ~ poly(wt, 2), mtcars), new),
    predict(lm(mpg ~ poly(wt, 2), mtcars), new)
  )
  unit <- function(x) (x - min(x)) / (max(x) - min(x))
  fit <- regress(mpg ~ unit(wt), mtcars)
  expect_refusal(car::Predict(fit, new), "row_dependent")
})

test_that("Anova() has car's statistics and test_hypothesis()'s p-values", {
  skip_if_not_installed("car")
  skip_if_not_installed("sandwich")
  d <- bridge_data()
  fit <- regress(y ~ x * g + z, d, vcov = ~id)
  peer <- lm(y ~ x * g + z, d)
  covariance <- sandwich::vcovCL(peer, d$id)
  for (type in 2:3) {
    actual <- car::Anova(fit, type = type)
    expected <- car::Anova(peer, type = type, vcov. = covariance)
    expect_equal(dimnames(actual), dimnames(expected))
    expect_equal(actual$F, expected$F)
    expect_equal(actual["x:g", 3], test_hypothesis(fit, "x:g")$p.value)
  }
  expect_message(
    chi_squared <- car::Anova(fit, type = 3, test.statistic = "Chisq"),
    class = "leastsq_message_chi_squared"
  )
  expect_equal(chi_squared$Chisq, head(expected$F * expected$Df, -1))
  supplied <- car::Anova(fit, type = 3, vcov. = vcov(peer))
  expect_equal(supplied$F, car::Anova(peer, type = 3)$F)
  expect_equal(
    car::linearHypothesis(fit, diag(7)[3:4, ], c(1, 2))[2, "Pr(>F)"],
    test_hypothesis(fit, c("gb = 1", "gc = 2"))$p.value
  )
})

test_that("Anova() takes a clustered fit with more dummies than clusters", {
  skip_if_not_installed("car")
  skip_if_not_installed("sandwich")
  d <- transform(bridge_data(), period = factor(rep(1:12, each = 4)))
  peer <- lm(y ~ x + period, d)
  variance <- sandwich::vcovCL(peer, d$id)["x", "x"]
  table <- car::Anova(regress(y ~ x + period, d, vcov = ~id))
  expect_equal(table$F, c(coef(peer)[["x"]]^2 / variance, NA, NA))
  expect_equal(table$Df, c(1, 11, 7))
})

test_that("mmps() draws what it draws for an lm", {
  skip_if_not_installed("car")
  withr::local_package("car")
  get_curves <- function(fit) lapply(drawn(mmps(fit), "plotXY"), `[[`, 1)
  expect_same_numbers(
    get_curves(regress(mpg ~ wt + hp, mtcars)),
    get_curves(lm(mpg ~ wt + hp, mtcars)),
    "mmps()"
  )
})

test_that("linearHypothesis() refuses what contradicts a restriction", {
  skip_if_not_installed("car")
  fit <- regress(y ~ x + z, bridge_data(), restrict = "z = 1")
  expect_refusal(car::linearHypothesis(fit, c("z = 2", "x")), "contradiction")
})

test_that("linearHypothesis() refuses a name that two coefficients share", {
  skip_if_not_installed("car")
  rows <- transform(mtcars, g = c("a", "b"), gb = wt)
  for (vcov in list(NULL, "HC1")) {
    fit <- regress(mpg ~ g + gb + hp, rows, vcov = vcov)
    expect_error(
      car::linearHypothesis(fit, "gb = 0"),
      class = "leastsq_error_ambiguous_name"
    )
    expect_equal(
      car::linearHypothesis(fit, "hp = 0")$F[2],
      coef(summary(fit))["hp", 3]^2
    )
  }
})

test_that("a joint chi-squared test of a clustered fit gives a message", {
  skip_if_not_installed("car")
  fit <- regress(mpg ~ wt + factor(cyl), mtcars, vcov = ~carb)
  class <- "leastsq_message_chi_squared"
  expect_message(table <- car::Anova(fit, 3, "Chisq"), class = class)
  expect_equal(table["wt", "Chisq"], coef(summary(fit))["wt", 3]^2)
  equations <- c("wt = 0", "(Intercept) = 0")
  expect_message(
    car::linearHypothesis(fit, equations, test = "Chisq"),
    class = class
  )
  expect_no_message(car::linearHypothesis(fit, "wt = 0", test = "Chisq"))
})
