# Removes the factor levels and text that a fit does not need. They may come
# from rows that `subset` excluded, or from a column of a fit that has no rows.

# Functions whose value depends on the labels of a factor, not on its levels.
label_functions <- c(
  c("==", "!=", "%in%", "match", "is.na", "ave", "as.character", "grepl"),
  c("sub", "gsub", "substr", "substring", "tolower", "toupper", "trimws"),
  c("paste", "paste0", "interaction")
)

# Returns the `parts` of a fit, with its `schema` and `model_data` reduced.
remove_unused_labels <- function(parts) {
  schema <- parts$schema
  model_data <- parts$model_data
  if (!schema$categorical || isTRUE(model_data$shared)) {
    return(parts)
  }
  columns <- model_data$columns
  counts <- count_levels(columns, which(vapply(columns, is.factor, NA)))
  indices <- seq_along(schema$term_columns)
  if (!is.null(columns)) {
    indices <- indices[vapply(counts, function(x) any(x == 0L), NA)]
  }
  if (length(indices) == 0L) {
    return(parts)
  }
  reduced <- reduce_trained_levels(schema)
  schema <- reduced$schema
  for (index in indices) {
    prototype <- schema$term_columns[[index]]$prototype
    is_kept <- levels(prototype) %in% reduced$required[[index]]
    column <- columns[[index]]
    if (is.factor(prototype) && !any(is_kept)) {
      prototype <- character()
      column <- text_factor(as.character(column))
    } else if (is.factor(prototype)) {
      prototype <- select_levels(prototype, is_kept)
      column <- if (!is.null(column)) select_levels(column, is_kept)
    } else if (is.factor(column)) {
      column <- select_levels(column, counts[[index]] > 0L)
    }
    schema$term_columns[[index]]$prototype <- prototype
    if (!is.null(columns)) {
      parts$model_data$columns[[index]] <- column
    }
  }
  parts$schema <- schema
  parts
}

# The factor `x` with only the levels for which `is_kept` is TRUE.
select_levels <- function(x, is_kept) {
  if (all(is_kept)) {
    return(x)
  }
  attributes <- attributes(x)
  attributes$levels <- attributes$levels[is_kept]
  attributes$contrasts <- NULL
  `attributes<-`(cumsum(is_kept)[x], attributes)
}

# The `schema` with only the fitted levels in its calls, and for each term
# column the labels that are `required` of it.
reduce_trained_levels <- function(schema) {
  term_columns <- schema$term_columns
  required <- vector("list", length(term_columns))
  # `labels` are those required of the value of `expr`, or NULL for all.
  reduce_call <- function(expr, labels) {
    if (is.symbol(expr) && as.character(expr) %in% names(schema$inputs)) {
      index <- schema$inputs[[as.character(expr)]]
      labels <- labels %||% levels(term_columns[[index]]$prototype)
      required[index] <<- list(c(required[[index]], labels))
    }
    if (!is.call(expr)) {
      return(expr)
    }
    labels <- find_argument_labels(expr, labels, schema$constants)
    trained <- expr[["levels"]]
    if (!is.null(labels) && !is.null(attr(trained, "trained"))) {
      is_kept <- trained %in% labels
      expr$levels <- if (any(is_kept)) take_rows(trained, is_kept)
    }
    for (i in find_argument_indices(expr)) {
      expr[i] <- list(reduce_call(expr[[i]], labels))
    }
    expr
  }
  for (i in seq_along(schema$variables)) {
    variable <- schema$variables[[i]]
    index <- variable$column_indices[1L]
    call <- reduce_call(variable$call, variable$levels)
    if (is.call(call) && variable$categorical) {
      required[[index]] <- variable$levels
      schema$variables[[i]]$call <- schema$term_columns[[index]]$call <- call
      if (identical(schema$predvars[[i + 1L]], build_predvar(variable))) {
        schema$predvars[[i + 1L]] <- build_predvar(schema$variables[[i]])
      }
    }
  }
  list(schema = schema, required = required)
}

# The labels that the call `expr` requires of its arguments, if `labels` are
# required of its value. NULL means all, since it may use a factor's codes.
find_argument_labels <- function(expr, labels, constants) {
  name <- if (get_call_name(expr) %in% names(constants)) {
    ""
  } else {
    get_base_name(expr)
  }
  if (name %in% label_functions) {
    return(character())
  }
  if (name == "relevel" && length(expr) == 3L && length(labels) > 0L) {
    reference <- get_known_value(list(call = expr[[3L]], constants = constants))
    return(if (is.character(reference)) c(labels, reference))
  }
  is_unary <- length(expr) == 2L + !is.null(attr(expr[["levels"]], "trained"))
  if (is_unary && name %in% c("(", "I", "factor", "as.factor", "ordered")) {
    labels
  }
}
