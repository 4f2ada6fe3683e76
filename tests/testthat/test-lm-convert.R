test_that("as_lm() gives an lm and nothing more", {
  fits <- script_fits("regress")
  peers <- script_fits("lm")
  for (name in names(fits)) {
    actual <- as_lm(fits[[name]]$fit)
    expected <- peers[[name]]$fit
    expect_identical(class(actual), "lm")
    expect_identical(actual$call[[1L]], quote(lm))
    expect_setequal(names(actual), names(expected))
    for (method in c(summary, anova, drop1, hatvalues, confint, AIC)) {
      expect_same_numbers(method(actual), method(expected), name)
    }
  }
})

test_that("as_lm() keeps the fit's rank and offset", {
  kind <- sweep_fits()$ill_conditioned
  expect_equal(
    coef(summary(as_lm(kind$fit)))[-1, ],
    coef(summary(kind$lm))[-1, ]
  )
  d <- bridge_data()
  expect_equal(
    predict(as_lm(regress(y ~ x + offset(z), d)), se.fit = TRUE),
    predict(lm(y ~ x + offset(z), d), se.fit = TRUE)
  )
})

test_that("as_lm() refuses a fit that an lm cannot stand for", {
  fits <- lapply(sweep_fits(), `[[`, "fit")
  refused <- "leastsq_error_not_ordinary"
  expect_error(as_lm(fits$robust), "`vcov`", class = refused)
  expect_error(as_lm(fits$restricted), "`restrict`", class = refused)
  expect_error(as_lm(fits$frequency), "`frequency`", class = refused)
  expect_error(as_lm(fits$rowless), class = "leastsq_error_no_rows_kept")
  expect_error(as_lm(cars), class = "leastsq_error_argument")
})

test_that("stargazer prints as_lm() as it prints an lm", {
  skip_if_not_installed("stargazer")
  table <- function(fit) {
    run_on(quote(stargazer::stargazer(fit, type = "text")), fit)
  }
  expect_identical(
    table(as_lm(regress(mpg ~ wt + factor(cyl), mtcars))),
    table(lm(mpg ~ wt + factor(cyl), mtcars))
  )
})

test_that("vcovCL() defaults to HC1 for as_lm() alone, as the help says", {
  skip_if_not_installed("sandwich")
  kind <- sweep_fits()$ordinary
  expect_equal(
    sandwich::vcovCL(as_lm(kind$fit), ~id),
    sandwich::vcovCL(kind$lm, ~id, type = "HC1")
  )
  expect_equal(
    sandwich::vcovCL(kind$fit, ~id),
    sandwich::vcovCL(kind$lm, ~id, type = "HC0")
  )
})

test_that("anova() compares a fit with an lm, in either order", {
  d <- bridge_data()
  d$y[3] <- NA
  formulas <- list(
    c(y ~ 1, y ~ log(x) + g),
    c(y ~ 0 + g + offset(z), y ~ g * poly(x, 2) + offset(z))
  )
  for (pair in formulas) {
    for (weights in list(NULL, d$w)) {
      fit_with <- function(fitter, index) {
        do.call(fitter, list(pair[[index]], d, weights = weights))
      }
      for (order in list(1:2, 2:1)) {
        peers <- lapply(order, fit_with, fitter = lm)
        fits <- lapply(order, fit_with, fitter = regress)
        expected <- anova(peers[[1]], peers[[2]])
        expect_same_numbers(anova(fits[[1]], peers[[2]]), expected, "lm second")
        expect_same_numbers(anova(peers[[1]], fits[[2]]), expected, "lm first")
      }
    }
  }
  fit <- regress(y ~ x + g, d)
  expect_refusal(anova(fit, lm(y ~ log(w), d)), "not_nested", "`log(w)`")
  expect_refusal(anova(fit, lm(y ~ x, d[-1, ])), "different_samples")
  expect_refusal(anova(fit, glm(y ~ x, data = d)), "argument")
})
