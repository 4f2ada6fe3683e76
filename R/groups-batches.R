# The groups of data in batches, as a source: see R/groups-memory.R.

split_batch_rows <- function(backend, by, model) {
  nodes <- get_key_nodes(by, backend)
  groups <- scan_batch_keys(backend, names(nodes))
  expressions <- Filter(is.language, c(list(model$terms), model$arguments))
  columns <- intersect(
    backend$names,
    c(names(nodes), unlist(lapply(expressions, all.vars)))
  )
  map <- function(indices, visit) {
    map_batch_groups(backend, columns, groups, indices, visit)
  }
  list(
    keys = groups$keys,
    missing_count = groups$missing_count,
    by = nodes,
    map = map,
    estimate = function() {
      result <- estimate_batch_groups(backend, model, groups$keys)
      if (!is.null(result)) {
        live <- get_live_state(result)
        live$fit_group <- function(index) {
          on.exit(if (!is.null(backend$close)) backend$close())
          map(index, \(data) fit_group(model, data))[[1L]]
        }
      }
      result
    }
  )
}

# One pass for the `keys` of the columns `names`, the `row_counts` of their
# groups, and the `missing_count`.
scan_batch_keys <- function(backend, names) {
  step <- function(total, batch) {
    own <- encode_groups(batch)
    counts <- c(
      total$row_counts,
      cpp_count_codes(own$codes, length(own$rows), NULL)
    )
    merged <- if (length(own$rows) > 0L) {
      encode_groups(stack_tables(c(
        if (!is.null(total$keys)) list(total$keys),
        list(own$keys)
      )))
    }
    if (!is.null(merged)) {
      total$keys <- merged$keys
      total$row_counts <- c(rowsum(as.double(counts), as.integer(merged$codes)))
    }
    total$missing_count <- sum(total$missing_count, own$missing_count)
    total
  }
  backend$model_columns <- names
  total <- retry_with_integer64(backend, function() {
    fold_batches(backend, names, list(), step, gettext("Reading groups"))
  })
  total$keys <- total$keys %||% new_table(list(), 0L)
  total
}

# Each row's index in `keys`, or NA.
match_batch_keys <- function(batch, keys) {
  groups <- encode_groups(batch[names(keys)])
  match_keys(groups$keys, keys)[as.integer(groups$codes)]
}

# Small groups are read together, up to this many cells in a pass.
max_collected_cells <- 1e7

# Calls visit() with a chunk function for each of the groups at `indices`.
map_batch_groups <- function(backend, columns, groups, indices, visit) {
  cells <- groups$row_counts[indices] * length(columns)
  is_large <- cells > max_collected_cells
  passes <- ifelse(
    is_large,
    -seq_along(indices),
    cumsum(cells * !is_large) %/% max_collected_cells
  )
  results <- vector("list", length(indices))
  for (members in split(seq_along(indices), passes)) {
    keys <- take_table_rows(groups$keys, indices[members])
    if (is_large[members[1L]]) {
      results[[members]] <- visit(make_group_chunks(backend, columns, keys))
      next
    }
    collect_rows <- function(tables, batch) {
      rows <- which(!is.na(match_batch_keys(batch, keys)))
      c(tables, if (length(rows) > 0L) list(take_table_rows(batch, rows)))
    }
    backend$model_columns <- columns
    tables <- retry_with_integer64(backend, function() {
      fold_batches(
        backend,
        columns,
        NULL,
        collect_rows,
        gettext("Reading groups")
      )
    })
    table <- stack_tables(tables %||% fail_changed(backend$hint))
    rows <- split_row_indices(match_batch_keys(table, keys), seq_along(members))
    results[members] <- lapply(rows, \(x) {
      visit(make_single_chunk(take_table_rows(table, x)))
    })
  }
  results
}

make_single_chunk <- function(table) {
  is_pending <- TRUE
  force(table)
  function(reset) {
    on.exit(is_pending <<- reset)
    if (is_pending && !reset) table
  }
}

# A chunk function for the rows of the one group in `keys`.
make_group_chunks <- function(backend, columns, keys) {
  read <- NULL
  function(reset) {
    if (reset) {
      read <<- backend$open(columns)
    } else if (!is.null(batch <- read())) {
      codes <- if (nrow(batch) > 0L) {
        match_batch_keys(read_typed_columns(backend, batch, names(keys)), keys)
      }
      take_group_rows(
        new_table(.subset(batch, columns), nrow(batch)),
        which(!is.na(codes))
      )
    }
  }
}

# The passes of the pooled fit give the layout, and one more the groups'
# moments.
estimate_batch_groups <- function(backend, model, keys) {
  spec <- new_group_spec(model, backend$table)
  terms <- spec$terms
  if (
    is.function(spec$na_rule) ||
      attr(terms, "intercept") == 0L ||
      !is.null(attr(terms, "offset"))
  ) {
    return(NULL)
  }
  plan <- new_plan(spec, backend$table)
  plan$columns <- union(plan$columns, names(keys))
  sums <- retry_with_integer64(backend, \() accumulate_by_plan(backend, plan))
  plan <- sums$plan
  count <- nrow(keys)
  term_count <- length(plan$schema$names)
  is_shared <- length(plan$summaries$entries) == 0L &&
    length(plan$evaluated$flags) == 0L &&
    is.null(sums$labelled) &&
    can_share_layout(plan$schema) &&
    count * term_count^2 <= 5e7
  if (!is_shared) {
    return(NULL)
  }
  step <- function(total, evaluated, batch) {
    codes <- take_selected_rows(match_batch_keys(batch, keys), evaluated)
    frequency <- evaluated$frequency %||% 1
    logs <- log(take_selected_rows(evaluated$precision, evaluated) %||% 1)
    list(
      sums = cpp_add_group_moments(
        total$sums,
        evaluated$design,
        codes,
        count,
        get_workers()
      ),
      cases = total$cases + sum_by_group(frequency, codes, count),
      log_weights = total$log_weights +
        sum_by_group(frequency * logs, codes, count)
    )
  }
  total <- revisit_batches(
    backend,
    plan,
    sums$moments,
    list(cases = 0, log_weights = 0),
    step,
    gettext("Fitting groups")
  )
  result <- cpp_solve_group_moments(total$sums, total$cases, term_count)
  colnames(result$statistics) <- group_statistic_names
  result$log_weight_sums <- total$log_weights
  result$unsolved <- which(is.na(result$statistics[, "method"]))
  result$schema <- plan$schema
  result$terms <- build_fit_terms(terms, plan$schema, spec$call, list())
  result
}

# `x` has one value for all rows, or one per row.
sum_by_group <- function(x, codes, group_count) {
  if (length(x) == 1L) {
    return(as.double(x) * tabulate(codes, group_count))
  }
  rows <- which(!is.na(codes))
  c(rowsum(
    c(x[rows], double(group_count)),
    c(codes[rows], seq_len(group_count))
  ))
}
