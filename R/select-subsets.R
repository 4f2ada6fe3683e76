max_candidates <- 70L
max_subsets <- 1e11
max_listed <- 1e5

#' Best subsets regression
#'
#' `best_subsets()` finds, for every number of terms, the models with the
#' smallest residual sum of squares. The search is exact, and its run time does
#' not depend on the number of rows. `best_model()` fits one of the models in
#' its table.
#'
#' @section What is selected:
#' The candidates are the terms of `fit`. All columns of a term are added or
#' removed together, such as all dummies of a factor. Every model obeys the
#' hierarchy principle: it contains `x:z` only with `x` and `z`, and `I(x^2)` or
#' `I(centered(x)^2)` only with `x`, if those terms are candidates. The
#' intercept and any offsets are in every model. Every R-squared uses the total
#' sum of squares of `fit`. For `y ~ 0 + g + x`, that sum uses deviations from
#' the mean, even for the models without `g`.
#'
#' All models use the rows and weights of `fit`, even if a candidate that had
#' missing values is left out. The selected model's p-values and intervals are
#' not adjusted for the search, and its summary says so.
#'
#' @section PRESS:
#' PRESS is the sum of the squared errors in predicting each case from the other
#' cases. It is `NA` for a model in which a case has leverage 1. Unlike the
#' other criteria, it needs a pass over the rows for each model. So by default
#' the table has it only for small problems, such as 1,000 rows and 10
#' candidates; `best_model()` and `plot()` compute it when they need it. It
#' ranks only the listed models: increase `nbest` to compare more of them.
#'
#' @section Cross-validation:
#' `best_model(subsets, "cv")` repeats the search on the training rows of each
#' fold, and predicts the fold with the best model of each size. It chooses the
#' size with the smallest mean squared error, and returns the table's best model
#' of that size. The fit's `$validation` has the errors of every size, as from
#' [cross_validate()].
#'
#' @section Limits:
#' The time can double with every few candidates, and is longest when they are
#' strongly correlated or all about equally useful. A long search shows its
#' progress and can be interrupted. It accepts up to 70 candidates in addition
#' to those in `keep`. It accepts more if `max_size` gives at most 100 billion
#' subsets, such as 200 candidates with `max_size = 6`. The candidates may have
#' at most 2,000 columns in total. The table may have at most 100,000 rows.
#'
#' @param fit A fit from [regress()] with all the candidate terms.
#' @param nbest An integer: how many models to list of each size.
#' @param max_size An integer: the maximum number of terms in a model, including
#'   those in `keep`. By default there is no limit.
#' @param keep Terms that every model must contain, as a character vector of
#'   labels or a one-sided formula. Their lower-order terms are also kept.
#' @param press A flag: compute each listed model's PRESS? `NULL` does so if the
#'   fit stores its rows and the problem is small.
#' @param subsets A table from `best_subsets()`, or some of its rows.
#' @param criterion A string: the column by which a listed model is chosen. One
#'   of `"bic"`, `"aic"`, `"cp"`, `"adj_r_squared"` and `"press"`; or `"cv"` to
#'   choose the size by cross-validation. If only `size` is given, the best
#'   model of that size is chosen.
#' @param folds,group The folds for `criterion = "cv"`, as in
#'   [cross_validate()].
#' @param size An integer: choose among the models with this many terms.
#' @return `best_subsets()` gives a data frame with a row per model: its `size`
#'   in terms, its rank within that size (`place`), its `terms` (a list of
#'   labels), `rss`, `r_squared`, `adj_r_squared`, Mallows' `cp` (with the error
#'   variance of `fit`), `sigma`, `aic` and `bic` as from [AIC()] and [BIC()],
#'   and `press`. The printed table marks the terms of each model, and
#'   [plot()][plot.leastsq_subsets] shows its criteria by size. It contains
#'   `fit`, with any rows, for `best_model()`.
#'
#'   `best_model()` gives a fit, as from [regress()].
#' @seealso [stepwise()]
#' @concept all possible regressions
#' @concept all subsets
#' @concept variable selection
#' @concept model selection
#' @concept Mallows' Cp
#' @concept Mallows Cp
#' @concept adjusted R-squared
#' @concept AIC
#' @concept BIC
#' @concept PRESS
#' @concept hierarchy principle
#' @examples
#' fit <- regress(mpg ~ wt + I(wt^2) + hp + qsec + factor(cyl) + am, mtcars)
#' subsets <- best_subsets(fit)
#' subsets
#' best_model(subsets, "cp")
#' best_model(subsets, size = 2)
#' best_model(subsets, "cv", folds = 5)$validation
#'
#' best_subsets(fit, nbest = 1, max_size = 3, keep = "am")
#' @export
best_subsets <- function(
  fit,
  nbest = 2,
  max_size = NULL,
  keep = NULL,
  press = NULL
) {
  fit <- migrate_fit(fit)
  candidates <- build_candidates(unclass(fit), keep)
  count <- length(candidates$labels)
  check_integer(nbest, "nbest")
  if (!is.null(press) && check_flag(press, "press")) {
    require_capability(fit, c("rows", "ols"), "PRESS")
  }
  max_size <- min(check_integer(max_size %||% Inf, "max_size"), count)
  check_search_size(count, length(candidates$kept), nbest, max_size)
  nbest <- min(nbest, max_listed)
  threads <- get_workers(gettext("Searching"))
  models <- cpp_find_best_subsets(candidates, nbest, max_size, threads)
  size <- lengths(models$terms)
  ranks <- seq_along(size) - match(size, size) + 1L
  terms <- lapply(models$terms, \(indices) candidates$labels[indices])
  columns <- list(size = size, place = ranks, terms = terms)
  columns <- c(columns, compute_model_criteria(fit, models))
  columns$press <- if (press %||% is_press_cheap(fit, length(size))) {
    compute_subset_press(fit, models$terms, candidates)
  } else {
    rep(NA_real_, length(size))
  }
  table <- new_table(columns, class = "leastsq_subsets")
  attr(table, "keep") <- candidates$labels[candidates$kept]
  `attr<-`(table, "fit", fit)
}

get_searched_fit <- function(subsets) migrate_fit(attr(subsets, "fit"))

check_search_size <- function(count, kept, nbest, max_size) {
  if (max_size < kept) {
    fail(
      "argument",
      gettextf(
        "`max_size` is %s, but the number of terms in `keep`, with their lower-order terms, is %s.", # nolint: line_length_linter.
        format_integer(max_size),
        format_integer(kept)
      ),
      gettext("Increase `max_size`: it includes the kept terms.")
    )
  }
  free <- count - kept
  by_size <- choose(free, 0:free)
  searched <- by_size[seq_len(max_size - kept + 1)]
  if (free > max_candidates && sum(searched) > max_subsets) {
    fail(
      "too_many_candidates",
      gettextf(
        "An exact search of %s candidates could take too long; the limit is %d.", # nolint: line_length_linter.
        format_integer(free),
        max_candidates
      ),
      gettextf(
        "Set `max_size` to %d or less, or use `stepwise()`.",
        kept + sum(cumsum(by_size) <= max_subsets) - 1L
      )
    )
  }
  if (sum(pmin.int(searched, nbest)) > max_listed) {
    limit <- format_integer(max_listed)
    fail(
      "too_many_models",
      gettextf("The table could have more than %s rows.", limit),
      gettext("Decrease `nbest` or `max_size`.")
    )
  }
}

#' @rdname best_subsets
#' @export
best_model <- function(
  subsets,
  criterion = c("bic", "aic", "cp", "adj_r_squared", "press", "cv"),
  size = NULL,
  folds = 10,
  group = NULL
) {
  check_subsets(subsets, "subsets")
  fit <- get_searched_fit(subsets)
  criterion <- if (missing(criterion) && !is.null(size)) {
    "place"
  } else {
    check_choice(criterion, "criterion", eval(formals()$criterion))
  }
  if (criterion == "cp") {
    check_cp(fit)
  }
  arguments <- list(size = size)
  arguments$criterion <- if (criterion != "place") criterion
  group <- get_supplied_value(group, "group", "~ id")
  validation <- NULL
  if (criterion == "cv") {
    expected <- gettext("NULL when `criterion` is \"cv\"")
    check_argument(is.null(size), size, "size", expected)
    group <- choose_fold_groups(list(fit), folds, group)
    plan <- new_fold_plan(check_fit(fit), folds, group)
    validation <- validate_sizes(subsets, plan)
    size <- sort(unique(subsets$size))[find_best_row(validation$mse, "mse")]
    criterion <- "place"
    arguments$folds <- if (length(folds) > 1L) plan$codes else folds
    arguments$group <- if (!is.null(group)) assign_folds(fit, "loo", group)
  } else if (!missing(folds) || !is.null(group)) {
    expected <- gettext("\"cv\" when `folds` or `group` is given")
    fail_argument(arguments$criterion, "criterion", expected)
  }
  rows <- seq_len(nrow(subsets))
  if (!is.null(size)) {
    sizes <- unique(subsets$size)
    expected <- gettextf("a size in the table (%s)", join_list(sizes, "or"))
    check_argument(is_number(size) && size %in% sizes, size, "size", expected)
    rows <- which(subsets$size == size)
  }
  if (criterion == "press") {
    subsets <- complete_press(subsets)
    check_press(subsets$press[rows])
  }
  best <- rows[find_best_row(subsets[[criterion]][rows], criterion)]
  indices <- which(attr(fit$terms, "term.labels") %in% subsets$terms[[best]])
  select <- make_subsets_selector(subsets, arguments)
  result <- fit_selected_terms(fit, indices, "best_subsets", select)
  result$validation <- validation
  result
}

# The first of those that are equal except for rounding: the smallest model.
find_best_row <- function(values, criterion) {
  loss <- if (endsWith(criterion, "r_squared")) 1 - values else values
  loss[is.na(loss)] <- Inf
  which(loss == min(loss) | loss <= min(loss) + 1e-12 * abs(min(loss)))[1L]
}

# Whether a table, which the user may have subsetted, has the required parts.
is_subsets <- function(x) {
  # A table of version 0.1.0 has no `press`.
  criteria <- setdiff(names(name_criteria()), "press")
  columns <- c("size", "place", "terms", "rss", criteria)
  inherits(x, "leastsq_subsets") &&
    !is.null(attr(x, "fit")) &&
    all(columns %in% names(x)) &&
    nrow(x) > 0L
}

check_subsets <- function(x, name) {
  expected <- gettext(
    "a table from `best_subsets()`, with all its columns and at least one row"
  )
  check_argument(is_subsets(x), x, name, expected)
}

# Data frames lose their attributes to subset() and to x[i, j].
#' @export
`[.leastsq_subsets` <- function(x, ...) {
  result <- NextMethod()
  if (is.data.frame(result)) {
    attr(result, "fit") <- attr(x, "fit")
    attr(result, "keep") <- attr(x, "keep")
  }
  result
}
