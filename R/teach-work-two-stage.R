# The working of two-stage least squares. The second stage has the steps of any
# matrix model, with the projected columns Xhat in place of X.

# The `work` with the second stage's `xtx` and `xty`; the same of the `observed`
# columns; and by endogenous column, the numbers of its `first_stages`.
add_two_stage_work <- function(work, limit) {
  fit <- unclass(work$fit)
  work$observed <- work[c("xtx", "xty")]
  kept <- get_augmented_indices(fit)[!is.na(fit$estimates)]
  moments <- fit$instruments$stages$projected_moments
  sums <- compute_cross_products(moments, c(kept, get_response_index(fit)))
  work$xtx[] <- sums[seq_along(kept), seq_along(kept)]
  work$xty[] <- sums[seq_along(kept), length(kept) + 1L]
  columns <- find_endogenous_columns(fit)
  work$first_stages <- lapply(columns, function(column) {
    stage <- build_first_stage(column, fit)
    check_work_supported(stage)
    result <- unclass(compute_work(stage, limit))[c("xtx", "xty")]
    result$name <- fit$schema$names[column]
    result$coefficients <- stage$estimates[!is.na(stage$estimates)]
    if (has_capability(fit, "rows")) {
      rows <- utils::head(find_counted_rows(fit), limit)
      x <- build_augmented_rows(stage, select_fitted_rows(stage, rows))
      excluded <- setdiff(names(result$coefficients), fit$schema$names)
      indices <- get_augmented_indices(stage)[match(
        excluded,
        stage$schema$names
      )]
      result$sheet <- cbind(
        x[, c(indices, ncol(x)), drop = FALSE],
        stage$fitted.values[rows]
      )
      colnames(result$sheet) <- c(excluded, "x", "xhat")
    }
    result
  })
  work
}

# The `sections` of least squares, changed for two stages.
adapt_two_stage_sections <- function(sections) {
  sections[c("anova", "r_squared", "f_test", "standardized")] <- NULL
  sections$equations <- function(work, digits) {
    steps <- format_matrix_equations(work, digits)
    text <- gettext(
      "Xhat is X with each endogenous column replaced by its first-stage fitted values. The second stage is least squares of y on Xhat." # nolint: line_length_linter.
    )
    heading <- gettext("Second stage: cross-products")
    steps[[1L]] <- c(heading, format_paragraph(text), steps[[1L]][-1L])
    steps
  }
  sections$coefficients <- function(work, digits) {
    c(
      format_matrix_estimates(work, digits),
      format_covariance_ratio(work, digits)
    )
  }
  append(sections, list(first_stage = format_first_stages), 1L)
}

format_first_stages <- function(work, digits) {
  w <- if (is_weighted(work$fit)) "W" else ""
  zz <- sprintf("Z'%sZ", w)
  zx <- sprintf("Z'%sx", w)
  lapply(work$first_stages, function(stage) {
    names <- names(stage$coefficients)
    show <- function(name, x) format_matrix(name, x, names, digits)
    labels <- format_math_name(sub("^[(]Intercept[)]$", "", names))
    c(
      gettextf("First stage for %s", stage$name),
      format_paragraph(gettextf(
        "Here x denotes %s, and Z has all the instruments: %s.",
        stage$name,
        join_list(names, limit = 100L)
      )),
      show(zz, stage$xtx),
      show(zx, stage$xty),
      show(sprintf("a = (%s)^-1 %s", zz, zx), stage$coefficients),
      format_math(c(
        format_symbol("xhat ="),
        format_math_sum(stage$coefficients, labels, digits, 100L)
      )),
      format_first_stage_rows(stage$sheet, digits)
    )
  })
}

format_first_stage_rows <- function(sheet, digits) {
  if (!is.null(sheet)) {
    columns <- lapply(split(sheet, col(sheet)), format_mixed, digits)
    columns <- c(list(rownames(sheet)), columns)
    names(columns) <- c(gettext("Row"), colnames(sheet))
    c(
      format_paragraph(gettext("The fitted values xhat of the first rows:")),
      format_blocks(columns)
    )
  }
}

# The textbook's form of the slope; NULL unless there is one predictor and one
# instrument.
format_covariance_ratio <- function(work, digits) {
  fit <- work$fit
  stage <- work$first_stages[1L][[1L]]
  if (!fit$schema$intercept || fit$rank != 2L || length(stage$xty) != 2L) {
    return(NULL)
  }
  szz <- stage$xtx[2L, 2L] - stage$xtx[1L, 2L]^2 / stage$xtx[1L, 1L]
  szx <- stage$coefficients[[2L]] * szz
  slope <- fit$estimates[!is.na(fit$estimates)][[2L]]
  values <- c(b1 = slope, zy = slope * szx, zx = szx)
  step <- make_step_formatter(NULL, values, c(zy = "S_zy", zx = "S_zx"), digits)
  list(c(
    gettext("The slope as a ratio"),
    format_paragraph(gettext(
      "With one predictor x and one instrument z, the slope is the ratio of two sums of products of deviations from the means." # nolint: line_length_linter.
    )),
    step(b1 ~ zy / zx)
  ))
}

format_two_stage_residuals <- function(work, digits) {
  fit <- work$fit
  observed <- work$observed
  b <- fit$estimates[!is.na(fit$estimates)]
  values <- c(
    yy = work$yty,
    bxy = sum(b * observed$xty),
    bxxb = sum(b * observed$xtx %*% b)
  )
  templates <- c("y'%sy", "b'X'%sy", "b'X'%sXb", "X'%sX", "X'%sy")
  symbols <- sprintf(templates, if (is_weighted(fit)) "W" else "")
  step <- make_step_formatter(
    fit,
    values,
    setNames(symbols[1:3], names(values)),
    digits
  )
  c(
    format_paragraph(gettext(
      "The residuals are y - Xb, with the observed X. Those of the second-stage regression would give the wrong standard errors." # nolint: line_length_linter.
    )),
    format_matrix(symbols[4L], observed$xtx, names(b), digits),
    format_matrix(symbols[5L], observed$xty, names(b), digits),
    step(SSE ~ yy - 2 * bxy + bxxb)
  )
}
