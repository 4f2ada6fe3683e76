# New values as the type that was fitted, where that is unambiguous.
conform_input <- function(x, prototype, name, labels, where) {
  if (is.atomic(x) && !is.numeric(x) && !is.matrix(x) && all(is.na(x))) {
    return(take_rows(prototype, rep(NA_integer_, length(x))))
  }
  if (is.factor(prototype) || is.character(prototype)) {
    if (is.atomic(x) && !is.matrix(x)) {
      return(conform_labels(x, prototype, name, labels))
    }
  } else if (has_same_type(x, prototype) || is_plain_number(x, prototype)) {
    return(conform_numbers(x, prototype, name))
  }
  fail(
    "column_type",
    gettextf(
      "%s was fitted as %s, but `%s` gives it as %s.",
      mark_code(name),
      describe_type(prototype),
      where,
      describe_type(x)
    ),
    gettext("Convert it to the type that was fitted.")
  )
}

# Integers and doubles count as one type.
has_same_type <- function(x, y) {
  get_type <- function(x) {
    classes <- c("factor", "Date", "POSIXct", "difftime", "data.frame")
    c(intersect(class(x), classes), class(unclass(x))[is.array(x)], mode(x))[1L]
  }
  get_type(x) == get_type(y)
}

# Plain numbers may come as a vector or as a matrix of one column.
is_plain_number <- function(...) {
  all(vapply(list(...), function(x) is.numeric(x) && NCOL(x) == 1L, NA))
}

conform_labels <- function(x, prototype, name, labels) {
  if (is.character(prototype)) {
    return(as.character(x))
  }
  if (!is.factor(x)) {
    x <- text_factor(as.character(x))
  }
  x <- align_labels(x, levels(prototype))
  check_levels(x, levels(prototype), name, labels)
  if (identical(attributes(x), attributes(prototype))) {
    return(x)
  }
  codes <- match(levels(x), levels(prototype))[x]
  attributes(codes) <- attributes(prototype)
  codes
}

conform_numbers <- function(x, prototype, name) {
  if (!is.object(x) && !is.matrix(x) && !is.matrix(prototype)) {
    return(x)
  }
  scaling <- function(x) c(attr(x, "scaled:center"), attr(x, "scaled:scale"))
  both <- !is.null(scaling(x)) && !is.null(scaling(prototype))
  if (
    both && !isTRUE(all.equal(unname(scaling(x)), unname(scaling(prototype))))
  ) {
    fail(
      "column_type",
      gettextf(
        "%s was scaled with different constants than in the fitted data.",
        mark_code(name)
      ),
      gettext("Put `scale()` in the formula, which keeps the fit's constants.")
    )
  }
  if (inherits(x, "difftime")) {
    units(x) <- units(prototype)
  }
  if (inherits(x, "POSIXct")) {
    attr(x, "tzone") <- attr(prototype, "tzone")
  }
  expected <- colnames(prototype)
  named <- NCOL(x) > 1L && !is.null(expected) && !is.null(colnames(x))
  if (
    NCOL(x) != NCOL(prototype) || (named && !setequal(expected, colnames(x)))
  ) {
    fail(
      "column_type",
      if (named) {
        gettextf(
          "The columns of the matrix %s were %s at the fit, but are now %s.",
          mark_code(name),
          join_list(mark_code(expected)),
          join_list(mark_code(colnames(x)))
        )
      } else {
        gettextf(
          "The number of columns of %s was %d at the fit, but is now %d.",
          mark_code(name),
          NCOL(prototype),
          NCOL(x)
        )
      },
      gettext("Give it the same columns.")
    )
  }
  if (named && !anyDuplicated(expected)) {
    x <- x[, expected, drop = FALSE]
  }
  if (!identical(attr(x, "units"), attr(prototype, "units"))) {
    fail(
      "column_type",
      gettextf("%s is not in the fitted units.", mark_code(name)),
      gettext("Convert it to the units that were fitted.")
    )
  }
  x
}
