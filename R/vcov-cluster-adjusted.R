#' Cluster-robust standard errors for few clusters
#'
#' `cluster_by()` is a value for the `vcov` argument of [regress()]. With fewer
#' than about 50 clusters, or clusters of very unequal sizes, the usual
#' clustered standard errors (CR1) are too small. CR2 and CR3 correct each
#' cluster's residuals for its leverage, as HC2 and HC3 do for single rows.
#'
#' With G clusters, n cases, k coefficients, and H the block of the hat matrix
#' for one cluster:
#'
#' | `type` | Factor of the residuals | Degrees of freedom | In clubSandwich |
#' |---|---|---|---|
#' | `"CR1"` | `sqrt(G / (G - 1) * (n - 1) / (n - k))` | G - 1 | `"CR1S"` |
#' | `"CR2"` | `(I - H)^(-1/2)` | Satterthwaite's | `"CR2"` |
#' | `"CR3"` | `(I - H)^(-1)` | G - 1 | `"CR3"` |
#'
#' CR2 is unbiased if the errors are independent with equal variances. CR3 is
#' the cluster jackknife: the sum of the squared changes in the estimates when
#' each cluster is omitted. It is conservative: its standard errors are usually
#' too large. For a test by the wild cluster bootstrap, see [test_hypothesis()].
#' `vignette("testing", "leastsq")` explains how to choose a method.
#'
#' @section Degrees of freedom of CR2:
#' Each coefficient, contrast, slope and prediction has its own degrees of
#' freedom, which every t test and interval uses. They depend on the predictors,
#' and are far below G - 1 if a few clusters determine the estimate.
#'
#' A prediction interval adds the variance of a new case, on G - 1 degrees of
#' freedom, by Satterthwaite's formula for a sum.
#'
#' A joint test of q restrictions also has its own degrees of freedom, `df`. It
#' compares `F * (df - q + 1) / df` with the F distribution on q and df - q + 1
#' degrees of freedom. The p-value is that of clubSandwich's `"HTZ"` test. It is
#' `NA` if `df` is at most q - 1, or if G k q^2 min(G, k) exceeds 1e12.
#'
#' @section Weights, absorbed effects and limits:
#' Weights are precisions, so H is computed from the rows multiplied by the
#' square roots of their weights. The result is clubSandwich's for those scaled
#' rows, and HC2 or HC3 if every cluster has one row. For a weighted `lm`,
#' clubSandwich's CR2 assumes equal variances instead, and differs.
#'
#' H includes absorbed effects, so the result is that of the dummy-variable fit.
#' A prediction has the degrees of freedom of its part from the slopes. Effects
#' that are nested in the clusters may have any number of levels. The other
#' effects, with L levels in total, are columns in the computation. L must be at
#' most 2,000, and n L^2 at most 1e12. With those columns included in k, k
#' min(n, G k) must be at most 2e8.
#'
#' With instruments, H is that of the second stage, as in clubSandwich.
#'
#' CR2 and CR3 need data in memory, and one-way clustering.
#'
#' @inheritSection hac Estimates without a standard error
#' @param formula A one-sided formula of the clusters, such as `~ state` or
#'   `~ state:year`.
#' @param type A string: `"CR1"`, which is the same as `vcov = formula`, `"CR2"`
#'   or `"CR3"`.
#' @return A value for `vcov`.
#' @concept clustered standard errors
#' @concept CR2
#' @concept CR3
#' @concept Bell-McCaffrey
#' @concept cluster-robust standard errors
#' @concept bias-reduced linearization
#' @concept Satterthwaite
#' @concept cluster jackknife
#' @examples
#' fit <- regress(uptake ~ Type, CO2, vcov = cluster_by(~Plant, "CR2"))
#' summary(fit)
#' confint(fit)
#' @export
cluster_by <- function(formula, type = c("CR1", "CR2", "CR3")) {
  formula <- get_supplied_value(formula, "formula", "~ id")
  check_argument(
    is_one_sided_formula(formula),
    formula,
    "formula",
    gettext("a one-sided formula such as `~ state`")
  )
  type <- check_choice(type, "type", names(cluster_exponents))
  structure(list(formula = formula, type = type), class = "leastsq_cluster_by")
}

# The residuals are multiplied by I - H to the power of minus this.
cluster_exponents <- c(CR1 = 0, CR2 = 0.5, CR3 = 1)

get_cluster_exponent <- function(choice) {
  cluster_exponents[[choice$type %||% "CR1"]]
}

set_cluster_type <- function(choice, type) {
  if (type != "CR1") {
    require_one_way(choice, gettextf("The %s covariance", type))
    choice$type <- type
  }
  choice
}

# For CR2, the choice has the `directions` whose degrees of freedom are needed,
# as from cpp_get_test_directions().
estimate_adjusted_clusters <- function(fit, choice) {
  choice$groups <- choice$groups %||% number_cluster_groups(fit, choice)
  choice$values <- NULL
  purpose <- gettextf("The %s covariance", choice$type)
  rows <- build_clustered_rows(fit, choice$groups[[1L]], purpose)
  choice <- set_cluster_df(choice, rows$cluster_count)
  directions <- choice$directions
  choice$directions <- NULL
  # A costly overall test is left until it is requested: see get_overall_df().
  result <- cpp_adjust_clusters(
    rows,
    get_cluster_exponent(choice),
    directions$coefficients,
    list(directions$slopes),
    5e8,
    get_workers(gettext("Adjusting clusters"))
  )
  choice$covariance <- result$covariance
  choice$non_estimable <- result$non_estimable
  if (length(result$non_estimable) > 0L) {
    choice$na_reason <- list(cause = "cluster", ways = colnames(choice$members))
  }
  if (choice$type == "CR2") {
    choice$coefficient_df <- result$contrast_df[seq_along(fit$estimates)]
    choice$coefficient_df[is.na(fit$estimates)] <- NA
    choice$overall_df <- result$joint_df
  }
  choice
}
