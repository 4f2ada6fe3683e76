#' Test for heteroskedasticity (unequal variance)
#'
#' Tests the null hypothesis that the errors have equal variance
#' (homoskedasticity).
#'
#' * `"breusch-pagan"` regresses the squared residuals on the predictors, or on
#'   `by`. The studentized (Koenker) statistic is n times that R-squared, as in
#'   [check_conditions()]. For the classical statistic (Cook-Weisberg), the
#'   squared residuals are first divided by their mean. The statistic is then
#'   half of the regression sum of squares. It assumes normal errors.
#' * `"white"` also uses the squares and products of those columns. Columns that
#'   repeat others, such as the square of a dummy, are left out.
#' * `"goldfeld-quandt"` sorts the cases by `by`, fits the model to each half,
#'   and divides the second error variance by the first. It needs normal errors.
#' * `"brown-forsythe"` (the modified Levene test) compares groups by the mean
#'   absolute deviation of their residuals from the group's median. For two
#'   groups, it is a t test of the second mean minus the first mean. For more
#'   groups, it is an F test.
#'
#' With `weights`, the residuals are multiplied by the square roots of the
#' weights. The test then checks whether the weights have made the variance
#' equal. All four tests assume independent errors, so a fit with clusters or
#' [hac()] gives an error. With few rows per coefficient, the Breusch-Pagan and
#' White tests reject too often, so they give a warning.
#'
#' @param fit A fit from [regress()] that keeps its rows.
#' @param method A string: one of the four tests above.
#' @param by A one-sided formula, or a vector with a value per row: what the
#'   variance may depend on. It may use any column of the data.
#'   * For Breusch-Pagan and White, any terms, as in `~ x + z`. The default is
#'     the model's predictors. `by = fitted(fit)` uses only the fitted values.
#'   * For Goldfeld-Quandt and Brown-Forsythe, one variable. A factor or a
#'     condition, such as `~ x > 70`, gives the groups. Brown-Forsythe splits
#'     numbers at their median. The default is the fitted values. If the model
#'     has only factors, Brown-Forsythe uses each combination of their levels as
#'     a group.
#' @param studentize A flag, for Breusch-Pagan and White: use the studentized
#'   statistic?
#' @param omit A number, for Goldfeld-Quandt: the number of central cases to
#'   omit. A number below 1 is a proportion of the cases.
#' @param alternative A string, for two groups: the second group's variance is
#'   `"greater"` or `"less"` than the first's, or `"two.sided"`. The default is
#'   `"greater"` for Goldfeld-Quandt and `"two.sided"` for Brown-Forsythe.
#' @param alpha A number between 0 and 1, the significance level.
#' @return An `htest`, as from [test_hypothesis()]. A test of groups also has a
#'   `table` with a row per group.
#' @seealso [check_conditions()], [estimate_box_cox()]; `vcov` and `weights` in
#'   [regress()] for remedies.
#' @concept heteroscedasticity
#' @concept homoskedasticity
#' @concept constant variance
#' @concept Levene test
#' @concept bptest
#' @concept homoscedasticity
#' @concept Breusch-Pagan
#' @concept White test
#' @concept Goldfeld-Quandt
#' @concept Brown-Forsythe
#' @examples
#' fit <- regress(dist ~ speed, cars)
#' test_variance(fit)
#' test_variance(fit, studentize = FALSE)
#' test_variance(fit, "white")
#' test_variance(fit, "goldfeld-quandt", by = ~speed, omit = 10)
#' test_variance(fit, "brown-forsythe", by = ~ speed > 15)
#' @export
test_variance <- function(
  fit,
  method = c("breusch-pagan", "white", "goldfeld-quandt", "brown-forsythe"),
  by = NULL,
  studentize = TRUE,
  omit = 0,
  alternative = NULL,
  alpha = 0.05
) {
  fit <- check_fit(fit)
  method <- check_choice(method, "method", eval(formals()$method))
  name <- if (!is.null(get_supplied_value(by, "by", "~ x"))) {
    label <- if (inherits(by, "formula")) by[[length(by)]] else substitute(by)
    if (is.language(label)) deparse1(label) else "by"
  }
  check_flag(studentize, "studentize")
  is_valid <- is_number(omit) && omit >= 0 && (omit < 1 || omit == trunc(omit))
  check_argument(is_valid, omit, "omit", gettext("a count or a proportion"))
  check_probability(alpha, "alpha")
  is_regression <- method %in% c("breusch-pagan", "white")
  is_unused <- c(
    studentize = !studentize && !is_regression,
    omit = omit > 0 && method != "goldfeld-quandt",
    alternative = !is.null(alternative) && is_regression
  )
  for (argument in names(which(is_unused))) {
    template <- gettext("`%s` does not apply to the method %s. Leave it out.")
    fail("argument", sprintf(template, argument, quote_text(method)))
  }
  require_capability(fit, c("rows", "ols"), gettext("A test of equal variance"))
  require_error_model(fit)
  if (is_regression) {
    return(test_variance_regression(fit, method, by, name, studentize, alpha))
  }
  sides <- c("two.sided", "greater", "less")
  default <- sides[1L + (method == "goldfeld-quandt")]
  alternative <- check_choice(alternative %||% default, "alternative", sides)
  key <- if (!is.null(by)) read_variance_key(fit, by, name)
  if (is.factor(key)) {
    levels(key) <- label_regimes(levels(key), if (is.language(label)) label)
  }
  if (method == "goldfeld-quandt") {
    test_goldfeld_quandt(fit, key, name, omit, alternative, alpha)
  } else {
    test_brown_forsythe(fit, key, name, alternative, alpha)
  }
}

# `by` on the fitted rows: numbers, or a factor of groups.
read_variance_key <- function(fit, by, name) {
  key <- if (is.atomic(by)) {
    take_fitted_rows(clean_column(by), fit)
  } else {
    evaluate_by(fit, by)
  }
  if (is.logical(key) || !is_numbers(key)) {
    return(as_group_factor(key, name, fit))
  }
  counted <- find_counted_rows(fit)
  check_argument(
    length(key) == length(fit$residuals) && all(is.finite(key[counted])),
    key,
    "by",
    gettext("one finite value for each row of the data")
  )
  replace(numeric(length(key)), counted, as.double(key)[counted])
}

test_variance_regression <- function(fit, method, by, name, studentize, alpha) {
  model_data <- get_model_data(fit)
  design <- build_variance_design(fit, model_data, by, name)
  if (method == "white") {
    design <- add_column_products(design)
  }
  result <- regress_squared_residuals(fit, model_data, design)
  require_testable(
    result$df < count_cases(fit) - 1,
    gettext("The regression of the squared residuals has too few rows."),
    gettext("Use fewer terms, as in `by = fitted(fit)`.")
  )
  statistic <- if (studentize) result$studentized else result$classical
  titles <- c(
    gettext("Breusch-Pagan test"),
    gettext("Breusch-Pagan test, studentized"),
    gettext("White test, not studentized"),
    gettext("White test")
  )
  test <- new_test(
    titles[1L + studentize + 2L * (method == "white")],
    NULL,
    statistic = c("Chi-squared" = statistic),
    parameter = c(df = result$df),
    p.value = test_chi_squared(statistic, result$df)$p_value,
    critical_value = qchisq(alpha, result$df, lower.tail = FALSE),
    alpha = alpha,
    alternative = "greater",
    null_hypothesis = gettext("the errors have equal variance"),
    alternative_hypothesis = if (is.null(name)) {
      gettext("the variance depends on the predictors")
    } else {
      gettextf("the variance depends on %s", name)
    }
  )
  caveat <- if (!result$is_valid) {
    gettext(
      "With so few rows per coefficient, the test rejects too often. Look at the residuals with plot()." # nolint: line_length_linter.
    )
  }
  if (!result$is_valid) {
    warn("invalid_test", caveat)
  }
  label_test(test, fit, caveat)
}

# The design of the columns on which the variance may depend.
build_variance_design <- function(fit, model_data, by, name) {
  if (is_one_sided_formula(by)) {
    formula <- eval(call("~", formula(new_fit(fit))[[2L]], by[[2L]]))
    environment(formula) <- environment(by)
    fit$schema$offsets <- NULL
    extended <- extend_fit(fit, formula, contrasts = NULL)
    return(build_design(extended$schema, get_model_data(extended), FALSE))
  }
  design <- build_design(fit$schema, model_data, response = FALSE)
  if (is.null(by)) {
    return(design)
  }
  key <- read_variance_key(fit, by, name)
  check_argument(
    !is.factor(key),
    by,
    "by",
    gettext("numbers or a formula"),
    gettext("For groups, write a formula such as `by = ~ g`.")
  )
  build_column_design(list(key), list(1L), design)
}

# `design` with other `terms`, in `columns` that have a value per fitted row.
build_column_design <- function(columns, terms, design) {
  result <- build_matrix_design(columns[[1L]], NULL, NULL, design$cases)
  replace(result, c("variables", "terms"), list(columns, terms))
}

# White's columns: those of `design`, their squares and their products.
add_column_products <- function(design, max_columns = 50L) {
  design$intercept <- FALSE
  x <- cpp_build_model_matrix(design, FALSE, get_workers(gettext("Checking")))
  require_testable(ncol(x) > 0L, gettext("There are no predictors."))
  require_testable(
    ncol(x) <= max_columns,
    gettextf("The White test allows %d columns, not %d.", max_columns, ncol(x)),
    gettext("Use fewer terms, as in `by = fitted(fit)`.")
  )
  # The square of a column far from 0 would be aliased with the column itself.
  columns <- lapply(seq_len(ncol(x)), function(j) {
    column <- x[, j]
    is_remote <- max(column) - min(column) < 1e-4 * abs(column[1L])
    if (is_remote) column - column[1L] else column
  })
  pairs <- which(upper.tri(diag(ncol(x)), diag = TRUE), arr.ind = TRUE)
  products <- unname(split(pairs, row(pairs)))
  build_column_design(columns, c(seq_along(columns), products), design)
}
