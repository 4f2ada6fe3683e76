# Reference answers for the accuracy tests and for bench/accuracy.R.

# Runs `check` once under each vector width that this machine has.
for_each_width <- function(check) {
  widths <- leastsq:::list_kernel_widths()
  former <- leastsq:::use_kernel_width(widths[1])
  on.exit(leastsq:::use_kernel_width(former))
  for (width in widths) {
    leastsq:::use_kernel_width(width)
    check(width)
  }
}

# NIST's log relative error at its worst; absolute where the true value is 0.
correct_digits <- function(value, truth) {
  stopifnot(length(value) == length(truth), length(truth) > 0)
  error <- abs(value - truth) / ifelse(truth == 0, 1, abs(truth))
  if (anyNA(error)) 0 else max(0, min(15, -log10(error)))
}

# The sets of one of NIST's collections: formula, data and certified values.
nist_sets <- function(collection) {
  folder <- testthat::test_path("fixtures", collection)
  models <- read.csv(file.path(folder, "models.csv"))
  certified <- read.csv(file.path(folder, "certified.csv"))
  certified <- split(certified, certified$dataset)
  Map(
    function(name, formula) {
      list(
        formula = as.formula(formula),
        data = read.csv(dir(folder, paste0(name, ".csv"), full.names = TRUE)),
        certified = split(certified[[name]]$value, certified[[name]]$quantity)
      )
    },
    models$dataset,
    models$formula
  )
}

# The root of a rational, which may itself lie outside the range of doubles.
exact_root <- function(x) {
  bits <- function(z) gmp::sizeinbase(z, 2)
  half <- (bits(gmp::numerator(x)) - bits(gmp::denominator(x))) %/% 2
  sqrt(as.double(x / gmp::as.bigq(4)^half)) * 2^half
}

# Least squares in rational arithmetic, on `copies` repeats of the rows. `x` is
# a matrix of doubles or rationals.
exact_fit <- function(x, y, weights = NULL, copies = 1) {
  p <- ncol(x)
  rows <- gmp::as.bigq(c(gmp::as.bigq(x), gmp::as.bigq(y)))
  dim(rows) <- c(length(y), p + 1)
  weighted <- if (is.null(weights)) rows else rows * gmp::as.bigq(weights)
  moments <- gmp::crossprod(weighted, rows) * copies
  inverse <- solve(moments[1:p, 1:p])
  xy <- moments[1:p, p + 1]
  estimate <- gmp::crossprod(inverse, xy)
  rss <- c(moments[p + 1, p + 1]) - sum(c(estimate) * c(xy))
  diagonal <- c(inverse)[seq(1, p^2, by = p + 1)]
  list(
    estimate = as.double(c(estimate)),
    std_error = exact_root(diagonal * rss / (length(y) * copies - p))
  )
}

# The worst error of the estimates, in units of max(|estimate|, standard error).
estimate_error <- function(estimate, exact) {
  stopifnot(length(estimate) == length(exact$estimate))
  unit <- pmax(abs(exact$estimate), exact$std_error)
  max(abs(estimate - exact$estimate) / unit)
}

# Each kind of hard problem changes the plain one: y = 1 + a + b + c + noise.
hard_kinds <- list(
  "plain" = identity,
  "noise 1e-8" = function(d) transform(d, y = a + 1e-8 * noise),
  "noise 1e-12" = function(d) transform(d, y = a - 3 * b + 1e-12 * noise),
  "twins 1e-3 apart" = function(d) transform(d, b = a + 1e-3 * b),
  "twins 1e-7 apart" = function(d) transform(d, b = a + 1e-7 * b),
  "twins 1e-12 apart" = function(d) transform(d, b = a + 1e-12 * b),
  "twins, noise 1e-9" = function(d) {
    transform(d, b = a + 1e-6 * b, y = 2 * a + 1e-6 * b + 1e-9 * noise)
  },
  "origin 1e9" = function(d) transform(d, a = a + 1.7e9, c = c - 1e6),
  "response at 1e12" = function(d) transform(d, y = y + 1e12),
  "line through 0 from 1e9" = function(d) {
    transform(d, a = a + 1e9, y = a + 1e9 + 1e-4 * noise)
  },
  "one far row" = function(d) transform(d, a = replace(a, 1, 1e9)),
  "columns 1e-200 to 1e200" = function(d) {
    transform(d, a = a * 1e200, b = b * 1e-200)
  },
  "all at 1e200" = function(d) scale_columns(d, 1e200),
  "all at 1e-200" = function(d) scale_columns(d, 1e-200)
)

scale_columns <- function(d, factor) {
  columns <- c("y", "a", "b", "c")
  d[columns] <- d[columns] * factor
  d
}

hard_data <- function(kind, n) {
  d <- data.frame(a = rnorm(n), b = rnorm(n), c = runif(n), noise = rnorm(n))
  d$g <- factor(sample(rep_len(c("p", "q", "r"), n)))
  d$w <- exp(rnorm(n, sd = 2))
  d$y <- 1 + d$a + d$b + d$c + d$noise
  hard_kinds[[kind]](d)
}

round_to_single <- function(x) {
  bytes <- writeBin(as.double(x), raw(), size = 4)
  readBin(bytes, "double", length(x), size = 4)
}

# Each function rounds doubles as one storage format does.
storage_formats <- list(
  "single" = round_to_single,
  "single, 15 digits" = \(x) as.double(sprintf("%.15g", round_to_single(x))),
  "single, 9 digits" = \(x) as.double(sprintf("%.9g", round_to_single(x))),
  "single, 8 digits" = \(x) as.double(sprintf("%.8g", round_to_single(x))),
  "single, 7 digits" = \(x) as.double(sprintf("%.7g", round_to_single(x))),
  "double, 8 digits" = \(x) as.double(sprintf("%.8g", x)),
  "double, 9 digits" = \(x) as.double(sprintf("%.9g", x))
)

# Columns with exact linear relations, each then rounded by `store`.
make_related_rows <- function(store, row_count = 120) {
  withr::local_seed(14)
  a <- rexp(row_count)
  b <- 3 * rexp(row_count)
  z <- runif(row_count, 1, 9)
  before <- rnorm(row_count, 5000, 100)
  change <- rnorm(row_count)
  rows <- data.frame(
    a,
    b,
    z,
    before,
    change,
    total = a + b,
    ratio = a / b,
    after = before + change,
    log_z = log(z),
    z_squared = z^2,
    share_a = a / (a + b + z),
    share_b = b / (a + b + z),
    share_z = z / (a + b + z)
  )
  rows[] <- lapply(rows, store)
  rows$g <- rep_len(c("p", "q", "r"), row_count)
  rows$firm <- rep_len(letters[1:8], row_count)
  rows$w <- exp(rnorm(row_count))
  rows$y <- a - b + z / 4 + rnorm(row_count)
  rows
}

# Each has one or more aliased columns on make_related_rows().
related_formulas <- list(
  y ~ z + a + b + total,
  y ~ (a + b + total) * g,
  y ~ (a + b + total) * firm,
  y ~ (a + b + total) * z,
  y ~ a * b + I(a^2) + I(b^2) + I(total^2),
  y ~ log(z) + log_z,
  y ~ z + z_squared + I(z^2),
  y ~ log(a) + log(b) + log(ratio),
  y ~ I(a / 7) + I(b / 7) + I(total / 7),
  y ~ share_a + share_b + share_z,
  y ~ before + after + change
)

# lm() on the columns that are not aliased in the data before rounding.
fit_unaliased <- function(formula, rows, weights = rep(1, nrow(rows))) {
  unrounded <- make_related_rows(identity, nrow(rows))
  expected <- coef(lm(formula, unrounded))
  kept <- !is.na(expected)
  x <- model.matrix(formula, rows)[, kept]
  replace(expected, kept, lm.wfit(x, rows$y, weights)$coefficients)
}
