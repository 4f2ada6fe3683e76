# The text of a table from compare_fits().

get_statistic_labels <- function() {
  c(
    n = "n",
    sigma = "s",
    r_squared = gettext("R-squared"),
    adj_r_squared = gettext("Adjusted R-squared"),
    within_r_squared = gettext("Within R-squared"),
    aic = "AIC",
    r_squared_change = gettext("Change in R-squared"),
    f_change = gettext("F change"),
    df_change = gettext("Numerator df"),
    df_residual = gettext("Denominator df"),
    p_change = gettext("p-value of F change")
  )
}

# Rows of text: a character matrix with a named row each, and a column per fit.
list_comparison_details <- function(fits, keys, omitted) {
  format_presence <- function(names, sets) {
    is_present <- vapply(sets, \(set) any(set %in% names), NA)
    ifelse(is_present, gettext("Yes"), gettext("No"))
  }
  rows <- lapply(omitted, format_presence, keys)
  effects <- lapply(fits, \(fit) .subset2(fit, "absorbed")$labels)
  for (label in unique(unlist(effects))) {
    rows[[gettextf("Fixed effects: %s", label)]] <- format_presence(
      label,
      effects
    )
  }
  estimators <- vapply(fits, abbreviate_estimator, "")
  rows[[gettext("Estimator")]] <- if (any(estimators != "OLS")) estimators
  rows[[gettext("Standard errors")]] <- vapply(fits, abbreviate_covariance, "")
  do.call(rbind, rows)
}

abbreviate_estimator <- function(fit) {
  capabilities <- c(
    "2SLS" = "uninstrumented",
    FGLS = "uncorrected",
    WLS = "unweighted"
  )
  c(names(Filter(\(name) !has_capability(fit, name), capabilities)), "OLS")[1L]
}

abbreviate_covariance <- function(fit) {
  choice <- .subset2(fit, "covariance")
  switch(
    choice$kind %||% "classical",
    classical = gettext("classical"),
    cluster = gettext("clustered"),
    hc = choice$type,
    toupper(choice$kind)
  )
}

describe_comparison <- function(fits, has_aic, change, star_levels) {
  c(
    gettext("Standard errors are in parentheses."),
    if (length(star_levels) > 0L) describe_stars(star_levels),
    if (change) {
      gettext(
        "Each F change compares a model with the previous model, and uses the mean squared error of the larger of the two. The first F change is the overall F test." # nolint: line_length_linter.
      )
    },
    unlist(Map(describe_compared_fit, fits, names(fits)), use.names = FALSE),
    gettextf(
      "No AIC for %s: it needs the same rows, response and weights.",
      join_list(names(fits)[!has_aic & vapply(fits, may_have_aic, NA)])
    )
  )
}

describe_compared_fit <- function(fit, name) {
  notes <- c(
    describe_covariance(fit),
    describe_degeneracy(fit),
    describe_restrictions(fit),
    describe_instruments(fit),
    describe_selection(fit),
    if (!fit$statistics$centred && has_capability(fit, "unabsorbed")) {
      gettext("R-squared is uncentred.")
    },
    if (anyNA(fit$estimates)) gettext("Aliased coefficients are left blank.")
  )
  if (length(notes) > 0L) gettextf("%s: %s", name, paste(notes, collapse = " "))
}

#' @export
print.leastsq_comparison <- function(x, digits = NULL, ...) {
  responses <- attr(x, "responses")
  if (length(responses) != ncol(x) - 2L) {
    return(NextMethod())
  }
  details <- attr(x, "details") %||% matrix("", 0L, length(responses))
  coefficient_count <- sum(!is.na(x$term))
  format_model <- function(index) {
    cells <- format_model_cells(x, index, digits)
    c(responses[index], append(cells, details[, index], coefficient_count))
  }
  cells <- setNames(
    lapply(seq_along(responses), format_model),
    names(x)[-(1:2)]
  )
  labels <- ifelse(is.na(x$term), get_statistic_labels()[x$statistic], x$term)
  labels[x$statistic == "std_error"] <- ""
  labels <- append(labels, rownames(details), coefficient_count)
  notes <- attr(x, "notes")
  is_numbered <- names(cells) == paste0("model_", seq_along(cells))
  for (index in which(is_numbered & uses_word_headings())) {
    pattern <- sprintf("\\bmodel_%d\\b", index)
    names(cells)[index] <- gettextf("Model %d", index)
    notes <- gsub(pattern, names(cells)[index], notes, perl = TRUE)
  }
  lines <- format_table(c(list(" " = c(gettext("Response"), labels)), cells))
  lines <- append(lines, "", after = 2L + coefficient_count)
  writeLines(c(lines, "", wrap_text(notes)))
  invisible(x)
}

# The numbers of the model at `index`, with aligned decimal points.
format_model_cells <- function(table, index, digits) {
  values <- table[[index + 2L]]
  statistic <- table$statistic
  decimals <- if (is.null(digits)) attr(table, "decimals")
  text <- if (is.null(decimals)) {
    format_number(values, resolve_digits(digits))
  } else {
    format_decimals(round(values, decimals) + 0, decimals)
  }
  is_count <- statistic %in%
    c("n", "df_change", "df_residual") &
    values %% 1 %in% 0
  text[is_count] <- format_integer(values[is_count])
  text[statistic == "aic"] <- format_decimals(values[statistic == "aic"], 1L)
  levels <- attr(table, "star_levels")
  is_p_value <- statistic == "p_change"
  text[is_p_value] <- format_p(values[is_p_value], alpha = levels)
  if (length(levels) > 0L) {
    p_values <- attr(table, "p_values")[[index]][table$term]
    p_values[statistic != "estimate"] <- NA
    text <- paste0(text, format_stars(p_values, levels))
  }
  text <- sprintf(ifelse(statistic == "std_error", "(%s)", "%s"), text)
  align_decimals(replace(text, is.na(values), ""))
}

# Pads numbers on the right, so that their integer parts end in one column.
align_decimals <- function(text) {
  widths <- nchar(sub("^[^0-9]*[0-9][0-9 ]*", "", text))
  paste0(text, strrep(" ", max(widths, 0L) - widths))
}
