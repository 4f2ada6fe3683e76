# The types of columns.

# Converts the classes whose stored numbers are not their values. Value labels
# stay as the attribute `labels`.
clean_column <- function(x) {
  if (!is.object(x)) {
    return(x)
  }
  if (inherits(x, "POSIXlt")) {
    return(as.POSIXct(x))
  }
  if (is_integer64(x)) {
    return(structure(cpp_from_integer64(x), dim = dim(x)))
  }
  if (inherits(x, c("haven_labelled", "labelled_spss"))) {
    values <- as.vector(unclass(x))
    range <- attr(x, "na_range") %||% c(NA, NA)
    is_missing <- values %in%
      attr(x, "na_values") |
      (values >= range[1L] & values <= range[2L])
    values[which(is_missing)] <- NA
    return(`attr<-`(values, "labels", attr(x, "labels", exact = TRUE)))
  }
  # lubridate's periods, for one, keep most of their value in slots.
  if (isS4(x) && is.double(x) && is.null(dim(x))) as.numeric(x) else x
}

# R writes a double with 15 digits, so longer IDs that are converted can merge.
min_long_integer <- 1e15

# As clean_column(), but a vector of such IDs stays integer64.
clean_input <- function(x) {
  if (!is.object(x)) {
    return(x)
  }
  values <- clean_column(x)
  if (!is_integer64(x) || !any(abs(values) >= min_long_integer, na.rm = TRUE)) {
    return(values)
  }
  loadNamespace("bit64")
  x
}

# Most columns have no class, and is.object() costs far less than inherits().
is_integer64 <- function(x) is.object(x) && inherits(x, "integer64")

is_numbers <- function(x) {
  (is.double(x) || is.integer(x) || is.logical(x)) &&
    !(is.object(x) && inherits(x, c("factor", "integer64")))
}

is_blank <- function(x) length(x) == 0L || (is.na(x[1L]) && all(is.na(x)))

is_categorical <- function(x) {
  if (is.logical(x)) !is.matrix(x) else is.object(x) && is.factor(x)
}

get_levels <- function(x) {
  if (is.logical(x)) c("FALSE", "TRUE") else attr(x, "levels")
}

# Text is stored as a text_factor(), which restore_text() undoes.
is_text <- function(x) is.character(x) || !is.null(attr(x, "text", TRUE))

encode_text <- function(x) if (is.character(x)) text_factor(x) else x

restore_text <- function(x) if (is_text(x)) as.character(x) else x

strip_attributes <- function(x) as.vector(if (is.factor(x)) x else unclass(x))

# Whether `x` equals `y` but for rounding, on the scale of `typical`.
are_values_equal <- function(x, y, typical = y) {
  if (!is_numbers(y)) {
    return(is.atomic(x) && identical(as.character(x), as.character(y)))
  }
  if (!is_numbers(x)) {
    return(FALSE)
  }
  x <- as.vector(unclass(x))
  y <- as.vector(unclass(y))
  finite <- is.finite(y)
  typical <- unclass(typical)[is.finite(typical)]
  spread <- if (length(typical) > 0L) diff(range(as.double(typical))) else 0
  identical(is.finite(x), finite) &&
    all((abs(x - y) <= 1e-7 * spread + 1e-14 * abs(y))[finite])
}

# Fails if the factor `column` has a value outside the `fitted` levels.
check_levels <- function(column, fitted, name, row_names) {
  supplied <- get_levels(column)
  unseen <- !supplied %in% fitted
  if (any(unseen)) {
    unseen <- unseen & cpp_count_codes(column, length(supplied), NULL) > 0L
  }
  if (any(unseen)) {
    rows <- which(unseen[as.integer(column)])
    fail(
      "unseen_level",
      gettextf(
        "%s has %s in %s, which is not in the fitted data.",
        mark_code(name),
        join_list(quote_text(supplied[unseen])),
        name_rows(row_names[rows] %||% rows)
      ),
      suggest_match(supplied[unseen][1L], fitted, quote_text),
      gettextf(
        "The fitted levels are %s.",
        join_list(quote_text(fitted), limit = 8L)
      )
    )
  }
}

max_columns <- 10000L

# Fails if terms with these `widths` and `labels` are too many columns.
check_width <- function(widths, labels, has_factor = FALSE) {
  if (sum(widths) >= max_columns) {
    widest <- which.max(widths)
    fail(
      "too_many_columns",
      gettextf(
        "The model has %s columns, and the limit is %s. %s gives %s of them.",
        format_integer(sum(widths) + 1),
        format_integer(max_columns),
        mark_code(labels[widest]),
        format_integer(widths[widest])
      ),
      if (has_factor[widest]) {
        gettext(
          "If it is an ID, move it to `absorb`; if it has numbers, convert it."
        )
      } else {
        gettext("Use fewer predictors.")
      }
    )
  }
}
