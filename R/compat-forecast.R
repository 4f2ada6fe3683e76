# forecast's method for `lm` passes predict() each column of `newdata` twice,
# which a fit refuses. The subclass removes the copies, and turns off the
# extrapolation message, since a forecast is expected to extrapolate.
#' @exportS3Method generics::forecast
forecast.leastsq <- function(object, ...) {
  # nolint: object_name_linter.
  object <- migrate_fit(object)
  require_capability(object, "lm_compatible", "`forecast()`")
  require_unshifted(object, "`forecast()`")
  classes <- class(object)
  class(object) <- c("leastsq_forecast", classes)
  result <- NextMethod()
  class(result$model) <- classes
  result
}

#' @export
predict.leastsq_forecast <- function(object, newdata, ...) {
  newdata <- newdata[!duplicated(names(newdata))]
  NextMethod(extrapolation = FALSE)
}
