# Clusters `id` of unequal sizes, in shuffled rows. `d` varies by cluster.
make_clustered_data <- function(cluster_count = 9L, seed = 1L) {
  withr::local_seed(seed)
  sizes <- sample(c(1:6, 12, 25), cluster_count, replace = TRUE)
  id <- sample(rep(seq_len(cluster_count), sizes))
  n <- length(id)
  data <- data.frame(
    id = id,
    x = rnorm(n) + rnorm(cluster_count)[id],
    z = rexp(n),
    d = id %% 2,
    g = rep_len(c("a", "b", "c"), n),
    w = runif(n, 0.5, 2),
    k = sample(3L, n, replace = TRUE)
  )
  data$y <- 1 + data$x + rnorm(cluster_count)[id] + rnorm(n) * sqrt(data$z)
  data
}

# clubSandwich's CR2 test that `left` times the coefficients of `model` is 0.
compute_htz_test <- function(model, cluster, left) {
  covariance <- clubSandwich::vcovCR(model, cluster, "CR2")
  clubSandwich::Wald_test(model, rbind(left), covariance, test = "HTZ")
}
