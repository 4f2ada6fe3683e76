test_that("arithmetic that a formula would drop is an error", {
  d <- twelve_rows()
  expect_refusal(regress(y ~ x + x^2, d), "power", "I(x^2)")
  expect_refusal(regress(y ~ z * (x + x:x), d), "power", "I(x^2)")
  expect_refusal(regress(y ~ log(x)^3, d), "power", "I(log(x)^3)")
  expect_refusal(regress(y ~ (x - 1)^2, d), "power", "I((x - 1)^2)")
  expect_refusal(regress(y ~ x + 1 / z, d), "formula", "I(1/z)")
  expect_refusal(regress(y ~ z + x > 5, d), "formula", "I(")
  expect_refusal(regress(y ~ x - z, d), "minus", "`z`")
  expect_refusal(regress(y ~ (x - mean(x))^2, d), "minus", "`mean(x)`")
  expect_refusal(regress(y ~ x - offset(z), d), "offset", "offset(-z)")
  expect_refusal(regress(y ~ x:offset(z), d), "offset")
  expect_refusal(regress(y ~ x + stats::offset(z), d), "offset")
  expect_refusal(regress(y ~ x + (1 | g), d), "bar", "|")
  expect_refusal(regress(y ~ x | g, d), "bar", "|")
})

test_that("the formula language keeps its meaning", {
  d <- mixed_rows(1)
  formulas <- c(
    c(y ~ 1, y ~ 0 + x, y ~ (x + z)^2, y ~ x * z - x:z, y ~ x * g - x),
    c(y ~ g / x, y ~ x %in% g, y ~ 0 + g:f, y ~ 0 + l:x + g, y ~ m:g),
    c(y ~ x > 5, y ~ I(l | x > 5), y ~ x + offset(z) + offset(log(x))),
    c(y ~ C(f, sum), y ~ C(o, poly, 1), y ~ cbind(x, x^2), log(y) ~ m[, 1])
  )
  for (formula in formulas) {
    expect_lm_fit(formula, d)
  }
  expect_lm_fit(y ~ .^2, d[c("y", "x", "g")])
})

test_that("a removed column costs no rows", {
  d <- transform(twelve_rows(), z = replace(z, 2:3, NA))
  expect_equal(coef(regress(y ~ . - z, d)), coef(lm(y ~ x + g, d)))
  expect_refusal(regress(y ~ . - Z, d), "missing_column", "`Z`", "mean `z`")
})

test_that("the response is not its own predictor", {
  d <- twelve_rows()
  expect_refusal(regress(d[, 1] ~ ., d), "response_repeated", "`y`")
  expect_refusal(regress(log(d[["y"]]) ~ ., d), "response_repeated", "`y`")
  expect_refusal(regress(y ~ x + y, d), "response_repeated", "`y`")
  expect_equal(coef(regress(d$y ~ ., d)), coef(lm(y ~ ., d)))
  names(d)[1] <- "the y"
  expect_refusal(regress(d[, 1] ~ ., d), "response_repeated", "`the y`")
})

test_that("a missing column is named, even if a function has its name", {
  d <- transform(twelve_rows(), Time = x)
  expect_refusal(regress(y ~ time, d), "missing_column", "`time`", "`Time`")
  expect_refusal(regress(y ~ log(time), d), "missing_column", "`time`")
  expect_refusal(regress(df ~ x, d), "missing_column", "`df`")
  expect_refusal(regress(y ~ x, d, weights = wt), "missing_column", "`wt`")
})

test_that("any column name works", {
  skip_if_not(l10n_info()[["UTF-8"]])
  d <- transform(twelve_rows(), gb = x^2)
  peer <- lm(y ~ x * g + log(z + 1) + gb, d)
  names(d)[1:3] <- c("f\u00f6rs\u00e4ljning", "\u9762\u79ef", "a b; stop()")
  named <- setNames(lapply(names(d)[1:3], as.name), c("y", "x", "z"))
  formula <- eval(do.call(substitute, list(formula(peer), named)))
  fit <- regress(formula, d)
  expect_named(coef(fit), names(coef(lm(formula, d))))
  expect_equal(unname(coef(fit)), unname(coef(peer)))
  expect_equal(predict(fit, d), fitted(peer))
  expect_equal(anova(update(fit, . ~ . - gb), fit)$RSS[2], deviance(peer))
  expect_output(print(summary(fit)), "a b; stop()", fixed = TRUE)
})

test_that("too many columns are refused, naming the term", {
  d <- data.frame(y = 1:10500, id = paste0("u", 1:10500))
  expect_refusal(regress(y ~ id, d), "too_many_columns", "`id`")
})

test_that("any sum of products is coded as R codes it", {
  d <- mixed_rows(1)
  sides <- c("0 + g:f + x + x:g", "0 + x:g + g:f", lapply(1:150, random_terms))
  for (side in sides) {
    formula <- reformulate(side, "y")
    expect_equal(
      model.matrix(regress(formula, d)),
      model.matrix(formula, d),
      info = side
    )
  }
})

test_that("a formula or basis that is too wide is refused unexpanded", {
  d <- as.data.frame(matrix(sin(1:4100), 100))
  product <- reformulate(paste0("V", 2:41, collapse = " * "), "V1")
  formulas <- c(
    V1 ~ .^40,
    product,
    V1 ~ poly(V2, 1e6, raw = TRUE),
    V1 ~ poly(V2, V3, V4, degree = 500, raw = TRUE),
    V1 ~ splines::bs(V2, df = 1e6)
  )
  for (formula in formulas) {
    expect_refusal(regress(formula, d), "too_many_columns")
  }
  expect_length(coef(regress(V1 ~ (V2 * V3 * V4 * V5 * V6)^40, d)), 32)
})
