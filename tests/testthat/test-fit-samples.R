test_that("models of different samples are not compared", {
  d <- twelve_rows()
  large <- regress(y ~ x + z, d)
  differ <- function(small, large, ...) {
    expect_refusal(anova(small, large), "different_samples", ...)
  }
  differ(regress(y ~ x, d[-1, ]), regress(y ~ x + z, d[-2, ]), "their rows")
  differ(regress(y ~ x, d, weights = x), large, "their weights")
  differ(regress(log(y) ~ x, d), large, "response values")
  d$z[c(2, 5)] <- NA
  rownames(d) <- month.abb
  differ(regress(y ~ x, d), regress(y ~ x + z, d), "`z` (rows Feb and May)")
})

test_that("the suggested `subset` makes the models comparable", {
  d <- mtcars
  d$z <- replace(d$hp, c(2, 5), NA)
  d$`two words` <- d$`log(w)` <- d$`(v)` <- replace(d$qsec, 7, NA)
  d$m <- cbind(d$z, d$`two words`)
  expect_remedy_works <- function(formulas, row_count, subset = NULL) {
    compare <- function(subset) {
      fits <- lapply(formulas, \(f) eval(bquote(regress(.(f), d, .(subset)))))
      do.call(anova, fits)
    }
    error <- expect_error(
      compare(subset),
      class = "leastsq_error_different_samples"
    )
    remedy <- sub(".*`subset = (.*)`[.]$", "\\1", conditionMessage(error))
    expect_equal(compare(str2lang(remedy))$Res.Df[1], row_count - 1)
  }
  expect_remedy_works(c(mpg ~ 1, mpg ~ log(z)), 30)
  expect_remedy_works(c(mpg ~ 1, mpg ~ scale(z)), 30)
  expect_remedy_works(c(mpg ~ 1, mpg ~ `two words` + `log(w)` + `(v)`), 31)
  expect_remedy_works(c(mpg ~ 1, mpg ~ m), 29)
  expect_remedy_works(c(mpg ~ 1, mpg ~ m[, 1]), 29)
  expect_remedy_works(c(mpg ~ 1, mpg ~ d$z), 30)
  expect_remedy_works(c(mpg ~ 1, mpg ~ d[["z"]]), 30)
  expect_remedy_works(c(mpg ~ 1, mpg ~ cut(hp, c(60, 100, 400))), 31)
  expect_remedy_works(c(mpg ~ 1, mpg ~ ifelse(cyl > 4, wt, NA)), 21)
  expect_remedy_works(c(mpg ~ 1, mpg ~ z, mpg ~ z + `two words`), 29)
  expect_remedy_works(c(mpg ~ 1, mpg ~ z), 19, quote(cyl == 8 | cyl == 6))
  expect_refusal(
    anova(regress(mpg ~ 1, d, 1:20), regress(mpg ~ z, d, 1:20)),
    "different_samples",
    "rows of `subset` in which `!is.na(z)` is true"
  )
})
