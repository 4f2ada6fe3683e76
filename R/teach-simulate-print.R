#' @export
print.leastsq_simulation <- function(x, digits = NULL, ...) {
  digits <- resolve_digits(digits)
  terms <- names(x$coefficients)
  table <- x$summary[order(match(x$summary$term, terms)), ]
  # The standard deviation determines how many decimals are meaningful.
  # That of 2SLS may be infinite in theory, so it does not count.
  spread <- replace(table$sd, table$estimator == "2SLS", 0)
  decimals <- digits - 2 - floor(log10(ave(spread, table$term, FUN = max)))
  format_estimates <- function(values) {
    rounded <- round(values, decimals)
    text <- format_decimals(rounded + 0, pmin(pmax(decimals, 0), 8))
    text <- ifelse(abs(decimals) > 8, format_number(values, digits), text)
    replace(text, is.na(values), "")
  }
  columns <- list(
    table$term,
    if (length(unique(table$estimator)) > 1L) {
      label_estimators(table$estimator, "LS")
    },
    format_integer(table$n),
    format_number(table$truth, digits),
    format_estimates(table$mean),
    if (!is.null(table$median)) format_estimates(table$median),
    format_estimates(table$bias),
    format_estimates(table$sd),
    format_estimates(table$mean_std_error),
    format_column(round(table$coverage, 3L), 3L)
  )
  names(columns) <- c(
    gettext("Term"),
    gettext("Method"),
    "n",
    gettext("Truth"),
    gettext("Mean"),
    gettext("Median"),
    gettext("Bias"),
    gettext("SD"),
    gettext("Mean SE"),
    gettext("Coverage")
  )
  labels <- format_math_name(sub("^[(]Intercept[)]$", "", terms))
  title <- gettext("%s samples, simulated from the true model")
  writeLines(c(
    wrap_text(sprintf(title, format_integer(x$samples))),
    "",
    format_math(c(
      paste(format_math_name(x$response), "="),
      format_math_sum(x$coefficients, labels, digits),
      paste("+", choose_markup(gettext("error"), "\\varepsilon"))
    )),
    "",
    format_blocks(columns[lengths(columns) > 0L]),
    wrap_text(describe_simulation(x, digits))
  ))
  invisible(x)
}

# The displayed names of the values in an `estimator` column.
label_estimators <- function(
  estimator,
  least_squares = gettext("least squares")
) {
  labels <- c("least squares" = least_squares, rival = gettext("rival"))
  translate_values(estimator, labels)
}

describe_simulation <- function(x, digits) {
  sigma <- if (is.numeric(x$sigma)) {
    format_number(x$sigma, digits)
  } else {
    deparse1(x$sigma[[2L]])
  }
  c(
    if (x$weighted) {
      gettextf(
        "The errors are drawn with sigma = %s, divided by the square root of the weight.", # nolint: line_length_linter.
        sigma
      )
    } else {
      gettextf("The errors are drawn with sigma = %s.", sigma)
    },
    describe_true_first_stage(x$first_stage, digits),
    gettextf("The fitted models omit %s.", join_list(x$omitted)),
    if (!is.null(x$rival)) {
      paste(gettext("LS is least squares."), describe_rival(x$rival))
    },
    gettextf(
      "Coverage is the proportion of %s%% intervals that contain the true value.", # nolint: line_length_linter.
      format_level(x$level)
    ),
    gettextf(
      "Simulation error alone can give a bias of up to about %s SD.",
      format_number(2 / sqrt(x$samples), 2L)
    )
  )
}

# `label` is the simulation's `rival`, which is in English.
describe_rival <- function(label) {
  weights <- sub("^is least squares with the weights ", "", label)
  if (weights != label) {
    return(gettextf("The rival is least squares with the weights %s.", weights))
  }
  gettext(
    "The rival uses only the rows where a predictor has its minimum or maximum."
  )
}
