test_that("the fast bases are R's own", {
  withr::local_seed(1)
  columns <- list(rnorm(20), rexp(3000) + 1e4, sample(18:80, 3000, TRUE))
  for (x in columns) {
    expect_identical(evaluate_scale(x), scale(x))
    for (size in c(1, 3, 6)) {
      expect_equal(evaluate_poly(x, size), poly(x, size), tolerance = 1e-9)
      expect_equal(
        evaluate_poly(x, degree = size),
        poly(x, size),
        tolerance = 1e-9
      )
    }
    for (name in c("ns", "bs")) {
      for (df in c(if (name == "ns") 1:2, 3:7, 45)) {
        expect_equal(
          evaluate_spline(name, x, df),
          getExportedValue("splines", name)(x, df),
          tolerance = 1e-9,
          ignore_attr = "names"
        )
      }
    }
  }
})

test_that("unusual calls are left to R", {
  x <- rep(1:3, 1000)
  expect_error(evaluate_poly(x, 3), "unique points")
  expect_error(evaluate_poly(rep(0.1, 100), 1), "unique points")
  expect_identical(evaluate_poly(x, 2, raw = TRUE), poly(x, 2, raw = TRUE))
  expect_identical(evaluate_poly(x, rev(x), degree = 1), poly(x, rev(x)))
  x <- c(NA, seq_len(3000))
  expect_identical(evaluate_spline("ns", x, 3), splines::ns(x, 3))
})

test_that("fits on the fast bases predict as lm does", {
  d <- simulated_panel(5000)
  formula <- y ~ poly(x, 3) + splines::ns(z, 4) + splines::bs(w, df = 5)
  new <- transform(d[1:5, ], x = x + 1, z = z * 2)
  fit <- regress(formula, d)
  peer <- lm(formula, d)
  expect_equal(coef(fit), coef(peer))
  expect_equal(predict(fit, new, extrapolation = FALSE), predict(peer, new))
})

test_that("a polynomial in timestamps predicts its own rows", {
  withr::local_seed(1)
  d <- data.frame(x = 1.7e9 + runif(25) * 1000, y = rnorm(25))
  for (degree in c(5, 8)) {
    fit <- regress(y ~ poly(x, degree), d)
    peer <- lm(y ~ poly(x, degree), d)
    expect_equal(predict(fit, d), fitted(peer), tolerance = 1e-7)
  }
})
