# Absorbed fixed effects. The schema has `absorbed`: the fields of add_absorb(),
# with its `variables` trained. `model_data` and designs have `effects`:
#
# * `codes`: by effect, the level of each row of the columns, or NA;
# * `level_counts`, and `levels`: by effect, a list of its variables' values;
# * `component_counts`: for each pair of effects, the connected components of
#   their graph; and `df`, the rank of all the dummies;
# * from absorb_design(), the arrays of src/core/data/effects.h.

# Moves the variables of `absorb`, which were trained last, out of the model's.
separate_effect_variables <- function(schema, absorb) {
  count <- length(schema$variables) - length(absorb$variables)
  absorb$variables <- schema$variables[-seq_len(count)]
  for (variable in absorb$variables) {
    check_argument(
      variable$width == 1L,
      variable$name,
      "absorb",
      gettext("a formula whose variables have one column each")
    )
  }
  schema$variables <- schema$variables[seq_len(count)]
  schema$absorbed <- absorb
  schema
}

# The indices of the term columns that identify the effects.
find_effect_columns <- function(schema) {
  if (!is.null(schema$absorbed)) {
    pull_field(schema$absorbed$variables, "column_indices")
  }
}

# The values of each variable of the effects.
get_effect_values <- function(schema, columns) {
  lapply(schema$absorbed$variables, function(variable) {
    values <- columns[variable$column_indices]
    if (is.null(variable$exponents)) {
      values[[1L]]
    } else {
      Reduce(`*`, Map(`^`, values, variable$exponents))
    }
  })
}

# The rank of the dummies of the effects at `indices`. The levels of two effects
# have one linear dependence per connected component. With more effects, those
# of a maximum spanning tree are counted, which may leave some uncounted.
count_effect_df <- function(effects, indices) {
  df <- sum(as.double(effects$level_counts[indices]))
  tree <- utils::head(indices, 1L)
  while (length(others <- setdiff(indices, tree)) > 0L) {
    counts <- effects$component_counts[others, tree, drop = FALSE]
    df <- df - max(counts)
    tree <- c(tree, others[arrayInd(which.max(counts), dim(counts))[1L]])
  }
  df
}

# The `design` with the coefficients of its own columns on its effects, so that
# C++ reads those columns residualized. NULL if a value is not finite. `precise`
# requests double-double, whose cost is negligible for a small design.
absorb_design <- function(design, precise = design$rows <= 1e4) {
  design$effects[c("coefficients", "leverage")] <- NULL
  result <- cpp_absorb_effects(
    design,
    precise,
    get_workers(gettext("Absorbing"))
  )
  if (is.null(result)) {
    return(NULL)
  }
  if (!result$is_converged) {
    fail(
      "not_converged",
      gettext("The estimation of the effects in `absorb` did not converge."),
      gettext(
        "Their levels are linked by very few rows or very small weights."
      ),
      gettext("Absorb fewer effects, or use `subset` to fit a connected part.")
    )
  }
  design$effects[names(result)] <- result
  design
}

# cpp_estimate() for any design. If that has effects they are solved first, and
# the result has them as `effects`.
estimate_design <- function(design, names = NULL, shared_columns = NULL) {
  estimate <- function(design) {
    if (!is.null(design)) {
      cpp_estimate(design, names, shared_columns, TRUE, get_workers())
    }
  }
  if (is.null(design$effects)) {
    return(estimate(design))
  }
  design <- absorb_design(design)
  result <- estimate(design)
  if (
    !is.null(result) &&
      is.null(design$effects$corrections) &&
      cpp_needs_precise_effects(result$report)
  ) {
    design <- absorb_design(design, precise = TRUE)
    result <- estimate(design)
  }
  if (!is.null(result)) c(result, list(effects = design$effects))
}

# A factor's labels, or any other values as they are.
as_level_labels <- function(x) {
  if (is.factor(x)) attr(x, "levels")[.subset(x, seq_along(x))] else x
}

# For each row of a list of `values`, the first row of `levels` that equals it.
match_levels <- function(values, levels) {
  as_keys <- function(x) as.vector(unclass(as_level_labels(x)))
  for (k in seq_along(levels)) {
    known <- as_keys(levels[[k]])
    codes <- list(match(as_keys(values[[k]]), known), match(known, known))
    if (k > 1L) {
      pairs <- Map(\(a, b) a * (length(known) + 1) + b, combined, codes)
      codes <- lapply(pairs, match, pairs[[2L]])
    }
    combined <- codes
  }
  combined[[1L]]
}

# The schema in which the factors at the term columns `indices` take any label.
accept_new_labels <- function(schema, indices) {
  for (index in intersect(indices, schema$inputs)) {
    if (is.factor(schema$term_columns[[index]]$prototype)) {
      schema$term_columns[[index]]$prototype <- character()
    }
  }
  schema
}

# Whether the model has an intercept, of its own or among the absorbed effects.
includes_intercept <- function(schema) {
  schema$intercept || !is.null(schema$absorbed)
}
