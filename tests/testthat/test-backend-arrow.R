skip_if_not_installed("arrow")
skip_if_not_installed("dplyr")

directory <- withr::local_tempdir()

as_dataset <- function(d, format = "parquet", ...) {
  path <- tempfile(tmpdir = directory)
  arrow::write_dataset(d, path, format, ...)
  arrow::open_dataset(path, format = format)
}

# The errors come from the code that chunks have too.
test_source(
  "Parquet",
  \(d) as_dataset(d, max_rows_per_file = 150),
  only = "fits|groups|integer64|terms"
)

test_that("a row of totals and a matrix of correlations are refused", {
  rows <- twelve_rows()[c("y", "x")]
  totals <- as_dataset(rbind(rows, colSums(rows)))
  expect_refusal(regress(y ~ x, totals), "total_row", "Row 13")
  correlations <- as_dataset(as.data.frame(cor(mtcars)))
  expect_refusal(regress(mpg ~ wt, correlations), "symmetric_data")
})

test_that("a serialized fit has no ALTREP vector that needs arrow", {
  d <- transform(warpbreaks, site = c("east", "north", "west"), hour = 1:54)
  table <- arrow::arrow_table(d)
  for (data in list(table, as_dataset(d), as.data.frame(table))) {
    fit <- regress(breaks ~ wool + site + log(hour), data, vcov = ~tension)
    expect_length(grepRaw("arrow::", serialize(fit, NULL), fixed = TRUE), 0L)
  }
})

test_that("tables, CSV files and queries give the fit of what they collect", {
  d <- source_rows()[c("y", "x", "gap", "g", "k")]
  d$g <- factor(d$g, unique(d$g))
  parts <- as_dataset(d, partitioning = "k")
  feathers <- as_dataset(d, "feather", partitioning = "k")
  texts <- as_dataset(d, "csv", partitioning = "k")
  sources <- list(
    dplyr::filter(feathers, k > 2, x > 4),
    dplyr::mutate(dplyr::filter(texts, k > 2), x = x * k),
    dplyr::rename(feathers, x = gap, gap = x),
    arrow::arrow_table(d),
    arrow::record_batch(d),
    as_dataset(d, "csv"),
    as_dataset(d, "feather"),
    parts,
    dplyr::filter(parts, k > 2, x > 4),
    dplyr::mutate(dplyr::group_by(parts, g), x = x * k),
    dplyr::rename(parts, x = gap, gap = x),
    utils::head(dplyr::arrange(parts, x), 200),
    dplyr::summarise(
      dplyr::group_by(parts, g, k),
      y = mean(y),
      x = max(x),
      gap = min(gap, na.rm = TRUE)
    )
  )
  for (data in sources) {
    expect_same_fit(
      regress(y ~ x + gap + g + k, data),
      lm(y ~ x + gap + g + k, dplyr::collect(data))
    )
  }
})

test_that("files may lack a column, or hold it in another type", {
  d <- twelve_rows()
  path <- tempfile(tmpdir = directory)
  dir.create(path)
  parts <- list(transform(d, x = x / 2), d[0, ], d, d[c("y", "x")])
  Map(arrow::write_parquet, parts, file.path(path, 1:4), chunk_size = 5)
  data <- arrow::open_dataset(path)
  expected <- lm(y ~ x + z, dplyr::collect(data))
  expect_same_fit(regress(y ~ x + z, data), expected)
  writeLines("broken", file.path(path, 3))
  expect_error(regress(y ~ x + z, data), class = "leastsq_error_source")
})

test_that("a column that the model does not use is not read", {
  path <- tempfile(tmpdir = directory)
  write.csv(twelve_rows(), path, row.names = FALSE)
  number <- arrow::float64()
  types <- arrow::schema(y = number, x = number, z = number, g = number)
  data <- arrow::open_csv_dataset(path, schema = types, skip = 1)
  expect_same_fit(regress(y ~ x, data), lm(y ~ x, twelve_rows()))
  expect_error(regress(y ~ g, data), class = "leastsq_error_source")
})

test_that("columns keep their R classes, from files of any format", {
  d <- source_rows()[c("y", "x", "day", "g")]
  d$g <- factor(d$g, unique(d$g), ordered = TRUE)
  d$x <- as.difftime(round(d$x * 60), units = "secs")
  for (format in c("parquet", "feather")) {
    fit <- regress(y ~ ., as_dataset(d, format))
    expect_equal(predict(fit, d), predict(lm(y ~ ., d), d))
  }
})

test_that("nested columns may precede the model's columns in some files", {
  d <- source_rows()[c("y", "x", "z")]
  pair <- data.frame(a = d$z, b = -d$z)
  nested_columns <- list(
    arrow::StructArray$create(pair),
    arrow::StructArray$create(tibble::tibble(inner = pair, c = d$x)),
    arrow::Array$create(rep(list(pair[1:2, ]), nrow(d))),
    arrow::Array$create(as.list(d$z)),
    arrow::vctrs_extension_array(as.POSIXlt(.Date(seq_len(nrow(d))))),
    arrow::Array$create(
      rep(list(data.frame(key = "k", value = 1)), nrow(d)),
      arrow::map_of(arrow::utf8(), arrow::float64())
    )
  )
  for (nested in nested_columns) {
    path <- withr::local_tempdir()
    table <- arrow::arrow_table(nested = nested, y = d$y, x = d$x, z = d$z)
    arrow::write_parquet(d[1:120, ], file.path(path, 1))
    arrow::write_parquet(table[121:240, ], file.path(path, 2))
    expect_same_fit(regress(y ~ x, arrow::open_dataset(path)), lm(y ~ x, d))
  }
  query <- dplyr::mutate(as_dataset(tibble::tibble(s = pair, d)), u = s$b)
  expect_same_fit(regress(y ~ u, query), lm(y ~ u, transform(d, u = -z)))
})

test_that("a stored column that Arrow does not return is an error", {
  reader <- list(ReadRowGroups = function(...) arrow::arrow_table(y = 1))
  expect_refusal(
    with_source_errors(
      read_row_groups(reader, 0L, c("y", "x"), c("y", "x")),
      "Reading failed."
    ),
    "source",
    "stored column `x`"
  )
})

# Evaluates the code in the message of `error`, and returns the last value.
run_remedy <- function(error, pattern, data) {
  message <- conditionMessage(error)
  code <- regmatches(message, gregexpr(pattern, message))[[1]]
  eval(str2expression(code), list(data = data))
}

test_that("a RecordBatchReader is refused unread, with remedies that work", {
  d <- source_rows()[c("y", "x")]
  for (pattern in c("arrow::as_[^`]+", "arrow::\\w+_dataset[^`]+")) {
    for (make_query in c(identity, \(x) dplyr::filter(x, y > -99))) {
      withr::local_dir(withr::local_tempdir())
      data <- make_query(arrow::as_record_batch_reader(d))
      class <- "leastsq_error_single_pass"
      error <- expect_error(regress(y ~ x, data), class = class)
      data <- run_remedy(error, pattern, data)
      expect_same_fit(regress(y ~ x, data), lm(y ~ x, d))
    }
  }
})

test_that("a join, union or sort of over 20 million rows is refused", {
  path <- tempfile(tmpdir = directory)
  arrow::write_parquet(data.frame(k = rep(1:4, c(1, 1, 1, 1e6))), path)
  large <- arrow::open_dataset(rep(path, 20))
  lookup <- data.frame(k = 1:4, x = c(1, 2, 4, 8), y = c(3, 1, 5, 2))
  joined <- dplyr::left_join(large, lookup, by = "k")
  queries <- list(
    joined,
    dplyr::mutate(joined, x = x + 1),
    dplyr::inner_join(arrow::arrow_table(lookup), large, by = "k"),
    dplyr::arrange(dplyr::mutate(large, x = k, y = k), k)
  )
  for (query in queries) {
    expect_refusal(
      regress(y ~ x, query),
      "query_too_large",
      format_integer(20000060)
    )
  }
  filtered <- dplyr::left_join(dplyr::filter(large, k < 4), lookup, by = "k")
  expect_same_fit(regress(y ~ x, filtered), lm(y ~ x, lookup[rep(1:3, 20), ]))
})
