test_that("each missing capability has its own classed error", {
  data <- transform(mtcars, count = rep(1:2, 16), weight = c(0, rep(1, 31)))
  fit_with <- function(...) regress(mpg ~ wt + hp, data, ...)
  expect_cause <- function(fit, names, cause, pattern = "^It ") {
    expect_false(has_capability(fit, names))
    expect_error(
      require_capability(fit, names, "It"),
      pattern,
      class = paste0("leastsq_error_", cause)
    )
  }
  restricted <- fit_with(restrict = "wt = hp")
  robust <- fit_with(vcov = "HC1")
  expect_cause(restricted, "unrestricted", "restricted")
  expect_cause(restricted, "lm_estimates", "not_ordinary", "`restrict`")
  expect_cause(robust, "lm_compatible", "not_ordinary", "`vcov`")
  expect_cause(robust, "classical", "not_ordinary", "`vcov`")
  expect_true(has_capability(robust, c("lm_estimates", "well_conditioned")))
  expect_cause(
    regress(mpg ~ wt, data, frequency = count, vcov = "HC1"),
    "lm_compatible",
    "not_ordinary",
    "`frequency` and `vcov`"
  )
  expect_cause(
    regress(mpg ~ wt, data, weights = weight),
    "positive_weights",
    "zero_weights"
  )
  expect_cause(
    regress(mpg ~ I(wt + 1e8), data),
    "well_conditioned",
    "ill_conditioned"
  )
  streamed <- regress(mpg ~ wt, chunks_of(data))
  expect_cause(streamed, "rows", "no_rows_kept")
  expect_cause(streamed, "lm_compatible", "no_rows_kept")
})
