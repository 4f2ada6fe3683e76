skip_if_not_installed("clubSandwich")
data <- make_clustered_data(14L, seed = 2L)
formula <- y ~ x * d + g
fit <- regress(formula, data, vcov = cluster_by(~id, "CR2"))
model <- lm(formula, data)
identity_matrix <- diag(6L)
run_htz <- function(left) compute_htz_test(model, data$id, left)
get_htz_p <- function(indices) run_htz(identity_matrix[indices, ])$p_val
get_contrast_df <- function(rows) {
  unname(apply(rows, 1L, \(left) run_htz(left)$df_denom))
}
coefficient_df <- get_contrast_df(identity_matrix)

test_that("contrasts and joint tests equal clubSandwich's HTZ", {
  test <- test_hypothesis(fit, "x + 2 * x:d = 0")
  expected <- run_htz(c(0, 1, 0, 0, 0, 2))
  expect_equal(unname(test$parameter), expected$df_denom)
  expect_equal(test$p.value, expected$p_val)
  expect_equal(test_hypothesis(fit, c("g", "x:d"))$p.value, get_htz_p(4:6))
  expect_equal(anova_table(fit)$p_value[1L], get_htz_p(2:6))
  expect_equal(drop1(fit)$`Pr(>F)`[-1L], c(get_htz_p(4:5), get_htz_p(6L)))
  expect_equal(anova(fit)["x:d", "Pr(>F)"], get_htz_p(6L))
  for (type in 2:3) {
    p_values <- anova(fit, type = type)[c("g", "x:d"), "Pr(>F)"]
    expect_equal(p_values, c(get_htz_p(4:5), get_htz_p(6L)))
  }
  expect_equal(tabulate_coefficients(fit)$p_value, vapply(1:6, get_htz_p, 1))
  smaller <- update(fit, . ~ . - g)
  expect_equal(anova(smaller, fit)$`Pr(>F)`[2L], get_htz_p(4:5))
  expect_equal(add1(smaller, "g")$`Pr(>F)`[2L], get_htz_p(4:5))
  chow <- chow_test(update(fit, y ~ x), ~ g == "a")
  larger <- lm(y ~ x * I(g == "a"), data)
  expected <- compute_htz_test(larger, data$id, diag(4L)[3:4, ])
  expect_equal(chow$p.value, expected$p_val)
})

test_that("joint tests equal HTZ with more columns than clusters", {
  data <- make_clustered_data(6L, seed = 6L)
  formula <- y ~ x + z + w + k + g
  fit <- regress(formula, data, vcov = cluster_by(~id, "CR2"))
  expected <- compute_htz_test(lm(formula, data), data$id, diag(7L)[2:3, ])
  expect_equal(test_hypothesis(fit, c("x", "z"))$p.value, expected$p_val)
  expect_output(print(summary(fit)), "more clusters than slopes")
})

test_that("a deferred overall test is computed on request", {
  deferred <- fit
  deferred$covariance$overall_df <- NA_real_
  expect_equal(summary(deferred)$fstatistic, summary(fit)$fstatistic)
})

test_that("each interval has its own degrees of freedom", {
  margins <- qt(0.95, coefficient_df) * fit$std_errors
  expect_equal(confint(fit, level = 0.9)[, 2L], coef(fit) + margins)
  limits <- confint(fit, 2:3, adjust = "bonferroni")
  margins <- (qt(1 - 0.05 / 4, coefficient_df) * fit$std_errors)[2:3]
  expect_equal(limits[, 2L], coef(fit)[2:3] + margins)
  expect_error(confint(fit, adjust = "scheffe"), "bonferroni")
  slopes <- conditional_slopes(fit, "x", at = list(d = 1))
  expect_equal(slopes$df, get_contrast_df(rbind(c(0, 1, 0, 0, 0, 1))))
  centered_fit <- update(fit, y ~ centered(x) * d + g)
  expect_equal(sort(raw_scale(centered_fit)$df), sort(coefficient_df))
})

test_that("each prediction has its own degrees of freedom", {
  new <- data[1:3, ]
  df <- get_contrast_df(model.matrix(model)[1:3, ])
  result <- predict(fit, new, se.fit = TRUE, interval = "confidence")
  expect_equal(result$df, df)
  margins <- qt(0.975, df) * result$se.fit
  expect_equal(result$fit[, "upr"], result$fit[, "fit"] + margins)
  single <- predict(fit, new[2L, ], interval = "confidence")
  expect_equal(c(single), unname(result$fit[2L, ]))
  variances <- result$se.fit^2 + sigma(fit)^2
  total_df <- variances^2 / (result$se.fit^4 / df + sigma(fit)^4 / 13)
  limits <- predict(fit, new, interval = "prediction")
  margins <- qt(0.975, total_df) * sqrt(variances)
  expect_equal(limits[, "upr"], limits[, "fit"] + margins)
  parts <- predict(fit, new, type = "terms", interval = "confidence")
  margins <- qt(0.975, coefficient_df[2L]) * parts$se.fit[, "x"]
  expect_equal(parts$upr[, "x"], parts$fit[, "x"] + margins)
  new$x[2L] <- NA
  limits <- predict(fit, new, interval = "confidence")
  expect_equal(unname(is.na(limits[, "upr"])), c(FALSE, TRUE, FALSE))
  expect_equal(nrow(predict(fit, new[0L, ], interval = "confidence")), 0L)
})

test_that("inverse prediction uses the degrees of freedom at its estimate", {
  line <- update(fit, y ~ x)
  inverse <- predict_inverse(line, c(1, 2), mean_of = Inf)
  df <- predict(line, data.frame(x = inverse$estimate), se.fit = TRUE)$df
  limit <- predict(line, data.frame(x = inverse$conf_high), se.fit = TRUE)
  expect_equal(unname(limit$fit - qt(0.975, df) * limit$se.fit), c(1, 2))
})

test_that("the summary and the working show the degrees of freedom", {
  fit <- regress(
    uptake ~ Type + log(conc),
    CO2,
    vcov = cluster_by(~Plant, "CR2")
  )
  expect_snapshot(summary(fit))
  work <- show_work(fit, CO2[1L, ], interval = "confidence")
  expect_output(print(work), "t(0.975; 11)", fixed = TRUE)
  expect_output(print(work), "t(0.975; 10)", fixed = TRUE)
  for (method in c("wald", "wild")) {
    test <- test_hypothesis(fit, c("Type", "log(conc)"), method = method)
    expect_output(print(show_work(test)), "Reject H0 if F")
  }
})

test_that("other packages get the degrees of freedom", {
  p_values <- unname(coef(summary(fit))[, 4L])
  skip_if_not_installed("broom")
  expect_equal(broom::tidy(fit)$df, coefficient_df)
  expect_equal(unname(broom::glance(fit)$p.value), get_htz_p(2:6))
  skip_if_not_installed("lmtest")
  expect_equal(unname(lmtest::coeftest(fit)[, 4L]), p_values)
  expect_equal(lmtest::coefci(fit), confint(fit))
  skip_if_not_installed("car")
  table <- car::linearHypothesis(fit, c("gb", "gc"))
  expect_equal(table$`Pr(>F)`[2L], get_htz_p(4:5))
  expect_equal(car::Anova(fit)$`Pr(>F)`, anova(fit, type = 2)$`Pr(>F)`)
  skip_if_not_installed("emmeans")
  contrasts <- summary(pairs(emmeans::emmeans(fit, "g")))
  expect_equal(contrasts$df[1:2], coefficient_df[4:5])
  skip_if_not_installed("parameters")
  # Before 1.0, insight knows no model class that is not on its own list.
  skip_if_not_installed("insight", "1.0.0")
  table <- parameters::model_parameters(fit)
  expect_equal(table$p, p_values)
  expect_equal(table$CI_low, unname(confint(fit)[, 1L]))
})

test_that("every function takes CR2 where it takes CR1", {
  skip_if_not_installed("insight", "1.0.0")
  fit <- fits_of_new_kinds()$few_clusters
  get_errors <- function(fit) {
    new <- data.frame(hour = 1:2, wool = "A")
    unlist(get_fields(
      sweep_saved_fit(fit, list_saved_sweep_calls(), new),
      "error"
    ))
  }
  expect_equal(get_errors(fit), get_errors(update(fit, vcov = ~ I(hour %/% 4))))
})
