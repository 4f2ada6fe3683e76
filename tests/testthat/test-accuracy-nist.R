test_that("NIST's linear sets have 13 digits in every estimate and error", {
  sets <- nist_sets("nist-linear")
  expect_length(sets, 11)
  for_each_width(function(width) {
    for (name in names(sets)) {
      set <- sets[[name]]
      table <- coef(summary(regress(set$formula, set$data)))
      b <- correct_digits(table[, "Estimate"], set$certified$estimate)
      se <- correct_digits(table[, "Std. Error"], set$certified$std_error)
      label <- paste(name, "at width", width)
      expect_gte(b, 13, paste("Estimates of", label))
      expect_gte(se, 13, paste("Standard errors of", label))
    }
  })
})

test_that("NIST's linear sets have 13 digits in s and R-squared", {
  for (set in nist_sets("nist-linear")) {
    result <- summary(regress(set$formula, set$data))
    expect_gte(correct_digits(result$sigma, set$certified$sigma), 13)
    expect_gte(correct_digits(result$r.squared, set$certified$r_squared), 13)
  }
})

test_that("regress_fit() has 13 digits where doubles hold NIST's columns", {
  sets <- nist_sets("nist-linear")
  for (set in sets[names(sets) != "Filip"]) {
    fit <- regress_fit(model.matrix(set$formula, set$data), set$data$y)
    expect_gte(correct_digits(fit$coefficients, set$certified$estimate), 13)
    expect_gte(correct_digits(fit$std_errors, set$certified$std_error), 13)
  }
})

test_that("NIST's ANOVA sets have the digits that doubles allow, up to 13", {
  sets <- nist_sets("nist-anova")
  expect_length(sets, 11)
  limits <- read.csv(test_path("fixtures/nist-anova/limits.csv"), row.names = 1)
  needed <- function(limit) if (limit >= 13) 13 else limit - 0.5
  for_each_width(function(width) {
    for (name in names(sets)) {
      set <- sets[[name]]
      result <- summary(regress(set$formula, set$data))
      f <- correct_digits(result$fstatistic[[1]], set$certified$f_statistic)
      s <- correct_digits(result$sigma, set$certified$sigma)
      label <- paste(name, "at width", width)
      expect_gte(f, needed(limits[name, "exact_f"]), paste("F of", label))
      expect_gte(s, needed(limits[name, "exact_sigma"]), paste("s of", label))
    }
  })
})
