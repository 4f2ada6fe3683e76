# Groups that have no fit, lack an estimate or gave a warning.

# By group, the levels that it lacks and another group has: a list by factor,
# with the attribute `is_recoded` if the other levels' coefficients change.
find_absent_levels <- function(fits) {
  indices <- find_stored_fits(fits)
  own <- lapply(fits$outcomes[indices], \(x) .subset2(x$fit, "xlevels"))
  all <- c(
    own,
    if (!is.null(fits$shared)) list(describe_factors(fits$shared$schema)$levels)
  )
  result <- vector("list", length(fits$labels))
  for (name in unique(unlist(lapply(all, names)))) {
    sets <- get_fields(all, name)
    levels <- unique(unlist(sets[order(-lengths(sets))]))
    for (k in which(lengths(sets[seq_along(own)]) < length(levels))) {
      contrast <- fits$outcomes[[indices[k]]]$fit$contrasts[[name]]
      is_recoded <- !identical(sets[[k]][1L], levels[1L]) ||
        !identical(contrast, "contr.treatment")
      result[[indices[k]]][[name]] <- structure(
        setdiff(levels, sets[[k]]),
        is_recoded = is_recoded
      )
    }
  }
  result
}

# By group, why it has no fit, lacks an estimate or needs caution; else NA. Only
# the first `limit` such groups have their sentences, and the others have "".
describe_group_problems <- function(fits, limit = Inf) {
  absent <- find_absent_levels(fits)
  df <- count_group_df(fits)
  describe <- function(index) {
    outcome <- fits$outcomes[[index]]
    estimates <- outcome$fit$coefficients %||%
      setNames(
        fits$coefficients[index, ],
        colnames(fits$coefficients)
      )[seq_along(fits$shared$schema$names)]
    aliased <- names(estimates)[is.na(estimates)]
    outcome$message %||%
      paste(
        collapse = " ",
        c(
          unlist(Map(
            describe_absent_levels,
            names(absent[[index]]),
            absent[[index]]
          )),
          if (length(aliased) > 0L) {
            gettextf(
              "The rows cannot estimate %s (constant or aliased).",
              join_list(mark_code(aliased))
            )
          },
          if (df[index] == 0) {
            gettext("No degrees of freedom are left for error.")
          },
          outcome$warnings
        )
      )
  }
  has_problem <- lengths(absent) > 0L | df %in% c(0, NA)
  has_problem[which(
    fits$statistics[, "rank"] < length(fits$shared$schema$names)
  )] <- TRUE
  for (index in find_stored_fits(fits)) {
    outcome <- fits$outcomes[[index]]
    has_problem[index] <- has_problem[index] ||
      anyNA(outcome$fit$coefficients) ||
      length(outcome$warnings) > 0L
  }
  indices <- utils::head(which(has_problem), limit)
  replace(
    ifelse(has_problem, "", NA_character_),
    indices,
    vapply(indices, describe, "")
  )
}

describe_absent_levels <- function(name, levels) {
  c(
    gettextf(
      "No row has %s equal to %s.",
      mark_code(name),
      join_list(quote_text(levels), "or")
    ),
    if (attr(levels, "is_recoded")) {
      gettextf(
        "So the baseline of %s differs from that in the other groups.",
        mark_code(name)
      )
    }
  )
}

# Warns of what coef() does not show: errors, warnings and changed baselines.
warn_group_problems <- function(fits) {
  indices <- which(lengths(fits$outcomes) > 0L)
  if (length(indices) == 0L) {
    return(invisible())
  }
  absent <- find_absent_levels(fits)
  indices <- Filter(x = indices, function(index) {
    outcome <- fits$outcomes[[index]]
    length(c(outcome$message, outcome$warnings)) > 0L ||
      any(vapply(absent[[index]], attr, NA, "is_recoded"))
  })
  if (length(indices) > 0L) {
    reasons <- describe_group_problems(fits)
    warn("groups", format_group_problems(fits, reasons, indices))
  }
}

# A line for each of the first groups at `indices`, and one for the rest.
format_group_problems <- function(fits, reasons, indices) {
  shown <- utils::head(indices, 3L)
  hidden <- length(indices) - length(shown)
  template <- ngettext(
    hidden,
    "%s more group has a problem; `glance()` gives the reasons.",
    "%s more groups have a problem; `glance()` gives the reasons."
  )
  c(
    gettextf("Group %s: %s", quote_text(fits$labels[shown]), reasons[shown]),
    if (hidden > 0L) sprintf(template, format_integer(hidden))
  )
}
