#' Cross-validation and test sets
#'
#' Estimates how well a model predicts rows that were not used to fit it. The
#' rows are split into folds, and each fold is predicted by a fit to the other
#' folds. With `newdata`, the fit predicts a test set instead. A list of fits is
#' compared on the same folds.
#'
#' [set.seed()] determines random folds, for any number of threads. Errors are
#' on the scale of the response in the formula, such as `log(y)`. Weights,
#' offsets, restrictions and absorbed effects apply in every fold. A fit with
#' instruments or from [correct_autocorrelation()] gives an error. A fit with
#' `frequency` needs `group`, or a vector with the fold of each row. The reason
#' is that all cases of a row must be in the same fold.
#'
#' @section What each fold repeats:
#' Spline knots, centers and other parameters of terms come from the training
#' rows. A fit from [stepwise()] or [best_model()] is selected again, by the
#' same rule, from the training rows. So the result describes the whole
#' procedure, and not only the terms that it chose. A fit that was saved or
#' updated after its selection gives an error. A term with such parameters also
#' gives an error if it is in the response, in `absorb`, or inside a lag, as in
#' `lag(scale(x))`. A fit from [correct_variance()] needs a test set, since all
#' rows determine its weights.
#'
#' @section Levels that the training rows lack:
#' A row cannot be predicted if the training rows lack its level of a factor or
#' of an absorbed effect, or cannot estimate its prediction for another reason.
#' It is left out of the measures, for all the fits that are compared. The
#' result gives the number of such rows, and names the factors. In `newdata`, a
#' new level of a factor is an error, as in [predict()][predict.leastsq].
#'
#' @section Time:
#' For a fit with `time`, the training rows are always earlier than the test
#' rows. The periods are split into `folds + 1` consecutive blocks, and each
#' block after the first is predicted from all earlier blocks. `"loo"` predicts
#' each period in the later half from all earlier periods. Lags have their
#' observed values, so these are one-step-ahead forecasts. With `lead()`,
#' training ends that many periods earlier. A test set must be later than the
#' fitted rows.
#'
#' @section Limits:
#' Most fits need two passes over the rows for any number of folds. A new fit
#' for each fold is needed with selection, restrictions, absorbed effects,
#' nearly dependent columns, or terms with parameters, such as splines. The
#' limit is 10,000 such fits. For n rows and k coefficients, the number of fits
#' times n (k + 10)^2 must be at most 1e13.
#'
#' @param fit A fit from [regress()], or a list of fits to the same response and
#'   rows, with optional names. Without `newdata`, the data must be in memory.
#' @param folds An integer, 2 or more: the number of random folds. Or `"loo"`,
#'   to leave out one row or group at a time. Or a vector with each row's fold.
#' @param group A one-sided formula such as `~ id`, or a vector with a value per
#'   row. The rows of a group are in the same fold. With the default, `NULL`,
#'   the groups are the clusters of a fit with one-way clustered standard
#'   errors. This default does not apply if `folds` is a vector, if the fit has
#'   `time`, or if an absorbed effect is nested in the clusters.
#' @param newdata A data frame: a test set with the response and the predictors,
#'   and with any columns of `weights` and `frequency`.
#' @param x,object A result of `cross_validate()`.
#' @param digits An integer: the significant digits to print.
#' @param ... Not used.
#' @return A list of class `leastsq_validation`. These have a number per fit:
#'
#'   * `mse`, `rmse`: the mean squared error, weighted by any weights, and its
#'     square root.
#'   * `r_squared`: 1 minus `mse` divided by the mean squared deviation of the
#'     predicted rows' response from its mean. It can be negative.
#'   * `std_error`: the standard error of `mse`, from its variation among the
#'     folds, or among the rows of a test set. It is approximate, since the
#'     folds share training rows.
#'   * `difference`, `difference_std_error`: `mse` minus the smallest `mse`, and
#'     the standard error of that paired difference.
#'
#'   The data frame `by_fold` has the `model`, `fold`, number of cases `n`,
#'   `mse` and `rmse`. `folds` has each row's fold. `errors` has each row's
#'   response minus its prediction, in a column per fit if there are several.
#'   `n` cases were predicted, and `omitted_count` rows could not be. `tidy()`
#'   gives a row per fit. `summary()` returns `object`, which prints these
#'   measures.
#' @seealso [best_model()] chooses a model's size by cross-validation.
#' @concept k-fold cross-validation
#' @concept leave-one-out
#' @concept holdout
#' @concept out-of-sample error
#' @concept cross validation
#' @concept LOOCV
#' @concept training and test set
#' @concept validation set
#' @concept overfitting
#' @concept prediction error
#' @concept RMSE
#' @concept MSPE
#' @examples
#' set.seed(1)
#' line <- regress(mpg ~ hp, mtcars)
#' curve <- regress(mpg ~ poly(hp, 2), mtcars)
#' cross_validate(line, folds = "loo")
#' cross_validate(list(line = line, curve = curve))
#'
#' # The selection is repeated in each fold
#' cross_validate(stepwise(regress(mpg ~ ., mtcars)))
#'
#' # New chicks, and a test set
#' cross_validate(regress(weight ~ Time, ChickWeight), group = ~Chick)
#' cross_validate(regress(mpg ~ wt, mtcars[1:22, ]), newdata = mtcars[23:32, ])
#' @export
cross_validate <- function(fit, folds = 10, group = NULL, newdata = NULL) {
  fits <- read_validated_fits(fit, substitute(fit))
  group <- get_supplied_value(group, "group", "~ id")
  if (!is.null(newdata)) {
    expected <- gettext("NULL when `folds` or `group` is given")
    is_valid <- missing(folds) && is.null(group)
    check_argument(is_valid, newdata, "newdata", expected)
    tests <- lapply(fits, compute_test_errors, newdata)
    check_same_rows(lapply(tests, `[`, c("response", "weights")))
    count <- length(tests[[1L]]$response)
    plan <- list(codes = seq_len(count), fold_count = count, kind = "test")
    return(new_validation(fits, get_fields(tests, "errors"), tests[[1L]], plan))
  }
  check_argument(
    !is.list(folds),
    folds,
    "folds",
    gettext("a count or a fold for each row"),
    gettext("Give several fits as `list(a, b)`, and a test set as `newdata`.")
  )
  rows <- lapply(fits, get_validated_rows)
  check_same_rows(rows)
  group <- choose_fold_groups(fits, folds, group)
  plan <- new_fold_plan(fits[[1L]], folds, group)
  new_validation(
    fits,
    lapply(fits, compute_fold_errors, plan),
    rows[[1L]],
    plan
  )
}

# A named list of fits. `expr` is the argument as written.
read_validated_fits <- function(fits, expr) {
  if (!is.list(fits) || is.object(fits) || length(fits) == 0L) {
    fits <- list(fits)
    expr <- call("list", expr)
  }
  names <- paste0("model_", seq_along(fits))
  if (get_call_name(expr) == "list" && length(expr) == length(fits) + 1L) {
    is_symbol <- vapply(as.list(expr)[-1L], is.symbol, NA)
    names[is_symbol] <- as.character(as.list(expr)[-1L][is_symbol])
  }
  is_named <- !names(fits) %in% c("", NA)
  names[which(is_named)] <- names(fits)[is_named]
  fits <- setNames(lapply(fits, migrate_fit), make.unique(names))
  for (fit in fits) {
    purpose <- gettext("Cross-validation")
    require_capability(fit, direct_ols, purpose)
  }
  fits
}

# What the compared fits must share.
get_validated_rows <- function(fit) {
  require_capability(fit, "rows", gettext("Cross-validation"))
  if (!is.null(fit$variance_model)) {
    fail(
      "not_retrainable",
      gettext("The weights of `correct_variance()` depend on the test rows."),
      gettext(
        "Use the fit without these weights, or give a test set as `newdata`."
      )
    )
  }
  list(
    response = get_response(fit, fit$model_data),
    weights = multiply_weights(fit$weights, fit$frequency),
    frequency = if (!is.null(fit$frequency)) as.double(fit$frequency),
    period = fit$time_index$period
  )
}

check_same_rows <- function(rows) {
  if (!all(vapply(rows[-1L], identical, NA, rows[[1L]]))) {
    fail(
      "different_rows",
      gettext("The fits differ in their response, rows, weights or `time`."),
      gettext("Fit all models to the rows that are complete for every model.")
    )
  }
}

# `errors` is a list with a vector per fit, and `rows` is as from
# get_validated_rows().
new_validation <- function(fits, errors, rows, plan) {
  omitted <- integer()
  if (anyNA(errors, recursive = TRUE)) {
    is_missing <- Reduce(`|`, lapply(errors, is.na))
    errors <- lapply(errors, replace, is_missing, NA)
    is_tested <- plan$codes %in%
      list_test_folds(plan) &
      (rows$weights %||% 1) > 0
    omitted <- which(is_missing & is_tested)
  }
  sums <- lapply(errors, function(x) {
    cpp_sum_fold_errors(
      x,
      rows$response,
      rows$weights,
      rows$frequency,
      plan$codes,
      plan$fold_count
    )
  })
  factors <- find_lacking_factors(fits, plan, omitted)
  folds <- which(sums[[1L]]$weights > 0)
  if (length(folds) == 0L) {
    fail(
      "no_predictions",
      gettext("No row can be predicted from its training rows."),
      describe_lacking_factors(factors),
      gettext("Use a smaller model, or other test rows.")
    )
  }
  weights <- sums[[1L]]$weights[folds]
  cases <- sums[[1L]]$cases[folds]
  fold_mse <- lapply(sums, \(x) x$squares[folds] / weights)
  mse <- vapply(fold_mse, weighted.mean, 0, weights)
  best <- which.min(mse)
  # Each case of a test set is a unit, and otherwise each fold.
  unit_count <- if (plan$kind == "test") sum(cases) else length(folds)
  compute_std_error <- function(x) {
    variance <- weighted.mean((x - weighted.mean(x, weights))^2, weights)
    if (unit_count > 1) sqrt(variance / (unit_count - 1)) else NA_real_
  }
  variance <- sums[[1L]]$total_square / sum(weights)
  differences <- lapply(fold_mse, `-`, fold_mse[[best]])
  measures <- list(
    mse = mse,
    rmse = sqrt(mse),
    r_squared = 1 - mse / if (variance > 0) variance else NA,
    std_error = vapply(fold_mse, compute_std_error, 0),
    difference = mse - mse[best],
    difference_std_error = vapply(differences, compute_std_error, 0)
  )
  if (plan$kind == "test") {
    plan$codes[] <- folds <- 1L
    cases <- sum(cases)
    fold_mse <- mse
  }
  fold_mse <- unlist(fold_mse, use.names = FALSE)
  is_single <- length(errors) == 1L
  details <- list(
    by_fold = new_table(list(
      model = rep(names(errors), each = length(folds)),
      fold = rep(folds, length(errors)),
      n = rep(cases, length(errors)),
      mse = fold_mse,
      rmse = sqrt(fold_mse)
    )),
    folds = plan$codes,
    errors = if (is_single) errors[[1L]] else do.call(cbind, errors),
    n = sum(cases),
    omitted_count = length(omitted),
    lacking_factors = factors,
    kind = plan$kind,
    models = names(errors),
    formulas = vapply(fits, format_formula, ""),
    is_selected = !all(vapply(fits, has_capability, NA, "unselected"))
  )
  measures <- if (is_single) lapply(measures, unname) else measures
  `class<-`(c(measures, details), "leastsq_validation")
}

# The names of the factors and effects with a level that is in an `omitted` row,
# and not in the training folds of that row.
find_lacking_factors <- function(fits, plan, omitted) {
  if (length(omitted) == 0L || plan$kind == "test") {
    return(character())
  }
  find_names <- function(fit) {
    model_data <- get_model_data(fit)
    rows <- find_counted_rows(fit)
    is_lacking <- function(variable) {
      values <- as.vector(get_variable_value(variable, model_data))
      levels <- match(values, unique(values[rows]))
      folds <- split(plan$codes[rows], levels[rows])
      first <- vapply(folds, min, 0L)[levels[omitted]]
      last <- vapply(folds, max, 0L)[levels[omitted]]
      any(first == plan$codes[omitted] & (plan$kind == "time" | first == last))
    }
    factors <- Filter(\(x) x$categorical, fit$schema$variables[-1L])
    pull_field(
      Filter(is_lacking, c(factors, fit$schema$absorbed$variables)),
      "name"
    )
  }
  names <- lapply(lapply(fits, get_candidate_fit), find_names)
  as.character(unique(unlist(names)))
}
