test_that("it is the derivative of the predictions", {
  d <- simulate_five_groups(100)
  d$o <- ordered(d$k)
  at <- data.frame(z = c(0.01, 0.4), x = 1:2, g = c("b", "a"), o = c("1", "3"))
  for (formula in c(
    y ~ log(z) * x,
    y ~ centered(z) * g + I(centered(z)^2),
    y ~ poly(z, 3) * x,
    y ~ scale(z) * o,
    y ~ splines::ns(log(z), 3),
    y ~ g / z + I(x * z^2) + offset(sqrt(z)),
    y ~ z * I(z > 0.3) + pnorm(z, 1, 2) + log(z, 2)
  )) {
    supplied <- at[intersect(names(at), all.vars(formula))]
    peer <- function(step) {
      predict(
        regress(formula, d),
        transform(at, z = z + step),
        extrapolation = FALSE
      )
    }
    expect_equal(
      conditional_slopes(regress(formula, d), "z", supplied)$estimate,
      unname(peer(1e-6) - peer(-1e-6)) / 2e-6,
      tolerance = 1e-6
    )
  }
})

test_that("a cubic far from the origin keeps its slope", {
  d <- transform(twelve_rows(), t = 2e4 / 3 + x)
  expect_equal(
    get_slope_numbers(
      regress(y ~ t + I(t^2) + I(t^3), d),
      "t",
      list(t = d$t[5])
    ),
    get_slope_numbers(regress(y ~ x + I(x^2) + I(x^3), d), "x", list(x = 5)),
    tolerance = 1e-10
  )
})

test_that("a category's slope is its difference from the first level", {
  d <- simulate_five_groups(80)
  result <- conditional_slopes(regress(y ~ g * x, d), "g", list(x = 2))
  peer <- coef(summary(lm(y ~ g * I(x - 2), d)))[2:5, ]
  expect_identical(result$g, letters[2:5])
  expect_equal(get_table_numbers(result)[, 2:5], unname(peer))
  coded <- conditional_slopes(regress(y ~ factor(k), d), "k")
  expect_equal(coded$estimate, unname(coef(lm(y ~ factor(k), d))[-1]))
  rowless <- make_rowless_fit(regress(y ~ factor(k), d))
  expect_equal(conditional_slopes(rowless, "k"), coded, ignore_attr = "request")
})

test_that("a slope is per fitted unit, and NA outside a term's domain", {
  d <- transform(twelve_rows(), t = as.difftime(x, units = "days"))
  fit <- regress(y ~ I(as.numeric(t)^2) + offset(z), d)
  expect_equal(
    get_slope_numbers(fit, "t", list(t = as.difftime(48, units = "hours"))),
    get_slope_numbers(regress(I(y - z) ~ I(x^2), d), "x", list(x = 2))
  )
  expect_identical(conditional_slopes(fit, "z")$estimate, 1)
  result <- conditional_slopes(regress(y ~ log(x), d), "x", list(x = -1:1))
  expect_identical(is.na(result$estimate), c(TRUE, TRUE, FALSE))
})
