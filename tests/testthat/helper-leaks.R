# Planted values, and a search for them in the serialized bytes of an object.

# Rows with values that occur nowhere else. `consent` is FALSE or NA in the rows
# to exclude, which alone have the `site` "excluded-site".
make_planted_rows <- function(row_count = 120) {
  withr::local_seed(4)
  consent <- rep_len(c(TRUE, TRUE, FALSE, TRUE, TRUE, NA, TRUE), row_count)
  is_included <- consent %in% TRUE
  prefix <- ifelse(is_included, "included", "excluded")
  domain <- sample(c("edu", "org"), row_count, TRUE)
  site <- sample(c("north", "south", "west"), row_count, TRUE)
  data <- data.frame(
    consent,
    x = runif(row_count, 1, 9),
    z = runif(row_count, 1, 9),
    w = runif(row_count, 1, 2),
    site = ifelse(is_included, site, "excluded-site"),
    email = paste0(prefix, "-email-", seq_len(row_count), "@x.", domain),
    firm = paste0(prefix, "-firm-", seq_len(row_count) %% 11),
    unused_number = runif(row_count),
    unused_text = "unused-text",
    row.names = paste0(prefix, "-row-", seq_len(row_count))
  )
  data$y <- data$x + data$z + rnorm(row_count)
  data$y[c(4, 9)] <- data$y[c(4, 9)] + 9
  data$site_factor <- factor(data$site)
  data$email_factor <- factor(data$email)
  data
}

# The names of the kinds of planted value that the saved `object` contains.
find_planted_values <- function(object, data) {
  bytes <- serialize(object, NULL)
  contains <- function(value) {
    pattern <- if (is.character(value)) {
      charToRaw(value)
    } else {
      writeBin(value, raw(), endian = "big")
    }
    length(grepRaw(pattern, bytes, fixed = TRUE)) > 0L
  }
  is_included <- data$consent %in% TRUE
  get_numbers <- function(rows) {
    unlist(utils::head(data[rows, c("x", "y", "z")], 90L), use.names = FALSE)
  }
  extremes <- sapply(data[is_included, c("x", "z")], range)
  planted <- list(
    unrelated = c(list("unused-text", "local-text"), data$unused_number[1:5]),
    excluded = c(list("excluded-"), get_numbers(!is_included)),
    extremes = extremes,
    numbers = setdiff(get_numbers(is_included), extremes),
    text = list("included-email", "included-firm"),
    row_names = "included-row"
  )
  names(Filter(function(values) !is.null(Find(contains, values)), planted))
}

# The value of `expr` among the `variables`, evaluated at top level and inside a
# function. Both have an unrelated variable too.
evaluate_in_each_scope <- function(expr, variables) {
  variables$unrelated <- "local-text"
  in_function <- eval(expr, list2env(variables, parent = globalenv()))
  existing <- ls(globalenv())
  withr::defer(rm(list = setdiff(ls(globalenv()), existing), pos = globalenv()))
  list(in_function, eval(expr, list2env(variables, globalenv())))
}

# Each of `expressions` may contain only the `allowed` kinds of planted value.
expect_only_planted <- function(expressions, allowed, data, source = data) {
  withr::local_pdf(NULL)
  for (expr in expressions) {
    results <- evaluate_in_each_scope(expr, list(d = source))
    leaks <- setdiff(find_planted_values(results, data), allowed)
    testthat::expect_equal(leaks, character(), label = deparse1(expr))
  }
}
