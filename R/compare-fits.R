#' Compare several regression models in one table
#'
#' Makes a table of each model's estimates and standard errors, with its
#' covariance type, number of cases, s, R-squared, adjusted R-squared and AIC.
#' AIC is given only for fits that have the same rows, response and weights,
#' because AIC cannot compare other fits. Additional rows give the fixed effects
#' and the estimator, if the models need them. In R Markdown and Quarto, the
#' result is a formatted table.
#'
#' @section Hierarchical regression:
#' With `change = TRUE`, each model is compared with the previous model by an F
#' test. The first model is compared with the model without slopes. The models
#' must be nested, and have the same rows and `vcov`. Each F change uses the
#' mean squared error (MSE) of the larger of its two models, as SPSS does.
#' `anova()` of three or more fits uses the MSE of the largest model for every
#' step, so its earlier tests differ.
#'
#' @param ... Fits from [regress()], or one list of them. Their names are the
#'   column headings.
#' @param change A flag: add the change in R-squared, and its F test?
#' @param stars A flag, or a numeric vector of significance levels: mark each
#'   estimate with one star for each level that is above its p-value. `TRUE`
#'   means `c(0.05, 0.01, 0.001)`.
#' @param omit A character vector or a one-sided formula: terms or coefficients
#'   to leave out of the table. A string that is not such a name is a regular
#'   expression for the coefficients' names.
#' @param digits An integer: print this many decimals. By default, numbers have
#'   four significant digits. The data frame is never rounded.
#' @return A data frame with the columns `term` and `statistic` (`"estimate"`,
#'   `"std_error"`, `"n"`, `"sigma"`, `"r_squared"`, `"adj_r_squared"` or
#'   `"aic"`), and a numeric column per model. `change` adds the rows
#'   `"r_squared_change"`, `"f_change"`, `"df_change"`, `"df_residual"` and
#'   `"p_change"`. Absorbed effects add the row `"within_r_squared"`.
#' @seealso [tabulate_coefficients()] for one model in detail.
#' @concept hierarchical regression
#' @concept regression table
#' @concept R-squared change
#' @concept model comparison
#' @concept significance stars
#' @concept AIC
#' @concept esttab
#' @concept stargazer
#' @examples
#' weight <- regress(mpg ~ wt, mtcars)
#' power <- regress(mpg ~ wt + hp, mtcars)
#' full <- regress(mpg ~ wt + hp + factor(cyl), mtcars)
#' compare_fits(weight, power)
#' compare_fits(weight, power, full, change = TRUE, digits = 3)
#' compare_fits(weight, full, stars = TRUE, omit = "factor(cyl)")
#' @export
compare_fits <- function(
  ...,
  change = FALSE,
  stars = FALSE,
  omit = NULL,
  digits = NULL
) {
  fits <- read_compared_fits(list(...), as.list(substitute(list(...)))[-1L])
  check_flag(change, "change")
  if (!is.null(digits)) {
    digits <- as.integer(min(check_integer(digits, "digits", 0), 22))
  }
  keys <- lapply(fits, \(fit) make.unique(as.character(fit$schema$names)))
  omitted <- match_omitted(get_supplied_value(omit, "omit", "~ x"), fits, keys)
  terms <- setdiff(unlist(keys), unlist(omitted))
  has_aic <- find_comparable_fits(fits)
  has_effects <- !all(vapply(fits, has_capability, NA, "unabsorbed"))
  statistics <- Map(list_fit_statistics, fits, has_aic, has_effects)
  if (change) {
    statistics <- Map(c, statistics, test_changes(unname(fits)))
  }
  build_column <- function(fit, key, statistics) {
    estimates <- rbind(fit$coefficients, fit$std_errors)[, match(terms, key)]
    unname(c(estimates, statistics))
  }
  names <- names(statistics[[1L]])
  labels <- list(
    term = c(rep(terms, each = 2L), rep(NA_character_, length(names))),
    statistic = c(rep(c("estimate", "std_error"), length(terms)), names)
  )
  columns <- c(labels, Map(build_column, fits, keys, statistics))
  levels <- read_star_levels(stars)
  structure(
    new_table(columns, class = "leastsq_comparison"),
    responses = vapply(unname(fits), \(x) x$schema$variables[[1L]]$name, ""),
    details = list_comparison_details(fits, keys, omitted),
    p_values = if (length(levels) > 0L) Map(get_named_p_values, fits, keys),
    star_levels = levels,
    decimals = digits,
    notes = describe_comparison(fits, has_aic, change, levels)
  )
}

# The list of fits, with a unique name for each. `exprs` are the arguments.
read_compared_fits <- function(fits, exprs) {
  get_symbol <- function(expr) if (is.symbol(expr)) as.character(expr) else ""
  names <- vapply(exprs, get_symbol, "")
  if (length(fits) == 1L && is.list(fits[[1L]]) && !is.object(fits[[1L]])) {
    fits <- fits[[1L]]
    names <- character(length(fits))
  }
  named <- which(!names(fits) %in% c("", NA))
  options <- fits[named][!vapply(fits[named], is.list, NA)]
  do.call(check_dots, c(options, list(known = names(formals(compare_fits)))))
  names[named] <- names(fits)[named]
  names[names == ""] <- paste0("model_", which(names == ""))
  fits <- if (length(fits) > 0L) fits else list(NULL)
  fits <- lapply(fits, migrate_fit, "...")
  setNames(fits, make.unique(c("term", "statistic", names))[-(1:2)])
}

# For each element of `omit`, the names of the coefficients that it matches.
match_omitted <- function(omit, fits, keys) {
  if (is.null(omit)) {
    return(list())
  }
  if (is_one_sided_formula(omit)) {
    omit <- attr(expand_formula(omit), "term.labels")
  }
  expected <- gettext("names of terms or coefficients, or a one-sided formula")
  check_argument(is.character(omit) && !anyNA(omit), omit, "omit", expected)
  keys <- unlist(keys, use.names = FALSE)
  label_terms <- function(fit) {
    c("(Intercept)", attr(fit$terms, "term.labels"))[fit$assign + 1L]
  }
  labels <- unlist(lapply(fits, label_terms), use.names = FALSE)
  match_name <- function(name) {
    is_match <- remove_backticks(labels) == remove_backticks(name) |
      remove_backticks(keys) == remove_backticks(name)
    if (!any(is_match)) {
      is_match <- tryCatch(grepl(name, keys), condition = \(error) FALSE)
    }
    if (!any(is_match)) {
      fail(
        "unknown_term",
        gettextf("`omit` has %s, which is not in any model.", mark_code(name)),
        suggest_match(name, unique(labels)),
        gettextf(
          "The terms are %s.",
          join_list(mark_code(unique(labels)), limit = 8L)
        )
      )
    }
    unique(keys[is_match])
  }
  sapply(unique(omit), match_name, simplify = FALSE)
}

list_fit_statistics <- function(fit, has_aic, has_effects) {
  c(
    n = count_cases(fit),
    sigma = sigma(fit),
    r_squared = get_r_squared(fit),
    adj_r_squared = get_adj_r_squared(fit),
    within_r_squared = if (has_effects) fit$statistics$within_r_squared %||% NA,
    aic = if (has_aic) AIC(fit) else NA
  )
}

get_named_p_values <- function(fit, keys) {
  setNames(test_coefficients(fit)$p_value, keys)
}

# For each fit, the test against the fit before it.
test_changes <- function(fits) {
  names <- c("r_squared_change", "f_change", "df_change", "df_residual")
  test_change <- function(index) {
    fit <- fits[[index]]
    values <- if (index == 1L) {
      overall <- lapply(anova_table(fit), `[`, 1L)
      tests <- c(overall$statistic, overall$df, get_overall_df(fit))
      # Absorbed effects are in the model without slopes too.
      total_norm <- fit$absorbed$total_norm %||% fit$statistics$total_norm
      baseline <- 1 - (fit$statistics$total_norm / total_norm)^2
      c(get_r_squared(fit) - baseline, tests, overall$p_value)
    } else {
      # An error names the models by their indices among all the fits.
      pair <- index - 1:0
      compare_nested(fits, pair[order(-pull_field(fits[pair], "df.residual"))])
      table <- anova(fits[[index - 1L]], fit)
      tests <- c(table$F[2L], abs(table$Df[2L]), attr(table, "error_df")[2L])
      change <- if (has_capability(fit, "ols")) {
        attr(table, "r_squared_change")[2L]
      } else {
        get_r_squared(fit) - get_r_squared(fits[[index - 1L]])
      }
      c(change, tests, table$`Pr(>F)`[2L])
    }
    setNames(values, c(names, "p_change"))
  }
  lapply(seq_along(fits), test_change)
}

may_have_aic <- function(fit) {
  has_capability(fit, direct_ols)
}

# Which fits are in the largest set with one sample, if any two share one.
find_comparable_fits <- function(fits) {
  indices <- which(vapply(fits, may_have_aic, NA))
  first <- replace(rep(NA_integer_, length(fits)), indices, indices)
  for (i in indices[-1L]) {
    is_same <- function(j) is.null(find_sample_difference(fits[[j]], fits[[i]]))
    first[i] <- Find(is_same, unique(first[indices[indices < i]])) %||% i
  }
  sizes <- tabulate(first)
  first %in% which.max(sizes) & (max(sizes) > 1L || length(fits) == 1L)
}
