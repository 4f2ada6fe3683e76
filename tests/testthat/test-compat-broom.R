test_that("tidy() and glance() give lm's tables, with no warning", {
  skip_if_not_installed("broom")
  fits <- script_fits("regress")
  peers <- script_fits("lm")
  calls <- alist(
    broom::tidy(fit),
    generics::tidy(fit, conf.int = TRUE, conf.level = 0.9),
    broom::glance(fit)
  )
  for (name in names(fits)) {
    for (call in calls) {
      expect_silent(actual <- eval(call, fits[[name]]))
      expected <- eval(call, peers[[name]])
      expect_s3_class(actual, "tbl_df")
      expect_equal(lapply(actual, unname), lapply(expected, unname))
    }
  }
  fit <- fits$plain$fit
  expect_equal(
    broom::tidy(fit, conf.int = TRUE, exponentiate = TRUE)$conf.low,
    unname(exp(confint(peers$plain$fit)[, 1]))
  )
  expect_true(is.na(broom::glance(update(fit, . ~ 1))$p.value))
  expect_error(broom::tidy(fit, level = 0.9), "conf.level")
})

test_that("augment() gives lm's columns", {
  skip_if_not_installed("broom")
  expect_in_scripts(broom::augment(fit, se_fit = TRUE), except = "exclude")
  expect_in_scripts(
    broom::augment(fit, newdata = d[4:9, ], interval = "confidence"),
    broom::augment(fit, newdata = d[4:9, names(d) != "y"])
  )
  expect_equal(
    broom::augment(regress(mpg ~ wt, mtcars)),
    broom::augment(lm(mpg ~ wt, mtcars)),
    ignore_attr = "terms"
  )
  expect_equal(
    broom::augment(regress(log(mpg) ~ wt, mtcars), newdata = mtcars)$.resid,
    unname(residuals(lm(log(mpg) ~ wt, mtcars)))
  )
})

test_that("augment() lines up with the input rows", {
  skip_if_not_installed("broom")
  fits <- script_fits("regress")
  d <- fits$omit$d
  peer <- script_fits("lm")$exclude$fit
  tables <- list(
    broom::augment(fits$omit$fit, data = d),
    broom::augment(fits$exclude$fit, data = d),
    broom::augment(fits$exclude$fit)
  )
  for (table in tables) {
    expect_equal(table$x, d$x)
    expect_equal(table$.fitted, unname(fitted(peer)))
    expect_equal(table$.resid, unname(residuals(peer)))
    expect_equal(table$.hat, unname(hatvalues(peer)))
    expect_equal(table$.std.resid, unname(rstandard(peer)))
  }
  rows <- c(40:10, 2)
  table <- broom::augment(regress(y ~ x, d, rows), data = d)
  peer <- lm(y ~ x, d, rows, na.action = na.exclude)
  expect_equal(table$.fitted[rows], unname(fitted(peer)))
  expect_true(all(is.na(table$.fitted[-rows])))
  for (other in list(d[48:1, ], d[1:5, ])) {
    expect_error(
      broom::augment(fits$omit$fit, data = other),
      "`newdata`",
      class = "leastsq_error_other_rows"
    )
  }
})

test_that("other fits are tidied with their own covariance and df", {
  for (package in c("broom", "lmtest", "sandwich")) {
    skip_if_not_installed(package)
  }
  for (kind in special_fits()) {
    table <- broom::tidy(kind$fit, conf.int = TRUE)
    expect_same_numbers(
      table[table$term %in% names(coef(kind$lm)), ],
      cbind(
        lmtest::coeftest(kind$lm, kind$v, kind$df),
        lmtest::coefci(kind$lm, vcov. = kind$v, df = kind$df)
      ),
      "tidy()"
    )
    b <- coef(kind$lm)[-1]
    wald <- drop(b %*% solve(kind$v[-1, -1], b)) / length(b)
    expected <- broom::glance(kind$lm)
    expected$statistic <- wald
    df <- kind$df - if (is_clustered(kind$fit)) length(b) - 1 else 0
    expected$p.value <- pf(
      wald * df / kind$df,
      length(b),
      df,
      lower.tail = FALSE
    )
    expect_same_numbers(broom::glance(kind$fit), expected, "glance()")
  }
  kind <- sweep_fits()$rowless
  expect_equal(broom::tidy(kind$fit), broom::tidy(kind$lm))
  expect_same_numbers(broom::glance(kind$fit), broom::glance(kind$lm), "glance")
})

test_that("geom_smooth() draws lm's bands, with no warning", {
  skip_if_not_installed("ggplot2")
  d <- bridge_data()
  plot <- ggplot2::ggplot(d, ggplot2::aes(x, y, colour = g))
  smooth <- function(...) ggplot2::layer_data(plot + ggplot2::geom_smooth(...))
  for (formula in c(y ~ x, y ~ poly(x, 2))) {
    expect_silent(
      actual <- smooth(method = regress, formula = formula, fullrange = TRUE)
    )
    expect_equal(
      actual,
      smooth(method = lm, formula = formula, fullrange = TRUE)
    )
  }
  weights <- ggplot2::aes(weight = w)
  expect_equal(
    smooth(weights, method = regress, formula = y ~ x, se = FALSE),
    smooth(weights, method = lm, formula = y ~ x, se = FALSE)
  )
  expect_silent(
    robust <- smooth(
      method = regress,
      formula = y ~ x,
      method.args = list(vcov = "HC3")
    )
  )
  expect_equal(robust$y, smooth(method = lm, formula = y ~ x)$y)
})
