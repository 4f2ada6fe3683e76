# Numbers that were read as text. `column` is a text_factor(); `counts` are its
# labels' frequencies in the rows that matter.

# Valid text, without the spaces around it.
trim_text <- function(labels) {
  gsub("^[\\h\\v]+|[\\h\\v]+$", "", as_valid_text(labels), perl = TRUE)
}

# 'row 3 ("n/a")': the first cell with one of the chosen labels.
name_cell <- function(column, chosen, data) {
  row <- which(chosen[column])[1L]
  if (isTRUE(attr(data, "unnumbered"))) {
    return(quote_text(column[row]))
  }
  gettextf("row %s (%s)", get_row_labels(data, row), quote_text(column[row]))
}

# Whether text is numbers that were not read as such. `labels` are trimmed.
is_numeric_text <- function(labels, counts) {
  labels <- labels[counts > 0L]
  counts <- counts[counts > 0L]
  like <- function(...) {
    grepl(paste0("(?i)^", ..., "$"), labels, perl = TRUE)
  }
  signs <- "[^\\p{L}\\d]*"
  digits <- "\\d[\\d.,'\u2019\\h]*(e[-+]?\\d+)?"
  money <- "(?:(?:kr|rs|sek|nok|dkk|usd|eur|gbp|chf|us|r)[.$]?[$\\h])?"
  number <- like(money, signs, digits, signs)
  is_missing_code <- like(
    "(",
    signs,
    "|#.*|n[./]?[ad]\\.?|nan|null|none|missing|unknown)"
  )
  total <- sum(counts[!is_missing_code])
  # Bounds alone, as in "<10" and ">=10", are categories.
  if (total == 0L || all(like("[<>\u2264\u2265].*") | is_missing_code)) {
    return(FALSE)
  }
  # Amounts that share a unit, such as "70 kg", and dates seldom repeat.
  has_unit <- like(signs, digits, "\\D*")
  units <- gsub("[-\\d.,\\h]", "", labels[has_unit & !number], perl = TRUE)
  2 * sum(counts[number]) >= total ||
    sum(number) > 2 * sum(!number & !is_missing_code) + 2 ||
    sum(like(signs, "\\d.*")) > total / 2 + 2 ||
    max(0L, table(units)) >= 20L
}

check_not_numbers <- function(
  column,
  name,
  data,
  counts = tabulate(column, nlevels(column))
) {
  labels <- attr(column, "levels")
  if (!any(grepl("[0-9]", labels, useBytes = TRUE))) {
    return(invisible())
  }
  labels <- trim_text(labels)
  if (!is_numeric_text(labels, counts)) {
    return(invisible())
  }
  is_invalid <- is.na(suppressWarnings(as.numeric(labels)))
  fail(
    "numbers_as_text",
    gettextf(
      "%s looks like numbers but is text: see %s.",
      mark_code(name),
      name_cell(column, if (any(is_invalid)) is_invalid else !is_invalid, data)
    ),
    advise_conversion(labels[as.integer(column)], as_code(name)),
    gettextf("If it has categories, write `factor(%s)`.", as_code(name))
  )
}

# How to convert the text `cells` of the column `name`, for each valid reading.
advise_conversion <- function(cells, name) {
  is_numeric <- function(x) !is.na(suppressWarnings(as.numeric(x)))
  first <- cells[1L]
  cells <- unique(cells[!is.na(cells)])
  invalid <- cells[!is_numeric(cells)]
  if (length(invalid) == 0L) {
    return(gettextf("Convert it with `as.numeric(%s)`.", name))
  }
  if (identical(invalid, first) && is_default_name(name)) {
    return(advise_header())
  }
  # `readings` are expressions with %s for the column; `valid` says which fit.
  advise <- function(readings, valid) {
    example <- function(reading) {
      value <- eval(str2lang(sub("%s", "x", reading)), list(x = invalid[1L]))
      format(value, digits = 15L)
    }
    gettextf(
      "If %s means %s, write `%s`.",
      quote_text(invalid[1L]),
      vapply(readings[valid], example, ""),
      vapply(readings[valid], sub, "", pattern = "%s", replacement = name)
    )
  }
  orders <- c("%Y_%m_%d", "%d_%m_%Y", "%m_%d_%Y")
  formats <- unlist(lapply(c("-", "/", "."), \(x) chartr("_", x, orders)))
  matches <- function(pattern) all(grepl(pattern, cells))
  reading <- "as.Date(%%s, \"%s\")"
  # as.Date() would discard a time of day.
  if (matches("[0-9]:[0-9]")) {
    seconds <- if (matches(":[0-9]+:")) ":%OS"
    formats <- paste0(formats, if (matches("T")) "T" else " ", "%H:%M", seconds)
    reading <- "as.POSIXct(%%s, \"UTC\", format = \"%s\")"
  }
  is_date <- function(format) {
    dates <- as.Date(cells, format)
    !anyNA(dates) && all(dates > as.Date("1000-01-01"))
  }
  advice <- c(
    advise(sprintf(reading, formats), vapply(formats, is_date, NA)),
    advise(
      c(
        "as.numeric(gsub(\",\", \"\", %s))",
        "as.numeric(chartr(\",\", \".\", gsub(\"[. ]\", \"\", %s)))"
      ),
      c(
        matches("^[-+]?[0-9]+(,[0-9]{3})*([.][0-9]+)?$"),
        matches("^[-+]?[0-9]+([. ][0-9]{3})*(,[0-9]+)?$")
      )
    )
  )
  if (length(advice) > 0L) {
    return(advice)
  }
  c(
    gettext(
      "If they are missing values, list them in `na.strings =` when reading."
    ),
    gettext(
      "Otherwise remove their units and separators, and convert the column."
    )
  )
}
