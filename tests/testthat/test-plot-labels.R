test_that("only unusual rows are labelled, unless a number is asked for", {
  fit <- regress(stack.loss ~ ., stackloss)
  size <- sort(-abs(rstudent(lm(stack.loss ~ ., stackloss))))
  expect_equal(record_labels(plot(fit, 1)), names(which(size < -2)))
  expect_equal(record_labels(plot(fit, 2, id.n = 4)), names(size)[1:4])
  expect_null(record_labels(plot(fit, 1, id.n = 0)))
  expect_equal(record_labels(plot(fit, 4, id.n = 1, labels.id = letters)), "u")
})
