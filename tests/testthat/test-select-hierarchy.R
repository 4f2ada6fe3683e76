list_models <- function(formula, d) {
  best_subsets(regress(formula, d), nbest = Inf)$terms
}

test_that("an interaction never comes without both its margins", {
  d <- transform(twelve_rows(), y = y + x * z)
  expect_setequal(
    list_models(y ~ x * z, d),
    list("x", "z", c("x", "z"), c("x", "z", "x:z"))
  )
  expect_setequal(lengths(list_models(y ~ x + z + I(x * z), d)), 1:3)
  expect_length(list_models(y ~ x + z + I(x * z), d), 4)
})

test_that("a power needs the lower ones, however it is centred or scaled", {
  d <- transform(twelve_rows(), y = (x - 6.5)^2 + z / 10)
  k <- 2
  for (formula in list(
    y ~ x + I(x^2) + I(x^3),
    y ~ x + I(x * x) + I(x^(k + 1)),
    y ~ centered(x) + I(centered(x)^2) + I(centered(x)^3),
    y ~ x + I(centered(x)^k) + I((x - mean(x))^3),
    y ~ scale(x) + I(base::scale(x)^2) + I(x^3 / 100),
    y ~ log(x) + I(log(x)^2) + I(log(x)^3)
  )) {
    labels <- attr(terms(formula), "term.labels")
    expect_identical(
      list_models(formula, d),
      list(labels[1], labels[1:2], labels)
    )
  }
})

test_that("other functions of a variable do not need it", {
  d <- twelve_rows()
  expect_length(list_models(y ~ x + log(x) + I(1 / x) + I(x^0.5), d), 15)
  expect_length(list_models(y ~ x + z + I((x + z)^2), d), 7)
})

test_that("a factor's coding follows the terms that are left", {
  for (seed in 1:3) {
    d <- transform(simulate_candidates(seed), y = y + 5)
    expect_enumerated(y ~ 0 + x1 + g + h + x2, d)
    expect_enumerated(y ~ x1:g + x1:h + x2 + x3, d)
    expect_enumerated(y ~ 0 + x1 * g + h, d, list("x1:g" = c("x1", "g")))
    # Without x1:x2, R would give x1:g a column that the full model lacks.
    expect_enumerated(y ~ x1:x2 + x1:g + x3, d, list("x1:g" = "x1:x2"))
  }
})

test_that("a function is recognised by identity, not by name", {
  scale <- function(x) rank(x)
  expect_length(list_models(y ~ x + I(scale(x)^2), twelve_rows()), 3)
  expect_length(list_models(y ~ x + I(base::scale(x)^2), twelve_rows()), 2)
})
