# The rows that a database's fit uses, with their augmented columns.

# The sum of the shifted columns times `factors`, in terms of the parts and the
# categories' codes (c1, c2, ...).
build_combination <- function(factors, backend, layout) {
  used <- which(factors != 0)
  groups <- split(used, paste(layout$factors[used], layout$part[used]))
  build_term <- function(columns) {
    by <- layout$factors[[columns[1L]]]
    part <- layout$part[columns[1L]]
    factor <- if (length(by) == 0L) {
      quote_number(backend, sum(factors[columns]))
    } else {
      build_lookup(backend, layout$schema, by, replace(factors, -columns, 0))
    }
    if (part > 1L) paste0(factor, " * p", part) else factor
  }
  terms <- vapply(groups[order(-vapply(groups, max, 1))], build_term, "")
  join_sql(terms, " + ", quote_number(backend, 0))
}

get_level_counts <- function(schema, by) {
  lengths(lapply(schema$variables[by], `[[`, "levels"))
}

build_lookup <- function(backend, schema, by, factors) {
  sizes <- get_level_counts(schema, by)
  grid <- arrayInd(seq_len(prod(sizes)), sizes)
  codes <- list()
  codes[by] <- split(grid, col(grid))
  values <- cpp_combine_cells(
    build_cell_design(schema, codes, nrow(grid)),
    factors
  )
  cells <- which(values != 0 | seq_along(values) == 1L)
  strides <- as.integer(cumprod(c(1, sizes))[seq_along(by)])
  cell <- paste0("c", by, " * ", strides, collapse = " + ")
  build_case(cells - 1L, quote_number(backend, c(values[cells], 0)), cell)
}

# The query of the rows that the fit uses. To the chosen rows' keys, inputs and
# weights it adds the parts, the `combinations` of columns, and an integer
# `digest` of the row, whose sum is the same in any order. `extra` columns of
# the table are passed on.
build_used_query <- function(
  backend,
  layout,
  combinations = list(),
  extra = NULL
) {
  rows <- layout$rows
  fence <- backend$dialect$fence
  inputs <- grep("^i", names(rows$columns), value = TRUE)
  kept <- c(rows$keys, inputs, "prec", "freq", "v1", names(extra))
  names(kept) <- kept
  codes <- character()
  for (index in which(
    lengths(rows$categories) > 0L & length(combinations) > 0L
  )) {
    levels <- layout$schema$variables[[index]]$levels
    codes[paste0("c", index)] <- build_level_codes(
      rows$categories[[index]],
      levels,
      backend
    )
  }
  query <- build_select(
    c(kept, layout$parts, codes),
    build_chosen_query(backend, rows, extra),
    build_usable_filter(backend, rows),
    fence
  )
  kept <- c(kept, setNames(nm = names(layout$parts)))
  multipliers <- 1e6 * sqrt(1 + seq_along(layout$sizes) * pi) / layout$sizes
  terms <- sprintf(
    "%s * %s",
    names(layout$parts),
    quote_number(backend, multipliers)
  )
  digest <- sprintf(
    "CAST(LEAST(ABS(%s), %s) AS BIGINT) %% 1000003 + 1",
    join_sql(c(terms, "1000003 * prec * freq"), " + "),
    quote_number(backend, 1e18)
  )
  combinations <- vapply(combinations, build_combination, "", backend, layout)
  build_select(c(kept, combinations, digest = digest), query, fence)
}
