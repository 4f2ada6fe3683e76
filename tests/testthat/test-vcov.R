test_that("every covariance is sandwich's, small and large", {
  skip_if_not_installed("sandwich")
  for (n in c(200, 20000)) {
    d <- simulated_panel(n)
    d$x[7] <- NA
    peer <- lm(y ~ x * z + g, d, weights = w)
    ours <- function(vcov) {
      vcov(regress(y ~ x * z + g, d, weights = w, vcov = vcov))
    }
    for (type in paste0("HC", 0:3)) {
      expect_equal(ours(type), sandwich::vcovHC(peer, type))
    }
    for (way in list(~firm, ~ firm + year, ~ firm + year + k)) {
      expect_equal(
        ours(way),
        sandwich::vcovCL(peer, d[-7, all.vars(way)], "HC1")
      )
    }
    for (lag in c(0, 5)) {
      expect_equal(
        ours(hac(lag)),
        sandwich::NeweyWest(peer, lag, prewhite = FALSE, adjust = TRUE)
      )
    }
  }
})

test_that("the choice reaches every output, which names it", {
  skip_if_not_installed("sandwich")
  skip_if_not_installed("lmtest")
  d <- simulated_panel()
  fit <- regress(y ~ x + z, d, vcov = ~firm)
  peer <- lm(y ~ x + z, d)
  v <- sandwich::vcovCL(peer, d$firm, "HC1")
  expect_equal(coef(summary(fit)), lmtest::coeftest(peer, v, df = 39)[, 1:4])
  expect_equal(
    unname(confint(fit)),
    unname(lmtest::coefci(peer, vcov. = v, df = 39))
  )
  wald <- lmtest::waldtest(peer, vcov = v)$F[2]
  expect_equal(summary(fit)$fstatistic, c(value = wald, numdf = 2, dendf = 39))
  nested <- anova(regress(y ~ 1, d, vcov = ~firm), fit)
  expect_equal(
    nested$`Pr(>F)`[2],
    pf(wald * 38 / 39, 2, 38, lower.tail = FALSE)
  )
  expect_equal(anova(fit)["z", "F value"], coef(peer)[["z"]]^2 / v["z", "z"])
  x <- model.matrix(peer)[1:3, ]
  half <- qt(0.975, 39) * sqrt(diag(x %*% v %*% t(x)) + sigma(peer)^2)
  interval <- predict(fit, d[1:3, ], interval = "prediction")
  expect_equal(interval[, "upr"] - interval[, "fit"], half)
  outputs <- list(
    fit,
    summary(fit),
    confint(fit),
    interval,
    nested,
    anova(fit),
    anova_table(fit),
    drop1(fit),
    test_hypothesis(fit, "x"),
    chow_test(fit, ~g),
    compare_fits(fit)
  )
  for (output in outputs) {
    expect_output(print(output), "clustered by firm")
  }
})

test_that("weight 0 deletes a row and a frequency repeats it", {
  d <- simulated_panel(300)
  d$k[d$firm == 1] <- 0
  long <- d[rep(seq_len(300), d$k), ]
  results <- function(fit) {
    list(
      vcov(fit),
      confint(fit),
      summary(fit)[c("fstatistic", "adj.r.squared")],
      logLik(fit),
      # Without the headings, in which hac() reports the gaps.
      as.matrix(anova(fit)),
      as.matrix(drop1(fit, test = "F")),
      as.matrix(add1(fit, ~ . + z, test = "F")),
      chow_test(fit, ~ year > 2005)[c("p.value", "n", "coefficients")],
      predict(
        fit,
        d[1:3, ],
        interval = "prediction",
        weights = 1,
        extrapolation = FALSE
      )
    )
  }
  for (vcov in list("classical", "HC1", "HC3", ~ firm + year, hac(3))) {
    expect_equal(
      results(regress(
        y ~ poly(x, 2),
        d,
        weights = w,
        frequency = k,
        vcov = vcov
      )),
      results(regress(y ~ poly(x, 2), long, weights = w, vcov = vcov))
    )
    expect_equal(
      results(regress(y ~ x, d, weights = k, vcov = vcov)),
      results(regress(y ~ x, d[d$k > 0, ], weights = k, vcov = vcov))
    )
  }
})

test_that("small cases have their known values", {
  d <- twelve_rows()
  slope <- function(...) regress(y ~ x, d, ...)$std_errors[["x"]]
  w <- rep(c(1, 1, 0), 4)
  expect_equal(
    c(
      slope(weights = w),
      slope(weights = w, vcov = "HC1"),
      slope(weights = w, vcov = "HC3"),
      slope(frequency = rep(c(2, 5, 8), 4))
    ),
    c(0.116394, 0.1237596, 0.1660944, 0.05397639),
    tolerance = 1e-6
  )
})

test_that("too few clusters give no joint test", {
  fit <- regress(y ~ x + z + I(x^2), twelve_rows(), vcov = ~g)
  expect_true(is.na(summary(fit)$fstatistic[[1]]))
  expect_output(
    print(test_hypothesis(fit, "x = z = I(x^2) = 0")),
    "more clusters"
  )
})

test_that("robust variances on Filip agree with exact arithmetic", {
  skip_if_not_installed("gmp")
  d <- read.csv(test_path("fixtures", "nist-linear", "Filip.csv"))
  times <- gmp::`%*%`
  x <- do.call(cbind, lapply(0:10, function(k) gmp::as.bigq(d$x)^k))
  projector <- times(solve(gmp::crossprod(x)), t(x))
  y <- gmp::as.bigq(d$y)
  residuals <- as.double(y - times(x, times(projector, y)))
  leverage <- vapply(1:82, \(i) as.double(times(x[i, ], projector[, i])), 1)
  projector <- matrix(as.double(projector), 11)
  for (power in c(0, 2)) {
    fit <- regress(
      y ~ poly(x, 10, raw = TRUE),
      d,
      vcov = c("HC0", "HC2", "HC3")[power + 1]
    )
    exact <- drop(projector^2 %*% (residuals^2 / (1 - leverage)^power))
    expect_lt(max(abs(diag(vcov(fit)) / exact - 1)), 1e-11)
  }
})

test_that("results have the same bits on any number of threads", {
  d <- simulated_panel(60000)
  for (vcov in list("HC3", ~firm, hac(2))) {
    run <- function(threads) {
      withr::local_options(leastsq.threads = threads)
      vcov(regress(y ~ x + z + g, d, vcov = vcov))
    }
    expect_identical(run(1), run(2))
  }
})

test_that("a bad choice is explained", {
  d <- transform(twelve_rows(), one = 1, id = c(NA, 2:12))
  expect_snapshot(error = TRUE, {
    regress(y ~ x, d, vcov = "robust")
    regress(y ~ x, d, vcov = ~one)
    regress(y ~ x, d, vcov = ~id)
    regress(y ~ x, d, vcov = ~firm)
    regress(y ~ x, d, vcov = hac(12))
    hac(-1)
    anova(regress(y ~ 1, d), regress(y ~ x, d, vcov = "HC1"))
  })
})

test_that("hac() reports the gaps that it closes", {
  d <- twelve_rows()
  get_note <- function(...) {
    describe_covariance(regress(y ~ x, ..., vcov = hac(1)))
  }
  expect_no_match(get_note(d), "gap")
  expect_no_match(get_note(d, subset = 3:11), "gap")
  expect_no_match(get_note(d, subset = c(7:12, 1:6)), "gap")
  expect_match(get_note(d, subset = -5), "1 gap.", fixed = TRUE)
  expect_match(get_note(d, weights = rep(c(1, 1, 0), 4)), "3 gaps")
  d$y[c(1, 4, 5, 9)] <- NA
  expect_match(get_note(d, subset = 12:1), "2 gaps")
  expect_output(print(summary(regress(y ~ x, d, vcov = hac(1)))), "2\\s+gaps")
})

test_that("sorted clusters of any sizes give the sandwich of their sums", {
  withr::local_seed(8)
  sizes <- c(1, 255, 256, 700, sample(20, 3000, TRUE), 1)
  id <- rep(seq_along(sizes), sizes)
  x <- matrix(rnorm(4 * length(id)), ncol = 4)
  y <- rnorm(length(id))
  fit <- regress(y ~ x, vcov = ~id)
  x <- cbind(1, x)
  scores <- rowsum(x * residuals(fit), id) %*% solve(crossprod(x))
  count <- length(sizes)
  factor <- count / (count - 1) * (length(id) - 1) / (length(id) - 5)
  expect_equal(c(vcov(fit)), c(factor * crossprod(scores)), tolerance = 1e-12)
})
