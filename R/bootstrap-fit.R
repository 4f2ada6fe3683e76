#' Bootstrap standard errors and confidence intervals
#'
#' Draws cases, or whole clusters, with replacement, and estimates the
#' coefficients in each sample. The variation of these estimates gives standard
#' errors and confidence intervals. They do not assume normal errors or
#' homoskedasticity (equal variances). With `statistic`, it does the same for
#' any function of the coefficients.
#'
#' [set.seed()] determines the samples, for any number of threads. Each sample
#' uses the same model columns as the fit. Spline knots, the means for centring
#' and selected terms are not chosen again. Weights, offsets and restrictions
#' apply in every sample. A row with `frequency` k counts as k cases
#' (observations). A row with weight 0 is not counted.
#'
#' With fewer than about 50 clusters the intervals are too narrow: see
#' [cluster_by()].
#'
#' @section Samples that cannot estimate a coefficient:
#' A sample may have no row of a rare level. The coefficients that depend on
#' that level are `NA` in that sample, and the sample is still used for the
#' other coefficients. The printed result gives the number of such samples. An
#' estimate that depends on a single case or cluster has no standard error or
#' interval, as in [hac()].
#'
#' @section Limits:
#' Let k be the number of coefficients, and n the number of cases. `samples`
#' must be at most one million. `samples` times k must be at most 1e8, and
#' `samples` times n (k + 1)^2 at most 1e13. A cluster counts as at most k
#' cases. Absorbed effects count in k unless they are nested in the clusters.
#' A fit with instruments or from [correct_autocorrelation()] gives an error.
#' Resampling the cases of a fit with [hac()] also gives an error.
#'
#' @param fit A fit from [regress()] to data in memory.
#' @param samples An integer, 2 or more: the number of bootstrap samples.
#' @param cluster A one-sided formula of the clusters to draw, such as `~ id`.
#'   The default, `NULL`, draws the clusters of a clustered fit, and otherwise
#'   cases.
#' @param statistic A function from the named vector of coefficients to one or
#'   more numbers, or `NULL` for the coefficients themselves.
#' @return A list of class `leastsq_bootstrap`, with the `estimates`, their
#'   `std_errors`, the matrix of `replicates` with a row per sample, and for
#'   each estimate the number of samples without it (`missing_counts`) and the
#'   BCa `acceleration`. It contains neither the fit nor its rows.
#' @seealso [leastsq-bootstrap-methods] for intervals and plots.
#' @concept pairs bootstrap
#' @concept case resampling
#' @concept cluster bootstrap
#' @concept resampling
#' @concept bootstrapping
#' @examples
#' set.seed(1)
#' fit <- regress(dist ~ speed, cars)
#' bootstrap_fit(fit)
#'
#' # The speed at which the mean stopping distance is 80 feet
#' find_speed <- function(b) c(speed = (80 - b[[1]]) / b[[2]])
#' confint(bootstrap_fit(fit, statistic = find_speed), type = "bca")
#'
#' bootstrap_fit(regress(weight ~ Time, ChickWeight), cluster = ~Chick)
#' @export
bootstrap_fit <- function(
  fit,
  samples = 2000,
  cluster = NULL,
  statistic = NULL
) {
  fit <- check_fit(fit)
  purpose <- gettext("The bootstrap")
  require_capability(fit, c("rows", direct_ols), purpose)
  check_integer(samples, "samples", min_value = 2)
  is_valid <- is.null(statistic) || is.function(statistic)
  expected <- gettext("a function of the coefficients")
  check_argument(is_valid, statistic, "statistic", expected)
  cluster <- get_supplied_value(cluster, "cluster", "~ id")
  choice <- choose_bootstrap_clusters(fit, cluster)
  estimates <- evaluate_statistic(statistic, fit$estimates)
  changes <- resample_fit(fit, choice, samples)
  replicates <- apply_statistic(statistic, changes$bootstrap, fit, estimates)
  jackknife <- apply_statistic(statistic, changes$jackknife, fit, estimates)
  acceleration <- apply(jackknife, 2L, compute_acceleration)
  std_errors <- apply(replicates, 2L, stats::sd, na.rm = TRUE)
  # Without one of the units there is no estimate, so the samples do not
  # show its variance.
  std_errors[is.na(acceleration)] <- NA
  result <- list(
    estimates = estimates,
    std_errors = std_errors,
    replicates = replicates,
    missing_counts = colSums(is.na(replicates)),
    acceleration = acceleration,
    formula = format_formula(fit),
    cluster = colnames(choice$members),
    unit_count = nrow(jackknife),
    note_data = extract_note_data(fit)
  )
  `class<-`(result, "leastsq_bootstrap")
}

# The parts of a fit from which print() writes its notes, in the reader's
# language. They have no value of any row.
extract_note_data <- function(fit) {
  fit$schema <- fit$schema[c("names", "assign")]
  fit$absorbed <- fit$absorbed[c("labels", "total_norm")]
  fields <- c("capabilities", "df.residual", "statistics", "solution")
  fields <- c(fields, "schema", "absorbed", "selections", "format_version")
  fit[intersect(fields, names(fit))]
}

# A choice as from read_clusters(), with its `groups`; NULL to draw cases.
choose_bootstrap_clusters <- function(fit, cluster) {
  if (!is.null(cluster)) {
    choice <- read_fitted_clusters(fit, cluster)
  } else if (identical(fit$covariance$kind, "hac")) {
    fail(
      "autocorrelated",
      gettext("Resampling cases would ignore the autocorrelation of `hac()`."),
      gettext("Resample blocks of time, as in `cluster = ~ I(year %/% 5)`.")
    )
  } else {
    choice <- if (is_clustered(fit)) fit$covariance
  }
  require_one_way(choice, gettext("The bootstrap"))
  choice
}

read_fitted_clusters <- function(fit, cluster) {
  is_valid <- is_one_sided_formula(cluster)
  expected <- gettext("a one-sided formula such as `~ id`")
  check_argument(is_valid, cluster, "cluster", expected)
  check_unshifted_argument(cluster, "cluster", fit)
  names <- find_free_names(cluster[[2L]])
  data <- get_fitted_columns(fit, names, environment(cluster))
  choice <- read_clusters(cluster, list(data = data), "cluster")
  fit <- unclass(fit)
  if (length(data) > 0L && NROW(choice$values[[1L]]) == length(fit$residuals)) {
    # The values are by fitted row already, even if `subset` reorders the rows.
    fit$model_data$data_indices <- NULL
  }
  choice$groups <- number_cluster_groups(fit, choice)
  choice
}

# The changes in the coefficients, by `bootstrap` sample and `jackknife` sample.
resample_fit <- function(fit, choice, samples) {
  purpose <- gettext("The bootstrap")
  rows <- build_clustered_rows(fit, choice$groups[[1L]], purpose)
  row_count <- count_cases(fit)
  case_rows <- NULL
  if (is.null(choice)) {
    copies <- count_row_cases(fit) %||% rep.int(1L, row_count)
    case_rows <- repeat_rows(copies, purpose)
  } else {
    check_cluster_counts(choice, rows$cluster_count)
    row_count <- min(row_count, rows$cluster_count * rows$rank)
  }
  sample_cost <- row_count * (rows$rank + 1)^2
  max_samples <- min(1e6, 1e8 / length(fit$estimates), 1e13 / sample_cost)
  check_sample_count(samples, max_samples)
  cpp_resample_fit(
    rows,
    case_rows,
    fit$frequency,
    samples,
    draw_seed(),
    get_workers(gettext("Bootstrapping"))
  )
}

# The named values of `statistic`, which may be NULL, for the `coefficients`.
evaluate_statistic <- function(statistic, coefficients) {
  values <- if (is.null(statistic)) coefficients else statistic(coefficients)
  if (!is.numeric(values) || length(values) == 0L) {
    fail(
      "argument",
      gettext("There are no numbers to bootstrap."),
      gettext("Give a model with coefficients, and a numeric `statistic`.")
    )
  }
  names <- names(values) %||% character(length(values))
  suffixes <- if (length(values) > 1L) paste0("_", seq_along(values))
  defaults <- paste0("statistic", suffixes)
  setNames(as.double(values), ifelse(nzchar(names), names, defaults))
}

# The values that correspond to the `estimates`, for each row of `changes`.
apply_statistic <- function(statistic, changes, fit, estimates) {
  values <- changes + rep(fit$estimates, each = nrow(changes))
  if (!is.null(statistic)) {
    colnames(values) <- names(fit$estimates)
    evaluate_sample <- function(index) {
      value <- statistic(values[index, ])
      if (length(value) != length(estimates)) {
        fail(
          "argument",
          gettextf(
            "`statistic` has length %d for the fit, but %d for a sample.",
            length(estimates),
            length(value)
          ),
          gettext("Return `NA` for a value that a sample does not have.")
        )
      }
      as.double(value)
    }
    indices <- cli::cli_progress_along(values[, 1L], gettext("Bootstrapping"))
    values <- vapply(indices, evaluate_sample, unname(estimates))
    values <- matrix(values, ncol = length(estimates), byrow = TRUE)
    values[!is.finite(values)] <- NA
  }
  `colnames<-`(values, names(estimates))
}

# Efron's estimate from the `jackknife` values of one statistic.
compute_acceleration <- function(jackknife) {
  influence <- mean(jackknife) - jackknife
  influence <- influence / max(abs(influence), .Machine$double.xmin)
  sum(influence^3) / (6 * max(sum(influence^2), 1)^1.5)
}
