#' Residual plots, diagnostic plots and plots of the fitted model
#'
#' Draws plots of the model, and plots that check its assumptions (conditions),
#' in base graphics. The default is four plots on one page: `"qq"`,
#' `"residuals"`, `"histogram"` and `"order"`.
#'
#' | `which` | Plot |
#' | --- | --- |
#' | `"residuals"`, 1 | Residuals against fitted values. |
#' | `"qq"`, 2 | Normal probability (Q-Q) plot of the standardized residuals. |
#' | `"scale"`, 3 | Scale-location plot: residual size against fitted values. |
#' | `"cooks"`, 4 | Cook's distance by row. |
#' | `"influence"`, 5 | Residuals against leverage, with Cook's distance. |
#' | `"leverage"`, 6 | Cook's distance against leverage. |
#' | `"histogram"` | The residuals' distribution, with a normal curve. |
#' | `"order"` | Residuals in time order, or else in the order of the rows. |
#' | `"autocorrelation"` | The residuals' autocorrelations, within units. |
#' | `"predictors"` | Residuals against each predictor. |
#' | `"lineup"` | The residual plot among 19 plots of permuted residuals. |
#' | `"calibration"` | Observed against fitted values. |
#' | `"fit"` | The data, with a line or curve per group, and its bands. |
#' | `"model"` | The line with the normal curves of the classical model. |
#' | `"plane"` | The fitted surface over two predictors, with the data. |
#' | `"added"` | Added-variable plots, whose slopes are the coefficients. |
#' | `"partial"` | Partial residuals (component plus residual) by predictor. |
#' | `"coefficients"` | The slopes with their confidence intervals. |
#' | `"pairs"` | A scatterplot matrix with correlations. |
#'
#' In `"fit"`, `"model"` and `"plane"`, predictors that are not shown are held
#' constant. A numeric predictor is held at its median, or at its mean if it
#' interacts with `along`. A factor is held at its most common level. The points
#' are adjusted to these values: each point is the prediction at these values
#' plus the residual of its row. The bands use the fit's covariance. In a
#' weighted fit, the prediction band and the normal curves are for a case of
#' average weight. `"model"` accepts the arguments of `"fit"`.
#'
#' The trend of the residuals has a pointwise confidence band. A curved trend is
#' not evidence of nonlinearity if the band contains the dashed line. The band
#' in `"qq"` shows the expected range of each point if the errors are normal.
#' These bands assume independent errors, so a fit with clusters or [hac()] has
#' none.
#'
#' `"partial"` adds the centred terms of one predictor, including its powers, to
#' the residuals. It leaves out predictors that are in an interaction.
#'
#' If a reader can identify the real panel of a `"lineup"`, the residuals have a
#' pattern, at a p-value of 0.05. Call [set.seed()] to reproduce a lineup.
#'
#' Residual plots of a weighted fit show the residuals multiplied by the square
#' root of the weight. Rows of zero weight are left out, and the frequency of a
#' row sets the size of its point. With more than 5000 rows, overlapping points
#' are merged into one darker point. An isolated point is always drawn.
#'
#' A page has at most twelve panels. If you have divided the page with
#' `par(mfrow)` or [layout()], the plots use that layout. After a single panel
#' you can add to it with functions such as [abline()].
#'
#' @param x A fit from [regress()] that keeps its rows. `"coefficients"` needs
#'   no rows.
#' @param which A character vector of plots, or the numbers of [plot.lm()].
#' @param along A character vector or one-sided formula, the predictors to show:
#'   one for `"fit"`, two for `"plane"`, any number for `"predictors"`,
#'   `"added"`, `"partial"`, `"coefficients"` and `"pairs"`. The default is the
#'   first suitable predictors, and at most seven for `"pairs"`.
#' @param by A string or one-sided formula: for `"fit"`, a predictor. The plot
#'   has a line for each of its levels. `FALSE` gives one line. The default is a
#'   predictor that interacts with `along`. If there is none, it is a factor, or
#'   else the only other predictor.
#' @param at A named list: values at which to hold the other predictors, and for
#'   a numeric `by`, the values at which lines are drawn. By default they are
#'   those of [conditional_slopes()]: the mean, and the mean plus and minus one
#'   standard deviation.
#' @param interval A string, the bands of `"fit"`: `"both"`, `"confidence"`,
#'   `"prediction"` or `"none"`. The default is both for one line, and
#'   confidence bands for several. `"none"` also removes the bands of the
#'   residual plots.
#' @param level A number between 0 and 1, the confidence level of the bands.
#' @param equation A flag: write the equation, s and R-squared above `"fit"`?
#' @param back_transform A flag: show a response such as `log(y)` in the units
#'   of `y`, in `"fit"`? The line is then the median (the geometric mean) of
#'   `y`. The equation, s and R-squared stay on the logarithmic scale.
#' @param residuals A flag: join each point to the line or surface? By default,
#'   only in a `"plane"` of up to 100 rows.
#' @param theta,phi Numbers: the degrees by which `"plane"` is turned and
#'   tilted. By default it is turned so that the surface faces you.
#' @param reveal A flag: mark the real panel of a `"lineup"`?
#' @param id.n An integer: label this many of the most extreme rows. The default
#'   is up to three, and only unusual ones, except in plots of Cook's distance,
#'   which label the three largest.
#' @param labels.id A vector with a label per row. The default is the row names.
#' @param add.smooth A flag: draw the trend of the residuals?
#' @param ask A flag: wait before each new page?
#' @param ... `main`, `xlab` and `ylab`, one or one per panel; `xlim` and
#'   `ylim`; `col`, `bg`, `pch` and `cex`, one or one per row; other settings of
#'   [par()]; and `caption`, `sub.caption`, `panel`, `qqline`, `cook.levels`,
#'   `cook.col`, `cook.lty` and `cex.id` as in [plot.lm()], whose other
#'   arguments have no effect.
#' @return Invisibly, what was plotted: a data frame with `x` and `y` for each
#'   row, or for several panels a named list of them. `"fit"` gives a list of
#'   `points` and `curve`; `"plane"` of `points` and `surface`; `"pairs"` of
#'   `points` and `correlations`; `"lineup"` of `points` and the real panel's
#'   `position`. `"model"` adds `normals` to the list of `"fit"`.
#'   `"coefficients"` gives `term`, `estimate`, `conf_low` and `conf_high`. A
#'   trend is the attribute `"trend"`, and the band of `"qq"` is `"band"`.
#' @concept component-plus-residual plot
#' @concept fitted line plot
#' @concept forest plot
#' @concept residual plot
#' @concept diagnostic plots
#' @concept Q-Q plot
#' @concept normal probability plot
#' @concept scale-location plot
#' @concept added-variable plot
#' @concept partial regression plot
#' @concept partial residual plot
#' @concept interaction plot
#' @concept correlogram
#' @concept ACF
#' @concept Cook's distance
#' @concept leverage
#' @concept outlier
#' @concept normal quantile plot
#' @concept QQ plot
#' @concept histogram of residuals
#' @concept four in one
#' @concept lineup
#' @concept confidence band
#' @concept prediction band
#' @concept added variable plot
#' @concept regression plane
#' @examples
#' fit <- regress(mpg ~ wt + hp, mtcars)
#' plot(fit)
#' plot(fit, "influence")
#' plot(fit, "added")
#' plot(fit, "partial")
#' plot(fit, "coefficients")
#' plot(fit, "plane")
#'
#' plot(regress(dist ~ speed, cars), "fit", residuals = TRUE)
#' plot(regress(dist ~ speed, cars), "model")
#' plot(regress(log(dist) ~ speed, cars), "fit", back_transform = TRUE)
#' plot(regress(mpg ~ wt * factor(cyl), mtcars), "fit")
#' plot(regress(mpg ~ wt * hp, mtcars), "fit", at = list(hp = c(100, 200)))
#'
#' set.seed(1)
#' lineup <- plot(fit, "lineup")
#' lineup$position
#' @export
# nolint start: object_name_linter.
plot.leastsq <- function(
  x,
  which = c("qq", "residuals", "histogram", "order"),
  ...,
  along = NULL,
  by = NULL,
  at = NULL,
  interval = NULL,
  level = 0.95,
  equation = TRUE,
  back_transform = FALSE,
  residuals = NULL,
  theta = NULL,
  phi = 20,
  reveal = FALSE,
  id.n = NULL,
  labels.id = NULL,
  add.smooth = getOption("add.smooth", TRUE),
  ask = NULL
) {
  # nolint end
  x <- migrate_fit(x, "x")
  own <- c(panel_arguments, point_arguments, lm_arguments)
  check_dots(..., allow = c(own, names(par(no.readonly = TRUE))))
  along <- get_supplied_value(along, "along", "~ x")
  by <- get_supplied_value(by, "by", "~ g")
  dots <- list(...)
  options <- c(mget(names(formals())[-(1:3)], environment()), dots)
  check_plot_options(options)
  if (!is.null(interval)) {
    choices <- c("both", "confidence", "prediction", "none")
    options$interval <- check_choice(interval, "interval", choices)
  }
  kinds <- match_plot_kinds(which)
  view <- if (identical(names(kinds), "coefficients")) {
    list2env(list(fit = x, options = options))
  } else {
    new_view(x, options)
  }
  built <- lapply(kinds, \(build) build(view))
  is_single <- vapply(built, inherits, NA, "leastsq_panel", USE.NAMES = FALSE)
  built[is_single] <- lapply(names(built)[is_single], \(name) built[name])
  panels <- do.call(c, unname(built))
  draw_panels(panels, view, dots[!names(dots) %in% own])
  values <- lapply(panels, `[[`, "value")
  invisible(if (isTRUE(is_single)) values[[1L]] else values)
}

# Each takes a new_view() and gives a new_panel(), or a named list of them.
# The first six are in the order of plot.lm().
get_plot_kinds <- function() {
  list(
    residuals = build_residuals_panel,
    qq = build_qq_panel,
    scale = build_scale_panel,
    cooks = build_cooks_panel,
    influence = build_influence_panel,
    leverage = build_leverage_panel,
    histogram = build_histogram_panel,
    order = build_order_panel,
    autocorrelation = build_autocorrelation_panel,
    predictors = build_predictor_panels,
    lineup = build_lineup_panel,
    calibration = build_calibration_panel,
    fit = build_fit_panel,
    plane = build_plane_panel,
    added = build_added_panels,
    pairs = build_pairs_panel,
    partial = build_partial_panels,
    coefficients = build_coefficients_panel,
    model = build_model_panel
  )
}

match_plot_kinds <- function(which) {
  kinds <- get_plot_kinds()
  check_argument(
    length(which) > 0L &&
      (is.character(which) || (is.numeric(which) && all(which %in% 1:6))),
    which,
    "which",
    gettext("names of plots, or numbers from 1 to 6"),
    gettextf("The plots are %s.", join_items(quote_text(names(kinds))))
  )
  if (is.character(which)) {
    which <- vapply(which, check_choice, "", "which", names(kinds))
  }
  kinds[unique(which)]
}

panel_arguments <- c("main", "xlab", "ylab", "xlim", "ylim")
point_arguments <- c("col", "bg", "pch", "cex")
flag_arguments <- c(
  c("equation", "back_transform", "residuals", "reveal"),
  c("add.smooth", "ask", "qqline")
)
lm_arguments <- c(
  c("caption", "sub.caption", "panel", "qqline", "cex.id"),
  c("cook.levels", "cook.col", "cook.lty"),
  # These have no effect.
  c("iter.smooth", "label.pos", "cex.caption", "cex.oma.main"),
  c("cook.legendChanges", "extend.ylim.f")
)

# The options with these `names` that have a value.
select_options <- function(options, names) {
  options[names(options) %in% names & lengths(options) > 0L]
}

check_plot_options <- function(options) {
  for (name in names(options)[lengths(options) > 0L]) {
    x <- options[[name]]
    if (name %in% flag_arguments) {
      check_flag(x, name)
    } else if (name %in% c("theta", "phi", "cex.id")) {
      check_argument(is_number(x) && is.finite(x), x, name, gettext("a number"))
    } else if (name %in% c("xlim", "ylim")) {
      valid <- is_numbers(x) && length(x) == 2L && all(is.finite(x))
      check_argument(valid, x, name, gettext("two numbers"))
    }
  }
  check_probability(options[["level"]] %||% 0.95, "level")
  check_integer(options[["id.n"]] %||% 0, "id.n", 0)
}
