# Level "a" of `g`, the baseline, is one row or one cluster. Each case has a fit
# and sandwich's covariance, which is valid where level "a" is not involved.
build_singleton_cases <- function() {
  skip_if_not_installed("sandwich")
  d <- bridge_data()
  build_case <- function(baseline, vcov, estimate_covariance) {
    d$g <- factor(ifelse(baseline, "a", ifelse(d$k > 2, "b", "c")))
    peer <- lm(y ~ x + g, d)
    list(
      fit = suppressWarnings(regress(y ~ x + g, d, vcov = vcov)),
      peer = peer,
      covariance = suppressWarnings(estimate_covariance(peer))
    )
  }
  list(
    build_case(1:48 == 1, "HC1", \(x) sandwich::vcovHC(x, "HC1")),
    build_case(d$id == 1, ~id, \(x) sandwich::vcovCL(x, d$id))
  )
}

compute_peer_error <- function(case, weights) {
  sqrt(drop(weights %*% case$covariance %*% weights))
}

test_that("lmtest and car give NA only where there is no variance", {
  skip_if_not_installed("car")
  skip_if_not_installed("lmtest")
  for (case in build_singleton_cases()) {
    b <- coef(case$peer)
    t_value <- b[["x"]] / compute_peer_error(case, c(0, 1, 0, 0))
    expect_equal(
      unname(lmtest::coeftest(case$fit)[, 3]),
      c(NA, t_value, NA, NA)
    )
    expect_equal(car::Anova(case$fit)$F, c(t_value^2, NA, NA))
    expect_equal(car::linearHypothesis(case$fit, "gb")$F, c(NA_real_, NA))
    expect_equal(
      car::linearHypothesis(case$fit, "gb = gc")$F[2],
      ((b[["gb"]] - b[["gc"]]) / compute_peer_error(case, c(0, 0, 1, -1)))^2
    )
  }
})

test_that("emmeans gives NA only where there is no variance", {
  skip_if_not_installed("emmeans")
  for (case in build_singleton_cases()) {
    means <- emmeans::emmeans(case$fit, ~g)
    expected <- emmeans::emmeans(case$peer, ~g, vcov. = case$covariance)
    expect_equal(summary(means)$emmean, summary(expected)$emmean)
    expect_equal(summary(means)$SE, c(NA, summary(expected)$SE[2:3]))
    expect_equal(vcov(means)[2:3, 2:3], unname(vcov(expected)[2:3, 2:3]))
    expect_equal(
      summary(pairs(means))$SE,
      c(NA, NA, compute_peer_error(case, c(0, 0, 1, -1)))
    )
  }
})

test_that("marginaleffects gives NA only where there is no variance", {
  skip_if_not_installed("marginaleffects")
  skip_if(getRversion() < "4.4.0", "tcrossprod() is not generic")
  for (case in build_singleton_cases()) {
    expect_same_numbers(
      run_on(quote(marginaleffects::avg_slopes(fit)), case$fit)$std.error,
      c(NA, NA, compute_peer_error(case, c(0, 1, 0, 0))),
      "avg_slopes()",
      tolerance = 1e-3
    )
    new <- data.frame(x = 5, g = c("a", "b"))
    expect_same_numbers(
      suppressMessages(marginaleffects::predictions(case$fit, new))$std.error,
      c(NA, compute_peer_error(case, c(1, 5, 1, 0))),
      "predictions()",
      tolerance = 1e-3
    )
  }
})

test_that("an aliased column does not change the other results", {
  skip_if_not_installed("car")
  skip_if_not_installed("emmeans")
  d <- transform(bridge_data(), g = factor(pmin(id, 3)))
  full_rank <- regress(y ~ z + x + g, d, vcov = ~id)
  aliased <- regress(y ~ z + twice + x + g, d, vcov = ~id)
  calls <- alist(
    summary(emmeans::emmeans(fit, ~g)),
    car::linearHypothesis(fit, "x", singular.ok = TRUE)
  )
  for (call in calls) {
    expect_same_numbers(
      run_on(call, aliased),
      run_on(call, full_rank),
      deparse1(call)
    )
  }
})
