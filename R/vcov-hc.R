define_hc_covariance <- function() {
  list(
    usage = gettext("\"HC0\" to \"HC3\""),
    read = read_hc,
    estimate = estimate_hc,
    format_label = \(x) gettextf("heteroskedasticity-robust, %s", x$type),
    describe = \(x) NULL
  )
}

read_hc <- function(vcov, backend) {
  if (is_literal(vcov) && isTRUE(toupper(vcov) %in% paste0("HC", 0:3))) {
    list(type = toupper(vcov))
  }
}

get_hc_power <- function(choice) {
  c(HC0 = 0L, HC1 = 0L, HC2 = 1L, HC3 = 2L)[[choice$type]]
}

compute_row_meat <- function(fit, power) {
  design <- get_design(fit)
  if (power > 0L) {
    design <- add_effect_leverage(design, fit, gettext("HC2 or HC3"))
  }
  cpp_compute_row_meat(
    design,
    get_solution(fit),
    fit$residuals,
    fit$frequency,
    power,
    get_workers()
  )
}

estimate_hc <- function(fit, choice) {
  meat <- choice$meat %||% compute_row_meat(fit, get_hc_power(choice))
  factor <- if (choice$type == "HC1") count_cases(fit) / fit$df.residual else 1
  choice$covariance <- factor * meat$covariance
  add_row_directions(choice, meat, fit)
}
