# The model frame and the model matrix, for the fitted rows or new ones.

#' @rdname leastsq-methods
#' @export
model.frame.leastsq <- function(formula, ...) {
  fit <- check_fit(formula)
  # lm(), aov() and glm() pass this argument when a fit is their formula.
  if ("drop.unused.levels" %in% ...names()) {
    purpose <- gettext("A refit by `lm()` or `aov()`")
    require_capability(fit, "lm_estimates", purpose)
  }
  rows <- get_row_arguments(...)
  if (!is.null(rows$data)) {
    rows$data <- add_shift_columns(fit, rows$data, TRUE, "data")
    evaluate_new_rows(fit, rows$data, where = "data")
    return(do.call(model.frame, c(list(fit$terms, xlev = fit$xlevels), rows)))
  }
  model_data <- get_model_data(fit, gettext("The model frame"))
  columns <- lapply(fit$schema$variables, get_variable_value, model_data)
  names(columns) <- get_variable_names(fit$schema)
  columns[["(weights)"]] <- fit$weights
  columns[["(frequency)"]] <- fit$frequency
  result <- new_table(columns, row_names = model_data$row_names)
  if (!is.null(rows$subset)) {
    result <- result[rows$subset, , drop = FALSE]
  }
  attr(result, "terms") <- fit$terms
  `attr<-`(result, "na.action", fit$na.action)
}

#' @rdname leastsq-methods
#' @export
model.matrix.leastsq <- function(object, ...) {
  fit <- check_fit(object)
  rows <- get_row_arguments(...)
  model_data <- if (is.null(rows$data)) {
    get_model_data(fit, gettext("The model matrix"))
  } else {
    na_action <- rows$na.action %||% getOption("na.action") %||% na.pass
    evaluate_newdata(fit, rows$data, na_action, name = "data")
  }
  design <- build_design(fit$schema, model_data, response = FALSE)
  design$effects <- NULL
  result <- cpp_build_model_matrix(design, FALSE, get_workers())
  if (!is.null(rows$data)) {
    result[is.na(result)] <- NA
  }
  dimnames(result) <- list(as.character(model_data$row_names), fit$schema$names)
  if (!is.null(rows$subset)) {
    result <- result[match_subset(rows$subset, model_data), , drop = FALSE]
  }
  attr(result, "assign") <- fit$assign
  attr(result, "contrasts") <- fit$contrasts
  result
}

# `subset` indexes the fitted rows, or new rows before any are dropped.
match_subset <- function(subset, model_data) {
  if (is.null(model_data$is_new) || is.null(model_data$selection)) {
    return(subset)
  }
  if (is.character(subset)) {
    return(subset[subset %in% model_data$row_names])
  }
  match(seq_len(model_data$row_count)[subset], model_data$selection, 0L)
}

# The arguments that select rows. lm's methods ignore `newdata`, or a table
# without a name, and return the fitted rows.
get_row_arguments <- function(...) {
  arguments <- list(...)
  names <- names(arguments) %||% character(length(arguments))
  is_table <- vapply(arguments, is.data.frame, NA)
  names[is_table & names %in% c("", "newdata")] <- "data"
  setNames(arguments, names)[names %in% c("data", "na.action", "subset")]
}

# The `model_data` of the argument `name`, without the rows that `na_action`
# drops.
evaluate_newdata <- function(fit, data, na_action, name = "newdata") {
  schema <- fit$schema
  if (is.environment(data)) {
    data <- mget(intersect(names(schema$inputs), names(data)), data)
  }
  data <- as_table(data)
  expected <- gettext("a data frame, as in `data.frame(x = c(1, 2))`")
  check_argument(is.list(data), data, name, expected)
  model_data <- evaluate_new_rows(fit, data, where = name)
  model_data$is_new <- TRUE
  rule <- parse_na_action(na_action)
  if (identical(rule, "pass")) {
    return(model_data)
  }
  # An input that is only an argument of a term, as in `is.na(x)`, may be NA.
  variables <- schema$variables[find_predictor_variables(schema)]
  indices <- unique(pull_field(variables, "column_indices"))
  columns <- model_data$columns[indices]
  names(columns) <- as.character(pull_field(
    schema$term_columns[indices],
    "name"
  ))
  if (identical(rule, "fail") && anyNA(columns, recursive = TRUE)) {
    rows <- Filter(
      length,
      lapply(columns, \(x) which(find_any_by_row(is.na(x))))
    )
    check_missing_allowed(rule, name_dropped(rows, model_data$row_names))
  }
  kept <- match.fun(na_action)(new_table(columns, model_data$row_count))
  model_data$selection <- as.integer(attr(kept, "row.names"))
  model_data$row_names <- model_data$row_names[model_data$selection]
  model_data
}
