# Our tables have one more class, for documents.
expect_table <- function(actual, peer, ...) {
  class(actual) <- setdiff(class(actual), "leastsq_anova")
  testthat::expect_equal(actual, peer, ...)
}

test_that("drop1() and add1() give lm's tables", {
  d <- transform(simulated_panel(), s = x + z)
  d$x[3] <- NA
  for (formula in list(
    y ~ x + g,
    y ~ x * z + g,
    y ~ x + z + s + g + offset(z)
  )) {
    fit <- regress(formula, d, weights = w, subset = year > 2002)
    peer <- lm(formula, d, weights = w, subset = year > 2002)
    for (test in c("none", "F", "Chisq")) {
      expect_table(
        drop1(fit, test = test),
        drop1(peer, test = test),
        ignore_attr = "heading"
      )
      expect_table(
        add1(fit, ~ . + log(w) + g:x, test = test),
        add1(peer, ~ . + log(w) + g:x, test = test),
        ignore_attr = "heading"
      )
    }
    expect_table(
      drop1(fit, ~g, scale = 2, k = 3),
      drop1(peer, ~g, scale = 2, k = 3)
    )
  }
})

test_that("a term with empty cells is tested on what it adds", {
  d <- subset(warpbreaks, !(wool == "A" & tension == "L"))
  fit <- regress(breaks ~ wool * tension, d)
  peer <- drop1(lm(breaks ~ wool * tension, d), test = "F")
  expect_table(drop1(fit, test = "F"), peer)
  expect_equal(test_hypothesis(fit, "wool:tension")$p.value, peer$`Pr(>F)`[2])
})

test_that("a robust fit gives Wald tests", {
  skip_if_not_installed("car")
  skip_if_not_installed("sandwich")
  d <- simulated_panel()
  peer <- lm(y ~ x + g, d)
  expected <- car::Anova(peer, vcov. = sandwich::vcovHC(peer, "HC1"))$F[1:2]
  dropped <- drop1(regress(y ~ x + g, d, vcov = "HC1"))
  expect_equal(dropped$`F value`[2:3], expected)
  expect_output(print(dropped), "Wald tests.*HC1")
  added <- add1(regress(y ~ x, d, vcov = "HC1"), ~ . + g)
  expect_equal(added$`F value`[2], expected[2])
})

test_that("add1() keeps to the rows as fitted", {
  d <- twelve_rows()
  peer <- add1(lm(y ~ x, d), ~ . + z)
  fit <- regress(y ~ x, d)
  d$z[2] <- NA
  expect_table(add1(fit, ~ . + z), peer)
  expect_snapshot(error = TRUE, {
    add1(regress(y ~ x, d), ~ . + z)
    add1(fit)
    drop1(fit, "z")
    drop1(regress(y ~ x + g, d, restrict = "x = 1"))
  })
})

test_that("a scope needs no dot, and a bad one is refused", {
  fit <- regress(mpg ~ wt, mtcars)
  expect_equal(add1(fit, ~ hp + am), add1(fit, ~ . + hp + am))
  expect_refusal(add1(fit, hp), "argument", "`scope = ~")
  expect_refusal(add1(fit, "hp +"), "argument", "`scope`")
  expect_refusal(add1(fit, ~wt), "argument", "no term")
  expect_refusal(drop1(fit, 1), "argument", "`scope`")
})
