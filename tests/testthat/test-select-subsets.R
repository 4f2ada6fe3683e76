test_that("Hald's cement data gives the published table", {
  skip_if_not_installed("MASS")
  # Draper and Smith, Applied Regression Analysis, on all possible regressions.
  result <- best_subsets(regress(y ~ ., MASS::cement))
  expect_identical(result$size, c(1L, 1L, 2L, 2L, 3L, 3L, 4L))
  expect_identical(result$place, c(1L, 2L, 1L, 2L, 1L, 2L, 1L))
  expect_identical(result$terms[c(1, 3)], list("x4", c("x1", "x2")))
  expect_equal(round(result$cp, 1), c(138.7, 142.5, 2.7, 5.5, 3, 3, 5))
  expect_equal(round(result$r_squared[1:4], 3), c(0.675, 0.666, 0.979, 0.972))
  expect_identical(get_term_labels(best_model(result, "cp")), c("x1", "x2"))
  expect_identical(
    get_term_labels(best_model(result, "adj")),
    c("x1", "x2", "x4")
  )
  expect_identical(get_term_labels(best_model(result, size = 1)), "x4")
})

test_that("the search equals enumeration, with factors and hierarchy", {
  needs <- list(
    "I(x1^2)" = "x1",
    "x1:x2" = c("x1", "x2"),
    "x3:g" = c("x3", "g")
  )
  for (seed in 1:8) {
    expect_enumerated(
      y ~ x1 * x2 + x3 * g + I(x1^2) + h,
      simulate_candidates(seed),
      needs,
      keep = list(NULL, "x2", NULL, "x3:g")[[seed %% 4 + 1]],
      max_size = if (seed > 4) 4 else Inf
    )
  }
})

test_that("aliased and nearly aliased candidates are ranked rightly", {
  for (seed in 1:3) {
    d <- simulate_candidates(seed)
    d$twice <- 2 * d$x1
    d$sum <- d$x2 + d$x3
    d$dummy <- as.numeric(d$g == 2)
    expect_enumerated(y ~ x1 + twice + x2 + x3 + sum + g + dummy, d)
    d$near <- d$x1 + 1e-6 * d$x4
    d$y <- d$y + 3 * d$x4
    expect_enumerated(y ~ x1 + near + x2 + x3 + x5 + g, d)
  }
})

test_that("candidates that are all nearly collinear are ranked rightly", {
  for (noise in c(1e-5, 1e-8)) {
    for (rank in c(2, 6)) {
      d <- withr::with_seed(rank, {
        x <- matrix(rnorm(40 * rank), 40) %*% matrix(rnorm(rank * 8), rank)
        x <- x + noise * rnorm(320)
        data.frame(y = rowSums(x) + rnorm(40), x)
      })
      expect_enumerated(y ~ ., d, tolerance = 1e-14 / noise)
    }
  }
})

test_that("ill-conditioned powers rank as exact arithmetic ranks them", {
  skip_if_not_installed("gmp")
  x <- outer(40 + 1:24, 1:8, `^`)
  y <- withr::with_seed(1, round(100 * rnorm(24)))
  compute_exact_rss <- function(columns) {
    a <- gmp::as.bigq(cbind(1, x[, columns, drop = FALSE]))
    cross <- gmp::crossprod(a, gmp::as.bigq(y))
    as.numeric(sum(y^2) - sum(cross * solve(gmp::crossprod(a), cross)))
  }
  result <- best_subsets(regress(y ~ ., data.frame(y, x)), nbest = 1)
  least <- vapply(
    1:8,
    function(k) min(utils::combn(8, k, compute_exact_rss)),
    1
  )
  expect_equal(result$rss, least, tolerance = 1e-8)
})

test_that("a nearly exact fit is ranked by its small residuals", {
  d <- simulate_candidates(1, p = 7)
  noise <- d$y
  d$y <- 1e9 * (d$x1 - d$x2) + noise
  formula <- y ~ x1 + x2 + x3 + x4 + x5 + x6 + x7
  result <- best_subsets(regress(formula, d))
  d$y <- noise
  kept <- best_subsets(regress(formula, d), keep = c("x1", "x2"))
  expect_identical(result$terms[result$size > 2], kept$terms[kept$size > 2])
})

test_that("an exact fit ends at once, and the smallest such model is best", {
  d <- simulate_candidates(1, n = 100, p = 40)[1:40]
  d$y <- d$x3 - d$x17
  result <- best_subsets(regress(y ~ ., d))
  expect_identical(get_term_labels(best_model(result)), c("x3", "x17"))
  expect_true(all(is.na(result$cp)))
  expect_error(best_model(result, "cp"), class = "leastsq_error_no_cp")
})

test_that("there may be more candidates than rows", {
  d <- simulate_candidates(2, n = 7, p = 9)[c(paste0("x", 1:9), "y")]
  expect_warning(
    expect_enumerated(y ~ ., d, max_size = 3),
    class = "leastsq_warning_no_residual_df"
  )
})

test_that("a search of many rounds equals leaps, on any number of threads", {
  d <- simulate_candidates(3, n = 200, p = 26)[1:26]
  d$y <- rowSums(d) + withr::with_seed(1, rnorm(200))
  fit <- regress(y ~ ., d)
  result <- lapply(c(1, 2), function(threads) {
    withr::with_options(list(leastsq.threads = threads), best_subsets(fit))
  })
  expect_identical(result[[1]], result[[2]])
  skip_if_not_installed("leaps")
  peer <- leaps::regsubsets(y ~ ., d, nbest = 2, nvmax = 26)
  expect_equal(result[[1]]$rss, summary(peer)$rss)
})

test_that("every column equals that of the model's own fit", {
  d <- simulate_candidates(4)
  d$x3[1:5] <- NA
  d$w[7] <- 0
  fit <- regress(y ~ x1 + log(w + 1) + x3 + g + offset(x4), d, weights = w)
  result <- best_subsets(fit)
  for (row in seq_len(nrow(result))) {
    peer <- fit_lm_terms(c(result$terms[[row]], "offset(x4)"), d[-c(1:5, 7), ])
    shifted <- summary(fit_lm_terms(
      result$terms[[row]],
      transform(d[-c(1:5, 7), ], y = y - x4)
    ))
    expect_equal(
      unlist(result[row, -(1:3)], use.names = FALSE),
      c(
        deviance(peer),
        shifted$r.squared,
        shifted$adj.r.squared,
        extractAIC(peer, scale = sigma(fit)^2)[2],
        sigma(peer),
        AIC(peer),
        BIC(peer),
        sum(rstandard(peer, type = "predictive")^2)
      )
    )
  }
})

test_that("frequencies count as repeated rows", {
  d <- twelve_rows()
  k <- rep(c(2, 5, 8), 4)
  expect_equal(
    best_subsets(regress(y ~ x + z + g, d, frequency = k)),
    best_subsets(regress(y ~ x + z + g, d[rep(1:12, k), ])),
    ignore_attr = "fit"
  )
})

test_that("the ranking survives a new baseline, origin or scale", {
  d <- transform(twelve_rows(), y = y + 6 * (g == "c"))
  expected <- best_subsets(regress(y ~ x + z + g, d))
  d <- transform(d, g = relevel(factor(g), "c"), x = x + 1.7e9, z = z * 1e-150)
  result <- best_subsets(regress(y ~ x + z + g, d))
  expect_identical(result$terms, expected$terms)
  expect_equal(result$rss, expected$rss)
})

test_that("best_model() takes some rows of a table", {
  result <- best_subsets(regress(mpg ~ wt + hp + qsec + am, mtcars))
  second <- best_model(subset(result, place == 2), size = 2)
  expect_identical(get_term_labels(second), result$terms[[4]])
  expect_error(best_model(result, size = 9), "1, 2, 3 or 4")
  expect_error(best_model(result[1:3]), class = "leastsq_error_argument")
  expect_error(best_model(result, "rss"), class = "leastsq_error_argument")
})

test_that("a search past the limits is refused, with a remedy that works", {
  d <- simulate_candidates(5, n = 150, p = 100)
  fit <- regress(y ~ ., d)
  expect_error(
    best_subsets(fit),
    "`max_size` to 7 or less, or use `stepwise\\(\\)`",
    class = "leastsq_error_too_many_candidates"
  )
  expect_identical(max(best_subsets(fit, max_size = 3)$size), 3L)
  expect_error(
    best_subsets(fit, nbest = Inf, max_size = 4),
    class = "leastsq_error_too_many_models"
  )
  expect_error(best_subsets(fit, 0), "`nbest`")
  expect_error(best_subsets(fit, max_size = 1, keep = ~ x1 + x2), "`keep`")
  expect_error(
    best_subsets(regress(y ~ 1, d)),
    class = "leastsq_error_no_candidates"
  )
})

test_that("every listed model is the one that its formula gives", {
  d <- mixed_rows(1, 120)
  d$w <- NULL
  d$short <- C(d$f, contr.poly, 1)
  sides <- c("0 + z:x + x + z:g + o", "0 + g + x + x:short")
  for (side in c(sides, lapply(1:40, random_terms))) {
    result <- best_subsets(regress(reformulate(side, "y"), d), nbest = 3)
    rss <- function(terms) {
      deviance(fit_lm_terms(terms, d, startsWith(side, "1")))
    }
    expect_equal(result$rss, vapply(result$terms, rss, 1), info = side)
  }
})

test_that("models with and without a constant share one total", {
  fit <- regress(mpg ~ 0 + factor(cyl) + wt + qsec, mtcars)
  result <- best_subsets(fit)
  expect_equal(result$r_squared, 1 - result$rss / (31 * var(mtcars$mpg)))
  expect_equal(result$adj_r_squared, 1 - result$sigma^2 / var(mtcars$mpg))
  expect_equal(coef(best_model(result, "adj_r_squared")), coef(fit))
})

test_that("a saved table with a format 1 fit gives its best model", {
  saved <- readRDS(test_path("fixtures", "fits-format-1.rds"))[[1]]
  subsets <- best_subsets(saved)
  expected <- coef(best_model(subsets))
  attr(subsets, "fit") <- saved
  expect_equal(coef(best_model(subsets)), expected)
  expect_output(print(subsets), "Best subsets")
})
