# What a schema reads from the data.

# The indices of the variables that are in a term.
find_term_variables <- function(schema) {
  which(tabulate(abs(as.integer(unlist(schema$terms)))) > 0L)
}

# The raw columns that some of the schema's variables read.
find_variable_inputs <- function(schema, variables) {
  indices <- pull_field(schema$variables[variables], "column_indices")
  unique(pull_field(schema$term_columns[indices], "inputs"))
}

# A raw column's class and parameters, without its rows.
get_input_prototype <- function(schema, name) {
  schema$term_columns[[schema$inputs[[name]]]]$prototype
}

# Bare numbers with the class of the column `like`, such as a date's.
copy_input_class <- function(values, like) {
  attributes(values) <- if (is.object(like)) attributes(take_rows(like, 0L))
  values
}

# The other inputs that may move with one: an opaque input such as `rank(d$x)`
# is tied to those that its text mentions.
find_dependent_inputs <- function(schema, name) {
  mentions <- function(outer, inner) {
    pattern <- sprintf("(?<![\\w.])\\Q%s\\E(?![\\w.])", inner)
    outer %in% schema$opaque && grepl(pattern, outer, perl = TRUE)
  }
  others <- if (length(schema$opaque) > 0L) find_variable_inputs(schema, -1L)
  tied <- function(other) mentions(other, name) || mentions(name, other)
  Filter(tied, setdiff(others, name))
}

get_variable_names <- function(schema) pull_field(schema$variables, "name")

# The indices of the term columns that the variables read.
find_used_columns <- function(schema) {
  unique.default(pull_field(schema$variables, "column_indices"))
}

# The indices of the predictors' inputs that are vectors of numbers.
find_ranged_inputs <- function(schema) {
  is_ranged <- function(name) {
    x <- get_input_prototype(schema, name)
    is_numbers(x) && !is.logical(x) && NCOL(x) == 1L
  }
  unname(schema$inputs[Filter(is_ranged, find_variable_inputs(schema, -1L))])
}
