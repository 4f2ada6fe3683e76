# One absorbed effect from batches. The `plan` has `effects`, which have no
# `levels` in the first pass. A second pass sums the columns by level, and later
# passes read them residualized, as in memory.

# The backend that absorbs the effects of `spec`.
choose_absorbing_backend <- function(backend, spec) {
  if (is.null(backend$kind)) {
    return(backend)
  }
  if (!backend$kind %in% c("batches", "sql")) {
    fail(
      "not_supported",
      gettext("`absorb` needs the rows, which summary statistics do not have."),
      gettext("Fit the model to a data frame.")
    )
  }
  labels <- spec$absorb$labels
  if (length(labels) > 1L) {
    fail(
      "not_supported",
      gettextf(
        "For data that is not in memory, `absorb` accepts only one effect, not %s.", # nolint: line_length_linter.
        join_list(mark_code(labels))
      ),
      gettext(
        "Absorb the effect with the most levels. Add the others to the formula, as in `+ factor(year)`." # nolint: line_length_linter.
      )
    )
  }
  if (backend$kind == "sql") stream_sql_backend(backend) else backend
}

# A batch backend that fetches the rows of a database's table.
stream_sql_backend <- function(backend) {
  connection <- backend$connection
  # sparklyr's dbFetch() collects all earlier rows again, and never ends.
  if (inherits(connection, "spark_connection")) {
    fail(
      "not_supported",
      gettext("`absorb` does not work on a Spark table."),
      gettext("Add the effect to the formula, as in `+ factor(id)`."),
      gettext("Or write the table to Parquet, and use `arrow::open_dataset()`.")
    )
  }
  sent <- NULL
  clear_result <- function() {
    if (!is.null(sent)) {
      DBI::dbClearResult(sent)
    }
    sent <<- NULL
  }
  open <- function(columns) {
    clear_result()
    names <- as.character(DBI::dbQuoteIdentifier(connection, columns))
    query <- sprintf("SELECT %s FROM (%s) AS q", toString(names), backend$query)
    function() {
      sent <<- sent %||% DBI::dbSendQuery(connection, query)
      batch <- DBI::dbFetch(sent, n = 2^18)
      if (nrow(batch) > 0L) batch
    }
  }
  streamed <- new_batch_backend(backend$names, open)
  streamed$clear_result <- clear_result
  streamed
}

# select_effect_levels() for a batch: the codes of the plan's levels. A row of
# any other level is a singleton, or has weight 0.
match_batch_effects <- function(evaluated) {
  effects <- evaluated$effects
  if (is.null(effects$levels)) {
    return(evaluated)
  }
  values <- get_effect_values(evaluated$schema, evaluated$columns)
  codes <- match_levels(values, effects$levels[[1L]])
  evaluated$effects$codes <- list(codes)
  rows <- evaluated$selection %||% seq_len(evaluated$row_count)
  rows <- rows[is.na(codes[rows])]
  is_zero <- rep_len((evaluated$weights[rows] %||% 1) == 0, length(rows))
  dropped <- evaluated$dropped
  dropped[[singleton_cause]] <- if (!all(is_zero)) rows[!is_zero]
  drop_rows(evaluated, dropped)
}

# The `sums` of accumulate_by_plan(), for the residualized columns. They also
# have the report of the `pooled` model, which has one intercept.
absorb_in_batches <- function(backend, sums) {
  plan <- sums$plan
  table <- sum_batches_by_level(backend, plan)
  is_kept <- table$sums[, 1L] > 1
  singleton_count <- sum(!is_kept)
  if (!any(is_kept)) {
    fail_all_singletons(plan$schema$absorbed$labels)
  }
  if (singleton_count > 0L) {
    # Without the singletons, a factor may have fewer levels.
    plan$effects <- list(
      levels = list(take_each(table$levels, is_kept)),
      level_counts = sum(is_kept)
    )
    sums <- accumulate_levels(backend, plan)
    plan <- sums$plan
    table <- sum_batches_by_level(backend, plan)
    sums$row_counts$singletons <- singleton_count
  }
  pooled_plan <- plan
  pooled_plan$schema$intercept <- TRUE
  sums$pooled <- solve_batches(backend, pooled_plan, sums)
  plan$effects <- compute_level_means(table)
  plan$effects$total_norm <- sums$pooled$statistics$total_norm
  residualized <- accumulate_batches(backend, plan)
  if (residualized$moments$cases != sums$moments$cases) {
    fail_changed(backend$hint)
  }
  sums$response_norm <- max(sums$response_norm, table$response_norm)
  replace(sums, c("plan", "moments"), list(plan, residualized$moments))
}

# One pass. For each of the `levels`: its first row of the columns as `origins`,
# and as `sums` its cases, its weight and its weighted deviations from that row.
sum_batches_by_level <- function(backend, plan) {
  add_batch <- function(table, batch) {
    evaluated <- evaluate_batch(plan, batch)
    if (evaluated$size == 0L) {
      return(table)
    }
    values <- get_effect_values(evaluated$schema, evaluated$columns)
    values <- lapply(values, \(x) {
      as_level_labels(take_selected_rows(x, evaluated))
    })
    evaluated$design$effects <- NULL
    columns <- cpp_build_model_matrix(evaluated$design, TRUE, get_workers())
    columns <- columns[, -1L, drop = FALSE]
    is_first <- match_levels(values, values) == seq_len(evaluated$size)
    if (!is.null(table$levels)) {
      is_first <- is_first & is.na(match_levels(values, table$levels))
    }
    added <- take_each(values, is_first)
    table$levels <- if (is.null(table$levels)) {
      added
    } else {
      Map(c, table$levels, added)
    }
    table$origins <- rbind(table$origins, columns[is_first, , drop = FALSE])
    table$sums <- rbind(
      table$sums,
      matrix(0, sum(is_first), ncol(columns) + 2L)
    )
    codes <- match_levels(values, table$levels)
    weights <- take_selected_rows(evaluated$weights, evaluated) %||% 1
    deviations <- weights * (columns - table$origins[codes, , drop = FALSE])
    terms <- cbind(evaluated$frequency %||% 1, weights, deviations)
    present <- unique(codes)
    table$sums[present, ] <- table$sums[present, ] +
      rowsum(terms + 0, codes, FALSE)
    response <- sqrt(weights) * columns[, ncol(columns)]
    table$response_norm <- norm(cbind(c(table$response_norm, response)), "F")
    table
  }
  fold_batches(backend, plan$columns, list(), add_batch, gettext("Absorbing"))
}

# The `effects` of that table, with the levels in ascending order.
compute_level_means <- function(table) {
  order <- do.call(order, unname(table$levels))
  weights <- table$sums[order, 2L]
  origins <- t(table$origins[order, , drop = FALSE])
  deviations <- t(table$sums[order, -(1:2), drop = FALSE] / weights)
  coefficients <- origins + deviations
  is_constant <- rowSums(deviations != 0) == 0
  list(
    levels = list(take_each(table$levels, order)),
    level_counts = length(order),
    level_weights = weights,
    component_counts = matrix(length(order)),
    df = length(order),
    coefficients = coefficients,
    corrections = c((origins - coefficients) + deviations),
    # A power has more digits in a tile than in the matrix that was summed.
    thresholds = 1e-14 * is_constant * apply(abs(origins), 1L, max),
    errors = rep(1e-14, nrow(origins))
  )
}
