# The model that simulate_estimates() draws from: a `fit` that supplies the
# design, a formula's `data`, its `rows` as often as they count, the
# `coefficients` and `sigma`.
build_true_model <- function(
  model,
  coefficients,
  data,
  sigma,
  row_count,
  instruments
) {
  if (inherits(model, "formula")) {
    model <- as_model_formula(model, environment(model))
    environment(model) <- get_formula_environment(environment(model))
    data <- data %||% draw_predictors(model, row_count)
    if (is.data.frame(data) && inherits(instruments, "formula")) {
      for (side in as.list(instruments)[-1L]) {
        drawn <- draw_predictors(
          `[[<-`(model, 3L, side),
          nrow(data),
          names(data)
        )
        data[names(drawn)] <- drawn
      }
    }
    fit <- check_fit(fit_constant_response(model, data, instruments))
    sigma <- sigma %||% 1
  } else {
    expected <- gettext("a formula or a fit from `regress()`")
    check_argument(inherits(model, "leastsq"), model, "model", expected)
    expected <- gettext("NULL when `model` is a fit")
    check_argument(is.null(data), data, "data", expected)
    check_argument(is.null(instruments), instruments, "instruments", expected)
    fit <- check_fit(model, "model")
    coefficients <- coefficients %||% fit$estimates
    sigma <- sigma %||% fit$statistics$sigma
  }
  get_model_data(fit, gettext("A simulation"))
  require_capability(
    fit,
    c("unabsorbed", "uncorrected"),
    gettext("A simulation")
  )
  if (has_lagged_response(fit)) {
    fail(
      "simulation_fit",
      gettext(
        "A simulation holds the predictors fixed, but a lag of the response changes in each sample." # nolint: line_length_linter.
      ),
      gettext("Give a fit without a lagged response.")
    )
  }
  if (!has_capability(fit, c("unrestricted", "classical"))) {
    fail(
      "simulation_fit",
      gettext(
        "Samples are fitted by least squares, with classical standard errors."
      ),
      gettext("Give a fit without `restrict` and `vcov`."),
      gettext(
        "Set the true values with `coefficients`, and unequal variances with `sigma`." # nolint: line_length_linter.
      )
    )
  }
  if (anyNA(fit$estimates)) {
    fail(
      "not_estimable",
      gettext("Not every coefficient of the true model can be estimated."),
      describe_relations(fit, limit = 2L),
      gettext("Remove the linearly dependent columns.")
    )
  }
  rows <- find_counted_rows(fit)
  if (!has_capability(fit, "unit_frequency")) {
    rows <- rows[repeat_rows(fit$frequency[rows], gettext("A simulation"))]
  }
  list(
    fit = fit,
    data = data,
    rows = rows,
    coefficients = match_coefficients(coefficients, fit$schema$names),
    sigma = sigma
  )
}

find_predictor_names <- function(formula) all.vars(formula[[length(formula)]])

draw_predictors <- function(formula, row_count, known = NULL) {
  is_variable <- function(name) !is_number(get0(name, environment(formula)))
  names <- Filter(is_variable, setdiff(find_predictor_names(formula), known))
  new_table(sapply(names, \(x) rnorm(row_count), simplify = FALSE), row_count)
}

# Only the design of this fit is used.
fit_constant_response <- function(formula, data, instruments) {
  expected <- gettext("a data frame of the predictors")
  columns <- unclass(check_argument(
    is.data.frame(data),
    data,
    "data",
    expected
  ))
  response <- setdiff(all.vars(formula[[2L]]), find_predictor_names(formula))
  columns[response] <- list(rep(0.5, nrow(data)))
  data <- new_table(columns, nrow(data))
  suppressWarnings(
    regress(formula, data, instruments = instruments),
    classes = "leastsq_warning_no_residual_df"
  )
}

# The `supplied` coefficients in the order of their `names`.
match_coefficients <- function(supplied, names) {
  is_named <- !is.null(names(supplied)) && !identical(names(supplied), names)
  if (is_named) {
    aliases <- setdiff(c("", "intercept", "Intercept"), names)
    names(supplied)[names(supplied) %in% aliases] <- "(Intercept)"
  }
  count <- length(names)
  check_argument(
    is.numeric(supplied) &&
      length(supplied) == count &&
      all(is.finite(supplied)) &&
      (!is_named || setequal(names(supplied), names)),
    supplied,
    "coefficients",
    sprintf(
      ngettext(count, "%s number, for %s", "%s numbers, for %s"),
      format_integer(count),
      join_list(mark_code(names))
    ),
    if (is_named) {
      gettext(
        "If they have names, the names must be those of the coefficients."
      )
    }
  )
  setNames(as.double(if (is_named) supplied[names] else supplied), names)
}

# The indices of the model columns that are not in the terms of `omit`.
find_retained_columns <- function(fit, omit) {
  omit <- get_supplied_value(omit, "omit", "~ z")
  kept <- which(
    !fit$assign %in% if (!is.null(omit)) match_omitted_terms(fit, omit)
  )
  if (length(kept) == 0L) {
    fail(
      "argument",
      gettext("No coefficient is left to estimate."),
      gettext("Keep a term or the intercept.")
    )
  }
  kept
}

# The argument `x`, a number or a one-sided formula, on some fitted `rows`.
evaluate_on_sample <- function(x, name, truth, rows, allows_zero = FALSE) {
  value <- if (length(x) == 1L) x
  if (is_one_sided_formula(x)) {
    check_unshifted_argument(x, name, truth$fit)
    data <- truth$data %||% get_fitted_data(truth$fit)
    if (is.null(data)) {
      data <- get_fitted_inputs(truth$fit)
    } else {
      rows <- get_model_data(truth$fit)$data_indices[rows] %||% rows
    }
    value <- evaluate_argument(rlang::as_quosure(x), name, data, environment(x))
    is_column <- length(value) == (nrow(data) %||% NROW(data[[1L]]))
    value <- if (is_column) {
      value[rows]
    } else if (length(value) == 1L) {
      value
    }
  }
  check_argument(
    (is.numeric(value) || is.logical(value)) &&
      all(is.finite(value) & (value > 0 | (allows_zero & value == 0))),
    x,
    name,
    if (allows_zero) {
      gettext("a one-sided formula of weights, 0 or more")
    } else {
      gettext(
        "a positive number, or a one-sided formula that gives one per row"
      )
    }
  )
  rep_len(as.double(value), length(rows))
}
