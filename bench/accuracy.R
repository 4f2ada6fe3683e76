# Prints the tables of docs/accuracy.md: correct digits, beside lm's.
# Usage: Rscript bench/accuracy.R

source("bench/helpers.R")
source("tests/testthat/helper-accuracy.R")

# One row of a table: `score` gives the digits of a fit and its summary.
beside_lm <- function(formula, data, score) {
  digits <- lapply(list(leastsq = regress, lm = lm), function(fitter) {
    fit <- fitter(formula, data)
    # lm warns of exact fits.
    suppressWarnings(score(fit, summary(fit)))
  })
  row <- floor(10 * c(do.call(rbind, digits))) / 10
  names(row) <- outer(names(digits), names(digits$lm), paste, sep = ": ")
  data.frame(as.list(row), check.names = FALSE)
}

print_digits <- function(title, rows) {
  cat("\n", title, "\n", sep = "")
  table <- format(do.call(rbind, rows), nsmall = 1)
  print_markdown(cbind(problem = names(rows), table))
}

# A dropped column scores 0.
std_errors <- function(fit) sqrt(diag(vcov(fit)))

print_digits(
  "NIST, linear",
  lapply(nist_sets("nist-linear"), function(set) {
    beside_lm(set$formula, set$data, function(fit, result) {
      c(
        estimates = correct_digits(coef(fit), set$certified$estimate),
        errors = correct_digits(std_errors(fit), set$certified$std_error)
      )
    })
  })
)

print_digits(
  "NIST, ANOVA",
  lapply(nist_sets("nist-anova"), function(set) {
    beside_lm(set$formula, set$data, function(fit, result) {
      c(
        "F" = correct_digits(result$fstatistic[[1]], set$certified$f_statistic),
        s = correct_digits(result$sigma, set$certified$sigma)
      )
    })
  })
)

set.seed(1)
formula <- y ~ g + a + b + c
print_digits(
  "Generated",
  lapply(setNames(nm = names(hard_kinds)), \(kind) {
    do.call(
      cbind,
      lapply(c(50, 20000), function(n) {
        d <- hard_data(kind, n)
        exact <- exact_fit(model.matrix(formula, d), d$y)
        beside_lm(formula, d, function(fit, result) {
          digits <- correct_digits(estimate_error(coef(fit), exact), 0)
          setNames(digits, paste(format(n, big.mark = ","), "rows"))
        })
      })
    )
  })
)

print_platform()
