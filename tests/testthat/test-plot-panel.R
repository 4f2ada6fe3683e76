test_that("a new plot needs only a function and a line in get_plot_kinds()", {
  build_size_panel <- function(view) {
    size <- abs(view$residuals)
    new_panel(
      view,
      view$fitted,
      size,
      xlab = "Fitted",
      ylab = "Size of residual"
    )
  }
  fit <- regress(dist ~ speed, cars)
  view <- new_view(fit, list(main = "Mine"))
  draw <- function() draw_panels(list(build_size_panel(view)), view, list())
  expect_equal(record_points(draw())$y, unname(abs(residuals(fit))))
  expect_equal(record_titles(draw()), c("Mine", "Fitted", "Size of residual"))
})
