test_that("model.matrix() codes other rows as the fit did", {
  d <- twelve_rows()
  fit <- regress(y ~ scale(x) + g, d)
  expected <- model.matrix(lm(y ~ scale(x) + g, d))[2:3, ]
  expect_equal(model.matrix(fit, data = d[2:3, -1])[1:2, ], expected)
  expect_equal(model.matrix(fit, d[2:3, -1])[1:2, ], expected)
})


test_that("the model matrix is lm()'s, with many levels, rows and threads", {
  d <- mixed_rows(1, n = 20000)
  d$many <- factor(seq_len(20000) %% 11)
  d$z[c(3, 900)] <- NA
  formulas <- c(y ~ 0 + many + many:z, y ~ many * o + m:l + I(x^3), y ~ 0)
  for (formula in formulas) {
    fit <- regress(formula, d, i > 1)
    expect_equal(model.matrix(fit), model.matrix(lm(formula, d, i > 1)))
  }
})

test_that("the model matrix of new rows obeys na.action and subset", {
  d <- transform(mixed_rows(2), many = factor(1:60 %% 9))
  fit <- regress(y ~ x + many, d)
  peer <- lm(y ~ x + many, d)
  new <- d[1:6, ]
  new$many[2] <- new$x[4] <- NA
  for (rule in c(na.omit, na.pass)) {
    for (rows in list(TRUE, c(5, 2, 1), c("3", "4"))) {
      frame <- model.frame(terms(peer), new[rows, ], na.action = rule)
      expect_equal(
        model.matrix(fit, data = new, na.action = rule, subset = rows),
        model.matrix(terms(peer), frame)
      )
    }
  }
})
