# For a fit that is not an `lm`, car's default methods take df.residual() and a
# chi-squared test, and invert vcov(). These methods give the fit's own tests.

#' @exportS3Method car::linearHypothesis
# nolint start: object_name_linter.
linearHypothesis.leastsq <- function(
  model,
  hypothesis.matrix,
  rhs = NULL,
  test = c("F", "Chisq"),
  ...
) {
  model <- prepare_car_test(model, "`linearHypothesis()`", ...names())
  names <- variable.names(model)
  if (is.character(hypothesis.matrix) && anyDuplicated(names)) {
    left <- rbind(car::makeHypothesis(names, hypothesis.matrix, rhs))
    is_used <- colSums(left != 0)[seq_along(names)] > 0
    check_unique_names(names[is_used], names, function(name) {
      gettext("Rename one of the columns, or give the equations as a matrix.")
    })
  }
  if (inherits(model, "lm")) {
    return(NextMethod())
  }
  test <- check_choice(test, "test", c("F", "Chisq"))
  call_default <- function(...) {
    model <- set_test_df(model)
    car::linearHypothesis.default(model, hypothesis.matrix, rhs, test, ...)
  }
  if (overrides_inference(...)) {
    return(call_default(...))
  }
  # car lays out the table. The identity replaces a covariance that may be
  # singular, unless car prints it. The results that depend on it are replaced.
  covariance <- compute_finite_covariance(get_solution(model))
  verbose <- isTRUE(list(...)[["verbose"]])
  table <- call_default(
    vcov. = if (verbose) covariance else diag(length(names)),
    suppress.vcov.msg = TRUE,
    ...
  )
  left <- if (is.character(hypothesis.matrix)) {
    rbind(car::makeHypothesis(names, hypothesis.matrix, rhs))
  } else {
    cbind(rbind(hypothesis.matrix), rhs %||% 0)
  }
  right <- left[, ncol(left)]
  left <- left[, -ncol(left), drop = FALSE]
  result <- test_combinations(get_solution(model), left, right)
  if (length(result$contradictory) > 0L) {
    fail(
      "contradiction",
      gettext("The hypothesis contradicts the fit's restrictions."),
      gettext("Test it on the fit without `restrict`.")
    )
  }
  error_df <- compute_joint_df(model, list(result$directions))
  table[, 1L] <- error_df + c(nrow(left), 0)
  table[2L, 2:4] <- tabulate_wald(
    model,
    result$statistic,
    result$df,
    test,
    error_df
  )
  left[is.na(result$std_errors), ] <- NA
  attr(table, "vcov")[] <- left %*% tcrossprod(covariance, left)
  table
}

#' @exportS3Method car::Anova
Anova.leastsq <- function(mod, type = "II", test.statistic = "F", ...) {
  mod <- prepare_car_test(mod, "`Anova()`", ...names())
  if (inherits(mod, "lm")) {
    return(NextMethod())
  }
  require_capability(mod, "unrestricted", gettext("A table by term"))
  if (overrides_inference(...)) {
    method <- get_default_method("car", "Anova")
    return(method(set_test_df(mod), type, test.statistic, ...))
  }
  type <- check_choice(as.character(type), "type", c("II", "III", "2", "3"))
  test <- check_choice(test.statistic, "test.statistic", c("F", "Chisq"))
  tabulate_term_tests(mod, if (type %in% c("II", "2")) "II" else "III", test)
}
# nolint end

# The model to test, given the names of the further `arguments`.
prepare_car_test <- function(fit, purpose, arguments) {
  fit <- migrate_fit(fit)
  require_capability(fit, "well_conditioned", purpose)
  # car's default methods would ignore it.
  if ("white.adjust" %in% arguments) {
    require_capability(fit, "lm_compatible", "`white.adjust`")
  }
  select_car_model(fit, arguments)
}

# Whether the arguments replace the fit's covariance, coefficients or df.
overrides_inference <- function(...) {
  any(c("vcov", "vcov.", "coef.", "error.df") %in% ...names())
}

# car's columns for Wald tests with F statistics `f` on `df` restrictions.
tabulate_wald <- function(fit, f, df, test, error_df) {
  columns <- if (test == "F") {
    list(df, f, compute_f_p_value(f, df, fit, error_df))
  } else {
    if (!is.null(describe_f_distribution(fit, df))) {
      inform(
        "chi_squared",
        gettext(
          "With few clusters, a joint chi-squared test rejects too often."
        ),
        gettext("The default F test corrects for the number of clusters.")
      )
    }
    list(df, f * df, pchisq(f * df, df, lower.tail = FALSE))
  }
  setNames(columns, c("Df", test, sprintf("Pr(>%s)", test)))
}

# A type II statistic is the Wald chi-squared of a term and the terms that
# contain it, minus that of the containing terms alone.
tabulate_term_tests <- function(fit, type, test) {
  labels <- c("(Intercept)", attr(fit$terms, "term.labels"))
  members <- attr(fit$terms, "factors") > 0L
  terms <- setdiff(fit$assign, if (type == "II") 0L)
  test_jointly <- function(terms) {
    if (length(terms) == 0L) {
      return(list(df = 0L))
    }
    test_terms(get_solution(fit), fit$assign %in% terms, TRUE)[[1L]]
  }
  containing <- lapply(terms, function(term) {
    if (type == "II") {
      setdiff(which(colSums(members[, term] & !members) == 0L), term)
    }
  })
  joint <- lapply(Map(c, terms, containing), test_jointly)
  higher <- lapply(containing, test_jointly)
  get_wald <- function(x) if (x$df > 0L) x$df * x$statistic else 0
  df <- as.double(pull_field(joint, "df") - pull_field(higher, "df"))
  wald <- vapply(joint, get_wald, 1) - vapply(higher, get_wald, 1)
  f <- replace(pmax(wald, 0) / df, df == 0, NA)
  outer <- get_fields(joint, "directions")
  inner <- get_fields(higher, "directions")
  error_df <-
    compute_joint_df(fit, Map(subtract_directions, outer, inner, fit$rank))
  columns <- tabulate_wald(fit, f, df, test, error_df)
  row_names <- labels[terms + 1L]
  if (test == "F") {
    columns <- Map(c, columns, c(get_test_df(fit), NA, NA))
    row_names <- c(row_names, "Residuals")
  }
  table <- new_table(columns, class = "anova", row_names = row_names)
  attr(table, "heading") <- c(
    paste0(gettextf("Analysis of Deviance Table (Type %s tests)", type), "\n"),
    gettextf("Response: %s", fit$schema$variables[[1L]]$name),
    if (test == "F") describe_f_distribution(fit, df)
  )
  table
}

#' @exportS3Method car::ncvTest
# nolint start: object_name_linter.
ncvTest.leastsq <- function(model, var.formula, ...) {
  required <- c("lm_compatible", "positive_weights")
  require_capability(model, required, "`ncvTest()`")
  model <- embed_data(model, if (!missing(var.formula)) var.formula)
  NextMethod()
}

#' @exportS3Method car::ceresPlot
ceresPlot.leastsq <- function(model, ...) {
  required <- c("lm_compatible", "well_conditioned")
  require_capability(model, required, "`ceresPlot()`")
  model <- embed_data(model)
  NextMethod()
}

# car codes new rows as lm() does, which trains fewer terms than the fit.
#' @exportS3Method car::Predict
Predict.leastsq <- function(object, newdata, ...) {
  required <- c("lm_compatible", "well_conditioned")
  require_capability(object, required, "`Predict()`")
  require_unshifted(object, "`Predict()`")
  if (!missing(newdata) && !is.null(newdata)) {
    expected <- predict(object, newdata, extrapolation = FALSE)
    actual <- suppressWarnings(stats::predict.lm(object, newdata))
    if (!isTRUE(all.equal(expected, actual, check.attributes = FALSE))) {
      fail(
        "row_dependent",
        gettext("`Predict()` would not compute the terms as the fit did."),
        gettext("Use `predict()`.")
      )
    }
  }
  object <- select_car_model(object, ...names())
  NextMethod()
}

#' @exportS3Method car::Confint
Confint.leastsq <- function(object, ...) {
  object <- select_car_model(object, ...names())
  NextMethod()
}

#' @exportS3Method car::S
S.leastsq <- Confint.leastsq

#' @exportS3Method car::brief
brief.leastsq <- Confint.leastsq

# car gives Tukey's test only to the class "lm" itself.
#' @exportS3Method car::residualPlots
residualPlots.leastsq <- function(model, ...) {
  required <- c("lm_compatible", "well_conditioned", "positive_weights")
  require_capability(model, required, "`residualPlots()`")
  model <- as_lm(embed_data(model))
  model$call$formula <- formula(model)
  # Or car would do this by update(), which calls regress() if there are lags.
  if (inherits(model$na.action, "exclude")) {
    class(model$na.action) <- "omit"
    model$call$na.action <- quote(stats::na.omit)
  }
  car::residualPlots(model, ...)
}
# nolint end
