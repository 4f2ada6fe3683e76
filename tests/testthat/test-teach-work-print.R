test_that("printing follows digits, OutDec and width", {
  work <- show_work(regress(mpg ~ wt + hp + qsec + drat + disp, mtcars))
  withr::local_options(digits = 4, OutDec = ",", width = 50)
  lines <- capture_print(work)
  # The analysis of variance table is never split.
  is_table <- grepl("^(Source|Regression|Residual|Total) ", lines)
  expect_lte(max(nchar(lines[!is_table], "width")), 50)
  expect_false(any(grepl("[0-9][.][0-9]", lines)))
  expect_match(printed_text(work), "= 2,558 ")
})

test_that("columns line up in any script", {
  skip_if_not(l10n_info()[["UTF-8"]])
  d <- setNames(districts, c("f\u00f6rs\u00e4ljning", "\u9762\u79ef", "x"))
  lines <- capture_print(show_work(regress(
    reformulate(".", as.name(names(d)[1])),
    d
  )))
  sheet <- lines[grep("^  Row", lines):grep("^  Total", lines)]
  expect_length(unique(nchar(sheet, "width")), 1)
})

test_that("cancellation spoils no result, and is pointed out", {
  work <- show_work(regress(y ~ I(x + 1e9), twelve_rows()))
  expect_equal(evaluate_steps(work)["Sxx", "shown"], 143)
  expect_match(printed_text(work), "cancel about 1[0-9] leading digits")
  centred <- show_work(regress(mpg ~ centered(wt), mtcars))
  expect_identical(centred$totals[["x"]], 0)
})
