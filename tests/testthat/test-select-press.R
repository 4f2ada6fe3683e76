compute_lm_press <- function(terms, data) {
  peer <- lm(reformulate(terms, "mpg"), data)
  sum(rstandard(peer, type = "predictive")^2)
}

test_that("each subset's PRESS is that of its own fit", {
  d <- transform(mtcars, g = factor(seq_along(mpg) %% 9), count = carb)
  fit <- regress(mpg ~ wt * hp + g + I(2 * wt), d)
  subsets <- best_subsets(fit)
  expect_equal(subsets$press, sapply(subsets$terms, compute_lm_press, d))
  subsets <- best_subsets(update(fit, frequency = count))
  repeated <- d[rep(1:32, d$count), ]
  expect_equal(subsets$press, sapply(subsets$terms, compute_lm_press, repeated))
  formula <- mpg ~ 0 + g + factor(am) + wt + offset(qsec)
  subsets <- best_subsets(regress(formula, d, weights = count))
  compute_press <- function(terms) {
    formula <- reformulate(c("0", terms, "offset(qsec)"), "mpg")
    peer <- lm(formula, d, weights = d$count)
    sum(rstandard(peer, type = "predictive")^2)
  }
  expect_equal(subsets$press, sapply(subsets$terms, compute_press))
})

test_that("PRESS is computed when it is needed", {
  fit <- regress(mpg ~ ., mtcars)
  subsets <- best_subsets(fit, press = FALSE)
  expect_true(all(is.na(subsets$press)))
  expected <- sapply(subsets$terms, compute_lm_press, mtcars)
  selected <- best_model(subsets, "press")
  expect_equal(labels(terms(selected)), subsets$terms[[which.min(expected)]])
  expect_equal(summary(selected)$press, min(expected))
  expect_identical(summary(selected)$predicted_r_squared, NA_real_)
  withr::local_pdf(NULL)
  expect_no_error(plot(subsets, "press"))
  rowless <- make_rowless_fit(fit)
  expect_refusal(best_subsets(rowless, press = TRUE), "no_rows_kept")
  expect_refusal(best_model(best_subsets(rowless), "press"), "no_rows_kept")
  subsets <- best_subsets(regress(mpg ~ factor(carb), mtcars))
  expect_refusal(best_model(subsets, "press"), "no_press")
})

test_that("a large summary computes PRESS on request, and saves no rows", {
  withr::local_seed(1)
  d <- data.frame(mpg = rnorm(5000), x = rnorm(5000))
  result <- summary(regress(mpg ~ x, d))
  gc()
  expected <- compute_lm_press("x", d)
  expect_equal(result$press, expected)
  expect_equal(result[["press"]], expected)
  expect_equal(result$pred, 1 - expected / (4999 * var(d$mpg)))
  result$residuals <- NULL
  bytes <- serialize(result, NULL)
  expect_lt(length(bytes), 20000)
  expect_identical(unserialize(bytes)$press, NA_real_)
})

test_that("the whole path adds or removes the best term at each step", {
  fit <- regress(mpg ~ ., mtcars)
  peer <- lm(mpg ~ 1, mtcars)
  for (term in stepwise(fit, "forward", enter = 1)$steps$term) {
    trials <- add1(peer, formula(fit))[-1, ]
    expect_equal(term, rownames(trials)[which.min(trials$RSS)])
    peer <- update(peer, paste("~ . +", term))
  }
  expect_length(coef(peer), 11)
  for (term in stepwise(fit, "backward", remove = 0)$steps$term) {
    trials <- drop1(peer)[-1, ]
    expect_equal(term, rownames(trials)[which.min(trials$RSS)])
    peer <- update(peer, paste("~ . -", term))
  }
  expect_length(coef(peer), 1)
  expect_error(stepwise(fit, enter = 1), "direction = \"forward\"")
})

test_that("the whole path includes p-values of 0 and 1", {
  d <- expand.grid(a = c(-1, 1), b = c(-1, 1), c = c(-1, 1))
  fit <- regress(I(3 * a + b) ~ a + b + c, d)
  path <- stepwise(fit, "backward", remove = 0)$steps
  expect_equal(path$term, c("c", "b", "a"))
  fit <- regress(I(a + b * c) ~ a + b, d)
  expect_equal(stepwise(fit, "forward", enter = 1)$steps$term, c("a", "b"))
})

test_that("`[` gives the deferred PRESS of a large fit's summary", {
  rows <- data.frame(x = 1:3000, y = sin(1:3000))
  reference <- lm(y ~ x, rows)
  expect_equal(
    summary(regress(y ~ x, rows))[c("press", "sigma")],
    list(
      press = sum(rstandard(reference, type = "predictive")^2),
      sigma = sigma(reference)
    )
  )
})
