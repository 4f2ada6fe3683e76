# Expects an error of this cause, whose message has each of the words in `...`.
expect_refusal <- function(object, cause, ...) {
  class <- paste0("leastsq_error_", cause)
  error <- testthat::expect_error({{ object }}, class = class)
  for (word in c(...)) {
    testthat::expect_match(conditionMessage(error), word, fixed = TRUE)
  }
}

# Figures that are given to 7 digits.
expect_figures <- function(object, expected) {
  testthat::expect_equal(as.vector(object), expected, tolerance = 1e-6)
}

predict_at <- function(regression, ...) {
  unname(predict(regression, data.frame(...), extrapolation = FALSE))
}

# A column of every usual type.
mixed_rows <- function(seed, n = 60) {
  withr::local_seed(seed)
  pick <- function(x) sample(rep_len(x, n))
  d <- data.frame(
    x = runif(n, 1, 9),
    z = rnorm(n),
    i = pick(1:4),
    g = pick(c("b", "a", "c")),
    f = factor(pick(c("lo", "hi", "mid")), c("lo", "mid", "hi")),
    o = ordered(pick(1:3)),
    l = pick(c(TRUE, FALSE)),
    day = as.Date("2020-01-01") + sample(700, n, TRUE),
    w = runif(n, 0.5, 2)
  )
  d$m <- cbind(a = rnorm(n), b = rnorm(n))
  d$y <- 10 + d$x - d$z + d$l + rnorm(n)
  d
}

# Compares whatever both fits can give. `peer` is from lm().
expect_like_lm <- function(fit, peer, label = deparse1(formula(peer))) {
  parts <- function(model) {
    fields <- c("coefficients", "sigma", "df", "aliased", "cov.unscaled")
    if (attr(terms(model), "intercept") == 1L && is.null(model$offset)) {
      fields <- c(fields, "r.squared", "adj.r.squared", "fstatistic")
    }
    list(
      coef = coef(model),
      vcov = vcov(model),
      confint = confint(model),
      summary = unclass(summary(model))[c(fields, "residuals")],
      anova = as.matrix(anova(model)),
      fitted = c(fitted(model)),
      pearson = c(residuals(model, "pearson")),
      sizes = c(nobs(model), df.residual(model), deviance(model), sigma(model)),
      likelihood = c(logLik(model), logLik(model, REML = TRUE)),
      criteria = c(AIC(model), BIC(model)),
      frame = lapply(model.frame(model), as.vector),
      matrix = model.matrix(model),
      levels = unlist(model$xlevels),
      omitted = model$na.action
    )
  }
  differences <- all.equal(parts(peer), parts(fit), tolerance = 1e-7)
  testthat::expect_identical(differences, TRUE, info = label)
}

# Fits the same arguments with regress(), which must be quiet, and with lm().
expect_lm_fit <- function(...) {
  call <- sys.call()
  call[[1L]] <- quote(regress)
  env <- parent.frame()
  fit <- testthat::expect_silent(eval(call, env))
  call[[1L]] <- quote(lm)
  expect_like_lm(fit, eval(call, env))
  invisible(fit)
}

# The value of `fn(...)` in a new R process that has only this package loaded.
in_fresh_r <- function(fn, ...) {
  testthat::skip_if_not_installed("callr")
  callr::r(fn, list(...), timeout = 120)
}

# A right side of sums and products of mixed_rows()'s columns, half of the time
# without an intercept.
random_terms <- function(seed, names = c("x", "z", "g", "f", "o", "l")) {
  withr::local_seed(seed)
  term <- function() paste(sample(names, sample(2, 1)), collapse = ":")
  paste(c(sample(0:1, 1), replicate(sample(2:4, 1), term())), collapse = " + ")
}

# The code in backticks in the message of the error that `object` raises.
get_remedies <- function(object) {
  text <- conditionMessage(tryCatch(object, leastsq_error = identity))
  gsub("`", "", regmatches(text, gregexpr("`[^`]+`", text))[[1L]])
}

# Runs a failing call again, with the `argument = value` that its error offers.
run_remedy <- function(call, argument) {
  call <- substitute(call)
  remedies <- get_remedies(eval(call, parent.frame()))
  remedy <- remedies[startsWith(remedies, paste(argument, "="))][1L]
  call[[argument]] <- str2lang(remedy)[[3L]]
  eval(call, parent.frame())
}
