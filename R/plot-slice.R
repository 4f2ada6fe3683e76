# A slice shows the model over one or two raw columns, with the rest constant.

# The `fit` to predict from; its predictors' raw columns as `inputs`; the
# `choices` among them for an axis; which are `discrete`; and those that are
# `stepped`, because the formula makes factors of them.
new_slice <- function(view) {
  require_capability(
    view$fit,
    "unabsorbed",
    gettext("A plot of the fitted line or plane")
  )
  fit <- remove_last_residuals(view$fit)
  # A term that the others determine cannot stay constant while they vary.
  kept <- setdiff(fit$schema$assign[!is.na(fit$estimates)], 0L)
  has_aliased_term <- length(kept) < length(fit$schema$terms)
  if (
    has_aliased_term &&
      has_capability(fit, c("unrestricted", direct_ols))
  ) {
    formula <- build_subformula(fit, kept)
    fit <- suppressWarnings(refit(fit, formula), "leastsq_warning")
  }
  schema <- fit$schema
  inputs <- as.list(get_fitted_inputs(fit))[find_variable_inputs(schema, -1L)]
  inputs <- lapply(inputs, view$pick)
  choices <- find_variable_inputs(schema, find_term_variables(schema))
  choices <- choices[vapply(inputs[choices], NCOL, 1L) == 1L]
  discrete <- vapply(inputs, \(x) is_categorical(x) || is.character(x), NA)
  stepped <- NULL
  for (index in find_term_variables(schema)) {
    # factor(x) has a level for each value of x, but cut(x) has not.
    count <- length(schema$variables[[index]]$levels)
    for (name in find_variable_inputs(schema, index)[count > 0L]) {
      stepped <- c(stepped, name)
      discrete[name] <- discrete[name] ||
        length(unique(inputs[[name]])) <= count
    }
  }
  list(
    fit = fit,
    inputs = inputs,
    choices = choices[order(choices %in% stepped)],
    discrete = discrete,
    stepped = stepped
  )
}

# Values that occur in `x`, at these `shares` of the cases.
find_quantiles <- function(x, shares, counts = NULL) {
  key <- as.double(if (is.matrix(x)) x[, 1L] else x)
  if (is.null(counts)) {
    known <- if (anyNA(key)) key[!is.na(key)] else key
    ranks <- ceiling(shares * length(known))
    return(take_rows(x, match(sort(known, partial = ranks)[ranks], key)))
  }
  sorted <- order(key, na.last = NA)
  cumulative <- cumsum(as.double(counts[sorted]))
  below <- findInterval(shares * max(cumulative), cumulative, left.open = TRUE)
  take_rows(x, sorted[below + 1L])
}

find_mode <- function(x, counts = NULL) {
  first <- match(x, x)
  sizes <- rowsum(rep_len(as.double(counts %||% 1), length(x)), first)
  take_rows(x, sort(unique(first))[which.max(sizes)])
}

# Adds the `fixed` values of the inputs that are not `shown`, and the rows'
# `fitted` values there. The option `at` may also give values for `by`.
fix_other_inputs <- function(slice, view, shown, by = NULL) {
  values <- view$options$at
  others <- setdiff(names(slice$inputs), shown)
  is_named <- is.list(values) && !is.null(names(values))
  check_argument(
    length(values) == 0L || (is_named && !anyNA(values, recursive = TRUE)),
    values,
    "at",
    gettext("a named list of values, as in `list(x = 1)`")
  )
  for (name in names(values)) {
    check_argument(
      name %in% c(others, by),
      name,
      "names(at)",
      gettext("predictors that are not on an axis"),
      if (length(c(others, by)) > 0L) suggest_match(name, c(others, by))
    )
    count <- length(values[[name]])
    check_argument(
      count == 1L || (name %in% by && count > 0L),
      values[[name]],
      paste0("at$", name),
      gettext("one value"),
      gettext(
        "For a line at each of several values, name the predictor in `by`."
      )
    )
  }
  # A numeric moderator is held where conditional_slopes() holds it.
  moderators <- if (length(others) > 0L) {
    slope <- analyze_slope(slice$fit$schema, shown[[1L]])
    setdiff(intersect(slope$moderators, slice$choices), slice$stepped)
  }
  slice$fixed <- sapply(others, simplify = FALSE, function(name) {
    x <- slice$inputs[[name]]
    values[[name]] %||%
      (if (name %in% moderators) summarize_input(slice$fit, name)$centre) %||%
      (if (slice$discrete[[name]]) find_mode(x, view$counts)) %||%
      find_quantiles(x, 0.5, view$counts)
  })
  slice$fitted <- view$fitted
  if (length(others) > 0L) {
    slice$fitted <- predict_slice(slice, slice$inputs[shown])
  }
  slice
}

# predict() at the shown `columns`; NA where that is not estimable.
predict_slice <- function(slice, columns, ...) {
  fixed <- take_each(slice$fixed, rep_len(1L, NROW(columns[[1L]])))
  rows <- new_table(c(columns, fixed))
  result <- suppressWarnings(
    predict(slice$fit, rows, extrapolation = FALSE, ...),
    classes = "leastsq_warning"
  )
  if (all(is.na(result))) {
    fail(
      "not_estimable",
      gettext("The response cannot be predicted at any point in this plot."),
      gettext("Give other values of the other predictors in `at`."),
      gettext(
        "Or remove the terms that are linear combinations of other terms."
      )
    )
  }
  unname(result)
}

note_fixed_inputs <- function(fixed) {
  if (length(fixed) > 0L) {
    items <- ifelse(
      vapply(fixed, NCOL, 1L) > 1L,
      gettextf("one row of %s", names(fixed)),
      paste(names(fixed), "=", vapply(fixed, \(x) format_values(x)[1L], ""))
    )
    gettextf("Held constant: %s.", join_list(items, limit = 3L))
  }
}

format_values <- function(x) {
  if (is.numeric(x)) format_number(as.vector(x)) else as.character(x)
}

# Values over the range of `x`, of its class: evenly spaced, or if `stepped`,
# ones that occur, since others may belong to no level.
make_grid <- function(x, count, stepped) {
  if (stepped) {
    return(find_quantiles(unique(x), seq(1e-12, 1, length.out = count)))
  }
  span <- range(as.double(x), finite = TRUE)
  values <- seq(span[1L], span[2L], length.out = count)
  attributes(values) <- if (!is.matrix(x)) attributes(take_rows(x, integer()))
  values
}
