# Fits made among large, unrelated variables.
fits_from_function <- function() {
  unrelated <- runif(1e5)
  force(unrelated)
  d <- twelve_rows()
  d$unused <- strrep("private", 5000)
  k <- 2
  inner <- function(v) {
    if (k > 1) {
      unrelated <- v
    } else {
      unrelated <- -v
    }
    unrelated^k
  }
  outer <- function(v) sqrt(inner(v))
  force(outer)
  w <- d$x
  list(
    regress(y ~ x, d),
    do.call(regress, list(y ~ I(x - mean(d$x)), d)),
    regress(y ~ outer(x), d),
    regress(y ~ sapply(x, function(v) k * v), d),
    regress(y ~ splines::ns(x, df = k - 1), d),
    do.call("regress", list(y ~ centered(x), data = d, weights = w / w)),
    lapply(list(y ~ x), regress, data = d)[[1]],
    update(regress(y ~ x + g, d), . ~ . - g)
  )
}

test_that("a saved fit contains nothing unrelated", {
  for (fit in fits_from_function()) {
    # Results that are cached on request are not saved either.
    fit$qr
    bytes <- serialize(list(fit, summary(fit)), NULL)
    expect_lt(length(bytes), 30000)
    expect_length(grepRaw("private", bytes), 0)
  }
})

test_that("a saved fit works in a fresh R, among other variables", {
  result <- in_fresh_r(
    function(fits) {
      loadNamespace("leastsq")
      list2env(list(k = 9, x = 0, d = 0, inner = sin, outer = cos), globalenv())
      vapply(
        fits,
        function(fit) {
          utils::capture.output(summary(fit))
          new <- stats::predict(fit, list(x = 20), extrapolation = FALSE)
          c(new, stats::anova(fit)$Df[2], nrow(stats::model.matrix(fit)))
        },
        numeric(3)
      )
    },
    fits_from_function()
  )
  expect_figures(result, rep(c(28.51748, 10, 12), 8))
})

test_that("a fit in a later format is refused", {
  fit <- regress(y ~ x, twelve_rows())
  expect_identical(fit$format_version, 2L)
  fit$format_version <- 3L
  expect_refusal(summary(fit), "format")
})
