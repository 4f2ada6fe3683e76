panel <- withr::with_seed(9, simulate_workers(30, 4, 5)[sample.int(120, 100), ])
panel$worker <- replace(paste0("w", panel$worker), c(4, 9), c(NA, "single"))
panel$constant <- nchar(panel$worker) / 3
panel$w[11] <- 0
formula <- y ~ x + I(z^2) + factor(year) + I(constant^2)

expect_same_absorbed_fit <- function(data, ...) {
  # nolint start: object_usage_linter.
  fit <- regress(formula, data, weights = w, absorb = ~worker, ...)
  expected <- regress(formula, panel, weights = w, absorb = ~worker, ...)
  # nolint end
  expect_equal(coef(fit), coef(expected), tolerance = 1e-10)
  expect_equal(vcov(fit), vcov(expected), tolerance = 1e-10)
  expect_equal(fit$statistics, expected$statistics)
  expect_equal(summary(fit)$effects_test, summary(expected)$effects_test)
  expect_equal(describe_row_counts(fit), describe_row_counts(expected))
  expect_equal(get_fixed_effects(fit), get_fixed_effects(expected))
  new <- panel[names(fitted(expected))[1:5], ]
  is_classical <- has_capability(fit, "classical")
  expect_equal(
    suppressMessages(predict(fit, new, se.fit = is_classical)),
    suppressMessages(predict(expected, new, se.fit = is_classical))
  )
}

test_that("chunks give the fit in memory", {
  for (vcov in list("classical", "HC3", ~worker, ~firm)) {
    expect_same_absorbed_fit(chunks_of(panel, 35), vcov = vcov)
  }
  factors <- transform(panel, worker = factor(worker))
  expect_same_absorbed_fit(chunks_of(factors, 35))
})

test_that("Arrow gives the fit in memory", {
  skip_if_not_installed("arrow")
  expect_same_absorbed_fit(arrow::as_arrow_table(panel), vcov = ~worker)
})

test_that("a database gives the fit in memory", {
  skip_if_not_installed("duckdb")
  skip_if_not_installed("dbplyr")
  connection <- withr::local_db_connection(DBI::dbConnect(duckdb::duckdb()))
  DBI::dbWriteTable(connection, "panel", panel)
  expect_same_absorbed_fit(dplyr::tbl(connection, "panel"), vcov = ~worker)
})

test_that("a second effect is refused by name", {
  expect_error(
    regress(y ~ x, chunks_of(panel), absorb = ~ worker + year),
    "`worker` and `year`",
    class = "leastsq_error_not_supported"
  )
})
