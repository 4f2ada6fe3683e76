# The form of a numeric variable, and the labels that interpret() uses for it.

# Reads an expression as `rate` times (`subject` - `origin`), or as a logarithm
# of `subject` to the base `log`. If the subject is a column, it is the `input`,
# with its `unit`, `step`, `range` and `prototype`.
read_form <- function(expr, context, name = deparse1(expr)) {
  schema <- context$schema
  function_name <- get_term_name(expr, schema$constants)
  if (function_name %in% c("I", "(", "offset")) {
    return(read_form(expr[[2L]], context, name))
  }
  base <- switch(
    function_name,
    log = if (length(expr) == 2L) exp(1) else expr[[3L]],
    log2 = 2,
    log10 = 10
  )
  parts <- split_affine(expr, schema)
  if (is_number(base) && base > 1) {
    form <- list(origin = 1, rate = 1, log = base)
    expr <- expr[[2L]]
  } else if (is.symbol(parts$inner) && parts$scale > 0) {
    form <- list(origin = parts$shift, rate = 1 / parts$scale)
    expr <- parts$inner
  } else {
    return(list(origin = 0, rate = 1, subject = name))
  }
  form$subject <- deparse_variable(expr)
  if (is.symbol(expr) && form$subject %in% names(schema$inputs)) {
    form$input <- input <- form$subject
    index <- schema$inputs[[input]]
    form$prototype <- schema$term_columns[[index]]$prototype
    form$unit <- context$units[[input]] %||% get_time_unit(form$prototype)
    form$step <- context$step[[input]]
    form$range <- context$ranges[1:2, colnames(context$ranges) == index]
  }
  form
}

# The singular and the plural.
get_time_unit <- function(x) {
  unit <- if (is_dated(x)) {
    if (inherits(x, "Date")) "days" else "secs"
  } else if (inherits(x, "difftime")) {
    units(x)
  }
  switch(
    unit %||% "none",
    secs = c(gettext("second"), gettext("seconds")),
    mins = c(gettext("minute"), gettext("minutes")),
    hours = c(gettext("hour"), gettext("hours")),
    days = c(gettext("day"), gettext("days")),
    weeks = c(gettext("week"), gettext("weeks"))
  )
}

# The number `x` with the unit of `form`, and the form's subject. A unit without
# a singular cannot follow the number 1, so it follows the subject instead.
format_measure <- function(x, form, digits) {
  size <- format_number(x, digits)
  is_one <- size %in% c("1", "-1")
  if (is_one && length(form$unit) == 1L) {
    return(c(size, add_parenthetical(form$subject, form$unit)))
  }
  unit <- form$unit[if (is_one) 1L else length(form$unit)]
  c(paste(c(size, unit), collapse = " "), form$subject)
}

format_percent_change <- function(percent, digits) {
  gettextf("%s%%", format_number(percent, digits))
}

# A change in a number, as in new_change(), and the condition for its column to
# be `zero`, as in describe_conditions().
describe_number <- function(expr, context, name = deparse1(expr)) {
  form <- read_form(expr, context, name)
  subject <- form$subject
  increase <- form$step %||% (1 / form$rate)
  if (is.null(form$log)) {
    labels <- format_measure(increase, form, context$digits)
    name <- subject
  } else {
    labels <- c(format_percent_change(increase, context$digits), subject)
    increase <- log1p(increase / 100) / log(form$log)
  }
  origin <- format_measure(form$origin, form, context$digits)
  if (is_dated(form$prototype)) {
    origin[1L] <- format(`attributes<-`(
      form$origin,
      attributes(form$prototype)
    ))
  }
  # A column whose range is 0 to 1 is usually a dummy variable.
  is_dummy <- is.symbol(expr) &&
    identical(as.double(form$range), c(0, 1)) &&
    identical(labels, c("1", subject))
  change <- if (is_dummy) {
    new_change("level", paste(subject, "=", 1:0))
  } else {
    new_change("increase", labels, increase * form$rate)
  }
  is_outside <- isTRUE(any((form$range - form$origin) * c(1, -1) > 0))
  zero <- list(
    equation = paste(origin[2L], "=", origin[1L]),
    outside = if (is_outside) subject
  )
  c(
    change,
    list(input = form$input, name = name, rate = form$rate, zero = zero)
  )
}

# A change in a predictor, with its `size` in the model's column. By `kind`, the
# `labels` are an "increase" and its variable, a "level" and its baseline, or a
# level whose "deviation" is measured and its factor.
new_change <- function(kind, labels, size = 1) {
  list(kind = kind, labels = labels, size = size)
}
