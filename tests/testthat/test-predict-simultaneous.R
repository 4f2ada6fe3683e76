get_multipliers <- function(fit, new, ...) {
  result <- predict(fit, new, se.fit = TRUE, interval = "confidence", ...)
  unname((result$fit[, "upr"] - result$fit[, "fit"]) / result$se.fit)
}

test_that("Bonferroni's intervals are lm's at the level 1 - alpha / g", {
  fit <- regress(mpg ~ wt + hp, mtcars)
  peer <- lm(mpg ~ wt + hp, mtcars)
  expect_equal(
    unname(confint(fit, c("wt", "hp", "hp"), 0.9, adjust = "bonferroni")),
    unname(confint(peer, c("wt", "hp", "hp"), 0.95))
  )
  new <- data.frame(wt = c(2, 3, NA, 4, 3), hp = c(100, 120, 100, 200, 150))
  for (interval in c("confidence", "prediction")) {
    expect_equal(
      unname(predict(fit, new, interval = interval, adjust = "bonferroni")),
      unname(predict(peer, new, interval = interval, level = 1 - 0.05 / 4))
    )
  }
  expect_output(print(confint(fit, adjust = "bonferroni")), "Bonferroni")
})

test_that("Scheffe's intervals are the extent of the confidence ellipse", {
  fit <- regress(mpg ~ wt + hp + I(2 * hp), mtcars)
  limit <- confint(fit, 2:4, adjust = "scheffe")["wt", 2]
  # The best hp for that wt lies on the boundary of the joint region.
  boundary <- lm(mpg ~ hp + offset(limit * wt), mtcars)
  peer <- lm(mpg ~ wt + hp, mtcars)
  statistic <- (deviance(boundary) - deviance(peer)) / 2 / sigma(peer)^2
  expect_equal(pf(statistic, 2, 29), 0.95)
})

test_that("the multipliers are the textbook's", {
  fit <- regress(dist ~ speed, cars[1:25, ])
  new <- data.frame(speed = c(5, 9, 12))
  # Kutner et al., section 4.2, has W = 2.258 for 23 degrees of freedom.
  for (adjust in c("working-hotelling", "scheffe")) {
    multipliers <- get_multipliers(fit, new, level = 0.9, adjust = adjust)
    expect_equal(round(multipliers, 3), rep(2.258, 3))
  }
  joint <- predict(fit, new, interval = "prediction", adjust = "scheffe")
  single <- predict(lm(dist ~ speed, cars[1:25, ]), new, interval = "pred")
  expect_equal(
    unname((joint[, 3] - joint[, 1]) / (single[, 3] - single[, 1])),
    rep(sqrt(3 * qf(0.95, 3, 23)) / qt(0.975, 23), 3)
  )
  known <- get_multipliers(fit, new, scale = 10, adjust = "scheffe")
  expect_equal(known[1], sqrt(qchisq(0.95, 2)))
})

test_that("restrictions and clusters change the multiplier", {
  new <- mtcars[1, ]
  fit <- regress(mpg ~ wt + hp, mtcars, restrict = "hp = 0")
  expected <- sqrt(2 * qf(0.95, 2, 30))
  expect_equal(get_multipliers(fit, new, adjust = "scheffe"), expected)
  fit <- regress(mpg ~ wt + hp, mtcars, vcov = ~carb)
  expected <- sqrt(3 * qf(0.95, 3, 3) * 5 / 3)
  expect_equal(get_multipliers(fit, new, adjust = "scheffe"), expected)
  fit <- regress(mpg ~ wt + hp, mtcars, vcov = ~gear)
  expect_error(confint(fit, adjust = "scheffe"), "few clusters")
})

test_that("an adjustment that does not apply is refused", {
  fit <- regress(dist ~ speed, cars)
  expect_error(predict(fit, adjust = "scheffe"), "interval = \"confidence\"")
  expect_error(
    predict(fit, interval = "prediction", adjust = "working-hotelling"),
    "mean response"
  )
  expect_error(predict(fit, type = "terms", adjust = "scheffe"), "`type`")
  expect_error(confint(fit, adjust = "holm"), "`adjust`")
})
