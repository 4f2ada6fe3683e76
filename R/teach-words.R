# The labels of interpret() for each of the `variables`, and for the response
# in its own units (`response`) and on the model's scale (`linear`).
describe_model <- function(fit, units, step, digits) {
  schema <- fit$schema
  predictors <- find_term_variables(schema)
  inputs <- lapply(seq_along(schema$variables), \(v) {
    find_variable_inputs(schema, v)
  })
  is_unit <- function(x) is.character(x) && length(x) %in% 1:2 && !anyNA(x)
  is_positive <- function(x) is_number(x) && is.finite(x) && x > 0
  expected <- gettext("text named by column")
  units <- check_named(units, "units", is_unit, expected, inputs)
  expected <- gettext("positive numbers named by column")
  step <- check_named(step, "step", is_positive, expected, inputs[predictors])
  context <- list(schema = schema, units = units, step = step, digits = digits)
  context$ranges <- get_sample_region(fit)$ranges
  variables <- lapply(schema$variables, describe_variable, context)
  variables <- Map(\(x, inputs) c(x, list(inputs = inputs)), variables, inputs)
  owners <- rep(seq_along(inputs), lengths(inputs))
  owned <- unlist(inputs)
  find_sharing <- function(v) {
    tied <- unlist(lapply(inputs[[v]], find_dependent_inputs, schema = schema))
    intersect(predictors, owners[owned %in% c(inputs[[v]], tied)])
  }
  for (v in predictors) {
    # Variables whose input is `shared` cannot change separately. If they are
    # all powers of one base, they are a `family`.
    group <- find_sharing(v)
    bases <- unique(get_fields(variables[group], "base"))
    curved <- length(bases) == 1L &&
      any(pull_field(variables[group], "powers") > 1L)
    variables[[v]]$shared <- curved || length(group) > 1L
    if (curved) {
      variables[[v]]$family <- group
    } else if (length(group) > 1L && is.null(schema$variables[[v]]$contrast)) {
      equation <- paste(schema$variables[[v]]$name, "= 0")
      variables[[v]]$zero <- list(equation = equation, formal = TRUE)
    }
  }
  stepped <- pull_field(get_fields(variables[predictors], "base"), "input")
  unused <- setdiff(names(step), stepped)
  if (length(unused) > 0L) {
    fail(
      "argument",
      gettextf("`step` cannot be applied to %s.", join_list(mark_code(unused))),
      gettext(
        "It applies to numeric predictors that are untransformed, centred, scaled or logged." # nolint: line_length_linter.
      )
    )
  }
  # An offset that varies with a predictor is subtracted from the response.
  is_net <- length(unlist(lapply(schema$offsets, find_sharing))) > 0L
  offsets <- if (!is_net) schema$offsets
  y <- schema$variables[[1L]]
  form <- if (!is_net) read_form(y$call, context)
  linear <- list(
    subject = if (is_net) label_response(fit) else y$name,
    unit = if (is.symbol(y$call)) form$unit
  )
  list(
    variables = variables,
    predictors = c(predictors, offsets),
    terms_with = split(
      rep(schema$terms, lengths(schema$terms)),
      factor(abs(as.integer(unlist(schema$terms))), seq_along(variables))
    ),
    offsets = offsets,
    linear = linear,
    response = if (is.null(form$log)) linear else form,
    digits = digits
  )
}

# `x` as a list, whose names are among the `columns`. `is_valid` tests
# one element.
check_named <- function(x, name, is_valid, expected, columns) {
  if (is.null(x)) {
    return(NULL)
  }
  columns <- unique(unlist(columns))
  values <- if (is.vector(x)) as.list(x)
  named <- length(names(values)) > 0L && !anyDuplicated(names(values))
  check_argument(named && all(vapply(values, is_valid, NA)), x, name, expected)
  for (unknown in setdiff(names(values), columns)) {
    fail(
      "argument",
      gettextf("`%s` cannot be applied to %s.", name, mark_code(unknown)),
      suggest_match(unknown, columns) %||%
        gettextf("The choices are %s.", join_list(mark_code(columns)))
    )
  }
  values
}

# The `changes` that a variable's columns measure, and where they are `zero`.
# That point is `formal` if it need not be a possible value.
describe_variable <- function(variable, context) {
  if (!is.null(variable$contrast)) {
    return(describe_factor(variable, context$schema$constants))
  }
  powers <- variable$degrees %||% variable$exponents
  if (length(variable$column_indices) == 1L && !is.null(powers)) {
    term_column <- context$schema$term_columns[[variable$column_indices]]
    base <- describe_number(term_column$call, context)
  } else if (variable$width == 1L) {
    base <- describe_number(variable$call, context, variable$name)
    powers <- 1L
  } else {
    # A matrix in the data is several predictors; a basis is not.
    names <- paste0(variable$name, variable$suffixes)[is.symbol(variable$call)]
    return(list(
      zero = list(zeroed = variable$name, formal = TRUE),
      is_matrix = TRUE,
      changes = lapply(names, \(x) describe_number(quote(column()), context, x))
    ))
  }
  c(base, list(base = base, powers = powers, changes = list(base)))
}

describe_factor <- function(variable, constants) {
  name <- get_factored_name(variable$call, constants) %||% variable$name
  levels <- variable$levels
  matrix <- variable$matrix
  baseline <- find_baseline_level(variable)
  # Other codings measure from the mean of the levels if their columns sum to 0.
  balanced <- is.null(baseline) &&
    ncol(matrix) == length(levels) - 1L &&
    all(abs(colSums(matrix)) < 1e-10 * colSums(abs(matrix)))
  compared <- if (is.null(matrix)) {
    levels[-1L]
  } else if (!is.null(baseline) && all(rowSums(matrix) <= 1)) {
    levels[apply(matrix, 2L, which.max)]
  } else if (balanced && all(matrix == rbind(diag(ncol(matrix)), -1))) {
    levels[-length(levels)]
  }
  label_level <- \(level) sprintf("%s = %s", name, level)
  compare <- function(label) {
    if (is.null(baseline)) {
      return(new_change("deviation", c(label, name)))
    }
    new_change("level", c(label, label_level(baseline)))
  }
  list(
    levels = label_level(levels),
    changes = lapply(label_level(compared), compare),
    zero = if (!is.null(baseline)) {
      list(equation = label_level(baseline))
    } else if (balanced) {
      list(averaged = name)
    } else {
      list(zeroed = name, formal = TRUE)
    }
  )
}
