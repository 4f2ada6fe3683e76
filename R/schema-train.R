# The schema is the specification trained on data. Its first half, made here:
#
# * `term_columns`: the trained expressions whose values are read, the response
#   first, and every input. Each has its `call`, `name`, `inputs`, `prototype`
#   and whether it is `row_wise` by definition. One that reads text has the
#   `decimal_mark` of its evaluation. One from format 1 may have `reference`
#   rows.
# * `variables`: those of the formula, the response first. Each has its `name`,
#   trained `call`, `column_indices`, `width` in model columns, model-frame
#   `class`, and whether it is `categorical`. A product of integer powers has
#   `exponents`, and a raw polynomial `degrees`, so that C++ forms them exactly.
# * `inputs`: the indices of the term columns that are names, by name.
# * `constants`, `opaque`: see R/term-node.R.
# * `offsets`: the indices of the variables that are offsets.
# * `categorical`: whether any term column is.
#
# `written` is the list of the variables' expressions. Returns the evaluated
# terms: the `schema`, the term columns' values as `columns` of `row_count`
# rows, their `warnings`, and the nodes' `flags`.
train_schema <- function(written, context, offsets = NULL) {
  if (!is.null(context$time)) {
    return(train_time_schema(written, context, offsets))
  }
  context$row_count <- context$row_count %||% count_rows(written[[1L]], context)
  context$written <- written
  variables <- written
  for (i in seq_along(written)) {
    variables[[i]] <- train_variable(
      written[[i]],
      context,
      is_response = i == 1L
    )
  }
  all <- new_node(NULL, variables)
  # Plain columns come before computed ones, and the other inputs last.
  is_first <- vapply(written, is.symbol, NA)
  is_first[1L] <- TRUE
  # An environment, so that adding a column does not copy the others.
  table <- new.env(FALSE)
  table$inputs <- integer()
  for (i in c(seq_along(written)[is_first], seq_along(written)[!is_first])) {
    variable <- variables[[i]]
    indices <- NULL
    for (piece in variable$pieces %||% list(variable)) {
      index <- find_term_column(table, piece$call)
      if (is.na(index)) {
        index <- add_term_column(table, piece, variable, context)
      }
      indices <- c(indices, index)
    }
    variables[[i]] <- summarize_variable(variable, indices, table)
  }
  for (name in names(all$inputs)[!names(all$inputs) %in% names(table$inputs)]) {
    input <- list(call = as.name(name), inputs = all$inputs[name])
    add_term_column(table, input, NULL, context)
  }
  list(
    schema = list(
      variables = variables,
      term_columns = table$term_columns,
      inputs = table$inputs,
      constants = select_constants(all$constants, variables),
      opaque = if (!is.null(all$opaque)) unique(all$opaque),
      offsets = offsets,
      categorical = any(table$categorical)
    ),
    columns = table$columns,
    row_count = context$row_count,
    warnings = table$warnings,
    flags = all$flags
  )
}

# The number of rows is that of the response, which may be computed.
count_rows <- function(response, context) {
  while (is.call(response) && length(response) == 2L) {
    entry <- find_call_entry(response, context$env)
    if (!identical(entry$kind, "row") || !is.null(entry$is_row_wise)) {
      break
    }
    response <- response[[2L]]
  }
  if (is.symbol(response)) {
    value <- look_up(as.character(response), context$data, context$env)
    if (is.null(value) || is.function(value)) {
      fail_missing_column(as.character(response), context$data)
    }
  } else {
    seed <- get0(".Random.seed", globalenv())
    value <- capture_conditions(
      evaluate_expression(response, context$data, context$env)
    )$value
    if (!is.null(seed)) {
      list2env(list(.Random.seed = seed), globalenv())
    }
    if (inherits(value, "error")) {
      fail_evaluation(response, value, context$data, context$env)
    }
  }
  if (NROW(value) == 0L) {
    fail_empty_data()
  }
  NROW(value)
}

# A variable's node, with its `name` and `warning`, and either its `value` or
# the `pieces` that C++ multiplies.
train_variable <- function(expr, context, is_response) {
  if (is.symbol(expr)) {
    node <- train_term(expr, context)
    name <- as.character(expr)
    # Its input stays exact for another term, so this one converts it.
    if (is_integer64(node$inputs[[1L]]) && is_exact_name(name, context)) {
      node <- train_variable(call("as.numeric", expr), context, is_response)
    }
    node$name <- name
    return(node)
  }
  context$variable <- context$outermost <- expr
  result <- capture_conditions({
    node <- train_term(expr, context)
    if (has_flag(node, "row_dependent") && !is.null(context$summarize)) {
      fail_not_row_wise(expr)
    }
    if (!is_response) {
      node <- split_powers(node, context)
    }
    if (is.null(node$pieces)) {
      node$value <- evaluate_column_node(node, context)
    }
    node
  })
  node <- result$value
  if (inherits(node, "error")) {
    fail_evaluation(expr, node, context$data, context$env)
  }
  node$name <- deparse1(expr, backtick = TRUE)
  node$warning <- result$warning
  node
}

evaluate_column_node <- function(node, context) {
  value <- clean_input(evaluate_node(node, context))
  is_repeated <- !is.null(context$copies) && has_flag(node, "row_dependent")
  if (is_repeated && has_rows(value, context$row_count)) {
    value <- evaluate_on_cases(node, value, context)
  }
  value
}

find_term_column <- function(table, call) {
  if (is.symbol(call)) {
    return(table$inputs[match(as.character(call), names(table$inputs))][[1L]])
  }
  for (index in seq_along(table$term_columns)) {
    if (identical(table$term_columns[[index]]$call, call)) {
      return(index)
    }
  }
  NA_integer_
}

# Adds a `node` of a `variable` to the table of term columns; or with no
# variable, an input that only other nodes read. Returns its index.
add_term_column <- function(table, node, variable, context) {
  call <- node$call
  is_input <- is.symbol(call)
  name <- if (is_input) as.character(call) else variable$name
  value <- get_known_value(node)
  if (is_integer64(value)) {
    value <- convert_integer64_column(value, call, name, variable, context)
  }
  max_dimensions <- if (is_numbers(value)) {
    2L
  } else if (is.character(value) || is.factor(value) || is.null(variable)) {
    1L
  } else {
    -1L
  }
  inputs <- names(node$inputs)
  is_usable <- length(dim(value)) <= max_dimensions &&
    length(inputs) > 0L &&
    NROW(value) == context$row_count
  if (!is_usable) {
    fail_value(name, value, context)
  }
  index <- length(table$columns) + 1L
  table$term_columns[[index]] <- list(
    call = call,
    name = name,
    inputs = if (is_input) name else inputs[inputs %in% all.vars(call)],
    prototype = make_prototype(value),
    is_smooth = is_input || is_smooth_call(call),
    row_wise = is_input || !has_flag(node, "row_dependent")
  )
  table$columns[[index]] <- column <- encode_text(value)
  table$categorical[index] <- is_categorical(column)
  if (is_input) {
    table$inputs[name] <- index
  } else {
    table$warnings[index] <- list(variable$warning)
    mark <- choose_decimal_mark(call, node$inputs, context$env)
    if (mark != "." || any(vapply(node$inputs, is_labels, NA))) {
      table$term_columns[[index]]$decimal_mark <- mark
    }
  }
  index
}

# c() copies Arrow's ALTREP levels, which readRDS() loses without arrow.
make_prototype <- function(value) {
  `attr<-`(take_rows(value, 0L), "levels", c(attr(value, "levels")))
}

# An input stays integer64 only if some term needs its exact values.
convert_integer64_column <- function(value, call, name, variable, context) {
  is_exact <- is.symbol(call) && is_exact_name(name, context)
  if (is_exact && !is.null(variable)) {
    fail_integer64(name, as.name(variable$name))
  }
  if (is_exact) value else cast_integer64(value, name)
}

is_exact_name <- function(name, context) {
  name %in% unlist(lapply(context$written, find_exact_names, context$env))
}

summarize_variable <- function(node, indices, table) {
  index <- indices[1L]
  prototype <- table$term_columns[[index]]$prototype
  is_bare <- is.numeric(prototype) && is.null(attributes(prototype))
  variable <- list(
    name = node$name,
    call = node$call,
    column_indices = indices,
    width = if (is_bare) 1L else NCOL(prototype),
    class = if (is_bare) "numeric" else .MFclass(prototype),
    categorical = is.null(node$pieces) && table$categorical[index]
  )
  variable$decimal_mark <- table$term_columns[[index]]$decimal_mark
  variable[names(node$powers)] <- node$powers
  variable
}

# Those that trained calls use, and those that the formula as written does,
# unless they are large.
select_constants <- function(constants, variables) {
  if (length(constants) == 0L) {
    return(list())
  }
  used <- unlist(lapply(variables, function(x) all.names(x$call)))
  is_small <- vapply(constants, \(x) is_literal(x) || is.function(x), NA)
  constants[is_small | names(constants) %in% used]
}
