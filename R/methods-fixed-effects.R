#' Fixed effects regression (the within estimator)
#'
#' `regress(y ~ x, data, absorb = ~ firm + year)` fits a separate intercept for
#' each firm and each year. The slopes, residuals and classical standard errors
#' equal those of `y ~ x + factor(firm) + factor(year)`, but no dummy variable
#' is built or printed, so there can be millions of levels. This is the fixed
#' effects (within) estimator. `get_fixed_effects()` gives the estimated
#' effects.
#'
#' @section Writing `absorb`:
#' Each variable is treated as a factor, for any type of column. `state:year` is
#' an effect for each combination. The effects include the intercept, so the fit
#' has no `(Intercept)` coefficient. A `.` in the formula does not include their
#' variables. A predictor that the effects determine, such as one that is
#' constant within each firm, gets the coefficient `NA`, and the output names
#' it.
#'
#' You do not have to set a tolerance. The iteration continues until the results
#' have at least 10 correct digits. If it does not converge, the fit gives an
#' error. Some levels may be linked only by rows whose weights are a million
#' times smaller than the other weights. Then the effects, and the residuals of
#' those rows, have fewer correct digits. The slopes are not affected.
#'
#' @section Singletons:
#' A singleton is the only case of some level. Its effect fits it exactly, so it
#' gives no information on the slopes. Singletons are dropped. This is repeated
#' until no singleton remains, and the output gives their number. `nobs()` and
#' R-squared do not include them. A row with a `frequency` above 1 is not a
#' singleton.
#'
#' @section Degrees of freedom:
#' One effect uses a degree of freedom for each level. Two effects use the sum
#' of their levels, minus the number of connected components: sets of levels
#' that share no row with the other levels. Both counts are exact.
#'
#' With more effects, the count is exact for up to 10,000 rows and 300 levels in
#' addition to those of the largest effect. In larger data, each further effect
#' uses its number of levels, minus the largest number of components that it
#' forms with one earlier effect. The effects are put in the order that gives
#' the lowest total. This method does not find a dependence among three effects,
#' such as age, period and cohort. The residual degrees of freedom are then too
#' low, and the standard errors are slightly too large. If the approximate count
#' is at least 90% of the number of rows, the exact count is used instead. The
#' exact count has the same limit as leverage (see Results).
#'
#' Clustered standard errors have the factor `G / (G - 1) * (n - 1) / (n - K)`
#' for `G` clusters. `K` counts the slopes and the effects that are not nested
#' in the clusters, or 1 for the intercept if all are nested.
#'
#' These conventions correspond to other software as follows:
#'
#' * Singletons are dropped, as by Stata's `reghdfe` and by fixest with
#'   `fixef.rm = "singletons"`. Stata's `areg` and `xtreg` keep them.
#' * Components are counted, as by `reghdfe` with `dofadjustments(pairwise)` and
#'   by fixest with `ssc(K.exact = TRUE)`. fixest's default assumes one.
#'   `reghdfe` does not count exactly for three or more effects.
#' * Nested effects are not in `K`, as in `reghdfe`, `xtreg, fe` and fixest's
#'   default, `ssc(K.fixef = "nonnested")`.
#'
#' To count the nested effects, as `areg` does, put them in the formula.
#'
#' @section Results:
#' R-squared is that of the fit with dummies. The within R-squared refers to the
#' variation that remains after the effects are removed. It is the proportion of
#' that variation that the slopes explain. The overall F tests the slopes, and
#' the sums of squares are within the effects. The F test of the effects
#' compares the fit with one that has a single intercept. It is the classical
#' test for every `vcov`. [anova()] also compares fits that differ in `absorb`.
#'
#' [predict()] needs the effects' variables in `newdata`. It gives `NA`, with a
#' warning, for a level that was not fitted or for levels that are not
#' connected. Its standard errors include the variance of the effects. A robust
#' covariance has no such part, so it gives no standard errors or intervals of
#' predictions. For those, put the effects in the formula.
#'
#' marginaleffects uses the variance of the slopes only, which is exact for
#' slopes and differences. Predictions, ratios, elasticities, contrasts between
#' absorbed levels and `inferences()` by simulation also need the variance of
#' the effects, so they stop with an error. `vcov = FALSE` gives the estimates.
#'
#' Leverage is needed for HC2, HC3, influence measures, standardized residuals
#' and the standard errors of predictions. The limit is about 5,000 levels, in
#' addition to those of the effect with the most levels. The limit is much
#' higher if each level is linked to few others.
#'
#' @section Data that is not in memory:
#' One effect, which may be a combination, can be absorbed from Arrow, a chunk
#' function or a database: see [leastsq-sources]. Put the other effects in the
#' formula, as in `y ~ x + factor(year)`. The fit needs three or more passes
#' over the data and stores the means of each level. A database sends the
#' model's columns to R in batches.
#'
#' @section Normalization:
#' You could add a constant to one effect and subtract it from another, without
#' changing the fit. The first effect in `absorb` includes the intercept. Each
#' later effect is 0 at its reference levels: the first level of each connected
#' component. So with two effects, compare levels only within a `component`.
#' With more effects, a difference between two rows is estimable only if
#' `predict()` accepts both rows.
#'
#' @param fit A fit from [regress()] with `absorb`.
#' @return A data frame with a row per level, and the columns `effect`, `level`
#'   (text), `estimate`, `component` and `is_reference`. It contains the labels
#'   of the levels.
#' @seealso `vignette("panel-data")`.
#' @concept LSDV
#' @concept entity effects
#' @concept time effects
#' @concept xtreg
#' @concept reghdfe
#' @concept areg
#' @concept fixed effects
#' @concept within estimator
#' @concept panel data
#' @concept least squares dummy variables
#' @concept two-way fixed effects
#' @aliases leastsq-absorb
#' @examples
#' fit <- regress(weight ~ Time, ChickWeight, absorb = ~Chick, vcov = ~Chick)
#' summary(fit)
#' head(get_fixed_effects(fit))
#' @export
get_fixed_effects <- function(fit) {
  fit <- check_fit(fit)
  if (has_capability(fit, "unabsorbed")) {
    fail(
      "argument",
      gettext("`fit` has no absorbed effects."),
      gettext("Fit the model with `absorb`, as in `absorb = ~ firm + year`.")
    )
  }
  effects <- get_effects(fit)
  labels <- fit$absorbed$labels
  owners <- rep(seq_along(labels), effects$level_counts)
  slopes <- replace(fit$estimates, is.na(fit$estimates), 0)
  # The rows of excluded instruments lie between the slopes and the response.
  factors <- c(-slopes, double(nrow(effects$coefficients) - length(slopes)))
  factors[nrow(effects$coefficients)] <- 1
  table <- effects$coefficients + (effects$corrections %||% 0)
  normalized <- normalize_effects(split(drop(factors %*% table), owners), fit)
  format_levels <- function(values) {
    Reduce(\(a, b) paste(a, b, sep = ":"), lapply(values, format_level_labels))
  }
  new_noted_table(
    c(
      list(
        effect = labels[owners],
        level = unlist(lapply(effects$levels, format_levels))
      ),
      lapply(normalized, unlist, use.names = FALSE)
    ),
    "leastsq_fixed_effects",
    gettext("Fixed effects"),
    c(
      gettextf("The effects of %s include the intercept.", labels[1L]),
      gettextf(
        "The effects of %s are 0 at the first level of each connected component.", # nolint: line_length_linter.
        labels[-1L]
      ),
      if (any(unlist(normalized$component) > 1L)) {
        gettext("Effects in different components cannot be compared.")
      }
    ),
    headings = c(
      effect = gettext("Fixed effect"),
      level = gettext("Factor level"),
      component = gettext("Connected component"),
      is_reference = gettext("Reference level")
    )
  )
}

# Large integers are written in full, not as 1e+05.
format_level_labels <- function(x) {
  is_integer <- is.double(x) && !is.object(x) && all(x == trunc(x))
  if (is_integer) sprintf("%.0f", x) else with_decimal_point(as.character(x))
}

# By effect: the `estimate`, `component` and `is_reference` of each level. An
# effect is normalized against the earlier one with which it has most
# components, and before it, so that the earlier one's zeros stay.
normalize_effects <- function(values, fit) {
  effects <- get_effects(fit)
  components <- lapply(values, \(x) rep(1L, length(x)))
  is_reference <- lapply(values, \(x) logical(length(x)))
  for (k in rev(seq_along(values)[-1L])) {
    rows <- get_counted_selection(fit)
    partner <- which.max(effects$component_counts[k, seq_len(k - 1L)])
    own <- cpp_find_components(effects, rows, partner, k)
    codes <- lapply(effects$codes[c(partner, k)], `[`, rows %||% TRUE)
    partner_components <- integer(length(values[[partner]]))
    partner_components[codes[[1L]]] <- own[codes[[2L]]]
    is_reference[[k]] <- !duplicated(own)
    shifts <- values[[k]][is_reference[[k]]]
    values[[k]] <- values[[k]] - shifts[own]
    values[[partner]] <- values[[partner]] + shifts[partner_components]
    components[c(partner, k)] <- list(partner_components, own)
  }
  list(estimate = values, component = components, is_reference = is_reference)
}
