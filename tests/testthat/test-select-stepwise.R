get_path <- function(fit) {
  paste(c(add = "+", remove = "-")[fit$steps$action], fit$steps$term)
}

test_that("Hald's cement data takes the published path", {
  skip_if_not_installed("MASS")
  # Draper and Smith, Applied Regression Analysis, on stepwise regression.
  fit <- regress(y ~ ., MASS::cement)
  selected <- stepwise(fit, enter = 0.06)
  expect_identical(get_path(selected), c("+ x4", "+ x1", "+ x2", "- x4"))
  expect_equal(round(selected$steps$statistic, 2), c(22.8, 108.22, 5.03, 1.86))
  expect_equal(coef(selected), coef(lm(y ~ x1 + x2, MASS::cement)))
  expect_identical(get_path(stepwise(fit)), c("+ x4", "+ x1"))
  expect_identical(get_path(stepwise(fit, "backward")), c("- x3", "- x4"))
  expect_length(get_path(stepwise(fit, "forward", enter = 0.2)), 3)
})

test_that("AIC, BIC and Cp take the path of step()", {
  formula <- y ~ x1 * x2 + x3 * g + x4 + x5 + h
  for (seed in 1:4) {
    d <- simulate_candidates(seed)
    fit <- regress(formula, d, weights = w)
    for (direction in c("both", "forward", "backward")) {
      start <- fit_lm_terms(
        if (direction == "backward") get_term_labels(fit),
        d
      )
      for (criterion in c("aic", "bic", "cp")) {
        peer <- step(
          start,
          formula,
          scale = if (criterion == "cp") sigma(fit)^2 else 0,
          direction = direction,
          trace = 0,
          k = if (criterion == "bic") log(nrow(d)) else 2
        )
        selected <- stepwise(fit, direction, criterion)
        expect_equal(selected$steps$rss, peer$anova$`Resid. Dev`[-1])
        expect_equal(fitted(selected), fitted(peer))
      }
    }
  }
})

test_that("each step's test is anova()'s, and no step is left to take", {
  for (seed in 1:4) {
    d <- simulate_candidates(seed)
    fit <- regress(y ~ x1 + x2 + x3 + x4 + x5 + g + h, d, weights = w)
    selected <- stepwise(fit, enter = 0.2, remove = 0.2)
    included <- character()
    for (step in selected$steps$step) {
      row <- selected$steps[step, ]
      test <- anova(
        fit_lm_terms(setdiff(included, row$term), d),
        fit_lm_terms(union(included, row$term), d)
      )
      expect_equal(row$statistic, test$F[2])
      expect_equal(log(row$p_value), log(test$`Pr(>F)`[2]))
      included <- (if (row$action == "add") union else setdiff)(
        included,
        row$term
      )
    }
    peer <- fit_lm_terms(included, d)
    expect_lt(max(drop1(peer, test = "F")$`Pr(>F)`[-1]), 0.2)
    rest <- setdiff(get_term_labels(fit), included)
    expect_gt(min(add1(peer, rest, test = "F")$`Pr(>F)`[-1]), 0.2)
  }
})

test_that("adjusted R-squared rises until no term can raise it", {
  d <- simulate_candidates(6, p = 8)
  fit <- regress(y ~ . - w, d, weights = w)
  selected <- stepwise(fit, "forward", "adj_r_squared")
  expect_true(all(diff(selected$steps$adj_r_squared) > 0))
  included <- get_term_labels(selected)
  further <- vapply(
    setdiff(get_term_labels(fit), included),
    function(term) summary(fit_lm_terms(c(included, term), d))$adj.r.squared,
    1
  )
  expect_lt(max(further), summary(fit_lm_terms(included, d))$adj.r.squared)
})

test_that("one candidate, or none of use, is no special case", {
  d <- twelve_rows()
  expect_identical(get_path(stepwise(regress(y ~ x + z + g, d), "for")), "+ x")
  expect_identical(get_path(stepwise(regress(y ~ x, d))), "+ x")
  selected <- stepwise(regress(y ~ z + g, d))
  expect_identical(nrow(selected$steps), 0L)
  expect_equal(coef(selected), c("(Intercept)" = mean(d$y)))
  expect_refusal(stepwise(regress(y ~ 1, d)), "no_candidates", "all the cand")
  empty <- stepwise(regress(I(y - 10) ~ 0 + z, d), "backward")
  expect_equal(empty$steps$rss, sum((d$y - 10)^2))
  expect_length(coef(empty), 0)
})

test_that("the hierarchy and `keep` hold back a removal", {
  d <- transform(twelve_rows(), y = (x - 6.5)^2 + z / 10)
  fit <- regress(y ~ centered(x) + I(centered(x)^2) + g, d)
  expect_identical(get_path(stepwise(fit, "backward")), "- g")
  expect_length(get_path(stepwise(fit, "backward", keep = "g")), 0)
})

test_that("aliased terms and rounding noise are never selected", {
  d <- transform(twelve_rows(), thrice = 3 * x)
  fit <- regress(y ~ x + thrice + z, d)
  expect_identical(get_path(stepwise(fit)), "+ x")
  expect_identical(get_path(stepwise(fit, "backward")), c("- thrice", "- z"))
  d <- transform(simulate_candidates(1, p = 12), y = x3 / 3 - x7 / 7)
  for (direction in c("both", "backward")) {
    selected <- stepwise(regress(y ~ ., d), direction, "aic")
    expect_identical(get_term_labels(selected), c("x3", "x7"))
  }
})

test_that("p-values too small for a double are still ranked", {
  d <- simulate_candidates(1, n = 5000)
  d$y <- 100 * d$x1 + 130 * d$x2 + d$y
  steps <- stepwise(regress(y ~ x1 + x2, d))$steps
  expect_identical(steps$term, c("x2", "x1"))
  expect_identical(steps$p_value, c(0, 0))
})

test_that("a residual degree of freedom is always left", {
  d <- simulate_candidates(2, n = 7, p = 9)
  fit <- suppressWarnings(regress(y ~ ., d))
  expect_gt(df.residual(stepwise(fit, criterion = "aic")), 0)
  expect_error(
    stepwise(fit, "backward"),
    class = "leastsq_error_no_residual_df"
  )
  expect_error(stepwise(fit, criterion = "cp"), class = "leastsq_error_no_cp")
})

test_that("bad arguments are named", {
  fit <- regress(y ~ x + z, twelve_rows())
  expect_error(stepwise(fit, enter = 0.2), "`remove = 0.2`")
  expect_error(stepwise(fit, enter = 5), "`enter = 0.05`")
  expect_error(stepwise(fit, "sideways"), "`direction`")
  expect_error(stepwise(fit, criterion = "r"), "`criterion`")
})
