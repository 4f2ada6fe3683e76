test_that("numbers held as text are an error that names the cell", {
  d <- twelve_rows()
  for (odd in c("3,5", "1,200", "12%", "n/a", "", "$4", "1 200", "<1", "?")) {
    d$v <- replace(as.character(d$z), 4, odd)
    cell <- sprintf("row 4 (\"%s\")", odd)
    expect_refusal(regress(y ~ v, d), "numbers_as_text", "`v`", cell)
    expect_refusal(regress(v ~ x, d), "numbers_as_text", "`v`", cell)
    expect_refusal(regress(y ~ log(v), d), "numbers_as_text", "`v`", cell)
    expect_refusal(regress(y ~ x, d, weights = v), "numbers_as_text", cell)
  }
  d$v <- as.character(d$z)
  expect_refusal(regress(y ~ v, d), "numbers_as_text", "as.numeric(v)")
  expect_refusal(regress(y ~ I(v > 5), d), "numbers_as_text")
  expect_refusal(
    regress(y ~ v, transform(d, v = paste("kr", v))),
    "numbers_as_text"
  )
  expect_lm_fit(y ~ factor(v), d)
  expect_lm_fit(y ~ as.numeric(v), d)

  d <- data.frame(y = sin(1:300), v = paste(50:79, "kg"))
  expect_refusal(regress(y ~ v, d), "numbers_as_text", "50 kg")
  d$v <- c(1:100, rep("not measured", 200))
  expect_refusal(regress(y ~ v, d), "numbers_as_text", "not measured")
})

test_that("categories with digits in them are quiet", {
  d <- mixed_rows(1)
  labels <- list(
    c("18-24", "25-34", "65+"),
    c("10mg", "20mg", "50mg"),
    c("1st", "2nd", "Crew"),
    c("2020Q1", "2020Q2"),
    c("<10", ">=10"),
    paste0("S", 1:20)
  )
  for (x in labels) {
    d$v <- x
    expect_silent(fit <- regress(y ~ v, d))
    expect_equal(coef(fit), coef(lm(y ~ v, d)))
  }
})

test_that("labels that differ by spaces or case need an explicit factor()", {
  d <- twelve_rows()
  for (odd in c("A", "a ", " a", "a\u00a0", "\ufeffa")) {
    d$g[4] <- odd
    expect_refusal(regress(y ~ g, d), "ambiguous_labels", "`g`", "row 4")
    expect_refusal(regress(y ~ I(g == "a"), d), "ambiguous_labels")
    expect_length(coef(regress(y ~ factor(g), d)), 4)
    expect_length(coef(regress(y ~ I(g == "b"), d)), 2)
    expect_length(coef(regress(y ~ g, d, subset = -4)), 3)
  }
  d$g[4] <- ""
  expect_refusal(regress(y ~ g, d), "blank_label", "`g`", "row 4")
})

test_that("the response is numbers or logical", {
  d <- twelve_rows()
  expect_refusal(regress(g ~ x, d), "response_type", "`g`", "text")
  expect_refusal(regress(factor(z) ~ x, d), "response_type", "factor")
  expect_refusal(regress(y ~ offset(cbind(x, z)), d), "matrix_response")
  expect_equal(coef(regress(z > 4 ~ x, d)), coef(lm(as.numeric(z > 4) ~ x, d)))
})

test_that("dates, times, logicals and matrices are lm()'s numbers", {
  d <- mixed_rows(4)
  d$time <- as.POSIXct("2020-01-01", tz = "UTC") + 1e7 * d$w
  d$span <- as.difftime(d$x, units = "days")
  expect_lm_fit(y ~ day + time + span + l + m, d)
  d$list <- as.list(d$x)
  expect_refusal(regress(y ~ list, d), "column_type", "`list`")
})

test_that("64-bit integers are numbers", {
  skip_if_not_installed("bit64")
  d <- twelve_rows()
  d[1:2] <- lapply(d[1:2], bit64::as.integer64)
  fit <- regress(y ~ x, d)
  expect_figures(coef(fit), c(1.454545, 1.353147))
  expect_figures(predict_at(fit, x = bit64::as.integer64(20)), 28.51748)
  d$x <- d$x + bit64::as.integer64("1700000000000000000")
  expect_refusal(regress(y ~ x, d), "column_type", "`x`")
})

test_that("integer overflow loses no row", {
  d <- transform(twelve_rows(), a = 100000L * x, b = 100000L + x)
  peer <- lm(y ~ I(as.double(a) * b), d)
  expect_equal(fitted(regress(y ~ I(a * b), d)), fitted(peer))
  expect_refusal(regress(y ~ I(a * b + 1L), d), "not_finite", "I(a * b + 1L)")
})

test_that("SPSS's missing codes are missing", {
  d <- twelve_rows()
  peer <- lm(y ~ z, d, subset = z %in% 1:7)
  class <- c("haven_labelled_spss", "haven_labelled", "vctrs_vctr", "double")
  d$z <- structure(d$z, na_values = 0, na_range = c(8, Inf), class = class)
  expect_equal(coef(regress(y ~ z, d)), coef(peer))

  skip_if_not_installed("haven")
  expect_equal(coef(regress(y ~ z, d)), coef(lm(y ~ z, haven::zap_missing(d))))
  d$sex <- haven::labelled(rep(1:2, 6), c(man = 1, woman = 2))
  fit <- regress(y ~ haven::as_factor(sex), d)
  expect_equal(coef(fit), coef(lm(y ~ haven::as_factor(sex), d)))
  expect_equal(predict_at(fit, sex = 2L), mean(d$y[c(FALSE, TRUE)]))
})

test_that("tibbles and data.tables are data frames", {
  skip_if_not_installed("tibble")
  skip_if_not_installed("data.table")
  for (convert in c(tibble::as_tibble, data.table::as.data.table)) {
    d <- convert(twelve_rows())
    fit <- expect_lm_fit(y ~ ., d, subset = z > 0)
    expect_equal(predict(fit, d[1:3, ]), fitted(fit)[1:3])
  }
})

test_that("a term that is undefined for present values is an error", {
  d <- twelve_rows()
  expect_refusal(regress(y ~ log(z), d), "not_finite", "`log(z)`", "row 12")
  expect_refusal(regress(log(z) ~ x, d), "not_finite", "`log(z)`", "row 12")
  expect_refusal(regress(y ~ log(z - 1.5), d), "not_finite", "3, 7 and 12")
  expect_refusal(regress(y ~ I(log(z - 1.5) > 0), d), "not_finite", "rows 3")
  expect_identical(nobs(regress(y ~ log(z - 1.5), d, subset = z > 1)), 9L)
  expect_identical(nobs(regress(y ~ ifelse(z > 1, log(z - 1.5), NA), d)), 9L)
})

test_that("text is checked each time a formula is used", {
  d <- twelve_rows()
  for (formula in c(y ~ g, y ~ factor(g == "a"))) {
    expect_lm_fit(formula, d)
    misspelt <- transform(d, g = replace(g, 4, "A"))
    expect_refusal(regress(formula, misspelt), "ambiguous_labels")
  }
})

test_that("text becomes the factor that R would make, in any encoding", {
  withr::local_seed(1)
  accented <- "caf\u00e9"
  labels <- c("b", "B", "a", "", NA, accented, iconv(accented, to = "latin1"))
  for (n in c(0, 1, 30, 2e4)) {
    x <- sample(labels, n, replace = TRUE)
    expect_identical(`attr<-`(text_factor(x), "text", NULL), factor(x))
  }
})

test_that("rows are taken with their class, but not as a series", {
  rows <- c(3L, 1L, 3L)
  kept <- list(
    1:4,
    letters,
    ordered(4:1),
    as.Date("2020-01-01") + 1:4,
    as.difftime(1:4, units = "days")
  )
  expect_identical(take_each(kept, rows), lapply(kept, `[`, rows))
  m <- cbind(a = 1:4, b = 5:8)
  expect_identical(take_rows(m, 2L), m[2L, , drop = FALSE])
  expect_identical(take_rows(ts(c(5, 6, 7)), rows), c(7, 5, 7))
  expect_identical(take_rows(table(c(1, 1, 2, 3)), rows), c(1L, 2L, 1L))
})

test_that("codes with leading zeros are levels", {
  d <- transform(twelve_rows(), month = rep(c("01", "02", "10"), 4))
  expect_lm_fit(y ~ month, d)
  expect_refusal(regress(y ~ I(month > 5), d), "numbers_as_text")
})

test_that("each reading of numbers or dates in text is offered, and works", {
  convert <- function(cells) {
    d <- data.frame(y = seq_along(cells), v = cells)
    remedies <- get_remedies(regress(y ~ v, d))
    lapply(remedies[startsWith(remedies, "as.")], \(x) eval(str2lang(x), d))
  }
  expect_equal(
    convert(c("42,990", "1,250", "7,000")),
    list(c(42990, 1250, 7000), c(42.99, 1.25, 7))
  )
  expect_equal(convert(c("42,9", "1.250,5", "7")), list(c(42.9, 1250.5, 7)))
  expect_equal(convert(c("1,250,000", "3.5", "7")), list(c(1250000, 3.5, 7)))
  days <- as.Date("2020-01-01") + c(0:9, 31:40)
  expect_equal(convert(format(days)), list(days))
  expect_length(convert(format(days, "%d/%m/%Y")), 2)
  expect_equal(convert(format(days + 9, "%d.%m.%Y")), list(days + 9))
})

test_that("a header that was read as data is named", {
  d <- read.csv(
    text = c("y,x", paste0(c(3, 5, 4, 8), ",", 1:4)),
    header = FALSE
  )
  expect_refusal(regress(y ~ x, d), "missing_column", "`header = TRUE`")
  expect_refusal(regress(V1 ~ V2, d), "numbers_as_text", "`header = TRUE`")
})

test_that("the remedy for near-duplicate labels merges them", {
  skip_if_not(l10n_info()[["UTF-8"]])
  for (twin in c("Cafe\u0301 x", "caf\u00e9 x ", "Caf\u00e9\u00a0 x")) {
    d <- transform(twelve_rows(), g = rep(c("Caf\u00e9 x", twin, "Bar"), 4))
    expect_refusal(regress(y ~ g, d), "ambiguous_labels", "`g`")
    fit <- regress(reformulate(get_remedies(regress(y ~ g, d))[2], "y"), d)
    expect_equal(fitted(fit), fitted(lm(y ~ I(g == "Bar"), d)))
  }
})
