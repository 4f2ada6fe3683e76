# The result of regress_groups(). By group, it has:
#
# * `keys`, `labels`, and the matrices `coefficients`, `std_errors` and
#   `statistics`;
# * `outcomes`: NULL if the `shared` moments gave the group, and else its `fit`,
#   `rows` and `warnings`, or the `message` of its error;
# * `codes`: the group's number in the stored rows.

# The columns of `statistics`: see GroupEstimates in C++.
group_statistic_names <- c(
  c("method", "cases", "rank", "sigma", "residual_norm", "model_df"),
  c("r_squared", "adj_r_squared", "f_statistic")
)

# `outcomes` are those of fit_each_group() for the groups at `indices`.
new_group_fits <- function(source, shared, indices, outcomes) {
  count <- nrow(source$keys)
  errors <- Filter(Negate(is.null), get_fields(outcomes, "error"))
  if (length(errors) == count - length(shared$excluded)) {
    stop(errors[[1L]])
  }
  fitted_names <- lapply(outcomes, \(x) {
    make.unique(as.character(names(x$fit$coefficients)))
  })
  # The longest set of names comes first, as it has the order of a complete
  # model.
  names <- unique(c(
    make.unique(as.character(shared$schema$names)),
    unlist(fitted_names[order(-lengths(fitted_names))])
  ))
  check_width(length(names) - 1L, "formula")
  widen <- function(x, width) {
    if (identical(ncol(x), width)) {
      x
    } else {
      cbind(x, matrix(NA_real_, count, width - length(x) / count))
    }
  }
  coefficients <- widen(shared$coefficients, length(names))
  std_errors <- widen(shared$std_errors, length(names))
  statistics <- widen(shared$statistics, length(group_statistic_names))
  coefficients[indices, ] <- std_errors[indices, ] <- statistics[
    indices,
  ] <- NA
  excluded <- shared$excluded
  stored <- vector("list", count)
  for (k in seq_along(indices)) {
    outcome <- outcomes[[k]]
    fit <- unclass(outcome$fit)
    if (is.null(fit)) {
      if (inherits(outcome$error, "leastsq_error_empty_subset")) {
        excluded <- c(excluded, indices[k])
      }
      outcome <- list(message = get_first_line(outcome$error))
    } else {
      columns <- match(fitted_names[[k]], names)
      coefficients[indices[k], columns] <- fit$coefficients
      std_errors[indices[k], columns] <- fit$std_errors
    }
    stored[[indices[k]]] <- outcome
  }
  shared[c(
    "coefficients",
    "std_errors",
    "statistics",
    "unsolved",
    "excluded"
  )] <- NULL
  result <- list(
    coefficients = coefficients,
    std_errors = std_errors,
    statistics = statistics,
    keys = source$keys,
    outcomes = stored,
    codes = seq_len(count)
  )
  if (length(excluded) > 0L) {
    result <- lapply(result, function(x) {
      if (is.null(dim(x))) {
        x[-excluded]
      } else if (is.matrix(x)) {
        x[-excluded, , drop = FALSE]
      } else {
        take_table_rows(x, seq_len(count)[-excluded])
      }
    })
  }
  result$labels <- label_groups(result$keys)
  dimnames(result$coefficients) <- dimnames(result$std_errors) <- list(
    result$labels,
    names
  )
  colnames(result$statistics) <- group_statistic_names
  c(
    result,
    list(shared = shared),
    source[intersect(c("by", "missing_count", "row_names"), names(source))]
  )
}

# The indices of the groups that store a fit.
find_stored_fits <- function(fits) {
  indices <- which(lengths(fits$outcomes) > 0L)
  indices[lengths(get_fields(fits$outcomes[indices], "fit")) > 0L]
}

# A value by group: `shared` for those from the shared moments, and get(fit) for
# those that store a fit.
collect_by_group <- function(fits, shared, get) {
  indices <- find_stored_fits(fits)
  shared[indices] <- vapply(
    fits$outcomes[indices],
    \(x) as.double(get(x$fit)),
    1
  )
  `names<-`(shared, fits$labels)
}

count_group_df <- function(fits) {
  collect_by_group(
    fits,
    fits$statistics[, "cases"] - fits$statistics[, "rank"],
    df.residual
  )
}

# The fit of the group at `index`. `rows` is restore_group_rows(), if known.
get_group_fit <- function(fits, index, rows = restore_group_rows(fits)) {
  outcome <- fits$outcomes[[index]]
  if (!is.null(outcome$message)) {
    fail(
      "no_fit",
      gettextf("The group %s has no fit.", quote_text(fits$labels[index])),
      outcome$message
    )
  }
  if (!is.null(outcome)) {
    return(outcome$fit)
  }
  live <- get_live_state(fits$shared)
  if (is.null(fits$shared$rows)) {
    if (is.null(live$fit_group)) {
      fail(
        "no_rows_kept",
        gettext(
          "A group's whole fit needs the data, which was not saved."
        ),
        gettext("Call `regress_groups()` again.")
      )
    }
    return(live$fit_group(fits$codes[index]))
  }
  own <- which(rows$codes == index)
  table <- take_group_rows(rows$table, own)
  # The data's other columns are for update(). A data.table may have been
  # sorted.
  if (!is.null(live$data) && !inherits(live$data, "data.table")) {
    others <- take_group_rows(live$data, rows$indices[own])
    table <- `[<-`(others, names(table), value = table)
  }
  suppressWarnings(
    fit_group(rows$model, table, own),
    "leastsq_warning_no_residual_df"
  )
}
