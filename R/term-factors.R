# Registry entries for the functions that make factors. The model matches a
# factor by label, but a function of one, such as as.numeric(), needs its
# levels. So training writes them out.

define_factor_terms <- function() {
  has_levels <- function(arguments) !is.null(arguments$levels)
  list(
    factor = list(evaluate = evaluate_factor, is_trained = has_levels),
    ordered = list(
      signature = factor,
      evaluate = function(x, ...) evaluate_factor(x, ..., ordered = TRUE),
      is_trained = has_levels
    ),
    as.factor = list(
      evaluate = function(x) if (is.factor(x)) x else evaluate_factor(x)
    ),
    as_factor = list(evaluate = evaluate_labelled),
    cut = list(
      signature = cut.default,
      is_row_wise = function(x) is.numeric(evaluate_node(x$x)),
      is_trained = function(x) length(get_known_value(x$breaks)) > 1L,
      train = train_breaks,
      aggregate = function(call, values, summarize) {
        set_breaks(call, values$breaks, c(summarize()$min, summarize()$max))
      }
    )
  )
}

# factor(), without turning every row into text. Levels from training admit no
# other value.
evaluate_factor <- function(x = character(), ...) {
  levels <- if (any(...names() == "levels", na.rm = TRUE)) list(...)$levels
  name <- attr(levels, "trained")
  if (!is.null(name)) {
    x <- align_labels(if (is.factor(x)) x else evaluate_factor(x), levels)
    check_levels(x, levels, name, NULL)
  }
  if (is.object(x) || !is.atomic(x) || length(x) < 1000L) {
    return(factor(x, ...))
  }
  if (is.character(x)) {
    return(factor(text_factor(x), ...))
  }
  x <- as.vector(x)
  encoded <- encode_values(x, may_share = TRUE)
  distinct <- encoded$values
  codes <- encoded$codes
  # NA and NaN may be levels.
  if (encoded$missing_count > 0) {
    missing <- which(is.na(codes))
    distinct <- c(distinct, unique(x[missing]))
    codes[missing] <- match(x[missing], distinct)
  }
  take_rows(factor(distinct, ...), codes)
}

# R writes one number as "100000" or "1e+05", depending on its type.
align_labels <- function(column, fitted) {
  labels <- attr(column, "levels")
  pattern <- "^-?[0-9.]+e[-+][0-9]+$"
  if (
    is.factor(column) && any(grepl(pattern, c(labels, fitted), useBytes = TRUE))
  ) {
    as_number <- function(x) suppressWarnings(as.numeric(x))
    index <- match(as_number(labels), as_number(fitted), incomparables = NA)
    renamed <- !labels %in% fitted & !is.na(index)
    levels(column)[renamed] <- fitted[index[renamed]]
  }
  column
}

# Inputs are plain numbers, but haven's as_factor() needs their class.
evaluate_labelled <- function(x, ...) {
  labels <- attr(x, "labels", exact = TRUE)
  if (!is.null(labels) && !is.object(x)) {
    x <- haven::labelled(as.vector(x, typeof(labels)), labels)
  }
  haven::as_factor(x, ...)
}

train_factor <- function(node, arguments, context, is_outermost) {
  has_labels <- !is.null(arguments$labels)
  unlabelled <- node
  if (has_labels) {
    unlabelled$call <- node$call <- match.call(factor, node$call)
    unlabelled$call$labels <- NULL
  }
  if (isTRUE(context$skips_levels)) {
    return(unlabelled)
  }
  if (has_labels) {
    node$call$levels <- find_trained_levels(unlabelled, context)
  } else if (!is_outermost) {
    node$call <- train_levels(node, NULL, context)
  }
  add_flag(node, if (!is_outermost || has_labels) "trained")
}

train_levels <- function(node, value, context) {
  head <- make_entry_head(term_registry$factor, context$env)
  set_levels(node$call, find_trained_levels(node, context), head)
}

# A call that gives the factor `call` these `levels`, of which NA may be one.
set_levels <- function(call, levels, head = quote(factor)) {
  exclude <- if (anyNA(levels)) list(exclude = NULL)
  as.call(c(list(head, call, levels = levels), exclude))
}

# The levels on the training rows, and then those that only other rows have.
find_trained_levels <- function(node, context) {
  # The levels must be written as they are when the whole term is evaluated.
  mark <- choose_decimal_mark(context$outermost, context$data, context$env)
  if (mark != ".") {
    node$call <- set_decimal_mark(node$call, mark)
    node$value <- NULL
  }
  find_levels <- function(rows) {
    value <- evaluate_node(node, context, rows)
    if (is_integer64(value)) {
      value <- factorize_integer64(value)
    }
    levels(
      if (is.factor(value) && is.call(node$call)) {
        value
      } else {
        evaluate_factor(value)
      }
    )
  }
  rows <- context$training_rows
  levels <- union(if (!is.null(rows)) find_levels(rows), find_levels(NULL))
  structure(levels, trained = toString(names(node$inputs)))
}

# The breaks that cut() chooses for a number of intervals.
train_breaks <- function(node, value, context) {
  call <- match.call(cut.default, node$call)
  evaluate <- function(expr) {
    node$call <- expr
    evaluate_node(node, context, context$training_rows)
  }
  set_breaks(call, evaluate(call$breaks), range(evaluate(call$x), na.rm = TRUE))
}

set_breaks <- function(call, interval_count, ends) {
  call <- match.call(cut.default, call)
  breaks <- seq.int(ends[1L], ends[2L], length.out = interval_count + 1)
  breaks[c(1L, length(breaks))] <- ends + c(-1, 1) * diff(ends) / 1000
  call$breaks <- breaks
  if (diff(ends) > 0) call
}
