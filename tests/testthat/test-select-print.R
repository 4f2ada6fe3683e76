test_that("best subsets print with a grid of marks that fits the console", {
  subsets <- best_subsets(regress(mpg ~ wt * hp + factor(cyl) + qsec, mtcars))
  expect_snapshot(subsets)
  narrow <- function(x) withr::with_options(list(width = 42), print(x))
  expect_snapshot(narrow(subsets[subsets$size == 4, ]))
  expect_output(print(subsets[c("size", "rss")]), "size +rss")
})

test_that("steps print as a table", {
  fit <- regress(mpg ~ wt + hp + qsec + am + drat, mtcars)
  expect_snapshot({
    stepwise(fit)$steps
    stepwise(fit, "backward", "bic")$steps
    stepwise(fit, "forward", enter = 1e-20)$steps
  })
  expect_output(print(stepwise(fit)$steps[c("term", "rss")]), "term +rss")
})

test_that("every figure of a step follows OutDec", {
  withr::local_options(OutDec = ",")
  steps <- stepwise(regress(mpg ~ wt + hp, mtcars), criterion = "aic")$steps
  expect_false(any(grepl(".", capture.output(steps), fixed = TRUE)))
})
