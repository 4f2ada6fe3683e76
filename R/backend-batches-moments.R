# The moments of batches. Each is evaluated as a data frame is, up to its
# design.

# A batch as select_rows() leaves it, but selecting only the `size` rows with
# weight. It also has its `row_counts` and its `design`.
evaluate_batch <- function(plan, batch) {
  schema <- plan$evaluated$schema
  read <- schema
  read$variables <- c(schema$variables, schema$absorbed$variables)
  evaluated <- apply_schema(read, batch, TRUE, "data")
  evaluated$schema <- schema
  evaluated$effects <- plan$effects
  evaluated$columns <- Map(
    function(column, known) align_labels(column, levels(known)),
    evaluated$columns,
    plan$evaluated$columns
  )
  values <- lapply(plan$argument_schemas, function(schema) {
    apply_schema(schema, batch, TRUE, "data")$columns[[1L]]
  })
  evaluated <- select_rows(apply_row_arguments(evaluated, values, plan$spec))
  evaluated$row_counts <- count_dropped_rows(evaluated)
  evaluated$selection <- get_weighted_rows(evaluated)
  evaluated$size <- length(evaluated$selection %||% evaluated$row_names)
  evaluated$frequency <- take_selected_rows(evaluated$frequency, evaluated)
  evaluated$cases <- sum(evaluated$frequency %||% evaluated$size)
  if (evaluated$size > 0L) {
    for (variable in plan$schema$variables) {
      check_variable(variable, evaluated, plan)
    }
    evaluated$design <- build_design(plan$schema, evaluated)
  }
  evaluated
}

# A variable must have the type, width and levels of the layout in every batch.
check_variable <- function(variable, evaluated, plan) {
  column <- evaluated$columns[[variable$column_indices[1L]]]
  known <- plan$evaluated$columns[[variable$column_indices[1L]]]
  coded <- !is.null(variable$contrast)
  alike <- if (coded) is_categorical(column) else is_numbers(column)
  if (!alike || NCOL(column) != NCOL(known)) {
    fail(
      "column_type",
      gettextf(
        "%s gives %s, but gave %s for other rows.",
        mark_code(variable$name),
        describe_type(restore_text(column)),
        describe_type(restore_text(known))
      ),
      gettext(
        "The term must return the same type and number of columns for every row." # nolint: line_length_linter.
      )
    )
  }
  if (coded) {
    counts <- evaluated$level_counts[[variable$column_indices]]
    if (!all(get_levels(column)[counts > 0L] %in% variable$levels)) {
      rows <- evaluated$selection %||% evaluated$row_names
      column <- take_rows(column, rows)
      check_levels(column, variable$levels, variable$name, rows)
    }
  }
}

add_moments <- function(total, evaluated) {
  cpp_add_moments(total, evaluated$design, get_workers()) %||% fail_overflow()
}

accumulate_batches <- function(backend, plan) {
  ranged <- find_ranged_inputs(plan$schema)
  total <- list(
    row_counts = new_row_counts(),
    response_norm = 0,
    ranges = matrix(rep(c(Inf, -Inf), length(ranged)), 2L),
    level_counts = lapply(plan$level_counts, \(x) if (!is.null(x)) 0 * x)
  )
  fold_batches(backend, plan$columns, total, function(total, batch) {
    evaluated <- evaluate_batch(plan, batch)
    total$row_counts <- add_row_counts(total$row_counts, evaluated$row_counts)
    response <- evaluated$columns[[find_response_input(plan$schema)]]
    row_count <- backend$rows_before + nrow(batch)
    if (is.numeric(response) && may_have_total_row(plan, row_count)) {
      values <- as.double(response)
      total$total_candidate <- list(
        value = values[length(values)],
        sum = sum(total$total_candidate$sum, values, na.rm = TRUE)
      )
    }
    if (evaluated$size == 0L) {
      return(total)
    }
    total$moments <- add_moments(total$moments, evaluated)
    add_rows_used(total, evaluated, plan, ranged)
  })
}

add_rows_used <- function(total, evaluated, plan, ranged) {
  total$labelled <- summarize_labelled_inputs(
    evaluated,
    evaluated$selection,
    total$labelled
  )
  for (index in which(lengths(total$level_counts) > 0L)) {
    known <- get_levels(plan$evaluated$columns[[index]])
    codes <- match(known, get_levels(evaluated$columns[[index]]), 0L)
    counts <- c(0, evaluated$level_counts[[index]])[codes + 1L]
    total$level_counts[[index]] <- total$level_counts[[index]] + counts
  }
  columns <- lapply(evaluated$columns[ranged], take_selected_rows, evaluated)
  ranges <- cpp_compute_ranges(columns, get_workers())
  total$ranges[1L, ] <- pmin(total$ranges[1L, ], ranges[1L, ])
  total$ranges[2L, ] <- pmax(total$ranges[2L, ], ranges[2L, ])
  if (!is.null(evaluated$precision)) {
    logs <- log(take_selected_rows(evaluated$precision, evaluated))
    logs <- logs * (evaluated$frequency %||% 1)
    total$log_weight_sum <- sum(total$log_weight_sum, logs)
  }
  if (!is.null(plan$schema$offsets)) {
    y <- as.double(take_selected_rows(evaluated$columns[[1L]], evaluated))
    y <- y * sqrt(take_selected_rows(evaluated$weights, evaluated) %||% 1)
    total$response_norm <- norm(cbind(c(total$response_norm, y)), "F")
  }
  total
}

# A further pass, which folds step(total, evaluated, batch) over the batches
# with rows of positive weight. It must find the same `moments` as the first.
revisit_batches <- function(backend, plan, moments, total, step, task) {
  visit <- function(state, batch) {
    evaluated <- evaluate_batch(plan, batch)
    if (evaluated$size > 0L) {
      state$moments <- add_moments(state$moments, evaluated)
      state$total <- step(state$total, evaluated, batch)
    }
    state
  }
  result <- fold_batches(
    backend,
    plan$columns,
    list(total = total),
    visit,
    task
  )
  all <- seq_along(moments$scale)
  if (
    !identical(result$moments$cases, moments$cases) ||
      cpp_compute_discrepancy(moments, all, result$moments, all) > 1e-13
  ) {
    fail_changed(backend$hint)
  }
  result$total
}

# The sums are in double-double, so the solver seldom requests a further pass.
solve_batches <- function(backend, plan, sums) {
  for_each_batch <- function(visitor) {
    visit <- function(total, evaluated, batch) {
      cpp_visit_batch(visitor, evaluated$design)
    }
    revisit_batches(
      backend,
      plan,
      sums$moments,
      NULL,
      visit,
      gettext("Refining")
    )
  }
  cpp_solve_batches(
    sums$moments,
    plan$schema$intercept,
    sums$response_norm,
    for_each_batch,
    get_workers()
  )
}
