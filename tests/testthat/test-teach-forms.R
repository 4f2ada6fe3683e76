test_that("logarithms become exact percentages, in any base", {
  from <- list(wt = 3)
  up <- change(mpg ~ log(wt), from, list(wt = 3.6))
  ratio <- exp(change(log(mpg) ~ wt, from, list(wt = 4)))
  both <- exp(change(log(mpg) ~ log(wt), from, list(wt = 3.6)))
  for (formula in c(mpg ~ log(wt), mpg ~ log2(wt), mpg ~ log(wt, 5))) {
    expect_match(
      interpret_term(formula, 2, step = c(wt = 20)),
      paste("20% in wt .* of", format_figure(up))
    )
  }
  expect_match(
    interpret_term(log10(mpg) ~ wt, 2),
    paste0(format_figure(100 * (ratio - 1)), "%")
  )
  expect_match(
    interpret_term(log(mpg) ~ log10(wt), 2, step = c(wt = 20)),
    paste0(format_figure(100 * (both - 1)), "%")
  )
  expect_match(
    interpret_term(log(mpg) ~ 1, 1),
    format_figure(exp(mean(log(mtcars$mpg))))
  )
})

test_that("a column of 0s and 1s is read as a dummy", {
  text <- unlist(interpret(regress(mpg ~ wt * am, mtcars)))
  expect_match(text, "mpg is .* for am = 1 than for am = 0", all = FALSE)
  expect_match(text, "difference is .* for am = 1 than for am = 0", all = FALSE)
})

test_that("a function is recognised by identity, not by name", {
  log <- I <- function(x) rank(x) # nolint: object_name_linter.
  factor <- function(x) base::factor(rank(x) > 16)
  expect_match(
    interpret_term(mpg ~ log(wt), 2),
    "increase of 1 in log(wt)",
    fixed = TRUE
  )
  expect_match(
    interpret_term(mpg ~ I(wt), 2),
    "increase of 1 in I(wt)",
    fixed = TRUE
  )
  expect_match(
    interpret_term(mpg ~ factor(wt), 2),
    "factor(wt) = TRUE",
    fixed = TRUE
  )
  expect_match(interpret_term(mpg ~ base::log(wt), 2), "increase of 1% in wt")
})

test_that("a unit agrees with its number", {
  explain <- function(...) interpret_term(mpg ~ wt, 2, ...)
  expect_match(
    explain(units = c(wt = "tons")),
    "of 1 in wt (tons)",
    fixed = TRUE
  )
  both <- list(wt = c("ton", "tons"))
  expect_match(explain(units = both), "of 1 ton in wt is")
  expect_match(explain(units = both, step = c(wt = 2)), "of 2 tons in wt is")
})
