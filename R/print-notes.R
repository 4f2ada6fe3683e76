# What a reader must know to interpret the numbers, a sentence each.
collect_notes <- function(fit) {
  c(
    describe_row_counts(fit),
    describe_effects(fit),
    describe_time_index(fit),
    describe_factor_codings(fit),
    if (length(fit$labelled) > 0L) {
      describe_labelled(intersect(fit$labelled, names(fit$schema$inputs)))
    },
    describe_relations(fit),
    describe_degeneracy(fit),
    describe_restrictions(fit),
    describe_instruments(fit),
    describe_error_model(fit),
    describe_covariance(fit),
    describe_selection(fit)
  )
}

describe_row_counts <- function(fit) {
  cases <- count_cases(fit)
  counts <- fit$row_counts
  if (!is.null(counts$summary_form)) {
    return(describe_summary_data(cases, counts$summary_form))
  }
  missing <- counts$unshifted_by_column %||% counts$missing_by_column
  shifted <- counts$shifted %||% 0
  clauses <- c(
    if (has_capability(fit, "unit_frequency") && counts$used == cases) {
      name_count(cases, \(n) ngettext(n, "%s row used", "%s rows used"))
    } else {
      sprintf(
        ngettext(min(cases, 2), "%s case used, in %s", "%s cases used, in %s"),
        format_integer(cases),
        name_row_count(counts$used)
      )
    },
    if (shifted > 0) gettextf("%s dropped for lags", format_integer(shifted)),
    if (counts$missing > shifted) {
      by_column <- gettextf("%s: %s", names(missing), format_integer(missing))
      gettextf(
        "%s dropped for missing values (%s)",
        format_integer(counts$missing - shifted),
        join_list(by_column, limit = 8L)
      )
    },
    if (!is.null(counts$singletons)) {
      name_count(counts$singletons, function(n) {
        ngettext(n, "%s singleton dropped", "%s singletons dropped")
      })
    },
    if (counts$zero_weight > 0) {
      gettextf("%s left out with weight 0", format_integer(counts$zero_weight))
    }
  )
  gettextf("%s.", join_clauses(clauses))
}

describe_factor_codings <- function(fit) {
  members <- unlist(fit$schema$terms)
  baselines <- others <- NULL
  for (variable in fit$schema$variables[unique(members[members > 0L])]) {
    if (!is.null(variable$contrast)) {
      level <- find_baseline_level(variable)
      baselines <- c(baselines, sprintf("%s = %s", variable$name, level))
      others <- c(others, if (is.null(level)) describe_contrast(variable))
    }
  }
  if (length(baselines) == 0L) {
    return(others)
  }
  c(gettextf("Baseline: %s.", join_list(baselines, limit = 8L)), others)
}

describe_contrast <- function(variable) {
  name <- variable$name
  if (!is.character(variable$contrast)) {
    return(gettextf("%s has its own contrast matrix.", name))
  }
  switch(
    variable$contrast,
    contr.poly = gettextf(
      "%s has orthogonal polynomial coding (contr.poly): trends over %s, with the mean of the levels as baseline.", # nolint: line_length_linter.
      name,
      paste(utils::head(variable$levels, 8L), collapse = " < ")
    ),
    contr.sum = gettextf(
      "%s has sum coding (contr.sum): the baseline is the mean of the levels.",
      name
    ),
    gettextf("%s has the coding %s.", name, variable$contrast)
  )
}

# The level that dummies are measured from, or NULL for other codings.
find_baseline_level <- function(variable) {
  matrix <- variable$matrix
  if (is.null(matrix)) {
    return(variable$levels[1L])
  }
  is_dummy_coding <- all(matrix %in% 0:1) &&
    all(colSums(matrix) == 1) &&
    sum(rowSums(matrix) == 0) == 1L
  if (is_dummy_coding) variable$levels[rowSums(matrix) == 0]
}

describe_restrictions <- function(fit) {
  if (!has_capability(fit, "unrestricted")) {
    gettextf("Restrictions: %s.", join_clauses(format_restrictions(fit)))
  }
}

describe_labelled <- function(names) {
  paste(
    gettextf("The codes of %s are labelled, and were used as numbers.", names),
    gettextf(
      "For categories, write haven::as_factor(%s).",
      vapply(names, as_code, "")
    )
  )
}
