test_that("a saved fit takes no variable for a column that it did not keep", {
  fit_to <- function(rows) regress(mpg ~ wt, rows)
  fit <- unserialize(serialize(fit_to(mtcars), NULL))
  am <- rep(0:1, 16)
  expect_error(chow_test(fit, ~am), class = "leastsq_error_data_gone")
  rlang::local_bindings(hp = seq_len(32), .env = globalenv())
  expect_error(add1(fit, ~ . + hp), class = "leastsq_error_data_gone")
  limit <- 3
  peer <- anova(lm(mpg ~ wt, mtcars), lm(mpg ~ wt * I(wt > 3), mtcars))
  expect_equal(chow_test(fit, ~ wt > limit)$statistic[[1]], peer$F[2])
  expect_equal(chow_test(fit, mtcars$wt > 3)$statistic[[1]], peer$F[2])
})

test_that("a blank group label is missing, which matters only in used rows", {
  d <- mtcars
  d$id <- replace(letters[d$gear], 1:2, "")
  fit <- regress(mpg ~ wt, d)
  class <- "leastsq_error_missing_values"
  expect_error(regress(mpg ~ wt, d, vcov = ~id), class = class)
  expect_error(chow_test(fit, ~id), class = class)
  expect_error(cross_validate(fit, "loo", ~id), class = class)
  expect_error(test_variance(fit, "brown-forsythe", ~id), class = class)

  d$w <- rep(0:1, c(2, 30))
  used <- d[-(1:2), ]
  peer <- lm(mpg ~ wt, used)
  expect_equal(
    chow_test(regress(mpg ~ wt, d, weights = w), ~id)$statistic[[1]],
    anova(peer, lm(mpg ~ wt * id, used))$F[2]
  )
  skip_if_not_installed("sandwich")
  expect_equal(
    vcov(regress(mpg ~ wt, d, weights = w, vcov = ~id)),
    sandwich::vcovCL(peer, used$id)
  )
})
