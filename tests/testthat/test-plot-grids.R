test_that("a grid's cells fill its panel", {
  withr::local_pdf(NULL)
  do.call(open_panel, new_grid_panel(NULL, c(4, 5), value = NULL)$frame)
  expect_equal(par("usr"), c(-0.01, 5.01, -4.01, 0.01))
})
