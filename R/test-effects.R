# The classical F test that the absorbed effects are all equal: its `statistic`,
# `df`, `df_residual` and `p_value`. NULL for a fit that has no such test.
test_absorbed_effects <- function(fit) {
  is_testable <- !has_capability(fit, "unabsorbed") &&
    has_capability(fit, direct_ols) &&
    isTRUE(fit$statistics$sigma > 0)
  pooled <- if (is_testable) estimate_pooled(fit)
  df <- if (!is.null(pooled)) count_residual_df(pooled) - fit$df.residual
  if (!isTRUE(df > 0)) {
    return(NULL)
  }
  ratio <- pooled$statistics$residual_norm / fit$statistics$residual_norm
  statistic <- max(ratio^2 - 1, 0) * fit$df.residual / df
  list(
    statistic = statistic,
    df = df,
    df_residual = fit$df.residual,
    p_value = pf(statistic, df, fit$df.residual, lower.tail = FALSE)
  )
}

# The C++ report of the model with one intercept in place of the effects.
estimate_pooled <- function(fit) {
  report <- fit$absorbed$pooled
  if (is.null(report)) {
    design <- get_design(fit)
    design[c("effects", "intercept")] <- list(NULL, TRUE)
    report <- estimate_design(design)$report
  }
  if (has_capability(fit, "unrestricted")) {
    return(report)
  }
  equations <- fit$constraints
  equations$left <- rbind(0, equations$left)
  solution <- get_solution(report)
  solution <- cpp_restrict_solution(solution, equations, get_workers())
  cpp_build_report(solution, get_workers())
}
