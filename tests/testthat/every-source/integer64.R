# 12 IDs, numbered by `key`. The first 120 rows have only the 4 small ones, and
# the other 8 are one double.
make_id_rows <- function(d) {
  rows <- d[c("y", "x")]
  rows$key <- c(rep(1:4, 30), rep(1:12, 10))
  ids <- c("-1", "-2", "7", "100000", paste0("10000000000000000", 11:18))
  rows$id <- bit64::as.integer64(ids)[rows$key]
  rows
}

test_that("64-bit IDs stay distinct as levels and clusters", {
  skip_if_not_installed("bit64")
  rows <- make_id_rows(d)
  table <- put(rows)
  peer <- lm(y ~ x + factor(key), rows)
  for (formula in c(y ~ x + factor(id), y ~ x + as.character(id))) {
    fit <- regress(formula, table)
    expect_named(coef(fit), names(coef(regress(formula, rows))))
    expect_equal(predict(fit, rows), fitted(peer))
    expect_equal(predict(fit, rows[1:4, ]), fitted(peer)[1:4])
  }
  for (vcov in c(~id, ~ factor(id), ~ as.character(id))) {
    expect_same_fit(
      regress(y ~ x, table, vcov = vcov),
      regress(y ~ x, rows, vcov = ~key)
    )
  }
})

test_that("64-bit IDs are compared exactly", {
  skip_if_not_installed("bit64")
  rows <- make_id_rows(d)
  table <- put(rows)
  one <- bit64::as.integer64("1000000000000000013")
  some <- bit64::as.integer64(c("100000", "1000000000000000012"))
  cases <- list(
    alist(id == one, key == 7),
    alist(id == bit64::as.integer64("1000000000000000013"), key == 7),
    alist(id == "1000000000000000013", key == 7),
    alist(id == "100000", key == 4),
    alist(id != 7, key != 3),
    alist(id > one, key > 7),
    alist(id %in% some, key %in% c(4, 6)),
    alist(id %% 10 == 7 & id - one > 0, key == 11),
    alist(id %/% 5 == one %/% 5, key %in% 5:8)
  )
  for (case in cases) {
    expect_same_fit(
      eval(bquote(regress(y ~ x, table, .(case[[1]])))),
      eval(bquote(lm(y ~ x, rows, .(case[[2]]))))
    )
  }
  expect_equal(
    unname(coef(regress(y ~ I(id == one) + I(id %in% some), table))),
    unname(coef(lm(y ~ I(key == 7) + I(key %in% c(4, 6)), rows)))
  )
  expect_refusal(regress(y ~ x, table, id == 1e18 + 13), "inexact_integer")
})

test_that("64-bit measurements are numbers, if doubles separate them", {
  skip_if_not_installed("bit64")
  rows <- d[c("y", "x")]
  origin <- bit64::as.integer64(2^60)
  # The first 120 rows span too little for doubles, but all the rows do not.
  rows$offset <- c(1:120, 1:120 * 2^30) * 2^10
  rows$time <- origin + bit64::as.integer64(rows$offset)
  rows$id <- origin + 1:240
  rows$time[c(1, 200)] <- rows$offset[c(1, 200)] <- NA
  table <- put(rows)
  expect_equal(
    coef(regress(y ~ time, table))[[2]] * 1e14,
    coef(lm(y ~ offset, rows))[[2]] * 1e14
  )
  expect_refusal(regress(y ~ id, table), "column_type", "`id`")
})

test_that("IDs of 16 digits stay distinct, although they are below 2^53", {
  skip_if_not_installed("bit64")
  rows <- d[c("y", "firm")]
  rows$id <- bit64::as.integer64(1e15) + rows$firm
  breaks <- 1e15 + c(0, 9, 25)
  for (table in list(rows, put(rows))) {
    expect_equal(
      unname(coef(regress(y ~ factor(id), table))),
      unname(coef(lm(y ~ factor(firm), rows)))
    )
    expect_equal(
      unname(coef(regress(y ~ cut(id, breaks, c("a", "b")), table))),
      unname(coef(lm(y ~ I(firm > 9), rows)))
    )
  }
})
