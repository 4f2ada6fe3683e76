#' Regression equation in the original (uncentred) variables
#'
#' Expands a model in centred variables, such as a polynomial in `centered(x)`,
#' to give the same equation in `x` itself. It undoes [centered()], [scale()] of
#' one column, and subtracting or dividing by a number inside `I()`. Other
#' terms, including orthogonal `poly()`, are not changed.
#'
#' The standard errors use the fit's covariance, and treat the centres as
#' constants.
#'
#' @param fit A fit from [regress()].
#' @return A data frame with a row per coefficient of the raw equation: `term`,
#'   `estimate`, `std_error`, `statistic` and `p_value`.
#' @concept centering
#' @concept centring
#' @concept uncentered coefficients
#' @concept polynomial regression
#' @examples
#' fit <- regress(dist ~ centered(speed) + I(centered(speed)^2), cars)
#' raw_scale(fit)
#' @export
raw_scale <- function(fit) {
  fit <- check_fit(fit)
  require_capability(fit, "unabsorbed", "`raw_scale()`")
  schema <- fit$schema
  monomials <- list_monomials(schema)
  degrees <- lengths(monomials)
  raw <- find_raw_atoms(as.integer(unlist(monomials)), schema)
  members <- as.integer(unlist(schema$terms))
  expanded <- cpp_expand_equation(
    get_current_solution(fit),
    degrees,
    raw$atom,
    raw$shift,
    raw$scale,
    lapply(-unique(members[members < 0L]), list_factor_atoms, schema),
    get_workers()
  )
  # A column without a shift or a scale keeps its name.
  is_raw <- !seq_along(degrees) %in%
    rep(seq_along(degrees), degrees)[raw$changed]
  term <- rep(NA_character_, length(expanded$monomials))
  term[expanded$monomial_indices[is_raw]] <- get_equation_names(fit)[is_raw]
  label_raw_atom <- function(atom) {
    i <- match(atom, raw$atom)
    if (isTRUE(raw$changed[i])) {
      label_expression(raw$inner[[i]])
    } else {
      label_atom(atom, fit)
    }
  }
  unnamed <- which(is.na(term))
  term[unnamed] <- label_monomials(expanded$monomials[unnamed], label_raw_atom)
  values <- expanded$values
  is_known <- !is.na(values$estimates)
  pieces <- format_sum_terms(values$estimates[is_known], term[is_known])
  df <- compute_contrast_df(fit, values$directions)
  tests <- compute_t_tests(values$estimates, values$std_errors, df)
  tests <- c(tests, list_df_column(fit, df))
  note <- gettext(
    "No term is centred or scaled in a supported form. See ?raw_scale."
  )
  new_noted_table(
    c(list(term = replace(term, term == "", "(Intercept)")), tests),
    "leastsq_raw_scale",
    paste(c(label_response(fit), "=", pieces), collapse = " "),
    c(if (all(is_raw)) note, describe_covariance(fit))
  )
}

# Each of the `atoms` as `shift + scale * atom` in its raw variable, which is
# the expression `inner`, and whether that has `changed` it.
find_raw_atoms <- function(atoms, schema) {
  distinct <- unique(atoms)
  calls <- get_fields(
    schema$term_columns[get_atom_term_column(distinct)],
    "call"
  )
  calls <- lapply(calls, unwrap_expression, schema)
  parts <- lapply(calls, split_affine, schema)
  is_vector <- get_atom_column(distinct) == 0L
  inner <- get_fields(parts, "inner")
  shift <- pull_field(parts, "shift") * is_vector
  scale <- pull_field(parts, "scale")^is_vector
  indices <- match(atoms, distinct)
  distinct[is_vector] <- distinct[is_vector][match_expressions(inner[
    is_vector
  ])]
  raw <- list(
    atom = distinct,
    shift = -shift / scale,
    scale = 1 / scale,
    inner = inner,
    changed = is_vector & !as.logical(Map(identical, inner, calls))
  )
  lapply(raw, `[`, indices)
}

# The dummies of the factor at `index`, and any contrasts with their matrix.
list_factor_atoms <- function(index, schema) {
  coding <- schema$variables[[index]]$matrix
  contrasts <- if (!is.null(coding)) list_member_monomials(index, schema)
  list(
    dummies = unlist(list_member_monomials(-index, schema)),
    contrasts = as.integer(contrasts),
    coding = as.double(coding)
  )
}
