# The model columns of a schema, as products of its variables' columns.

find_coded_variables <- function(schema) {
  vapply(schema$variables, function(x) !is.null(x$contrast), NA)
}

# For each augmented column between the constant and the response: its term's
# `members`, and which column of each of them it multiplies.
list_column_factors <- function(schema) {
  widths <- vapply(schema$variables, `[[`, 1, "width")
  by_term <- lapply(schema$terms, function(members) {
    sizes <- widths[abs(members)] + (members < 0L)
    index <- arrayInd(seq_len(prod(sizes)), sizes)
    lapply(seq_len(nrow(index)), function(i) {
      list(members = members, index = index[i, ])
    })
  })
  unlist(by_term, FALSE, FALSE)
}

# Equal for equal columns, whatever the order of the formula. A plain dummy is
# the same column whether or not its term has all levels.
make_column_keys <- function(schema) {
  names <- get_variable_names(schema)
  dummies <- find_coded_variables(schema) &
    vapply(schema$variables, function(x) is.null(x$matrix), NA)
  vapply(
    list_column_factors(schema),
    function(column) {
      indices <- abs(column$members)
      shifted <- dummies[indices] & column$members > 0L
      full <- column$members < 0L | shifted
      toString(sort(paste(
        quote_text(names[indices]),
        full,
        column$index + shifted
      )))
    },
    ""
  )
}

# The first half of a schema, cut to the variables of `terms`, and which of its
# term columns were `kept`.
select_variables <- function(schema, terms) {
  expected <- vapply(list_variables(terms), deparse_variable, "")
  variables <- schema$variables[match(expected, get_variable_names(schema))]
  read <- c(
    pull_field(variables, "column_indices"),
    find_effect_columns(schema)
  )
  inputs <- pull_field(schema$term_columns[read], "inputs")
  kept <- unique(c(read, unname(schema$inputs[inputs])))
  renumber <- function(variable) {
    variable$column_indices <- match(variable$column_indices, kept)
    variable
  }
  schema$variables <- lapply(variables, renumber)
  if (!is.null(schema$absorbed)) {
    schema$absorbed$variables <- lapply(schema$absorbed$variables, renumber)
  }
  schema$term_columns <- schema$term_columns[kept]
  schema$inputs[] <- match(schema$inputs, kept)
  schema$inputs <- schema$inputs[!is.na(schema$inputs)]
  schema["offsets"] <- list(attr(terms, "offset"))
  list(schema = schema, kept = kept)
}

# The contrasts as values, which need no function from the workspace.
get_contrasts <- function(schema) {
  contrasts <- NULL
  for (variable in schema$variables) {
    if (!is.null(variable$contrast)) {
      contrasts[variable$name] <- list(variable$matrix %||% variable$contrast)
    }
  }
  contrasts
}
