test_that("lmtest, car and emmeans give vcovCL() its default for an lm", {
  for (package in c("car", "emmeans", "lmtest", "sandwich")) {
    skip_if_not_installed(package)
  }
  by_id <- function(x, ...) sandwich::vcovCL(x, cluster = ~id)
  expect_in_scripts(
    lmtest::coeftest(fit, vcov = sandwich::vcovCL, cluster = ~id),
    lmtest::coefci(fit, vcov = sandwich::vcovCL, cluster = ~id),
    lmtest::waldtest(fit, . ~ . - g, vcov = !!by_id),
    car::linearHypothesis(fit, "gb = gc", vcov. = !!by_id),
    car::Anova(fit, vcov. = !!by_id),
    car::deltaMethod(fit, "gb / gc", vcov. = !!by_id),
    car::Confint(fit, vcov. = !!by_id),
    coef(car::S(fit, vcov. = !!by_id)),
    summary(emmeans::emmeans(fit, ~g, vcov. = !!by_id)),
    except = c("saved", "aliased", "exclude")
  )
})

test_that("packages built on insight give lm's clustered errors", {
  for (package in c("marginaleffects", "modelsummary", "parameters")) {
    skip_if_not_installed(package)
  }
  skip_if_not_installed("sandwich")
  by_id <- function(x, ...) sandwich::vcovCL(x, cluster = ~id)
  expect_in_scripts(
    modelsummary::modelsummary(fit, "data.frame", vcov = ~id, fmt = 6) |>
      subset(statistic == "std.error", 4, drop = TRUE) |>
      gsub(pattern = "[()]", replacement = "") |>
      as.numeric(),
    marginaleffects::avg_comparisons(fit, vcov = ~id)$std.error,
    marginaleffects::avg_comparisons(fit, vcov = !!by_id)$std.error,
    parameters::model_parameters(
      fit,
      vcov = "CL",
      vcov_args = list(cluster = ~id)
    )[c("SE", "CI_low", "p")],
    parameters::model_parameters(fit, vcov = !!by_id)[c("SE", "CI_low", "p")],
    except = c("saved", "aliased", "exclude", "inside"),
    tolerance = 1e-4
  )
})
