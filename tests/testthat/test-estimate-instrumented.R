data <- make_instrument_data()

test_that("the cigarette demand of Stock and Watson is reproduced", {
  skip_if_not_installed("AER")
  utils::data("CigarettesSW", package = "AER", envir = environment())
  fit <- regress(
    log(packs) ~ log(price / cpi),
    CigarettesSW,
    subset = year == "1995",
    instruments = log(price / cpi) ~ I((taxs - tax) / cpi),
    vcov = "HC1"
  )
  expect_equal(round(unname(coef(fit)[2L]), 5L), -1.08359)
  expect_equal(round(unname(fit$std_errors[2L]), 5L), 0.31892)
  # Terms that share only a deflator are not functions of each other.
  expect_no_error(update(fit, . ~ . + log(income / population / cpi)))
})

test_that("estimates equal those of the two regressions", {
  cases <- list(
    list(~ x1 + w, x1 ~ z1, ~ w + z1),
    list(~ x1 + x2 + w + g, x1 + x2 ~ z1 + z2 + z3, ~ w + g + z1 + z2 + z3),
    list(~ x1 * g, x1 + x1:g ~ z1 * g, ~ z1 * g),
    list(~ x1 + I(x1^2), x1 + I(x1^2) ~ poly(z1, 3), ~ poly(z1, 3)),
    list(~ x1 + w, x1 ~ h + w, ~ w + h),
    list(~ x1 + g, x1 ~ z1:g, ~ g + z1:g),
    list(~ g + w, g ~ h + z1, ~ w + h + z1),
    list(~ 0 + x1 + w, x1 ~ g, ~ 0 + w + g),
    list(~ 0 + g + x1, x1 ~ h, ~ g + h),
    list(~ 0 + g + w, g ~ h, ~ w + h)
  )
  for (case in cases) {
    formula <- update(case[[1L]], y ~ .)
    fit <- regress(
      formula,
      data,
      precision > 0,
      precision,
      instruments = case[[2L]]
    )
    expected <- solve_two_stage(data, formula, case[[3L]], data$precision)
    expect_equal(coef(fit), expected$coefficients, tolerance = 1e-10)
    expect_equal(vcov(fit), expected$covariance, tolerance = 1e-10)
    expect_equal(residuals(fit, "pearson"), expected$residuals)
    expect_equal(predict(fit, data, extrapolation = FALSE), fitted(fit))
    stages <- get_first_stage(fit)
    stage <- if (inherits(stages, "leastsq")) stages else rev(stages)[[1L]]
    column <- max(find_endogenous_columns(fit))
    expect_equal(
      fitted(stage) * sqrt(data$precision),
      expected$projected[, column]
    )
  }
})

test_that("the summary and each covariance equal those of ivreg", {
  skip_if_not_installed("AER")
  skip_if_not_installed("sandwich")
  fit <- regress(y ~ x1 + w + g, data, instruments = x1 ~ z1 + z2)
  peer <- AER::ivreg(y ~ x1 + w + g | z1 + z2 + w + g, data = data)
  result <- summary(fit)
  expected <- summary(peer)
  expect_equal(c(coef(result)), c(coef(expected)))
  fields <- c("sigma", "r.squared", "adj.r.squared")
  expect_equal(result[fields], expected[fields])
  expect_equal(result$fstatistic[[1L]], expected$waldtest[1L])
  expect_covariance <- function(vcov, expected) {
    expect_equal(c(vcov(update(fit, vcov = vcov))), c(expected))
  }
  expect_covariance("HC1", sandwich::vcovHC(peer, "HC1"))
  expect_covariance(~id, sandwich::vcovCL(peer, data$id, "HC1"))
  expect_covariance(
    hac(3),
    sandwich::NeweyWest(peer, 3, prewhite = FALSE, adjust = TRUE)
  )
  parts <- solve_two_stage(data, ~ x1 + w + g, ~ z1 + z2 + w + g)
  weights <- parts$residuals / (1 - hat(parts$projected, FALSE))
  scores <- (parts$projected * weights) %*% parts$bread
  expect_covariance("HC3", crossprod(scores))
})

test_that("frequencies, offsets, missing values and restrictions apply", {
  fit_to <- function(data, ...) {
    regress(y ~ x1 + w, data, ..., instruments = x1 ~ z1 + z2)
  }
  repeated <- fit_to(data[rep(seq_len(120), data$k), ], vcov = "HC2")
  counted <- fit_to(data, frequency = k, vcov = "HC2")
  expect_same_estimates(counted, repeated)
  expect_equal(test_instruments(counted), test_instruments(repeated))
  shifted <- fit_to(transform(data, y = y - x2))
  offset <- regress(y ~ x1 + w + offset(x2), data, instruments = x1 ~ z1 + z2)
  expect_same_estimates(offset, shifted)
  expect_equal(fitted(offset), fitted(shifted) + data$x2)
  expect_same_estimates(get_first_stage(offset), lm(x1 ~ w + z1 + z2, data))
  incomplete <- fit_to(transform(data, z2 = replace(z2, 5, NA)))
  expect_same_estimates(incomplete, fit_to(data[-5, ]))
  restricted <- fit_to(data, restrict = "w = 1", vcov = "HC1")
  expected <- regress(
    y ~ x1 + offset(w),
    data,
    instruments = x1 ~ z1 + z2 + w,
    vcov = "HC1"
  )
  expect_same_estimates(expected, restricted)
  expect_equal(residuals(restricted), residuals(expected))
})

test_that("aliased columns are NA, and redundant instruments do not count", {
  expected <- regress(y ~ x1 + w, data, instruments = x1 ~ z1)
  fit <- regress(y ~ x1 + w + I(2 * w), data, instruments = x1 ~ z1 + I(z1 + w))
  expect_same_estimates(expected, fit)
  expect_true(is.na(coef(fit)[[4L]]))
  expect_equal(test_instruments(fit), test_instruments(expected))
})

test_that("ill-conditioned models keep their digits", {
  skip_if_not_installed("gmp")
  for (row_count in c(60, 20000)) {
    large <- make_instrument_data(row_count)
    large <- round(64 * large[c("y", "x1", "z1", "z2", "w")]) + 1e5
    for (degree in c(1, 3)) {
      fit <- regress(
        y ~ x1 + poly(w, degree, raw = TRUE),
        large,
        instruments = x1 ~ z1 + z2
      )
      columns <- lapply(large, gmp::as.bigz)
      powers <- lapply(0:degree, function(k) columns$w^k)
      multiply <- function(a, b) {
        sums <- lapply(b, \(v) do.call(c, lapply(a, \(u) sum(u * v))))
        gmp::matrix.bigq(gmp::as.bigq(do.call(c, sums)), length(a))
      }
      z <- c(powers, columns[c("z1", "z2")])
      cross <- multiply(z, append(powers, columns["x1"], 1L))
      slopes <- solve(multiply(z, z), cross)
      exact <- solve(
        gmp::crossprod(slopes, cross),
        gmp::crossprod(slopes, multiply(z, columns["y"]))
      )
      expect_lt(max(abs(coef(fit) / as.double(exact) - 1)), 1e-12)
    }
  }
})

test_that("results are the same for any thread count", {
  large <- make_instrument_data(1e5)
  results <- lapply(1:2, function(count) {
    withr::local_options(leastsq.threads = count)
    fit <- regress(y ~ x1 + w, large, vcov = ~id, instruments = x1 ~ z1 + z2)
    list(coef(fit), vcov(fit), test_instruments(fit))
  })
  expect_identical(results[[1L]], results[[2L]])
})

test_that("an exact fit has residuals of 0, and an exact first stage is OLS", {
  exact <- regress(I(2 * k + id) ~ k + id, data, instruments = k ~ z1 + h)
  expect_equal(sigma(exact), 0)
  expect_output(print(summary(exact)), "Exact fit")
  fit <- regress(y ~ k + w, transform(data, j = 2 * k), instruments = k ~ j)
  expect_same_estimates(fit, lm(y ~ k + w, data))
  expect_equal(test_instruments(fit)$statistic, c(Inf, NA))
})

test_that("a model that is not identified is an error that names the terms", {
  expect_not_identified <- function(formula, instruments, pattern) {
    expect_error(
      regress(formula, data, instruments = instruments),
      pattern,
      class = "leastsq_error_not_identified"
    )
  }
  expect_not_identified(y ~ x1 + x2, x1 + x2 ~ z1, "`x1` and `x2`")
  expect_not_identified(y ~ x1 + w, x1 ~ w, "other: 0")
  expect_not_identified(y ~ x1 + w, x1 ~ I(2 * w), "other: 0")
  expect_not_identified(y ~ g, g ~ z1, "columns: 2")
  data$first <- rep(c(1, -1), 60)
  data$second <- rep(c(1, 1, -1, -1), 30)
  expect_not_identified(y ~ first, first ~ second, "collinear")
  expect_not_identified(y ~ 0 + first, first ~ second, "collinear")
})

test_that("a negative R-squared is explained", {
  small <- data.frame(
    y = c(3, 5, 4, 8, 9, 7, 12, 11, 15, 14, 18, 17),
    z = c(2, 7, 1, 8, 2, 8, 1, 8, 4, 5, 9, 0),
    g = rep(c("a", "b", "c"), 4)
  )
  fit <- regress(z ~ y, small, instruments = y ~ I(g == "b"))
  result <- summary(fit)
  expect_equal(
    unname(coef(result)[2L, 1:2]),
    c(3.833333, 16.69765),
    tolerance = 1e-6
  )
  expect_equal(result$r.squared, -33.58724, tolerance = 1e-6)
  expect_output(print(result), "R-squared\\s+is\\s+negative")
})

test_that("absorbed effects give the fit with dummies", {
  for (row_count in c(120, 12000)) {
    large <- make_instrument_data(row_count)
    large$constant_by_id <- sqrt(large$id)
    instruments <- x1 + x1:g ~ z1 * g + z2 + constant_by_id
    for (vcov in list("classical", "HC3", hac(2))) {
      fit <- regress(
        y ~ x1 * g + w,
        large,
        weights = precision,
        vcov = vcov,
        absorb = ~ id + h,
        instruments = instruments
      )
      dummies <- update(fit, . ~ . + factor(id) + h, absorb = NULL)
      expect_same_estimates(fit, dummies)
      expect_equal(fitted(fit), fitted(dummies))
      predictions <- lapply(list(fit, dummies), function(x) {
        interval <- if (identical(vcov, "classical")) "confidence" else "none"
        predict(x, large[1:3, ], interval = interval, extrapolation = FALSE)
      })
      expect_equal(predictions[[1L]], predictions[[2L]])
      expect_equal(summary(fit)$r.squared, summary(dummies)$r.squared)
      # The overidentification test does not count the 23 effects in n.
      factors <- c(rep(1, 7), 1 - 23 / row_count)
      expect_equal(
        test_instruments(fit)$statistic,
        test_instruments(dummies)$statistic * factors
      )
    }
    expect_same_estimates(
      get_first_stage(fit)[["x1:gb"]],
      get_first_stage(dummies)[["x1:gb"]]
    )
  }
})

test_that("an absorbed effect has the values, CR2 and CR3 of its dummies", {
  for (vcov in list(cluster_by(~id, "CR2"), cluster_by(~id, "CR3"))) {
    fit <- regress(
      y ~ x1 + w,
      data,
      vcov = vcov,
      absorb = ~h,
      instruments = x1 ~ z1 + z2
    )
    dummies <- update(fit, . ~ 0 + h + ., absorb = NULL)
    expect_same_estimates(fit, dummies)
    expect_equal(
      test_instruments(fit)$p_value[1:2],
      test_instruments(dummies)$p_value[1:2]
    )
  }
  expect_equal(
    diff(get_fixed_effects(fit)$estimate),
    unname(diff(coef(dummies)[1:9]))
  )
})
