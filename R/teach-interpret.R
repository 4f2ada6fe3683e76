#' Interpret the regression coefficients
#'
#' Explains each coefficient in the units of the data. The sentences describe
#' association, not causation. Whether a predictor (explanatory variable) causes
#' a change in the response (dependent variable) depends on how the data was
#' collected. A fit cannot show that.
#'
#' * A dummy variable is compared with its baseline (reference level).
#' * For a logged predictor or response, the change is an exact percentage. The
#'   average of a logged response is its geometric mean.
#' * The coefficient of a term that is in an interaction applies only where the
#'   other variables of the interaction are 0 or at their baselines. The
#'   sentence states this.
#' * A predictor cannot change while its square is held constant. The
#'   coefficients of a polynomial are therefore described as a slope and a
#'   curvature.
#' * If the intercept describes a case outside the data, the sentence states
#'   that it is an extrapolation.
#'
#' Some coefficients cannot be interpreted separately, and the sentence states
#' this. Examples are those of a spline, and of columns with perfect
#' multicollinearity.
#'
#' @param fit A fit from [regress()].
#' @param units A named character vector: the units of columns of the data, in
#'   the plural. In a named list, a unit may also be a singular and a plural, as
#'   in `list(dist = c("foot", "feet"))`. Without a singular, a value of 1 is
#'   written as "1 in dist (feet)".
#' @param step A named numeric vector: the increase to describe for each
#'   predictor, in its units, or in percent if it is logged. The default is 1.
#' @param digits An integer, the number of significant digits; `NULL` for the
#'   default.
#' @return A character vector of class `leastsq_interpretation`, named by
#'   coefficient.
#' @family teaching tools
#' @concept interpretation of coefficients
#' @concept ceteris paribus
#' @concept elasticity
#' @concept log-log model
#' @concept dummy variable
#' @concept association and causation
#' @examples
#' fit <- regress(dist ~ speed, cars)
#' interpret(fit, units = c(dist = "feet", speed = "mph"), step = c(speed = 5))
#' interpret(regress(log(mpg) ~ log(wt) + factor(cyl), mtcars))
#' interpret(regress(mpg ~ centered(wt) * factor(am), mtcars))
#' @export
interpret <- function(fit, units = NULL, step = NULL, digits = NULL) {
  fit <- migrate_fit(fit)
  words <- describe_model(fit, units, step, resolve_digits(digits))
  columns <- list_column_parts(fit$schema)
  relations <- Filter(\(x) x$exact, cpp_find_relations(get_solution(fit)))
  aliased <- is.na(fit$estimates)
  dependent <- Reduce(\(a, b) a | b$multipliers != 0, relations, aliased)
  explain <- function(j) {
    if (aliased[j] && !has_capability(fit, "unabsorbed")) {
      gettext(
        "This coefficient cannot be estimated: the fixed effects and any other predictors determine its column." # nolint: line_length_linter.
      )
    } else if (aliased[j]) {
      gettext(
        "This coefficient cannot be estimated: the other columns determine its column." # nolint: line_length_linter.
      )
    } else if (dependent[j]) {
      gettext(
        "This coefficient cannot be interpreted separately, because of perfect multicollinearity. Its value depends on which column was left out." # nolint: line_length_linter.
      )
    } else {
      paste(explain_column(fit, j, columns[[j]], words), collapse = " ")
    }
  }
  structure(
    vapply(seq_along(columns), explain, ""),
    names = fit$schema$names,
    notes = c(
      describe_summary_form(fit$row_counts$summary_form),
      if (!has_capability(fit, "unabsorbed")) {
        gettextf(
          "The fixed effects of %s are also held constant. The estimates use only the variation within their levels.", # nolint: line_length_linter.
          join_list(fit$absorbed$labels)
        )
      },
      if (any(dependent)) describe_relations(fit),
      if (!has_capability(fit, "uninstrumented")) {
        c(
          gettext(
            "These are two-stage least squares estimates. They are not the associations in the data. If the instruments are valid, the slope of an endogenous term is its causal effect." # nolint: line_length_linter.
          ),
          describe_instrument_strength(tabulate_first_stages(fit))
        )
      },
      if (!has_capability(fit, "unrestricted")) {
        restrictions <- join_clauses(format_restrictions(fit))
        gettextf("The estimates satisfy these restrictions: %s.", restrictions)
      }
    ),
    class = "leastsq_interpretation"
  )
}

#' @export
print.leastsq_interpretation <- function(x, ...) {
  format_entry <- function(name, text) {
    lines <- wrap_text(text, 0L, get_line_width() - 2L)
    c(format_heading(name), paste0(choose_markup("  ", ""), lines))
  }
  paragraphs <- c(
    Map(format_entry, names(x), unclass(x)),
    lapply(attr(x, "notes"), wrap_text),
    if (length(x) == 0L) gettext("The model has no coefficients.")
  )
  writeLines(utils::head(unlist(lapply(paragraphs, c, "")), -1L))
  invisible(x)
}

# For each model column, its term's `members` and their columns' `indices`.
list_column_parts <- function(schema) {
  count_columns <- function(member) {
    variable <- schema$variables[[abs(member)]]
    if (member < 0L) length(variable$levels) else variable$width
  }
  by_term <- lapply(schema$terms, function(members) {
    widths <- vapply(members, count_columns, 1)
    indices <- asplit(arrayInd(seq_len(prod(widths)), widths), 1L)
    lapply(indices, \(x) list(members = members, indices = c(x)))
  })
  intercept <- list(members = integer(), indices = integer())
  c(if (schema$intercept) list(intercept), unlist(by_term, recursive = FALSE))
}
