# Unknown arguments are never ignored. `hints` has advice by argument name.
check_dots <- function(..., hints = NULL, allow = NULL, known = NULL) {
  if (...length() == 0L) {
    return(invisible())
  }
  supplied <- ...names() %||% character(...length())
  supplied[is.na(supplied)] <- ""
  unknown <- supplied[!supplied %in% allow][1L]
  if (is.na(unknown)) {
    return(invisible())
  }
  known <- setdiff(known %||% names(formals(sys.function(sys.parent()))), "...")
  hint <- unname(c(hints, " " = "")[unknown])
  fail(
    "unknown_argument",
    if (nzchar(unknown)) {
      gettextf("There is no argument %s.", mark_code(unknown))
    } else {
      gettext("There are too many arguments.")
    },
    if (!is.na(hint)) hint else suggest_match(unknown, known),
    if (is.na(hint)) {
      gettextf("The arguments are %s.", join_items(mark_code(known)))
    }
  )
}

check_argument <- function(is_valid, x, name, expected, hint = NULL) {
  if (length(is_valid) != 1L || is.na(is_valid) || !is_valid) {
    fail_argument(x, name, expected, hint)
  }
  x
}

fail_argument <- function(x, name, expected, hint = NULL) {
  supplied <- if (is_literal(x)) deparse1(x) else describe_type(x)
  text <- gettextf("`%s` must be %s, not %s.", name, expected, supplied)
  fail("argument", text, hint)
}

# An argument's value, or NULL if it is missing. It is for arguments in which
# users may write a column name without quotes, which R then evaluates.
get_supplied_value <- function(x, name, example) {
  if (missing(x)) {
    return(NULL)
  }
  withCallingHandlers(x, error = function(error) {
    if (!inherits(error, "leastsq_error")) {
      fail(
        "argument",
        gettextf("`%s` cannot be read: %s.", name, conditionMessage(error)),
        gettextf("Write it as in `%s = %s`.", name, example)
      )
    }
  })
}

is_number <- function(x) is.numeric(x) && length(x) == 1L && !is.na(x)

check_flag <- function(x, name) {
  one <- (is.logical(x) || is.numeric(x)) && length(x) == 1L
  check_argument(one && (x == 0 || x == 1), x, name, gettext("TRUE or FALSE"))
}

check_probability <- function(x, name) {
  check_argument(
    is_number(x) && x > 0 && x < 1,
    x,
    name,
    gettext("a number between 0 and 1"),
    if (is_number(x) && x > 1 && x < 100) {
      gettextf("For %s%%, write `%s = %.15g`.", format(x), name, x / 100)
    }
  )
}

check_integer <- function(x, name, min_value = 1) {
  check_argument(
    is_number(x) && x >= min_value && x == trunc(x),
    x,
    name,
    gettextf("a whole number, %s or more", min_value)
  )
}

# As match.arg(): the first choice by default, and abbreviations are taken.
check_choice <- function(x, name, choices) {
  if (identical(x, choices)) {
    return(choices[1L])
  }
  index <- if (is_string(x)) pmatch(tolower(x), tolower(choices)) else NA
  check_argument(
    !is.na(index),
    x,
    name,
    join_list(quote_text(choices), "or", limit = 20L)
  )
  choices[index]
}

# The type of a value, in a user's words.
describe_type <- function(x) {
  classes <- c(
    class(x),
    if (is.atomic(x) || inherits(x, "AsIs")) class(unclass(x))
  )
  for (class in classes) {
    description <- switch(
      class,
      factor = gettext("a factor"),
      character = gettext("text"),
      numeric = ,
      integer = gettext("numbers"),
      logical = gettext("TRUE/FALSE values"),
      Date = gettext("dates (Date)"),
      list = gettext("a list"),
      POSIXct = gettext("times (POSIXct)"),
      difftime = gettext("durations (difftime)"),
      matrix = gettext("a matrix"),
      data.frame = gettext("a data frame"),
      formula = gettext("a formula"),
      "function" = gettext("a function"),
      "NULL" = "NULL",
      complex = gettext("complex numbers")
    )
    if (!is.null(description)) {
      return(description)
    }
  }
  gettextf("an object of class %s", quote_text(class(x)[1L]))
}
