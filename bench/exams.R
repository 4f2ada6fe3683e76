# Fits from summary statistics, simultaneous intervals, inverse prediction and
# smearing, beside their peers. Usage: see helpers.R.

source("bench/helpers-fits.R")

for (p in c(2, 20, 100)) {
  bench_case(
    sprintf("fit from correlations, %d predictors", p),
    setup = {
      r <- cor(simulate_rows(500, p))
      f <- reformulate(colnames(r)[-1], "y")
    },
    leastsq = summary(regress(f, as_summary_data(500, correlations = r))),
    psych = psych::lmCor(f, data = r, n.obs = 500, plot = FALSE),
    # Rows with exactly these correlations.
    lm = {
      rows <- MASS::mvrnorm(500, numeric(p + 1), r, empirical = TRUE)
      summary(lm(f, as.data.frame(rows)))
    }
  )
}

cases <- alist(
  "confint(adjust =)" = c(
    confint(fit, adjust = "bonferroni"),
    lm = confint(peer, level = 1 - 0.05 / length(coef(peer)))
  ),
  "Working-Hotelling band" = c(
    predict(fit, new, interval = "confidence", adjust = "working-hotelling"),
    investr = investr::predFit(
      peer,
      new,
      interval = "confidence",
      adjust = "Scheffe",
      k = n
    ),
    lm = {
      band <- predict(peer, new, se.fit = TRUE)
      multiplier <- sqrt(peer$rank * qf(0.95, peer$rank, band$df))
      band$fit + outer(band$se.fit, c(0, -1, 1) * multiplier)
    }
  ),
  "smearing" = c(
    predict(logged, new, back_transform = "smearing"),
    lm = exp(predict(logged_peer, new)) * mean(exp(residuals(logged_peer)))
  )
)

setup <- quote({
  options(leastsq.extrapolation = FALSE)
  d$positive <- exp(d$y)
  logged <- regress(update(f, log(positive) ~ .), d)
  logged_peer <- lm(update(f, log(positive) ~ .), d)
})
bench_fits(cases, list(c(50, 3), c(1e4, 10), c(3e5, 20)), setup)

cases <- alist(
  "predict_inverse()" = c(
    predict_inverse(fit, 0.5),
    investr = investr::calibrate(peer, 0.5),
    chemCal = chemCal::inverse.predict(peer, 0.5)
  )
)
bench_fits(cases, list(c(50, 1), c(1e4, 1), c(3e5, 1)))
bench_report()
