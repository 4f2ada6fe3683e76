# The augmented columns in SQL. Each is a coding of some `factors` (categories,
# by variable number) times a numeric `part`. The engine sums products of parts
# by cell, and C++ applies the codings: see src/core/solver/preconditioner.h.

# By augmented column: its `factors`, its `part` (1 is the constant) and whether
# it is `inexact`. Also the SQL of the `parts` and their typical `sizes`, and
# the `preconditioner` that the first pass uses.
build_sql_layout <- function(backend, plan) {
  schema <- plan$schema
  coded <- find_coded_variables(schema)
  none <- list(members = integer(), index = integer())
  columns <- c(
    list(none),
    list_column_factors(schema),
    list(list(members = 1L, index = 1L))
  )
  last <- length(columns)
  pick <- function(column, kept) lapply(column, `[`, kept)
  codings <- lapply(columns, \(x) pick(x, coded[abs(x$members)]))
  numbers <- lapply(columns, \(x) pick(x, !coded[abs(x$members)]))
  distinct <- unique(numbers)
  values <- lapply(distinct, build_numeric_part, plan)[match(numbers, distinct)]
  for (index in schema$offsets) {
    offset <- build_numeric_part(list(members = index, index = 1L), plan)
    values[[last]]$sql <- sprintf("(%s - %s)", values[[last]]$sql, offset$sql)
    values[[last]]$sample <- values[[last]]$sample - offset$sample
    values[[last]]$inexact <- TRUE
  }
  # A part can be shifted only where its coding alone is an earlier column.
  bare <- vapply(numbers, identical, NA, none)
  coding <- vapply(codings, function(x) toString(unlist(x)), "")
  anchor <- which(bare)[match(coding, coding[bare])]
  shifts <- diag(last)
  scale <- sizes <- rep(1, last)
  sql <- character(last)
  for (j in which(!bare)) {
    sample <- values[[j]]$sample
    sample <- sort(c(sample[is.finite(sample)], if (!any(is.finite(sample))) 0))
    largest <- max(abs(sample))
    sql[j] <- values[[j]]$sql
    if (largest > 0 && abs(log10(largest)) > 50) {
      scale[j] <- 2^-max(-990, round(log2(largest)))
      sql[j] <- paste(sql[j], "*", quote_number(backend, scale[j]))
    }
    sizes[j] <- max(
      diff(range(sample * scale[j])),
      1e-3 * (largest == 0),
      1e-9 * largest * scale[j]
    )
    if (isTRUE(anchor[j] < j)) {
      shifts[anchor[j], j] <- -sample[(length(sample) + 1L) %/% 2L] * scale[j]
      sql[j] <- paste(sql[j], "+", quote_number(backend, shifts[anchor[j], j]))
    }
  }
  list(
    factors = lapply(codings, function(x) sort(abs(x$members))),
    part = match(sql, unique(sql)),
    inexact = vapply(values, `[[`, NA, "inexact"),
    parts = add_aliases(unique(sql), "p")[-1L],
    sizes = sizes[!duplicated(sql)][-1L],
    preconditioner = list(
      shifts = shifts,
      residuals = diag(last),
      scale = scale
    )
  )
}

# A product of columns of numeric variables: its `sql`, and its `sample` values.
build_numeric_part <- function(numbers, plan) {
  aliases <- character()
  values <- 1
  for (k in seq_along(numbers$members)) {
    variable <- plan$schema$variables[[numbers$members[k]]]
    powers <- variable$exponents %||% variable$degrees[numbers$index[k]]
    column <- if (is.null(powers)) numbers$index[k] else 1L
    for (index in rep(variable$column_indices, powers %||% 1L)) {
      aliases <- c(aliases, make_value_alias(index, column))
      x <- as.matrix(unclass(plan$evaluated$columns[[index]]))
      values <- values * as.double(x[, column])
    }
  }
  list(
    sql = join_sql(sort(aliases), " * ", ""),
    sample = values,
    inexact = length(aliases) > 1L
  )
}

# A design with a row for each of `count` cells, in which every number is 1.
# `codes` has the level numbers of some categories, by variable; the others are
# at their first. `extra` columns of ones follow the model's.
build_cell_design <- function(schema, codes, count, extra = 0L) {
  variables <- c(schema$variables, list(list(width = extra)))
  columns <- vector("list", length(variables))
  for (index in seq_along(variables)) {
    variable <- variables[[index]]
    variable$exponents <- variable$degrees <- NULL
    variable$column_indices <- index
    schema$variables[[index]] <- variable
    columns[[index]] <- if (is.null(variable$contrast)) {
      matrix(1, count, variable$width)
    } else {
      code <- codes[index][[1L]] %||% rep(1L, count)
      structure(code, levels = variable$levels, class = "factor")
    }
  }
  schema$terms <- c(schema$terms, list(length(columns)))
  schema$offsets <- NULL
  build_design(schema, list(columns = columns, row_count = count))
}

# Column j of U: its `factors` and the name of its `part`, and the
# `combinations` that those parts need.
get_preconditioned_columns <- function(layout) {
  residuals <- layout$preconditioner$residuals
  combined <- which(colSums(residuals != 0) > 1L)
  names <- sprintf("r%d", combined)
  list(
    combined = combined,
    factors = replace(layout$factors, combined, list(integer())),
    part = replace(paste0("p", layout$part), combined, names),
    combinations = setNames(lapply(combined, function(j) residuals[, j]), names)
  )
}
