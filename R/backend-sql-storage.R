# The storage precision of a table's columns: see src/core/solver/storage.h.

# The storage code of one value, as classify_value() in storage.cpp computes
# it. `x` is the SQL of the absolute value.
build_storage_sql <- function(backend, x) {
  number <- function(value) quote_number(backend, value)
  round_to_single <- function(value) {
    cast_double(backend, sprintf("CAST(%s AS REAL)", value))
  }
  mantissa <- sprintf("(%s / POWER(%s, FLOOR(LOG10(%s))))", x, number(10), x)
  has_digits <- function(count) {
    scaled <- paste(mantissa, "*", number(10^(count - 1)))
    sprintf("ABS(%1$s - ROUND(%1$s)) <= %2$s * %1$s", scaled, number(1e-14))
  }
  half_unit <- function(count) paste(number(5 / 10^count), "/", mantissa)
  is_single <- function(tolerance) {
    sprintf("ABS(%s - %s) <= %s * %s", round_to_single(x), x, x, tolerance)
  }
  is_printed_single <- function(count) {
    tolerance <- paste(number(1.001), "*", half_unit(count))
    paste(has_digits(count), "AND", is_single(tolerance))
  }
  is_integer <- sprintf("%1$s = ROUND(%1$s)", x)
  widened <- paste("65 *", x)
  epsilon <- 2^-23
  cases <- rbind(
    c(paste(x, "IS NULL OR", x, "< 16777216 AND", is_integer), 0),
    c(paste(x, "<=", number(1e-30), "OR", x, ">=", number(1e30)), 6),
    c(paste(round_to_single(widened), "=", widened), 0),
    c(is_single(number(1e-14)), number(1 + epsilon)),
    c(has_digits(6), 0),
    c(has_digits(7), paste(number(2 + epsilon), "+", half_unit(7))),
    c(is_printed_single(8), number(3 + epsilon)),
    c(is_printed_single(9), number(3 + epsilon)),
    c(is_integer, 6),
    c(has_digits(8), number(4 + 5e-8)),
    c(has_digits(9), number(5 + 5e-9))
  )
  branches <- paste("WHEN", cases[, 1L], "THEN", cases[, 2L], collapse = " ")
  paste("CASE", branches, "ELSE 6 END")
}

# The aggregates of an InputSummary. PostgreSQL fails on overflow and underflow,
# so extreme values count as 0 in the sums.
build_summary_sql <- function(backend, x) {
  magnitude <- sprintf("ABS(%s)", x)
  bounded <- sprintf(
    "CASE WHEN %s BETWEEN %s AND %s THEN %s ELSE 0 END",
    magnitude,
    quote_number(backend, 1e-100),
    quote_number(backend, 1e100),
    x
  )
  c(
    sprintf("MAX(%s)", build_storage_sql(backend, magnitude)),
    sprintf("COUNT(%s)", x),
    sprintf(c("SUM(%1$s)", "SUM(%1$s * %1$s)"), bounded)
  )
}

# The matrix for `Moments::rounding`, from one query of the used rows.
query_rounding <- function(backend, plan, layout) {
  schema <- plan$schema
  members <- unique(abs(unlist(schema$terms)))
  variables <- schema$variables[members[!find_coded_variables(schema)[members]]]
  indices <- unique(unlist(lapply(variables, `[[`, "column_indices")))
  columns <- plan$evaluated$columns
  arguments <- Filter(
    \(index) is.numeric(columns[[index]]) && !is.object(columns[[index]]),
    setdiff(schema$inputs, indices)
  )
  inputs <- c(sprintf("v%d", indices), sprintf("i%d", arguments))
  if (length(inputs) == 0L) {
    return(NULL)
  }
  rows <- build_select(
    setNames(cast_double(backend, inputs), inputs),
    build_chosen_query(backend, layout$rows),
    build_usable_filter(backend, layout$rows),
    backend$dialect$fence
  )
  outputs <- vapply(inputs, build_summary_sql, character(4L), backend = backend)
  sums <- query_sums(backend, rows, NULL, c(outputs), FALSE)$sums
  indices <- c(indices, arguments)
  summaries <- asplit(matrix(sums, 4L), 2L)
  columns[indices] <- Map(matrix, summaries, 4L, lapply(columns[indices], NCOL))
  design <- build_design(schema, list(columns = columns, row_count = 4))
  cpp_build_rounding(design)
}
