# Guards for the methods for `lm`, and the default methods, that would give some
# fits a wrong number. The generics are grouped by the capabilities they need:
#
# * lm_compatible: they ignore `vcov`, `restrict` and `frequency`;
# * lm_estimates: the same, but the covariance does not matter to them;
# * well_conditioned: they multiply by vcov() or X'X in doubles, or call lm();
# * positive_weights: they count rows of weight 0 as cases;
# * unit_frequency: they count each fitted row as one case;
# * time_ordered: they take consecutive rows for consecutive periods;
# * unshifted: they evaluate lag() without the time index.
# fmt: skip
guarded_generics <- list(
  "lm_compatible" = c(
    "base::kappa", "base::qr", "car::Boot", "car::symbox",
    "performance::test_bf", "performance::test_likelihoodratio",
    "performance::test_performance", "performance::test_wald",
    "stats::dummy.coef", "stats::effects", "stats::simulate"
  ),
  "lm_compatible well_conditioned" = c(
    "car::avPlot", "car::confidenceEllipse", "car::mcPlot", "car::vif",
    "lmtest::waldtest", "parameters::simulate_model",
    "performance::check_collinearity", "sandwich::estfun"
  ),
  "lm_compatible well_conditioned unshifted" = "insight::get_predicted",
  "lm_compatible positive_weights" = c(
    "bayestestR::sexit_thresholds", "car::boxCox", "car::infIndexPlot",
    "car::influencePlot", "car::leveneTest", "car::inverseResponsePlot",
    "car::spreadLevelPlot", "MASS::boxcox", "MASS::logtrans", "stats::proj"
  ),
  "lm_compatible positive_weights unshifted" = "datawizard::standardize",
  "lm_compatible well_conditioned positive_weights" = c(
    "car::hccm", "car::leveragePlot", "car::qqPlot",
    "car::powerTransform", "car::residualPlot", "MASS::addterm",
    "MASS::dropterm", "sandwich::bread", "sandwich::vcovBS"
  ),
  "lm_compatible well_conditioned positive_weights unshifted" =
    "performance::performance_mae",
  "lm_compatible well_conditioned positive_weights time_ordered" =
    "car::durbinWatsonTest",
  "well_conditioned" = "car::deltaMethod",
  "rows unit_frequency positive_weights" = "bayestestR::rope_range",
  "lm_estimates positive_weights" = c(
    "insight::get_residuals", "performance::check_heteroscedasticity",
    "performance::performance_mse"
  ),
  "lm_estimates well_conditioned positive_weights time_ordered" =
    "performance::check_autocorrelation",
  "rows unit_frequency" = c(
    "insight::get_response", "performance::check_outliers"
  ),
  "rows unit_frequency uninstrumented uncorrected" =
    "performance::check_normality",
  "rows unit_frequency positive_weights unshifted" =
    "parameters::standardize_info"
)

# The capabilities, by the generic's name without its package.
generic_capabilities <- stats::setNames(
  rep(strsplit(names(guarded_generics), " "), lengths(guarded_generics)),
  sub(".*::", "", unlist(guarded_generics))
)

#' @evalNamespace sprintf(
#'   "S3method(%s,leastsq,guard_method)",
#'   sort(unlist(guarded_generics), method = "radix")
#' )
guard_method <- function(...) {
  generic <- get(".Generic")
  # One argument at a time, since the next method may leave others unevaluated.
  index <- 1L
  while (!inherits(...elt(index), "leastsq")) {
    index <- index + 1L
  }
  required <- generic_capabilities[[generic]]
  purpose <- mark_code(paste0(generic, "()"))
  require_capability(...elt(index), setdiff(required, "unshifted"), purpose)
  if ("unshifted" %in% required) {
    require_unshifted(...elt(index), purpose)
  }
  # insight's bootstrap calls predict() once per sample.
  rlang::local_options(leastsq.extrapolation = FALSE)
  index <- which(...names() %in% c("vcov", "vcov."))[1L]
  if (is.na(index) || !is.function(...elt(index))) {
    NextMethod()
  } else if (...names()[index] == "vcov") {
    NextMethod(vcov = wrap_vcov_function(...elt(index)))
  } else {
    NextMethod(vcov. = wrap_vcov_function(...elt(index)))
  }
}

# NeweyWest() and kernHAC() call it too.
#' @exportS3Method sandwich::vcovHAC
vcovHAC.leastsq <- function(x, order.by = NULL, ...) {
  # nolint: object_name_linter.
  if (is.null(order.by)) {
    require_capability(x, "time_ordered", "`vcovHAC()`")
  }
  NextMethod()
}
