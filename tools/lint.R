# Runs lintr on the files named on the command line; called by lint.sh.

# lintr looks up a function's globals on the search path. Declaring the names
# there spares it an installed, and perhaps stale, copy of the package.
declare_names <- function(files, env) {
  for (code in unlist(lapply(files, parse, encoding = "UTF-8"))) {
    if (is.call(code) && identical(code[[1]], quote(`<-`))) {
      assign(deparse(code[[2]])[1], function(...) NULL, env)
    }
  }
}

local({
  library(testthat)
  namespace <- parseNamespaceFile(basename(getwd()), dirname(getwd()), FALSE)
  known <- attach(NULL, name = "leastsq sources")
  shared <- c("R/*.R", "tests/testthat/helper*.R", "bench/helper*.R")
  declare_names(Sys.glob(c(shared, "tools/install.R")), known)
  for (file in Sys.glob("data/*.rda")) {
    load(file, known)
  }
  for (import in namespace$imports) {
    names <- if (is.list(import)) import[[2]] else getNamespaceExports(import)
    for (name in names) {
      assign(name, getExportedValue(import[[1]], name), known)
    }
  }

  # A method's name is not ours to choose, but lintr knows only some generics.
  methods <- paste0(namespace$S3methods[, 1], ".", namespace$S3methods[, 2])
  names_method <- function(lint) {
    lint$linter %in%
      c("object_name_linter", "object_length_linter") &&
      lint$column_number == 1 &&
      gsub("`| <-.*", "", lint$line) %in% methods
  }

  # R silently keeps the last of two definitions in different files.
  defined <- unlist(lapply(Sys.glob("R/*.R"), function(file) {
    own <- new.env()
    declare_names(file, own)
    names(own)
  }))
  twice <- unique(defined[duplicated(defined)])
  cat(sprintf("R/ defines %s more than once\n", twice), sep = "")

  found <- length(twice)
  for (file in commandArgs(trailingOnly = TRUE)) {
    for (lint in Filter(Negate(names_method), lintr::lint(file))) {
      found <- found + 1
      cat(sprintf(
        "%s:%d:%d: [%s] %s\n",
        file,
        lint$line_number,
        lint$column_number,
        lint$linter,
        lint$message
      ))
    }
  }
  quit(status = as.integer(found > 0))
})
