# Correlated numbers x1, x2, ..., factors g and h, weights w, and a response.
simulate_candidates <- function(seed, n = 60, p = 5) {
  withr::local_seed(seed)
  x <- matrix(rnorm(n * p), n) + rnorm(n)
  colnames(x) <- paste0("x", seq_len(p))
  d <- data.frame(x, w = runif(n, 0.5, 2))
  d$g <- factor(sample(rep_len(1:3, n)))
  d$h <- factor(sample(rep_len(1:4, n)))
  effects <- cbind(x, d$g == 2, d$h == 3, x[, 1] * x[, 2], x[, 1]^2)
  slopes <- rnorm(ncol(effects)) * rbinom(ncol(effects), 1, 0.5)
  d$y <- drop(effects %*% slopes) + rnorm(n)
  d
}

get_term_labels <- function(fit) attr(terms(fit), "term.labels")

fit_lm_terms <- function(labels, d, intercept = TRUE) {
  formula <- reformulate(c(if (intercept) "1" else "0", labels), "y")
  do.call(lm, list(formula, d, weights = d[["w"]], tol = 1e-11))
}

# Checks a table against lm() on every subset that holds what `needs` asks.
expect_enumerated <- function(
  formula,
  d,
  needs = list(),
  keep = NULL,
  max_size = Inf,
  tolerance = 1.5e-8
) {
  fit <- do.call(regress, list(formula, d, weights = d[["w"]]))
  result <- best_subsets(fit, nbest = 3, max_size = max_size, keep = keep)
  labels <- get_term_labels(fit)
  sets <- unlist(
    lapply(seq_len(min(length(labels), max_size)), function(size) {
      utils::combn(labels, size, simplify = FALSE)
    }),
    recursive = FALSE
  )
  is_allowed <- function(set) all(c(keep, unlist(needs[set])) %in% set)
  rss <- function(set) {
    deviance(fit_lm_terms(set, d, attr(terms(fit), "intercept") == 1))
  }
  sets <- Filter(is_allowed, sets)
  least <- lapply(split(vapply(sets, rss, 1), lengths(sets)), function(x) {
    utils::head(sort(x), 3)
  })
  for (expected in list(unlist(least), vapply(result$terms, rss, 1))) {
    testthat::expect_equal(result$rss, unname(expected), tolerance = tolerance)
  }
  testthat::expect_true(all(vapply(result$terms, is_allowed, NA)))
  testthat::expect_identical(anyDuplicated(result$terms), 0L)
}
