#' Inverse prediction (calibration)
#'
#' Estimates the value of the predictor from an observed response:
#' `(response - b0) / b1`. The model must have one numeric predictor.
#'
#' The interval is Fieller's. It contains every x whose prediction interval
#' contains `response`, so it is not symmetric about the estimate. If the slope
#' is not significantly different from 0 at the level `1 - level`, the interval
#' is unbounded. Its limits are then `-Inf` and `Inf`, and a warning of class
#' `leastsq_warning_unbounded` names any range of x that it excludes.
#'
#' Values are on the scales of the formula: for `log(y) ~ log(x)`, `response` is
#' log(y) and the estimate is log(x). The variances are those of
#' [predict()][predict.leastsq()]; s comes from the fit alone. With CR2, both
#' limits use the degrees of freedom at the estimate.
#'
#' @param fit A fit from [regress()].
#' @param response A numeric vector of observed responses. Each has its own
#'   estimate and interval.
#' @param level A number between 0 and 1, the confidence level.
#' @param mean_of An integer, or one integer per response: the number of new
#'   cases whose mean is the response. With `Inf`, the result is the x at which
#'   the mean response equals `response` (regulation).
#' @param weights A numeric vector, the weights of the new cases. A weighted fit
#'   needs them.
#' @return A data frame with a row per response, and the columns `estimate`,
#'   `conf_low` and `conf_high`.
#' @concept calibration
#' @concept Fieller interval
#' @concept inverse regression
#' @examples
#' fit <- regress(optden ~ carb, Formaldehyde)
#' predict_inverse(fit, 0.5)
#' predict_inverse(fit, c(0.3, 0.5), level = 0.9, mean_of = 3)
#' @export
predict_inverse <- function(
  fit,
  response,
  level = 0.95,
  mean_of = 1,
  weights = NULL
) {
  fit <- check_fit(fit)
  response <- get_supplied_value(response, "response", "50")
  check_argument(
    is.numeric(response) &&
      length(response) > 0L &&
      !any(is.infinite(response)),
    response,
    "response",
    gettext("finite numbers")
  )
  check_probability(level, "level")
  check_invertible(fit)
  response <- as.double(response)
  is_mean <- isTRUE(all(mean_of == Inf))
  noise <- compute_case_sd(
    list(row_names = response),
    fit$statistics$sigma,
    NULL,
    if (is_mean) 1 else get_case_weights(fit, weights, list(), NULL),
    mean_of
  )
  limits <- solve_fieller(fit, response, noise, level)
  notes <- describe_unbounded(limits, response)
  if (length(notes) > 0L) {
    warn("unbounded", notes)
  }
  limits$conf_low[limits$is_unbounded] <- -Inf
  limits$conf_high[limits$is_unbounded] <- Inf
  title <- gettextf(
    "Inverse prediction of %s for %s = %s, with Fieller's %s%% interval",
    fit$schema$names[fit$assign > 0L],
    fit$schema$variables[[1L]]$name,
    join_list(format_number(response, 7L), limit = 12L),
    format_level(level)
  )
  notes <- c(
    notes,
    describe_inverse_range(fit, limits$estimate),
    describe_summary_form(fit$row_counts$summary_form),
    describe_degeneracy(fit),
    describe_covariance(fit),
    describe_selection(fit)
  )
  new_noted_table(limits[1:3], "leastsq_inverse", title, notes)
}

check_invertible <- function(fit) {
  purpose <- gettext("Inverse prediction")
  require_capability(fit, "ols", purpose)
  require_capability(fit, "unrestricted", purpose)
  schema <- fit$schema
  slope <- fit$estimates[fit$assign > 0L]
  variables <- schema$variables[find_term_variables(schema)]
  is_factor <- any(pull_field(variables, "categorical"))
  if (length(slope) != 1L || is_factor || !is.null(schema$offsets)) {
    fail(
      "not_invertible",
      gettextf(
        "Inverse prediction needs one numeric predictor and no offset, not %s.",
        mark_code(format_formula(fit))
      ),
      gettext("Fit a model such as `y ~ x`.")
    )
  }
  if (is.na(slope) || slope == 0) {
    fail(
      "not_invertible",
      gettextf("The slope of %s is %s.", mark_code(names(slope)), slope),
      gettext("Inverse prediction needs a slope that is not 0.")
    )
  }
}

# The roots in x of (response - b0 - b1 x)^2 = t^2 (noise^2 + var(b0 + b1 x)).
# Where the interval `is_unbounded`, it excludes the range between them.
solve_fieller <- function(fit, response, noise, level) {
  slope <- fit$estimates[[which(fit$assign > 0L)]]
  slope_error <- fit$std_errors[[which(fit$assign > 0L)]]
  # About the mean of x, nothing cancels.
  origin <- height <- variance <- covariance <- 0
  if (fit$schema$intercept) {
    columns <- cpp_summarize_columns(get_moments(fit))
    origin <- columns$means[1L]
    height <- columns$means[2L]
    step <- columns$deviations[1L]
    points <- cbind(1, origin + c(0, -step, step))
    variances <- compute_combination_errors(get_solution(fit), points)^2
    variance <- variances[1L]
    covariance <- (variances[3L] - variances[2L]) / (4 * step)
  }
  # With u = x - origin, and se that of the slope:
  # (distance - u)^2 = k (total + 2 u covariance + u^2 se^2).
  distance <- (response - height) / slope
  points <- cbind(if (fit$schema$intercept) 1, origin + distance)
  df <- add_noise_df(
    fit,
    compute_combination_df(fit, points),
    compute_combination_errors(get_solution(fit), points),
    noise
  )
  k <- (compute_t_quantile((1 + level) / 2, df) / slope)^2
  total <- noise^2 + variance
  leading <- 1 - k * slope_error^2
  middle <- distance + k * covariance
  discriminant <- k *
    (leading * total + (distance * slope_error)^2) +
    k * covariance * (distance + middle)
  root <- sign(leading) * sqrt(replace(discriminant, discriminant < 0, NA))
  list(
    estimate = origin + distance,
    conf_low = origin + (middle - root) / leading,
    conf_high = origin + (middle + root) / leading,
    is_unbounded = !is.na(leading) & leading <= 0 & !is.na(response)
  )
}

describe_unbounded <- function(limits, response) {
  if (any(limits$is_unbounded)) {
    rows <- utils::head(which(is.finite(limits$conf_low)), 5L)
    c(
      gettext(
        "The interval is unbounded: the slope does not differ from 0 at this `level`." # nolint: line_length_linter.
      ),
      gettextf(
        "For the response %s, it excludes only the values from %s to %s.",
        format_number(response[rows], 7L),
        format_number(limits$conf_low[rows]),
        format_number(limits$conf_high[rows])
      )
    )
  }
}

# A sentence if the predictor is a transformed column, or if some `estimates`
# are outside its range.
describe_inverse_range <- function(fit, estimates) {
  name <- fit$schema$names[fit$assign > 0L]
  variables <- fit$schema$variables[find_term_variables(fit$schema)]
  if (length(variables) > 1L || !is.symbol(variables[[1L]]$call)) {
    return(gettextf("The results are values of the whole term %s.", name))
  }
  range <- get_sample_region(fit)$ranges[1:2]
  if (any(estimates < range[1L] | estimates > range[2L], na.rm = TRUE)) {
    gettextf(
      "Extrapolation: an estimate is outside the range of %s, %s to %s.",
      name,
      format_number(range[1L]),
      format_number(range[2L])
    )
  }
}
