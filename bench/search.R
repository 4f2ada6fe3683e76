# Times best subsets and stepwise selection, fit included, beside the peers.
# Usage: see helpers.R.

source("bench/helpers-fits.R")

# lmSubsets() looks for itself on the search path.
if (requireNamespace("lmSubsets", quietly = TRUE)) {
  library(lmSubsets)
}

# Neighbouring predictors have the correlation `rho`.
simulate_candidates <- function(n, p, signal, rho) {
  x <- matrix(rnorm(n * p), n) %*% chol(toeplitz(rho^(seq_len(p) - 1)))
  slopes <- switch(
    signal,
    no = numeric(p),
    sparse = replace(numeric(p), sample(p, 5), 1),
    dense = rnorm(p)
  )
  data.frame(y = drop(x %*% slopes) + rnorm(n), x)
}

# The predictors all but lie in `rank` dimensions: their VIFs are 1e7 or more.
simulate_collinear <- function(n, p, rank) {
  x <- matrix(rnorm(n * rank), n) %*% matrix(rnorm(rank * p), rank) / sqrt(rank)
  x <- x + 1e-5 * rnorm(n * p)
  data.frame(y = drop(x %*% rnorm(p)) + rnorm(n), x)
}

subsets <- alist(
  leastsq = best_subsets(regress(y ~ ., d), nbest = 2),
  lmSubsets = lmSubsets::lmSubsets(y ~ ., d, nbest = 2)
)

# With 50 candidates, the other signals take lmSubsets seconds each.
grid <- expand.grid(
  rho = c(0.1, 0.9),
  signal = c("no", "sparse", "dense"),
  p = c(20, 30, 40, 50),
  stringsAsFactors = FALSE
)
grid <- grid[grid$p < 50 | grid$signal == "sparse", ]
for (case in split(grid, seq_len(nrow(grid)))) {
  set.seed(1)
  d <- simulate_candidates(1000, case$p, case$signal, case$rho)
  label <- "subsets of %d, %s signal, correlation %.1f"
  label <- sprintf(label, case$p, case$signal, case$rho)
  do.call(bench_case, c(label, subsets))
}

for (rank in c(5, 25)) {
  set.seed(1)
  d <- simulate_collinear(1000, 30, rank)
  label <- sprintf("subsets of 30, nearly of rank %d", rank)
  do.call(bench_case, c(label, subsets))
}

bench_case(
  "subsets of 10, 32 rows",
  leastsq = best_subsets(regress(mpg ~ ., mtcars), nbest = 2),
  lmSubsets = lmSubsets::lmSubsets(mpg ~ ., mtcars, nbest = 2),
  leaps = summary(leaps::regsubsets(mpg ~ ., mtcars, nbest = 2, nvmax = 10))
)

# What is done with a finished search.
cases <- alist(
  "best_model()" = c(
    best_model(found, size = 3),
    lmSubsets = lmSubsets::refit(searched, size = 4)
  ),
  "printed subsets" = c(printed(found), lmSubsets = printed(searched)),
  "rows of subsets" = c(found[1:3, ]),
  "printed steps" = c(printed(steps))
)

if (isNamespaceLoaded("lmSubsets")) {
  setup <- quote({
    found <- best_subsets(fit)
    steps <- stepwise(fit)$steps
    searched <- lmSubsets(f, d, nbest = 2)
  })
  bench_fits(cases, list(c(50, 6), c(1e4, 15), c(3e5, 20)), setup)
}

for (size in list(c(50, 6), c(1e4, 30))) {
  for (signal in c("sparse", "dense")) {
    for (direction in c("both", "backward")) {
      label <- "stepwise, %d x %d, %s signal, %s"
      bench_case(
        sprintf(label, size[1], size[2], signal, direction),
        target = if (size[1] > 1000) 100 else 2,
        setup = {
          d <- simulate_candidates(size[1], size[2], signal, 0.5)
          full <- formula(terms(y ~ ., data = d))
          start <- if (direction == "both") y ~ 1 else full
        },
        leastsq = stepwise(regress(full, d), direction, "aic"),
        step = step(lm(start, d), full, direction = direction, trace = 0)
      )
    }
  }
}

bench_report()
