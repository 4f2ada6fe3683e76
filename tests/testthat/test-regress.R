test_that("the small example gives its known figures", {
  d <- twelve_rows()
  fit <- regress(y ~ x, d)
  expect_figures(coef(fit), c(1.454545, 1.353147))
  expect_figures(fit$std_errors[["x"]], 0.1194863)
  expect_figures(predict_at(fit, x = 20), 28.51748)
  expect_figures(coef(regress(y ~ x + z, d)), c(1.415776, 1.352668, 0.00913847))
})

test_that("the examples of lm(), predict.lm() and anova.lm() run quietly", {
  weight <- PlantGrowth$weight[1:20]
  group <- gl(2, 10, 20, labels = c("Ctl", "Trt"))
  expect_lm_fit(weight ~ group)
  expect_lm_fit(weight ~ group - 1)

  withr::local_seed(1)
  x <- rnorm(15)
  y <- x + rnorm(15)
  w <- (1 + 0.5 * abs(x))^2
  new <- data.frame(x = seq(-3, 3, 0.5))
  fit <- expect_lm_fit(y ~ x, weights = w)
  peer <- lm(y ~ x, weights = w)
  expect_equal(
    predict(fit, new, interval = "pred", weights = ~ x^2, extrapolation = 0),
    predict(peer, new, interval = "pred", weights = ~ x^2)
  )

  sequence <- function(method) {
    fits <- list(method(sr ~ 1, data = LifeCycleSavings))
    for (change in c(. ~ . + pop15, . ~ . + pop75, . ~ . + dpi)) {
      fits <- c(fits, list(update(fits[[length(fits)]], change)))
    }
    lapply(list(fits, fits[c(4, 2, 1)]), function(x) {
      as.matrix(do.call(anova, c(x, test = "F")))
    })
  }
  expect_equal(expect_silent(sequence(regress)), sequence(lm))
})

test_that("models of R's own data sets are lm()'s", {
  expect_lm_fit(Fertility ~ ., swiss)
  expect_lm_fit(y ~ ., freeny)
  expect_lm_fit(stack.loss ~ stack.x)
  expect_lm_fit(log(Volume) ~ log(Girth) + log(Height), trees)
  expect_lm_fit(breaks ~ wool * tension, warpbreaks)
  expect_lm_fit(yield ~ block + N * P * K, npk)
  expect_lm_fit(terms(yield ~ block + N * P + K, keep.order = TRUE), npk)
  expect_lm_fit(Ozone ~ Solar.R + poly(Wind, 2) + factor(Month), airquality)
  expect_lm_fit(uptake ~ Type / Treatment + log(conc), CO2)
  expect_lm_fit(ncases ~ agegp + alcgp, esoph, weights = ncontrols + 1)
  expect_lm_fit(mpg ~ (wt + hp + factor(am))^2, mtcars, subset = cyl > 4)
  expect_lm_fit(Freq ~ Class + Sex + Age, as.data.frame(Titanic))
  expect_lm_fit(dist ~ speed, cars, method = "qr", singular.ok = TRUE)
  expect_lm_fit(dist ~ speed, as.list(cars), x = TRUE, model = FALSE)
  expect_lm_fit(dist ~ speed, list2env(cars))
  expect_lm_fit("dist ~ speed", cars)
  expect_equal(coef(regress(Nile ~ time(Nile))), coef(lm(Nile ~ time(Nile))))
})

test_that("models of MASS's data sets are lm()'s", {
  skip_if_not_installed("MASS")
  expect_lm_fit(Gas ~ Insul / Temp - 1, MASS::whiteside)
  expect_lm_fit(time ~ dist + climb, MASS::hills, weights = 1 / dist^2)
  expect_lm_fit(log(Days + 2.5) ~ .^3, MASS::quine)
  expect_lm_fit(medv ~ . + I(lstat^2), MASS::Boston)
  expect_lm_fit(Postwt ~ Prewt + Treat + offset(Prewt), MASS::anorexia)
  expect_lm_fit(Pulse ~ Sex * Exer + Height, MASS::survey)
  expect_lm_fit(Price ~ Cylinders + DriveTrain + Luggage.room, MASS::Cars93)
})

test_that("generated formulas and data give lm()'s results", {
  pool <- c(
    c("x", "z", "i", "g", "f", "o", "l", "m", "day", "log(x)", "I(z^2)"),
    c("factor(i)", "poly(w, 2)", "scale(z)", "I(x > 5)", "cut(w, 0:2)")
  )
  codings <- list("contr.sum", "contr.helmert", contr.treatment(3, base = 2))
  for (seed in 1:60) {
    d <- mixed_rows(seed, n = 150)
    withr::local_seed(seed)
    for (column in sample(c("y", "x", "z", "g", "f", "l", "i"), seed %% 3)) {
      d[[column]][sample(150, 5)] <- NA
    }
    if (seed %% 4 == 0) {
      d <- d[!(d$g %in% "a" & d$f %in% "hi"), ]
    }
    parts <- sample(pool, sample(4, 1))
    if (seed %% 4 == 0) {
      parts <- c("g", "f", setdiff(parts, c("g", "f")))
    }
    joints <- sample(c("+", "*", ":", "/"), length(parts), TRUE)
    joints[seq_along(parts) > min(1, length(parts) - 1)] <- "+"
    ending <- sample(c("1", "1", "1", "0", "offset(w)"), 1)
    arguments <- list(
      as.formula(paste("y ~", paste(parts, joints, collapse = " "), ending)),
      d,
      weights = if (seed %% 2 == 0) quote(w),
      subset = if (seed %% 5 == 0) quote(w > 0.6),
      contrasts = if ("f" %in% parts) list(f = sample(codings, 1)[[1]]),
      na.action = sample(c("na.omit", "na.exclude"), 1)
    )
    fit <- do.call(regress, arguments)
    peer <- do.call(lm, arguments)
    expect_like_lm(fit, peer)
    new <- d[rownames(model.frame(peer))[c(9, 2, 30)], ]
    predicted <- function(model) {
      found <- predict(model, new, TRUE, interval = "pred", weights = new$w)
      replace(found, "se.fit", list(unname(found$se.fit)))
    }
    expect_equal(predicted(fit), suppressWarnings(predicted(peer)), info = seed)
  }
})

test_that("the order of the rows does not matter", {
  for (seed in 1:3) {
    d <- mixed_rows(seed, n = 700)
    formula <- y ~ x * g + poly(z, 2) + m
    fit <- regress(formula, d, weights = w)
    sorted <- regress(formula, d[order(d$g, d$x), ], weights = w)
    expect_equal(coef(sorted), coef(fit), tolerance = 1e-10)
    expect_equal(vcov(sorted), vcov(fit), tolerance = 1e-10)
  }
})

test_that("t survives shifting and rescaling any column", {
  t_values <- function(d) coef(summary(regress(y ~ x + z + g, d)))[-1, 3]
  for (seed in 1:3) {
    d <- mixed_rows(seed)
    # In 64ths, so that shifting rounds nothing.
    d[c("y", "x", "z")] <- round(64 * d[c("y", "x", "z")]) / 64
    expected <- coef(summary(lm(y ~ x + z + g, d)))[-1, 3]
    for (column in c("y", "x", "z")) {
      for (change in list(c(1e9, 1), c(0, 1e-8), c(0, 1e12), c(-2^40, 8))) {
        changed <- d
        changed[[column]] <- change[1] + change[2] * d[[column]]
        expect_equal(t_values(changed), expected, tolerance = 1e-10)
      }
    }
  }
})

test_that("far origins lose no column", {
  d <- transform(twelve_rows(), t = 1.7e9 + x, yr = 2010 + x)
  expect_figures(coef(regress(y ~ t + z, d))[-1], c(1.352668, 0.00913847))
  for (formula in c(y ~ yr + I(yr^2) + I(yr^3), y ~ poly(yr, 3, raw = TRUE))) {
    cubic <- coef(summary(regress(formula, d)))[4, 1:2]
    expect_figures(cubic, c(-0.004532505, 0.01465732))
  }
})

test_that("an aliased column gets NA, and its relation is printed", {
  d <- transform(twelve_rows(), s = x + z, k = 3, a = +(g == "a"))
  fit <- expect_lm_fit(y ~ x + z + s, d)
  expect_identical(df.residual(fit), 9L)
  expect_output(print(fit), "s = x + z", fixed = TRUE)
  expect_output(print(expect_lm_fit(y ~ k + x, d)), "k = 3")
  expect_output(print(expect_lm_fit(y ~ g + a, d)), "a = 1 - gb - gc")
})

test_that("regress_fit() gives lm.wfit()'s results", {
  d <- mixed_rows(1)
  x <- cbind(one = 1, x = d$x, z = d$z, twice = 2 * d$x)
  parts <- c("coefficients", "residuals", "fitted.values", "rank")
  expect_equal(regress_fit(x, d$y)[parts], lm.fit(x, d$y)[parts])
  fit <- regress_fit(x, d$y, d$w)
  expect_equal(fit[parts], lm.wfit(x, d$y, d$w)[parts])
  peer <- lm(y ~ x + z, d, weights = w)
  expect_equal(unname(fit$std_errors[1:3]), unname(sqrt(diag(vcov(peer)))))
  expect_identical(fit$df.residual, 57L)
  expect_refusal(regress_fit(replace(x, 3, NA), d$y), "not_finite", "row 3")
  expect_refusal(regress_fit(x, d$y[-1]), "argument", "`y`")
  expect_refusal(regress_fit(x, d$m[-1, ]), "argument", "`y`")
  expect_refusal(regress_fit(d, d$y), "argument", "`x`")
})

test_that("forked fits do not hang after a threaded one", {
  skip_on_os("windows")
  withr::local_options(leastsq.threads = 2)
  d <- mixed_rows(1, n = 1e5)
  slopes <- function(i) coef(regress(y ~ x + z + m, d))
  expected <- slopes()
  forked <- parallel::mclapply(1:2, slopes, mc.cores = 2)
  expect_identical(forked, list(expected, expected))
})

test_that("a fit can be interrupted, and the next one is right", {
  skip_on_cran()
  skip_on_os("windows")
  # A recent R that was started in the background ignores interrupts.
  deaf <- in_fresh_r(function() {
    signal <- function() {
      tools::pskill(Sys.getpid(), tools::SIGINT)
      sum(vapply(seq_len(1e6), identity, 1L) > 0L) > 0L
    }
    tryCatch(signal(), interrupt = function(condition) FALSE)
  })
  skip_if(deaf, "This R ignores interrupts.")
  result <- in_fresh_r(function() {
    x <- matrix(stats::runif(3000 * 2500), 3000)
    y <- x[, 1]
    leastsq::regress_fit(x[, 1:2], y)
    # R ignores a signal that comes while system() runs, so more may follow.
    file.create(waiting <- tempfile())
    step <- sprintf("[ -e %s ] || exit; kill -INT %d", waiting, Sys.getpid())
    loop <- sprintf("(for s in 0.5 5 5 5; do sleep $s; %s; done)", step)
    system(loop, wait = FALSE, ignore.stdout = TRUE, ignore.stderr = TRUE)
    inside <- FALSE
    tryCatch(
      withCallingHandlers(
        repeat {
          leastsq::regress_fit(x, y)
        },
        interrupt = function(condition) {
          unlink(waiting)
          inside <<- "leastsq::regress_fit(x, y)" %in% as.character(sys.calls())
        }
      ),
      interrupt = identity
    )
    list(inside, stats::coef(leastsq::regress(dist ~ speed, datasets::cars)))
  })
  expect_equal(result, list(TRUE, coef(lm(dist ~ speed, cars))))
})

test_that("`offset` is a term of the formula, as for lm()", {
  d <- transform(twelve_rows(), o = x + z / 10)
  fit <- regress(y ~ x, d, offset = o)
  peer <- lm(y ~ x, d, offset = o)
  expect_figures(coef(fit), c(1.030303, 0.3479021))
  expect_equal(predict(fit, d[2:3, ]), predict(peer, d[2:3, ]))
  for (change in c(. ~ . + z, y ~ z)) {
    expect_equal(coef(update(fit, change)), coef(update(peer, change)))
  }
  expect_equal(coef(update(fit, offset = z)), coef(update(peer, offset = z)))
  expect_equal(coef(update(fit, offset = NULL)), coef(lm(y ~ x, d)))
  wrapper <- function(f, shift) regress(f, d, offset = shift)
  expect_equal(coef(wrapper(y ~ x, d$o)), coef(peer))
  expect_equal(coef(wrapper(y ~ x, NULL)), coef(lm(y ~ x, d)))
  expect_equal(coef(do.call(regress, list(y ~ x, d, offset = d$o))), coef(peer))
})

test_that("`method = \"model.frame\"` gives lm()'s model frame", {
  d <- transform(twelve_rows(), z = replace(z, 2, NA))
  expect_equal(
    regress(y ~ log(x) + z, d, x > 1, x, method = "model.frame"),
    lm(y ~ log(x) + z, d, x > 1, x, method = "model.frame")
  )
  expect_refusal(regress(y ~ x, d, method = "svd"), "argument", "`method`")
})
