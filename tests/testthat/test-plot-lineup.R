test_that("the lineup has the residuals in one panel, scrambled in the rest", {
  withr::local_seed(1)
  fit <- regress(dist ~ speed, cars)
  calls <- drawn(result <- plot(fit, "lineup"), "plotXY")
  heights <- sapply(calls, function(call) call[[1]]$y %% 1)
  real <- cor(heights, residuals(lm(dist ~ speed, cars))) > 1 - 1e-9
  expect_equal(which(real), result$position)
  expect_equal(apply(heights, 2, sort), matrix(sort(heights[, 1]), 50, 20))
})
