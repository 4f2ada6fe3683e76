test_that("ticks are R's own, whichever way an axis runs", {
  fit <- regress(dist ~ speed, cars)
  for (ylim in list(c(-40, 40), c(40, -40))) {
    axes <- drawn(plot(fit, 1, xlim = c(0, 80), ylim = ylim), "axis")
    expect_equal(axes[[1]][[2]], seq(0, 80, 20))
    expect_setequal(axes[[2]][[2]], seq(-40, 40, 20))
  }
})

test_that("row numbers get no ticks between them", {
  axes <- drawn(plot(regress(dist ~ speed, cars[1:3, ]), "order"), "axis")
  expect_equal(axes[[1]][[2]], 1:3)
})
