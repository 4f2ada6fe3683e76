# Runs the aggregates `outputs` on the rows of `from`, by the `keys`, in as many
# queries as that takes. Gives the `cells`' keys, and a matrix of their `sums`.
# With `check`, each query must find the same digest of the used rows.
query_sums <- function(backend, from, keys, outputs, check = TRUE) {
  runs <- split(outputs, (seq_along(outputs) - 1L) %/% max_sql_outputs)
  bar <- cli::cli_progress_bar(
    gettext("Querying"),
    total = length(runs),
    current = FALSE
  )
  grouping <- build_clause("GROUP BY", keys)
  cells <- sums <- NULL
  for (run in runs) {
    digest <- if (check) "SUM(digest)" else "0"
    columns <- add_aliases(cast_double(backend, c(digest, run)), "o")
    query <- build_select(c(setNames(nm = keys), columns), from, grouping)
    result <- run_query(backend, query)
    # A driver may give an empty result without columns.
    if (nrow(result) == 0L) {
      result <- new_table(Map(\(x) double(), c(keys, names(columns))))
    }
    values <- unname(do.call(cbind, lapply(result[names(columns)], as.double)))
    if (check) {
      digest <- sum(values[, 1L], na.rm = TRUE)
      backend$digest <- backend$digest %||% digest
      if (digest != backend$digest) fail_changed()
    }
    cells <- cells %||% result[keys]
    rows <- match_cells(cells, result[keys])
    sums <- c(sums, list(values[rows, -1L, drop = FALSE]))
    suspendInterrupts(cli::cli_progress_update(id = bar))
  }
  list(cells = cells, sums = do.call(cbind, sums))
}

# The row of `table` with the keys of each of the `cells`.
match_cells <- function(cells, table) {
  encode <- function(x) {
    if (is_numbers(x)) sprintf("%a", x + 0) else quote_text(x)
  }
  join_keys <- function(keys) {
    Reduce(paste, lapply(keys, encode), character(nrow(keys)))
  }
  rows <- match(join_keys(cells), join_keys(table))
  if (anyNA(rows)) fail_changed() else rows
}

# Sets of categories to group by, so that any two columns' factors are together
# in one. A set grows while its cells are few, which saves a scan.
plan_groupings <- function(layout, factors, outputs) {
  sets <- unique(factors)
  sets <- sets[order(-lengths(sets))]
  count_cells <- function(set) prod(get_level_counts(layout$schema, set))
  groupings <- list()
  for (a in sets) {
    for (b in sets) {
      set <- union(a, b)
      if (!any(vapply(groupings, function(x) all(set %in% x), NA))) {
        for (more in rev(sets)) {
          if (count_cells(union(set, more)) * outputs <= 1e5) {
            set <- union(set, more)
          }
        }
        groupings <- c(groupings, list(set))
      }
    }
  }
  groupings
}

# The aggregates for the cross-products of the columns `parts` under `weight`,
# and a matrix of which of them each of the `pairs` is. p1 is the constant.
build_products <- function(parts, weight) {
  pairs <- matrix(0L, length(parts), length(parts))
  upper <- upper.tri(pairs, diag = TRUE)
  pairs[upper] <- seq_len(sum(upper))
  left <- paste0(if (is.null(weight)) "" else paste(weight, "* "), parts)
  products <- outer(left, parts, paste, sep = " * ")[upper]
  list(
    outputs = sprintf("SUM(%s)", gsub("\\bp1\\b", "1", products)),
    pairs = pmax(pairs, t(pairs))
  )
}

# U'WU for the weights `weight`, which may use the `combinations` and the
# `table_columns`, which are expressions on the table. Also gives each
# grouping's `cells`, with the sums of the `extra` aggregates.
query_gram <- function(
  backend,
  layout,
  weight,
  combinations = NULL,
  extra = NULL,
  table_columns = NULL
) {
  columns <- get_preconditioned_columns(layout)
  combinations <- c(columns$combinations, combinations)
  from <- build_used_query(backend, layout, combinations, table_columns)
  order <- length(columns$part)
  # In the cells' design, the response and the residuals are further columns.
  moved <- union(order, columns$combined)
  design_indices <- replace(
    seq_len(order),
    moved,
    order - 1L + seq_along(moved)
  )
  size <- order + length(moved)
  gram <- matrix(0, order, order)
  tables <- list()
  count <- length(unique(columns$part))
  for (by in plan_groupings(layout, columns$factors, count * (count + 1) / 2)) {
    within <- which(vapply(columns$factors, function(x) all(x %in% by), NA))
    parts <- unique(columns$part[within])
    products <- build_products(parts, weight)
    categories <- layout$rows$categories[by]
    keys <- unique(pull_field(categories, "aliases"))
    result <- query_sums(backend, from, keys, c(products$outputs, extra))
    labels <- codes <- list()
    labels[by] <- lapply(categories, function(x) {
      x$labels[match_cells(result$cells[x$aliases], x$values)]
    })
    codes[by] <- Map(
      \(x, variable) match(x, variable$levels),
      labels[by],
      layout$schema$variables[by]
    )
    if (anyNA(codes, recursive = TRUE)) {
      fail_changed()
    }
    indices <- design_indices[within]
    part_indices <- match(columns$part[within], parts)
    block <- cpp_compute_cell_gram(
      build_cell_design(layout$schema, codes, nrow(result$sums), length(moved)),
      result$sums,
      replace(integer(size), indices, part_indices),
      products$pairs
    )
    gram[within, within] <- matrix(block, size)[indices, indices]
    sums <- result$sums[, -seq_along(products$outputs), drop = FALSE]
    colnames(sums) <- names(extra)
    tables <- c(tables, list(list(by = by, labels = labels, sums = sums)))
  }
  list(gram = gram, cells = tables)
}

get_sql_weight <- function(layout) if (layout$rows$weighted) "prec * freq"
