# The small example as a file would hold it: its lines, or a sheet's cells.
saved_forms <- function() {
  d <- twelve_rows()
  d$x <- 150.5 * d$x
  cells <- rbind(names(d), sapply(d, as.character))
  change <- function(row, column, value) {
    cells[row, column] <- value
    cells
  }
  list(
    clean = cells,
    decimal_comma = change(-1, 2, chartr(".", ",", d$x)),
    thousands = change(-1, 2, prettyNum(d$x, big.mark = ",")),
    spaced_thousands = change(-1, 2, prettyNum(d$x, big.mark = " ")),
    currency = change(-1, 1, paste0("$", d$y)),
    stray_word = change(5, 2, "n/a"),
    stray_space = change(5, 4, "a "),
    stray_case = change(5, 4, "A"),
    title = rbind(c("Sales by region", "", "", ""), cells),
    units_row = rbind(cells[1, ], c("kg", "m2", "m", ""), cells[-1, ]),
    empty_rows = rbind(cells, "", "")
  )
}

# Each form gives the clean fit, or an error that names a column and a cell.
expect_clean_or_explained <- function(read) {
  expected <- coef(lm(y ~ x + g, twelve_rows())) / c(1, 150.5, 1, 1)
  forms <- saved_forms()
  for (form in names(forms)) {
    data <- suppressMessages(suppressWarnings(read(forms[[form]])))
    found <- tryCatch(regress(y ~ x + g, data), leastsq_error = identity)
    if (inherits(found, "error") && !form %in% c("clean", "empty_rows")) {
      pattern <- "`[yxg]`.*[Rr]ow [0-9]+.*\""
      testthat::expect_match(conditionMessage(found), pattern, info = form)
    } else {
      testthat::expect_equal(coef(found), expected, info = form)
    }
  }
}

as_lines <- function(cells, sep = ",") {
  quote <- grepl(sep, cells, fixed = TRUE)
  cells[quote] <- sprintf("\"%s\"", cells[quote])
  apply(cells, 1, paste, collapse = sep)
}

test_that("files from read.csv() fit or are explained", {
  expect_clean_or_explained(function(cells) read.csv(text = as_lines(cells)))
  lines <- as_lines(saved_forms()$clean, ";")
  expect_refusal(
    regress(y ~ x, read.csv(text = lines)),
    "missing_column",
    "sep"
  )
  lines <- as_lines(saved_forms()$decimal_comma, ";")
  expect_refusal(
    regress(y ~ x, read.csv(text = lines, row.names = NULL)),
    "missing_column",
    "sep"
  )
  expect_lm_fit(y ~ x + g, read.csv2(text = lines))
})

test_that("files from fread() fit or are explained", {
  skip_if_not_installed("data.table")
  expect_clean_or_explained(function(cells) {
    data.table::fread(text = as_lines(cells))
  })
})

test_that("sheets from readxl fit or are explained", {
  skip_if_not_installed("readxl")
  skip_if_not_installed("openxlsx")
  path <- withr::local_tempfile(fileext = ".xlsx")
  forms <- saved_forms()
  book <- openxlsx::createWorkbook()
  for (form in names(forms)) {
    openxlsx::addWorksheet(book, form)
    cells <- replace(forms[[form]], forms[[form]] == "", NA)
    openxlsx::writeData(book, form, cells, colNames = FALSE)
    # A spreadsheet stores a number wherever a column of them is typed.
    for (j in 1:3) {
      numbers <- suppressWarnings(as.numeric(cells[, j]))
      for (i in which(!is.na(numbers))) {
        openxlsx::writeData(book, form, numbers[i], startCol = j, startRow = i)
      }
    }
  }
  openxlsx::saveWorkbook(book, path)
  expect_clean_or_explained(function(cells) {
    readxl::read_excel(path, Position(function(x) identical(x, cells), forms))
  })
})

test_that("the remedy for times as text keeps the time of day", {
  d <- data.frame(y = sin(1:30), hours = 5 * (1:30))
  d$time <- format(as.POSIXct("2020-01-01", "UTC") + 3600 * d$hours)
  message <- tryCatch(regress(y ~ time, d), error = conditionMessage)
  remedy <- regmatches(message, regexpr("as.POSIXct[^`]*", message))
  expect_equal(
    fitted(regress(reformulate(remedy, "y"), d)),
    fitted(lm(y ~ hours, d))
  )
})
