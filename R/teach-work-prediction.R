# The working of predictions and their intervals.

# By new row: the model's estimated columns `x`, the prediction `fit`, its
# `offset`, `std_error` and `leverage`, and the `weights` and `mean_of` of the
# new cases if there is a prediction `interval`.
compute_prediction_work <- function(
  fit,
  newdata,
  interval,
  mean_of,
  weights,
  limit
) {
  fit <- unclass(fit)
  interval <- match_choices(interval, "interval", c("confidence", "prediction"))
  check_argument(
    "prediction" %in% interval || isTRUE(all(mean_of == 1)),
    interval,
    "interval",
    gettext("\"prediction\" when `mean_of` is given")
  )
  forecast <- forecast_shifts(fit, newdata, FALSE)
  if (length(forecast$steps) > 0L) {
    fail(
      "no_working",
      gettext(
        "`newdata` needs a recursive forecast, whose steps cannot be shown."
      ),
      gettext("Give only the next period, or use `predict()`.")
    )
  }
  model_data <- evaluate_newdata(fit, forecast$data %||% newdata, na.pass)
  count <- model_data$row_count
  if (count == 0L || count > limit) {
    fail(
      "work_size",
      gettextf(
        "`newdata` must have 1 to %s rows, not %s.",
        format_integer(limit),
        format_integer(count)
      ),
      gettext("Use other rows, or increase the limit with `rows =`.")
    )
  }
  request <- new_prediction_request(fit, NULL, Inf, 0.95, TRUE, "none")
  request <- set_row_df(request, fit, model_data)
  predicted <- predict_response(
    fit,
    model_data,
    request,
    getOption("leastsq.extrapolation", TRUE)
  )
  kept <- !is.na(fit$estimates)
  design <- build_design(fit$schema, model_data, response = FALSE)
  x <- cpp_build_model_matrix(design, FALSE, get_workers())[,
    kept,
    drop = FALSE
  ]
  work <- list(
    x = x,
    fit = predicted$fit,
    offset = if (!is.null(fit$schema$offsets)) {
      Reduce(`+`, lapply(design$offsets, as.double))
    },
    std_error = predicted$se.fit,
    df = rep_len(request$df, count),
    leverage = predict_rows(fit, model_data, "leverage")$leverage,
    interval = interval
  )
  if ("prediction" %in% interval) {
    weights <- get_case_weights(fit, weights, newdata, NULL)
    # This checks both arguments.
    compute_case_sd(model_data, 1, NULL, weights, mean_of)
    work$weights <- rep_len(weights, count)
    work$mean_of <- rep_len(mean_of, count)
  }
  work
}

format_prediction_steps <- function(work, digits) {
  new <- work$prediction
  lapply(seq_along(new$fit), function(row) {
    heading <- gettextf("Prediction for row %s", names(new$fit)[row])
    if (is.na(new$fit[[row]])) {
      return(c(heading, gettext("This row has no prediction.")))
    }
    c(
      heading,
      format_point_prediction(work, row, digits),
      if (work$fit$df.residual > 0L) {
        format_prediction_intervals(work, row, digits)
      }
    )
  })
}

format_point_prediction <- function(work, row, digits) {
  fit <- work$fit
  new <- work$prediction
  x <- new$x[row, ]
  symbols <- list_coefficient_symbols(fit)
  columns <- if (is_line(fit)) c("", "x0") else sub("b", "x", symbols)
  values <- c(
    setNames(c(fit$estimates[!is.na(fit$estimates)], x), c(symbols, columns)),
    offset = new$offset[row],
    yhat = new$fit[[row]]
  )
  products <- paste(symbols, "*", columns)
  if (fit$schema$intercept) {
    products[1L] <- "b0"
  }
  products <- c(products, if (!is.null(new$offset)) "offset")
  numbers <- format_value(values, digits)
  names <- format_symbol(setNames(nm = names(values)))
  names["offset"] <- format_math_name(gettext("offset"))
  format_sum <- function(text) {
    terms <- vapply(lapply(products, str2lang), format_expression, "", text)
    terms[-1L] <- sub("^(-.*)", "(\\1)", terms[-1L])
    paste(c("=", rep("+", length(terms) - 1L)), terms)
  }
  format_math(c(
    names[["yhat"]],
    format_sum(names),
    format_sum(numbers),
    paste("=", numbers[["yhat"]])
  ))
}

# nolint start: line_length_linter.
format_prediction_intervals <- function(work, row, digits) {
  fit <- work$fit
  new <- work$prediction
  critical <- format_multiplier(work, digits)
  level <- format_level(work$level)
  is_classical <- has_capability(fit, "classical")
  error <- new$std_error[[row]]
  weight <- new$weights[row]
  # The lines for the mean of `m` new cases. Inf gives the mean response.
  format_one <- function(title, symbol, m, formula) {
    noise <- if (is.finite(m)) sigma(fit)^2 / (m * weight) else 0
    values <- c(
      se = sqrt(error^2 + noise),
      m = m,
      w0 = weight,
      h = new$leverage[row],
      se_mean = error
    )
    df <- add_noise_df(fit, new$df[row], error, sqrt(noise))
    critical <- format_multiplier(work, digits, df)
    c(
      format_paragraph(title),
      critical$own_lines,
      if (!is.null(formula)) {
        make_step_formatter(fit, values, c(se = symbol), digits)(formula)
      },
      format_interval(
        c("yhat", symbol),
        new$fit[[row]],
        critical$value,
        values[["se"]],
        digits
      )
    )
  }
  # The standard error's formula, where a new case has the variance s^2 / size.
  build_formula <- function(size) {
    if (!isTRUE(weight == 1)) {
      size <- if (is.null(size)) quote(w0) else quote((m * w0))
    }
    divide <- function(x) if (is.null(size)) x else call("/", x, size)
    if (is_classical) {
      bquote(se ~ s * sqrt(.(divide(1)) + h))
    } else {
      bquote(se ~ sqrt(.(divide(quote(s^2))) + se_mean^2))
    }
  }
  m <- new$mean_of[row]
  c(
    format_new_point(work, row, digits),
    critical$lines,
    if ("confidence" %in% new$interval) {
      title <- gettextf(
        "%s%% confidence interval for the mean response:",
        level
      )
      format_one(title, "se_mean", Inf, if (is_classical) se ~ s * sqrt(h))
    },
    if ("prediction" %in% new$interval) {
      title <- gettextf("%s%% prediction interval for one new case:", level)
      format_one(title, "se_new", 1, build_formula(NULL))
    },
    if (isTRUE(m > 1)) {
      template <- gettext(
        "%s%% prediction interval for the mean of m = %s new cases:"
      )
      title <- sprintf(template, level, format_integer(m))
      format_one(title, "se_m", m, build_formula(quote(m)))
    }
  )
}
# nolint end

# The leverage of a new row, or for a robust fit its standard error.
format_new_point <- function(work, row, digits) {
  fit <- work$fit
  new <- work$prediction
  x <- new$x[row, ]
  is_classical <- has_capability(fit, "classical")
  if (is_classical && is_line(fit)) {
    values <- c(h = new$leverage[row], x0 = x[[2L]])
    step <- make_line_formatter(work, digits, values)
    return(step(h ~ 1 / w + (x0 - xbar)^2 / Sxx))
  }
  sides <- if (is_classical) {
    c("h", sprintf("x' %s x", list_matrix_symbols(fit)[["inverse"]]))
  } else {
    c("se_mean", choose_markup("sqrt(x' V x)", "\\sqrt{x' V x}"))
  }
  value <- if (is_classical) new$leverage[row] else new$std_error[[row]]
  c(
    format_matrix("x", x, names(work$xty), digits),
    format_equalities(c(format_symbol(sides), format_value(value, digits)))
  )
}
