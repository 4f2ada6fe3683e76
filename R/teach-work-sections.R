# The sections of a fit's working, in order. Each is a function of the `work`
# and `digits` that gives a list of steps, or NULL if it does not apply. A step
# is its heading, followed by its lines.
list_work_sections <- function(fit) {
  pick_form <- function(line, matrix) if (is_line(fit)) line else matrix
  with_errors <- function(section) {
    if (fit$df.residual > 0L) section else function(work, digits) NULL
  }
  sections <- list(
    worksheet = function(work, digits) list(format_worksheet(work, digits)),
    equations = pick_form(format_line_equations, format_matrix_equations),
    coefficients = pick_form(format_line_estimates, format_matrix_estimates),
    errors = with_errors(pick_form(format_line_errors, format_matrix_errors)),
    anova = with_errors(format_sums_of_squares),
    r_squared = with_errors(format_r_squared_steps),
    f_test = with_errors(format_overall_test),
    t_tests = with_errors(format_coefficient_tests),
    intervals = with_errors(format_coefficient_intervals),
    standardized = with_errors(format_standardized_steps),
    prediction = format_prediction_steps
  )
  if (has_capability(fit, "uninstrumented")) {
    sections
  } else {
    adapt_two_stage_sections(sections)
  }
}

# As check_choice(), for several. They come in the order of the `choices`, and
# NULL is all of them.
match_choices <- function(x, name, choices) {
  if (is.null(x)) {
    return(choices)
  }
  x <- if (is.character(x) && length(x) > 0L) x else list(x)
  intersect(choices, vapply(x, check_choice, "", name, choices))
}

# The lines of numbered `steps`.
number_steps <- function(steps) {
  add_heading <- function(step, number) {
    heading <- format_heading(gettextf("Step %d: %s", number, step[1L]))
    c("", heading, "", step[-1L])
  }
  unlist(Map(add_heading, steps, seq_along(steps)), use.names = FALSE)
}

write_working <- function(lines) {
  writeLines(lines[nzchar(lines) | c(TRUE, nzchar(lines[-length(lines)]))])
}

# Sentences between two formulas.
format_paragraph <- function(...) {
  text <- c(...)
  if (length(text) > 0L) c("", wrap_text(paste(text, collapse = " "), 0L), "")
}
