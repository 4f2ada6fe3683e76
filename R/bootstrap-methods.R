#' Bootstrap confidence intervals and plots
#'
#' A replicate is the estimate from one bootstrap sample. The limits of a
#' percentile interval are two quantiles of the replicates. A BCa
#' (bias-corrected and accelerated) interval moves those quantiles to correct
#' for the bias and the skewness of the estimate. It is usually more accurate,
#' but needs more samples. Its acceleration comes from the jackknife of the
#' cases or clusters.
#'
#' The quantile at probability p is replicate number p (samples + 1) in
#' increasing order, with linear interpolation. There is a warning if the number
#' of samples is too small for that quantile.
#'
#' @param object,x A result of [bootstrap_fit()].
#' @param parm,terms A character or numeric vector: the estimates to give. The
#'   default plot omits the intercept.
#' @param level,conf.level A number between 0 and 1, the confidence level.
#' @param type A string: `"percentile"` or `"bca"`.
#' @param conf.int A flag: include the intervals?
#' @param digits An integer: the significant digits, or `NULL` for the default.
#' @param main,xlab,ylab Strings: the titles.
#' @param ... Must be empty, except in `print()` and `tidy()`.
#' @return `coef()` gives the original estimates, `vcov()` the covariance of the
#'   replicates, and `confint()` a matrix of limits. `tidy()` gives a tibble
#'   with `term`, `estimate`, `bias` and `std.error`. `plot()` draws a histogram
#'   of each estimate's replicates with its interval, and returns the limits
#'   invisibly. `summary()` returns `object`, which prints the estimates and
#'   their intervals.
#' @concept BCa interval
#' @concept percentile interval
#' @examples
#' set.seed(1)
#' bootstrap <- bootstrap_fit(regress(dist ~ speed, cars))
#' vcov(bootstrap)
#' confint(bootstrap, type = "bca")
#' plot(bootstrap)
#' @name leastsq-bootstrap-methods
NULL

#' @rdname leastsq-bootstrap-methods
#' @export
confint.leastsq_bootstrap <- function(
  object,
  parm,
  level = 0.95,
  type = c("percentile", "bca"),
  ...
) {
  check_dots(..., hints = c(method = gettext("Write `type`.")))
  check_probability(level, "level")
  type <- check_choice(type, "type", c("percentile", "bca"))
  names <- names(object$estimates)
  indices <- match_parm(parm, names)
  tails <- c(1 - level, 1 + level) / 2
  limits <- vapply(indices, compute_limits, numeric(3L), object, tails, type)
  for (name in utils::head(names[indices][limits[3L, ] == 1], 1L)) {
    warn(
      "few_samples",
      gettextf(
        "A limit for %s is the most extreme replicate.",
        mark_code(name)
      ),
      gettext("The interval is too short. Use more `samples`.")
    )
  }
  labels <- list(names[indices], name_limits(level))
  `dimnames<-`(t(limits[1:2, , drop = FALSE]), labels)
}

# The two limits of estimate `index`, then 1 if either lies beyond the
# replicates.
compute_limits <- function(index, bootstrap, tails, type) {
  estimate <- bootstrap$estimates[[index]]
  std_error <- bootstrap$std_errors[[index]]
  if (!isTRUE(std_error > 0)) {
    return(c(rep(estimate + std_error, 2L), 0))
  }
  values <- bootstrap$replicates[, index]
  values <- values[!is.na(values)]
  count <- length(values)
  if (type == "bca") {
    # A tie, as when a sample has every cluster once, counts as half below.
    gaps <- (estimate - values) / std_error
    below <- sum(gaps > 1e-9) + sum(abs(gaps) <= 1e-9) / 2
    bias <- stats::qnorm(min(max(below, 0.5), count - 0.5) / count)
    z <- bias + stats::qnorm(tails)
    divisor <- pmax(1 - bootstrap$acceleration[[index]] * z, 0)
    tails <- stats::pnorm(bias + z / divisor)
  }
  c(
    stats::quantile(values, tails, names = FALSE, type = 6L),
    min(tails, 1 - tails) * (count + 1) < 1 - 1e-9
  )
}

#' @rdname leastsq-bootstrap-methods
#' @export
coef.leastsq_bootstrap <- function(object, ...) {
  check_dots(...)
  object$estimates
}

#' @rdname leastsq-bootstrap-methods
#' @export
vcov.leastsq_bootstrap <- function(object, ...) {
  check_dots(...)
  replicates <- object$replicates
  replicates[, is.na(object$std_errors)] <- NA
  stats::cov(replicates, use = "pairwise.complete.obs")
}

compute_bootstrap_bias <- function(bootstrap) {
  bias <- colMeans(bootstrap$replicates, na.rm = TRUE) - bootstrap$estimates
  replace(bias, is.na(bootstrap$std_errors), NA)
}

#' @rdname leastsq-bootstrap-methods
#' @export
print.leastsq_bootstrap <- function(x, digits = NULL, ...) {
  digits <- resolve_digits(digits)
  samples <- format_integer(nrow(x$replicates))
  units <- format_integer(x$unit_count)
  numbers <- cbind(x$estimates, compute_bootstrap_bias(x), x$std_errors)
  numbers <- cbind(numbers, confint(x))
  columns <- lapply(1:5, function(j) {
    replace(format_mixed(numbers[, j], digits), is.na(numbers[, j]), "NA")
  })
  limits <- paste(format_number(c(2.5, 97.5), 3L), "%")
  names(columns) <- c("Estimate", gettext("Bias"), "Std. Error", limits)
  notes <- c(
    if (is.null(x$cluster)) {
      gettextf("There are %s samples of %s cases.", samples, units)
    } else {
      template <- gettext("There are %s samples of %s clusters of %s.")
      sprintf(template, samples, units, x$cluster)
    },
    gettextf("The limits are 95%% percentile confidence intervals."),
    describe_missing_replicates(x),
    if (!is.null(x$cluster) && x$unit_count < 30) {
      gettext(
        "With so few clusters, the intervals are too narrow: see ?cluster_by."
      )
    },
    describe_degeneracy(x$note_data),
    describe_relations(x$note_data),
    describe_selection(x$note_data)
  )
  writeLines(c(
    format_heading(gettextf("Bootstrap of %s", x$formula)),
    "",
    format_table(c(list(" " = names(x$estimates)), columns)),
    "",
    wrap_text(notes)
  ))
  invisible(x)
}

#' @rdname leastsq-bootstrap-methods
#' @export
summary.leastsq_bootstrap <- function(object, ...) {
  check_dots(...)
  object
}

describe_missing_replicates <- function(bootstrap) {
  names <- names(bootstrap$estimates)
  is_estimated <- !is.na(bootstrap$estimates)
  counts <- bootstrap$missing_counts
  counts <- add_parenthetical(names, format_integer(counts))[
    is_estimated & counts > 0
  ]
  single <- names[is_estimated & is.na(bootstrap$acceleration)]
  c(
    if (length(counts) > 0L) {
      gettextf(
        "Number of samples without an estimate: %s. These samples are still used for the other estimates.", # nolint: line_length_linter.
        join_list(counts)
      )
    },
    if (length(single) > 0L) {
      gettextf(
        "An estimate that depends on a single case or cluster has no standard error: %s.", # nolint: line_length_linter.
        join_list(single)
      )
    }
  )
}

#' @rdname leastsq-bootstrap-methods
#' @export
plot.leastsq_bootstrap <- function(
  x,
  terms = NULL,
  level = 0.95,
  type = c("percentile", "bca"),
  ...,
  main = NULL,
  xlab = NULL,
  ylab = NULL
) {
  check_dots(...)
  type <- check_choice(type, "type", c("percentile", "bca"))
  names <- names(x$estimates)
  varying <- which(x$std_errors > 0)
  slopes <- setdiff(varying, match("(Intercept)", names))
  default <- if (length(slopes) > 0L) slopes else varying
  indices <- match_selection(terms %||% default, names)
  check_argument(
    length(indices) > 0L && all(indices %in% varying),
    terms,
    "terms",
    gettext("estimates that have a standard error above 0")
  )
  limits <- confint(x, indices, level, type)
  template <- if (type == "bca") {
    gettext("Solid: the estimate. Dashed: the %s%% BCa interval.")
  } else {
    gettext("Solid: the estimate. Dashed: the %s%% percentile interval.")
  }
  with_panels(length(indices), {
    for (k in seq_along(indices)) {
      bins <- graphics::hist(x$replicates[, indices[k]], 40L, plot = FALSE)
      marks <- c(x$estimates[indices[k]], limits[k, ])
      open_panel(
        c(bins$breaks, marks),
        c(0, bins$counts),
        main %||% gettext("Bootstrap distribution"),
        xlab %||% gettextf("Estimate of %s", names[indices[k]]),
        ylab %||% gettext("Number of samples"),
        sprintf(template, format_level(level))
      )
      fill <- set_alpha(plot_colors[["data"]], 0.5)
      graphics::lines(bins, col = fill, border = "white")
      abline(
        v = marks,
        col = plot_colors[["accent"]],
        lty = c(1, 2, 2),
        lwd = 2
      )
    }
  })
  invisible(limits)
}
