skip_if_not_installed("codetools")
skip_if_not(dir.exists(test_path("..", "..", "R")), "The source is absent.")
definitions <- read_definitions()

# A family uses only those before it, so the families form no cycle.
families <- c(
  c("RcppExports", "utils", "term", "spec", "schema", "validate", "backend"),
  c("fit", "vcov", "estimate", "regress"),
  c(
    "methods",
    "predict",
    "influence",
    "collinearity",
    "describe",
    "test",
    "anova"
  ),
  c("print", "summary", "compare", "diagnose", "slopes", "plot"),
  c("crossval", "select", "correct", "regularize"),
  c("bootstrap", "report", "teach", "knit", "lm", "compat", "groups", "leastsq")
)

test_that("the file families form no cycle", {
  is_listed <- pull_field(definitions, "family") %in% families
  expect_equal(pull_field(definitions[!is_listed], "file"), NULL)
  expect_equal(find_upward_calls(definitions, families), character())
})

test_that("only the fit's own files read the C++ solution", {
  is_solution <- function(expr) {
    identical(expr, quote(solution)) ||
      get_call_name(expr) %in% c("get_solution", "get_current_solution")
  }
  reads_solution <- function(expr) {
    if (!is.call(expr)) {
      return(FALSE)
    }
    parts <- get_call_parts(expr)
    is_field <- get_call_name(expr) %in% c("$", "[[", ".subset2")
    if (is_field && (is_solution(expr[[2L]]) || expr[[3L]] == "solution")) {
      return(TRUE)
    }
    any(vapply(parts, reads_solution, NA))
  }
  readers <- Filter(\(x) reads_solution(x$value), definitions)
  expect_equal(unique(pull_field(readers, "family")), "fit")
})
