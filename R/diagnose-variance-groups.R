# The tests of test_variance() that compare groups. `key` is a number or a
# factor by fitted row, with the `name` that the user gave it; both may be NULL.

# Unlike the response minus the residuals, these are equal in equal rows.
compute_exact_fitted <- function(fit) {
  compute_linear_predictor(fit, get_model_data(fit)) + (get_offset(fit) %||% 0)
}

get_row_copies <- function(fit) {
  count_row_cases(fit) %||% rep_len(1, length(fit$residuals))
}

# The levels of `key` that have cases, and each row's `index` among them.
index_variance_groups <- function(key, name, copies, max_count = Inf) {
  is_used <- tabulate(as.integer(key)[copies > 0], nlevels(key)) > 0L
  require_testable(
    sum(is_used) >= 2L && sum(is_used) <= max_count,
    gettextf(
      "The number of groups in %s is %d, which is not valid for this test.",
      mark_code(name),
      sum(is_used)
    ),
    gettext("Give `by` a condition for two groups, such as `~ x > 70`.")
  )
  index <- match(as.integer(key), which(is_used), 1L)
  list(labels = levels(key)[is_used], index = index)
}

describe_variance_alternative <- function(alternative) {
  switch(
    alternative,
    two.sided = gettext("the groups have different variances"),
    greater = gettext("the second group has the larger variance"),
    less = gettext("the first group has the larger variance")
  )
}

new_variance_table <- function(columns, name, translations = NULL) {
  title <- if (is.null(name)) {
    gettext("Groups by fitted value:")
  } else {
    gettextf("Groups by %s:", name)
  }
  headings <- c(
    group = gettext("Group"),
    median = gettext("Median"),
    mean_deviation = gettext("Mean deviation")
  )
  new_noted_table(
    columns,
    "leastsq_variance_groups",
    title,
    NULL,
    headings = headings,
    translations = translations
  )
}

test_goldfeld_quandt <- function(fit, key, name, omit, alternative, alpha) {
  require_capability(fit, "unrestricted", gettext("The Goldfeld-Quandt test"))
  copies <- get_row_copies(fit)
  if (is.factor(key)) {
    expected <- gettext("0 if `by` gives the groups")
    check_argument(omit == 0, omit, "omit", expected)
    groups <- index_variance_groups(key, name, copies, 2L)
    parts <- lapply(1:2, \(i) copies * (groups$index == i))
    names(parts) <- groups$labels
  } else {
    parts <- split_sorted_cases(
      key %||% compute_exact_fitted(fit),
      copies,
      omit
    )
  }
  model_data <- get_model_data(fit)
  fit_part <- function(copies) {
    rows <- which(copies > 0)
    part <- select_fitted_rows(fit, rows, model_data)
    if (!is.null(part$weights)) {
      part <- copy_rows(part, part$selection)
      part$weights <- (copies * (fit$weights %||% 1))[rows]
    }
    part$cases <- sum(copies)
    report <- if (part$cases > 0) {
      design <- build_design(fit$schema, part)
      estimate_auxiliary_report(design)
    }
    require_testable(
      part$cases > report$rank && report$statistics$residual_norm > 0,
      gettext("The model fits one of the two groups exactly."),
      gettext("Use larger groups or a smaller model.")
    )
    c(part$cases, part$cases - report$rank, report$statistics$residual_norm)
  }
  fits <- vapply(unname(parts), fit_part, numeric(3L))
  df <- fits[2L, ]
  sigma <- fits[3L, ] / sqrt(df)
  ratio <- (sigma[2L] / sigma[1L])^2
  # The ratio is inverted where that puts the rejection region on the right.
  tail_count <- 1L + (alternative == "two.sided")
  is_inverted <- alternative == "less" ||
    (tail_count == 2L && pf(ratio, df[2L], df[1L]) < 0.5)
  test <- new_f_test(
    if (is_inverted) 1 / ratio else ratio,
    if (is_inverted) df else rev(df),
    alpha / tail_count,
    gettext("Goldfeld-Quandt test"),
    gettext("the errors have equal variance"),
    describe_variance_alternative(alternative),
    NULL
  )
  test[c("alpha", "p.value")] <- list(alpha, tail_count * test$p.value)
  columns <- list(group = names(parts), n = fits[1L, ], df = df)
  columns[c("sum_sq", "mean_sq")] <- list(fits[3L, ]^2, sigma^2)
  halves <- c(low = gettext("low"), high = gettext("high"))
  test$table <- new_variance_table(columns, name, if (!is.factor(key)) halves)
  notes <- c(
    if (is_inverted) {
      gettext(
        "F is the mean square of the first group divided by that of the second."
      )
    } else {
      gettext(
        "F is the mean square of the second group divided by that of the first."
      )
    },
    if (tail_count == 2L) {
      gettext("The test is two-sided, so each tail has half of alpha.")
    }
  )
  label_test(test, fit, notes)
}

# How many of each row's `copies` are in the low and in the high part of `key`.
split_sorted_cases <- function(key, copies, omit) {
  n <- sum(copies)
  omitted <- if (omit < 1) omit * n else omit
  ends <- floor((n + c(-1, 1) * omitted) / 2 + 1e-9)
  sorted <- order(key)
  last <- replace(copies, sorted, cumsum(copies[sorted]))
  list(
    low = pmax.int(0, pmin.int(copies, ends[1L] - last + copies)),
    high = pmax.int(0, pmin.int(copies, last - ends[2L]))
  )
}

# The median of `x` in each group. `group` takes every value from 1 to its
# maximum.
compute_group_medians <- function(x, group, copies) {
  sorted <- order(group, x)
  last <- cumsum(copies[sorted])
  ends <- last[cumsum(tabulate(group))]
  middle <- (c(0, ends[-length(ends)]) + 1 + ends) / 2
  get_case <- \(rank) x[sorted[findInterval(rank - 1, last) + 1L]]
  get_case(floor(middle)) / 2 + get_case(ceiling(middle)) / 2
}

split_at_median <- function(key, copies) {
  median <- compute_group_medians(key, rep_len(1L, length(key)), copies)
  is_maximum <- median >= max(key[copies > 0])
  is_high <- if (is_maximum) key >= median else key > median
  signs <- if (is_maximum) c("<", ">=") else c("<=", ">")
  labels <- paste(signs, format_number(median))
  structure(1L + is_high, levels = labels, class = "factor")
}

# The cells of a model that has only factors, or NULL.
find_factor_cells <- function(fit) {
  variables <- fit$schema$variables[find_term_variables(fit$schema)]
  if (
    all(lengths(get_fields(variables, "levels")) > 0L) && length(variables) > 0L
  ) {
    values <- lapply(variables, get_variable_value, get_model_data(fit))
    list(
      key = interaction(
        lapply(values, factor, exclude = NULL),
        drop = TRUE,
        sep = ":"
      ),
      name = paste(pull_field(variables, "name"), collapse = ":")
    )
  }
}

test_brown_forsythe <- function(fit, key, name, alternative, alpha) {
  copies <- get_row_copies(fit)
  if (is.null(key)) {
    cells <- find_factor_cells(fit)
    key <- cells$key %||% compute_exact_fitted(fit)
    name <- cells$name
  }
  if (!is.factor(key)) {
    key <- split_at_median(key, copies)
  }
  groups <- index_variance_groups(key, name %||% "fitted(fit)", copies)
  index <- groups$index
  unit <- fit$statistics$sigma
  residuals <- unname(compute_pearson_residuals(fit)) / unit
  medians <- compute_group_medians(residuals, index, copies)
  deviations <- abs(residuals - medians[index])
  sums <- unname(rowsum(cbind(copies, copies * deviations), index))
  n <- sums[, 1L]
  means <- sums[, 2L] / n
  df <- c(length(n) - 1, sum(n) - length(n))
  within <- sum(copies * (deviations - means[index])^2) / df[2L]
  require_testable(
    df[2L] > 0 && within > 1e-20,
    gettext("The absolute deviations do not vary within the groups."),
    gettext("Give `by` fewer groups, with three or more cases each.")
  )
  method <- gettext("Brown-Forsythe test")
  null <- gettext("the errors have equal variance")
  other <- describe_variance_alternative(alternative)
  if (df[1L] > 1) {
    expected <- gettext("\"two.sided\" for more than two groups")
    check_argument(
      alternative == "two.sided",
      alternative,
      "alternative",
      expected
    )
    between <- sum(n * (means - sum(sums[, 2L]) / sum(n))^2) / df[1L]
    test <- new_f_test(between / within, df, alpha, method, null, other, NULL)
  } else {
    statistic <- diff(means) / sqrt(within * sum(1 / n))
    tail_count <- 1 + (alternative == "two.sided")
    side <- switch(alternative, less = -1, greater = 1, sign(statistic))
    test <- new_test(
      method,
      NULL,
      statistic = c(t = statistic),
      parameter = c(df = df[2L]),
      p.value = tail_count * pt(-side * statistic, df[2L]),
      critical_value = qt(
        alpha / tail_count,
        df[2L],
        lower.tail = alternative == "less"
      ),
      alpha = alpha,
      alternative = alternative,
      null_hypothesis = null,
      alternative_hypothesis = other
    )
  }
  columns <- list(group = groups$labels, n = n, median = medians * unit)
  columns$mean_deviation <- means * unit
  test$table <- new_variance_table(columns, name)
  label_test(test, fit)
}
