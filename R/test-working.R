# The numbers that went into a test's statistic, for show_work(). They are the
# test's attribute `working`, a list whose `kind` is:
#
# * "t": for a sum of coefficients, their `multipliers`, `estimates` and
#   `covariance`.
# * "sums": the `sse` of the restricted and the unrestricted model, and for a
#   Chow test those of the `regimes`. In a test of lack of fit, `is_pure_error`.
# * "wald": the `gaps` of the equations and their `covariance`, if known.
# * "r_squared": the `values` u (unrestricted), r (restricted), n and k.
set_working <- function(test, kind, ...) {
  `attr<-`(test, "working", list(kind = kind, ...))
}

# Whether the fit's F tests are ratios of residual sums of squares.
is_sums_test <- function(fit) {
  has_capability(fit, c("classical", "uninstrumented"))
}

# `result` is that of test_equations().
add_equation_working <- function(test, fit, equations, result) {
  is_joint <- length(equations$text) > 1L
  if (is_joint && is_sums_test(fit)) {
    sse <- fit$statistics$residual_norm^2
    extra <- result$statistic * result$df * fit$statistics$sigma^2
    return(set_working(test, "sums", sse = sse + c(extra, 0)))
  }
  used <- which(rowSums(equations$left != 0) > 0)
  left <- equations$left[used, , drop = FALSE]
  # A large covariance matrix would cost more than the test.
  is_shown <- length(used) > 1L && fit$rank <= 100L
  covariance <- if (is_shown && !anyNA(fit$std_errors[used])) {
    compute_covariance(fit, unscaled = FALSE)[used, used]
  }
  if (is_joint) {
    covariance <- if (!is.null(covariance)) crossprod(left, covariance %*% left)
    return(set_working(
      test,
      "wald",
      gaps = result$gaps,
      covariance = covariance
    ))
  }
  set_working(
    test,
    "t",
    multipliers = setNames(c(left), fit$schema$names[used]),
    estimates = fit$estimates[used],
    covariance = covariance
  )
}
