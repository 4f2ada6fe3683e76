# Times lags in a shuffled panel and hac() beside the peers.
# Usage: see helpers.R.

source("bench/helpers.R")

simulate_shuffled_panel <- function(row_count, period_count) {
  data <- simulate_rows(row_count, 1)
  data$id <- rep(seq_len(row_count / period_count), each = period_count)
  data$year <- rep_len(seq_len(period_count), row_count)
  `rownames<-`(data[sample(row_count), ], NULL)
}

for (period_count in c(10, 100)) {
  bench_case(
    sprintf("four lags, 1000000 shuffled rows, %d periods", period_count),
    leastsq = regress(y ~ lag(x1, 1:4), data, time = ~year, panel = ~id),
    fixest = fixest::feols(
      y ~ l(x1, 1:4),
      data,
      vcov = "iid",
      panel.id = ~ id + year,
      notes = FALSE,
      nthreads = bench_threads
    ),
    setup = data <- simulate_shuffled_panel(1e6, period_count),
    target = 5
  )
}

for (type in c("newey-west", "driscoll-kraay")) {
  bench_case(
    sprintf("%s, 1000000 shuffled rows, 100 periods", type),
    leastsq = regress(
      y ~ x1,
      data,
      vcov = hac(4, type),
      time = ~year,
      panel = ~id
    ),
    fixest = fixest::feols(
      y ~ x1,
      data,
      vcov = if (type == "newey-west") {
        fixest::vcov_NW("id", "year", lag = 4)
      } else {
        fixest::vcov_DK("year", lag = 4)
      },
      nthreads = bench_threads
    ),
    setup = data <- simulate_shuffled_panel(1e6, 100)
  )
}

bench_report()
