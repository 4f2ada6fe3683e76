# predict(adjust =): the multiplier for the family of the rows in `model_data`.
compute_family_multiplier <- function(fit, model_data, request) {
  adjust <- request$adjust
  is_mean <- is.null(request$noise)
  check_argument(
    request$has_interval,
    adjust,
    "adjust",
    gettext("\"none\" when there is no `interval`"),
    gettext("Add `interval = \"confidence\"` or `interval = \"prediction\"`.")
  )
  check_argument(
    is_mean || adjust != "working-hotelling",
    adjust,
    "adjust",
    gettext("\"bonferroni\" or \"scheffe\" for prediction intervals"),
    gettext("The Working-Hotelling band is for the mean response.")
  )
  # A row without a prediction is not in the family.
  count <- if (!is_mean || adjust == "bonferroni") {
    sum(!is.na(predict_rows(fit, model_data, "fit", request)$fit))
  }
  dimension <- if (is_mean) count_cases(fit) - fit$df.residual else count
  compute_multiplier(fit, adjust, request$level, request$df, count, dimension)
}
