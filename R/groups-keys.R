# The keys of groups: the values of `by`, in a table with a row per group.

# The `variables` of `by` by name, their `env`, and the `columns` that they
# read.
parse_by <- function(by, data) {
  if (
    is.null(by) &&
      inherits(data, c("grouped_df", "tbl_lazy", "arrow_dplyr_query"))
  ) {
    by <- dplyr::group_vars(data)
  }
  is_formula <- is_one_sided_formula(by)
  variables <- if (is_formula) {
    list_variables(expand_formula(by))
  } else if (
    is.character(by) && !anyNA(by) && all(nzchar(by)) && anyDuplicated(by) == 0L
  ) {
    lapply(by, as.name)
  }
  check_argument(
    length(variables) > 0L,
    by,
    "by",
    gettext("a one-sided formula or the names of columns"),
    gettext("Write it as in `by = ~ region`.")
  )
  names(variables) <- vapply(variables, deparse_variable, "")
  list(
    variables = variables,
    env = if (is_formula) environment(by) else emptyenv(),
    columns = unique(unlist(lapply(variables, find_free_names)))
  )
}

# The trained nodes of `by` on a data frame, with their `value`.
train_group_keys <- function(by, table) {
  Map(by$variables, names(by$variables), f = function(expr, name) {
    context <- list(
      data = table,
      env = by$env,
      row_count = nrow(table),
      written = by$variables
    )
    context$variable <- context$outermost <- expr
    node <- capture_conditions({
      node <- train_term(expr, context)
      node$value <- clean_input(evaluate_node(node, context))
      node
    })$value
    if (inherits(node, "error") || is.function(node$value)) {
      fail_evaluation(expr, node, table, by$env)
    }
    check_argument(
      has_rows(node$value, nrow(table)) && NCOL(node$value) == 1L,
      node$value,
      name,
      gettext("one group label per row of the data")
    )
    node
  })
}

# The values of the trained `nodes` of `by` on new rows.
evaluate_group_keys <- function(nodes, data) {
  Map(nodes, names(nodes), f = function(node, name) {
    if (has_flag(node, "row_dependent")) {
      fail_row_dependent(name)
    }
    inputs <- lapply(setNames(nm = node$inputs), function(input) {
      clean_input(
        look_up(input, data) %||% fail_missing_column(input, data, "newdata")
      )
    })
    clean_input(evaluate_term(node$call, inputs, node$constants))
  })
}

# The distinct rows of `columns` as `keys`, with the other fields of
# encode_values(). The `codes` may be the column itself, with its attributes.
encode_groups <- function(columns) {
  groups <- encode_combinations(columns, function(x) {
    x <- if (is_integer64(x)) factorize_integer64(x) else encode_text(x)
    encode_values(x, may_share = TRUE)
  })
  groups$keys <- new_table(take_each(columns, groups$rows), length(groups$rows))
  groups
}

# For each row of `columns`, the row of `keys` with its values, or NA.
match_keys <- function(columns, keys) {
  supplied <- known <- 0
  for (name in names(keys)) {
    pair <- list(columns[[name]], keys[[name]])
    if (is_integer64(pair[[2L]]) && is_numbers(pair[[1L]])) {
      pair[[1L]] <- as_exact_integer64(pair[[1L]], name)
    }
    pair <- lapply(
      pair,
      if (all(vapply(pair, is_numbers, NA))) as.double else as.character
    )
    supplied <- supplied * nrow(keys) + match(pair[[1L]], pair[[2L]])
    known <- known * nrow(keys) + match(pair[[2L]], pair[[2L]])
    supplied <- match(supplied, known)
    known <- match(known, known)
  }
  supplied
}

# A distinct string for each row of `keys`.
label_groups <- function(keys) {
  # as.character() is deferred, and so free, but writes 100000L as "1e+05".
  first <- keys[[1L]]
  is_short <- is.object(first) ||
    !is.integer(first) ||
    max(abs(first), 0L) < 1e5
  if (length(keys) == 1L && !is.double(first) && is_short) {
    return(as.character(first))
  }
  format_key <- function(x) {
    if (is.numeric(x) && !is.object(x)) {
      sprintf("%.15g", x + 0)
    } else {
      as.character(x)
    }
  }
  make.unique(do.call(paste, c(unname(lapply(keys, format_key)), sep = ".")))
}

# The nodes of `by`, whose variables must be columns of the `backend`.
get_key_nodes <- function(by, backend) {
  Map(by$variables, names(by$variables), f = function(expr, name) {
    check_argument(
      is.symbol(expr),
      name,
      "by",
      gettext("names of columns for data that is not in memory"),
      gettext("Add the groups as a column, as with `dplyr::mutate()`.")
    )
    if (!name %in% backend$names) {
      fail_missing_column(name, backend$table)
    }
    list(call = expr, inputs = name)
  })
}
