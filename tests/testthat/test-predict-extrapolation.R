test_that("extrapolation is one message that names the rows", {
  d <- transform(twelve_rows(), v = x + z / 10)
  fit <- regress(y ~ x + v, d)
  class <- "leastsq_message_extrapolation"
  far <- data.frame(x = c(5, 23), v = c(5.5, 23))
  expect_message(predict(fit, far), "(row 2)", fixed = TRUE, class = class)
  hidden <- data.frame(x = 2, v = 11)
  expect_message(predict(fit, hidden), "leverage", class = class)
  expect_silent(predict(fit, d))
  expect_silent(predict(fit, far, extrapolation = FALSE))
  expect_message(call_from_package(predict(fit, far)), class = class)
  withr::local_options(leastsq.extrapolation = FALSE)
  expect_silent(predict(fit, far))
})

test_that("an ordinary test set is quiet", {
  for (seed in 1:10) {
    d <- mixed_rows(seed, n = 250)
    fit <- regress(y ~ x + z + m + g, d[1:200, ])
    expect_silent(predict(fit, d[201:250, ]))
  }
})


test_that("small or skewed samples seldom raise a false alarm, and shifts do", {
  withr::local_seed(1)
  noted <- function(fit, new) {
    is.null(tryCatch(predict(fit, new), message = function(note) NULL))
  }
  for (case in list(list(rnorm, 30, 10), list(rlnorm, 200, 5))) {
    draw <- function(n) as.data.frame(matrix(case[[1]](n * case[[3]]), n))
    rates <- rowMeans(replicate(40, {
      d <- transform(draw(case[[2]]), y = rnorm(case[[2]]))
      fit <- regress(y ~ ., d)
      new <- draw(40)
      width <- diff(range(d$V1))
      c(
        noted(fit, new),
        noted(fit, transform(new, V1 = V1 + width)),
        noted(fit, `[<-`(new, 2, 1, max(d$V1) + 2.1 * width))
      )
    }))
    expect_lt(rates[1], 0.2)
    expect_equal(rates[2:3], c(1, 1))
  }
})

test_that("among a few rows, every one outside is named", {
  fit <- regress(y ~ x, twelve_rows())
  new <- data.frame(x = c(3L, NA, 6L, 9L, 13L))
  expect_message(predict(fit, new), "1 row of 5 lies .*[(]row 5[)].* 9.1% ")
  expect_message(predict(fit, new, na.action = na.omit), "In row 5, `x` is 13")
})

test_that("one far row is found anywhere among many", {
  fit <- regress(y ~ x, twelve_rows())
  for (row in c(1, 64, 65, 130, 200)) {
    for (far in list(-90, 90L)) {
      x <- replace(rep(6L, 200), c(7, row), c(NA, far))
      expect_message(predict(fit, data.frame(x)), sprintf("In row %d,", row))
    }
  }
})

test_that("a new combination of fitted levels is no extrapolation", {
  skip_if_not_installed("MASS")
  oats <- transform(MASS::oats, dose = as.integer(N))
  for (formula in c(Y ~ B + V + N, Y ~ B + V + dose)) {
    expect_silent(predict(regress(formula, oats[-1, ]), oats[1, ]))
  }
})

test_that("the methods for other packages turn the message off", {
  for (package in c("forecast", "insight", "marginaleffects")) {
    skip_if_not_installed(package)
  }
  fit <- regress(dist ~ speed, cars)
  far <- data.frame(speed = 60)
  expect_silent(forecast::forecast(fit, newdata = far))
  expect_silent(marginaleffects::predictions(fit, newdata = far))
  expect_silent(
    insight::get_predicted(fit, far, iterations = 3, ci_method = "quantile")
  )
  expect_message(predict(fit, far), class = "leastsq_message_extrapolation")
})
