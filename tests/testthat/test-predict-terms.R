test_that("each term's part is predict.lm()'s", {
  fits <- script_fits("regress")
  peers <- script_fits("lm")
  calls <- alist(
    predict(fit, type = "terms"),
    predict(fit, type = "terms", se.fit = TRUE),
    predict(fit, d[1:6, ], type = "terms", interval = "confidence"),
    predict(fit, d[4, ], type = "terms", interval = "prediction", weights = 2),
    predict(fit, d[1:2, ], type = "terms", terms = "g", se.fit = TRUE),
    predict(fit, type = "terms", terms = 2:1, scale = 2, df = 5, se.fit = TRUE),
    residuals(fit, "partial")
  )
  for (name in names(fits)) {
    for (call in calls) {
      expect_equal(
        eval(call, fits[[name]]),
        suppressWarnings(eval(call, peers[[name]]))
      )
    }
  }
})

test_that("the parts hold for products, offsets and no intercept", {
  d <- bridge_data()
  for (formula in c(y ~ x * factor(id) + offset(z), y ~ 0 + g + poly(x, 2))) {
    expect_equal(
      predict(regress(formula, d), type = "terms", se.fit = TRUE),
      predict(lm(formula, d), type = "terms", se.fit = TRUE)
    )
  }
  expect_equal(dim(predict(regress(y ~ 1, d), type = "terms")), c(48, 0))
})

test_that("the parts keep their digits far from the origin", {
  fits <- sweep_fits()$ill_conditioned
  expect_equal(
    predict(fits$fit, type = "terms", se.fit = TRUE),
    predict(fits$lm, type = "terms", se.fit = TRUE),
    tolerance = 1e-12
  )
})

test_that("a frequency is copies of a row, and weight 0 is none", {
  d <- bridge_data()
  parts <- function(fit) predict(fit, d, type = "terms", se.fit = TRUE)
  expect_equal(
    parts(regress(y ~ x + g, d, weights = w, frequency = k)),
    parts(lm(y ~ x + g, d[rep(1:48, d$k), ], weights = w))
  )
  expect_equal(
    parts(regress(y ~ x + g, d, weights = w * (k > 1))),
    parts(lm(y ~ x + g, d[d$k > 1, ], weights = w))
  )
})

test_that("a part's standard error comes from the fit's covariance", {
  skip_if_not_installed("sandwich")
  d <- bridge_data()
  fit <- regress(y ~ x + g, d, vcov = "HC3")
  slope <- sqrt(sandwich::vcovHC(lm(y ~ x + g, d))["x", "x"])
  expect_equal(
    unname(predict(fit, type = "terms", se.fit = TRUE)$se.fit[, "x"]),
    abs(d$x - mean(d$x)) * slope
  )
})

test_that("an unknown term is an error", {
  expect_error(
    predict(regress(mpg ~ wt, mtcars), type = "terms", terms = "hp"),
    "`hp`.*`wt`",
    class = "leastsq_error_argument"
  )
})
