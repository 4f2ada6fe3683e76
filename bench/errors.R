# Times the tests and corrections for errors in time order beside the peers.
# Usage: see helpers.R.

source("bench/helpers.R")

simulate_series <- function(row_count) {
  data <- simulate_rows(row_count, 5)
  data$y <- data$y + c(stats::filter(rnorm(row_count), 0.8, "recursive"))
  data$t <- seq_len(row_count)
  data
}
model <- y ~ x1 + x2 + x3 + x4 + x5

bench_case(
  "Prais-Winsten, 100000 x 5",
  leastsq = correct_autocorrelation(regress(model, data, time = ~t)),
  prais = suppressMessages(prais::prais_winsten(model, data, index = "t")),
  setup = data <- simulate_series(1e5),
  target = 10
)

for (row_count in c(50, 1e5)) {
  bench_case(
    sprintf("correct_variance(), %.0f x 5", row_count),
    leastsq = correct_variance(regress(model, data)),
    lm = {
      data$log_square <- log(residuals(lm(model, data))^2)
      data$log_variance <- fitted(lm(update(model, log_square ~ .), data))
      lm(model, data, weights = exp(-log_variance))
    },
    setup = data <- simulate_series(row_count)
  )
}

bench_case(
  "Breusch-Godfrey, 4 lags, 100000 x 5",
  leastsq = test_autocorrelation(regress(model, data), 4),
  lmtest = lmtest::bgtest(model, 4, data = data),
  setup = data <- simulate_series(1e5),
  target = 10
)

for (row_count in c(50, 1e5)) {
  bench_case(
    sprintf("Durbin-Watson, %.0f x 5", row_count),
    leastsq = test_autocorrelation(fit, method = "durbin-watson"),
    lmtest = lmtest::dwtest(peer),
    setup = {
      data <- simulate_series(row_count)
      fit <- regress(model, data)
      peer <- lm(model, data)
    }
  )
}

bench_case(
  "sup-F, 10000 x 5",
  leastsq = chow_test(regress(model, data)),
  strucchange = strucchange::sctest(strucchange::Fstats(model, data = data)),
  setup = data <- simulate_series(1e4),
  target = 100
)

bench_report()
