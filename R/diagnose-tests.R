# The tests of check_conditions(), on which test_variance() and
# test_lack_of_fit() also build. Each takes the fit as a plain list and its
# `model_data`. It gives a `statistic`, its `df`, a `p_value`, the `size` of the
# departure and a `detail` sentence; or it stops in require_testable().

# Ramsey's RESET: do the square and cube of the fitted values improve the fit?
test_reset <- function(fit, model_data) {
  require_residual_variation(fit)
  statistics <- fit$statistics
  counted <- find_weighted_rows(fit) %||% TRUE
  fitted <- compute_linear_predictor(fit, model_data)[counted]
  if (statistics$centred) {
    fitted <- fitted - average_cases(fitted, count_row_cases(fit)[counted])
  }
  spread <- max(abs(fitted))
  is_flat <- isTRUE(statistics$model_norm <= 1e-10 * statistics$total_norm)
  require_testable(
    !is_flat && spread > 0,
    gettext("The fitted values do not vary.")
  )
  base <- replace(numeric(length(fit$residuals)), counted, fitted / spread)
  curved <- add_variable(fit, model_data, base, list(degrees = 2:3), list(NULL))
  df <- c(fit$df.residual - curved$df.residual, curved$df.residual)
  require_testable(
    df[1L] > 0L,
    gettext("The model already fits a mean to each group.")
  )
  require_testable(df[2L] >= 1, gettext("There are too few rows."))
  if (!has_capability(fit, "classical")) {
    df[2L] <- count_independent_units(fit) - df[1L]
    reason <- gettext("There are too few clusters, or the lag is too long.")
    require_testable(df[2L] >= 1, reason)
  }
  statistic <- if (curved$statistics$residual_norm == 0) {
    Inf
  } else if (has_capability(fit, "classical")) {
    compute_powers_wald(fit, curved)
  } else {
    compute_powers_score(fit, curved, df)
  }
  size <- 1 - (curved$statistics$sigma / statistics$sigma)^2
  template <- gettext("A curve would remove %s%% of the error variance.")
  new_f_result(statistic, df, size, template)
}

# The Wald F for the columns that `curved` adds to `fit`.
compute_powers_wald <- function(fit, curved) {
  is_added <- seq_along(curved$estimates) > length(fit$estimates)
  test_terms(get_solution(curved), is_added, TRUE)[[1L]]$statistic
}

# The robust score test, in F form. The powers have high leverage, so the
# residuals of `curved` understate their variance and a robust Wald test rejects
# too often. The score test takes the meat from the residuals of `fit` instead.
compute_powers_score <- function(fit, curved, df) {
  covariance <- fit$covariance
  # The score test uses HC1 or CR1, whatever the fit's adjustment for leverage.
  if (covariance$kind %in% c("hc", "cluster")) {
    covariance$type <- if (covariance$kind == "hc") "HC1"
  }
  # A row of high leverage h shrinks its own residual by 1 - h. That is undone,
  # as in HC3, only beyond 3 times the mean leverage, to keep the power.
  leverage <- compute_case_measures(fit, "leverage")$leverage
  threshold <- 3 * fit$rank / count_cases(fit)
  rows <- which(leverage > threshold & leverage < 1)
  curved$residuals <- fit$residuals
  curved$residuals[rows] <- fit$residuals[rows] *
    (1 - threshold) /
    (1 - leverage[rows])
  curved <- suppressWarnings(
    apply_covariance(curved, covariance),
    "leastsq_warning"
  )
  # apply_covariance() applies this small-sample factor, which is undone here.
  n <- count_cases(fit)
  unit_count <- sum(df)
  numerator <- if (is_clustered(fit)) {
    unit_count / (unit_count - 1) * (n - 1)
  } else {
    n
  }
  wald <- df[1L] * compute_powers_wald(fit, curved)
  score <- wald * numerator / curved$df.residual
  score / df[1L] * df[2L] / max(unit_count - score, 0)
}

# The number of independent terms in a robust meat, which bounds the score
# statistic. Newey-West's has n + lag overlapping windows of lag + 1 rows.
count_independent_units <- function(fit) {
  if (is_clustered(fit)) {
    return(get_test_df(fit) + 1)
  }
  lag <- fit$covariance$lag %||% 0
  ceiling((count_cases(fit) + lag) / (lag + 1))
}

# `size` is a share of the error variance, and `template` its description.
new_f_result <- function(statistic, df, size, template) {
  list(
    statistic = statistic,
    df = df,
    p_value = pf(statistic, df[1L], df[2L], lower.tail = FALSE),
    size = max(0, size),
    detail = sprintf(template, format_size(100 * max(0, size)))
  )
}

format_size <- function(x) format_number(round(x, 3L), 2L)

# NULL unless some rows repeat their predictors, in more groups than the rank.
test_replicates <- function(fit, model_data) {
  if (fit$df.residual < 2 || fit$statistics$residual_norm == 0) {
    return(NULL)
  }
  split <- split_pure_error(fit, model_data)
  df <- split$df
  if (df[1L] <= 0 || !split$has_pure_error) {
    return(NULL)
  }
  require_error_model(fit, needs_equal_variance = TRUE)
  size <- 1 - split$shares[2L] / df[2L] * fit$df.residual
  template <- gettext("Group means would remove %s%% of the error variance.")
  result <- new_f_result(split$statistic, df, size, template)
  # With a few chance pairs, the verdict would depend on how those were rounded.
  if (df[2L] < min(10, fit$df.residual / 5)) {
    result$size <- NULL
    result$untested <- gettext(
      "Too few rows have equal predictors to estimate pure error."
    )
  }
  result
}

# The `shares` of the residual sum of squares that are lack of fit and pure
# error, with their `df` and F `statistic`.
split_pure_error <- function(fit, model_data) {
  schema <- fit$schema
  # poly() gives equal values bases that differ by rounding.
  find_key_columns <- function(index) {
    term_column <- schema$term_columns[[index]]
    is_rounded <- inherits(term_column$prototype, "poly")
    if (is_rounded) schema$inputs[term_column$inputs] else index
  }
  indices <- pull_field(
    schema$variables[find_term_variables(schema)],
    "column_indices"
  )
  indices <- unique(unlist(lapply(indices, find_key_columns)))
  design <- build_design(schema, model_data, response = FALSE)
  design$variables <- model_data$columns[indices]
  design$terms <- as.list(seq_along(indices))
  scaled <- fit$residuals / fit$statistics$residual_norm
  sums <- cpp_split_residuals(design, scaled, get_workers(gettext("Checking")))
  df <- c(sums$groups - fit$rank, count_cases(fit) - sums$groups)
  list(
    shares = c(sums$between, sums$within),
    df = df,
    statistic = sums$between / df[1L] / (sums$within / df[2L]),
    # Copies of rows, as from frequencies, have no information on the error.
    has_pure_error = df[2L] > 0 && sums$within > 1e-20
  )
}

test_equal_variance <- function(fit, model_data) {
  require_error_model(fit)
  design <- build_design(fit$schema, model_data, response = FALSE)
  result <- regress_squared_residuals(fit, model_data, design)
  require_testable(
    result$is_valid,
    gettext(
      "The test is not valid with so few rows per coefficient, as in a paired or blocked design. Look at the residuals with plot()." # nolint: line_length_linter.
    )
  )
  squares <- result$squares
  copies <- count_row_cases(fit)
  is_high <- result$fitted > average_cases(squares, copies)
  ratio <- average_cases(squares[is_high], copies[is_high]) /
    average_cases(squares[!is_high], copies[!is_high])
  size <- if (result$studentized > 1e-10) sqrt(max(ratio, 1 / ratio)) else 1
  template <- gettext(
    "The residual standard deviation in one part of the data is %s times that in the other part." # nolint: line_length_linter.
  )
  detail <- sprintf(template, format_number(size, 3L))
  c(
    test_chi_squared(result$studentized, result$df),
    size = size,
    detail = detail
  )
}

# The regression of the squared Pearson residuals on a constant and the columns
# of `design`, with the Breusch-Pagan statistics: Koenker's `studentized` one,
# n R-squared, and the `classical` one.
regress_squared_residuals <- function(fit, model_data, design) {
  squares <- unname(compute_pearson_residuals(fit) / fit$statistics$sigma)^2
  copies <- count_row_cases(fit)
  design[c("offsets", "intercept")] <- list(list(), TRUE)
  layout <- list(
    selection = design$selection,
    row_count = max(0L, design$selection)
  )
  design[c("response", "weights")] <-
    lapply(list(squares, copies), expand_to_stored_rows, layout)
  auxiliary <- cpp_estimate(
    design,
    NULL,
    NULL,
    TRUE,
    get_workers(gettext("Checking"))
  )
  report <- auxiliary$report
  require_testable(report$rank > 1, gettext("There are no predictors."))
  n <- count_cases(fit)
  varies <- report$statistics$total_norm > 1e-10 * sqrt(n)
  explained <- report$statistics$model_norm / average_cases(squares, copies)
  list(
    studentized = if (varies) n * get_r_squared(report) else 0,
    classical = explained^2 / 2,
    df = report$rank - 1,
    squares = squares,
    fitted = auxiliary$fitted,
    is_valid = report$rank < n &&
      is_breusch_pagan_valid(fit, model_data, design, report)
  )
}

test_chi_squared <- function(statistic, df) {
  p_value <- pchisq(statistic, df, lower.tail = FALSE)
  list(statistic = statistic, df = df, p_value = p_value)
}

average_cases <- function(x, copies) {
  if (is.null(copies)) sum(x) / length(x) else sum(x * copies) / sum(copies)
}

# The p-value is against positive autocorrelation.
test_independence <- function(fit, model_data) {
  require_durbin_watson(fit, model_data)
  n <- count_cases(fit)
  is_consecutive <- is.null(fit$time_index) &&
    is.null(find_weighted_rows(fit))
  if (is_consecutive) {
    # This pass builds no matrix of the rows.
    result <- cpp_test_durbin_watson(
      build_design(fit$schema, model_data, response = FALSE),
      get_solution(fit),
      compute_pearson_residuals(fit),
      n < 100L,
      get_workers(gettext("Checking"))
    )
    result$pair_count <- n - 1
    result$cdf <- function(x) {
      if (n < 100L) {
        return(result$lower_tail)
      }
      pnorm(x, result$mean, sqrt(result$variance))
    }
  } else {
    result <- compute_durbin_watson_null(fit, model_data, get_error_index(fit))
  }
  require_random_statistic(fit, result)
  size <- 1 - result$statistic / 2 * (n - 1) / result$pair_count
  template <- gettext("The correlation of consecutive residuals is %s.")
  list(
    statistic = result$statistic,
    p_value = result$cdf(result$statistic),
    size = size,
    detail = sprintf(template, format_size(size))
  )
}

test_normality <- function(fit, model_data) {
  require_error_model(fit)
  copies <- count_row_cases(fit)
  n <- count_cases(fit)
  residuals <- unname(compute_pearson_residuals(fit)) / fit$statistics$sigma
  x <- residuals - average_cases(residuals, copies)
  squares <- x * x
  variance <- average_cases(squares, copies)
  varies <- n >= 3 && variance >= 1e-18
  require_testable(varies, gettext("The residuals do not vary enough."))
  skewness <- average_cases(squares * x, copies) / variance^1.5
  kurtosis <- average_cases(squares * squares, copies) / variance^2 - 3
  result <- if (n <= 5000) {
    test <- shapiro.test(rep(x, copies %||% 1L))
    list(statistic = test$statistic[[1L]], p_value = test$p.value)
  } else {
    test_chi_squared(n * (skewness^2 / 6 + kurtosis^2 / 24), 2)
  }
  template <- gettext("The skewness is %s and the excess kurtosis is %s.")
  detail <- sprintf(template, format_size(skewness), format_size(kurtosis))
  c(result, size = max(abs(skewness), abs(kurtosis) / 2), detail = detail)
}

# The C++ report of the regression that a test runs on `design`.
estimate_auxiliary_report <- function(design) {
  cpp_estimate(
    design,
    NULL,
    NULL,
    FALSE,
    get_workers(gettext("Checking"))
  )$report
}
