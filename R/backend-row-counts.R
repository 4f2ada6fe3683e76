# Every backend's account of the rows that `subset` has `chosen`: those `used`,
# those of `zero_weight`, and those with `missing` values, also by column. A
# fit with absorbed effects may add the number of `singletons`.
new_row_counts <- function(
  chosen = 0,
  used = 0,
  missing = 0,
  by_column = NULL
) {
  list(
    used = used,
    zero_weight = chosen - used - missing,
    missing = missing,
    missing_by_column = by_column[by_column > 0]
  )
}

# The row counts of a table, after select_rows().
count_dropped_rows <- function(evaluated) {
  count <- evaluated$row_count
  rows <- get_weighted_rows(evaluated)
  missing <- evaluated$dropped[names(evaluated$dropped) != zero_weight_cause]
  unpredictable <- evaluated$dropped[[zero_weight_cause]]
  if (!is.null(unpredictable)) {
    unpredictable <- setdiff(unpredictable, unlist(missing))
  }
  singletons <- length(missing[[singleton_cause]])
  counts <- new_row_counts(
    (if (is.null(evaluated$subset)) count else length(evaluated$subset)) -
      singletons,
    if (is.null(rows)) count else length(rows),
    length(evaluated$na.action) - length(unpredictable) - singletons,
    lengths(missing[names(missing) != singleton_cause])
  )
  counts$singletons <- if (singletons > 0L) singletons
  counts
}

add_row_counts <- function(a, b) {
  counts <- c(a$missing_by_column, b$missing_by_column)
  columns <- factor(names(counts), unique(names(counts)))
  sums <- if (length(counts) > 0L) c(tapply(as.double(counts), columns, sum))
  totals <- Map(\(x, y) as.double(x) + y, a[1:3], b[1:3])
  c(totals, list(missing_by_column = sums))
}
