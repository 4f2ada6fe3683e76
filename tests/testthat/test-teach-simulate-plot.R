test_that("a simulation's plots span its estimates, and restore par()", {
  set.seed(7)
  simulation <- simulate_estimates(y ~ x, 1:2, n = c(20, 80), rival = TRUE)
  withr::local_pdf(NULL)
  before <- par("mfrow", "mar")
  expect_identical(plot(simulation, "intervals"), simulation)
  expect_identical(par("mfrow", "mar"), before)
  plot(simulation)
  slopes <- draws_of(simulation, "x", "rival")$estimate
  expect_true(all(findInterval(slopes, par("usr")[1:2]) == 1))
  for (terms in list("z", character())) {
    expect_error(plot(simulation, terms = terms), "`terms`")
  }
})
