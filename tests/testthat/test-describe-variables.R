test_that("each numeric column is described on its own rows", {
  d <- transform(airquality, is_hot = Temp > 80, label = "a", empty = NA)
  table <- describe_variables(d)
  describe <- function(x) {
    x <- x[!is.na(x)]
    c(length(x), mean(x), sd(x), range(x))
  }
  expected <- t(sapply(d[1:7], describe))
  expect_equal(as.matrix(table[1:7, -1]), expected, ignore_attr = TRUE)
  expect_equal(unname(unlist(table[8, -1])), c(0, NA, NA, NA, NA))
  expect_output(print(table), "left out: label")
  expect_equal(describe_variables(data.frame(x = 1))$sd, NA_real_)
  expect_equal(describe_variables(data.frame(x = 1e9 + 1:3))$sd, 1)
  expect_equal(describe_variables(data.frame(x = 1e200 * 1:3))$sd, 1e200)
})

test_that("a fit is described on its rows, with its weights", {
  d <- transform(mtcars, count = gear - 3, g = factor(seq_along(mpg) %% 9))
  fit <- regress(mpg ~ wt + g + g:hp, d, frequency = count)
  repeated <- droplevels(d[rep(1:32, d$count), ])
  x <- cbind(repeated$mpg, model.matrix(~ wt + g + g:hp, repeated)[, -1])
  expected <- t(apply(x, 2, \(x) c(length(x), mean(x), sd(x), range(x))))
  table <- describe_variables(fit)
  expect_equal(as.matrix(table[-1]), expected, ignore_attr = TRUE)
  expect_equal(describe_variables(make_rowless_fit(fit))$sd, table$sd)
})

test_that("correlations of a data frame equal those of cor()", {
  for (use in c("complete", "pairwise")) {
    actual <- correlations(airquality, use = use)
    expect_equal(actual[TRUE, , drop = FALSE], cor(airquality, use = use))
  }
  expect_equal(correlations(as.matrix(trees))[TRUE, , drop = FALSE], cor(trees))
  expect_equal(c(correlations(trees[1])), 1)
  expect_output(print(correlations(airquality)), "Rows used: 111")
  table <- correlations(airquality[1:3], p_values = TRUE, use = "pairwise")
  expected <- with(airquality, cor.test(Solar.R, Wind))
  expect_equal(table$p_value[3], expected$p.value)
  expect_equal(table$n, c(111, 116, 146))
})

test_that("data without finite numbers is refused", {
  expect_refusal(describe_variables(1:3), "argument")
  expect_refusal(describe_variables(iris[5]), "no_numeric_columns")
  expect_refusal(correlations(data.frame(x = c(1, Inf))), "not_finite")
})

test_that("the scatterplot matrix needs no fit, and is not saved", {
  withr::local_pdf(NULL)
  result <- correlations(airquality)
  plotted <- plot(result, ~ Ozone + Wind, col = airquality$Month)
  expected <- na.omit(airquality[c("Ozone", "Wind")])
  expect_equal(plotted$correlations, cor(expected))
  expect_equal(nrow(plot(describe_variables(iris))$points), 150)
  expect_refusal(plot(result, "wind_speed"), "argument")
  bytes <- serialize(correlations(data.frame(x = 1:1e4 / 3, y = 0)), NULL)
  expect_lt(length(bytes), 2000)
  expect_refusal(plot(unserialize(bytes)), "no_rows_kept")
})
