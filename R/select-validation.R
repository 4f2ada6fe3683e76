# Searches that cross-validation repeats on training rows.

# The `select` of get_search(), for stepwise() with these `arguments`.
make_stepwise_selector <- function(arguments) {
  force(arguments)
  function(fit, rows) do.call(stepwise, c(list(quote(fit)), arguments))
}

# A function that searches a fit for the sizes and ranks that `subsets` lists.
# NULL for a table that does not record its `keep`.
make_subsets_search <- function(subsets) {
  keep <- attr(subsets, "keep")
  listed <- paste(subsets$size, subsets$place)
  nbest <- max(subsets$place)
  max_size <- max(subsets$size)
  if (!is.null(keep)) {
    function(fit) {
      table <- best_subsets(fit, nbest, max_size, keep, press = FALSE)
      table[paste(table$size, table$place) %in% listed, ]
    }
  }
}

# The `select` of get_search(), for best_model() with these `arguments`. Their
# `folds` and `group` may have a value per fitted row.
make_subsets_selector <- function(subsets, arguments) {
  search <- make_subsets_search(subsets)
  force(arguments)
  if (!is.null(search)) {
    function(fit, rows) {
      arguments <- lapply(arguments, \(x) if (length(x) > 1L) x[rows] else x)
      do.call(best_model, c(list(quote(search(fit))), arguments))
    }
  }
}

# The cross-validation of the search for the best model of each size in
# `subsets`, in ascending order of size.
validate_sizes <- function(subsets, plan) {
  fit <- check_fit(get_searched_fit(subsets))
  keep <- attr(subsets, "keep")
  expected <- gettext("a table from this version of `best_subsets()`")
  check_argument(!is.null(keep), subsets, "subsets", expected)
  sizes <- sort(unique(subsets$size))
  compute <- function(split) {
    model <- train_model(fit, split$training)
    training <- estimate_on_rows(model, split$training)
    table <- best_subsets(training, 1L, max(sizes), keep, press = FALSE)
    compute_size <- function(size) {
      terms <- table$terms[[max(which(table$size <= size), 1L)]]
      indices <- which(attr(model$terms, "term.labels") %in% terms)
      compute_split_errors(select_model_terms(model, indices), split)
    }
    vapply(sizes, compute_size, numeric(length(split$test)))
  }
  errors <- refit_folds(
    fit,
    plan,
    list_test_folds(plan),
    compute,
    length(sizes)
  )
  errors <- lapply(seq_along(sizes), \(j) errors[, j])
  names(errors) <- paste0("size_", sizes)
  result <- new_validation(list(fit), errors, get_validated_rows(fit), plan)
  result$is_selected <- TRUE
  result
}
