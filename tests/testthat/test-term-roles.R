test_that("a vector is a column only where a column is expected", {
  keep <- rep(c(1, 4), 16)
  fit <- regress(mpg ~ I(carb %in% keep), mtcars)
  peer <- lm(mpg ~ I(carb %in% keep), mtcars)
  new <- data.frame(carb = 1:4)
  expect_equal(predict(fit, new), predict(peer, new))
})

test_that("a user's function is used, whatever its name", {
  factor <- function(x) x^2
  log <- function(x) base::factor(x > 3)
  scale <- function(x) rank(x)
  for (formula in c(mpg ~ factor(carb), mpg ~ log(wt), mpg ~ scale(hp))) {
    expect_equal(coef(regress(formula, mtcars)), coef(lm(formula, mtcars)))
  }
})

test_that("a registry function is known under any name", {
  d <- twelve_rows()
  standardize <- scale
  fit <- regress(y ~ standardize(x), d)
  expect_equal(predict_at(fit, x = 20), 28.51748, tolerance = 1e-6)
})

test_that("a function of all the rows fits in memory, and refuses new rows", {
  d <- data.frame(x = c(1:199, 1e4), y = sin(1:200))
  cap <- function(x) pmin(x, mean(x) + 5 * sd(x))
  fit <- regress(y ~ cap(x), d)
  expect_equal(coef(fit), coef(lm(y ~ cap(x), d)))
  expect_refusal(predict_at(fit, x = 3), "row_dependent", "cap(x)")
})

test_that("every expression sees a row as often as it counts", {
  d <- transform(twelve_rows(), k = rep(1:3, each = 4))
  long <- d[rep(1:12, d$k), ]
  expect_same <- function(fit, peer) {
    expect_equal(unname(coef(fit)), unname(coef(peer)))
  }
  expect_same(
    regress(d$y ~ ave(d$x, d$g) + I(d$z - mean(d$z)), frequency = d$k),
    lm(y ~ ave(x, g) + I(z - mean(z)), long)
  )
  expect_same(
    regress(d$y ~ rank(d$z) + with(d, x), frequency = d$k),
    lm(y ~ rank(z) + x, long)
  )
  expect_same(
    regress(y ~ ecdf(x)(x), d, frequency = k),
    lm(y ~ ecdf(x)(x), long)
  )
  expect_same(
    regress(y ~ x, d, x > median(x), 1 / ave(z, g), frequency = k),
    lm(y ~ x, long, x > median(x), 1 / ave(z, g))
  )
  expect_same(
    regress(y ~ x, d, which(x > 3), frequency = k),
    lm(y ~ x, long, x > 3)
  )
})

test_that("an offset in the formula and in the argument counts twice", {
  d <- twelve_rows()
  expect_equal(
    coef(regress(y ~ x + offset(z), d, offset = z)),
    coef(lm(y ~ x + offset(z), d, offset = z))
  )
})

test_that("an argument that a wrapper has evaluated to NULL is absent", {
  fit_weighted <- function(w) {
    force(w)
    regress(dist ~ speed, cars, weights = w)
  }
  settings <- list(weights = NULL)
  expect_equal(
    coef(fit_weighted(settings$weights)),
    coef(lm(dist ~ speed, cars))
  )
})

test_that("a factor inside a function keeps its NA level", {
  d <- transform(mtcars, g = rep(c("a", "b", NA, "c"), 8))
  formulas <- c(
    mpg ~ relevel(addNA(g), "b"),
    mpg ~ as.numeric(addNA(g)),
    mpg ~ as.numeric(factor(g, exclude = NULL)),
    mpg ~ factor(g, exclude = NULL, labels = 1:4),
    mpg ~ factor(am, labels = c("s", "m")),
    mpg ~ interaction(addNA(g), am, drop = TRUE)
  )
  chunks <- chunks_of(split(d, d$am))
  for (formula in formulas) {
    peer <- lm(formula, d)
    for (data in list(d, chunks)) {
      fit <- regress(formula, data)
      expect_equal(coef(fit), coef(peer))
      expect_equal(predict(fit, d[3, ]), fitted(peer)[3])
    }
  }
})

test_that("a user's function means what it does in R", {
  hp <- 100
  run <- function(data, expr) eval(substitute(expr), data)
  masked <- function(v) run(data.frame(hp = v), hp * log(hp))
  lazy <- function(x, raw = x) {
    x <- log(x)
    x * raw
  }
  for (formula in c(mpg ~ masked(wt), mpg ~ lazy(wt))) {
    expect_equal(coef(regress(formula, mtcars)), coef(lm(formula, mtcars)))
  }
})

test_that("a term finds the S3 methods of the workspace", {
  rlang::local_bindings(
    predict.boxed = function(object, ...) exp(NextMethod() / 10),
    .env = globalenv()
  )
  inner <- structure(lm(qsec ~ wt, mtcars), class = c("boxed", "lm"))
  apply_inner <- function(x) predict(inner, list(wt = x))
  for (formula in c(
    mpg ~ predict(inner, list(wt = wt)),
    mpg ~ apply_inner(wt)
  )) {
    expect_equal(coef(regress(formula, mtcars)), coef(lm(formula, mtcars)))
  }
})

test_that("a saved fit has no unused column of with(), nor excluded level", {
  d <- transform(twelve_rows(), secret = "planted column")
  d$site <- factor(c(rep(c("p", "q"), 5), "planted level", "p"))
  shift <- function(v) v - with(d, mean(x))
  fit <- regress(
    y ~ shift(x) + interaction(site, x > 5),
    d,
    site != "planted level"
  )
  fit$call <- NULL
  expect_length(grepRaw("planted", serialize(fit, NULL)), 0L)
})
