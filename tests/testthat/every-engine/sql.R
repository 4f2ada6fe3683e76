test_that("a term that the engine cannot compute is named", {
  log <- function(x) gamma(x)
  for (term in c("gamma(z)", "log(z)", "I(x%%0.1)", "nchar(g)")) {
    expect_error(
      regress(reformulate(term, "y"), data),
      term,
      fixed = TRUE,
      class = "leastsq_error_untranslatable"
    )
  }
  expect_error(regress(y ~ x, data, vcov = "HC3"), "HC1")
})

test_that("a query is fitted as the table that it gives", {
  query <- dplyr::mutate(dplyr::filter(data, z > 3), u = x * z)
  expect_same_fit(
    regress(y ~ u + h, dplyr::group_by(query, g)),
    lm(y ~ u + h, transform(subset(d, z > 3), u = x * z))
  )
  expect_error(
    regress(y ~ x, dplyr::filter(data, z > 99)),
    class = "leastsq_error_no_rows"
  )
})

test_that("nearly dependent columns keep 10 digits, or the fit says how many", {
  sets <- nist_sets("nist-linear")
  longley <- sets$Longley
  fit <- expect_no_warning(regress(longley$formula, put(longley$data)))
  expect_gte(correct_digits(coef(fit), longley$certified$estimate), 10)
  expect_gte(correct_digits(fit$std_errors, longley$certified$std_error), 10)
  filip <- sets$Filip
  warning <- expect_warning(
    fit <- regress(filip$formula, put(filip$data)),
    class = "leastsq_warning_precision"
  )
  claimed <- as.numeric(sub("\\D*(\\d+).*", "\\1", conditionMessage(warning)))
  expect_gte(claimed, 5)
  expect_gte(correct_digits(coef(fit), filip$certified$estimate), claimed)
})

test_that("a table that changes between queries gives no fit", {
  noisy <- dplyr::mutate(data, x = dbplyr::sql("RANDOM()"))
  expect_error(
    regress(y ~ x, noisy, vcov = "HC1"),
    class = "leastsq_error_source_changed"
  )
})

test_that("NaN and NA are distinct in %in% and in factors", {
  d$a <- rep(c(1, NaN, NA, 2, 3), 48)
  table <- put(d)
  # A driver may write NaN as NULL.
  nan <- dbplyr::sql("CASE WHEN i > 9 THEN CAST('NaN' AS FLOAT) ELSE a END")
  table <- dplyr::mutate(table, a = !!nan)
  d <- dplyr::collect(table)
  expect_true(any(is.nan(d$a)) && any(is.na(d$a) & !is.nan(d$a)))
  formulas <- list(
    y ~ I(a %in% NA) + I(a %in% c(1, NaN)) + I(h %in% c("u", NA)),
    y ~ I((a + 1) %in% c(2, NA)) + I(is.nan(a)),
    y ~ is.na(a) + ifelse(a %in% NA, x, 0),
    y ~ pmin(a, z) + pmax(a, x) + sign(a - 2) + I(a > 1)
  )
  for (formula in formulas) {
    expect_same_fit(regress(formula, table), lm(formula, d))
  }
  expect_same_fit(
    regress(y ~ x, table, !a %in% NA),
    lm(y ~ x, d, !a %in% NA)
  )
  expect_same_fit(regress(y ~ x, table, weights = a), lm(y ~ x, d, weights = a))
})

test_that("%% and %/% are exact for large doubles", {
  # 1e17 is 5 modulo 7 and 0 modulo 1000.
  d$step <- 16 * d$big
  exact <- transform(d, a = (5 + step) %% 7, b = (-5 - step) %% 7)
  expect_equal(
    unname(coef(regress(
      y ~ I((1e17 + step) %% 7) +
        I((-1e17 - step) %% 7 * x) +
        I((1e17 + step) %/% 1000 - 1e14),
      data = put(d)
    ))),
    unname(coef(lm(y ~ a + I(b * x) + I(step %/% 1000), exact)))
  )
  expect_refusal(regress(y ~ I((z * 1e19) %% 7), data), "not_finite", "%%7")
})

test_that("a comparison of factors is R's, or is refused by name", {
  formula <- y ~ I(ordered(g) > "fig") + I(ordered(k) >= 10):x
  expect_same_fit(regress(formula, data), lm(formula, d))
  expect_refusal(
    regress(y ~ x + I(factor(g) > "fig"), data),
    "not_finite",
    "I(factor(g) > \"fig\")"
  )
  expect_refusal(regress(y ~ g, data, z > 99), "no_rows", "`subset`")
})

test_that("nested functions give SQL of bounded size", {
  nest <- function(depth, wrap) Reduce(wrap, seq_len(depth), quote(gap))
  term <- nest(16, function(inner, level) {
    call(c("pmin", "pmax")[level %% 2 + 1], inner, bquote(x - .(level / 2)))
  })
  formula <- eval(bquote(y ~ .(term)))
  expect_same_fit(regress(formula, data), lm(formula, d))
  wrappers <- list(
    function(inner, level) bquote(log1p(abs(.(inner)))),
    function(inner, level) bquote(ifelse(.(inner) > 0, x, z))
  )
  for (wrap in wrappers) {
    formula <- eval(bquote(y ~ .(nest(7, wrap))))
    expect_refusal(
      regress(formula, data),
      "term_too_large",
      format_integer(2000)
    )
  }
})

test_that("weights that underflow give R's fit, or a remedy that works", {
  d$kernel <- exp(-740 * (d$z > 7)) / d$z
  d$tiny <- 1e-170 * d$z
  table <- put(d)
  for (weights in alist(kernel, tiny)) {
    fit_with <- function(data, weights) {
      eval(bquote(regress(y ~ x, data, weights = .(weights), vcov = "HC0")))
    }
    fit <- tryCatch(
      fit_with(table, weights),
      leastsq_error_weights = function(error) {
        remedy <- sub(".*`weights = (.*)`.*", "\\1", conditionMessage(error))
        fit_with(table, str2lang(remedy))
      }
    )
    expected <- fit_with(d, weights)
    expect_equal(coef(fit), coef(expected))
    expect_equal(vcov(fit), vcov(expected))
  }
})
