panel <- withr::with_seed(8, simulate_workers(25, 5, 6))
absorbed <- regress(
  y ~ x + z,
  panel,
  weights = w,
  absorb = ~ worker + firm + year
)
dummies <- lm(
  y ~ factor(worker) + factor(firm) + factor(year) + x + z,
  panel,
  weights = w
)

test_that("the statistics and influence measures are those with dummies", {
  fields <- c("sigma", "r.squared", "adj.r.squared")
  expect_equal(unclass(summary(absorbed))[fields], summary(dummies)[fields])
  measures <- c(AIC, BIC, extractAIC, hatvalues, rstudent, cooks.distance)
  for (measure in measures) {
    expect_equal(measure(absorbed), measure(dummies))
  }
  expect_equal(dfbeta(absorbed), dfbeta(dummies)[, c("x", "z")])
  effects_only <- update(dummies, . ~ . - x - z)
  expect_equal(
    summary(absorbed)$within.r.squared,
    1 - deviance(dummies) / deviance(effects_only)
  )
  expect_equal(deviance(update(absorbed, . ~ 1)), deviance(effects_only))
})

test_that("the effects and the terms have the F tests of lm()", {
  pooled <- regress(y ~ x + z, panel, weights = w)
  expected <- anova(as_lm(pooled), dummies)
  test <- summary(absorbed)$effects_test
  expect_equal(c(test$statistic, test$df), c(expected$F[2], expected$Df[2]))
  expect_equal(anova(pooled, absorbed)$F, expected$F)
  expect_equal(
    anova(update(absorbed, . ~ x, absorb = ~worker), absorbed)$F,
    anova(lm(y ~ factor(worker) + x, panel, weights = w), dummies)$F
  )
  expect_equal(
    anova(update(absorbed, . ~ I(x - z)), absorbed)$F,
    anova(update(dummies, . ~ . - x - z + I(x - z)), dummies)$F
  )
  expect_error(
    anova(update(absorbed, absorb = ~firm), update(absorbed, absorb = ~worker)),
    class = "leastsq_error_not_nested"
  )
  expect_equal(
    unlist(drop1(absorbed, test = "F")["z", ]),
    unlist(drop1(dummies, test = "F")["z", ])
  )
  expect_equal(
    unlist(add1(absorbed, ~ . + w, test = "F")["w", ]),
    unlist(add1(dummies, ~ . + w, test = "F")["w", ])
  )
})

test_that("selection counts the effects", {
  steps <- stepwise(absorbed, "forward")$steps
  first <- update(dummies, paste(". ~ . -", steps$term[2]))
  expect_equal(steps$p_value[2], anova(first, dummies)$`Pr(>F)`[2])
  expect_equal(steps$aic, c(AIC(first), AIC(dummies)))
  expect_equal(steps$adj_r_squared[1], summary(first)$adj.r.squared)
  best <- best_model(best_subsets(absorbed), size = 1)
  expect_equal(fitted(best), fitted(first))
})

test_that("predictions and their intervals are those with dummies", {
  new <- transform(panel[1:30, ], x = x / 2, firm = rev(firm))
  withr::local_options(leastsq.extrapolation = FALSE)
  expect_equal(
    predict(absorbed, new, interval = "prediction", weights = 2),
    predict(dummies, new, interval = "prediction", weights = 2)
  )
  expect_equal(
    unname(predict(absorbed, se.fit = TRUE)$se.fit),
    unname(predict(dummies, se.fit = TRUE)$se.fit)
  )
  for (vcov in list("HC1", ~worker)) {
    robust <- update(absorbed, vcov = vcov)
    expect_equal(predict(robust, new), predict(dummies, new))
    expect_refusal(predict(robust, new, se.fit = TRUE), "effect_variance")
    expect_refusal(predict(robust, interval = "confidence"), "effect_variance")
  }
  expect_equal(
    predict(update(robust, vcov = "classical"), new, interval = "confidence"),
    predict(dummies, new, interval = "confidence")
  )
})

test_that("unseen and disconnected levels predict NA, with the reason", {
  data <- transform(small_panel, period = t + 4 * (id > 3), id = factor(id))
  fit <- regress(y ~ x, data, absorb = ~ id + period)
  new <- data.frame(x = 5, id = "1", period = c(2, 6))
  expect_warning(values <- predict(fit, new), "not connected")
  expect_equal(unname(values), c(9.272768, NA), tolerance = 1e-6)
  new <- data.frame(x = 5, id = c("1", "9", NA), period = 2)
  expect_warning(
    values <- predict(fit, new, interval = "confidence"),
    "row 2.*`id`",
    class = "leastsq_warning_unseen_level"
  )
  expect_equal(unname(is.na(values[, "lwr"])), c(FALSE, TRUE, TRUE))
  absorbing <- regress(y ~ x + state, data, absorb = ~id)
  expect_equal(predict(absorbing, data), fitted(absorbing))
  expect_warning(
    predict(absorbing, transform(data[1, ], state = 2)),
    "effects determine state"
  )
})

test_that("get_fixed_effects() has the coefficients of the dummies", {
  effects <- get_fixed_effects(absorbed)
  b <- unname(coef(dummies))
  expected <- c(b[1] + c(0, b[2:25]), 0, b[26:30], 0, b[31:34])
  expect_equal(effects$estimate, expected)
  expect_equal(which(effects$is_reference), c(26, 32))
  expect_output(print(effects), "worker include the intercept")
  data <- transform(small_panel, period = t + 4 * (id > 3))
  effects <- get_fixed_effects(regress(y ~ x, data, absorb = ~ id + period))
  expect_equal(effects$component, rep(c(1, 2, 1, 2), c(3, 3, 4, 4)))
  expect_equal(effects$level[effects$estimate == 0], c("1", "5"))
  expect_error(get_fixed_effects(regress(y ~ x, data)), "absorb")
})

test_that("an added-variable plot shows the columns net of the effects", {
  withr::local_pdf(NULL)
  points <- plot(absorbed, "added", along = "x")[[1]]
  expected <- residuals(update(dummies, x ~ . - x))
  expect_equal(points$x %||% points$points$x, unname(expected))
})

test_that("the summary describes the effects", {
  data <- rbind(small_panel, c(7, 1, 4, 1, 1))
  fit <- regress(y ~ x + state, data, absorb = ~ id + t, vcov = ~id)
  expect_snapshot(summary(fit))
})

test_that("what would be wrong with absorbed effects is refused", {
  calls <- alist(
    check_conditions(absorbed),
    chow_test(absorbed, ~ year > 2),
    standardized_coef(absorbed),
    raw_scale(absorbed),
    simulate_estimates(absorbed),
    predict(absorbed, type = "terms"),
    logLik(absorbed, REML = TRUE),
    plot(absorbed, "fit")
  )
  for (call in calls) {
    expect_error(eval(call), "absorb", class = "leastsq_error_not_ordinary")
  }
})

test_that("other packages get the slopes and the effects", {
  skip_if_not_installed("marginaleffects")
  slopes <- marginaleffects::avg_slopes(absorbed)
  expect_equal(slopes$estimate, unname(coef(absorbed)), tolerance = 1e-6)
  expect_equal(slopes$std.error, unname(absorbed$std_errors), tolerance = 1e-4)
  grid <- marginaleffects::datagrid(
    model = absorbed,
    x = 1,
    worker = 3,
    firm = 2
  )
  expect_equal(
    marginaleffects::predictions(absorbed, grid, vcov = FALSE)$estimate,
    unname(predict(dummies, grid))
  )
  expect_equal(
    glance.leastsq(absorbed)$within.r.squared,
    summary(absorbed)$within.r.squared
  )
})

test_that("a saved fit predicts, and has no label of an excluded row", {
  data <- transform(panel, worker = factor(paste0("secret", worker)))
  fit <- regress(
    y ~ x,
    data,
    subset = year > 0 & as.integer(worker) > 1,
    absorb = ~worker
  )
  saved <- unserialize(serialize(fit, NULL))
  expect_equal(predict(saved, data[6:9, ]), fitted(fit)[1:4])
  contains <- function(x, text) {
    length(grepRaw(text, serialize(x, NULL), fixed = TRUE)) > 0L
  }
  data$worker <- factor(replace(as.character(data$worker), 1:5, "excluded"))
  fit <- regress(y ~ x, data, subset = 6:125, absorb = ~worker)
  expect_false(contains(fit, "excluded"))
  expect_false(contains(summary(fit), "secret"))
})

test_that("a dependence among three effects is counted in small data", {
  withr::local_seed(1)
  for (sizes in list(c(3, 3, 3), c(2, 2, 3), c(6, 5, 4))) {
    data <- expand.grid(setNames(lapply(sizes, \(n) factor(1:n)), letters[1:3]))
    data[c("x", "y", "w")] <- replicate(3L, rexp(nrow(data)), FALSE)
    fit <- regress(y ~ x, data, weights = w, absorb = ~ a:b + a:c + b:c)
    expect_dummy_fit(fit, lm(y ~ a:b + a:c + b:c + x, data, weights = w))
  }
  data$id <- rep_len(1:7, nrow(data))
  expect_equal(
    c(vcov(regress(y ~ x, data, absorb = ~ a:b + a:c + b:c, vcov = ~id))),
    vcov(regress(y ~ (a + b + c)^2 + x, data, vcov = ~id))["x", "x"]
  )
  saturated <- data[
    as.integer(data$a) < 3 & data$b %in% 1:2 & data$c %in% 1:2,
  ]
  expect_warning(fit <- regress(y ~ x, saturated, absorb = ~ a:b + a:c + b:c))
  expect_equal(df.residual(fit), 0)
})

test_that("messages on different rows name singletons as the cause", {
  data <- rbind(small_panel, c(9, 1, 1, 3, 4))
  fit <- regress(y ~ x, data, absorb = ~id)
  expect_error(anova(regress(y ~ x, data), fit), "row 25, as singletons")
  expect_message(
    update(fit, absorb = NULL),
    "Different singletons were dropped"
  )
})

test_that("there is no slope for a variable that identifies an effect", {
  fit <- regress(y ~ x + x:t, small_panel, absorb = ~ id + t)
  expect_error(conditional_slopes(fit, "t"), "absorbed effects change with it")
  expect_equal(
    conditional_slopes(fit, "x", list(t = 2))$estimate,
    sum(coef(fit) * c(1, 2))
  )
})

test_that("partial residuals equal those of the fit with dummies", {
  withr::local_pdf(NULL)
  for (formula in list(y ~ x, y ~ x + t + state)) {
    fit <- regress(formula, small_panel, absorb = ~id)
    model <- lm(update(formula, ~ factor(id) + .), small_panel)
    expect_equal(
      plot(fit, "partial", along = "x")$x$y,
      unname(residuals(model, "partial")[, "x"])
    )
  }
})
