# The teaching tools, beside the quickest base R for the same result. The fits
# are made beforehand. Usage: see helpers.R.

source("bench/helpers-fits.R")

# These give only the estimates and residual sums of squares, with no tables.
for (size in list(c(30, 1000), c(100, 10000), c(10000, 500))) {
  n <- size[1]
  samples <- size[2]
  bench_case(
    sprintf("simulate_estimates, %d samples of %d rows", samples, n),
    setup = {
      d <- data.frame(x = rnorm(n))
      x <- cbind(1, d$x)
      mean <- 1 + 2 * d$x
    },
    leastsq = simulate_estimates(y ~ x, c(1, 2), d, samples = samples),
    lm.fit_matrix = {
      fits <- lm.fit(x, mean + matrix(rnorm(n * samples), n))
      colSums(fits$residuals^2)
    },
    .lm.fit_loop = replicate(samples, {
      fit <- .lm.fit(x, mean + rnorm(n))
      c(fit$coefficients, sum(fit$residuals^2))
    })
  )
}

work_by_hand <- function(peer) {
  x <- model.matrix(peer)
  y <- model.response(model.frame(peer))
  sheet <- cbind(x[, -1], y)
  xtx <- crossprod(x)
  listed <- rbind(head(sheet), tail(sheet), colSums(sheet))
  list(listed, xtx, crossprod(x, y), sum(y^2), solve(xtx))
}

# Nothing else writes out the steps or the sentences, so those are timed alone.
cases <- alist(
  "show_work()" = c(show_work(fit), lm = work_by_hand(peer)),
  "printed work" = c(printed(work)),
  "printed work of a test" = c(printed(show_work(test_hypothesis(fit, "x1")))),
  "interpret()" = c(interpret(fit)),
  "printed interpretation" = c(printed(sentences)),
  "printed simulation" = c(printed(simulation)),
  "printed conditions" = c(printed(conditions))
)

setup <- quote({
  work <- show_work(fit)
  sentences <- interpret(fit)
  simulation <- simulate_estimates(fit, n = 50)
  conditions <- check_conditions(fit)
})
bench_fits(cases, list(c(50, 3), c(1e4, 10), c(3e5, 20)), setup)
bench_report()
