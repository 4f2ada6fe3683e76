# nolint start: object_name_linter.
#' @rdname leastsq-bootstrap-methods
#' @exportS3Method generics::tidy
tidy.leastsq_bootstrap <- function(
  x,
  conf.int = FALSE,
  conf.level = 0.95,
  type = c("percentile", "bca"),
  ...
) {
  # nolint end
  columns <- list(
    term = names(x$estimates),
    estimate = x$estimates,
    bias = compute_bootstrap_bias(x),
    std.error = x$std_errors
  )
  if (check_flag(conf.int, "conf.int")) {
    check_probability(conf.level, "conf.level")
    limits <- confint(x, level = conf.level, type = type)
    columns[c("conf.low", "conf.high")] <- list(limits[, 1L], limits[, 2L])
  }
  new_tibble(lapply(columns, unname))
}
