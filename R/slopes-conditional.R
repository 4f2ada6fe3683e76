#' Simple slopes (conditional effects) at given values of other variables
#'
#' In a model with an interaction (moderation) or a curve, the slope of a
#' variable is not constant. In `y ~ x1 * x2`, the slope of `x1` is
#' `b1 + b3 x2`, and `x2` is the moderator. In `y ~ x + I(x^2)`, the slope of
#' `x` is `b1 + 2 b2 x`. This function gives the simple slope at chosen values,
#' with a standard error from the covariance matrix of the fit.
#'
#' The slope is the derivative of the response, as written in the formula, with
#' respect to the column of the data. It includes the effect of any `log()`,
#' `centered()` or `poly()`. Arithmetic and elementary functions are
#' differentiated exactly, and other functions numerically. Where a numeric term
#' is not differentiable (at a jump or a corner), the slope is `NA`. For a
#' categorical variable, the result is the difference of each level from the
#' first level. The same applies to a numeric variable that is only compared or
#' cut into intervals.
#'
#' Without `at`, default values are used for each variable that the slope
#' depends on. If the variable is categorical or has at most three values, these
#' are all its values. Otherwise they are its mean, and its mean plus and minus
#' one standard deviation, limited to its range. A numeric variable that `at`
#' leaves out is held at its mean. The table shows these values too.
#'
#' @param fit A fit from [regress()].
#' @param variable A string, the name of a column that the model uses.
#' @param at A named list of values in the data's units, of which every
#'   combination is used, or a data frame of combinations.
#' @param level A number between 0 and 1, the confidence level.
#' @return A data frame with the `at` columns, then `estimate`, `std_error`,
#'   `statistic`, `p_value`, `conf_low` and `conf_high`.
#' @seealso [plot.leastsq_conditional_slopes()] for the Johnson-Neyman region.
#' @concept simple slopes
#' @concept moderation
#' @concept moderator
#' @concept conditional effect
#' @concept marginal effect
#' @concept interaction
#' @concept spotlight analysis
#' @examples
#' conditional_slopes(regress(mpg ~ wt * am, mtcars), "wt", at = list(am = 0:1))
#' conditional_slopes(regress(mpg ~ hp + I(hp^2), mtcars), "hp")
#' @export
conditional_slopes <- function(fit, variable, at = NULL, level = 0.95) {
  fit <- check_fit(fit)
  variable <- get_supplied_value(variable, "variable", '"x"')
  expected <- gettext("a column name in quotes")
  check_argument(is_string(variable), variable, "variable", expected)
  check_probability(level, "level")
  check_slope_inputs(fit$schema, variable, at)
  slope <- analyze_slope(fit$schema, variable)
  grid <- build_slope_grid(fit, slope, at)
  build <- if (slope$categorical) build_difference else build_derivative
  form <- build(fit, slope, grid)
  result <- cpp_evaluate_functions(
    get_current_solution(fit),
    form$products,
    form$columns,
    nrow(grid),
    get_workers()
  )
  estimate <- replace(result$estimates + form$offset, result$not_estimable, NA)
  std_error <- replace(result$std_errors, is.na(estimate), NA)
  df <- compute_contrast_df(fit, result$directions)
  margin <- compute_t_quantile((1 + level) / 2, df) * std_error
  columns <- c(
    grid,
    compute_t_tests(estimate, std_error, df),
    list_df_column(fit, df),
    list(conf_low = estimate - margin, conf_high = estimate + margin)
  )
  template <- gettext("%s, with %s%% confidence intervals")
  title <- sprintf(template, form$title, format_level(level))
  unused <- setdiff(names(grid), c(slope$moderators, variable))
  notes <- c(
    if (length(slope$moderators) == 0L) {
      gettext(
        "The variable has no interaction or curve, so the estimate is constant."
      )
    } else {
      gettextf(
        "In this model the estimate does not depend on %s.",
        join_list(unused)
      )
    },
    if (!slope$categorical && all(c(-1, 1) %in% sign(estimate))) {
      gettext("The slope changes sign across these values.")
    },
    form$equation,
    if (length(result$not_estimable) > 0L) {
      note <- gettext("The rows with NA cannot be estimated from the data.")
      c(note, describe_relations(fit, 2L))
    },
    if (sum(is.na(estimate)) > length(result$not_estimable)) {
      gettext(
        "There is no slope where a term is undefined or not differentiable."
      )
    },
    describe_covariance(fit)
  )
  headings <- setNames(nm = names(grid))
  class <- "leastsq_conditional_slopes"
  table <- new_noted_table(columns, class, title, notes, headings = headings)
  # plot() needs the fit, which a saved table must not contain.
  scope <- new.env(FALSE, emptyenv())
  set_live_state(scope, list(fit = fit))
  attr(table, "request") <- c(
    slope[c("variable", "categorical", "moderators")],
    list(
      columns = names(grid),
      level = level,
      title = form$title,
      scope = scope
    )
  )
  table
}

# What the slope of `variable` involves: the model `columns` that vary with it
# and their `monomials`, the term columns that are `varying` in those and in the
# `offsets`, and the inputs that are its `moderators`.
analyze_slope <- function(schema, variable) {
  inputs <- get_fields(schema$term_columns, "inputs")
  readers <- which(vapply(inputs, \(x) variable %in% x, NA))
  categorical <- is_categorical_input(schema, variable)
  varying <- setdiff(readers, if (!categorical) find_factor_columns(schema))
  offsets <- pull_field(schema$variables[schema$offsets], "column_indices")
  offsets <- offsets[offsets %in% readers]
  monomials <- list_monomials(schema)
  factors <- lapply(monomials, get_atom_term_column)
  columns <- which(vapply(factors, \(x) any(x %in% varying), NA))
  find_nonlinear_inputs <- function(index) {
    if (!is.symbol(split_term_column(index, schema)$inner)) inputs[[index]]
  }
  moderators <- lapply(unique(factors[columns]), function(indices) {
    first <- which(indices %in% varying)[1L]
    c(inputs[indices[-first]], find_nonlinear_inputs(indices[first]))
  })
  moderators <- unlist(c(moderators, lapply(offsets, find_nonlinear_inputs)))
  list(
    variable = variable,
    categorical = categorical,
    columns = columns,
    monomials = monomials[columns],
    offsets = offsets,
    varying = intersect(varying, unlist(factors)),
    moderators = setdiff(moderators, if (categorical) variable)
  )
}

# The indices of the term columns that are coded as factors.
find_factor_columns <- function(schema) {
  pull_field(
    Filter(\(x) !is.null(x$levels), schema$variables),
    "column_indices"
  )
}

# Whether an input is categorical, or is only compared or made into factors.
is_categorical_input <- function(schema, name) {
  reads_number <- function(expr) {
    if (!is.call(expr)) {
      return(identical(expr, as.name(name)))
    }
    any(vapply(get_call_parts(expr)[-1L], reads_number, NA)) &&
      !get_term_name(expr, schema$constants) %in% c(comparisons, "%in%")
  }
  prototype <- get_input_prototype(schema, name)
  indices <- pull_field(schema$variables[-1L], "column_indices")
  numeric <- schema$term_columns[setdiff(indices, find_factor_columns(schema))]
  !is_numbers(prototype) ||
    is.logical(prototype) ||
    !any(vapply(get_fields(numeric, "call"), reads_number, NA))
}
