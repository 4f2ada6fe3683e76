test_that("a band is broken where it has no limits", {
  piece <- list(conf_low = c(0, 0, NA, 0, 0), conf_high = rep(1, 5))
  draw <- function() {
    open_panel(1:5, 0:1)
    draw_band(1:5, piece, "red")
  }
  edges <- lapply(drawn(draw(), "polygon"), `[[`, 1)
  expect_equal(edges, list(c(1, 2, 2, 1), c(4, 5, 5, 4)))
})

test_that("lines and legend take the colours that the user gave the groups", {
  skip_if_not_installed("MASS")
  d <- MASS::whiteside
  fit <- regress(Gas ~ Temp * Insul, d)
  get_line_colors <- function(col) {
    calls <- drawn(plot(fit, "fit", col = col), "plotXY")
    unique(unlist(lapply(Filter(function(x) x[[2]] == "l", calls), `[[`, 5)))
  }
  own <- c("red", "purple")
  expect_identical(intersect(get_line_colors(own[d$Insul]), own), own)
  expect_length(intersect(get_line_colors(rep(own, 28)), own), 0)
  expect_silent(capture_plot(
    fit,
    "fit",
    col = d$Insul,
    pch = as.integer(d$Insul)
  ))
})
