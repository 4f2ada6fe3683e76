# The timing harness of every benchmark. A script sources this file, calls
# bench_case() for each case and ends with bench_report(); fit.R is an example.
#
# Usage, from the package's folder, with leastsq installed:
#   Rscript bench/<script>.R [--rounds=5] [text ...]
# Given any text, only the cases whose names contain one of them run.

library(leastsq)

bench_threads <- 2
options(leastsq.threads = bench_threads)

bench_arguments <- commandArgs(trailingOnly = TRUE)
bench_filters <- grep("^--", bench_arguments, value = TRUE, invert = TRUE)
bench_rounds <- c(grep("^--rounds=", bench_arguments, value = TRUE), 5)[1]
bench_rounds <- as.integer(sub("--rounds=", "", bench_rounds))
bench_results <- new.env()

bench_wanted <- function(name) {
  length(bench_filters) == 0 ||
    any(vapply(bench_filters, grepl, NA, x = name, fixed = TRUE))
}

# A data frame of a response y and `p` independent normal predictors x1, x2, ...
simulate_rows <- function(n, p) {
  columns <- replicate(p, rnorm(n), simplify = FALSE)
  names(columns) <- paste0("x", seq_len(p))
  list2DF(c(list(y = Reduce(`+`, columns, rnorm(n))), columns))
}

# The packages that `code` calls with `::` and that are not installed.
absent_packages <- function(code) {
  if (!is.call(code)) {
    return(character())
  }
  if (identical(code[[1]], quote(`::`))) {
    package <- as.character(code[[2]])
    return(package[!requireNamespace(package, quietly = TRUE)])
  }
  unique(unlist(lapply(as.list(code), absent_packages)))
}

seconds_per_call <- function(run, calls) {
  gc()
  start <- Sys.time()
  for (i in seq_len(calls)) {
    run()
  }
  as.numeric(Sys.time() - start, units = "secs") / calls
}

# Median seconds per call of each quoted expression. They take turns, so that a
# busy spell of the machine falls on all alike, and a quick one is repeated to
# fill a tenth of a second. The first calls load code and are not counted.
median_seconds <- function(codes, env) {
  runs <- lapply(codes, function(code) function() eval(code, env))
  first <- vapply(runs, seconds_per_call, 0, calls = 1)
  quick <- first < 1
  first[quick] <- vapply(runs[quick], seconds_per_call, 0, calls = 2)
  calls <- ceiling(0.1 / first)
  rounds <- replicate(bench_rounds, mapply(seconds_per_call, runs, calls))
  medians <- apply(matrix(rounds, length(runs)), 1, median)
  setNames(medians, names(codes))
}

format_ms <- function(seconds) {
  trimws(formatC(signif(1000 * seconds, 3), 3, format = "fg", big.mark = ","))
}

# Times the named expressions in `...`: ours first, then the peers. `setup` is
# run once before, untimed and seeded, and they see its variables. `target` is
# the least ratio of the fastest peer's time to ours. A peer is left out if it
# calls an absent package with `::`. Returns the seconds; NULL if filtered out.
bench_case <- function(name, ..., setup = NULL, target = 2) {
  if (!bench_wanted(name)) {
    return(invisible())
  }
  codes <- eval(substitute(alist(...)))
  absent <- lapply(codes, absent_packages)
  bench_results$absent <- union(bench_results$absent, unlist(absent))
  env <- new.env(parent = parent.frame())
  set.seed(1)
  eval(substitute(setup), env)
  # Some peers look for their arguments from the workspace, not their caller.
  attach(env, name = "bench_case", warn.conflicts = FALSE)
  on.exit(detach("bench_case"))
  seconds <- median_seconds(codes[lengths(absent) == 0], env)
  times <- toString(paste(names(seconds), format_ms(seconds)))
  cat(name, " (ms): ", times, "\n", sep = "")

  peer <- c(sort(seconds[-1]), none = NA)[1]
  ratio <- unname(peer / seconds[1])
  bench_results$table <- rbind(
    bench_results$table,
    data.frame(
      case = name,
      leastsq_ms = format_ms(seconds[[1]]),
      fastest_peer = names(peer),
      peer_ms = format_ms(peer[[1]]),
      ratio = round(ratio, 1),
      target = target,
      met = ifelse(ratio >= target, "yes", "NO")
    )
  )
  invisible(seconds)
}

# Prints a data frame as a Markdown table, ready for docs/.
print_markdown <- function(table) {
  cells <- rbind(names(table), "---", as.matrix(format(table, trim = TRUE)))
  cells <- apply(trimws(cells), 2, format)
  cat("", paste("|", apply(cells, 1, paste, collapse = " | "), "|"), sep = "\n")
}

print_platform <- function() {
  cat("\n", R.version.string, ", ", R.version$platform, "\n", sep = "")
  cat("BLAS: ", extSoftVersion()[["BLAS"]], "\n", sep = "")
  cat(bench_threads, "threads on", parallel::detectCores(), "cores\n")
}

bench_report <- function() {
  if (!is.null(bench_results$table)) {
    print_markdown(bench_results$table)
  }
  if (length(bench_results$absent) > 0) {
    cat("\nNot installed, so not timed:", toString(bench_results$absent), "\n")
  }
  print_platform()
}
