# Every function either is right for a fit with instruments, or refuses it.

test_that("only the functions that hold for two stages accept the fit", {
  fit <- fits_of_new_kinds()$instrumented
  calls <- list_saved_sweep_calls()
  calls$plot <- quote(lapply(c("residuals", "qq", "fit"), \(x) plot(fit, x)))
  calls$test_lack_of_fit <- quote(test_lack_of_fit(fit))
  calls$predict_inverse <- quote(predict_inverse(fit, 30))
  calls$get_fixed_effects <- NULL
  # Before insight 1.0, some of its functions are not generic.
  if (!rlang::is_installed("insight", version = "1.0.0")) {
    calls[c("find_statistic", "get_df")] <- NULL
  }
  outcomes <- sweep_saved_fit(fit, calls, data.frame(hour = 1:2, wool = "A"))
  errors <- unlist(get_fields(outcomes, "error"))
  accepted <- c(
    c("$", "[[", "case.names", "confint", "deviance", "family", "fitted"),
    c("formula", "labels", "model.frame", "model.matrix", "nobs", "plot"),
    c("predict", "print", "residuals", "sigma", "summary", "update", "vcov"),
    c("variable.names", "weights", "anova_table", "compare_fits", "interpret"),
    c("conditional_slopes", "get_first_stage", "raw_scale", "show_work"),
    c("simulate_estimates", "standardized_coef", "tabulate_coefficients"),
    c("test_hypothesis", "test_instruments", "augment", "glance", "tidy"),
    c("correlations", "describe_variables", "find_formula"),
    c("Anova", "Confint", "S", "brief", "linearHypothesis", "coefci"),
    c("coeftest", "emm_basis", "recover_data", "find_statistic", "get_data"),
    c("get_df", "get_varcov", "n_parameters", "get_predict", "get_vcov"),
    c("glance_custom_internal", "standard_error", "knit_print")
  )
  expect_setequal(
    setdiff(names(calls), names(errors)),
    intersect(accepted, names(calls))
  )
  expect_equal(errors[errors != "leastsq_error_not_ordinary"], errors[0L])
  withr::local_pdf(NULL)
  for (kind in c("added", "cooks", "influence", "leverage")) {
    expect_error(plot(fit, kind), class = "leastsq_error_not_ordinary")
  }
})

test_that("tests, slopes and predictions use the two-stage covariance", {
  data <- make_instrument_data()
  fit <- regress(y ~ x1 * w, data, instruments = x1 + x1:w ~ z1 * w + z2)
  expected <- solve_two_stage(data, ~ x1 * w, ~ z1 * w + z2)
  b <- expected$coefficients
  compute_error <- function(x) sqrt(sum(x * expected$covariance %*% x))
  test <- test_hypothesis(fit, "x1 + w = 3")
  expect_equal(test$stderr, compute_error(c(0, 1, 1, 0)))
  prediction <- predict(fit, data.frame(x1 = 2, w = 1), se.fit = TRUE)
  expect_equal(unname(prediction$se.fit), compute_error(c(1, 2, 1, 2)))
  slopes <- conditional_slopes(fit, "x1", at = list(w = 1))
  expect_equal(slopes$std_error, compute_error(c(0, 1, 0, 1)))
  wald <- sum(b[-1L] * solve(expected$covariance[-1L, -1L], b[-1L])) / 3
  expect_equal(anova_table(fit)$statistic[1L], wald)
  expect_output(print(interpret(fit)), "two-stage")
  line <- regress(y ~ x1, data, instruments = x1 ~ z1)
  expect_equal(
    standardized_coef(line),
    c(x1 = with(data, cov(z1, y) / cov(z1, x1) * sd(x1) / sd(y)))
  )
})

test_that("a saved fit gives the same results, and its summary has no rows", {
  data <- make_instrument_data()
  fit <- regress(y ~ x1, data, vcov = ~id, instruments = x1 ~ z1 + z2)
  saved <- unserialize(serialize(fit, NULL))
  expect_equal(test_instruments(saved), test_instruments(fit))
  expect_equal(coef(get_first_stage(saved)), coef(get_first_stage(fit)))
  count_values <- function(x) {
    if (is.list(x)) max(0, vapply(unclass(x), count_values, 1)) else length(x)
  }
  expect_lt(count_values(summary(fit)$model), 120)
})

test_that("the notes report instruments that are redundant or exact", {
  data <- transform(make_instrument_data(), copy = x1)
  get_notes <- function(formula, instruments) {
    fit <- regress(formula, data, instruments = instruments)
    expect_no_error(capture.output(print(test_instruments(fit))))
    paste(describe_instruments(fit), collapse = " ")
  }
  expect_match(get_notes(y ~ x1 + w, x1 ~ z1 + I(w + z1)), "used: 1 of 2")
  expect_match(get_notes(y ~ x1, x1 ~ copy), "predict x1 exactly")
  expect_match(get_notes(y ~ copy + x1, x1 ~ z1), "those of least squares")
  expect_no_match(get_notes(y ~ x1, x1 ~ z1 + g), "used|exactly|least squares")
})

test_that("sandwich's refusal names the argument that works", {
  skip_if_not_installed("sandwich")
  fit <- regress(y ~ x1, make_instrument_data(), instruments = x1 ~ z1)
  expect_error(
    sandwich::vcovHC(fit, "HC1"),
    "`vcov` argument",
    class = "leastsq_error_not_ordinary"
  )
})
