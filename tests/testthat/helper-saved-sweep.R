# A call of every function and method that takes a fit, for the saved fits.

# The calls that need more than the fit. `term` is the label of its last term,
# `name` that of its second coefficient, and `new` has two rows.
saved_sweep_calls <- alist(
  "$" = lapply(documented_components, \(x) get_component("$", fit, x)),
  "[[" = lapply(documented_components, \(x) get_component("[[", fit, x)),
  add1 = add1(fit, ~ . + I(hour^3), test = "F"),
  anova = list(anova(fit), anova(fit, fit)),
  best_model = best_model(best_subsets(fit)),
  chow_test = chow_test(fit, ~ hour %% 2),
  compare_fits = compare_fits(first = fit, second = fit),
  conditional_slopes = conditional_slopes(fit, "hour"),
  correlations = correlations(fit),
  describe_variables = describe_variables(fit),
  emm_basis = summary(emmeans::emmeans(fit, ~1)),
  forecast = forecast::forecast(fit, new)$mean,
  get_predict = marginaleffects::get_predict(fit, newdata = new),
  kappa = kappa(fit),
  linearHypothesis = car::linearHypothesis(fit, name),
  omitted_bias = omitted_bias(fit, reformulate(term)),
  plot = lapply(c("qq", "influence", "fit", "added"), \(x) plot(fit, x)),
  predict = list(
    predict(fit, new, interval = "confidence"),
    predict(fit, new, type = "terms")
  ),
  predict_inverse = predict_inverse(update(fit, . ~ hour), 40),
  Predict = car::Predict(fit, new),
  recover_data = c(emmeans::recover_data(fit)),
  simulate_estimates = simulate_estimates(fit, samples = 3),
  test_hypothesis = test_hypothesis(fit, "(Intercept) = 40"),
  test_lack_of_fit = test_lack_of_fit(update(fit, . ~ wool + tension)),
  update = update(fit, paste(". ~ . -", term))
)

documented_components <- c(
  c("coefficients", "std_errors", "residuals", "fitted.values", "rank"),
  c("df.residual", "assign", "weights", "na.action", "contrasts", "xlevels"),
  c("call", "terms", "model", "offset", "qr", "effects", "x", "y", "steps")
)

# The trained calls in `terms` may be written in another way.
get_component <- function(operator, fit, name) {
  outcome <- get_outcome(call(operator, fit, name))
  if (name == "terms") outcome$numbers else outcome
}

# A call for each export whose first argument is a fit, and for each generic
# that has a method of ours for a fit, if its package is installed. kappa()
# stands for the generics that share guard_method().
list_saved_sweep_calls <- function() {
  get_arguments <- function(name) {
    names(formals(getFromNamespace(name, "leastsq")))
  }
  exports <- Filter(
    function(name) identical(get_arguments(name)[1L], "fit"),
    getNamespaceExports("leastsq")
  )
  methods <- getNamespaceInfo("leastsq", "S3methods")
  is_own <- methods[, 2L] == "leastsq" &
    !vapply(methods[, 3L], identical, NA, "guard_method")
  generics <- unlist(methods[is_own, 1L])
  packages <- unlist(methods[is_own, 4L])
  packages[generics == "forecast"] <- "forecast"
  heads <- ifelse(is.na(packages), generics, paste0(packages, ":::", generics))
  heads <- setNames(c(exports, heads), c(exports, generics))
  heads <- heads[setdiff(names(heads), names(saved_sweep_calls))]
  calls <- lapply(heads, \(head) as.call(c(str2lang(head), quote(fit))))
  is_installed <- function(name) requireNamespace(name, quietly = TRUE)
  missing <- Filter(Negate(is_installed), unique(stats::na.omit(packages)))
  calls <- c(calls, saved_sweep_calls)
  calls[setdiff(names(calls), generics[packages %in% missing])]
}

# What `call` prints and the numbers that it returns, or the class of its error.
get_outcome <- function(call, values = NULL) {
  collect_numbers <- function(x) {
    if (inherits(x, "leastsq")) {
      x <- list(coef(x), vcov(x))
    }
    if (is.list(x) && !is.null(.subset2(x, "format_version"))) {
      NULL
    } else if (is.list(x)) {
      unlist(lapply(unclass(x), collect_numbers), use.names = FALSE)
    } else if (is.numeric(x)) {
      as.vector(unclass(x))
    }
  }
  withr::local_seed(1)
  withr::local_options(show.error.messages = FALSE)
  tryCatch(
    {
      value <- NULL
      printed <- capture.output(suppressMessages(suppressWarnings({
        value <- eval(call, values, environment(get_outcome))
        print(if (inherits(value, "tbl")) as.data.frame(value) else value)
      })))
      printed <- grep("<environment", printed, value = TRUE, invert = TRUE)
      list(printed = printed, numbers = collect_numbers(value))
    },
    error = function(error) list(error = class(error)[1L])
  )
}

# The outcome of each of the `calls` on `fit`.
sweep_saved_fit <- function(fit, calls, new) {
  withr::local_pdf(NULL)
  values <- list(
    fit = fit,
    new = new,
    name = names(coef(fit))[2L],
    term = utils::tail(attr(terms(fit), "term.labels"), 1L)
  )
  lapply(calls, get_outcome, values)
}
