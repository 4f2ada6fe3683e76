# How a fit is named in text.

# Coefficient names as they read in an equation.
get_equation_names <- function(fit) {
  schema <- .subset2(fit, "schema")
  names <- as_valid_text(as.character(schema$names))
  names[schema$assign == 0L] <- ""
  names
}

format_formula <- function(fit) {
  deparse_variable(strip_formula(.subset2(fit, "terms")))
}
