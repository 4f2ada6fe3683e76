# predict(back_transform =): from a model of log(y) to the units of y.

# The response as log(`variable` + `shift`) / `rate`, with the natural
# logarithm. NULL if it is not a logarithm.
read_log_response <- function(schema) {
  get_name <- function(expr) get_term_name(expr, schema$constants)
  get_number <- function(x) {
    value <- if (is.symbol(x)) schema$constants[[as.character(x)]] else x
    if (is_number(value)) as.vector(value)
  }
  expr <- schema$variables[[1L]]$call
  while (get_name(expr) %in% c("I", "(")) {
    expr <- expr[[2L]]
  }
  name <- get_name(expr)
  if (!name %in% c("log", "log2", "log10", "log1p")) {
    return(NULL)
  }
  expr <- match.call(function(x, base) NULL, expr)
  base <- switch(name, log2 = 2, log10 = 10, get_number(expr$base %||% exp(1)))
  sign <- c("+" = 1, "-" = -1)[get_name(expr$x)]
  added <- if (!is.na(sign) && length(expr$x) == 3L) {
    c(if (sign > 0) get_number(expr$x[[2L]]), sign * get_number(expr$x[[3L]]))
  }
  if (isTRUE(base > 1)) {
    operands <- if (length(added) == 1L) as.list(expr$x)[-1L]
    y <- Find(\(x) is.null(get_number(x)), operands) %||% expr$x
    list(rate = log(base), shift = sum(added, name == "log1p"), variable = y)
  }
}

# The same, with what the `method` needs: the logarithm of Duan's smearing
# factor as `log_factor`, and the `extra_variance` that estimating it adds to a
# prediction on the scale of the model, if the `request` needs that.
new_back_transform <- function(fit, method, request, mean_of) {
  transform <- read_log_response(fit$schema)
  check_argument(
    !is.null(transform),
    method,
    "back_transform",
    gettext("\"none\" unless the response is a logarithm"),
    gettext("Write the logarithm in the formula, as in `log(y) ~ x`.")
  )
  check_argument(
    all(mean_of == 1, na.rm = TRUE),
    mean_of,
    "mean_of",
    gettext("1 with `back_transform`"),
    gettext("The mean of logarithms is not the logarithm of the mean.")
  )
  transform$log_factor <- 0
  if (method == "median") {
    return(transform)
  }
  purpose <- gettext("The smearing estimate")
  require_capability(fit, c("rows", direct_ols), purpose)
  check_argument(
    has_capability(fit, "unweighted"),
    method,
    "back_transform",
    gettext("\"median\" for a weighted fit"),
    gettext("Smearing needs errors with the same distribution in every row.")
  )
  rows <- find_weighted_rows(fit)
  errors <- if (is.null(rows)) fit$residuals else fit$residuals[rows]
  n <- count_cases(fit)
  sum_cases <- function(x) {
    sum(if (is.null(fit$frequency)) x else x * fit$frequency[rows %||% TRUE])
  }
  # Relative to the largest, so that no exponential overflows.
  largest <- max(errors)
  ratios <- exp(transform$rate * (errors - largest))
  average <- sum_cases(ratios) / n
  transform$log_factor <- transform$rate * largest + log(average)
  if (request$se_fit || (request$has_interval && is.null(request$noise))) {
    purpose <- gettext("The standard error of the smearing estimate")
    require_capability(fit, "classical", purpose)
    require_capability(fit, "ols", purpose)
    if (!fit$statistics$centred || !has_capability(fit, "unrestricted")) {
      fail(
        "smearing",
        gettextf("%s needs an intercept and no restrictions.", purpose),
        gettext("Use `back_transform = \"median\"`, or change the model.")
      )
    }
    # By the delta method. The variance of the mean of the ratios replaces that
    # of the mean of the errors, which is s^2 / n.
    variance <- sum_cases((ratios / average - 1)^2) / fit$df.residual
    transform$extra_variance <-
      (variance / transform$rate^2 - request$sigma^2) / n
  }
  transform
}

# The `result` of predict_rows() in the units of y.
apply_back_transform <- function(result, request) {
  transform <- request$back_transform
  logs <- result$fit
  center <- (if (request$has_interval) logs[, 1L] else logs) +
    transform$log_factor / transform$rate
  if (!is.null(transform$extra_variance)) {
    result$std_error <- sqrt(result$std_error^2 + transform$extra_variance)
  }
  if (!request$has_interval) {
    logs <- center
  } else if (is.null(transform$extra_variance) || !is.null(request$noise)) {
    # The limits for a new case are quantiles, which need no smearing.
    logs[, 1L] <- center
  } else {
    logs <- center + outer(result$std_error, c(0, -1, 1) * request$quantile)
  }
  if (request$se_fit) {
    slopes <- transform$rate * exp(transform$rate * center)
    result$std_error <- result$std_error * slopes
  }
  result$fit <- exp(transform$rate * logs) - transform$shift
  result
}
