# Runs the examples and tests with gctorture() on inside the C++ bindings, which
# exposes an R object that they fail to protect; run by sanitize.sh. Torturing
# the R code around them as well would take days.

library(leastsq)
invisible(compiler::enableJIT(0))

# A tortured call is slow enough to draw a progress bar, which is R code too.
without_progress <- function(argument) {
  if (is.list(argument) && is.function(argument[["progress"]])) {
    argument$progress <- function(done) NULL
  }
  argument
}

# Only a binding's first calls are tortured, since each takes seconds. The
# result must equal that of an ordinary call.
tortured <- function(name, binding) {
  calls[[name]] <<- 0
  force(binding)
  function(...) {
    expected <- binding(...)
    calls[[name]] <<- calls[[name]] + 1
    if (calls[[name]] <= 2) {
      arguments <- lapply(list(...), without_progress)
      gctorture(TRUE)
      result <- try(do.call(binding, arguments, quote = TRUE))
      gctorture(FALSE)
      if (!identical(result, expected)) changed <<- union(changed, name)
    }
    expected
  }
}

unrepeatable <- c("cpp_make_weak_reference", "use_kernel_width")
calls <- numeric()
changed <- character()
bindings <- new.env()
sys.source("R/RcppExports.R", bindings)
for (name in setdiff(names(bindings), unrepeatable)) {
  binding <- getFromNamespace(name, "leastsq")
  assignInNamespace(name, tortured(name, binding), "leastsq")
}

pdf(NULL)
for (page in Sys.glob("man/*.Rd")) {
  script <- tempfile()
  tools::Rd2ex(page, script)
  if (!file.exists(script)) {
    next
  }
  capture.output(source(script, new.env(), echo = TRUE))
}
testthat::test_dir(
  "tests/testthat",
  filter = paste(commandArgs(trailingOnly = TRUE), collapse = "|"),
  reporter = "check",
  package = "leastsq",
  load_package = "installed"
)

cat("Tortured", sum(calls > 0), "of", length(calls), "bindings.\n")
cat("Never called:", names(calls)[calls == 0], fill = TRUE)
if (length(changed) > 0) {
  stop("Results changed: ", toString(changed))
}
