#' Estimate the Box-Cox transformation of the response
#'
#' Estimates the exponent (power) `lambda` by maximum likelihood. The model is
#' that `(y^lambda - 1) / lambda` is linear in the predictors, with normal
#' errors of equal variance. The exponent 1 is no transformation, and the
#' exponent 0 is `log(y)`.
#'
#' The confidence interval contains the exponents that a likelihood ratio test
#' does not reject. In practice, choose a simple exponent in the interval.
#' `plot()` draws the profile log-likelihood with the interval.
#'
#' The response must be positive. The fit must keep its rows and have a
#' constant. It may have `weights` and `frequency`, but no offset, restrictions,
#' clusters or [hac()].
#'
#' @param fit A fit from [regress()].
#' @param level A number between 0 and 1, the confidence level.
#' @param range Two numbers: the smallest and the largest exponent to consider.
#' @return A list of class `leastsq_box_cox`:
#'   * `lambda`: the estimate.
#'   * `conf_int`: its limits; `NA` for one that is outside `range`.
#'   * `rounded`: 1 if it is in the interval, or else the nearest of -2, -1,
#'     -0.5, 0, 0.5 and 2 that is in the interval. It is `NA` if the interval
#'     contains none of these.
#'   * `tests`: a data frame of the likelihood ratio tests of the exponents 0
#'     and 1, with `lambda`, `statistic`, `df` and `p_value`.
#'   * `profile`: a data frame of `lambda` and `log_likelihood`, on the scale of
#'     `logLik(fit)`.
#'
#'   `tidy()` gives `term`, `estimate`, `conf.low` and `conf.high`. `plot()`
#'   returns its curve invisibly, with the columns of `profile`.
#' @seealso [check_conditions()], [test_variance()].
#' @concept power transformation
#' @concept boxcox
#' @concept log transformation
#' @concept variance-stabilizing transformation
#' @concept variance-stabilising transformation
#' @examples
#' power <- estimate_box_cox(regress(dist ~ speed, cars))
#' power
#' plot(power)
#' @export
estimate_box_cox <- function(fit, level = 0.95, range = c(-3, 3)) {
  fit <- check_fit(fit)
  check_probability(level, "level")
  is_valid <- is.numeric(range) && length(range) == 2L && all(is.finite(range))
  expected <- gettext("two increasing numbers")
  check_argument(is_valid && range[1L] < range[2L], range, "range", expected)
  purpose <- gettext("The Box-Cox estimate")
  require_capability(fit, c("rows", "unrestricted", "ols"), purpose)
  require_error_model(fit)
  compute_profile <- build_box_cox_profile(fit)
  grid <- seq(range[1L], range[2L], length.out = 13L)
  values <- compute_profile(c(0, 1, grid))
  tested <- values[1:2]
  values <- values[-(1:2)]
  best <- which.max(values)
  bracket <- grid[pmin.int(pmax.int(best + c(-1L, 1L), 1L), length(grid))]
  peak <- optimize(compute_profile, bracket, maximum = TRUE, tol = 1e-7)
  lambda <- if (peak$objective > values[best]) peak$maximum else grid[best]
  maximum <- max(peak$objective, values[best])
  # The root of the likelihood ratio statistic is nearly linear on each side.
  critical <- qnorm((1 + level) / 2)
  compute_excess <- function(value) {
    sqrt(2 * pmax.int(maximum - value, 0)) - critical
  }
  find_limit <- function(side) {
    rejected <- which(sign(grid - lambda) == side & compute_excess(values) > 0)
    if (length(rejected) == 0L) {
      return(NA_real_)
    }
    nearest <- rejected[which.min(abs(grid[rejected] - lambda))]
    compute_gap <- \(x) compute_excess(compute_profile(lambda + side * x))
    distance <- uniroot(
      compute_gap,
      c(0, abs(grid[nearest] - lambda)),
      f.lower = -critical,
      f.upper = compute_excess(values[nearest]),
      tol = 1e-7
    )
    lambda + side * distance$root
  }
  limits <- c(find_limit(-1), find_limit(1))
  if (lambda %in% range) {
    warn("box_cox_range", describe_box_cox_boundary(lambda))
  }
  ends <- ifelse(is.na(limits), range, limits)
  simple <- c(1, -2, -1, -0.5, 0, 0.5, 2)
  simple <- simple[simple >= ends[1L] & simple <= ends[2L]]
  powers <- c(grid, lambda, limits)
  values <- c(values, maximum - c(0, 0.5, 0.5) * critical^2)
  rows <- order(replace(powers, duplicated(powers), NA), na.last = NA)
  # At the power 1, the model is the fit itself.
  shift <- as.double(logLik(new_fit(fit))) - tested[2L]
  statistic <- 2 * pmax.int(maximum - tested, 0)
  result <- list(
    lambda = lambda,
    conf_int = limits,
    level = level,
    rounded = simple[order(simple != 1, abs(simple - lambda))][1L],
    tests = new_table(c(
      list(lambda = c(0, 1)),
      test_chi_squared(statistic, c(1, 1))
    )),
    profile = new_table(list(
      lambda = powers[rows],
      log_likelihood = values[rows] + shift
    )),
    response = fit$schema$variables[[1L]]$name
  )
  structure(result, class = "leastsq_box_cox")
}

# A function of the powers that gives the log-likelihood, up to a constant. The
# response is divided by its geometric mean, which makes the Jacobian constant.
build_box_cox_profile <- function(fit) {
  require_testable(
    has_constant(fit) && length(fit$schema$offsets) == 0L,
    gettext(
      "The Box-Cox estimate needs a model with a constant and no offset."
    ),
    gettext("Fit the model with an intercept and without `offset()`.")
  )
  model_data <- get_model_data(fit)
  y <- get_response(fit, model_data)
  copies <- count_row_cases(fit)
  is_counted <- (copies %||% 1) > 0
  rows <- which(y <= 0 & is_counted)
  if (length(rows) > 0L) {
    fail(
      "not_positive",
      gettextf(
        "The Box-Cox transformation needs a positive response, but %s is %s in row %s.", # nolint: line_length_linter.
        mark_code(fit$schema$variables[[1L]]$name),
        format_number(y[rows[1L]]),
        model_data$row_names[rows[1L]]
      ),
      gettext(
        "Add a constant to the response in the formula, as in `I(y + 1)`."
      )
    )
  }
  logs <- log(replace(y, !is_counted, 1))
  logs <- (logs - average_cases(logs, copies)) * is_counted
  design <- build_design(fit$schema, model_data, response = FALSE)
  solution <- get_solution(fit)
  pool <- get_workers(gettext("Transforming"))
  exponent <- count_cases(fit) / 2
  function(powers) {
    squares <- cpp_compute_box_cox_squares(design, solution, logs, powers, pool)
    # An overflow and an exact fit get finite values, which optimize() needs.
    squares[!is.finite(squares)] <- .Machine$double.xmax
    -exponent * log(pmax.int(squares, .Machine$double.xmin))
  }
}

describe_box_cox_boundary <- function(lambda) {
  gettextf(
    "The likelihood is largest at %s, the end of `range`. Widen `range`.",
    format_number(lambda)
  )
}

#' @rdname estimate_box_cox
#' @param x A result of `estimate_box_cox()`.
#' @param digits An integer, the number of significant digits; `NULL` for the
#'   default.
#' @param ... Unused by `print()` and `tidy()`. For `plot()`, it must be empty.
#' @export
print.leastsq_box_cox <- function(x, digits = NULL, ...) {
  digits <- resolve_digits(digits)
  numbers <- format_number(c(x$lambda, x$conf_int), digits)
  level <- format_level(x$level)
  tests <- list(
    H0 = paste("lambda =", x$tests$lambda),
    format_number(x$tests$statistic, digits),
    format_integer(x$tests$df),
    format_p(x$tests$p_value)
  )
  names(tests)[-1L] <- c(
    gettext("Chi-squared"),
    gettext("df"),
    gettext("p-value")
  )
  notes <- c(
    if (x$lambda %in% range(x$profile$lambda)) {
      describe_box_cox_boundary(x$lambda)
    } else if (anyNA(x$conf_int)) {
      gettext("A limit that is NA is outside `range`. Widen `range`.")
    },
    if (is.na(x$rounded)) {
      gettext(
        "The interval contains no simple exponent. Round the estimate to use it." # nolint: line_length_linter.
      )
    } else if (x$rounded == 1) {
      gettext("The interval contains 1, so no transformation is needed.")
    } else {
      response <- tryCatch(str2lang(x$response), error = \(e) {
        as.name(x$response)
      })
      gettextf(
        "The interval contains %s. Try %s as the response.",
        format_number(x$rounded),
        deparse1(switch(
          sprintf("%g", x$rounded),
          "0" = call("log", response),
          "0.5" = call("sqrt", response),
          call("I", call("^", response, x$rounded))
        ))
      )
    }
  )
  writeLines(c(
    format_heading(gettextf("Box-Cox transformation of %s", x$response)),
    "",
    wrap_text(gettextf(
      "The estimate of lambda is %s. Its %s%% confidence interval is %s to %s.",
      numbers[1L],
      level,
      numbers[2L],
      numbers[3L]
    )),
    "",
    format_table(tests),
    "",
    wrap_text(notes)
  ))
  invisible(x)
}

#' @rdname estimate_box_cox
#' @exportS3Method generics::tidy
tidy.leastsq_box_cox <- function(x, ...) {
  columns <- list(
    term = "lambda",
    estimate = x$lambda,
    conf.low = x$conf_int[1L],
    conf.high = x$conf_int[2L]
  )
  new_table(columns, class = c("tbl_df", "tbl"))
}
