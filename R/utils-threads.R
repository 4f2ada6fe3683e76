# What C++ needs to run long work: a thread count, and a function that shows
# progress. The bar appears after cli's delay and ends with the calling frame.
get_workers <- function(task = gettext("Fitting"), frame = parent.frame()) {
  force(frame)
  bar <- NULL
  show <- function(done) {
    bar <<- bar %||%
      cli::cli_progress_bar(
        task,
        total = 1000,
        current = FALSE,
        auto_terminate = FALSE,
        .envir = frame
      )
    cli::cli_progress_update(set = floor(999 * done), id = bar, .envir = frame)
  }
  # An interrupt inside cli would leave its state broken.
  progress <- function(done) suspendInterrupts(show(done))
  threads <- getOption("leastsq.threads")
  if (!identical(threads, defaults$checked)) {
    check_integer(threads %||% 1, "options(leastsq.threads)")
    defaults$checked <- threads
  }
  list(threads = min(threads %||% defaults$threads, 256), progress = progress)
}

defaults <- new.env()

# availableCores() reads CPU affinity, cgroup quotas and schedulers' variables.
# It sees OMP_THREAD_LIMIT only through `nproc`, which macOS and Windows lack.
get_default_thread_count <- function() {
  omp_limit <- strtoi(Sys.getenv("OMP_THREAD_LIMIT"), base = 10L)
  min(
    parallelly::availableCores(),
    if (isTRUE(omp_limit > 0L)) omp_limit,
    if (nzchar(Sys.getenv("_R_CHECK_PACKAGE_NAME_"))) 2L else 8L
  )
}
