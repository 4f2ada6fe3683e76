# The levels of absorbed effects, for rows in memory.

# The cause under which rows are dropped that are alone in a level.
singleton_cause <- "(singleton)"

# Adds the `effects` of R/schema-effects.R to the evaluated terms, and drops the
# singletons and the rows of weight 0 whose level is not fitted.
select_effect_levels <- function(evaluated) {
  absorbed <- evaluated$schema$absorbed
  values <- get_effect_values(evaluated$schema, evaluated$columns)
  names(values) <- pull_field(absorbed$variables, "name")
  members <- lapply(seq_along(absorbed$labels), \(k) absorbed$members[, k])
  encoded <- lapply(members, \(x) encode_combinations(values[x], encode_levels))
  effects <- list(
    codes = get_fields(encoded, "codes"),
    level_counts = pull_field(encoded, "level_count")
  )
  rows <- get_weighted_rows(evaluated)
  used <- cpp_find_used_levels(
    effects,
    rows,
    evaluated$frequency,
    get_workers()
  )
  if (
    length(rows %||% TRUE) > 0L && length(used$representative_rows[[1L]]) == 0L
  ) {
    count_single <- \(codes) sum(tabulate(codes[rows %||% TRUE]) == 1L)
    counts <- vapply(effects$codes, count_single, 1L)
    fail_all_singletons(absorbed$labels[which.max(counts)])
  }
  effects$codes <- used$codes
  effects$level_counts <- lengths(used$representative_rows)
  read_levels <- function(is_member, rows) {
    lapply(take_each(values[is_member], rows), as_level_labels)
  }
  effects$levels <- Map(read_levels, members, used$representative_rows)
  dropped <- evaluated$dropped
  if (length(used$singletons) > 0L) {
    dropped[[singleton_cause]] <- used$singletons
  }
  if (isTRUE(evaluated$has_zero)) {
    rows <- evaluated$selection %||% seq_len(evaluated$row_count)
    rows <- rows[evaluated$weights[rows] == 0]
    is_unseen <- Reduce(`|`, lapply(effects$codes, \(x) is.na(x[rows])))
    if (any(is_unseen)) {
      dropped[[zero_weight_cause]] <-
        unite_rows(dropped[[zero_weight_cause]], rows[is_unseen])
    }
  }
  if (!identical(dropped, evaluated$dropped)) {
    evaluated <- drop_rows(evaluated, dropped)
  }
  evaluated$effects <- count_components(effects, get_weighted_rows(evaluated))
  evaluated
}

# Text that identifies an effect has the checks of a predictor's labels.
check_effect_labels <- function(evaluated, data) {
  absorbed <- evaluated$schema$absorbed
  for (variable in absorbed$variables[absorbed$is_name]) {
    column <- evaluated$columns[[variable$column_indices]]
    if (is.symbol(variable$call) && is_text(column)) {
      counts <- count_levels(list(column), 1L, get_weighted_rows(evaluated))
      check_text_labels(column, variable$name, data, counts[[1L]])
    }
  }
}

# The `effects` with their `component_counts` and `df` on these `rows`.
count_components <- function(effects, rows) {
  sizes <- effects$level_counts
  counts <- diag(sizes, length(sizes))
  by_size <- order(sizes)
  for (k in seq_along(sizes)[-1L]) {
    for (smaller in by_size[seq_len(k - 1L)]) {
      larger <- by_size[k]
      components <- cpp_find_components(effects, rows, larger, smaller)
      counts[larger, smaller] <- counts[smaller, larger] <- max(components, 0L)
    }
  }
  effects$component_counts <- counts
  effects$df <- count_effect_df(effects, seq_along(sizes))
  # For three or more effects that is an upper bound. It is replaced where the
  # rank is cheap, or where the bound leaves few residual degrees of freedom.
  row_count <- length(rows %||% effects$codes[[1L]])
  is_small <- row_count <= 1e4 && sum(sizes) - max(sizes) <= 300
  needs_rank <- is_small || effects$df >= 0.9 * row_count
  if (length(sizes) > 2L && row_count > 0L && needs_rank) {
    effects$df <- min(effects$df, compute_effect_rank(effects, rows, row_count))
  }
  effects
}

# The rank of the dummies on `rows`, as the sum of their unweighted leverages.
# NULL if their system is too large to factor.
compute_effect_rank <- function(effects, rows, row_count) {
  design <- list(
    rows = row_count,
    selection = rows,
    cases = 0,
    intercept = FALSE,
    effects = effects
  )
  leverage <- cpp_compute_effect_leverage(
    design,
    effects,
    rows,
    TRUE,
    get_workers(gettext("Absorbing"))
  )
  if (!is.null(leverage)) round(sum(leverage))
}

fail_all_singletons <- function(label) {
  fail(
    "no_rows",
    gettextf(
      "No rows are left to fit: all are singletons, most of them in %s.",
      mark_code(label)
    ),
    gettext(
      "A singleton is the only row of a level. The effect of that level fits the row exactly." # nolint: line_length_linter.
    ),
    gettextf(
      "Remove %s from `absorb`, or absorb a broader grouping.",
      mark_code(label)
    )
  )
}
