# Enough cells that a fit shares the columns.
large_rows <- function(n = 3e5) {
  withr::local_seed(1)
  d <- data.frame(x = runif(n, 1, 9), z = rnorm(n), v = rnorm(n), w = runif(n))
  d$g <- factor(sample(c("a", "b", "c"), n, TRUE))
  d$y <- d$x - d$z + rnorm(n)
  d
}

test_that("a fit that shares its columns is lm()'s", {
  d <- large_rows()
  expect_equal(coef(regress(y ~ x + z + v, d)), coef(lm(y ~ x + z + v, d)))
  d$z[c(5, 70000)] <- NA
  expect_equal(coef(regress(y ~ x + z + v, d)), coef(lm(y ~ x + z + v, d)))
  d$v[9] <- Inf
  expect_refusal(regress(y ~ x + z + v, d), "not_finite", "`v`", "row 9")

  formula <- y ~ log(x) + z * g
  fit <- regress(formula, d, weights = w, na.action = na.exclude)
  peer <- lm(formula, d, weights = w, na.action = na.exclude)
  expect_true(fit$model_data$shared)
  d$x <- d$g <- NULL
  parts <- function(model) {
    list(
      coef(summary(model)),
      as.matrix(anova(model)),
      unname(residuals(model)),
      c(model.matrix(model)),
      c(logLik(model)),
      model$na.action
    )
  }
  expect_true(all.equal(parts(fit), parts(peer)))
})

test_that("a change in place never changes a fit's results", {
  skip_if_not_installed("data.table")
  changes <- list(
    x = function(d) data.table::set(d, 7L, "x", 0),
    y = function(d) data.table::setorderv(d, "z"),
    g = function(d) data.table::setattr(d$g, "levels", c("c", "b", "a"))
  )
  for (rows in list(large_rows(50), large_rows())) {
    for (column in names(changes)) {
      d <- data.table::as.data.table(rows)
      fit <- regress(y ~ x + z + g, d, weights = w)
      before <- list(summary(fit)$coefficients, fit$weights + 0)
      changes[[column]](d)
      expect_identical(list(summary(fit)$coefficients, fit$weights), before)
      expect_equal(predict(fit, rows[1:3, ]), fitted(fit)[1:3])
      if (nrow(d) == 50) {
        expect_identical(fit$model[1:4], rows[c("y", "x", "z", "g")])
      } else {
        expect_refusal(fit$model, "data_changed", sprintf("`%s`", column))
      }
    }
  }
})

test_that("fingerprints cover every row, for any pattern of missing values", {
  skip_if_not_installed("data.table")
  rows <- large_rows(500003)
  for (missing in list(1:1e5, 4e5:500003, seq(2, 5e5, 9))) {
    d <- data.table::as.data.table(rows)
    data.table::set(d, as.integer(missing), "v", NA_real_)
    fit <- regress(y ~ x + z + v, d)
    expect_identical(nobs(fit), nrow(model.frame(fit)))
    for (row in c(1L, 256L, 257L, 250001L, 500003L)) {
      data.table::set(d, row, "x", 0)
      expect_refusal(model.frame(fit), "data_changed", "`x`")
      data.table::set(d, row, "x", rows$x[row])
    }
  }
})
