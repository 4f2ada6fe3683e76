test_that("the autocorrelations are acf()'s, in time order", {
  withr::local_pdf(NULL)
  lake <- data.frame(level = c(LakeHuron), year = 1875:1972)
  expected <- acf(residuals(lm(level ~ year, lake)), plot = FALSE)$acf[-1]
  expect_equal(plot(regress(level ~ year, lake), "autocorrelation")$y, expected)
  shuffled <- lake[order(lake$level), ]
  fit <- regress(level ~ year, shuffled, time = ~year)
  expect_equal(plot(fit, "autocorrelation")$y, expected)
  expect_equal(plot(fit, "order")$x, shuffled$year)
})

test_that("a panel's autocorrelations cross neither units nor gaps", {
  withr::local_pdf(NULL)
  d <- simulate_panel(1)
  fit <- regress_panel(y ~ x, d)
  e <- residuals(fit)
  expected <- sapply(1:14, \(k) sum(e * look_back(e, d, k), na.rm = TRUE))
  expect_equal(plot(fit, "autocorrelation")$y, expected / sum(e^2))
})
