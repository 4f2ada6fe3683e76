# How often each clustered test rejects a true hypothesis at the 5% level. The
# lesson on testing has the table. Usage: Rscript bench/cluster-test-size.R

source("bench/helpers.R")
source("tests/testthat/helper-cluster-size.R")

designs <- expand.grid(
  clusters = c(6L, 10L, 20L, 50L),
  predictor = c("continuous", "treatment"),
  stringsAsFactors = FALSE
)
set.seed(1)
rates <- mapply(
  simulate_rejection_rates,
  designs$clusters,
  designs$predictor,
  2000L
)
print_markdown(cbind(designs[2:1], round(100 * t(rates), 1L)))
