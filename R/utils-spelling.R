# Labels that differ only by their spelling. `column` and `counts` are the same
# as in R/utils-text.R.

# Merges labels that differ only by case, spacing, invisible marks or Unicode
# form. An error shows its body as the remedy.
normalize_labels <- function(x) {
  trimws(gsub(
    "[\\h\\v]+",
    " ",
    utf8::utf8_normalize(x, map_case = TRUE, remove_ignorable = TRUE),
    perl = TRUE
  ))
}

make_spelling_key <- function(labels) {
  key <- as_valid_text(labels)
  # Most labels are ASCII words with single spaces.
  irregular <- grepl("[^ -~]|^ | $|  ", key, useBytes = TRUE)
  if (any(irregular)) {
    key[irregular] <- normalize_labels(key[irregular])
  }
  tolower(key)
}

check_spelling <- function(
  column,
  name,
  data,
  counts = tabulate(column, nlevels(column)),
  key = make_spelling_key(levels(column))
) {
  labels <- attr(column, "levels")
  key[counts == 0L] <- NA
  duplicate <- anyDuplicated(key, incomparables = NA)
  if (duplicate > 0L) {
    duplicates <- which(key == key[duplicate])
    rarest <- seq_along(labels) == duplicates[which.min(counts[duplicates])]
    remedy <- quote(tolower(trimws(x)))
    merged <- eval(remedy, list(x = as_valid_text(labels[!is.na(key)])))
    if (anyDuplicated(key[!is.na(key)][!duplicated(merged)]) > 0L) {
      remedy <- body(normalize_labels)[[2L]]
    }
    remedy <- do.call(substitute, list(remedy, list(x = as.name(name))))
    fail(
      "ambiguous_labels",
      gettextf(
        "%s has labels that differ only by spacing, case or encoding: %s; see %s.", # nolint: line_length_linter.
        mark_code(name),
        join_list(quote_text(labels[duplicates])),
        name_cell(column, rarest, data)
      ),
      gettextf("To merge them, write %s.", mark_call(remedy)),
      gettextf("To keep them separate, write `factor(%s)`.", as_code(name))
    )
  }
}

# Fails if a value of `x` differs from one of the `compared` labels only by its
# spelling, so that the comparison would miss it.
check_compared_spelling <- function(x, compared, name, data) {
  if (
    !is.character(compared) || length(compared) > max(length(x) - 1L, 1000L)
  ) {
    return(invisible())
  }
  others <- setdiff(x, compared)
  near <- others[make_spelling_key(others) %in% make_spelling_key(compared)]
  near <- near[!is.na(near)]
  if (length(near) > 0L) {
    column <- text_factor(c(replace(x, !x %in% near, NA), compared))
    # Only the misspelt labels may be named as rows.
    counts <- 1 + levels(column) %in% compared
    check_spelling(column, name, data, counts)
  }
}
