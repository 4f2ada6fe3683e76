# The null distribution of the F statistic for `df1` restrictions: F times
# `scale` has the F distribution on `df1` and `df2` degrees of freedom. With G
# clusters, the covariance has G - 1 degrees of freedom (`error_df`), and `df1`
# times F has Hotelling's T-squared distribution.
get_f_distribution <- function(df1, error_df, clustered) {
  df2 <- if (clustered) error_df - df1 + 1 else error_df
  df2[df2 <= 0] <- NA
  list(df1 = df1, df2 = df2, scale = df2 / error_df)
}

# The p-value of every F test. Vectorized over `statistic`, `df1` and
# `error_df`, whose default is that of the overall F. `fit` supplies the
# covariance type; NULL means classical.
compute_f_p_value <- function(
  statistic,
  df1,
  fit,
  error_df = get_overall_df(fit)
) {
  null <- get_f_distribution(df1, error_df, is_clustered(fit))
  pf(statistic * null$scale, df1, null$df2, lower.tail = FALSE)
}

compute_f_quantile <- function(p, distribution, lower_tail = TRUE) {
  qf(p, distribution$df1, distribution$df2, lower.tail = lower_tail) /
    distribution$scale
}

is_clustered <- function(fit) {
  identical(.subset2(fit, "covariance")$kind, "cluster")
}

# NULL unless a test with one of the counts `df1` uses Hotelling's distribution.
describe_f_distribution <- function(fit, df1) {
  if (
    is_clustered(fit) && any(df1 > 1 & df1 <= get_test_df(fit), na.rm = TRUE)
  ) {
    gettext("The p-value of a joint test is from Hotelling's distribution.")
  }
}
