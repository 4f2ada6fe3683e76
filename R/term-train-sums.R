# Training on a backend that sees part of the rows at a time.
#
# `context$summarize(node)` gives, for the values of a row-wise node over all
# the rows, each as often as it counts: the `count` of those present, the number
# `missing`, and their `sum`, `min` and `max`. Each new node may take a pass.
# An entry's `aggregate` gets `summarize(transform)`, which gives the same for
# the expression `transform(x)` of its column.

define_summary_terms <- function() {
  average <- function(summarize) summarize()$sum / summarize()$count
  variance <- function(summarize) {
    sum_squares(summarize, average(summarize)) / (summarize()$count - 1)
  }
  aggregates <- list(
    mean = average,
    sum = function(summarize) summarize()$sum,
    min = function(summarize) summarize()$min,
    max = function(summarize) summarize()$max,
    range = function(summarize) c(summarize()$min, summarize()$max),
    var = variance,
    sd = function(summarize) sqrt(variance(summarize)),
    length = function(summarize) summarize()$count + summarize()$missing
  )
  lapply(aggregates, function(aggregate) list(aggregate = aggregate))
}

sum_squares <- function(summarize, center) {
  summarize(function(x) bquote((.(x) - .(center))^2))$sum
}

# `column` is the node of the column that the function of `entry` summarises.
new_summarizer <- function(entry, column, context) {
  is_possible <- !is.null(entry$aggregate) &&
    !is.null(column) &&
    !has_flag(column, "row_dependent")
  value <- if (is_possible) evaluate_node(column, context)
  if (!is_numbers(value) || NCOL(value) > 1L) {
    fail_untrained(context$variable)
  }
  x <- call("as.numeric", column$call)
  function(transform = identity) {
    context$summarize(new_node(transform(x), list(column)))
  }
}

aggregate_summary <- function(node, entry, arguments, context) {
  removes_na <- isTRUE(get_known_value(arguments$na.rm))
  arguments$na.rm <- NULL
  column <- if (length(arguments) == 1L) arguments[[1L]]
  summarize <- new_summarizer(entry, column, context)
  value <- entry$aggregate(summarize)
  if (summarize()$missing > 0 && !removes_na && entry$name != "length") {
    value[] <- NA
  }
  # The function's own value on the sample has the class, such as a date's.
  `attributes<-`(value, attributes(evaluate_node(node, context)))
}

aggregate_parameters <- function(node, entry, arguments, context) {
  is_column <- vapply(arguments, is_column_node, NA)
  column <- if (sum(is_column) == 1L) arguments$x
  summarize <- new_summarizer(entry, column, context)
  values <- lapply(arguments[!is_column], get_known_value)
  entry$aggregate(node$call, values, summarize) %||%
    fail_untrained(context$variable)
}

aggregate_scale <- function(call, values, summarize) {
  call <- match.call(scale, call)
  center <- values$center %||% TRUE
  if (isTRUE(center)) {
    call$center <- center <- summarize()$sum / summarize()$count
  }
  if (isTRUE(values$scale %||% TRUE)) {
    squares <- sum_squares(summarize, as.double(center))
    call$scale <- sqrt(squares / max(1, summarize()$count - 1))
  }
  call
}

# The three-term recurrence of poly(), with a pass for each sum.
aggregate_poly <- function(call, values, summarize) {
  degree <- find_degree(values)
  if (degree > 10) {
    return(NULL)
  }
  if (summarize()$missing > 0) {
    stop(gettext("missing values are not allowed in 'poly'"), domain = NA)
  }
  center <- summarize()$sum / summarize()$count
  coefs <- list(alpha = center, norm2 = c(1, summarize()$count))
  for (k in seq_len(degree)) {
    sum_moment <- function(power) {
      summarize(function(x) {
        polynomial <- build_polynomial_call(x, coefs, k)
        bquote(.(polynomial)^2 * (.(x) - .(center))^.(power))
      })$sum
    }
    sums <- c(sum_moment(0), if (k < degree) sum_moment(1))
    coefs$norm2 <- c(coefs$norm2, sums[1L])
    coefs$alpha <- c(coefs$alpha, center + sums[-1L] / sums[1L])
    growth <- diff(log(coefs$norm2[-1L]))
    if (!is.finite(growth[k]) || growth[k] < growth[1L] - 30) {
      stop(
        gettext("'degree' must be less than number of unique points"),
        domain = NA
      )
    }
  }
  set_polynomial_coefs(call, coefs)
}

# The call of the monic polynomial in `x` of a `degree` that poly()'s `coefs`
# define. As a product over its roots, the eigenvalues of the Jacobi matrix, it
# is numerically stable and repeats `x` only `degree` times.
build_polynomial_call <- function(x, coefs, degree) {
  center <- coefs$alpha[1L]
  jacobi <- diag(coefs$alpha[seq_len(degree)] - center, degree)
  k <- seq_len(degree - 1L)
  jacobi[cbind(k + 1L, k)] <- sqrt(coefs$norm2[k + 2L] / coefs$norm2[k + 1L])
  roots <- eigen(jacobi, symmetric = TRUE, only.values = TRUE)$values
  factors <- lapply(roots, function(root) bquote(.(x) - .(center) - .(root)))
  Reduce(function(a, b) call("*", a, b), factors)
}

fail_untrained <- function(expr) {
  fail(
    "row_dependent",
    gettextf(
      "%s needs all rows at once, and this data is not in memory.",
      mark_call(expr)
    ),
    gettext("Write its constants as numbers, or compute it as a column first.")
  )
}
