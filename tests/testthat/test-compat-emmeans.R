test_that("emmeans takes a fit as it takes an lm", {
  skip_if_not_installed("emmeans")
  skip_if_not_installed("sandwich")
  expect_in_scripts(
    summary(emmeans::emmeans(fit, pairwise ~ g)),
    summary(emmeans::emmeans(fit, ~g, submodel = ~g)),
    summary(emmeans::emmeans(fit, ~g, vcov. = sandwich::vcovHC)),
    summary(emmeans::emtrends(fit, ~g, "x"))
  )
})

test_that("emmeans weighs cells by the fit's weights", {
  skip_if_not_installed("emmeans", "2.0.0")
  # emmeans loses an lm's weights under na.exclude().
  expect_in_scripts(
    summary(emmeans::emmeans(fit, ~1, weights = "proportional")),
    except = "exclude"
  )
})

test_that("emmeans sees empty cells, transformations, offsets and constants", {
  skip_if_not_installed("emmeans")
  d <- subset(transform(bridge_data(), h = k > 2), g != "a" | h)
  means <- function(fit, ...) {
    run_on(
      bquote(summary(emmeans::emmeans(fit, ~g, ..(list(...)))), splice = TRUE),
      fit
    )
  }
  actual <- means(regress(y ~ g * h, d))
  expect_equal(is.na(actual$emmean), c(TRUE, FALSE, FALSE))
  expect_same_numbers(actual, means(lm(y ~ g * h, d)), "an empty cell")
  formula <- log(y) ~ g + poly(x, 2) + offset(z / 10)
  expect_same_numbers(
    means(regress(formula, d), type = "response"),
    means(do.call(lm, list(formula, d)), type = "response"),
    "a transformed response"
  )
  power <- 2
  expect_same_numbers(
    means(regress(y ~ g * centered(x) + I(z^power), d)),
    means(lm(y ~ g * x + I(z^2), d)),
    "trained values"
  )
})

test_that("emmeans uses another fit's own covariance, df and cases", {
  skip_if_not_installed("emmeans")
  skip_if_not_installed("sandwich")
  for (kind in special_fits()) {
    for (by in c(~g, ~1)) {
      expect_same_numbers(
        summary(emmeans::emmeans(kind$fit, by, weights = "proportional")),
        summary(
          emmeans::emmeans(
            kind$lm,
            by,
            weights = "proportional",
            vcov. = kind$v
          ),
          df = kind$df
        ),
        "emmeans()"
      )
    }
  }
})

test_that("emmeans computes the terms as they were fitted", {
  skip_if_not_installed("emmeans")
  d <- transform(mtcars, g = factor(cyl), day = as.Date("2020-01-01") + hp)
  means <- function(formula, ...) {
    summary(emmeans::emmeans(regress(formula, d), ...))$emmean
  }
  expect_equal(
    means(mpg ~ as.numeric(g), ~g, at = list(g = "8")),
    sum(coef(lm(mpg ~ as.numeric(g), d)) * c(1, 3))
  )
  expect_equal(
    means(mpg ~ g + I(day - min(day)), ~g),
    summary(emmeans::emmeans(lm(mpg ~ g + hp, d), ~g))$emmean
  )
  centre <- function(x) x - mean(x)
  expect_refusal(means(mpg ~ centre(wt), ~wt), "row_dependent")
})

test_that("emmeans back-transforms a response from make.tran()", {
  skip_if_not_installed("emmeans")
  d <- bridge_data()
  transformation <- emmeans::make.tran("boxcox", 0.5)
  compute_means <- function(fit) {
    summary(emmeans::emmeans(fit, ~g, type = "response", data = d))
  }
  expect_same_numbers(
    compute_means(with(transformation, regress(linkfun(y) ~ g, d))),
    compute_means(with(transformation, lm(linkfun(y) ~ g, d))),
    "make.tran()"
  )
})
