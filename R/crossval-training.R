# A fit's model, trained and estimated on some of its rows. A `model` is a fit's
# list whose `model_data` has all the fitted rows, trained on some of them; its
# estimates are not valid.

# The selection that gave a fit: the searched `fit`, the `indices` of the chosen
# terms, and `select(fit, rows)`, which repeats the search on a fit to those
# `rows` of the searched one. It is not saved. NULL for a fit without selection.
get_search <- function(fit) {
  if (has_capability(fit, "unselected")) {
    return(NULL)
  }
  search <- get_scope_state(fit$search)
  if (is.null(search$select)) {
    fail(
      "selection_unavailable",
      gettext("A saved or updated fit cannot repeat its selection of terms."),
      gettext(
        "Call `stepwise()`, or `best_subsets()` and `best_model()`, again."
      )
    )
  }
  search
}

# The fit with all the candidate terms.
get_candidate_fit <- function(fit) {
  search <- get_search(fit)
  if (is.null(search)) fit else get_candidate_fit(search$fit)
}

# The model of `fit`, with its terms trained and selected on the `rows`.
train_model <- function(fit, rows) {
  search <- get_search(fit)
  if (is.null(search)) {
    return(retrain_variables(fit, rows))
  }
  model <- train_model(search$fit, rows)
  selected <- search$select(estimate_on_rows(model, rows), rows)
  select_model_terms(model, get_search(selected)$indices)
}

select_model_terms <- function(model, indices) {
  terms <- parse_submodel(model, build_subformula(model, sort(indices)))
  model <- select_columns(model, terms, select_variables(model$schema, terms))
  environment(terms) <- environment(model$terms)
  `[[<-`(model, "terms", terms)
}

# The response, then the formula's variables at `indices`, trained on `inputs`.
# A shift such as lag(x) is an input, which has the call's text as its name.
train_fit_variables <- function(fit, indices, inputs, average = NULL) {
  replace_shifts <- function(expr) {
    if (!is.call(expr)) {
      return(expr)
    }
    if (deparse_variable(expr) %in% fit$schema$shifts) {
      return(as.name(deparse_variable(expr)))
    }
    as.call(lapply(expr, replace_shifts))
  }
  parent <- get_live_state(fit)$env %||% environment(fit$terms)
  written <- lapply(list_fit_variables(fit)[indices], replace_shifts)
  context <- list(
    data = inputs,
    env = list2env(fit$schema$constants, parent = parent),
    row_count = nrow(inputs),
    average = average
  )
  train_schema(written, context)
}

list_fit_variables <- function(fit) {
  absorbed <- lapply(
    pull_field(fit$schema$absorbed$variables, "name"),
    str2lang
  )
  c(list_variables(fit$terms), absorbed)
}

# The indices of the predictors whose values in a row depend on other rows. It
# refuses such a variable in any position where it cannot be trained again.
find_trained_variables <- function(fit) {
  schema <- fit$schema
  variables <- c(schema$variables, schema$absorbed$variables)
  indices <- which(vapply(variables, \(x) is.call(x$call), NA))
  inputs <- if (length(indices) > 0L) get_fitted_inputs(fit)
  is_trained <- function(index) {
    length(suppressWarnings(train_fit_variables(fit, index, inputs))$flags) > 0L
  }
  indices <- Filter(is_trained, indices)
  is_trained_name <- function(name) {
    any(
      find_call_entry(call(name), environment(fit$terms))$kind %in%
        c("summary", "trained")
    )
  }
  series <- fit$time_index$series
  is_trained_series <- function(name) {
    names <- setdiff(all.names(str2lang(name)), names(series[[name]]$inputs))
    !series[[name]]$row_wise || any(vapply(names, is_trained_name, NA))
  }
  computed <- names(Filter(\(x) is.call(x$call), series))
  fixed <- indices[indices == 1L | indices > length(schema$variables)]
  refused <- c(
    pull_field(variables[fixed], "name"),
    Filter(is_trained_series, computed),
    pull_field(
      Filter(\(x) !x$row_wise, schema$term_columns[schema$inputs]),
      "name"
    )
  )
  if (length(refused) > 0L) {
    fail_retraining(refused[1L])
  }
  indices
}

fail_retraining <- function(name) {
  fail(
    "not_retrainable",
    gettextf(
      "%s cannot be computed from each fold's training rows.",
      mark_code(name)
    ),
    gettext("Write its parameters as numbers, or compute it as a column.")
  )
}

# The model of an unselected fit. It keeps the fit's columns, so a level that
# the `rows` lack is an aliased column, and its predictions are not estimable.
retrain_variables <- function(fit, rows) {
  model <- unclass(fit)
  model_data <- get_model_data(fit)
  if (!is.null(model_data$selection)) {
    model_data <- copy_rows(model_data, model_data$selection)
  }
  model_data$shared <- FALSE
  model$model_data <- model_data
  indices <- find_trained_variables(model)
  if (length(indices) == 0L) {
    return(model)
  }
  if (!is.null(fit$frequency)) {
    rows <- rows[repeat_rows(fit$frequency[rows], gettext("Cross-validation"))]
  }
  inputs <- get_fitted_inputs(model)
  training <- take_table_rows(inputs, rows)
  weights <- fit$weights[rows]
  average <- if (!is.null(weights)) \(node, x) weighted.mean(x, weights)
  trained <- train_fit_variables(model, c(1L, indices), training, average)
  schema <- trained$schema
  get_reference <- function(index) {
    list(
      inputs = as.list(training)[schema$term_columns[[index]]$inputs],
      value = restore_text(trained$columns[[index]])
    )
  }
  # bs() warns about every test row that is outside the training range.
  columns <- suppressWarnings(
    apply_schema(schema, inputs, -1L, "data", get_reference)$columns
  )
  for (i in seq_along(indices)) {
    variable <- fit$schema$variables[[indices[i]]]
    model$model_data$columns[variable$column_indices] <- Map(
      conform_retrained_column,
      columns[schema$variables[[i + 1L]]$column_indices],
      model_data$columns[variable$column_indices],
      variable$name
    )
  }
  model
}

# The `new` values of the variable `name` in the layout of the `old` ones. The
# intervals of cut() have other labels, and correspond by their order.
conform_retrained_column <- function(new, old, name) {
  if (NCOL(new) != NCOL(old) || is.factor(new) != is.factor(old)) {
    fail_retraining(name)
  }
  if (!is.factor(old)) {
    return(new)
  }
  codes <- match(levels(new), levels(old))
  if (anyNA(codes)) {
    if (nlevels(new) != nlevels(old)) {
      fail_retraining(name)
    }
    codes <- seq_along(codes)
  }
  `attributes<-`(codes[as.integer(new)], attributes(old))
}

# The fit of a `model` to some of its `rows`, with the classical covariance.
estimate_on_rows <- function(model, rows) {
  model_data <- copy_rows(model$model_data, rows)
  model_data$row_names <- model_data$row_names[rows]
  model_data[c("data_indices", "dropped", "effects")] <- NULL
  model_data$data_row_count <- length(rows)
  model$weights <- model$weights[rows]
  model$frequency <- model$frequency[rows]
  model_data$cases <- sum(model$frequency %||% length(rows))
  if (!is.null(model$schema$absorbed)) {
    model_data$effects <- subset_effects(model$model_data$effects, rows)
  }
  if (!is.null(model$time_index)) {
    by_row <- c("unit", "period")
    model$time_index[by_row] <- take_each(model$time_index[by_row], rows)
  }
  model$model_data <- model_data
  model[c("covariance", "selections", "na.action")] <- NULL
  design <- build_design(model$schema, model_data)
  result <- estimate_with_constraints(design, model$constraints) %||%
    fail_overflow()
  fit <- new_fit(model, result)
  # The training fit has its own scope, since that caches results by fit.
  live <- list(env = get_live_state(model)$env)
  environment(fit$terms) <- list2env(
    model$schema$constants,
    parent = environment(model$terms)
  )
  set_live_state(environment(fit$terms), live)
  fit
}

# The `effects` on some `rows`, without the levels that those lack. A level with
# one row stays, since it predicts that level's other rows.
subset_effects <- function(effects, rows) {
  codes <- take_each(effects$codes, rows)
  used <- lapply(codes, \(x) which(tabulate(x) > 0L))
  effects <- list(
    codes = Map(match, codes, used),
    level_counts = lengths(used),
    levels = Map(take_each, effects$levels, used)
  )
  count_components(effects, NULL)
}

# The errors on the `test` rows of a `split`, of a `model` that is estimated on
# its `training` rows. NA where those cannot estimate the prediction.
compute_split_errors <- function(model, split) {
  fit <- estimate_on_rows(model, split$training)
  model_data <- copy_rows(model$model_data, split$test)
  model_data$weights <- NULL
  if (!is.null(model$schema$absorbed)) {
    inputs <- take_table_rows(get_fitted_inputs(model), split$test)
    model_data$effects <- match_new_effects(fit, inputs, "data")
  }
  get_response(fit, model_data) - predict_rows(fit, model_data, "fit")$fit
}
