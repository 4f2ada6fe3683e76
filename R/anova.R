#' Analysis of variance (ANOVA): F tests of terms and of nested models
#'
#' With one fit, `anova()` tests each term. With several fits, it compares each
#' fit with the previous one by a partial F test. The null hypothesis is that
#' the coefficients of the added terms are 0. Every such test uses the mean
#' squared error (MSE) of the largest model. For tests that use the MSE of the
#' larger model in each step, see `change` in [compare_fits()].
#'
#' Fits can be compared only if they have the same rows, response and weights,
#' and are nested: the smaller (reduced, restricted) model is a special case of
#' the larger (full, unrestricted) model. This depends on the space that the
#' columns span, and not on their names. For example, `y ~ I(x + z)` is nested
#' in `y ~ x + z`. Other comparisons give an error. With a robust covariance the
#' tests are Wald tests that use the larger fit's covariance. With clusters, the
#' p-values are those of [test_hypothesis()].
#'
#' @section Types of sums of squares:
#' | `type` | Each term is tested after | Depends on the terms' order |
#' | --- | --- | --- |
#' | 1 | the terms before it | yes |
#' | 2 | all other terms, except interactions that contain it | no |
#' | 3 | all other terms | no |
#'
#' Types 2 and 3 are the same for any contrasts and any baseline. Type 3 tests
#' the unweighted means over the levels of the other factors, as SPSS and SAS
#' do, and as `car::Anova()` does under `contr.sum`. If a term interacts with a
#' numeric predictor, type 3 tests it where that predictor is 0, so [centered()]
#' may be useful. If a combination of factor levels has no rows (an empty cell),
#' only the estimable part of each hypothesis is tested.
#'
#' These two types also give each term's partial R-squared (partial eta
#' squared): SS / (SS + SSE), where SS is the term's sum of squares and SSE is
#' the residual sum of squares.
#'
#' @param object A fit from [regress()].
#' @param ... More fits.
#' @param test A string, for several fits: `"F"`, `"Chisq"` or `"Cp"`.
#' @param scale A number, the error variance; 0 uses the estimate from the
#'   largest model.
#' @param type A number, for one fit: 1, 2 or 3, the type of sums of squares.
#' @return The table that [anova.lm()] gives. A comparison prints the change in
#'   R-squared, and has it in the attribute `r_squared_change`. Types 2 and 3
#'   add the column `Partial R2`.
#' @concept type II and type III sums of squares
#' @concept partial eta squared
#' @concept partial F test
#' @concept nested models
#' @concept reduced and full model
#' @concept extra sum of squares
#' @concept sequential sums of squares
#' @concept ANCOVA
#' @concept analysis of covariance
#' @concept restricted and unrestricted model
#' @examples
#' small <- regress(mpg ~ wt, mtcars)
#' large <- regress(mpg ~ wt + hp + qsec, mtcars)
#' anova(large)
#' anova(small, large)
#' anova(regress(mpg ~ factor(cyl) * factor(am), mtcars), type = 3)
#' @export
anova.leastsq <- function(object, ..., test = "F", scale = 0, type = 1) {
  fits <- lapply(list(migrate_fit(object, "object"), ...), convert_from_lm)
  names <- names(fits) %||% character(length(fits))
  for (i in seq_along(fits)) {
    if (nzchar(names[i]) && !is.list(fits[[i]])) {
      do.call(check_dots, c(fits[i], list(known = c("test", "scale", "type"))))
    }
    fits[[i]] <- check_fit(fits[[i]], if (nzchar(names[i])) names[i] else "...")
  }
  if (!is.null(test)) {
    test <- check_choice(test, "test", c("F", "Chisq", "Cp", "LRT"))
  }
  check_scale(scale)
  type <- read_anova_type(type, length(fits))
  if (type > 1L) {
    build_adjusted_anova(fits[[1L]], type)
  } else if (length(fits) == 1L) {
    build_term_anova(fits[[1L]])
  } else {
    build_nested_anova(unname(fits), test, scale)
  }
}

read_anova_type <- function(type, fit_count) {
  names <- c("1", "2", "3", "I", "II", "III")
  index <- if (is_literal(type)) match(as.character(type), names)
  check_argument(!is.na(index), type, "type", gettext("1, 2 or 3"))
  index <- (index - 1L) %% 3L + 1L
  check_argument(
    index == 1L || fit_count == 1L,
    type,
    "type",
    gettext("1 in a comparison of several fits"),
    gettext("Types 2 and 3 test the terms of one fit: `anova(fit, type = 2)`.")
  )
  index
}

check_scale <- function(scale) {
  is_valid <- is_number(scale) && scale >= 0
  check_argument(is_valid, scale, "scale", gettext("a number, 0 or more"))
}

new_anova <- function(columns, row_names, heading) {
  class <- c("leastsq_anova", "anova")
  table <- new_table(columns, class = class, row_names = row_names)
  `attr<-`(table, "heading", heading)
}

# stats prints these tables at an English console, with enough digits for the
# p-values. Its method has no translations.
#' @export
print.leastsq_anova <- function(x, ...) {
  arguments <- list(...)
  digits <- arguments[["digits"]] %||% max(getOption("digits") - 2L, 3L)
  is_p_value <- startsWith(names(x), "Pr(")
  is_numeric <- all(vapply(x, is.numeric, NA))
  if (!uses_word_headings() || !is_numeric) {
    # `dig.tst` is the argument of printCoefmat(), and this is its default.
    p_digits <- max(1L, min(5L, digits - 1L))
    p_values <- as.double(if (is_numeric) unlist(as.list(x)[is_p_value]))
    p_digits <- max(p_digits, count_p_digits(p_values, p_digits))
    return(NextMethod(dig.tst = arguments[["dig.tst"]] %||% p_digits))
  }
  heading <- unlist(strsplit(sprintf("%s\n", attr(x, "heading")), "\n"))
  cells <- lapply(x, format_mixed, digits)
  cells[is_p_value] <- lapply(as.list(x)[is_p_value], format_p)
  has_stars <- arguments[["signif.stars"]] %||% getOption("show.signif.stars")
  legend <- NULL
  if (isTRUE(has_stars) && !is_in_document() && sum(is_p_value) == 1L) {
    levels <- read_star_levels(TRUE)
    stars <- format_stars(x[[which(is_p_value)]], levels)
    cells[[which(is_p_value)]] <- paste(
      cells[[which(is_p_value)]],
      pad_text(stars, 3L, left = TRUE)
    )
    legend <- if (any(nzchar(stars))) c("", wrap_text(describe_stars(levels)))
  }
  names(cells) <- translate_values(
    names(cells),
    c("F value" = gettext("F value"))
  )
  labels <- c(Residuals = gettext("Residuals"), "<none>" = gettext("<none>"))
  cells <- c(list(" " = translate_values(rownames(x), labels)), cells)
  lines <- utils::head(format_blocks(cells, indent = ""), -1L)
  writeLines(c(gsub(" +", " ", trimws(heading)), "", lines, legend))
  invisible(x)
}

format_anova_title <- function(fit, df1) {
  note <- wrap_text(describe_covariance(fit, gettext("Wald tests"), df1))
  lines <- if (length(note) > 0L) {
    note
  } else {
    gettext("Analysis of Variance Table")
  }
  paste0(lines, "\n", collapse = "")
}

build_term_anova <- function(fit) {
  require_capability(
    fit,
    c("unrestricted", "uninstrumented"),
    gettext("An ANOVA table by term")
  )
  term <- fit$assign[!is.na(fit$estimates)]
  sets <- split(seq_along(term)[term > 0L], term[term > 0L])
  effects <- cpp_compute_effects(get_solution(fit)) *
    (fit$statistics$total_norm > 0)
  sum_sq <- vapply(sets, \(indices) sum(effects[indices]^2), 1)
  sum_sq <- unname(c(sum_sq, fit$statistics$residual_norm^2))
  df <- unname(c(lengths(sets), fit$df.residual))
  f <- cpp_test_effects(get_solution(fit), sets, get_workers())
  error_df <- compute_joint_df(fit, lapply(sets, \(j) diag(fit$rank)[, j]))
  p_values <- compute_f_p_value(f, unname(lengths(sets)), fit, error_df)
  labels <- attr(fit$terms, "term.labels")[as.integer(names(sets))]
  columns <- list(
    Df = df,
    "Sum Sq" = sum_sq,
    "Mean Sq" = compute_mean_square(sum_sq, df),
    "F value" = c(f, NA),
    "Pr(>F)" = c(p_values, NA)
  )
  response <- gettextf("Response: %s", fit$schema$variables[[1L]]$name)
  heading <- c(format_anova_title(fit, lengths(sets)), response)
  new_anova(columns, c(labels, "Residuals"), heading)
}

build_nested_anova <- function(fits, test, scale) {
  df <- as.double(pull_field(fits, "df.residual"))
  added <- c(NA, -diff(df))
  later <- seq_along(fits)[-1L]
  steps <- lapply(later, function(i) {
    compare_nested(fits, if (added[i] >= 0) i - 1:0 else i - 0:1)
  })
  get_by_step <- function(name) c(NA, pull_field(steps, name))
  # Sums of squares can overflow where ratios of their roots do not.
  scale_extra <- function(by) sign(added) * (get_by_step("extra_norm") / by)^2
  rss <- pull_field(get_fields(fits, "statistics"), "residual_norm")^2
  table <- list(
    Res.Df = df,
    RSS = rss,
    Df = added,
    "Sum of Sq" = scale_extra(1)
  )
  largest <- fits[[which.min(df)]]
  is_robust <- !has_capability(largest, "classical")
  if (is_robust && !(identical(test, "F") && scale == 0)) {
    expected <- gettext('"F", with no `scale`, for a robust fit')
    fail_argument(test, "test", expected)
  }
  sigma <- if (scale == 0) largest$statistics$sigma else sqrt(scale)
  chi_squared <- abs(scale_extra(sigma))
  chi_squared[added == 0 | !is.finite(chi_squared)] <- NA
  if (identical(test, "F")) {
    table$F <- if (is_robust) {
      get_by_step("statistic")
    } else {
      chi_squared / abs(added)
    }
    error_df <- if (is_robust) get_by_step("df") else min(df)
    table$`Pr(>F)` <- compute_f_p_value(table$F, abs(added), largest, error_df)
  } else if (identical(test, "Cp")) {
    table$Cp <- rss + 2 * sigma^2 * (count_cases(largest) - df)
  } else if (!is.null(test)) {
    table$`Pr(>Chi)` <- pchisq(chi_squared, abs(added), lower.tail = FALSE)
  }
  change <- scale_extra(get_total_norm(largest))
  describe <- function(fit) {
    absorbed <- sprintf("effect(%s)", fit$absorbed$labels)
    toString(c(
      paste(c(format_formula(fit), absorbed), collapse = " + "),
      format_restrictions(fit)
    ))
  }
  models <- gettextf(
    "Model %d: %s",
    seq_along(fits),
    vapply(fits, describe, "")
  )
  template <- gettext("Change in R-squared, model %d to %d: %s")
  heading <- c(
    format_anova_title(largest, abs(added)),
    paste(models, collapse = "\n"),
    sprintf(template, later - 1L, later, format_number(change[-1L], 4L)),
    if (length(fits) > 2L && !is.null(test) && scale == 0) {
      wrap_text(describe_error_term(largest, which.min(df)))
    }
  )
  result <- new_anova(table, seq_along(fits), heading)
  if (identical(test, "F") && scale == 0) {
    # For show_work(): see convert_nested_tests().
    attr(result, "working") <- list(
      df = df,
      sse = rss,
      statistic = table$F,
      p_value = table$`Pr(>F)`,
      error_df = rep_len(error_df, length(df)),
      is_wald = !is_sums_test(largest),
      is_clustered = is_clustered(largest),
      models = models,
      notes = describe_covariance(largest, gettext("Wald tests"))
    )
  }
  structure(
    result,
    r_squared_change = change,
    error_df = if (identical(test, "F")) rep_len(error_df, length(fits))
  )
}

# `index` is that of the `largest` fit in a comparison.
describe_error_term <- function(largest, index) {
  if (!has_capability(largest, "classical")) {
    return(gettext(
      "Each test uses the covariance of the larger of its models."
    ))
  }
  gettextf(
    "Every test uses the mean squared error of model %d, the largest (residual df: %s).", # nolint: line_length_linter.
    index,
    format_integer(largest$df.residual)
  )
}
