# The kinds of fit that test-sweep.R uses, and a brute-force reference for each.
# A kind is a set of features of the model `y ~ x + z + g`.

# lintr does not see variables in formulas or columns in arguments.
# nolint start: object_usage_linter.

# What each feature adds to the call of regress(), or applies to the `fit`.
sweep_features <- alist(
  weighted = list(weights = w),
  frequency = list(frequency = k),
  restricted = list(restrict = "z = 0"),
  robust = list(vcov = "HC1"),
  clustered = list(vcov = ~id),
  hac = list(vcov = hac(2)),
  absorbed = list(absorb = ~firm),
  instrumented = list(instruments = x ~ q1 + q2),
  lagged = list(time = ~t),
  zero_weights = list(weights = w),
  incomplete = list(na.action = na.exclude),
  ill_conditioned = list(),
  chunks = list(data = chunks_of(d, 24)),
  arrow = list(data = arrow::arrow_table(d)),
  parquet = list(data = write_parquet_dataset(d)),
  duckdb = list(data = put(d)),
  summary = list(data = summarize_rows(d)),
  grouped = list(by = ~part),
  selected = stepwise(
    fit,
    "backward",
    enter = 1e-9,
    remove = 1e-9,
    keep = keep
  ),
  variance_corrected = correct_variance(fit, ~q1),
  serial_corrected = correct_autocorrelation(fit)
)

# Two features cannot set the same argument.
list_feature_pairs <- function() {
  pairs <- utils::combn(names(sweep_features), 2L, simplify = FALSE)
  Filter(\(pair) !anyDuplicated(names(list_feature_arguments(pair))), pairs)
}

list_feature_arguments <- function(features) {
  calls <- Filter(\(x) x[[1L]] == "list", unname(sweep_features[features]))
  do.call(c, lapply(calls, \(x) as.list(x)[-1L]))
}

# The 48 rows that every kind uses. With lags, they are not in time order.
make_sweep_rows <- function(features) {
  d <- bridge_data()
  withr::local_seed(2)
  d$q1 <- d$x + rnorm(48)
  d$q2 <- d$x + rnorm(48, sd = 3)
  d$noise <- rnorm(48)
  d$firm <- factor(sample(rep(1:4, 12)))
  d$t <- if ("lagged" %in% features) sample(48) else 1:48
  d$u <- d$z[match(d$t + 1, d$t)]
  d$part <- "a"
  d$row <- 1:48
  if (!"weighted" %in% features) {
    d$w <- 1
  }
  d
}

# The rows of make_sweep_rows(), and others that must have no influence.
make_sweep_data <- function(features) {
  d <- make_sweep_rows(features)
  add_rows <- function(feature, ...) {
    if (feature %in% features) {
      rows <- replace(d[1:8, ], c("y", "t"), list(40 + 1:8, nrow(d) + 1:8))
      rows[...names()] <- list(...)
      d <<- rbind(d, `rownames<-`(rows, nrow(d) + 1:8))
    }
  }
  add_rows("zero_weights", w = 0)
  add_rows("incomplete", y = NA_real_)
  if ("lagged" %in% features) {
    d["0", ] <- transform(d[d$t == 1, ], t = 0, u = z, y = NA)
    d$u[is.na(d$u)] <- 0
  }
  if ("grouped" %in% features) {
    d <- rbind(d, transform(d, part = "b", y = rev(y)))
  }
  if ("ill_conditioned" %in% features) {
    d$x <- d$x + 1.7e9
  }
  d
}

write_parquet_dataset <- function(d) {
  path <- tempfile(fileext = ".parquet")
  arrow::write_parquet(d, path, chunk_size = 24)
  arrow::open_dataset(path)
}

summarize_rows <- function(d) {
  columns <- cbind(
    model.matrix(~ z + g + q1 + q2 + noise, d)[, -1L],
    d[c("x", "y")]
  )
  as_summary_data(nrow(d), colMeans(columns), covariances = cov(columns))
}

# The variables of the calls: `fit`, its data `d`, and for a grouped fit, all
# `groups`. `put(d)` gives a table in DuckDB.
fit_sweep_kind <- function(features, put) {
  keep <- c(
    "x",
    if ("lagged" %in% features) "lag(u)" else "z",
    if ("summary" %in% features) c("gb", "gc") else "g"
  )
  d <- make_sweep_data(features)
  env <- list2env(mget(c("d", "keep", "put")), parent = environment(chunks_of))
  formula <- reformulate(c(keep, if ("selected" %in% features) "noise"), "y")
  arguments <- list(formula = str2lang(deparse1(formula)), data = quote(d))
  arguments <- utils::modifyList(
    arguments,
    as.list(list_feature_arguments(features))
  )
  arguments$restrict <- if ("restricted" %in% features) paste(keep[2L], "= 0")
  if ("grouped" %in% features) {
    env$groups <- eval(as.call(c(quote(regress_groups), arguments)), env)
    env$fit <- env$groups[["a"]]
  } else {
    env$fit <- eval(as.call(c(quote(regress), arguments)), env)
  }
  for (call in Filter(\(x) x[[1L]] != "list", sweep_features[features])) {
    env$fit <- eval(call, env)
    env$groups <- NULL
  }
  env$new <- transform(d[1:3, ], gb = +(g == "b"), gc = +(g == "c"))
  env
}

# An lm on expanded, substituted, dummy-coded, hand-lagged or transformed rows.
# For two-stage and generalized least squares, it has those estimates, and the
# residuals and the decomposition that give their covariance.
fit_reference <- function(
  features,
  terms = c("x", "z", "g"),
  d = make_sweep_rows(features),
  with = NULL,
  without = NULL,
  first_stage = FALSE
) {
  has <- function(feature) feature %in% setdiff(c(features, with), without)
  if (has("frequency")) {
    d <- d[c(seq_len(nrow(d)), rep(seq_len(nrow(d)), d$k - 1)), ]
  }
  observed <- d$x
  all_terms <- c(if (has("absorbed")) "firm", terms)
  terms <- setdiff(all_terms, if (has("restricted")) "z")
  run_lm <- function(terms, response = "y") {
    call <- call("lm", reformulate(terms, response, env = globalenv()), d)
    call$weights <- if (any(d$w != 1)) quote(w)
    eval(call, globalenv())
  }
  if (has("variance_corrected")) {
    d$w <- exp(-fitted(lm(log(residuals(run_lm(terms))^2) ~ q1, d)))
  }
  fit <- run_lm(terms)
  x <- model.matrix(fit)
  first_terms <- c(setdiff(all_terms, "x"), "q1", "q2")
  if (first_stage) {
    fit <- run_lm(first_terms, "x")
  } else if (has("instrumented")) {
    d$x <- fitted(run_lm(first_terms, "x"))
    fit <- run_lm(terms)
    fit$fitted.values <- drop(x %*% coef(fit))
    fit$residuals <- d$y - fit$fitted.values
  }
  for (iteration in seq_len(if (has("serial_corrected")) 50L else 0L)) {
    errors <- (d$y - x %*% coef(fit))[order(d$t)]
    rho <- sum(errors[-1L] * errors[-48L]) / sum(errors[-48L]^2)
    filter <- diag(c(sqrt(1 - rho^2), rep(1, 47L)))
    filter[cbind(2:48, 1:47)] <- -rho
    filter <- filter[d$t, d$t]
    parts <- c("coefficients", "residuals", "effects", "qr")
    fit[parts] <- lm.fit(
      filter %*% x,
      setNames(drop(filter %*% d$y), rownames(d))
    )[parts]
    fit$fitted.values <- drop(x %*% coef(fit))
    fit$rho <- rho
  }
  fit$covariance <- if (has("robust")) {
    sandwich::vcovHC(fit, "HC1")
  } else if (has("clustered")) {
    sandwich::vcovCL(fit, d$id)
  } else if (has("hac")) {
    sandwich::NeweyWest(fit, 2, d$t, prewhite = FALSE, adjust = TRUE)
  } else {
    vcov(fit)
  }
  fit$test_df <- if (has("clustered")) 7 else fit$df.residual
  fit$is_clustered <- has("clustered")
  fit$data <- transform(d, x = observed)
  fit
}

# The variables of the expected values.
build_reference <- function(features) {
  fit <- fit_reference(features)
  d <- transform(make_sweep_rows(features), w = fit$data$w[1:48])
  list2env(
    list(
      fit = fit,
      d = d,
      new = d[1:3, ],
      cases = fit$data,
      v = fit$covariance,
      df = fit$test_df,
      features = features,
      # Estimated weights stay as they are.
      refit = function(..., data = d, without = NULL) {
        without <- c(
          without,
          if ("variance_corrected" %in% features) "variance_corrected"
        )
        fit_reference(features, ..., d = data, without = without)
      }
    ),
    parent = environment(chunks_of)
  )
}

# The estimate, standard error, t, p-value and 95% limits of the coefficients
# with these names, or of the combinations in the rows of a matrix.
compute_t_table <- function(reference, rows = c("x", "gb")) {
  b <- coef(reference)
  if (is.character(rows)) {
    rows <- +outer(rows, names(b), `==`)
  }
  estimate <- drop(rows %*% b)
  error <- sqrt(diag(rows %*% reference$covariance %*% t(rows)))
  p_value <- 2 * pt(-abs(estimate / error), reference$test_df)
  limits <- estimate + error %o% qt(c(0.025, 0.975), reference$test_df)
  cbind(estimate, error, estimate / error, p_value, limits)
}

# The F and p-value of the Wald test that the coefficients `names` are 0.
compute_wald_test <- function(reference, names = c("gb", "gc")) {
  b <- coef(reference)[names]
  q <- length(b)
  f <- sum(b * solve(reference$covariance[names, names], b)) / q
  df <- reference$test_df - reference$is_clustered * (q - 1)
  c(f, pf(f * df / reference$test_df, q, df, lower.tail = FALSE))
}

# The model matrix of `new` for a reference.
code_rows <- function(reference, new) {
  model.matrix(delete.response(terms(reference)), new)
}

# Weighted means and covariances of the columns of a reference and `y`.
compute_moments <- function(reference) {
  columns <- cbind(
    code_rows(reference, reference$data)[, -1L],
    y = reference$data$y
  )
  cov.wt(columns, reference$data$w, cor = TRUE, method = "ML")
}

# The reference's rows in time order, times the square roots of their weights.
whiten_reference <- function(reference) {
  rows <- order(reference$data$t)
  root <- sqrt(reference$data$w)
  x <- (root * model.matrix(reference))[rows, ]
  y <- (root * reference$data$y)[rows]
  lm(y ~ 0 + x)
}

# The exponent of the response with the largest likelihood.
find_box_cox_lambda <- function(reference) {
  y <- reference$data$y / exp(mean(log(reference$data$y)))
  compute_deviance <- function(lambda) {
    z <- sqrt(reference$data$w) * (y^lambda - 1) / lambda
    sum(qr.resid(reference$qr, z)^2)
  }
  optimize(compute_deviance, c(-3, 3), tol = 1e-9)$minimum
}

# Each row's error when its fold is left out.
compute_fold_errors <- function(refit, d, folds) {
  unsplit(
    lapply(split(d, folds), function(test) {
      training <- d[!rownames(d) %in% rownames(test), ]
      test$y - predict(refit(data = training), test)
    }),
    folds
  )
}

# nolint end
