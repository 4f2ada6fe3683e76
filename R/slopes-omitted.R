#' Omitted-variable bias
#'
#' Shows how the other coefficients change when terms, such as a confounding
#' (lurking) variable, are omitted from a model. The long model has these terms,
#' and the short model does not: short = long + (omitted coefficient) x (slope
#' of the omitted column on the included one). The last slope is from the
#' auxiliary regression of the omitted column on all the included ones. With
#' several omitted columns, the products are summed. Every regression uses the
#' fit's rows and weights.
#'
#' @param fit A fit from [regress()]: the long model.
#' @param omit A one-sided formula of the terms to leave out, such as `~ z`.
#' @return A data frame with a row per coefficient of the short model: `term`,
#'   `short`, `long`, `bias`, and the factors `omitted_coef` and
#'   `auxiliary_slope`. With several omitted columns there is such a pair for
#'   each, and its names end with the name of the column.
#' @concept omitted variable bias
#' @concept OVB
#' @concept confounding
#' @concept lurking variable
#' @concept auxiliary regression
#' @concept specification error
#' @examples
#' omitted_bias(regress(mpg ~ hp + wt, mtcars), omit = ~wt)
#' @export
omitted_bias <- function(fit, omit) {
  fit <- check_fit(fit)
  require_capability(
    fit,
    c("unrestricted", direct_ols),
    gettext("Omitted-variable bias")
  )
  omit <- get_supplied_value(omit, "omit", "~ z")
  is_omitted <- fit$assign %in% match_omitted_terms(fit, omit)
  if (all(is_omitted)) {
    remedy <- gettext("Omit fewer terms.")
    fail("argument", gettext("`omit` leaves no coefficient."), remedy)
  }
  long <- fit$coefficients[!is_omitted]
  omitted <- fit$coefficients[is_omitted]
  indices <- get_augmented_indices(fit)
  responses <- c(get_response_index(fit), indices[is_omitted])
  sets <- rep(list(indices[!is_omitted]), length(responses))
  estimates <- regress_subsets(fit, sets, responses)
  short <- estimates[[1L]]
  slopes <- estimates[-1L]
  if (anyNA(omitted) || anyNA(long[!is.na(short)])) {
    unknown <- names(which(is.na(c(omitted, long - short))))
    fail(
      "not_estimable",
      gettextf(
        "The fit has no coefficient for %s.",
        join_list(mark_code(unknown))
      ),
      describe_relations(fit, limit = 2L),
      gettext("Remove the redundant term from the model first.")
    )
  }
  factors <- Map(\(b, d) list(rep(b, length(d)), d), omitted, slopes)
  factors <- unlist(factors, recursive = FALSE)
  names(factors) <- paste0(
    c("omitted_coef", "auxiliary_slope"),
    if (length(omitted) > 1L) paste0("_", rep(names(omitted), each = 2L))
  )
  bias <- Reduce(`+`, Map(`*`, omitted, slopes))
  columns <- list(term = names(long), short = short, long = long, bias = bias)
  new_noted_table(
    c(columns, factors),
    "leastsq_omitted_bias",
    gettextf("Bias from omitting %s", join_list(names(omitted))),
    describe_bias(columns, omitted, slopes, fit$assign[!is_omitted] > 0L),
    shown = seq_len(if (length(omitted) > 1L) 4L else 6L),
    headings = c(
      short = gettext("Short model"),
      long = gettext("Long model"),
      bias = gettext("Bias"),
      auxiliary_slope = gettext("Auxiliary slope")
    )
  )
}

# The indices of the fit's terms that the formula `omit` names.
match_omitted_terms <- function(fit, omit) {
  labels <- if (is_one_sided_formula(omit)) {
    attr(expand_formula(omit), "term.labels")
  }
  expected <- gettext("a one-sided formula of the model's terms, such as `~ z`")
  check_argument(length(labels) > 0L, omit, "omit", expected)
  omitted <- match_terms(expand_lag_labels(labels, fit), fit)
  if (may_recode(fit) && adds_dummies(fit, -omitted)) {
    template <- gettext(
      "Without %s, R codes a factor in another term with more columns."
    )
    fail(
      "recoded",
      sprintf(template, join_list(mark_code(labels))),
      gettext("Omit the interactions too, or give the model an intercept.")
    )
  }
  omitted
}

# Whether R gives a factor all its dummies once only the `kept` terms are left.
adds_dummies <- function(fit, kept) {
  terms <- parse_submodel(fit, build_subformula(fit, kept))
  variables <- select_variables(fit$schema, terms)$schema$variables
  is_factor <- lengths(get_fields(variables, "contrast")) > 0L
  members <- find_term_members(terms, is_factor, includes_intercept(fit$schema))
  sum(unlist(members) < 0L) > sum(unlist(fit$schema$terms[kept]) < 0L)
}

describe_bias <- function(columns, omitted, slopes, is_slope) {
  rows <- which(is_slope & !is.na(columns$bias))
  format_equation <- function(row) {
    factors <- format_number(vapply(slopes, `[`, 1, row))
    products <- sprintf("(%s) x (%s)", format_number(omitted), factors)
    if (length(products) > 6L) {
      products <- c(products[1:5], "...")
    }
    sum <- paste(products, collapse = " + ")
    sprintf(
      "%s: %s = %s",
      columns$term[row],
      format_number(columns$bias[row]),
      sum
    )
  }
  reversed <- columns$term[rows[columns$short[rows] * columns$long[rows] < 0]]
  c(
    gettext(
      "bias = short - long = (omitted coefficient) x (its auxiliary slope)"
    ),
    vapply(utils::head(rows, 8L), format_equation, ""),
    gettextf("The bias reverses the sign of %s.", join_list(reversed))
  )
}
