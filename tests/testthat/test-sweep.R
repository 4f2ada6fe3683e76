# Every kind of fit against every function: the result equals a brute-force
# reference, or is a refusal. The tables are in helper-sweep-*.R. A sample of
# the combinations runs, unless LEASTSQ_FULL_SWEEP is set.
skip_on_cran()
skip_if_not_installed("generics")
skip_if_not_installed("lmtest")
skip_if_not_installed("sandwich")

is_available <- function(entry) {
  code <- deparse1(entry)
  packages <- regmatches(code, gregexpr("\\w+(?=::)", code, perl = TRUE))[[1L]]
  # Before version 1.0, insight does not know a fit that is not an lm.
  uses_insight <- any(
    packages %in% c("insight", "parameters", "performance", "bayestestR")
  )
  all(vapply(packages, requireNamespace, NA, quietly = TRUE)) &&
    (!uses_insight || packageVersion("insight") >= "1.0.0")
}

all_calls <- c(export_sweep_calls, method_sweep_calls)
calls <- Filter(is_available, all_calls)
features <- names(sweep_features)
if (!is_available(quote(arrow::arrow_table))) {
  features <- setdiff(features, c("arrow", "parquet"))
}
put <- NULL
if (is_available(quote(c(duckdb::duckdb, dbplyr::sql)))) {
  connection <- withr::local_db_connection(DBI::dbConnect(duckdb::duckdb()))
  put <- table_maker(connection)
} else {
  features <- setdiff(features, "duckdb")
}
if ("avPlot" %in% names(calls)) {
  withr::local_package("car")
}

# Every `kind_stride`th kind gets the `required` calls, and every `stride`th of
# the others.
expect_sweep <- function(kinds, stride, required, kind_stride = 1L) {
  for (index in which(is_full_sweep() | seq_along(kinds) %% kind_stride == 0)) {
    is_sampled <- (seq_along(calls) + index) %% stride == 0L
    is_used <- is_full_sweep() | is_sampled | names(calls) %in% required
    outcomes <- sweep_kind(kinds[[index]], calls[is_used], put)
    failures <- outcomes[!outcomes %in% c("right", "refused")]
    expect_equal(failures, outcomes[0L], label = toString(kinds[[index]]))
  }
}

test_that("the tables have every export, and every generic for a fit or lm", {
  swept <- c(names(all_calls), exports_without_fit, unswept_generics)
  expect_equal(setdiff(getNamespaceExports("leastsq"), swept), character())
  methods <- getNamespaceInfo("leastsq", "S3methods")
  generics <- unlist(methods[methods[, 2L] == "leastsq", 1L])
  expect_equal(setdiff(generics, swept), character())
  methods <- attr(methods(class = "lm"), "info")
  expect_equal(setdiff(methods$generic[!methods$isS4], swept), character())
})

test_that("an ordinary fit is right in every call that applies to it", {
  outcomes <- sweep_kind(character(), calls, put)
  refused <- c("get_first_stage", "get_fixed_effects", "test_instruments")
  expect_equal(
    outcomes[outcomes != "right"],
    setNames(rep("refused", 3L), refused)
  )
})

test_that("a fit with one feature is right or refused", {
  expect_sweep(features, 6L, c("summary", "predict"))
})

test_that("a fit with two features is right or refused", {
  pairs <- Filter(\(pair) all(pair %in% features), list_feature_pairs())
  expect_sweep(pairs, length(calls), "summary", kind_stride = 3L)
})

test_that("other packages' calls are refused where they would be wrong", {
  kinds <- c(
    NeweyWest = "ill_conditioned",
    performance_mae = "lagged",
    performance_rse = "zero_weights"
  )
  for (name in intersect(names(kinds), names(calls))) {
    expect_equal(sweep_kind(kinds[[name]], calls[name], put)[[1L]], "refused")
  }
})

test_that("residualPlots() has Tukey's test with lags and `na.exclude`", {
  skip_if_not_installed("car")
  outcome <- sweep_kind(c("lagged", "incomplete"), calls["residualPlots"], put)
  expect_equal(outcome, c(residualPlots = "right"))
})
