test_that("robust errors are not passed off as classical ones", {
  d <- transform(twelve_rows(), w = rep(c(1, 1, 0), 4))
  work <- show_work(regress(y ~ x, d, weights = w, vcov = "HC1"))
  expect_match(printed_text(work), "sandwich.* x 0.1237596")
  expect_false("se(b1)" %in% rownames(evaluate_steps(work)))
})
