# Which rows of a table a fit uses, for a data frame or for one batch. These
# functions add to the `evaluated` terms of train_schema() or apply_schema().

# Adds what the arguments' `values` say of each row: the `subset` indices, and
# those `undecided`; the `precision`, `frequency` and their product `weights`.
apply_row_arguments <- function(evaluated, values, spec) {
  row_names <- evaluated$row_names
  if (!is.null(values$subset)) {
    evaluated$subset <- find_subset_rows(
      values$subset,
      row_names,
      spec$call$subset
    )
    if (anyNA(values$subset)) {
      is_undecided <- rep_len(is.na(values$subset), length(row_names))
      evaluated$undecided <- which(is_undecided)
    }
  }
  if (!is.null(values$weights) || !is.null(values$frequency)) {
    rows <- get_decided_rows(evaluated)
    precision <- check_weights(values$weights, "weights", rows, row_names)
    frequency <- check_weights(values$frequency, "frequency", rows, row_names)
    evaluated$precision <- precision
    evaluated$frequency <- frequency
    evaluated$weights <- if (is.null(precision) || is.null(frequency)) {
      precision %||% frequency
    } else {
      precision * frequency
    }
    evaluated$has_zero <- cpp_compute_ranges(
      list(evaluated$weights),
      get_workers()
    )[3L] >
      0
  }
  evaluated$na_rule <- spec$na_rule
  if (is.function(spec$na_rule)) apply_na_action(evaluated) else evaluated
}

# Lets the user's function fill rows in, or drop them as `refused`.
apply_na_action <- function(evaluated) {
  rows <- evaluated$subset %||% seq_len(evaluated$row_count)
  supplied <- take_each(evaluated$columns, rows)
  names(supplied) <- make.unique(pull_field(
    evaluated$schema$term_columns,
    "name"
  ))
  result <- evaluated$na_rule(new_table(supplied, length(rows)))
  check_argument(
    is.data.frame(result) && length(result) == length(supplied),
    result,
    "na.action",
    gettext("a function that returns some rows of its data frame")
  )
  kept <- rows[as.integer(rownames(result))]
  replace_rows <- function(old, new) {
    if (is.matrix(old)) {
      old[kept, ] <- new
    } else {
      old[kept] <- new
    }
    old
  }
  evaluated$columns <- unname(Map(replace_rows, evaluated$columns, result))
  evaluated$refused <- setdiff(rows, kept)
  is_padded <- inherits(attr(result, "na.action"), "exclude")
  evaluated$na_rule <- if (is_padded) "exclude" else "omit"
  evaluated
}

# The cause under which rows of weight 0 are dropped. Such a row stays, as in
# lm(), unless the model cannot predict it.
zero_weight_cause <- "(weight 0)"

# Adds the `selection` of rows (NULL for all), the rows `dropped` by cause, lm's
# `na.action`, and the `level_counts` by term column. With `scan = FALSE`,
# numbers are taken to be finite.
select_rows <- function(evaluated, scan = TRUE) {
  absorbs <- !is.null(evaluated$schema$absorbed)
  if (absorbs && !scan) {
    scan <- anyNA(
      evaluated$columns[find_effect_columns(evaluated$schema)],
      TRUE
    )
  }
  dropped <- if (scan) find_missing_rows(evaluated) else list()
  for (i in seq_along(evaluated$warnings)[lengths(evaluated$warnings) > 0L]) {
    if (!anyNA(evaluated$columns[[i]])) warning(evaluated$warnings[[i]])
  }
  missing <- dropped[names(dropped) != zero_weight_cause]
  if (length(missing) > 0L) {
    evidence <- function() name_dropped(missing, evaluated$row_names)
    check_missing_allowed(evaluated$na_rule, evidence())
  }
  if (length(evaluated$refused) > 0L) {
    dropped[["(na.action)"]] <- evaluated$refused
  }
  evaluated <- drop_rows(evaluated, dropped)
  if (absorbs) {
    evaluated <- if (is.null(evaluated$effects)) {
      select_effect_levels(evaluated)
    } else {
      match_batch_effects(evaluated)
    }
    dropped <- evaluated$dropped
    # A singleton with a missing value counts as missing.
    if (
      !scan && length(dropped) > 0L && length(find_missing_rows(evaluated)) > 0L
    ) {
      return(select_rows(evaluated))
    }
  }
  if (evaluated$schema$categorical) {
    evaluated$level_counts <- count_levels(
      evaluated$columns,
      find_used_columns(evaluated$schema),
      get_weighted_rows(evaluated)
    )
    unpredictable <- find_unseen_zero_weight_rows(evaluated)
    if (length(unpredictable) > 0L) {
      dropped[[zero_weight_cause]] <-
        unite_rows(dropped[[zero_weight_cause]], unpredictable)
      evaluated <- drop_rows(evaluated, dropped)
    }
  }
  evaluated
}

# The chosen rows with a missing value, by the column that lacks it.
find_missing_rows <- function(evaluated) {
  schema <- evaluated$schema
  used <- unique.default(c(
    find_used_columns(schema),
    find_effect_columns(schema)
  ))
  weights <- if (!is.null(evaluated$weights)) list(evaluated$weights)
  non_finite <- cpp_find_non_finite_rows(
    c(evaluated$columns[used], weights),
    get_workers()
  )
  dropped <- list()
  dropped[["(subset)"]] <- evaluated$undecided
  for (k in seq_along(non_finite)[lengths(non_finite) > 0L]) {
    rows <- intersect_chosen_rows(non_finite[[k]], evaluated)
    causes <- if (k > length(used)) {
      list("(weights)" = rows)
    } else if (attr(non_finite, "infinite")[k] || !used[k] %in% schema$inputs) {
      explain_non_finite_rows(evaluated, used[k], rows)
    } else {
      `names<-`(list(rows), schema$term_columns[[used[k]]]$name)
    }
    for (name in names(causes)[lengths(causes) > 0L]) {
      dropped[[name]] <- unite_rows(dropped[[name]], causes[[name]])
    }
  }
  dropped
}

unite_rows <- function(x, y) if (is.null(x)) y else sort(union(x, y))

# As in lm(), a row whose `subset` is NA counts as one with missing values.
get_decided_rows <- function(evaluated) {
  if (is.null(evaluated$undecided)) {
    return(evaluated$subset)
  }
  setdiff(evaluated$subset, evaluated$undecided)
}

intersect_chosen_rows <- function(rows, evaluated) {
  if (is.null(evaluated$subset)) {
    return(rows)
  }
  is_chosen <- logical(evaluated$row_count)
  is_chosen[get_decided_rows(evaluated)] <- TRUE
  rows[is_chosen[rows]]
}

# Splits a term column's non-finite `rows` by the input that is missing there. A
# value that is infinite, or that the term made undefined, is an error instead.
explain_non_finite_rows <- function(evaluated, index, rows) {
  term_column <- evaluated$schema$term_columns[[index]]
  inputs <- evaluated$columns[evaluated$schema$inputs[term_column$inputs]]
  is_missing <- lapply(inputs, \(x) find_any_by_row(is.na(take_rows(x, rows))))
  names(is_missing) <- term_column$inputs
  is_computed <- !Reduce(`|`, is_missing, logical(length(rows)))
  if (any(is_computed)) {
    value <- unclass(take_rows(evaluated$columns[[index]], rows))
    # In ifelse(z > 0, log(z), NA), the NA is meant and the warning is harmless.
    is_warned <- !is.null(evaluated$warnings[index][[1L]]) &&
      !mentions_na(term_column$call)
    is_undefined <- is_computed &
      (is_warned | find_any_by_row(is.nan(value) | is.infinite(value)))
    is_ignored <- is_undefined & (evaluated$weights[rows] %||% 1) %in% 0
    if (any(is_undefined & !is_ignored)) {
      undefined <- rows[is_undefined & !is_ignored]
      fail_undefined(describe_undefined(evaluated, index, undefined, inputs))
    }
    is_missing[[term_column$name]] <- is_computed & !is_undefined
    is_missing[[zero_weight_cause]] <- is_ignored
  }
  lapply(is_missing, function(x) rows[x])
}

mentions_na <- function(expr) {
  if (is.function(expr)) {
    return(mentions_na(body(expr)))
  }
  if (is.call(expr)) {
    any(vapply(get_call_parts(expr), mentions_na, NA))
  } else {
    is.atomic(expr) && anyNA(expr)
  }
}

describe_undefined <- function(evaluated, index, rows, inputs) {
  term_column <- evaluated$schema$term_columns[[index]]
  format_first <- function(x) {
    x <- take_rows(x, rows[1L])
    if (is.factor(x)) quote_text(x) else join_items(format(x))
  }
  warning <- evaluated$warnings[index][[1L]]
  values <- paste(term_column$inputs, "=", vapply(inputs, format_first, ""))
  c(
    gettextf(
      "%s is %s in %s.",
      mark_code(term_column$name),
      format_first(evaluated$columns[[index]]),
      name_rows(evaluated$row_names[rows])
    ),
    if (is.call(term_column$call)) {
      gettextf(
        "Row %s has %s.",
        evaluated$row_names[rows[1L]],
        join_list(values)
      )
    },
    if (!is.null(warning)) {
      gettextf("The warning from R is: %s", conditionMessage(warning))
    }
  )
}

drop_rows <- function(evaluated, dropped) {
  evaluated$dropped <- dropped
  evaluated$selection <- evaluated$subset
  if (length(dropped) > 0L) {
    rows <- cpp_drop_rows(
      evaluated$subset,
      evaluated$row_count,
      unlist(dropped, use.names = FALSE)
    )
    evaluated$selection <- rows$kept
    names <- as.character(evaluated$row_names[rows$dropped])
    # As in lm(), a row whose `subset` is NA does not keep its name.
    if (!is.null(evaluated$undecided)) {
      is_undecided <- rows$dropped %in% evaluated$undecided
      names[is_undecided] <- make.unique(rep("NA", sum(is_undecided)))
    }
    evaluated$na.action <- structure(
      rows$indices,
      names = names,
      class = if (evaluated$na_rule == "exclude") "exclude" else "omit"
    )
  }
  evaluated
}

# The selected rows of positive weight, or NULL for all rows.
get_weighted_rows <- function(evaluated) {
  if (!isTRUE(evaluated$has_zero)) {
    return(evaluated$selection)
  }
  rows <- evaluated$selection %||% seq_len(evaluated$row_count)
  rows[evaluated$weights[rows] > 0]
}

find_unseen_zero_weight_rows <- function(evaluated) {
  if (!isTRUE(evaluated$has_zero)) {
    return(NULL)
  }
  rows <- evaluated$selection %||% seq_len(evaluated$row_count)
  rows <- rows[evaluated$weights[rows] == 0]
  counts <- evaluated$level_counts
  is_unseen <- logical(length(rows))
  for (index in which(
    vapply(evaluated$columns, is.factor, NA) & lengths(counts) > 0
  )) {
    codes <- .subset(evaluated$columns[[index]], rows)
    is_unseen <- is_unseen | counts[[index]][codes] == 0L
  }
  rows[is_unseen]
}
