test_that("correlations use the fitted rows and weights", {
  d <- simulate_five_groups(50)
  d$z[4] <- NA
  columns <- cbind(y = d$y, x = d$x, z = d$z)[-4, ]
  expect_equal(
    correlations(regress(y ~ x + z, d))[TRUE, , drop = FALSE],
    cor(columns)
  )
  expect_equal(
    correlations(regress(y ~ 0 + x + z, d, weights = w))[TRUE, , drop = FALSE],
    cov.wt(columns, d$w[-4], cor = TRUE)$cor
  )
  expect_case_counts_used(correlations)
})

test_that("correlations survive a far origin, and a constant has none", {
  d <- transform(twelve_rows(), t = 1.7e9 + x, k = 0.1)
  result <- correlations(regress(y ~ t + k, d))
  expect_equal(result["y", "t"], cor(d$y, d$x), tolerance = 1e-13)
  expect_true(all(is.na(result["k", ])))
})

test_that("variance inflation is car's", {
  skip_if_not_installed("car")
  for (n in c(80, 20000)) {
    d <- simulate_five_groups(n)
    formula <- y ~ poly(z, 2) + x * g + w
    result <- variance_inflation(regress(formula, d, weights = w))
    peer <- suppressMessages(car::vif(lm(formula, d, weights = w)))
    expect_identical(result$term, rownames(peer))
    expect_equal(
      cbind(result$vif, result$df, result$se_inflation),
      unname(peer)
    )
  }
})

test_that("its R-squared is that of the auxiliary regression", {
  result <- variance_inflation(regress(mpg ~ wt + hp + disp, mtcars))
  r_squared <- summary(lm(disp ~ wt + hp, mtcars))$r.squared
  expect_equal(result$r_squared[3], r_squared)
  expect_equal(result$tolerance[3], 1 - r_squared)
})

test_that("it handles lone, aliased, weighted and constant-free models", {
  d <- transform(twelve_rows(), s = x + z, k = 3, t = 1.7e9 + x)
  vif <- function(formula) variance_inflation(regress(formula, d))$vif
  expect_identical(vif(y ~ x), 1)
  expect_identical(vif(y ~ 1), numeric())
  expect_equal(vif(y ~ x + z + s + g), c(Inf, Inf, Inf, vif(y ~ x + z + g)[3]))
  expect_equal(vif(y ~ x + k), c(1, Inf))
  expect_equal(vif(y ~ 0 + g + x), vif(y ~ g + x))
  expect_equal(vif(y ~ t + z + g), vif(y ~ x + z + g), tolerance = 1e-12)
  expect_equal(
    vif(y ~ 0 + x + z)[1],
    1 / (1 - summary(lm(x ~ 0 + z, d))$r.squared)
  )
  weighted <- regress(y ~ x + z, d, weights = c(9, rep(1, 9), 9, 1))
  expect_equal(variance_inflation(weighted)$vif[1], 1.851967, tolerance = 1e-6)
})

test_that("it depends on the columns alone", {
  d <- simulate_five_groups(50)
  expected <- variance_inflation(regress(y ~ x * z, d))
  for (fit in list(
    make_rowless_fit(regress(y ~ x * z, d)),
    regress(y ~ x * z, d, vcov = "HC3"),
    regress(y ~ x * z, d, restrict = "x = z")
  )) {
    expect_equal(variance_inflation(fit), expected)
  }
  expect_case_counts_used(variance_inflation)
})

test_that("the print points out what is high", {
  expect_snapshot({
    variance_inflation(regress(mpg ~ wt * hp + factor(gear), mtcars))
    variance_inflation(regress(y ~ x + z + I(x + z), twelve_rows()))
  })
})
