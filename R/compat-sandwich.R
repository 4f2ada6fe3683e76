# sandwich selects its defaults by `class(x)[1]`: vcovCL() gives HC1 to the
# class "lm" and HC0 to any other. So a method that takes a covariance function
# passes that function the result of as_sandwich_model().

# The fit with the class "lm" alone. A fit that sandwich's methods must refuse
# keeps its class, so that it reaches their guards.
as_sandwich_model <- function(fit) {
  is_convertible <- identical(class(fit), c("leastsq", "lm")) &&
    has_capability(fit, c("well_conditioned", "positive_weights"))
  if (!is_convertible) {
    return(fit)
  }
  model <- as_lm(fit)
  # A cluster formula is evaluated in this environment.
  environment(model$terms) <- environment(formula(fit))
  model
}

# `covariance` is NULL, a matrix, or a function of the model.
wrap_vcov_function <- function(covariance) {
  if (!is.function(covariance)) {
    return(covariance)
  }
  function(x, ...) covariance(as_sandwich_model(x), ...)
}

# The model to pass to a function of car with these names of `arguments`.
select_car_model <- function(fit, arguments) {
  if (any(c("vcov", "vcov.") %in% arguments)) as_sandwich_model(fit) else fit
}
