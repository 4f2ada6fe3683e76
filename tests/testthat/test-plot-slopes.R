plot_slopes <- function(formula, variable, ..., data = mtcars) {
  capture_plot(conditional_slopes(regress(formula, data), variable, ...))
}

test_that("the Johnson-Neyman bounds are the roots of the quadratic", {
  for (vcov in list(NULL, "HC3")) {
    fit <- regress(mpg ~ wt * am, mtcars, vcov = vcov)
    result <- capture_plot(conditional_slopes(fit, "am", level = 0.9))
    b <- coef(fit)[3:4]
    form <- tcrossprod(b) - qt(0.95, 28)^2 * vcov(fit)[3:4, 3:4]
    roots <- Re(polyroot(c(form[1], 2 * form[2], form[4])))
    expect_equal(result$bounds$x, sort(roots), tolerance = 1e-7)
    expect_equal(range(result$curve$x), range(mtcars$wt))
    expect_equal(result$curve$y, b[[1]] + b[[2]] * result$curve$x)
  }
})

test_that("each combination of the other columns gets a line", {
  result <- plot_slopes(mpg ~ wt * factor(am) * hp, "wt")
  expect_equal(levels(result$curve$group), c("am = 0", "am = 1"))
  line <- result$curve[result$curve$group == "am = 1", ]
  b <- coef(lm(mpg ~ wt * hp, mtcars, subset = am == 1))
  expect_equal(line$y, b[[2]] + b[[4]] * line$x)
  expect_error(plot_slopes(mpg ~ wt * hp * qsec * drat, "wt"), "9 lines")
  slopes <- conditional_slopes(regress(mpg ~ wt * hp * qsec, mtcars), "wt")
  result <- capture_plot(slopes, along = "qsec", xlim = c(15, 20))
  expect_equal(range(result$curve$x), c(15, 20))
  expect_error(capture_plot(slopes, along = "qsc"), "Did you mean")
})

test_that("without a numeric moderator, the table's rows are the points", {
  for (formula in c(mpg ~ wt * factor(cyl), mpg ~ wt * am, mpg ~ wt + hp)) {
    slopes <- conditional_slopes(regress(formula, mtcars), "wt")
    result <- capture_plot(slopes)
    expect_named(result, "points")
    expect_equal(result$points$conf_low, slopes$conf_low)
  }
})

test_that("dates, chunks and saved tables are drawn", {
  d <- transform(mtcars, day = as.Date("2020-01-01") + hp)
  result <- plot_slopes(mpg ~ wt * day, "wt", data = d)
  expect_equal(range(result$curve$x), range(d$day))
  expect_equal(
    plot_slopes(mpg ~ wt * hp, "wt", data = one_chunk(mtcars)),
    plot_slopes(mpg ~ wt * hp, "wt")
  )
  slopes <- conditional_slopes(regress(mpg ~ wt * hp, mtcars), "wt")
  saved <- unserialize(serialize(slopes, NULL))
  expect_match(record_titles(plot(saved)), "saved table", all = FALSE)
})
