# Installs what is missing and leastsq, then runs the tests. Those that need an
# absent optional package skip.
#
# Usage: Rscript tools/test.R [option ...] [pattern ...]
#   --no-install  test the leastsq that is already installed
#   --no-skips    fail if any test is skipped
#   --engines     run tests/engines instead, as tools/engines.sh does
#   pattern       run only the test files whose names match
# Where LEASTSQ_TEST_LOG names a file, a line is added to it for each test that
# ran or was skipped, so that CI can see across runs that none was left out.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
root <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
arguments <- commandArgs(trailingOnly = TRUE)
patterns <- setdiff(arguments, c("--no-install", "--no-skips", "--engines"))
if (any(startsWith(patterns, "-"))) {
  stop("The options are --no-install, --no-skips and --engines.", call. = FALSE)
}

source(file.path(root, "tools", "install.R"))
if (!"--no-install" %in% arguments) {
  install_leastsq(root, suggested = c("MASS", "testthat", "withr"))
}

# testthat's own results leave out a skip outside test_that(), which drops the
# rest of its file.
tally <- R6::R6Class(
  inherit = testthat::Reporter,
  public = list(
    counts = c(success = 0, failure = 0, error = 0, skip = 0, warning = 0),
    file = NULL,
    open = character(),
    started = character(),
    skipped = character(),
    start_file = function(filename) {
      self$file <- basename(filename)
      self$open <- self$file
      self$started <- c(self$started, self$file)
    },
    start_test = function(context, test) {
      self$open <- c(paste0(self$file, ": ", toString(test)), self$open)
      self$started <- c(self$started, self$open[1])
    },
    end_test = function(context, test) {
      self$open <- self$open[-1]
    },
    add_result = function(context, test, result) {
      kind <- sub("expectation_", "", class(result)[1])
      self$counts[kind] <- self$counts[kind] + 1
      if (kind == "skip") self$skipped <- c(self$skipped, self$open[1])
    }
  )
)$new()

Sys.setenv(NOT_CRAN = "true")
testthat::test_dir(
  file.path(
    root,
    "tests",
    if ("--engines" %in% arguments) "engines" else "testthat"
  ),
  filter = if (length(patterns) > 0) paste(patterns, collapse = "|"),
  reporter = testthat::MultiReporter$new(list(
    testthat::ProgressReporter$new(
      show_praise = FALSE,
      max_failures = Inf,
      update_interval = Inf
    ),
    tally
  )),
  package = "leastsq",
  load_package = "installed",
  stop_on_failure = FALSE
)

log <- Sys.getenv("LEASTSQ_TEST_LOG")
if (nzchar(log)) {
  outcome <- ifelse(tally$started %in% tally$skipped, "skipped", "ran")
  write(paste(outcome, tally$started, sep = "\t"), log, append = TRUE)
}

passed <- tally$counts[["success"]]
failed <- sum(tally$counts[c("failure", "error")])
skipped <- tally$counts[["skip"]]
cat(sprintf("\n%d passed, %d failed, %d skipped\n", passed, failed, skipped))
if (failed > 0 || passed == 0 || (skipped > 0 && "--no-skips" %in% arguments)) {
  quit(status = 1)
}
