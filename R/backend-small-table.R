# The checks of a table as a whole, for a backend that sees part of the rows at
# a time. The sums of the fit show whether one of them can fail. The table is
# then small, so it is read into memory and checked as any other.

max_checked_cells <- 1e7

# `sums$total_candidate` has the `sum` of the response's input over all rows,
# and its `value` in the one row that may be their total.
check_small_table <- function(backend, plan, sums) {
  row_count <- sum(unlist(sums$row_counts[c("used", "zero_weight", "missing")]))
  column_count <- length(backend$names)
  candidate <- sums$total_candidate
  may_have_total <- may_have_total_row(plan, row_count) &&
    !is.null(candidate) &&
    is_total(candidate$value, candidate$sum)
  if (
    (row_count > column_count && !may_have_total) ||
      row_count * column_count > max_checked_cells
  ) {
    return(invisible())
  }
  # A column that the model does not use may be unreadable, and the fit is
  # valid.
  table <- tryCatch(
    suppressWarnings(backend$read_head(
      backend,
      max(row_count, column_count) + 1
    )),
    error = function(error) NULL
  )
  check_not_symmetric(table)
  if (may_have_total && NROW(table) == row_count) {
    index <- find_response_input(plan$schema)
    response <- clean_column(table[[plan$schema$term_columns[[index]]$name]])
    # A database's rows have no order, so the candidate becomes the last.
    rows <- order(response %in% candidate$value)
    table <- take_table_rows(table, rows)
    fitted_rows <- evaluate_batch(plan, table)$selection
    check_total_row(plan$schema, table, fitted_rows, rows, in_memory = FALSE)
  }
}

may_have_total_row <- function(plan, row_count) {
  is.null(plan$spec$arguments$subset) && row_count <= max_total_rows
}

# The index of the term column of the response's first input.
find_response_input <- function(schema) {
  schema$inputs[[schema$term_columns[[1L]]$inputs[1L]]]
}

read_batch_head <- function(backend, row_count) {
  read <- backend$open(backend$names)
  batches <- list()
  while (row_count > 0 && !is.null(batch <- read())) {
    batches <- c(batches, list(batch))
    row_count <- row_count - nrow(batch)
  }
  do.call(rbind, batches)
}

read_sql_head <- function(backend, row_count) {
  query <- sprintf(
    "SELECT * FROM (%s\n) t LIMIT %.0f",
    backend$query,
    row_count
  )
  run_query(backend, query)
}

# Without a last row, the candidate is the value of largest magnitude.
query_total_candidate <- function(backend, plan) {
  input <- plan$schema$term_columns[[find_response_input(plan$schema)]]
  if (is.numeric(input$prototype)) {
    sums <- summarize_in_sql(backend, list(input), NULL)[[1L]]
    ends <- c(sums$min, sums$max)
    list(value = ends[which.max(abs(ends))], sum = sums$sum)
  }
}
