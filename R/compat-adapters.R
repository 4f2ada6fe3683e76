# Copies of a fit and its rows, in the form that other packages' methods read.

get_default_method <- function(package, generic) {
  utils::getS3method(generic, "default", envir = asNamespace(package))
}

# For code that reads only df.residual().
set_test_df <- function(fit) {
  fit <- migrate_fit(fit)
  fit$df.residual <- get_test_df(fit)
  fit
}

# For code that evaluates `call$data`, and the variables of `formula` in it.
embed_data <- function(fit, formula = NULL) {
  fit <- migrate_fit(fit)
  call <- fit$call
  call$formula <- formula
  if (!is.null(call$data)) {
    fit$call$data <- get_fitted_data(fit) %||% rebuild_data(fit, call)
  }
  fit
}

# The table `x` by fitted row, with each row as often as its frequency.
expand_frequencies <- function(fit, x) {
  if (has_capability(fit, "unit_frequency")) {
    return(x)
  }
  x[repeat_rows(fit$frequency, gettext("This package")), , drop = FALSE]
}
