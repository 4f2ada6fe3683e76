# The steps for any other model, in matrices.

list_matrix_symbols <- function(fit) {
  w <- if (is_weighted(fit)) "W" else ""
  templates <- c("X'%sX", "X'%sy", "(X'%sX)^-1", "y'%sy", "b'X'%sy")
  if (!has_capability(fit, "uninstrumented")) {
    templates <- gsub("X", "Xhat", templates, fixed = TRUE)
  }
  setNames(sprintf(templates, w), c("xx", "xy", "inverse", "yy", "bxy"))
}

# The symbols of the estimated coefficients: b0, b1, ...
list_coefficient_symbols <- function(fit) {
  paste0("b", seq_len(fit$rank) - fit$schema$intercept)
}

format_matrix_equations <- function(work, digits) {
  symbols <- list_matrix_symbols(work$fit)
  show <- function(name, x) format_matrix(name, x, names(work$xty), digits)
  general <- paste(
    symbols["xx"],
    choose_markup("b =", "\\, b ="),
    symbols["xy"]
  )
  list(
    c(
      gettext("Cross-products"),
      show(symbols["xx"], work$xtx),
      show(symbols["xy"], work$xty)
    ),
    c(
      gettext("Normal equations"),
      format_math(format_symbol(general)),
      "",
      format_normal_equations(work, digits)
    )
  )
}

format_matrix_estimates <- function(work, digits) {
  fit <- work$fit
  symbols <- list_matrix_symbols(fit)
  show <- function(name, x) format_matrix(name, x, names(work$xty), digits)
  list(c(
    gettext("Coefficients"),
    show(symbols["inverse"], work$inverse),
    show(
      paste("b =", symbols["inverse"], symbols["xy"]),
      fit$estimates[!is.na(fit$estimates)]
    ),
    format_fit_equation(fit, digits)
  ))
}

format_matrix_errors <- function(work, digits) {
  fit <- work$fit
  step <- make_step_formatter(
    fit,
    c(yy = work$yty, bxy = max(0, work$yty - deviance(fit))),
    list_matrix_symbols(fit),
    digits
  )
  errors <- fit$std_errors[!is.na(fit$estimates)]
  format_error <- function(j) {
    values <- c(se = errors[[j]], c = work$inverse[j, j])
    symbols <- sprintf(c("se(b%d)", "c%d"), j - fit$schema$intercept)
    names(symbols) <- names(values)
    make_step_formatter(fit, values, symbols, digits)(se ~ s * sqrt(c))
  }
  list(
    c(
      gettext("Residual standard error"),
      if (has_capability(fit, "uninstrumented")) {
        step(SSE ~ yy - bxy)
      } else {
        format_two_stage_residuals(work, digits)
      },
      step(s ~ sqrt(SSE / (n - p)))
    ),
    format_robust_step(fit, digits) %||%
      c(
        gettext("Standard errors"),
        format_paragraph(gettext(
          "Each c is a diagonal element of the inverse matrix."
        )),
        unlist(lapply(seq_len(fit$rank), format_error))
      )
  )
}

# NULL for the classical covariance.
format_robust_step <- function(fit, digits) {
  if (has_capability(fit, "classical")) {
    return(NULL)
  }
  covariance <- vcov(fit, complete = FALSE)
  errors <- fit$std_errors[!is.na(fit$estimates)]
  text <- c(
    gettext("Robust standard errors are not computed from s."),
    gettext(
      "They are the square roots of the diagonal of the sandwich covariance matrix V." # nolint: line_length_linter.
    )
  )
  c(
    gettext("Standard errors"),
    wrap_text(paste(text, collapse = " ")),
    "",
    format_matrix("V", covariance, rownames(covariance), digits),
    format_matrix("se(b)", errors, rownames(covariance), digits)
  )
}

# A matrix with its `symbol`. At the console it has `labels`, and comes in as
# many blocks of columns as the width needs.
format_matrix <- function(symbol, x, labels, digits) {
  name <- paste(format_symbol(symbol), "=")
  cells <- matrix(format_number(x, digits), NROW(x))
  if (is_in_document() && ncol(cells) <= 5L) {
    rows <- apply(cells, 1L, \(x) {
      paste(format_math_number(x), collapse = " & ")
    })
    rows <- paste(rows, collapse = " \\\\ ")
    return(format_math(paste(name, "\\begin{bmatrix}", rows, "\\end{bmatrix}")))
  }
  columns <- split(cells, col(cells))
  names(columns) <- if (ncol(cells) > 1L) labels else ""
  lines <- format_blocks(c(list(" " = labels), columns))
  has_header <- ncol(cells) > 1L || is_in_document()
  c(format_math(name), if (has_header) lines else lines[-1L])
}
