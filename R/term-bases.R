# Registry entries for log(), scale(), poly(), ns() and bs(). R's take longer
# than the whole fit, so the usual case has an evaluation of its own.

define_basis_terms <- function() {
  polynomial <- list(
    check = check_polynomial_width,
    is_trained = function(arguments) {
      isTRUE(get_known_value(arguments$raw)) || !is.null(arguments$coefs)
    },
    train = train_polynomial
  )
  define_spline <- function(name) {
    list(
      check = function(node, arguments) {
        size <- get_known_value(arguments$df)
        if (is_number(size)) check_width(size, deparse1(node$call))
      },
      is_trained = function(arguments) {
        !is.null(arguments$Boundary.knots) &&
          (is.null(arguments$df) || !is.null(arguments$knots))
      },
      evaluate = function(x, ...) evaluate_spline(name, x, ...),
      train = train_spline
    )
  }
  list(
    log = list(evaluate = evaluate_log),
    centered = list(is_trained = function(x) !is.null(x$center)),
    scale = list(
      is_trained = function(arguments) {
        is_fixed <- function(x) !isTRUE(get_known_value(x) %||% TRUE)
        is_fixed(arguments$center) && is_fixed(arguments$scale)
      },
      evaluate = evaluate_scale,
      train = train_scale,
      aggregate = aggregate_scale
    ),
    poly = c(polynomial, evaluate = evaluate_poly, aggregate = aggregate_poly),
    polym = polynomial,
    ns = define_spline("ns"),
    bs = define_spline("bs")
  )
}

is_bare_number <- function(x) is.numeric(x) && is.null(attributes(x))

is_complete_vector <- function(x) {
  is_bare_number(x) && length(x) >= 20L && is.finite(sum(x, 0))
}

evaluate_scale <- function(x, center = TRUE, scale = TRUE) {
  is_usual <- function(x) isTRUE(x) || is_number(x)
  if (is_bare_number(x) && is_usual(center) && is_usual(scale)) {
    cpp_scale_vector(x, center, scale, get_workers())
  } else {
    base::scale(x, center, scale)
  }
}

evaluate_log <- function(x, ...) {
  is_usual <- ...length() == 0L &&
    length(x) >= min_long_length &&
    is_bare_number(x)
  result <- if (is_usual) cpp_compute_logs(x, get_workers())
  result %||% log(x, ...)
}

train_scale <- function(node, value, context) {
  call <- match.call(scale, node$call)
  call$center <- attr(value, "scaled:center") %||% call$center
  call$scale <- attr(value, "scaled:scale") %||% call$scale
  call
}

new_basis <- function(basis, ...) {
  labels <- list(NULL, seq_len(dim(basis)[2L]))
  `attributes<-`(basis, c(attributes(basis), list(dimnames = labels, ...)))
}

evaluate_poly <- function(x, ..., degree = 1) {
  size <- if (...length() == 0L) {
    degree
  } else if (...length() == 1L && is.null(...names())) {
    ..1
  }
  if (is_complete_vector(x) && is_number(size) && any(size == 1:6)) {
    basis <- cpp_compute_orthogonal_polynomials(as.double(x), size)
    # A sudden fall in length means too few distinct values for the degree.
    squares <- attr(basis, "coefs")$norm2
    degrees <- seq_len(size)
    growth <- log(squares[degrees + 2L] / squares[degrees + 1L])
    if (all(is.finite(growth)) && all(growth > growth[1L] - 10)) {
      return(new_basis(basis, degree = degrees, class = c("poly", "matrix")))
    }
  }
  poly(x, ..., degree = degree)
}

train_polynomial <- function(node, value, context) {
  # With `simple = TRUE`, the value has no `coefs`.
  coefs <- attr(value, "coefs")
  if (!is.null(coefs)) set_polynomial_coefs(node$call, coefs)
}

set_polynomial_coefs <- function(call, coefs) {
  # Given a matrix, even of one column, poly() expects `coefs` by column.
  if (!is.null(coefs$alpha) && get_base_name(call) == "poly") {
    call <- match.call(poly, call)
    call$x <- call("drop", call$x)
  }
  call$coefs <- coefs
  call
}

# The degree among the known `values` of a polynomial's arguments.
find_degree <- function(values) {
  values$degree %||% Find(is_number, values[names(values) == ""]) %||% 1
}

# Refuses a polynomial with too many columns before it is computed.
check_polynomial_width <- function(node, arguments) {
  values <- lapply(arguments, get_known_value)
  is_column <- vapply(arguments, is_column_node, NA)
  degree <- find_degree(values[!is_column])
  count <- sum(vapply(values[is_column], NCOL, 1L))
  if (is_number(degree) && degree >= 1) {
    check_width(choose(count + degree, count) - 1, deparse1(node$call))
  }
}

evaluate_spline <- function(name, x, df = NULL, ...) {
  is_natural <- name == "ns"
  min_df <- if (is_natural) 1L else 3L
  is_usual <- ...length() == 0L && is_number(df) && any(df == min_df:100)
  if (is_usual && is_complete_vector(x)) {
    breaks <- cpp_compute_quantile_breaks(as.double(x), df - min_df)
    ends <- c(1L, length(breaks))
    if (all(diff(breaks) > 1e-8 * max(abs(breaks)))) {
      return(new_basis(
        cpp_compute_cubic_splines(
          as.double(x),
          breaks,
          is_natural,
          get_workers()
        ),
        degree = 3L,
        knots = breaks[-ends],
        Boundary.knots = breaks[ends],
        intercept = FALSE,
        class = c(name, "basis", "matrix")
      ))
    }
  }
  getExportedValue("splines", name)(x, df, ...)
}

train_spline <- function(node, value, context) {
  name <- get_base_name(node$call)
  call <- match.call(getExportedValue("splines", name), node$call)
  kept <- c(if (name == "bs") "degree", "knots", "Boundary.knots", "intercept")
  as.call(c(call[[1L]], call$x, attributes(value)[kept]))
}
