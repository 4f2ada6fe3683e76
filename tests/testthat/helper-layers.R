# The top-level definitions in the package's R files: their `name`, `file`,
# file `family`, expression `value`, and the global names that they `use`.
read_definitions <- function(directory = test_path("..", "..", "R")) {
  read_file <- function(path) {
    assignments <- Filter(\(x) get_call_name(x) == "<-", as.list(parse(path)))
    lapply(assignments, function(assignment) {
      list(
        name = as.character(assignment[[2L]]),
        file = basename(path),
        family = sub("[-.].*", "", basename(path)),
        value = assignment[[3L]],
        uses = codetools::findGlobals(as.function(list(assignment[[3L]])))
      )
    })
  }
  paths <- list.files(directory, "[.]R$", full.names = TRUE)
  unlist(lapply(paths, read_file), recursive = FALSE)
}

# Each use of a definition by one whose family is not later in `families`.
find_upward_calls <- function(definitions, families) {
  names <- pull_field(definitions, "name")
  layers <- match(pull_field(definitions, "family"), families)
  describe <- function(definition, layer) {
    callees <- definitions[names %in% definition$uses & layers > layer]
    sprintf(
      "%s (%s) uses %s (%s)",
      definition$name,
      definition$file,
      pull_field(callees, "name"),
      pull_field(callees, "file")
    )
  }
  unlist(Map(describe, definitions, layers))
}
