# Selects the SQL in `...` from `data`. RPostgreSQL warns about the types that
# it reads as text.
select_sql <- function(...) {
  query <- paste("SELECT", ..., "FROM", dbplyr::remote_name(data))
  suppressWarnings(dplyr::tbl(dbplyr::remote_con(data), dbplyr::sql(query)))
}

expect_collected_fit <- function(formula, table) {
  suppressWarnings({
    rows <- lapply(dplyr::collect(table), clean_column)
    expect_same_fit(regress(formula, table), lm(formula, rows))
  })
}

test_that("types are read as R reads them", {
  DBI::dbExecute(connection, "CREATE EXTENSION citext")
  table <- select_sql(
    "y, CAST(z AS NUMERIC(9, 3)) z, CAST(i AS SMALLINT) i,",
    "CAST(big AS BIGINT) * 99999 big,",
    "CAST(CASE WHEN flag THEN UPPER(h) ELSE h END AS CITEXT) h,",
    "day + i * INTERVAL '1 hour' AS time"
  )
  expect_collected_fit(
    y ~ z + I(i^4) + big + factor(h) + time + I(factor(h) == "u"):z,
    table
  )
})

test_that("a real has the decimal value that the driver reads", {
  DBI::dbExecute(connection, "CREATE DOMAIN share AS REAL")
  for (type in c("REAL", "share")) {
    table <- select_sql("y, x, CAST(f / 10.0 AS", type, ") v")
    expect_collected_fit(y ~ I(v > 0.1) + I(v == 0.3) + v:x, table)
    expect_collected_fit(y ~ factor(v) + I(v %in% 0.2):x, table)
    expect_same_fit(regress(y ~ x, table, v == 0.1), lm(y ~ x, d, f == 1))
  }
})

test_that("char(n) keeps its padding", {
  table <- select_sql("y, x, CAST(NULLIF(g, 'date') AS CHAR(5)) g")
  expect_collected_fit(y ~ g + I(g == "fig  "):x, table)
})

test_that("a timestamp is in the time zone in which the driver reads it", {
  withr::local_timezone("America/New_York")
  DBI::dbExecute(connection, "SET TIME ZONE 'UTC'")
  table <- select_sql(
    "y, day + (4 + ABS(i) % 20) * INTERVAL '1 hour' AS time,",
    "CAST(day + f * INTERVAL '1 hour' AS TIMESTAMPTZ) AS instant"
  )
  limit <- sort(dplyr::collect(table)$time)[100]
  expect_collected_fit(y ~ time + I(time >= limit) + I(time == limit), table)
  expect_collected_fit(y ~ I(as.numeric(time) - as.numeric(instant)), table)
  if (inherits(connection, "PostgreSQLConnection")) {
    withr::local_timezone("CET")
    expect_refusal(regress(y ~ time, table), "untranslatable", "`time`")
  }
})

test_that("a term that underflows is named", {
  expect_refusal(
    regress(y ~ x, data, weights = 0.01^(z * 20)),
    "out_of_range",
    "`0.01^(z * 20)`"
  )
  expect_refusal(
    regress(y ~ x + I(exp(-80 * z) * exp(-81 * z) + i), data),
    "out_of_range",
    "in `I(exp(-80"
  )
})

test_that("more sums than one query may have are found read-only", {
  withr::local_seed(2)
  wide <- data.frame(matrix(rnorm(300 * 60), 300))
  table <- put(wide)
  DBI::dbExecute(connection, "SET default_transaction_read_only = on")
  expect_same_fit(regress(X1 ~ ., table), lm(X1 ~ ., wide))
  DBI::dbExecute(connection, "RESET default_transaction_read_only")
})
