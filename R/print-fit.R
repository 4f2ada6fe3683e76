#' @rdname summary.leastsq
#' @export
print.leastsq <- function(x, digits = NULL, ...) {
  fit <- check_fit(x, "x")
  writeLines(c(
    format_fit_title(fit),
    "",
    format_fit_equation(fit, resolve_digits(digits)),
    "",
    wrap_text(collect_notes(fit))
  ))
  invisible(x)
}

format_fit_title <- function(fit) {
  titles <- c(
    gettext("Restricted weighted least squares:"),
    gettext("Restricted least squares:"),
    gettext("Weighted least squares:"),
    gettext("Least squares:")
  )
  if (!has_capability(fit, "uninstrumented")) {
    titles <- c(
      gettext("Restricted weighted two-stage least squares:"),
      gettext("Restricted two-stage least squares:"),
      gettext("Weighted two-stage least squares:"),
      gettext("Two-stage least squares:")
    )
  }
  if (!has_capability(fit, "uncorrected")) {
    is_prais <- fit$error_model$method == "prais-winsten"
    titles[] <- if (is_prais) {
      gettext("Prais-Winsten:")
    } else {
      gettext("Cochrane-Orcutt:")
    }
  }
  index <- has_capability(fit, "unweighted") +
    2L * has_capability(fit, "unrestricted")
  words <- strsplit(format_formula(fit), " +")[[1L]]
  if (length(words) > 60L) {
    words <- c(words[1:60], "...")
  }
  fill_lines(c(titles[index + 1L], words))
}

format_fit_equation <- function(fit, digits) {
  format_math(format_equation_parts(fit, digits))
}

format_equation_parts <- function(fit, digits) {
  variables <- get_variable_names(fit$schema)
  offsets <- c(
    variables[fit$schema$offsets],
    sprintf("effect(%s)", fit$absorbed$labels)
  )
  is_estimated <- !is.na(fit$coefficients)
  c(
    paste(format_math_estimate(variables[1L]), "="),
    format_math_sum(
      c(zap_small_coefficients(fit)[is_estimated], rep(1, length(offsets))),
      format_math_name(c(get_equation_names(fit)[is_estimated], offsets)),
      digits
    )
  )
}

# The coefficients, with 0 for the rounding error of an exact 0, such as 1e-47.
zap_small_coefficients <- function(fit) {
  replace(fit$coefficients, abs(fit$coefficients) < 1e-20 * fit$std_errors, 0)
}
