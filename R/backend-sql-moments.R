# A database's accumulate_moments() and solve(): see R/backend-partial.R.

accumulate_in_sql <- function(backend, plan) {
  schema <- plan$schema
  layout <- build_sql_layout(backend, plan)
  layout$rows <- translate_rows(backend, plan)
  layout$schema <- schema
  backend$layout <- layout
  ranged <- find_ranged_inputs(schema)
  scale <- layout$preconditioner$scale[length(layout$part)]
  extra <- c(
    rows = "COUNT(*)",
    cases = if (!is.null(plan$argument_schemas$frequency)) "SUM(freq)",
    logs = if (!is.null(plan$argument_schemas$weights)) "SUM(freq * LN(prec))",
    squares = if (!is.null(schema$offsets)) {
      sprintf(
        "SUM(prec * freq * POWER(v1 * %s, 2))",
        quote_number(backend, scale)
      )
    },
    add_aliases(sprintf("MIN(i%d)", ranged), "min"),
    add_aliases(sprintf("MAX(i%d)", ranged), "max")
  )
  result <- query_gram(backend, layout, get_sql_weight(layout), extra = extra)
  sums <- result$cells[[1L]]$sums
  get_total <- function(name) if (name %in% names(extra)) sum(sums[, name])
  row_counts <- query_row_counts(backend, plan, layout$rows, get_total("rows"))
  if (get_total("rows") == 0) {
    return(list(row_counts = row_counts))
  }
  counts <- vector("list", length(schema$term_columns))
  for (cells in result$cells) {
    for (index in cells$by) {
      column <- schema$variables[[index]]$column_indices
      known <- get_levels(plan$evaluated$columns[[column]])
      codes <- factor(match(cells$labels[[index]], known), seq_along(known))
      counts[[column]] <- unname(vapply(
        split(cells$sums[, "rows"], codes),
        sum,
        1
      ))
    }
  }
  get_extremes <- function(name, pick) {
    vapply(seq_along(ranged), \(k) pick(sums[, paste0(name, k)]), 1)
  }
  list(
    row_counts = row_counts,
    total_candidate = if (may_have_total_row(plan, get_total("rows"))) {
      query_total_candidate(backend, plan)
    },
    gram = result$gram,
    level_counts = counts,
    rows = get_total("rows"),
    cases = get_total("cases") %||% get_total("rows"),
    log_weight_sum = get_total("logs"),
    response_norm = sqrt(get_total("squares") %||% 0) / scale,
    ranges = rbind(get_extremes("min", min), get_extremes("max", max))
  )
}

max_sql_passes <- 6L

# Repeats the query, with residuals instead of nearly dependent columns, until
# the sums are accurate enough.
solve_in_sql <- function(backend, plan, sums) {
  layout <- backend$layout
  gram <- sums$gram
  update_preconditioner <- function() {
    cpp_update_preconditioner(
      gram,
      layout$preconditioner,
      layout$inexact,
      sums$rows,
      get_workers()
    )
  }
  for (pass in seq_len(max_sql_passes)) {
    if (!all(is.finite(gram))) {
      fail_overflow()
    }
    step <- update_preconditioner()
    if (step$near_dependence && is.null(layout$preconditioner$rounding)) {
      layout$preconditioner$rounding <- query_rounding(backend, plan, layout)
      step <- update_preconditioner()
    }
    if (length(step$columns) == 0L || pass == max_sql_passes) {
      break
    }
    layout$preconditioner$residuals[, step$columns] <- step$residuals
    gram <- query_gram(backend, layout, get_sql_weight(layout))$gram
  }
  if (step$error > 1e-10) {
    # `error` is a typical size. That of one coefficient may be a few times it.
    digits <- max(0, floor(-log10(4 * step$error)))
    warn(
      "precision",
      sprintf(
        ngettext(
          digits,
          "The results may have only %d correct digit.",
          "The results may have only %d correct digits."
        ),
        digits
      ),
      gettext("The database sums in double precision."),
      gettext(
        "The columns are nearly linearly dependent, or the fit is nearly exact."
      ),
      gettext(
        "Centre the columns before you compute powers, or use Arrow or a chunk function." # nolint: line_length_linter.
      )
    )
  }
  backend$layout <- layout
  cpp_solve_preconditioned(
    gram,
    layout$preconditioner,
    sums$cases,
    plan$schema$intercept,
    sums$response_norm,
    get_workers()
  )
}
