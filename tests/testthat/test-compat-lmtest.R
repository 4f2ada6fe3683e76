test_that("sandwich and lmtest take a fit as they take an lm", {
  skip_if_not_installed("lmtest")
  skip_if_not_installed("sandwich")
  expect_in_scripts(
    sandwich::vcovHC(fit),
    sandwich::vcovCL(fit, d$id, type = "HC1"),
    sandwich::NeweyWest(fit),
    lmtest::coeftest(fit),
    lmtest::coeftest(fit, sandwich::vcovHC, type = "HC1"),
    lmtest::coefci(fit, level = 0.9),
    lmtest::resettest(fit)
  )
  expect_in_scripts(sandwich::vcovCL(fit, ~id, type = "HC1"), except = "saved")
  expect_in_scripts(lmtest::waldtest(fit, . ~ . - g), except = "aliased")
  expect_in_scripts(lmtest::bptest(fit), except = "exclude")
  expect_in_scripts(lmtest::dwtest(fit), except = c("omit", "exclude"))
})

test_that("coeftest() uses another fit's own covariance and df", {
  skip_if_not_installed("lmtest")
  skip_if_not_installed("sandwich")
  for (kind in special_fits()) {
    names <- names(coef(kind$lm))
    expect_equal(
      lmtest::coeftest(kind$fit)[names, ],
      lmtest::coeftest(kind$lm, kind$v, kind$df)[names, ]
    )
    expect_equal(
      lmtest::coefci(kind$fit, names),
      lmtest::coefci(kind$lm, vcov. = kind$v, df = kind$df)
    )
    expect_error(sandwich::vcovHC(kind$fit), class = "leastsq_error")
  }
  kind <- sweep_fits()$rowless
  expect_equal(lmtest::coeftest(kind$fit), lmtest::coeftest(kind$lm))
})

test_that("coeftest() has no test of a coefficient that a restriction fixes", {
  skip_if_not_installed("lmtest")
  fit <- regress(y ~ x + z, bridge_data(), restrict = "z = 1")
  expect_equal(unname(lmtest::coeftest(fit)["z", ]), c(1, 0, NA, NA))
})

test_that("coefci() refuses a name that two coefficients share", {
  skip_if_not_installed("lmtest")
  rows <- transform(mtcars, g = c("a", "b"), gb = wt)
  fit <- regress(mpg ~ g + gb + hp, rows)
  for (parm in list("gb", 3, NULL)) {
    expect_error(
      lmtest::coefci(fit, parm),
      class = "leastsq_error_ambiguous_name"
    )
  }
  expected <- confint(lm(mpg ~ g + wt + hp, rows), "hp")
  expect_equal(lmtest::coefci(fit, "hp"), expected)
})
