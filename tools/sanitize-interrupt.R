# Interrupts fits while their threads are at work; run by sanitize.sh.

library(leastsq)
options(leastsq.threads = 4)
Sys.unsetenv("LD_PRELOAD")

set.seed(1)
d <- as.data.frame(matrix(rnorm(2e5 * 40), ncol = 40))
# Nearly equal columns make the solver use every precision level.
d$V3 <- d$V2 + 1e-12 * d$V3
seconds <- system.time(whole <- regress(V1 ~ ., d))[["elapsed"]]

for (delay in seconds * c(0.05, 0.3, 0.6)) {
  signal <- sprintf("(sleep %.3f; kill -INT %d)", delay, Sys.getpid())
  start <- Sys.time()
  tryCatch(
    {
      system(signal, wait = FALSE)
      for (attempt in 1:10) {
        regress(V1 ~ ., d)
      }
      stop("The interrupt was lost.")
    },
    interrupt = function(condition) NULL
  )
  late <- as.numeric(Sys.time() - start, units = "secs") - delay
  cat(sprintf("A %.1f s fit stopped %.2f s after the signal.\n", seconds, late))
}

stopifnot(identical(coef(regress(V1 ~ ., d)), coef(whole)))
