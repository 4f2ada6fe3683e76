# Runs every timing script, each in a fresh R, and times loading the package.
# Usage: Rscript bench/all.R [--rounds=5] [text ...]

rscript <- file.path(R.home("bin"), "Rscript")
others <- Sys.glob(file.path("bench", c("all.R", "helpers*.R", "accuracy.R")))
others <- c(others, "bench/cluster-test-size.R")
for (script in setdiff(Sys.glob("bench/*.R"), others)) {
  cat("\n##", script, "\n\n")
  system2(rscript, shQuote(c(script, commandArgs(trailingOnly = TRUE))))
}

loading <- "cat(system.time(library(leastsq))[['elapsed']])"
seconds <- replicate(5, system2(rscript, c("-e", shQuote(loading)), TRUE))
cat("\nlibrary(leastsq):", 1000 * median(as.numeric(seconds)), "ms\n")
