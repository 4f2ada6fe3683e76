get_slope <- function(fit) c(coef(fit)[["x"]], fit$std_errors[["x"]])

test_that("a small panel gives the known estimates", {
  fit <- regress(y ~ x, small_panel, absorb = ~ id + t)
  expect_equal(get_slope(fit), c(1.234846, 0.09128138), tolerance = 1e-6)
  expect_equal(df.residual(fit), 14)
  expect_named(coef(fit), "x")
  expect_false(inherits(fit, "lm"))
  clustered <- update(fit, vcov = ~id)
  expect_equal(get_slope(clustered)[2], 0.08750052, tolerance = 1e-6)
  nested <- regress(y ~ x, small_panel, absorb = ~id, vcov = ~state)
  expect_equal(get_slope(nested)[2], 0.09752575, tolerance = 1e-6)
})

test_that("singletons are dropped recursively and counted", {
  added <- data.frame(
    id = c(1, 8, 8),
    t = c(5, 5, 6),
    state = 1,
    x = c(3, 7, 2),
    y = c(9, 4, 8)
  )
  data <- rbind(small_panel, added)
  fit <- regress(y ~ x, data, absorb = ~ id + t, vcov = ~id)
  expect_equal(get_slope(fit), c(1.234846, 0.08750052), tolerance = 1e-6)
  expect_equal(nobs(fit), 24)
  expect_equal(fit$row_counts$singletons, 3)
  expect_equal(fit$row_counts$missing, 0)
  expect_error(
    regress(y ~ x, small_panel, absorb = ~ state + id:t),
    "id:t",
    class = "leastsq_error_no_rows"
  )
})

test_that("a predictor in the span of the effects is NA", {
  data <- small_panel[-c(2, 7, 13, 24), ]
  data$s <- 1e6 * (data$id / 7 + data$t^2 / 3)
  fit <- regress(y ~ x + s, data, absorb = ~ id + t)
  expect_equal(coef(fit)[["s"]], NA_real_)
  expect_equal(get_slope(fit), c(1.258306, 0.09999498), tolerance = 1e-6)
  expect_equal(df.residual(fit), 10)
})

test_that("degrees of freedom count the connected components", {
  data <- transform(small_panel, period = t + 4 * (id > 3))
  fit <- regress(y ~ x, data, absorb = ~ id + period)
  expect_equal(df.residual(fit), 11)
  expect_equal(get_slope(fit)[2], 0.09384213, tolerance = 1e-6)
})

test_that("every kind of design equals the fit with dummies", {
  set.seed(1)
  for (firms in c("random", "seldom", "ring", "chain")) {
    data <- simulate_workers(60, 5, 13, firms)[sample.int(300), ]
    fit <- regress(
      y ~ x + z,
      data,
      weights = w,
      absorb = ~ worker + firm + year
    )
    formula <- y ~ factor(worker) + factor(firm) + factor(year) + x + z
    expect_dummy_fit(fit, lm(formula, data[names(fitted(fit)), ], weights = w))
  }
})

test_that("large designs equal the fit with dummies for the smaller effects", {
  set.seed(2)
  for (firms in c("random", "seldom", "ring", "chain")) {
    data <- simulate_workers(3000, 4, 151, firms)
    fit <- regress(y ~ x + z, data, absorb = ~ worker + firm + year)
    dummies <- model.matrix(~ factor(firm) + factor(year) + x + z + y, data)
    within <- dummies - (rowsum(dummies, data$worker) / 4)[data$worker, ]
    expected <- lm.fit(within[, -ncol(within)], within[, "y"])
    expect_equal(coef(fit), coef(expected)[c("x", "z")], tolerance = 1e-11)
    expect_equal(residuals(fit), residuals(expected), tolerance = 1e-10)
  }
})

test_that("the fatalities panel gives the published estimate", {
  skip_if_not_installed("AER")
  data("Fatalities", package = "AER", envir = environment())
  fit <- regress(
    I(1e4 * fatal / pop) ~ beertax,
    Fatalities,
    absorb = ~ state + year,
    vcov = ~state
  )
  expect_equal(coef(fit), c(beertax = -0.63998), tolerance = 1e-5)
  expect_equal(fit$std_errors, c(beertax = 0.3570783), tolerance = 1e-6)
})

test_that("an effect may have any type, or be a combination", {
  set.seed(3)
  data <- simulate_workers(20, 6, 3)
  expected <- lm(y ~ factor(worker) + x, data)
  ids <- list(
    paste0("w", data$worker),
    factor(data$worker, 30:1),
    data$worker * 1e12,
    data$worker / 7,
    -1000L * data$worker,
    as.Date("2020-01-01") + data$worker
  )
  if (requireNamespace("bit64", quietly = TRUE)) {
    ids <- c(
      ids,
      list(bit64::as.integer64("9000000000000000000") + data$worker)
    )
  }
  for (id in ids) {
    data$id <- id
    fit <- regress(y ~ x, data, absorb = ~id)
    expect_dummy_fit(fit, expected)
    expect_equal(predict(fit, data), fitted(expected))
  }
  expect_dummy_fit(
    regress(y ~ x, data, absorb = ~ factor(worker):I(year > 3)),
    lm(y ~ interaction(worker, year > 3) + x, data)
  )
  dotted <- regress(y ~ ., data[c("y", "x", "worker")], absorb = ~worker)
  expect_dummy_fit(dotted, expected)
})

test_that("the row arguments, offsets and restrictions apply", {
  set.seed(4)
  data <- simulate_workers(30, 6, 9)
  data$x[c(3, 50)] <- data$worker[100] <- NA
  data$w[c(1, 7:12)] <- 0
  fit <- regress(
    y ~ x + factor(firm) + offset(z),
    data,
    subset = year != 4,
    weights = w,
    absorb = ~ worker + year
  )
  expected <- lm(
    y ~ factor(worker) + factor(year) + x + factor(firm) + offset(z),
    data,
    subset = year != 4 & worker != 2,
    weights = w
  )
  expect_dummy_fit(fit, expected)
  expect_equal(fit$row_counts$missing_by_column, c(x = 2))

  data <- simulate_workers(30, 3, 9)[-(1:2), ]
  data$count <- c(2, sample(3, 87, TRUE))
  counted <- regress(
    y ~ x,
    data,
    frequency = count,
    absorb = ~worker,
    vcov = "HC3"
  )
  copies <- data[rep(1:88, data$count), ]
  repeated <- regress(y ~ x + factor(worker), copies, vcov = "HC3")
  expect_equal(get_slope(counted), get_slope(repeated), tolerance = 1e-10)

  restricted <- regress(y ~ x + z, copies, absorb = ~worker, restrict = "x = z")
  summed <- lm(y ~ factor(worker) + I(x + z), copies)
  expect_equal(get_slope(restricted), unname(coef(summary(summed))[31, 1:2]))
})

test_that("robust covariances equal those of the fit with dummies", {
  skip_if_not_installed("sandwich")
  set.seed(5)
  data <- simulate_workers(40, 5, 7)
  formula <- y ~ x + z + factor(worker) + factor(firm) + factor(year)
  dummies <- lm(formula, data, weights = w)
  fit <- regress(y ~ x + z, data, weights = w, absorb = ~ worker + firm + year)
  for (type in paste0("HC", 0:3)) {
    expected <- sandwich::vcovHC(dummies, type)[2:3, 2:3]
    expect_equal(vcov(update(fit, vcov = type)), expected, tolerance = 1e-10)
  }
  data$cluster <- sample(12, 200, TRUE)
  expect_equal(
    vcov(update(fit, data = data, vcov = ~cluster)),
    sandwich::vcovCL(dummies, data$cluster, "HC1")[2:3, 2:3]
  )
  expect_equal(
    vcov(update(fit, vcov = hac(2))),
    vcov(regress(formula, data, weights = w, vcov = hac(2)))[2:3, 2:3]
  )
})

test_that("large effects and extreme units cost no digits", {
  set.seed(6)
  data <- simulate_workers(4000, 4, 90, "chain")
  data[c("x", "z", "y")] <- round(data[c("x", "z", "y")] * 1024)
  absorb <- ~ worker + firm + year
  fit <- regress(y ~ x + z, data, absorb = absorb)
  # These sums of integers are exact.
  shifted <- transform(
    data,
    x = x + 2^30 * (firm + year),
    y = y - 2^25 * worker
  )
  expect_equal(coef(update(fit, data = shifted)), coef(fit), tolerance = 1e-11)
  for (unit in c(1e200, 1e-200)) {
    scaled <- update(fit, data = transform(data, x = x * unit, y = y * unit))
    expect_equal(get_slope(scaled), get_slope(fit), tolerance = 1e-11)
  }
  data$sum <- data$x / 3 + data$z / 7 + sqrt(data$firm)
  data$tenure <- data$worker / 3 - data$year
  aliased <- regress(y ~ x + z + sum + tenure, data, absorb = absorb)
  expect_equal(coef(aliased), c(coef(fit), sum = NA, tenure = NA))
  expect_equal(sigma(regress(sum ~ x + z, data, absorb = absorb)), 0)
})

test_that("any thread count gives the same bits", {
  set.seed(7)
  data <- simulate_workers(20000, 4, 3000, "seldom")[sample.int(80000), ]
  fits <- lapply(1:2, function(threads) {
    withr::local_options(leastsq.threads = threads)
    regress(
      y ~ x * z + w,
      data,
      absorb = ~ worker + firm + year,
      vcov = ~worker
    )
  })
  expect_identical(vcov(fits[[1]]), vcov(fits[[2]]))
  expect_identical(residuals(fits[[1]]), residuals(fits[[2]]))
  data <- data[names(residuals(fits[[1]])), ]
  for (name in c("worker", "firm", "year")) {
    expect_lt(max(abs(rowsum(residuals(fits[[1]]), data[[name]]))), 1e-8)
  }
})

test_that("mistakes in `absorb` are explained", {
  for (absorb in list("id", y ~ id, ~1, ~., ~ id^t, ~ id[x], ~ cbind(id, t))) {
    expect_error(
      regress(y ~ x, small_panel, absorb = absorb),
      "absorb",
      class = "leastsq_error_argument"
    )
  }
  expect_error(
    regress(y ~ x, small_panel, absorb = ~firm),
    class = "leastsq_error_missing_column"
  )
  expect_error(
    regress(y ~ x + t | id + state^t, small_panel),
    "regress(y ~ x + t, data, absorb = ~ id + state:t)",
    fixed = TRUE
  )
})

test_that("blank or misspelt text levels are errors unless they are factors", {
  data <- transform(small_panel, id = c("a", "A", "b", "c", "d", "")[id])
  expect_error(
    regress(y ~ x, data, absorb = ~id),
    class = "leastsq_error_ambiguous_labels"
  )
  expect_error(
    regress(y ~ x, data, subset = 5:24, absorb = ~id),
    class = "leastsq_error_blank_label"
  )
  expect_equal(df.residual(regress(y ~ x, data, absorb = ~ factor(id))), 17)
})

test_that("sparse random graphs, long chains and weak links are solved", {
  set.seed(8)
  n <- 30000
  index <- seq_len(n)
  designs <- list(
    data.frame(a = sample(n / 3, n, TRUE), b = sample(n / 4, n, TRUE)),
    data.frame(a = index %/% 3, b = (index + 1) %/% 3),
    data.frame(
      a = index %/% 10,
      b = sample(50, n, TRUE) + 50 * (index > n / 2 + 4)
    )
  )
  for (data in designs) {
    # Each row has a twin with opposite residuals, so the slope is exactly 2.
    within <- rnorm(n)
    error <- residuals(lm(rnorm(n) ~ 0 + within))
    data <- rbind(data, data)
    draw_effect <- \(codes) 10 * rnorm(max(codes) + 1)[codes + 1]
    data$x <- c(within, -within) + draw_effect(data$a) + draw_effect(data$b)
    data$y <- 2 * data$x + c(error, -error) + draw_effect(data$b)
    fit <- regress(y ~ x, data, absorb = ~ a + b)
    expect_equal(coef(fit), c(x = 2), tolerance = 1e-12)
    expect_lt(max(abs(residuals(fit) - c(error, -error))), 1e-9)
  }
})

test_that("a link of very small weight is solved", {
  set.seed(9)
  data <- simulate_workers(1000, 4, 10)
  data$firm <- data$firm + 10 * (seq_len(4000) > 2001)
  # Row 2001 is the only link between the two halves, so it is fitted exactly.
  data$w[2001] <- 1e-8
  fit <- regress(y ~ x, data, weights = w, absorb = ~ worker + firm)
  expect_lt(abs(residuals(fit)[["2001"]]), 1e-4)
})
