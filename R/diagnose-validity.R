# Whether the null distribution of a test in diagnose-tests.R holds for a fit.

# Ends a test with the verdict "untested", for this `reason`. A function that
# runs one test passes the error on, with the `remedy`.
require_testable <- function(is_testable, reason, remedy = NULL) {
  if (!isTRUE(is_testable)) fail("untested", reason, remedy)
}

require_residual_variation <- function(fit) {
  require_testable(fit$df.residual >= 2, gettext("There are too few rows."))
  require_testable(
    fit$statistics$residual_norm > 0,
    gettext("The fit is exact.")
  )
}

# The fit's `vcov` must not allow errors that violate the test's assumptions.
require_error_model <- function(fit, needs_equal_variance = FALSE) {
  require_residual_variation(fit)
  require_testable(
    !any(fit$covariance$kind %in% c("cluster", "hac")),
    gettext(
      "The test needs independent errors, but `vcov` allows correlated errors."
    ),
    gettext("To run it anyway, fit the model without `vcov`.")
  )
  require_testable(
    !needs_equal_variance || has_capability(fit, "classical"),
    gettext(
      "The test assumes equal variance, but `vcov` allows unequal variance."
    ),
    gettext("To run it anyway, fit the model without `vcov`.")
  )
}

# `design` and `report` are those of the regression of the squared residuals.
# Correlation among the squares multiplies the statistic's null mean by at most
# n / df.residual, which balanced blocks attain. The exact factor takes n-by-n
# matrices, so it is computed only if that bound is too large and n is small.
is_breusch_pagan_valid <- function(fit, model_data, design, report) {
  n <- count_cases(fit)
  df <- report$rank - 1
  is_acceptable <- function(inflation) {
    critical_r_squared <- qchisq(0.95, df) / n / inflation
    rejection_rate <- 1 - pbeta(critical_r_squared, df / 2, (n - 1 - df) / 2)
    # The beta approximation overstates the simulated rate by at least 1 / n.
    rejection_rate <= 0.075 + 1 / n
  }
  is_bound_acceptable <- is_acceptable(n / fit$df.residual)
  if (is_bound_acceptable || n > 2000) {
    return(is_bound_acceptable)
  }
  copies <- count_row_cases(fit) %||% rep(1, n)
  compute_hat_matrix <- function(design, solution) {
    basis <- cpp_whiten_rows(design, solution, get_workers(gettext("Checking")))
    rows <- rep(seq_along(copies), copies)
    tcrossprod(basis[rows, , drop = FALSE] / sqrt(copies[rows]))
  }
  model_design <- build_design(fit$schema, model_data, response = FALSE)
  residual_maker <- diag(n) -
    compute_hat_matrix(model_design, get_solution(fit))
  projection <- compute_hat_matrix(design, get_solution(report)) - 1 / n
  # E[e_i^2 e_j^2] for normal errors of unit variance.
  moments <- tcrossprod(diag(residual_maker)) + 2 * residual_maker^2
  total <- sum(diag(moments)) - sum(moments) / n
  is_acceptable(sum(projection * moments) / total * (n - 1) / df)
}

# The name of a predictor that contains other rows' responses, or NULL. It is
# either computed from all of the response's inputs, or has a lag's values.
find_lagged_response <- function(schema, model_data) {
  list_columns <- function(variables) {
    inputs <- schema$inputs[find_variable_inputs(schema, variables)]
    unique(c(pull_field(schema$variables[variables], "column_indices"), inputs))
  }
  predictors <- find_term_variables(schema)
  response_inputs <- find_variable_inputs(schema, 1L)
  for (index in predictors[length(response_inputs) > 0L]) {
    if (all(response_inputs %in% find_variable_inputs(schema, index))) {
      return(schema$variables[[index]]$name)
    }
  }
  rows <- model_data$selection %||% seq_len(model_data$row_count)
  rows <- utils::head(rows, 1000L)
  read_columns <- function(index) {
    values <- take_rows(model_data$columns[[index]], rows)
    if (is.numeric(values)) {
      asplit(matrix(as.double(values), length(rows)), 2L)
    }
  }
  responses <- unlist(lapply(list_columns(1L), read_columns), recursive = FALSE)
  # The response may be the difference of the lagged series.
  responses <- c(responses, lapply(utils::head(responses, 1L), cumsum))
  matchers <- lapply(responses, build_lag_matcher)
  for (index in list_columns(predictors)) {
    for (column in read_columns(index)) {
      if (any(vapply(matchers, \(is_lag) is_lag(column), NA))) {
        return(schema$term_columns[[index]]$name)
      }
    }
  }
  NULL
}

# Returns a function that tests whether a column is `response` shifted by 1 to
# 12 rows, in either direction. Equal values detect a lag that restarts in each
# unit of a panel; equal signs of the differences detect a rescaled, rounded or
# transformed one.
build_lag_matcher <- function(response) {
  signs <- sign(diff(response))
  function(column) {
    has_matching_shift(response, column, min_share = 0.4) ||
      has_matching_shift(signs, sign(diff(column)), min_share = 0.9)
  }
}

# Compares `y` with `x` at each shift from -12 to 12. Ties, trends and sorted
# rows match at many shifts, so a shift's baseline is the largest of the rates
# at shift 0, overall, and at the adjacent shifts. A lag exceeds its baseline by
# more than chance, and removes `min_share` of the baseline's mismatches.
has_matching_shift <- function(x, y, min_share) {
  matches <- cpp_count_shifted_matches(x, y, 12L)
  counts <- matches[1L, ]
  totals <- matches[2L, ]
  rates <- counts / pmax.int(totals, 1)
  adjacent <- (rates[c(2L, 1:24)] + rates[c(2:25, 24L)]) / 2
  baseline <- pmax.int(adjacent, rates[13L], sum(counts) / max(sum(totals), 1))
  i <- which(rates > baseline + min_share * (1 - baseline))
  any(pbinom(counts[i] - 1, totals[i], baseline[i], lower.tail = FALSE) < 1e-5)
}
