# The values of the inputs at which conditional_slopes() evaluates a slope.

check_slope_inputs <- function(schema, variable, at) {
  is_named <- length(at) == 0L ||
    (is.list(at) && rlang::is_named(at) && !anyDuplicated(names(at)))
  expected <- gettext("a named list, as in `list(z = 0:1)`")
  check_argument(is_named, at, "at", expected)
  effect_columns <- schema$term_columns[find_effect_columns(schema)]
  if (variable %in% pull_field(effect_columns, "inputs")) {
    fail(
      "not_supported",
      gettextf(
        "There is no slope for %s, because the absorbed effects change with it.", # nolint: line_length_linter.
        mark_code(variable)
      ),
      gettext(
        "Move it from `absorb` to the formula, or see `get_fixed_effects()`."
      )
    )
  }
  known <- find_variable_inputs(schema, -1L)
  for (name in setdiff(c(variable, names(at)), known)) {
    fail(
      "argument",
      gettextf("%s is not a column that the predictors use.", mark_code(name)),
      suggest_match(name, as.character(known)),
      gettextf(
        "The predictors use %s.",
        join_list(mark_code(known), limit = 8L)
      )
    )
  }
  for (name in find_dependent_inputs(schema, variable)) {
    fail(
      "detached_term",
      gettextf(
        "It is not known how %s changes with %s.",
        mark_code(name),
        mark_code(variable)
      ),
      gettext(
        "Fit again with plain column names, as in `regress(y ~ x, data = d)`."
      )
    )
  }
  expected <- gettext("one or more values, none missing or infinite")
  for (name in names(at)) {
    x <- at[[name]]
    is_valid <- is.atomic(x) &&
      length(x) > 0L &&
      !any(is.na(x) | is.infinite(x))
    check_argument(is_valid, x, paste0("at$", name), expected)
  }
}

# The combinations of `at`, and of default values for the slope's other inputs.
build_slope_grid <- function(fit, slope, at) {
  for (name in c(slope$variable, slope$moderators)) {
    if (NCOL(get_input_prototype(fit$schema, name)) > 1L) {
      fail(
        "argument",
        gettextf(
          "%s is a matrix, so it has no single value or slope.",
          mark_code(name)
        ),
        gettext("Fit the model with its columns as separate variables.")
      )
    }
  }
  for (name in names(at)) {
    prototype <- get_input_prototype(fit$schema, name)
    if (inherits(prototype, "difftime")) {
      at[[name]] <- conform_input(at[[name]], prototype, name, NULL, "at")
    }
  }
  columns <- as.list(at)
  required <- c(if (slope$categorical) slope$variable, slope$moderators)
  for (name in setdiff(required, names(at))) {
    summary <- summarize_input(fit, name)
    columns[[name]] <- if (slope$categorical && name == slope$variable) {
      summary$values[-1L]
    } else {
      (if (length(at) > 0L) summary$centre) %||% summary$values
    }
  }
  # The columns of a data frame vary together, along one dimension.
  dimension <- seq_along(columns)
  dimension[seq_along(at)[is.data.frame(at)]] <- 1L
  sizes <- replace(lengths(columns), duplicated(dimension), 1L)
  if (prod(sizes) > 1e6) {
    fail(
      "too_many_rows",
      gettextf(
        "There are %s combinations of values.",
        format_integer(prod(sizes))
      ),
      gettext("The limit is a million. Give fewer values in `at`.")
    )
  }
  indices <- arrayInd(seq_len(prod(sizes)), c(sizes, 1L))
  new_table(Map(\(x, k) x[indices[, k]], columns, dimension), nrow(indices))
}

# An input's typical `values`; for a numeric one also its `centre`, `deviation`
# and `range`.
summarize_input <- function(fit, name, is_required = TRUE) {
  if (has_capability(fit, "rows")) {
    return(summarize_input_rows(fit, name))
  }
  summary <- summarize_input_moments(fit, name)
  if (is.null(summary) && is_required) {
    fail(
      "no_rows_kept",
      gettextf(
        "The fit stores no rows, so it has no default values for %s.",
        mark_code(name)
      ),
      gettext("Give the values in `at`.")
    )
  }
  summary
}

summarize_input_rows <- function(fit, name) {
  model_data <- get_model_data(fit)
  rows <- find_counted_rows(fit)
  take_counted <- function(x) take_rows(take_selected_rows(x, model_data), rows)
  x <- take_counted(model_data$columns[[fit$schema$inputs[[name]]]])
  if (is_categorical_input(fit$schema, name)) {
    first <- which(!duplicated(unclass(x)))
    first <- first[order(unclass(x)[first])]
    first <- first[is_distinct_in_model(
      fit$schema,
      model_data,
      name,
      rows[first]
    )]
    return(list(values = restore_text(take_rows(x, first))))
  }
  weights <- take_counted(model_data$weights) %||% rep(1, length(rows))
  numbers <- as.double(unclass(x))
  centre <- weighted.mean(numbers, weights)
  n <- count_cases(fit)
  deviation <- sqrt(weighted.mean((numbers - centre)^2, weights) * n / (n - 1))
  # The first rows usually show that there are more than three values.
  values <- if (length(unique(utils::head(numbers, 1000L))) <= 3L) {
    unique(numbers)
  }
  values <- if (length(values) <= 3L) sort(values)
  new_numeric_summary(x, centre, deviation, range(numbers), values)
}

# `prototype` has the input's class. `values` is NULL if it has many.
new_numeric_summary <- function(prototype, centre, deviation, range, values) {
  typical <- pmin(pmax(centre + deviation * -1:1, range[1L]), range[2L])
  list(
    values = copy_input_class(values %||% typical, prototype),
    centre = copy_input_class(centre, prototype),
    deviation = deviation,
    range = range
  )
}

# Which of some fitted `rows`, with distinct values of a numeric input, differ
# from the earlier ones in the model: under `cut(x, 3)`, only three.
is_distinct_in_model <- function(schema, model_data, name, rows) {
  indices <- unique(pull_field(schema$variables[-1L], "column_indices"))
  readers <- Filter(\(i) name %in% schema$term_columns[[i]]$inputs, indices)
  inputs <- unique(pull_field(schema$term_columns[readers], "inputs"))
  if (length(inputs) > 1L || !is_numbers(get_input_prototype(schema, name))) {
    return(TRUE)
  }
  keys <- take_each(
    model_data$columns[readers],
    model_data$selection[rows] %||% rows
  )
  !duplicated(do.call(cbind, lapply(keys, unclass)))
}

# NULL unless the input is a factor of the model, or a model column of its own.
summarize_input_moments <- function(fit, name) {
  schema <- fit$schema
  prototype <- get_input_prototype(schema, name)
  for (variable in schema$variables[find_term_variables(schema)]) {
    is_input <- identical(variable$call, as.name(name)) ||
      identical(get_factored_name(variable$call, schema$constants), name)
    if (is_input && !is.null(variable$levels)) {
      mode <- if (is.object(prototype)) "character" else typeof(prototype)
      return(list(values = as.vector(variable$levels, mode)))
    }
  }
  monomials <- list_monomials(schema)[schema$assign > 0L]
  for (column in which(lengths(monomials) == 1L)) {
    atom <- monomials[[column]]
    parts <- split_term_column(get_atom_term_column(atom), schema)
    if (get_atom_column(atom) == 0L && identical(parts$inner, as.name(name))) {
      moments <- cpp_summarize_columns(get_moments(fit))
      centre <- moments$means[column] * parts$scale + parts$shift
      deviation <- moments$deviations[column] * abs(parts$scale)
      range <- unname(fit$region$ranges[1:2, paste(schema$inputs[[name]])])
      # Only an input with two values has the maximum variance for its range.
      max_variance <- prod(abs(range - centre)) / (1 - 1 / count_cases(fit))
      values <- if (deviation^2 > (1 - 1e-9) * max_variance) range
      return(new_numeric_summary(prototype, centre, deviation, range, values))
    }
  }
}
