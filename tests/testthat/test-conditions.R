test_that("a condition has its classes and the user's call", {
  fit <- regress(y ~ x, twelve_rows())
  error <- tryCatch(predict(fit, level = 95), error = identity)
  expect_s3_class(
    error,
    c("leastsq_error_argument", "leastsq_error", "error", "condition"),
    exact = TRUE
  )
  expect_identical(conditionCall(error), quote(predict(fit, level = 95)))
  error <- tryCatch(do.call(regress, list(y ~ q, cars)), error = identity)
  expect_identical(conditionCall(error), quote(regress(y ~ q, value)))
})

# Shows each call with its first condition, in the same way on any testthat.
show_conditions <- function(calls) {
  env <- parent.frame()
  for (call in as.list(substitute(calls))[-1L]) {
    found <- tryCatch(eval(call, env), condition = identity)
    cat(">", deparse1(call), "\n")
    writeLines(c(class(found)[1L], trimws(conditionMessage(found)), ""))
  }
}

test_that("faults in a formula are explained", {
  d <- twelve_rows()
  expect_snapshot_output(show_conditions({
    regress(d, y ~ x)
    regress(~x, d)
    regress(3, d)
    regress(y ~ x + x^2, d)
    regress(y ~ 1 / x, d)
    regress(y ~ z + x > 5, d)
    regress(y ~ x - z, d)
    regress(y ~ x + (1 | g), d)
    regress(y ~ x - offset(z), d)
    regress(y ~ x:offset(z), d)
    regress(y ~ stats::offset(z), d)
    regress(y ~ lag(z), d)
    regress(y ~ I(g == c("a", "b")), d)
    regress(d[, 1] ~ ., d)
    regress(y ~ X, d)
    regress(nowhere ~ x)
    regress(y ~ diff(x), d)
    regress(y ~ (function(v) stop("no luck"))(x), d)
    regress(y ~ ., setNames(d, c("y", "", "z", "g")))
    regress(y ~ x, cbind(d, d))
    regress(y ~ x, d, wieghts = z)
  }))
})

test_that("faults in columns and rows are explained", {
  d <- twelve_rows()
  text <- function(column, value) {
    d[[column]][4] <- value
    d
  }
  own <- transform(d, g = C(factor(g), sum))
  ids <- data.frame(y = 1:10500, id = factor(1:10500))
  expect_snapshot_output(show_conditions({
    regress(y ~ z, text("z", "3,5"))
    regress(y ~ z, text("z", "3"))
    regress(y ~ g, text("g", "A"))
    regress(y ~ g, text("g", ""))
    regress(y ~ z, text("z", 1i))
    regress(y ~ x, read.csv(text = "Title,\ny,x\n1,2"))
    regress(y ~ x, read.csv(text = "y;x\n1;2"))
    regress(g ~ x, d)
    regress(cbind(y, z) ~ x, d, vcov = "HC3")
    regress(y ~ log(z), d)
    regress(y ~ I(x^20), text("x", 1e100))
    regress(y ~ id, ids)
    regress(y ~ g, d, subset = g == "a")
    regress(y ~ g, d, contrasts = list(x = "contr.sum", h = "contr.sum"))
    regress(y ~ g, own, subset = g != "a")
    regress(y ~ x, d, subset = rep(0:1, 6))
    regress(y ~ x, d, subset = 1:20)
    regress(y ~ x, d, weights = z - 1)
    regress(y ~ x, d, weights = "z")
    regress(y ~ x, d, frequency = x / 2)
    regress(y ~ poly(x, 2), d, frequency = 1e8 * x)
    regress(y ~ z, text("z", NA), na.action = na.fail)
    regress(y ~ z, transform(d, z = NA))
    regress(y ~ x, d, weights = 0 * x)
    regress(y ~ x, d, subset = x > 20)
    regress(y ~ x, d[0, ])
    regress(y ~ x, rbind(d[1:2], colSums(d[1:2])))
    regress(y ~ x, d[1:2, ])
    regress_fit(cbind(1, log(d$z)), d$y)
  }))
})

test_that("faults in the use of a fit are explained", {
  d <- transform(twelve_rows(), s = x + z, v = replace(z, 2, NA))
  fit <- regress(y ~ x + g, d)
  later <- replace(fit, "format_version", 3L)
  saved <- unserialize(serialize(regress(y ~ x, d), NULL))
  expect_snapshot_output(show_conditions({
    predict(fit, data = d)
    predict(fit, d, level = 95)
    predict(fit, d, interval = "both")
    predict(fit, list(X = 1, g = "a"))
    predict(fit, list(x = 1:2, g = "a"))
    predict(fit, list(x = "1", g = "a"))
    predict(fit, list(x = 1, g = "A"))
    predict(fit, list(x = c(3, 20), g = c("a", "b")))
    predict(regress(y ~ log(x), d), list(x = 0))
    predict(regress(y ~ rank(x), d), d)
    predict(regress(d$y ~ d$x), d)
    predict(regress(y ~ x + z + s, d), list(x = 5, z = 2, s = 100))
    predict(regress(y ~ z, d, weights = x), d, interval = "prediction")
    confint(fit, 0.9)
    summary(fit, robust = TRUE)
    summary(later)
    update(saved, . ~ . + g)
    anova(fit, type = 4)
    anova(regress(y ~ z, d), fit)
    anova(fit, regress(y ~ x + g + v, d))
    anova(fit, regress(y ~ x, d, weights = x))
    anova(fit, regress(y ~ x, d, vcov = "HC1"))
    anova(regress(y ~ x + z, d, restrict = "x = 1"))
  }))
})

test_that("rows that are gone or changed are explained", {
  skip_if_not_installed("data.table")
  d <- data.table::data.table(y = sin(1:5e5), x = cos(1:5e5))
  fit <- regress(y ~ x, d)
  data.table::set(d, 1L, "x", 0)
  rowless <- leastsq:::new_fit(replace(fit, "model_data", NULL))
  expect_snapshot_output(show_conditions({
    model.frame(fit)
    model.frame(rowless)
  }))
})
