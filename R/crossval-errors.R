# Each fitted row's error of prediction from the training rows of its fold.

max_refit_count <- 1e4
max_refit_operations <- 1e13

# NA for a row that is not predicted. Each fold is solved from the moments or
# the leverage if that is exact and accurate, and otherwise from its rows.
compute_fold_errors <- function(fit, plan) {
  has_fixed_columns <- has_capability(fit, "unselected") &&
    length(find_trained_variables(fit)) == 0L &&
    count_lead_periods(fit) == 0
  result <- if (has_fixed_columns && plan$kind == "rows") {
    compute_deleted_errors(fit, plan)
  } else if (has_fixed_columns) {
    compute_moment_errors(fit, plan)
  }
  folds <- setdiff(list_test_folds(plan), which(result$is_solved %||% FALSE))
  errors <- result$errors %||% rep(NA_real_, length(plan$codes))
  if (length(folds) > 0L) {
    compute <- function(split) {
      compute_split_errors(train_model(fit, split$training), split)
    }
    refitted <- refit_folds(fit, plan, folds, compute)
    rows <- plan$codes %in% folds
    errors[rows] <- refitted[rows, 1L]
  }
  if (plan$kind == "time") {
    errors[plan$codes == 1L] <- NA
  }
  if (!has_capability(fit, c("unit_frequency", "positive_weights"))) {
    errors[get_row_weights(fit) == 0] <- NA
  }
  errors
}

# e / (1 - h), which loses digits as the leverage h approaches 1.
compute_deleted_errors <- function(fit, plan) {
  complement <- 1 - compute_case_measures(fit, "leverage")$leverage
  rows <- find_counted_rows(fit)
  is_solved <- logical(plan$fold_count)
  is_solved[plan$codes[rows]] <- complement[rows] > 1e-5
  list(errors = unname(fit$residuals) / complement, is_solved = is_solved)
}

# NULL if the moments by fold do not apply, or need over about 500 MB.
compute_moment_errors <- function(fit, plan) {
  size <- plan$fold_count * (length(fit$estimates) + 2)^2
  if (!has_capability(fit, c("ols", "unrestricted")) || size > 1.5e7) {
    return(NULL)
  }
  design <- get_design(fit)
  design["offsets"] <- list(NULL)
  design$response <- if (is.null(design$selection)) {
    fit$residuals
  } else {
    replace(numeric(NROW(design$response)), design$selection, fit$residuals)
  }
  cpp_compute_fold_errors(
    design,
    plan$codes,
    plan$fold_count,
    plan$kind == "time",
    get_workers(gettext("Cross-validating"))
  )
}

# A matrix of errors by fitted row and model. `compute(split)` gives its rows
# for the test rows of each of the `folds`, with `model_count` columns.
refit_folds <- function(fit, plan, folds, compute, model_count = 1L) {
  candidate_fit <- get_candidate_fit(fit)
  rows <- find_counted_rows(fit)
  cost <- length(rows) * (length(candidate_fit$estimates) + 10)^2
  limit <- min(max_refit_count, max_refit_operations / cost) %/% model_count
  if (length(folds) > limit) {
    fail(
      "too_many_folds",
      gettextf(
        "%s folds need a new fit, and the limit for this model is %s.",
        format_integer(length(folds)),
        format_integer(limit)
      ),
      gettext("Use fewer `folds`.")
    )
  }
  gap <- count_lead_periods(candidate_fit)
  errors <- matrix(NA_real_, length(plan$codes), model_count)
  for (index in cli::cli_progress_along(folds, gettext("Cross-validating"))) {
    split <- split_fold_rows(plan, folds[index], rows, gap)
    if (length(split$training) > 0L) {
      errors[split$test, ] <- withCallingHandlers(
        compute(split),
        leastsq_warning_no_residual_df = \(x) invokeRestart("muffleWarning"),
        error = \(error) fail_in_fold(error, folds[index])
      )
    }
  }
  errors
}

fail_in_fold <- function(error, fold) {
  context <- gettextf("This occurred in fold %d of the cross-validation.", fold)
  error$message <- paste(conditionMessage(error), context, sep = "\n")
  stop(error)
}

# The `errors`, `response` and `weights` (NULL if equal) of a test set.
compute_test_errors <- function(fit, newdata) {
  index <- fit$time_index
  if (!is.null(index$period)) {
    periods <- locate_new_rows(index, newdata, "newdata")$period
    if (any(periods <= max(index$period), na.rm = TRUE)) {
      fail(
        "time_order",
        gettext("`newdata` has periods that are not after the fitted ones."),
        gettext("Fit the earlier periods, and test on the later ones.")
      )
    }
  }
  predictions <- predict(fit, newdata, extrapolation = FALSE)
  table <- as_table(newdata)
  columns <- evaluate_new_rows(fit, table, 1L)$columns
  response <- as.double(columns[[fit$schema$variables[[1L]]$column_indices]])
  for (row in utils::head(which(is.infinite(response)), 1L)) {
    fail(
      "not_finite",
      gettextf("The response is infinite in row %d of `newdata`.", row),
      gettext("Correct that value, or set it to `NA` to leave the row out.")
    )
  }
  read_argument <- function(name) {
    expr <- fit$call[[name]]
    expr <- if (get_call_name(expr) == "~") expr[[2L]] else expr
    if (is.null(expr)) {
      return(NULL)
    }
    env <- environment(fit$terms)
    is_in_table <- any(all.vars(expr) %in% names(table)) &&
      !any(all.names(expr) %in% c("$", "[["))
    values <- if (is_in_table) eval(expr, table, env)
    if (
      !is.numeric(values) ||
        length(values) != length(response) ||
        !all(is.finite(values) & values >= 0)
    ) {
      fail(
        "weights",
        gettextf("`newdata` does not give a valid `%s` for every row.", name),
        gettextf("Use a column of both tables, as in `%s = w`.", name)
      )
    }
    as.double(values)
  }
  frequency <- read_argument("frequency")
  weights <- read_argument("weights") %||% predict_weights(fit, newdata)
  list(
    errors = response - unname(predictions),
    response = response,
    weights = multiply_weights(weights, frequency),
    frequency = frequency
  )
}

# The product as doubles, or NULL if both are NULL.
multiply_weights <- function(weights, frequency) {
  if (!is.null(weights %||% frequency)) {
    as.double(weights %||% 1) * as.double(frequency %||% 1)
  }
}
