skip_if_not_installed("duckdb")
skip_if_not_installed("dbplyr")

connection <- withr::local_db_connection(DBI::dbConnect(duckdb::duckdb()))
put <- table_maker(connection)

test_engine("DuckDB", put)

test_that("DuckDB's types are read as R reads them", {
  d <- source_rows()
  d$g <- factor(d$g, unique(d$g))
  d$h <- rep(c("u", "U", "v"), 80)
  name <- dbplyr::remote_name(put(d))
  typed <- dplyr::tbl(
    connection,
    dbplyr::sql(paste(
      "SELECT y, g, CAST(x AS FLOAT) x, CAST(z AS DECIMAL(9, 3)) z,",
      "CAST(big AS BIGINT) * 99999 big, h COLLATE NOCASE h,",
      "CAST(day AS TIMESTAMP) + TO_HOURS(i) AS time FROM",
      name
    ))
  )
  formula <- y ~ g + x + z + big + factor(h) + time + I(factor(h) == "u"):x
  expect_same_fit(regress(formula, typed), lm(formula, dplyr::collect(typed)))
})

test_that("hard problems give the in-memory fit, or a warning", {
  withr::local_seed(1)
  for (kind in names(hard_kinds)) {
    d <- hard_data(kind, 300)
    expected <- regress(y ~ a + b + c + g, d, weights = w)
    exact <- list(estimate = coef(expected), std_error = expected$std_errors)
    digits <- 10
    fit <- withCallingHandlers(
      regress(y ~ a + b + c + g, put(d), weights = w),
      leastsq_warning_precision = function(warning) {
        digits <<- as.numeric(sub("\\D*(\\d+).*", "\\1", warning$message))
        invokeRestart("muffleWarning")
      }
    )
    expect_true(digits == 10 || grepl("noise|twins|through 0", kind), kind)
    expect_lt(estimate_error(coef(fit), exact), 10^-digits, kind)
    expect_gte(correct_digits(fit$std_errors, exact$std_error), digits, kind)
  }
})

test_that("wide models and many levels take several queries", {
  withr::local_seed(2)
  d <- data.frame(matrix(rnorm(900 * 57), 900))
  expect_same_fit(regress(X1 ~ ., put(d)), lm(X1 ~ ., d))
  d[c("a", "b", "c")] <- replicate(3, sample(60, 900, TRUE), FALSE)
  formula <- X1 ~ X2 + factor(a) + factor(b) + factor(c) + factor(a %/% 7)
  expect_same_fit(regress(formula, put(d)), lm(formula, d))
})

test_that("a database that is open only for reading can be fitted", {
  path <- withr::local_tempfile()
  writer <- DBI::dbConnect(duckdb::duckdb(path))
  DBI::dbWriteTable(writer, "rows", source_rows())
  DBI::dbDisconnect(writer, shutdown = TRUE)
  reader <- DBI::dbConnect(duckdb::duckdb(path, read_only = TRUE))
  data <- dplyr::tbl(reader, "rows")
  fit <- regress(y ~ x + g, data, vcov = ~firm)
  DBI::dbDisconnect(reader, shutdown = TRUE)
  expect_same_fit(fit, regress(y ~ x + g, source_rows(), vcov = ~firm))
  expect_error(regress(y ~ x, data), class = "leastsq_error_source")
})

test_that("times need no extension, and are never shifted silently", {
  query <- dbplyr::sql(paste(
    "SELECT SIN(range) y, CAST(MAKE_TIMESTAMP(1600000000250000 + range *",
    "3600000000) AS TIMESTAMPTZ) AS time FROM RANGE(48)"
  ))
  DBI::dbExecute(connection, "SET autoload_known_extensions = false")
  table <- dplyr::tbl(connection, query)
  formula <- y ~ time + I(time > .POSIXct(1600050000))
  expect_same_fit(regress(formula, table), lm(formula, dplyr::collect(table)))
  shifted <- withr::local_db_connection(DBI::dbConnect(
    duckdb::duckdb(),
    timezone_out = "Asia/Tokyo",
    tz_out_convert = "force"
  ))
  table <- dplyr::tbl(shifted, query)
  expect_refusal(regress(y ~ time, table), "untranslatable", "`time`")
})

test_that("integers beyond 64 bits are numbers, and are never merged as IDs", {
  table <- dplyr::tbl(
    connection,
    dbplyr::sql(paste(
      "SELECT SIN(range) y, range x, CAST(range AS HUGEINT) << 70 size,",
      "10000000000000000000 + range % 4 id FROM RANGE(48)"
    ))
  )
  collected <- dplyr::collect(table)
  expect_same_fit(regress(y ~ size, table), lm(y ~ size, collected))
  expect_refusal(regress(y ~ x, table, id == 1e19), "inexact_integer", "`id`")
  expect_refusal(
    regress(y ~ factor(id), table),
    "inexact_integer",
    "dplyr::mutate(data, id = as.character(id))"
  )
  fit <- regress(y ~ factor(id), dplyr::mutate(table, id = as.character(id)))
  expected <- lm(y ~ factor(x %% 4), collected)
  expect_equal(unname(coef(fit)), unname(coef(expected)))
})
