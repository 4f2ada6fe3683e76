#' Stepwise regression, forward selection and backward elimination
#'
#' Adds or removes one term at a time until no step improves the model. Unlike
#' [best_subsets()], it may not find the best model. But it accepts many more
#' candidates: up to 2,000 columns.
#'
#' @details
#' `"forward"` and `"both"` start from the terms in `keep`, and `"backward"`
#' from all the candidates. A term can enter only after its lower-order terms
#' (the hierarchy principle). An interaction or a power can be significant
#' although its lower-order terms are not. Use `"backward"` or `keep` to find
#' such a term.
#'
#' With `criterion = "p"`, each step removes the term with the largest partial F
#' p-value if that p-value is above `remove`. Otherwise it adds the term with
#' the smallest p-value, if that p-value is below `enter`. These tests assume
#' homoskedasticity (equal variances), so a fit with a robust `vcov` needs
#' another criterion. With the other criteria, each step is the one that
#' improves the criterion most. The search never returns to an earlier model, so
#' it always ends.
#'
#' @inheritSection best_subsets What is selected
#' @inheritParams best_subsets
#' @param direction A string: `"both"`, `"forward"` or `"backward"`.
#' @param criterion A string: `"p"`, `"adj_r_squared"`, `"aic"`, `"bic"` or
#'   `"cp"`.
#' @param enter,remove Numbers from 0 to 1: the significance levels for
#'   `criterion = "p"`. With `direction = "both"`, `enter` must not exceed
#'   `remove`. `"forward"` with `enter = 1` adds every term, and so shows all
#'   steps. `"backward"` with `remove = 0` removes every term not in `keep`.
#' @return A fit, as from [regress()], with the data frame `$steps`. That has a
#'   row per `step`: the `action` (`"add"` or `"remove"`), the `term`, its
#'   partial F test (`df`, `statistic`, `p_value`), and the criteria of the
#'   model after the step, as in [best_subsets()].
#' @concept variable selection
#' @concept model selection
#' @concept model building
#' @concept backward selection
#' @concept alpha to enter
#' @concept alpha to remove
#' @concept AIC
#' @concept BIC
#' @examples
#' fit <- regress(mpg ~ ., mtcars)
#' selected <- stepwise(fit)
#' selected$steps
#' summary(selected)
#'
#' stepwise(fit, "backward", "aic", keep = "hp")$steps
#'
#' # The whole forward path
#' stepwise(fit, "forward", enter = 1)$steps
#' @export
stepwise <- function(
  fit,
  direction = c("both", "forward", "backward"),
  criterion = c("p", "adj_r_squared", "aic", "bic", "cp"),
  enter = 0.05,
  remove = 0.10,
  keep = NULL
) {
  fit <- migrate_fit(fit)
  candidates <- build_candidates(unclass(fit), keep)
  criteria <- eval(formals()$criterion)
  direction <- check_choice(direction, "direction", eval(formals()$direction))
  criterion <- check_choice(criterion, "criterion", criteria)
  rule <- list(
    may_add = direction != "backward",
    may_remove = direction != "forward",
    criterion = match(criterion, criteria),
    enter = check_step_level(enter, "enter"),
    remove = check_step_level(remove, "remove"),
    cases = count_cases(fit),
    absorbed_df = get_absorbed_df(fit)
  )
  check_step_rule(fit, rule, criterion)
  path <- cpp_select_stepwise(
    candidates,
    rule,
    get_workers(gettext("Selecting"))
  )
  steps <- c(
    list(
      step = seq_along(path$term),
      action = c("remove", "add")[path$added + 1L],
      term = candidates$labels[path$term]
    ),
    path[c("df", "statistic", "p_value")],
    compute_model_criteria(fit, path$models)
  )
  method <- if (direction == "both") "stepwise" else direction
  start <- if (rule$may_add) candidates$kept else seq_along(candidates$labels)
  models <- c(list(start), path$models$terms)
  keep <- candidates$labels[candidates$kept]
  select <- make_stepwise_selector(list(
    direction,
    criterion,
    enter,
    remove,
    keep
  ))
  result <- fit_selected_terms(fit, models[[length(models)]], method, select)
  result$steps <- structure(
    new_table(steps, class = "leastsq_steps"),
    direction = direction,
    criterion = criterion,
    alpha = c(enter, remove)
  )
  result
}

check_step_level <- function(x, name) {
  if (is_number(x) && x %in% 0:1) x else check_probability(x, name)
}

check_step_rule <- function(fit, rule, criterion) {
  if (criterion == "cp") {
    check_cp(fit)
  }
  if (!rule$may_add && fit$df.residual == 0L) {
    fail(
      "no_residual_df",
      gettext(
        "Backward elimination starts from the full model, but that model fits every row exactly." # nolint: line_length_linter.
      ),
      gettext(
        "Use `direction = \"forward\"` or `\"both\"`, or fewer candidates."
      )
    )
  }
  if (criterion == "p" && !has_capability(fit, "classical")) {
    fail(
      "robust",
      gettext(
        "Selection by p-values uses classical F tests, not the fit's `vcov`."
      ),
      gettext(
        "Use `criterion = \"aic\"` or `\"bic\"`, or a fit without `vcov`."
      )
    )
  }
  is_both <- rule$may_add && rule$may_remove
  if (criterion == "p" && is_both && rule$enter > rule$remove) {
    fail(
      "argument",
      gettextf(
        "`enter` (%s) is above `remove` (%s), so an added term could be removed immediately.", # nolint: line_length_linter.
        format_number(rule$enter, 15L),
        format_number(rule$remove, 15L)
      ),
      if (rule$enter == 1) {
        gettext("For the whole forward path, set `direction = \"forward\"`.")
      } else if (rule$remove == 0) {
        gettext("For the whole backward path, set `direction = \"backward\"`.")
      } else {
        gettextf("Set `remove = %s` or more.", deparse(rule$enter))
      }
    )
  }
}
