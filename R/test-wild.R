# test_hypothesis(method = "wild"): see src/core/inference/wild_bootstrap.h.

check_wild_fit <- function(fit) {
  purpose <- gettext("The wild cluster bootstrap")
  require_capability(fit, c("rows", direct_ols), purpose)
  if (!is_clustered(fit)) {
    fail(
      "clusters",
      gettext("The wild cluster bootstrap needs a fit with clusters."),
      gettext(
        "Specify the clusters in the fit, as in `update(fit, vcov = ~ id)`."
      )
    )
  }
  require_one_way(fit$covariance, purpose)
}

# The Wald `test` with the p-value and the critical value of the bootstrap.
# `result` is that of test_equations().
bootstrap_test <- function(test, fit, result, samples) {
  purpose <- gettext("The wild cluster bootstrap")
  rows <- build_clustered_rows(fit, fit$covariance$groups[[1L]], purpose)
  is_enumerated <- 2^rows$cluster_count <= samples + 1
  sample_count <- min(2^rows$cluster_count, samples + 1)
  sample_cost <- rows$cluster_count * (rows$rank + 8) * result$df
  check_sample_count(sample_count - 1, min(1e7, 1e12 / sample_cost))
  draws <- if (is.na(test$statistic)) {
    NA_real_
  } else {
    cpp_compute_wild_statistics(
      rows,
      get_cluster_exponent(fit$covariance),
      result,
      sample_count,
      if (!is_enumerated) draw_seed(),
      get_workers(gettext("Bootstrapping"))
    )
  }
  # Equations of rank 1 give t in place of F.
  if (names(test$statistic) == "F" && result$df == 1L) {
    draws <- draws^2
  }
  test[c("p.value", "critical_value")] <- rank_wild_statistic(draws, test)
  test$parameter <- test$parameter[names(test$parameter) == "df1"]
  test$distribution <- NULL
  test$draws <- draws
  test$method <- if (names(test$statistic) == "t") {
    gettext("Wild cluster bootstrap t test of a linear hypothesis")
  } else {
    gettext("Wild cluster bootstrap F test of linear hypotheses")
  }
  fit$covariance$note <- describe_wild_samples(rows, sample_count, test)
  test$notes <- collect_test_notes(fit, test$statistic)
  test
}

# The p-value and the critical value. The first of the `draws` is the observed
# statistic. Ties count as extreme, and so does a sample without a statistic.
rank_wild_statistic <- function(draws, test) {
  if (is.na(draws[1L])) {
    return(list(NA_real_, NA_real_))
  }
  sign <- if (test$alternative == "less") -1 else 1
  distances <- if (test$alternative == "two.sided") abs(draws) else sign * draws
  distances[is.na(distances)] <- Inf
  count <- length(distances)
  tolerance <- 1e-9 * max(abs(distances[1L]), 1)
  index <- count - sum(seq_len(count) / count < test$alpha)
  list(
    sum(distances >= distances[1L] - tolerance) / count,
    sign * sort(distances, partial = index)[index]
  )
}

describe_wild_samples <- function(rows, sample_count, test) {
  clusters <- format_integer(rows$cluster_count)
  is_enumerated <- sample_count == 2^rows$cluster_count
  # The opposite signs give the same F, and the opposite t.
  is_symmetric <- test$alternative == "two.sided" || is.null(test$stderr)
  min_p_value <- (1 + (is_enumerated && is_symmetric)) / sample_count
  c(
    if (is_enumerated) {
      gettextf(
        "The p-value is from all %s patterns of signs for the %s clusters.",
        format_integer(sample_count),
        clusters
      )
    } else {
      gettextf(
        "The p-value is from %s random patterns of signs for the %s clusters.",
        format_integer(sample_count - 1),
        clusters
      )
    },
    if (min_p_value >= test$alpha) {
      gettextf(
        "The test cannot reject H0: its smallest possible p-value is %s.",
        format_number(min_p_value)
      )
    }
  )
}
