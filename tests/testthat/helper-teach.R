capture_print <- function(x, ...) utils::capture.output(print(x, ...))

# The printed text as one line, so that it does not matter where lines break.
printed_text <- function(x, ...) {
  gsub(" +", " ", paste(capture_print(x, ...), collapse = " "))
}

# Works out both numeric sides of each printed step, as a student would.
evaluate_steps <- function(work) {
  text <- paste(capture_print(work, digits = 13), collapse = "\n")
  lines <- strsplit(gsub("\n    =", " =", text, fixed = TRUE), "\n")[[1]]
  steps <- Filter(function(x) length(x) == 4, strsplit(lines, " = "))
  steps <- Filter(function(x) !grepl("+/-", x[1], fixed = TRUE), steps)
  value <- function(side) eval(str2lang(side), baseenv())
  data.frame(
    row.names = make.unique(trimws(vapply(steps, `[`, "", 1))),
    by_hand = vapply(steps, function(x) value(x[3]), 1),
    shown = vapply(steps, function(x) value(x[4]), 1)
  )
}

# The limits of the printed intervals, one row each, after checking their steps.
read_intervals <- function(work) {
  text <- printed_text(work, digits = 13)
  pattern <- "= \\S+ [+]/- \\S+ [*] [^]]*[]]"
  chains <- regmatches(text, gregexpr(pattern, text))[[1]]
  numbers <- regmatches(chains, gregexpr("-?[0-9][-+.e0-9]*", chains))
  x <- t(vapply(numbers, as.numeric, numeric(7)))
  expect_equal(x[, 2] * x[, 3], x[, 5])
  expect_equal(x[, 1] + outer(x[, 5], c(-1, 1)), x[, 6:7, drop = FALSE])
  x[, 6:7, drop = FALSE]
}

# `data` as a source of one chunk, which gives a fit that keeps no rows.
one_chunk <- function(data) {
  left <- data
  function(reset) {
    chunk <- if (!reset) left
    left <<- if (reset) data
    chunk
  }
}

# What `lm` predicts at `to`, less what it predicts at `from`.
change <- function(formula, from, to) {
  fit <- lm(formula, mtcars)
  unname(predict(fit, modifyList(from, to)) - predict(fit, from))
}

interpret_term <- function(formula, term, ...) {
  interpret(regress(formula, mtcars), ...)[[term]]
}

format_figure <- function(x) format(abs(x), digits = 4)

draws_of <- function(simulation, term, estimator = "least squares") {
  estimates <- simulation$estimates
  estimates[estimates$term == term & estimates$estimator == estimator, ]
}
