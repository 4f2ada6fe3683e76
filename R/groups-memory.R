# The groups of a data frame. A source of groups has:
#
# * `keys`, and the `missing_count` of rows that are in no group;
# * `by`: the trained nodes for evaluate_group_keys();
# * `map(indices, visit)`: a list of visit(data, rows) for those groups. `rows`
#   are the group's indices in a data frame;
# * `estimate()`, if it can fit many groups from shared moments. That gives the
#   matrices of cpp_estimate_groups(), the `schema` and `terms`, the `unsolved`
#   groups, and what get_group_fit() needs; or NULL if the model prevents it.
split_memory_rows <- function(table, by, model) {
  if (nrow(table) == 0L) {
    fail_empty_data()
  }
  if (
    inherits(table, "grouped_df") &&
      !all(dplyr::group_vars(table) %in% by$columns)
  ) {
    check_panel_terms(model["terms"], table, !is.null(model$arguments$time))
  }
  nodes <- train_group_keys(by, table)
  groups <- encode_groups(get_fields(nodes, "value"))
  list(
    keys = groups$keys,
    missing_count = groups$missing_count,
    row_names = attr(table, "row.names"),
    by = lapply(nodes, function(node) {
      node$inputs <- names(node$inputs)
      node[c("call", "inputs", "constants", "flags")]
    }),
    map = function(indices, visit) {
      rows <- split_row_indices(groups$codes, indices)
      lapply(rows, function(rows) visit(take_group_rows(table, rows), rows))
    },
    estimate = if (!has_own_index(table)) {
      function() estimate_memory_groups(model, table, groups)
    }
  )
}

# Whether the class of `table` has a time index, which its `[` keeps.
has_own_index <- function(table) inherits(table, "pdata.frame")

# For each of the groups at `indices`, the indices of its rows.
split_row_indices <- function(codes, indices) {
  codes <- match(unclass(codes), indices)
  attributes(codes) <- list(levels = as.character(indices), class = "factor")
  unname(split.default(seq_along(codes), codes))
}

take_group_rows <- function(table, rows) {
  if (has_own_index(table)) {
    return(table[rows, , drop = FALSE])
  }
  columns <- lapply(table, function(x) {
    if (is.atomic(x) && !isS4(x) && length(dim(x)) <= 2L) {
      take_rows(x, rows)
    } else if (is.data.frame(x)) {
      x[rows, , drop = FALSE]
    } else {
      x[rows]
    }
  })
  new_table(columns, row_names = attr(table, "row.names")[rows])
}

# In a wider model, the fixed cost of regress() is a small part of a fit.
max_shared_columns <- 100L

can_share_moments <- function(model) {
  all(
    names(model$arguments) %in% c(row_argument_names, "contrasts", "na.action")
  )
}

# The specification of the pooled model.
new_group_spec <- function(model, table) {
  env <- list2env(as.list(model$values), parent = model$env)
  expressions <- model$arguments[intersect(
    row_argument_names,
    names(model$arguments)
  )]
  new_spec(
    model$formula,
    table,
    lapply(expressions, rlang::new_quosure, env),
    na_action = model$arguments$na.action %||% getOption("na.action"),
    call = quote(regress_groups()),
    contrasts = model$arguments$contrasts
  )
}

# The pooled model's evaluated terms, with the layout and the `values` of the
# row arguments; NULL if a group's own terms could have other values. With
# `scan = FALSE`, numbers are taken to be finite.
evaluate_shared_terms <- function(spec, table, scan = TRUE) {
  context <- list(data = table, env = environment(spec$terms))
  is_row_wise <- function(argument) {
    if (!is.null(argument$value) || is.symbol(argument$expr)) {
      return(TRUE)
    }
    context[c("env", "row_count", "variable")] <- list(
      argument$env,
      nrow(table),
      argument$expr
    )
    node <- train_term(argument$expr, context)
    length(node$flags) == 0L && all(names(node$inputs) %in% names(table))
  }
  values <- lapply(spec$arguments, evaluate_row_argument, table)
  if (
    is.function(spec$na_rule) ||
      !is.logical(values$subset %||% TRUE) ||
      !all(vapply(spec$arguments, is_row_wise, NA))
  ) {
    return(NULL)
  }
  evaluated <- evaluate_in_memory(spec, context, values)
  schema <- evaluated$schema
  if (
    length(evaluated$flags) > 0L ||
      !all(names(schema$inputs) %in% names(table)) ||
      NCOL(evaluated$columns[[1L]]) > 1L ||
      any(lengths(evaluated$warnings) > 0L)
  ) {
    return(NULL)
  }
  evaluated <- select_rows(
    evaluated,
    scan || schema$categorical || length(values) > 0L
  )
  check_rows_left(count_dropped_rows(evaluated), NULL)
  check_text_columns(evaluated, evaluated$level_counts, table)
  check_contrasts(spec$contrasts, schema, names(table))
  evaluated$schema <- build_layout(
    schema,
    spec$terms,
    evaluated$columns,
    evaluated$level_counts,
    spec$contrasts
  )
  evaluated$values <- values
  is_labelled <- !is.null(summarize_labelled_inputs(evaluated, integer()))
  if (!is_labelled && can_share_layout(evaluated$schema)) evaluated
}

# With a full set of contrasts, a group that lacks a level has an aliased
# column, by which it is found.
can_share_layout <- function(schema) {
  is_complete <- function(x) x$width >= length(x$levels) - 1L
  length(schema$names) %in%
    seq_len(max_shared_columns) &&
    all(vapply(schema$variables, is_complete, NA))
}

# Calls a C++ function of the design and the groups' `codes`.
run_group_pass <- function(run, evaluated, codes, group_count) {
  run(
    build_design(evaluated$schema, evaluated),
    take_selected_rows(codes, evaluated),
    group_count,
    evaluated$frequency,
    get_workers()
  )
}

estimate_memory_groups <- function(model, table, groups) {
  spec <- new_group_spec(model, table)
  count <- nrow(groups$keys)
  # Long columns are not scanned first, unless the first rows have missing
  # values.
  names <- intersect(all.vars(spec$terms), names(table))
  is_long <- nrow(table) > 1e5 &&
    !anyNA(take_each(.subset(table, names), 1:10000), TRUE)
  for (scan in unique(c(!is_long, TRUE))) {
    evaluated <- evaluate_shared_terms(spec, table, scan)
    if (is.null(evaluated)) {
      return(NULL)
    }
    result <- run_group_pass(
      cpp_estimate_groups,
      evaluated,
      groups$codes,
      count
    )
    colnames(result$statistics) <- group_statistic_names
    if (!any(result$statistics[, "method"] == 0, na.rm = TRUE)) break
  }
  schema <- result$schema <- evaluated$schema
  result$terms <- build_fit_terms(
    spec$terms,
    schema,
    spec$call,
    list(data = table)
  )
  is_unsolved <- !result$statistics[, "method"] %in% 1:2
  if (length(describe_factors(schema)$levels) > 0L) {
    is_unsolved[which(
      result$statistics[, "rank"] < length(schema$names)
    )] <- TRUE
  }
  response <- .subset2(table, schema$term_columns[[1L]]$inputs[1L])
  if (!is.null(evaluated$subset)) {
    result$excluded <- which(
      cpp_count_codes(groups$codes, count, evaluated$subset) == 0L
    )
    is_unsolved[result$excluded] <- FALSE
  } else if (is.numeric(response) && is.null(dim(response))) {
    is_unsolved[cpp_find_total_groups(response, groups$codes, count)] <- TRUE
  }
  result$unsolved <- which(is_unsolved)
  result$rows <- store_group_rows(evaluated, spec, table, groups$codes)
  result
}

# What restore_group_rows() needs, of the rows that `subset` chooses. As in
# store_rows(), large columns of numbers are shared and have `fingerprints`.
store_group_rows <- function(evaluated, spec, table, codes) {
  columns <- .subset(table, names(evaluated$schema$inputs))
  indices <- evaluated$subset
  values <- lapply(evaluated$values, \(x) rep_len(x, nrow(table)))
  rows <- list(
    parts = c(list(codes), values, columns),
    value_names = names(values),
    indices = indices,
    arguments = list(
      contrasts = spec$contrasts,
      na.action = paste0("na.", spec$na_rule)
    )
  )
  if (!is.null(indices)) {
    rows$parts <- c(take_group_rows(new_table(rows$parts), indices))
    return(rows)
  }
  is_large <- sum(lengths(columns)) >=
    if (inherits(table, "data.table")) 1e6 else 3e4
  rows$is_shared <- is_large &
    vapply(rows$parts, \(x) is_numbers(x) || is.factor(x), NA)
  rows$parts[!rows$is_shared] <- cpp_copy(rows$parts[!rows$is_shared])
  rows$fingerprints <- cpp_compute_fingerprints(
    rows$parts[rows$is_shared],
    get_workers()
  )
  rows
}

# The stored rows of a result: their `table`, group `codes` and `indices` in the
# data, and the `model` for fit_group().
restore_group_rows <- function(fits) {
  rows <- fits$shared$rows
  parts <- rows$parts
  if (any(rows$is_shared)) {
    fingerprints <- cpp_compute_fingerprints(
      parts[rows$is_shared],
      get_workers(gettext("Checking"))
    )
    if (any(fingerprints != rows$fingerprints)) {
      fail(
        "data_changed",
        gettext("The data changed in place after the fit."),
        gettext("A large fit shares its columns with the data. Fit again."),
        gettext(
          "To modify a data.table afterwards, fit to its `data.table::copy()`."
        )
      )
    }
  }
  indices <- rows$indices %||% seq_along(fits$row_names)
  value_indices <- seq_along(rows$value_names) + 1L
  table <- new_table(
    parts[-c(1L, value_indices)],
    row_names = fits$row_names[indices]
  )
  formula <- `attributes<-`(
    fits$shared$terms,
    list(class = "formula", .Environment = environment(fits$shared$terms))
  )
  model <- list(
    formula = formula,
    arguments = Filter(Negate(is.null), rows$arguments),
    env = list2env(list(regress = regress), parent = baseenv())
  )
  for (index in value_indices) {
    model <- set_row_values(model, names(parts)[index], parts[[index]], table)
  }
  codes <- match(unclass(parts[[1L]]), fits$codes)
  list(table = table, codes = codes, indices = indices, model = model)
}
