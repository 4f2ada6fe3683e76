# Times robust covariances, tests and intervals beside the peers. The robust
# cases include the fit. Usage: see helpers.R.

source("bench/helpers-fits.R")

equations <- c("x1 = x2", "x3 = 1")
wider <- ~ . + x1:x2 + I(x3^2)

cases <- alist(
  HC1 = c(
    summary(regress(f, d, vcov = "HC1")),
    fixest = summary(fixest::feols(f, d, "hetero", nthreads = bench_threads)),
    estimatr = estimatr::lm_robust(f, d, se_type = "HC1")
  ),
  HC3 = c(
    summary(regress(f, d, vcov = "HC3")),
    estimatr = estimatr::lm_robust(f, d, se_type = "HC3")
  ),
  clustered = c(
    summary(regress(f, d, vcov = ~id)),
    fixest = summary(fixest::feols(f, d, ~id, nthreads = bench_threads)),
    estimatr = estimatr::lm_robust(f, d, clusters = id, se_type = "stata")
  ),
  "Newey-West" = c(
    summary(regress(f, d, vcov = hac(4))),
    fixest = summary(
      fixest::feols(f, d, nthreads = bench_threads),
      vcov = fixest::vcov_NW(time = ~time, lag = 4)
    )
  ),
  "anova_table()" = c(anova_table(fit), lm = anova(peer)),
  "anova_table(), printed" = c(
    printed(anova_table(fit)),
    lm = printed(anova(peer))
  ),
  "anova(fit), printed" = c(printed(anova(fit)), lm = printed(anova(peer))),
  "anova(fit)" = c(anova(fit), lm = anova(peer)),
  "anova(small, large)" = c(anova(small, fit), lm = anova(small_peer, peer)),
  "drop1()" = c(drop1(fit, test = "F"), lm = drop1(peer, test = "F")),
  "add1()" = c(
    add1(fit, wider, test = "F"),
    lm = add1(peer, wider, test = "F")
  ),
  "test_hypothesis()" = c(
    test_hypothesis(fit, equations),
    car = car::linearHypothesis(peer, equations)
  ),
  "test_hypothesis(), printed" = c(
    printed(test_hypothesis(fit, equations)),
    car = printed(car::linearHypothesis(peer, equations))
  ),
  "chow_test()" = c(
    chow_test(fit, ~ time > n / 2),
    lm = anova(peer, lm(update(f, ~ . * I(time > n / 2)), d))
  ),
  "predict() with intervals" = c(
    predict(fit, new, interval = "prediction"),
    lm = predict(peer, new, interval = "prediction"),
    fixest = {
      fixest::getFixest_nthreads() # Marks the package that this needs.
      predict(other, new, interval = "prediction")
    }
  )
)

prepare <- quote({
  small <- update(fit, . ~ . - x1)
  small_peer <- update(peer, . ~ . - x1)
  other <- if (requireNamespace("fixest", quietly = TRUE)) fixest::feols(f, d)
})

bench_fits(cases, list(c(50, 3), c(5e3, 8), c(4e4, 20)), prepare)
targets <- c(HC1 = 5, clustered = 5, HC3 = 10, "predict() with intervals" = 5)
bench_fits(cases[names(targets)], list(c(1e6, 20)), prepare, unname(targets))
bench_case(
  "f_from_r_squared()",
  leastsq = f_from_r_squared(0.5, 30, 2),
  "pf and qf" = c(1 - pf(0.5 / 2 / (0.5 / 27), 2, 27), qf(0.95, 2, 27))
)
bench_report()
