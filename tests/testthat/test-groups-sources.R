test_that("the number of passes does not depend on the number of groups", {
  count_passes <- function(formula, group_count) {
    chunks <- chunks_of(simulate_grouped_rows(240, group_count), 100)
    regress_groups(formula, chunks, ~id)
    attr(chunks, "passes")()
  }
  for (formula in c(y ~ x, y ~ poly(x, 2))) {
    expect_identical(count_passes(formula, 20), count_passes(formula, 2))
  }
})

test_that("a group that is too large to collect is read in batches", {
  skip_if_not_installed("testthat", "3.1.7")
  local_mocked_bindings(max_collected_cells = 100)
  d <- simulate_grouped_rows()
  d$id[d$id > 3] <- d$id[d$id > 3] * 10 + d$t[d$id > 3] %% 2
  fits <- regress_groups(y ~ scale(x), chunks_of(d, 50), ~id, vcov = ~firm)
  expect_group_fits(fits, d, \(rows) regress(y ~ scale(x), rows, vcov = ~firm))
})

test_that("a saved result of batches has no rows", {
  d <- simulate_grouped_rows()
  fits <- regress_groups(y ~ x, chunks_of(d, 50), ~id)
  bytes <- serialize(fits, NULL)
  expect_length(
    grepRaw(writeBin(d$x[1], raw(), endian = "big"), bytes, fixed = TRUE),
    0
  )
  saved <- unserialize(bytes)
  expect_identical(predict(saved, d), predict(fits, d))
  expect_refusal(saved[[1]], "no_rows_kept")
})
