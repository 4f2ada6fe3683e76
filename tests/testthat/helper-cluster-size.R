# The share of samples in which each clustered test rejects a true slope of 0 at
# the 5% level. The largest cluster has 20 times the rows of the smallest. Half
# the variance of the errors, and of a "continuous" predictor, is between
# clusters. A "treatment" applies to a random third of the clusters.
simulate_rejection_rates <- function(cluster_count, predictor, sample_count) {
  sizes <- round(5 * 20^seq(0, 1, length.out = cluster_count))
  id <- rep(seq_len(cluster_count), sizes)
  draw_correlated <- function() rnorm(cluster_count)[id] + rnorm(length(id))
  simulate_p_values <- function() {
    x <- if (predictor == "continuous") {
      draw_correlated()
    } else {
      1 * (id %in% sample(cluster_count, round(cluster_count / 3)))
    }
    data <- list2DF(list(id = id, x = x, y = draw_correlated()))
    fits <- lapply(c(CR1 = "CR1", CR2 = "CR2", CR3 = "CR3"), function(type) {
      regress(y ~ x, data, vcov = cluster_by(~id, type))
    })
    c(
      vapply(fits, \(fit) coef(summary(fit))["x", 4L], 1),
      wild = test_hypothesis(
        fits$CR1,
        "x",
        method = "wild",
        samples = 999
      )$p.value
    )
  }
  rowMeans(replicate(sample_count, simulate_p_values()) < 0.05)
}
