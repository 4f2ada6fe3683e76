# Times fits by group and matrix responses, with standard errors, beside the
# peers. Usage: see helpers.R.

source("bench/helpers.R")

simulate_groups <- function(n, p, groups, shuffled = TRUE) {
  d <- simulate_rows(n, p)
  d$g <- rep(seq_len(groups), each = n / groups)
  if (shuffled) {
    d$g <- sample(d$g)
  }
  d
}

# The coefficients and standard errors of one group.
fit_group <- function(x, y) {
  fit <- .lm.fit(x, y)
  variance <- sum(fit$residuals^2) / (nrow(x) - ncol(x))
  errors <- sqrt(variance * diag(chol2inv(fit$qr, ncol(x))))
  list(estimate = fit$coefficients, std_error = errors)
}

# data.table's `[` needs to see that its caller knows it.
.datatable.aware <- TRUE # nolint: object_name_linter.

shapes <- data.frame(
  groups = c(1e4, 1e4, 1e4, 1e5, 1000, 1000),
  n = c(1e6, 1e6, 1e6, 1e6, 3e4, 3e4),
  p = c(3, 1, 6, 3, 3, 1),
  target = c(10, 10, 10, 10, 5, 5)
)
for (shape in split(shapes, seq_len(nrow(shapes)))) {
  predictors <- paste0("x", seq_len(shape$p))
  x <- as.call(c(quote(cbind), 1, lapply(predictors, as.name)))
  eval(bquote(bench_case(
    sprintf("%d groups, %d x %d", shape$groups, shape$n, shape$p),
    target = shape$target,
    setup = {
      d <- simulate_groups(shape$n, shape$p, shape$groups)
      f <- reformulate(predictors, "y")
    },
    leastsq = regress_groups(f, d, by = ~g),
    data.table = data.table::setDT(as.list(d))[, fit_group(.(x), y), by = g]
  )))
}

for (shape in list(c(2e4, 500, 5), c(2000, 5000, 5), c(2e4, 100, 2))) {
  bench_case(
    sprintf("%d responses, %d x %d", shape[1], shape[2], shape[3]),
    target = 4,
    setup = {
      d <- simulate_rows(shape[2], shape[3])[-1]
      y <- matrix(rnorm(shape[1] * shape[2]), shape[2])
      f <- reformulate(names(d), "y")
    },
    leastsq = regress(f, d),
    lm = lm(f, d)
  )
}

for (generic in c("predict", "confint", "summary")) {
  arguments <- if (generic == "predict") alist(d)
  bench_case(
    sprintf("%s() of 300 groups, 30000 x 3", generic),
    setup = {
      d <- simulate_groups(3e4, 3, 300)
      fits <- regress_groups(y ~ x1 + x2 + x3, d, by = ~g)
      peer <- if (requireNamespace("nlme", quietly = TRUE)) {
        nlme::lmList(y ~ x1 + x2 + x3 | g, d)
      }
    },
    leastsq = do.call(generic, c(quote(fits), arguments)),
    nlme = {
      nlme::lmList # Marks the package that this needs.
      if (generic == "confint") {
        nlme::intervals(peer)
      } else {
        do.call(generic, c(quote(peer), arguments))
      }
    }
  )
}

bench_report()
