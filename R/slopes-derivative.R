# A slope on a grid as a linear form in the coefficients: an `offset`, plus
# `products` of factors that each multiply the coefficient of one of `columns`.

# The values on `grid` of the term columns that the slope involves.
evaluate_slope_columns <- function(fit, slope, grid) {
  schema <- fit$schema
  members <- abs(as.integer(unlist(schema$terms[fit$assign[slope$columns]])))
  offset_columns <- pull_field(
    schema$variables[schema$offsets],
    "column_indices"
  )
  offsets <- schema$offsets[offset_columns %in% slope$offsets]
  grid[[slope$variable]] <- grid[[slope$variable]] %||% NA
  evaluate_new_rows(fit, grid, unique(c(members, offsets)), "at")$columns
}

# By the product rule, a column has a product for each of its varying atoms.
build_derivative <- function(fit, slope, grid) {
  schema <- fit$schema
  values <- evaluate_slope_columns(fit, slope, grid)
  derivatives <- list()
  for (i in union(slope$varying, slope$offsets)) {
    # Where a term has no value, as log(x) below 0, it has no slope.
    zero <- if (slope$variable %in% names(grid)) {
      0 * c(unclass(values[[i]]))
    } else {
      0
    }
    derivatives[[i]] <- differentiate_column(fit, slope, grid, i) + zero
  }
  products <- lapply(slope$monomials, function(atoms) {
    lapply(which(get_atom_term_column(atoms) %in% slope$varying), function(k) {
      others <- lapply(atoms[-k], evaluate_atom, values, schema)
      derivative <- evaluate_atom(atoms[k], derivatives, schema)
      # A power is smooth at its base's corner at 0, as in pmax(x - 3, 0)^2.
      duplicate <- match(atoms[k], atoms[-k])
      if (!is.na(duplicate)) {
        derivative <- ifelse(others[[duplicate]] == 0, 0, derivative)
      }
      c(others, list(derivative))
    })
  })
  response <- schema$variables[[1L]]$name
  list(
    products = unlist(products, recursive = FALSE),
    columns = rep(slope$columns, lengths(products)),
    offset = c(Reduce(`+`, derivatives[slope$offsets], 0)),
    title = gettextf("Slope of %s on %s", response, slope$variable),
    equation = format_slope_equation(fit, slope)
  )
}

build_difference <- function(fit, slope, grid) {
  name <- slope$variable
  first <- summarize_input(fit, name)$values[1L]
  baseline <- grid
  baseline[[name]] <- rep(first, nrow(grid))
  to <- evaluate_slope_columns(fit, slope, grid)
  from <- evaluate_slope_columns(fit, slope, baseline)
  list_products <- function(values, sign) {
    lapply(slope$monomials, \(x) {
      c(lapply(x, evaluate_atom, values, fit$schema), sign)
    })
  }
  sum_offsets <- function(values) Reduce(`+`, values[slope$offsets], 0)
  response <- fit$schema$variables[[1L]]$name
  template <- gettext("Difference in %s from %s = %s")
  list(
    products = c(list_products(to, 1), list_products(from, -1)),
    columns = rep(slope$columns, 2L),
    offset = sum_offsets(to) - sum_offsets(from),
    title = sprintf(template, response, name, paste(first))
  )
}

# The derivative on `grid` of the term column at `index`.
differentiate_column <- function(fit, slope, grid, index) {
  name <- slope$variable
  constants <- fit$schema$constants
  parts <- split_term_column(index, fit$schema)
  exact <- if (is_differentiable(parts$inner, constants)) {
    tryCatch(D(parts$inner, name), error = \(error) NULL)
  }
  if (!is.null(exact)) {
    # The functions that D() adds, such as cos() for sin(), are always R's own.
    constants <- Filter(Negate(is.function), constants)
    inputs <- lapply(grid, unclass)
    return(
      suppressWarnings(evaluate_term(exact, inputs, constants)) / parts$scale
    )
  }
  x <- grid[[name]]
  summary <- summarize_input(fit, name, is_required = FALSE)
  size <- rep_len(summary$deviation %||% max(abs(unclass(x)), 1), length(x))
  # The steps of a positive variable must not reach 0.
  if (isTRUE(summary$range[1L] > 0) && all(x > 0)) {
    size <- pmin(size, unclass(x))
  }
  differentiate_numerically(x, 2^floor(log2(size / 4096)), function(shifted) {
    grid[[name]] <- shifted
    as.matrix(unclass(evaluate_slope_columns(fit, slope, grid)[[index]]))
  })
}

# The derivative of `f`, which gives a row per value of `x`, by five-point
# differences. The step shrinks until they agree with the one-sided and the
# three-point ones. At a jump or a corner they never do, and the result is NA.
differentiate_numerically <- function(x, step, f) {
  max_by_row <- function(x) Reduce(pmax, asplit(abs(x), 2L))
  middle <- f(x)
  result <- middle * NA
  is_pending <- is.finite(max_by_row(middle))
  max_error <- 0
  for (iteration in 1:8) {
    y <- lapply(c(-2, -1, 1, 2), \(k) f(x + k * step))
    central <- y[[3L]] - y[[2L]]
    slope <- (8 * central - (y[[4L]] - y[[1L]])) / (12 * step)
    sides <- 4 * (y[[2L]] + y[[3L]]) - y[[1L]] - y[[4L]] - 6 * middle
    error <- max_by_row(sides / step) + max_by_row(slope - central / (2 * step))
    max_error <- pmax(max_error, error, na.rm = TRUE)
    rounding <- 1e-13 * max_by_row(middle) / step
    tolerance <- 1e-6 * max_by_row(slope) + 1e-3 * max_error + rounding
    converged <- which(is_pending & error <= tolerance)
    result[converged, ] <- slope[converged, ]
    is_pending[converged] <- FALSE
    if (!any(is_pending)) {
      break
    }
    step <- ifelse(step > 1e-10 * abs(unclass(x)), step / 8, step)
  }
  result
}

# "slope = b1 + b3 x2" with its numbers, if the slope is a polynomial.
format_slope_equation <- function(fit, slope) {
  monomials <- merge_monomials(fit$schema)[slope$columns]
  is_varying <- get_atom_term_column(unlist(slope$monomials)) %in% slope$varying
  atom <- unique(unlist(monomials)[is_varying])
  parts <- if (length(atom) == 1L) {
    split_term_column(get_atom_term_column(atom), fit$schema)
  }
  coefficients <- fit$coefficients[slope$columns]
  is_polynomial <- is.symbol(parts$inner) && length(slope$offsets) == 0L
  if (is_polynomial && length(slope$moderators) > 0L && !anyNA(coefficients)) {
    powers <- vapply(monomials, \(x) sum(x == atom), 1L)
    remainders <- lapply(monomials, \(x) x[-match(atom, x)])
    names <- label_monomials(remainders, \(atom) label_atom(atom, fit))
    pieces <- format_sum_terms(coefficients * powers / parts$scale, names)
    gettextf("slope = %s", paste(pieces, collapse = " "))
  }
}
