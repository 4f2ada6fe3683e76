# How a function receives 64-bit integers: see `integer64` in the registry.

# The values as doubles, unless their range is too small for that.
cast_integer64 <- function(x, name) {
  values <- clean_column(x)
  if (!is_integer64(x)) {
    return(values)
  }
  ends <- cpp_compute_ranges(list(values), get_workers())[1:2]
  size <- max(abs(ends))
  is_narrow <- is.finite(size) && size > 2^53 && diff(ends) < 1e-9 * size
  if (is_narrow && length(unique(clean_input(x))) > 1L + anyNA(values)) {
    fail(
      "column_type",
      gettextf(
        "%s has integers that are too close together for double precision.",
        mark_code(name)
      ),
      gettext(
        "Subtract its minimum in the data. If it is an ID, convert it to a factor." # nolint: line_length_linter.
      )
    )
  }
  values
}

# A factor of the exact decimal labels, in numeric order.
factorize_integer64 <- function(x) {
  labels <- as.character(sort(unique(x)))
  labels <- labels[!is.na(labels)] # bit64's sort() keeps NA.
  structure(match(as.character(x), labels), levels = labels, class = "factor")
}

# `x` as integer64, for comparison with one. `name` is its expression.
as_exact_integer64 <- function(x, name) {
  if (is.double(x) && !is_integer64(x) && any(abs(x) >= 2^53, na.rm = TRUE)) {
    fail(
      "inexact_integer",
      gettextf(
        "%s is a double beyond 2^53, so its last digits are not exact.",
        mark_code(name)
      ),
      gettextf(
        "Write a 64-bit integer in quotes, as in `%s`.",
        "bit64::as.integer64(\"1000000000000000001\")"
      )
    )
  }
  bit64::as.integer64(if (is.factor(x)) as.character(x) else x)
}

# The names that `expr` uses for more than arithmetic.
find_exact_names <- function(expr, env) {
  if (!is.call(expr)) {
    return(NULL)
  }
  entry <- find_call_entry(expr, env)
  if (
    identical(entry$integer64, "number") ||
      isTRUE(entry$name %in% c("(", "I"))
  ) {
    unlist(lapply(get_call_parts(expr)[-1L], find_exact_names, env))
  } else {
    all.vars(expr)
  }
}

# `evaluate`, the function of the call `expr`, with its arguments converted as
# its registry `entry` says.
protect_integer64 <- function(evaluate, entry, expr) {
  force(evaluate)
  role <- entry$integer64 %||% "none"
  if (role == "unchanged") {
    return(evaluate)
  }
  function(...) {
    arguments <- list(...)
    indices <- which(vapply(arguments, is_integer64, NA))
    if (length(indices) == 0L) {
      return(evaluate(...))
    }
    names <- vapply(as.list(expr)[-1L], deparse1, "")
    # Small values stay integer64 too, so that all batches are treated alike.
    arguments[-indices] <- lapply(arguments[-indices], clean_input)
    if (role == "operand") {
      return(operate_on_integer64(entry$name, arguments, names))
    }
    for (i in indices) {
      arguments[[i]] <- switch(
        role,
        label = factorize_integer64(arguments[[i]]),
        number = cast_integer64(arguments[[i]], names[i]),
        convert_short_integer64(arguments[[i]], names[i], expr)
      )
    }
    do.call(evaluate, arguments)
  }
}

# The doubles of `x`, for a function that does not take integer64.
convert_short_integer64 <- function(x, name, expr) {
  values <- clean_column(x)
  if (any(abs(values) >= 2^53, na.rm = TRUE)) {
    fail_integer64(name, expr)
  }
  values
}

fail_integer64 <- function(name, expr) {
  fail(
    "column_type",
    gettextf(
      "%s has integers beyond 2^53, which %s may misread.",
      mark_code(name),
      mark_call(expr)
    ),
    gettextf(
      "For IDs, write `as.character(%1$s)`; for numbers, `as.numeric(%1$s)`.",
      name
    )
  )
}

# An operation in 64 bits if all its `operands` are integers, else in doubles.
operate_on_integer64 <- function(operator, operands, names) {
  is_equality <- operator %in% c("==", "!=", "%in%")
  is_inexact <- function(x) {
    is_numbers(x) &&
      any(
        x != trunc(x) | is.infinite(x) | (abs(x) >= 2^53 & !is_equality),
        na.rm = TRUE
      )
  }
  is_exact <- any(vapply(operands, is_integer64, NA)) &&
    !any(vapply(operands, is_inexact, NA))
  convert <- if (is_exact) as_exact_integer64 else cast_integer64
  operands <- unname(Map(convert, operands, names))
  if (is_exact && operator == "%in%") {
    operands <- lapply(operands, as.character)
  }
  clean_input(do.call(operator, operands, envir = baseenv()))
}
