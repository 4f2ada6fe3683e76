#' First-stage regression of two-stage least squares
#'
#' Gives the least-squares regression of an endogenous column on all the
#' instruments: the exogenous terms of the model, and the excluded instruments.
#' It has the same rows, weights, absorbed effects and covariance type as `fit`.
#'
#' @param fit A fit from [regress()] with `instruments`.
#' @return A fit, as from [regress()]. If the model has several endogenous
#'   columns, a list of fits with the names of those coefficients.
#' @seealso [leastsq-instruments], [test_instruments()]
#' @concept first stage
#' @concept 2SLS
#' @concept reduced form
#' @concept instrumental variables
#' @examples
#' fit <- regress(mpg ~ hp + wt, mtcars, instruments = hp ~ carb + cyl)
#' summary(get_first_stage(fit))
#' @export
get_first_stage <- function(fit) {
  fit <- require_instruments(check_fit(fit), "`get_first_stage()`")
  columns <- find_endogenous_columns(fit)
  stages <- lapply(columns, build_first_stage, fit)
  if (length(stages) == 1L) {
    stages[[1L]]
  } else {
    setNames(stages, fit$schema$names[columns])
  }
}

require_instruments <- function(fit, purpose) {
  if (has_capability(fit, "uninstrumented")) {
    fail(
      "no_instruments",
      gettextf("%s needs a fit with instruments.", purpose),
      gettext("Fit the model with an argument such as `instruments = x ~ z`.")
    )
  }
  fit
}

build_first_stage <- function(column, fit) {
  joint <- get_joint_fit(fit)
  joint$call$instruments <- joint$argument_offset <- NULL
  formula <- build_first_stage_formula(fit, joint)
  joint <- add_column_variable(joint, column)
  formula[[2L]] <- joint$response
  joint$response <- NULL
  if (has_capability(fit, "rows")) {
    joint$covariance <- fit$covariance
    return(refit(joint, formula))
  }
  index <- get_augmented_indices(fit)[column]
  stage <- refit(replace_response_moments(joint, index), formula)
  choice <- get_auxiliary_result(fit, "first_stage", index)$choice
  if (is.null(choice)) {
    return(stage)
  }
  # The stored covariance is for the joint model's columns, in their order.
  endogenous <- fit$instruments$stages$endogenous - 1L
  expected <- make_column_keys(joint$schema)[-endogenous]
  if (
    stage$schema$intercept != fit$schema$intercept ||
      !identical(make_column_keys(stage$schema), expected)
  ) {
    require_capability(fit, "rows", gettext("This robust first stage"))
  }
  set_covariance(unclass(stage), choice)
}

# The instruments' terms in their order, with the model's response.
build_first_stage_formula <- function(fit, joint) {
  # If only endogenous dummies span the constant, it is an instrument too.
  members <- unlist(fit$schema$terms[-fit$instruments$endogenous])
  if (fit$statistics$centred && !any(members < 0L)) {
    attr(joint$terms, "intercept") <- 1L
  }
  attr(joint$terms, "offset") <- NULL
  formula <- build_subformula(joint, -fit$instruments$endogenous)
  `attr<-`(formula, "keep_order", TRUE)
}

# The `joint` fit, with the expression of a variable that is its model column
# `column` as `response`. A dummy, power or product becomes a new variable.
add_column_variable <- function(joint, column) {
  schema <- joint$schema
  members <- abs(schema$terms[[schema$assign[column]]])
  variable <- schema$variables[[members[1L]]]
  is_plain <- length(members) == 1L &&
    !variable$categorical &&
    variable$width == 1L &&
    is.null(variable$exponents %||% variable$degrees)
  if (is_plain) {
    joint$response <- list_variables(joint$terms)[[members]]
    return(joint)
  }
  name <- schema$names[column]
  joint$response <- as.name(name)
  index <- length(schema$term_columns) + 1L
  joint$schema$term_columns[[index]] <- list(
    call = joint$response,
    name = name,
    inputs = name,
    prototype = numeric(),
    is_smooth = TRUE,
    row_wise = TRUE
  )
  joint$schema$inputs[name] <- index
  # A power such as `I(x^2)` has the name of its column.
  joint$schema$variables[[members[1L]]]$name[variable$name == name] <- ""
  joint$schema$variables[[length(schema$variables) + 1L]] <- list(
    name = name,
    call = joint$response,
    column_indices = index,
    width = 1L,
    class = "numeric",
    categorical = FALSE
  )
  if (has_capability(joint, "rows")) {
    model_data <- get_model_data(joint)
    term <- schema$assign[column]
    schema$terms <- schema$terms[term]
    schema$intercept <- FALSE
    design <- build_design(schema, model_data)
    design$effects <- NULL
    values <- cpp_build_model_matrix(design, FALSE, get_workers())
    values <- values[, sum(schema$assign[seq_len(column)] == term)]
    joint$model_data <- copy_rows(model_data, model_data$selection)
    joint$model_data$columns[[index]] <- values
  }
  joint
}
