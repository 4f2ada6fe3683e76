#' @rdname leastsq-groups
#' @export
predict.leastsq_groups <- function(
  object,
  newdata = NULL,
  interval = c("none", "confidence", "prediction"),
  level = 0.95,
  ...
) {
  fits <- unclass(object)
  force_argument(newdata, substitute(newdata), parent.frame())
  interval <- check_choice(
    interval,
    "interval",
    c("none", "confidence", "prediction")
  )
  check_probability(level, "level")
  check_dots(
    ...,
    allow = if (interval == "prediction") c("pred.var", "mean_of", "weights")
  )
  if (is.null(newdata) && interval == "none") {
    return(get_group_row_values(fits, "fitted.values"))
  }
  newdata <- as_table(newdata)
  expected <- gettext(
    "a data frame with the predictors and the columns of `by`"
  )
  check_argument(is.data.frame(newdata), newdata, "newdata", expected)
  codes <- match_new_groups(fits, newdata)
  result <- matrix(NA_real_, nrow(newdata), if (interval == "none") 1L else 3L)
  dimnames(result) <- list(
    rownames(newdata),
    c("fit", "lwr", "upr")[seq_len(ncol(result))]
  )
  # The groups that their moments solved are well conditioned, so doubles
  # suffice.
  is_direct <- fits$statistics[, "method"] %in% 1 & interval == "none"
  direct_rows <- which(is_direct[codes])
  if (length(direct_rows) > 0L) {
    model_data <- evaluate_newdata(
      fits$shared,
      take_group_rows(newdata, direct_rows),
      na.pass
    )
    x <- cpp_build_model_matrix(
      build_design(fits$shared$schema, model_data, FALSE),
      FALSE,
      get_workers()
    )
    values <- rowSums(
      x * fits$coefficients[codes[direct_rows], seq_len(ncol(x)), drop = FALSE]
    )
    if (!all(is.finite(values))) {
      warn_non_finite(fits$shared$schema, model_data)
    }
    result[direct_rows] <- replace(values, !is.finite(values), NA)
  }
  has_fit <- lengths(get_fields(fits$outcomes, "message")) == 0L
  indices <- intersect(which(has_fit & !is_direct), codes)
  delayedAssign("stored_rows", restore_group_rows(fits))
  for (rows in split_row_indices(codes, indices)) {
    result[rows, ] <- predict(
      get_group_fit(fits, codes[rows[1L]], stored_rows),
      take_group_rows(newdata, rows),
      interval = interval,
      level = level,
      ...,
      extrapolation = FALSE
    )
  }
  if (interval == "none") `names<-`(c(result), rownames(result)) else result
}

# Each new row's group, or NA if a value of `by` is missing.
match_new_groups <- function(fits, newdata) {
  groups <- encode_groups(evaluate_group_keys(fits$by, newdata))
  indices <- match_keys(groups$keys, fits$keys)
  if (anyNA(indices)) {
    unseen <- label_groups(groups$keys)[is.na(indices)]
    fail(
      "unseen_level",
      gettextf(
        "`newdata` has the group %s, which was not fitted.",
        join_list(quote_text(unseen))
      ),
      gettextf("The labels are %s.", join_list(quote_text(fits$labels)))
    )
  }
  indices[as.integer(groups$codes)]
}
