#' Partial F tests: drop or add one term at a time
#'
#' These methods give the same tables as [drop1()] and [add1()] for an `lm`.
#' They use the fit's sums of squares and cross-products, and do not fit the
#' model again. A fit with robust standard errors gives Wald F tests. `add1()`
#' uses the fitted rows, so a missing value in a candidate term is an error.
#'
#' @param object A fit from [regress()].
#' @param scope A formula or a character vector: the terms to test. By default
#'   `drop1()` tests the terms that are not part of a higher-order interaction.
#' @param scale A number, the error variance for Mallows' Cp. With 0, the table
#'   has AIC instead.
#' @param test A string: `"none"`, `"F"` or `"Chisq"`.
#' @param k A number, the penalty per coefficient.
#' @param ... Must be empty, except for the arguments from [step()].
#' @return The table that `lm`'s method gives.
#' @concept partial F test
#' @concept extra sum of squares
#' @concept single term deletions
#' @examples
#' fit <- regress(mpg ~ wt + hp, mtcars)
#' drop1(fit, test = "F")
#' add1(fit, ~ . + qsec + wt:hp, test = "F")
#' @export
drop1.leastsq <- function(
  object,
  scope,
  scale = 0,
  test = c("none", "Chisq", "F"),
  k = 2,
  ...
) {
  fit <- check_fit(object, "object")
  check_dots(..., allow = c("trace", "all.cols"))
  require_capability(
    fit,
    c("unrestricted", direct_ols),
    gettext("Dropping a term")
  )
  scope <- if (missing(scope)) {
    drop.scope(fit$terms)
  } else {
    read_scope(scope, "~ x + z")
  }
  if (!is.character(scope)) {
    scope <- attr(terms(update(formula(object), scope)), "term.labels")
  }
  scope <- expand_lag_labels(scope, fit)
  tests <- test_terms(get_solution(fit), fit$assign, match_terms(scope, fit))
  build_single_term_anova(fit, scope, tests, -1, scale, test, k)
}

#' @rdname drop1.leastsq
#' @export
add1.leastsq <- function(
  object,
  scope,
  scale = 0,
  test = c("none", "Chisq", "F"),
  k = 2,
  ...
) {
  fit <- check_fit(object, "object")
  check_dots(..., allow = c("trace", "x"))
  require_capability(
    fit,
    c("unrestricted", direct_ols),
    gettext("Adding a term")
  )
  scope <- read_scope(scope, "~ . + z")
  formula <- formula(object)
  if (!is.character(scope)) {
    check_change(fit$terms, scope)
    scope <- find_addable_terms(fit, formula, scope)
  }
  if (length(scope) == 0L) {
    remedy <- gettext("Write it as in `~ . + z`.")
    fail("argument", gettext("`scope` has no term to add."), remedy)
  }
  for (label in scope) {
    formula[[3L]] <- call("+", formula[[3L]], str2lang(label))
  }
  tests <- test_added_terms(fit, formula, scope)
  build_single_term_anova(fit, scope, tests, 1, scale, test, k)
}

# A formula, or the labels of terms.
read_scope <- function(scope, example) {
  scope <- get_supplied_value(scope, "scope", example)
  is_valid <- inherits(scope, "formula") ||
    (is.character(scope) && is.list(try(lapply(scope, str2lang), TRUE)))
  expected <- gettextf("terms, such as `%s`", example)
  check_argument(is_valid, scope, "scope", expected)
}

# The indices of the terms with these `labels`, in any order of their variables.
match_terms <- function(labels, fit) {
  terms <- .subset2(fit, "terms")
  known <- attr(terms, "term.labels")
  indices <- match(remove_backticks(labels), remove_backticks(known))
  list_members <- function(terms) {
    uses <- attr(terms, "factors") > 0L
    lapply(seq_along(attr(terms, "order")), \(j) {
      sort(rownames(uses)[uses[, j]])
    })
  }
  members <- if (anyNA(indices)) list_members(terms)
  for (i in which(is.na(indices))) {
    own <- tryCatch(list_members(terms(reformulate(labels[i]))), error = \(e) {
      NULL
    })
    indices[i] <- if (length(own) == 1L) match(own, members) else NA
  }
  unknown <- labels[is.na(indices)]
  if (length(unknown) > 0L) {
    fail(
      "unknown_term",
      gettextf("The model has no term %s.", join_list(mark_code(unknown))),
      suggest_match(unknown[1L], known),
      gettextf("Its terms are %s.", join_list(mark_code(known), limit = 8L))
    )
  }
  indices
}

# `sign` is -1 for dropping and 1 for adding.
build_single_term_anova <- function(fit, labels, tests, sign, scale, test, k) {
  is_robust <- !has_capability(fit, "classical")
  test <- check_choice(test, "test", c("none", "Chisq", "F"))
  check_scale(scale)
  check_argument(is_number(k), k, "k", gettext("a number"))
  get_by_term <- function(name) c(NA_real_, pull_field(tests, name))
  df <- get_by_term("df")
  extra_norm <- get_by_term("extra_norm")
  # Sums of squares can overflow where their ratios and logarithms do not.
  unit <- max(fit$statistics$total_norm, fit$statistics$residual_norm, 1e-300)
  own <- (fit$statistics$residual_norm / unit)^2
  scaled_rss <- if (sign < 0) {
    own + (extra_norm / unit)^2
  } else {
    (get_by_term("residual_norm") / unit)^2
  }
  scaled_rss[1L] <- own
  rss <- scaled_rss * unit * unit
  n <- count_cases(fit)
  rank <- count_parameters(fit) + sign * c(0, df[-1L])
  table <- list(Df = df, "Sum of Sq" = extra_norm^2, RSS = rss)
  deviance <- if (scale > 0) {
    rss / scale - n
  } else {
    n * (log(scaled_rss / n) + 2 * log(unit))
  }
  table[[if (scale > 0) "Cp" else "AIC"]] <- deviance + k * rank
  if (is_robust || test == "F") {
    error_df <- fit$covariance$df %||%
      (n - pmax.int(rank, count_parameters(fit)))
    if (has_satterthwaite_df(fit)) {
      error_df <- if (sign < 0) {
        c(NA, compute_joint_df(fit, get_fields(tests, "directions")))
      } else {
        get_by_term("error_df")
      }
    }
    table$`F value` <- get_by_term("statistic")
    table$`Pr(>F)` <- compute_f_p_value(table$`F value`, df, fit, error_df)
  } else if (test == "Chisq") {
    change <- replace(sign * (deviance[1L] - deviance), df == 0, NA)
    table$`Pr(>Chi)` <- pchisq(change, df, lower.tail = FALSE)
  }
  heading <- c(
    if (sign < 0) gettext("Single term deletions"),
    if (sign > 0) gettext("Single term additions"),
    wrap_text(describe_covariance(fit, gettext("Wald tests"), df)),
    paste0("\n", gettext("Model:")),
    deparse(strip_formula(fit$terms), backtick = TRUE),
    if (scale > 0) paste0("\n", gettextf("scale:  %s", format(scale)), " \n")
  )
  new_anova(table, c("<none>", labels), heading)
}
