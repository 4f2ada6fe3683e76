test_that("a clustered joint test of means is Hotelling's one-sample test", {
  withr::local_seed(1)
  responses <- matrix(rnorm(36, 0.4), 12)
  expected <- anova(lm(responses ~ 1), test = "Hotelling-Lawley")$`Pr(>F)`[1]
  d <- data.frame(y = c(responses), id = 1:12, item = gl(3, 12))
  fit <- regress(y ~ 0 + item, d, vcov = ~id)
  # Removes the factor (n - 1) / (n - k) of the clustered covariance.
  statistic <- test_hypothesis(fit, "item")$statistic[[1]] * 35 / 33
  expect_equal(compute_f_p_value(statistic, 3, fit), expected)
})

test_that("every clustered F test uses Hotelling's distribution", {
  withr::local_seed(2)
  d <- data.frame(y = rnorm(240), id = rep(1:10, each = 24), g = gl(4, 1, 240))
  small <- regress(y ~ 1, d, vcov = ~id)
  fit <- regress(y ~ g, d, vcov = ~id)
  test <- test_hypothesis(fit, "g")
  expect_equal(test$parameter, c(df1 = 3, df2 = 9))
  expected <- pf(test$statistic[[1]] * 7 / 9, 3, 7, lower.tail = FALSE)
  p_values <- c(
    test$p.value,
    anova(fit)$`Pr(>F)`[1],
    anova(small, fit)$`Pr(>F)`[2],
    anova_table(fit)$p_value[1],
    drop1(fit)$`Pr(>F)`[2],
    add1(small, ~ . + g)$`Pr(>F)`[2],
    chow_test(small, ~g)$p.value,
    glance.leastsq(fit)$p.value
  )
  expect_equal(unname(p_values), rep(expected, 8))
  expect_equal(test$critical_value, qf(0.95, 3, 7) * 9 / 7)
  expect_output(print(summary(fit)), paste("p-value", format_p(expected)))
  outputs <- list(test, summary(fit), anova(fit), anova_table(fit), drop1(fit))
  for (output in outputs) {
    expect_output(print(output), "Hotelling's")
  }
  withr::local_pdf(NULL)
  curve <- plot(test)
  expect_equal(curve$y, 7 / 9 * df(curve$x * 7 / 9, 3, 7))
  expect_equal(min(curve$x[curve$reject]), test$critical_value)
})

test_that("clustered joint tests reject about 5% of true hypotheses", {
  withr::local_seed(3)
  simulate_size <- function(restriction_count, cluster_count) {
    id <- rep(seq_len(cluster_count), each = 20)
    p_values <- replicate(300, {
      x <- matrix(rnorm(length(id) * restriction_count), length(id))
      y <- rnorm(cluster_count)[id] + rnorm(length(id))
      anova_table(regress(y ~ x, vcov = ~id))$p_value[1]
    })
    mean(p_values < 0.05)
  }
  expect_lt(abs(simulate_size(20, 50) - 0.05), 0.03)
  expect_lt(abs(simulate_size(8, 10) - 0.05), 0.03)
})
