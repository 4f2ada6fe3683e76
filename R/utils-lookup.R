# Finding a column by name, and explaining why there is none.

# The value of `name` among the columns of `data`, or else in `env`; or NULL.
look_up <- function(name, data, env = emptyenv()) {
  if (is.environment(data)) {
    return(get0(name, data))
  }
  is_match <- attr(data, "names") == name
  count <- sum(is_match, na.rm = TRUE)
  if (count > 1L) {
    fail(
      "duplicate_column",
      gettextf("`data` has %d columns called %s.", count, mark_code(name)),
      gettext("Rename them, as with `names(data) <- make.unique(names(data))`.")
    )
  }
  if (count == 1L) .subset2(data, name) else get0(name, env)
}

fail_missing_column <- function(name, data, where = "data") {
  columns <- names(data)
  fail(
    "missing_column",
    if (is.null(data)) {
      gettextf(
        "There is no variable %s. Pass its table as `data`.",
        mark_code(name)
      )
    } else {
      gettextf("`%s` has no column %s.", where, mark_code(name))
    },
    if (length(columns) > 0L) {
      c(
        diagnose_header(name, data) %||% suggest_match(name, columns),
        gettextf(
          "Its columns are %s.",
          join_list(mark_code(columns), limit = 8L)
        )
      )
    }
  )
}

fail_empty_data <- function() {
  fail(
    "no_rows",
    gettext("The data has no rows."),
    gettext("Check how it was read or filtered.")
  )
}

# The names that file readers give to columns without a header.
is_default_name <- function(name) grepl("^(V|X|f|[.]{3})[0-9]+$", name)

advise_header <- function() {
  gettext("Row 1 has the column names: read the file with `header = TRUE`.")
}

# Advice if a file was read with the wrong header line or separator.
diagnose_header <- function(name, data) {
  if (!is.data.frame(data)) {
    return(NULL)
  }
  top <- lapply(data, function(x) if (is.atomic(x)) utils::head(x, 10L))
  if (.row_names_info(data) > 0L) {
    top$`row names` <- utils::head(rownames(data))
  }
  for (j in seq_along(top)) {
    cells <- strsplit(as.character(top[[j]]), "[;,\t]", useBytes = TRUE)
    row <- which(vapply(cells, function(x) name %in% trimws(x), NA))[1L]
    if (identical(row, 1L) && is_default_name(names(top)[j])) {
      return(advise_header())
    }
    if (!is.na(row)) {
      return(c(
        gettextf(
          "Row %d of %s has %s.",
          row,
          mark_code(names(top)[j]),
          quote_text(name)
        ),
        gettext("If a title is above the header, read the file with `skip =`.")
      ))
    }
  }
  parts <- strsplit(names(data)[length(data)], "[.;,\t]", useBytes = TRUE)[[1L]]
  if (length(data) <= 2L && length(parts) > 1L && name %in% parts) {
    gettext("The file was read as one column: give `sep`, as in `sep = \";\"`.")
  }
}

# A saved fit has such an object in place of a variable that it did not keep.
#' @export
as.data.frame.leastsq_not_saved <- function(x, ...) check_saved(x)

check_saved <- function(x) {
  if (inherits(x, "leastsq_not_saved")) fail_data_unavailable(attr(x, "name"))
}

fail_data_unavailable <- function(name) {
  fail(
    "data_gone",
    gettextf(
      "This needs %s as it was fitted, which is unavailable.",
      mark_code(name)
    ),
    gettext("A saved fit keeps only the columns that it used. Fit again.")
  )
}
