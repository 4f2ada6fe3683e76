# broom's augment(): a table with a fit's values by row added.

#' @rdname leastsq-tidiers
#' @exportS3Method generics::augment
augment.leastsq <- function(
  x,
  data = NULL,
  newdata = NULL,
  se_fit = FALSE,
  interval = c("none", "confidence", "prediction"),
  conf.level = 0.95,
  ...
) {
  x <- migrate_fit(x, "x")
  check_flag(se_fit, "se_fit")
  check_probability(conf.level, "conf.level")
  if ("level" %in% ...names()) {
    fail_argument(list(...)$level, "level", gettext("passed as `conf.level`"))
  }
  table <- newdata %||% data %||% pad_model_frame(x)
  name <- if (is.null(newdata)) "data" else "newdata"
  check_argument(is.data.frame(table), table, name, gettext("a data frame"))
  if (is.null(newdata)) {
    rows <- if (is.null(data)) get_padded_rows(x) else match_data_rows(x, data)
    x$na.action <- NULL
  }
  predicted <-
    predict(x, newdata, se_fit, interval = interval, level = conf.level, ...)
  values <- as.matrix(if (se_fit) predicted$fit else predicted)
  added <- lapply(seq_len(ncol(values)), function(j) values[, j])
  names(added) <- c(".fitted", ".lower", ".upper")[seq_along(added)]
  added$.se.fit <- if (se_fit) predicted$se.fit
  response <- x$schema$term_columns[x$schema$variables[[1L]]$column_indices]
  if (is.null(newdata)) {
    added$.resid <- x$residuals
    if (has_capability(x, direct_ols)) {
      measures <- c("leverage", "sigma", "cooks_distance", "standardized")
      added[c(".hat", ".sigma", ".cooksd", ".std.resid")] <-
        compute_case_measures(x, measures)[measures]
    }
    added <- lapply(added, `[`, rows)
    if (!is.null(added$.hat)) {
      # A row outside the fit has no leverage, and deleting it changes nothing.
      added$.hat[is.na(rows)] <- 0
      added$.sigma[is.na(rows)] <- sigma(x)
    }
  } else if (all(pull_field(response, "inputs") %in% names(newdata))) {
    model_data <- evaluate_new_rows(x, newdata, variables = 1L)
    added$.resid <- get_response(x, model_data) - added$.fitted
  }
  columns <- as.list(table)
  if (any(attr(table, "row.names") != seq_len(nrow(table)))) {
    columns <- c(list(.rownames = rownames(table)), columns)
  }
  columns[names(added)] <- lapply(added, unname)
  structure(
    new_tibble(columns),
    terms = attr(table, "terms"),
    na.action = attr(table, "na.action")
  )
}

# The fitted rows' indices, with NA where na.exclude() dropped a row.
get_padded_rows <- function(fit) {
  naresid(fit$na.action, seq_along(fit$residuals))
}

pad_model_frame <- function(fit) {
  frame <- model.frame(fit)
  rows <- get_padded_rows(fit)
  if (anyNA(rows)) {
    frame <- frame[rows, , drop = FALSE]
    rownames(frame) <- names(residuals(fit))
    # The dropped rows take their values from the data.
    data <- get_fitted_data(fit)
    if (is.data.frame(data) && nrow(data) == length(rows)) {
      names <- intersect(names(frame), names(data))
      frame[names] <- as.list(data)[names]
    }
  }
  frame
}

# For each row of `data`, its index among the fitted rows, or NA.
match_data_rows <- function(fit, data) {
  fitted <- seq_along(fit$residuals)
  layouts <- list(
    match_fitted_rows(fit, gettext("`augment()` without `newdata`")),
    get_padded_rows(fit),
    fitted
  )
  inputs <- get_fitted_inputs(fit)
  for (rows in layouts[lengths(layouts) == nrow(data)]) {
    used <- which(!is.na(rows))
    is_same <- function(name) {
      if (identical(data[[name]], inputs[[name]]) && identical(rows, fitted)) {
        return(TRUE)
      }
      supplied <- take_rows(clean_column(data[[name]]), used)
      stored <- take_rows(inputs[[name]], rows[used])
      isTRUE(all(strip_attributes(supplied) == strip_attributes(stored)))
    }
    if (all(vapply(intersect(names(inputs), names(data)), is_same, NA))) {
      return(rows)
    }
  }
  fail(
    "other_rows",
    gettext("`data` does not have the rows that were fitted, in their order."),
    gettext("For any other rows, use `newdata`.")
  )
}
