standardize <- function(x) as.vector(scale(x))

test_that("variables are standardized before their products", {
  d <- twelve_rows()
  expect_equal(
    standardized_coef(make_rowless_fit(regress(y ~ x * z, d))),
    c(x = 0.9662629, z = 0.003017713, "x:z" = 0.01592459),
    tolerance = 1e-6
  )
  d <- transform(simulate_five_groups(50), b = k > 1)
  s <- list2DF(lapply(d[c("y", "x", "z", "w", "b")], standardize))
  for (formula in c(
    y ~ x * z * w,
    y ~ x + I(x^2) + I(x^3) + z + I(x * z),
    y ~ poly(x, 3, raw = TRUE),
    y ~ b * x
  )) {
    expect_equal(
      unname(standardized_coef(regress(formula, d))),
      unname(coef(lm(formula, s))[-1])
    )
  }
})

test_that("other columns get b sd(x) / sd(y), on the fit's rows and weights", {
  d <- simulate_five_groups(50)
  d$z[3] <- NA
  for (formula in c(y ~ log(z) + g + poly(x, 2), y ~ I(z^2) + I(z^3) + x:w)) {
    peer <- lm(formula, d, weights = w)
    columns <- cbind(d$y[-3], model.matrix(peer)[, -1])
    sds <- sqrt(diag(cov.wt(columns, d$w[-3])$cov))
    expect_equal(
      standardized_coef(regress(formula, d, weights = w)),
      coef(peer)[-1] * sds[-1] / sds[[1]]
    )
  }
  expect_case_counts_used(standardized_coef)
})

test_that("standardizing copes with degenerate models and far origins", {
  d <- transform(twelve_rows(), t = 1.7e9 + x, k = 2)
  slopes <- function(formula) unname(standardized_coef(regress(formula, d)))
  expect_equal(slopes(y ~ x + k), c(cor(d$x, d$y), NA))
  expect_identical(slopes(k ~ x), NA_real_)
  expect_identical(slopes(y ~ 1), numeric())
  expect_equal(slopes(y ~ t * z), slopes(y ~ x * z))
})
