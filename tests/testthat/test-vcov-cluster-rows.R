test_that("CR2 with absorbed effects has the published value", {
  vcov <- cluster_by(~id, "CR2")
  fit <- regress(y ~ x, small_panel, absorb = ~ id + t, vcov = vcov)
  expect_equal(fit$std_errors[["x"]], 0.08907075, tolerance = 1e-7)
  df <- test_hypothesis(fit, "x")$parameter
  expect_equal(df, c(df = 3.77781), tolerance = 1e-6)
})

test_that("absorbed effects give the results of their dummies", {
  withr::local_seed(1)
  data <- expand.grid(t = 1:9, unit = 1:16)[-sample(144L, 30L), ]
  data <- transform(
    data[sample(114L), ],
    id = (unit + 1L) %/% 2L,
    half = t > 4,
    x = rnorm(114L) + unit / 5,
    z = rexp(114L),
    y = rnorm(114L) + t / 3,
    w = c(0, runif(113L))
  )
  data$x[2L] <- NA
  effects <- list(
    nested = c(~unit, ~ . + factor(unit)),
    crossed = c(~t, ~ . + factor(t)),
    both = c(~ unit + t, ~ . + factor(unit) + factor(t)),
    three = c(
      ~ unit + id:half + t,
      ~ . + factor(unit) + factor(id):half + factor(t)
    )
  )
  slopes <- c("x", "z")
  for (pair in effects) {
    for (type in c("CR2", "CR3", "CR1")) {
      plain <- regress(
        y ~ x + z,
        data,
        weights = w,
        vcov = cluster_by(~id, type)
      )
      fits <- list(
        update(plain, absorb = pair[[1L]]),
        update(plain, pair[[2L]])
      )
      results <- lapply(fits, function(fit) {
        wild <- test_hypothesis(fit, "x", method = "wild")
        c(
          wild$draws / wild$statistic,
          if (type == "CR1") {
            withr::with_seed(1, bootstrap_fit(fit, 20))$replicates[, slopes]
          } else {
            c(
              coef(summary(fit))[slopes, ],
              test_hypothesis(fit, slopes)$p.value
            )
          }
        )
      })
      expect_equal(results[[1L]], results[[2L]], tolerance = 1e-9)
    }
    replicates <- lapply(fits, function(fit) {
      fit <- update(fit, vcov = "classical")
      withr::with_seed(1, bootstrap_fit(fit, 20))$replicates[, slopes]
    })
    expect_equal(replicates[[1L]], replicates[[2L]], tolerance = 1e-9)
  }
})

test_that("too many levels across clusters are refused", {
  data <- data.frame(unit = rep(1:2500, 2), id = rep(1:10, each = 500))
  data <- transform(data, x = sin(1:5000), y = cos(1:5000 * 3))
  expect_error(
    regress(y ~ x, data, absorb = ~unit, vcov = cluster_by(~id, "CR3")),
    "2 500 absorbed levels",
    class = "leastsq_error_too_many_levels"
  )
})

test_that("data that is not in memory has only CR1", {
  is_served <- FALSE
  read_chunk <- function(reset) {
    is_first <- !reset && !is_served
    is_served <<- !reset
    if (is_first) small_panel
  }
  fit <- regress(y ~ x, read_chunk, vcov = cluster_by(~id))
  expect_equal(vcov(fit), vcov(regress(y ~ x, small_panel, vcov = ~id)))
  class <- "leastsq_error_no_rows_kept"
  expect_error(update(fit, vcov = cluster_by(~id, "CR2")), "CR2", class = class)
  expect_error(test_hypothesis(fit, "x", method = "wild"), class = class)
  expect_error(bootstrap_fit(fit), class = class)
})

test_that("a prediction with absorbed effects has no CR2 standard error", {
  vcov <- cluster_by(~id, "CR2")
  fit <- regress(y ~ x, small_panel, absorb = ~ id + t, vcov = vcov)
  expect_refusal(predict(fit, se.fit = TRUE), "effect_variance")
})
