# Times a table of cases on fits of several sizes; methods.R is an example.

source("bench/helpers.R")

# Unlike capture.output(), this costs little beside a short print.
nowhere <- file(nullfile(), "w")
printed <- function(x) {
  sink(nowhere)
  on.exit(sink())
  print(x)
}

# `cases` is an alist() of calls of c(): ours, then the named peers. They see
# the data `d`, with the columns y, x1, x2, ..., `id` and `time`; `one` of its
# rows; as many `new` ones; the formula `f`; our `fit` and lm's `peer`; and what
# the quoted `setup` adds, untimed. `target` is one ratio, or one per case.
bench_fits <- function(cases, sizes, setup = NULL, target = 2) {
  for (size in sizes) {
    n <- size[1]
    labels <- sprintf("%s, %d x %d", names(cases), n, size[2])
    wanted <- which(vapply(labels, bench_wanted, NA))
    if (length(wanted) == 0) {
      next
    }
    set.seed(1)
    d <- simulate_rows(n, size[2])
    f <- reformulate(names(d)[-1], "y")
    d$id <- sample(max(5, n %/% 100), n, replace = TRUE)
    d$time <- seq_len(n)
    new <- simulate_rows(n, size[2])
    env <- list2env(list(n = n, d = d, f = f, new = new, one = d[1, ]))
    env$fit <- evalq(regress(f, d), env)
    env$peer <- evalq(lm(f, d), env)
    eval(setup, env)
    for (i in wanted) {
      codes <- as.list(cases[[i]])[-1]
      names(codes)[1] <- "leastsq"
      due <- rep_len(target, length(cases))[i]
      do.call(bench_case, c(labels[[i]], codes, target = due), envir = env)
    }
  }
}
