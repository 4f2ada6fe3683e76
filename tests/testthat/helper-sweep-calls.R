# The calls of test-sweep.R, by the name of the function or generic. An entry is
# `actual ~ expected`, or one call for both. The left side sees the variables of
# fit_sweep_kind(), and the right side those of build_reference(). Each keeps
# the numbers that do not change when x is shifted, z is restricted to 0, the
# firms are absorbed, or rows are appended to the first 48.

# The formatter puts the brace after `~` on its own line.
# nolint start: brace_linter.

export_sweep_calls <- alist(
  anova_table = present(anova_table(fit))[2, c("df", "sum_sq")] ~
    c(df.residual(fit), deviance(fit)),
  as_lm = coef(summary(as_lm(fit)))[c("x", "gb"), ] ~
    compute_t_table(fit)[, 1:4],
  best_model = coef(summary(best_model(best_subsets(fit, keep = keep))))[
    "x",
  ] ~
    compute_t_table(fit, "x")[1:4],
  best_subsets = with(present(best_subsets(fit)), c(min(rss), rss[1])) ~
    c(deviance(fit), deviance(refit("x"))),
  bootstrap_fit = present(bootstrap_fit(fit, 20))$estimates[c("x", "gb")] ~
    coef(fit)[c("x", "gb")],
  check_conditions = stats::na.omit(
    with(present(check_conditions(fit)), statistic[test == "Shapiro-Wilk"])
  ) ~
    shapiro.test(weighted.residuals(fit))$statistic,
  chow_test = present(chow_test(fit, ~ t > 24))[c("statistic", "p.value")] ~
    {
      large <- refit(c("x", "z", "g", "I(t > 24)", "I(t > 24):(x + z + g)"))
      compute_wald_test(large, grep("24", names(coef(large)), value = TRUE))
    },
  compare_fits = subset(present(compare_fits(fit)), term %in% "x")$fit ~
    compute_t_table(fit, "x")[1:2],
  condition_indices = present(condition_indices(fit))$eigenvalue ~
    {
      x <- sqrt(cases$w) * model.matrix(fit)
      eigen(cov2cor(crossprod(x)))$values
    },
  conditional_slopes = present(conditional_slopes(fit, "x")) ~
    compute_t_table(fit, "x"),
  correct_autocorrelation = coef(correct_autocorrelation(fit))[c("x", "gb")] ~
    coef(refit(with = "serial_corrected"))[c("x", "gb")],
  correct_variance = correct_variance(fit, ~q1)$std_errors[c("x", "gb")] ~
    compute_t_table(refit(with = "variance_corrected"))[, 2],
  correlations = present(correlations(fit))["y", c("x", "gb")] ~
    compute_moments(fit)$cor["y", c("x", "gb")],
  cross_validate = present(cross_validate(fit, "loo", ~id))$mse ~
    {
      errors <- compute_fold_errors(refit, d, d$id)
      weighted.mean(errors[cases$row]^2, cases$w)
    },
  describe_variables = present(describe_variables(fit))$mean[1] ~
    weighted.mean(cases$y, cases$w),
  estimate_box_cox = present(estimate_box_cox(fit))$lambda ~
    find_box_cox_lambda(fit),
  get_first_stage = coef(get_first_stage(fit))[c("q1", "gb")] ~
    coef(refit(first_stage = TRUE))[c("q1", "gb")],
  get_fixed_effects = diff(present(get_fixed_effects(fit))$estimate) ~
    diff(c(0, coef(fit)[2:4])),
  interpret = extract_numbers(present(interpret(fit, digits = 9))["gb"])[1] ~
    coef(fit)["gb"],
  marginal_slopes = present(marginal_slopes(fit))[1, -1] ~
    c(coef(refit("x"))["x"], coef(fit)["x"]),
  omitted_bias = subset(
    present(omitted_bias(fit, reformulate(keep[2]))),
    term == "x"
  )[2:3] ~
    c(coef(refit(c("x", "g")))["x"], coef(fit)["x"]),
  predict_inverse = present(predict_inverse(
    update(fit, . ~ x),
    18,
    weights = 1
  ))$estimate -
    new$x[1] ~
    sum(c(18, -1) * c(1, coef(refit("x"))[1])) / coef(refit("x"))[2] - new$x[1],
  raw_scale = subset(present(raw_scale(fit)), term == "gb")[2:5] ~
    compute_t_table(fit, "gb")[1:4],
  regularize_fit = coef(present(regularize_fit(fit, 0, 1, NULL)))["x"] ~
    with(compute_moments(fit), {
      slopes <- solve(cor[1:4, 1:4] + diag(4), cor[1:4, 5])
      slopes[1] * sqrt(cov[5, 5] / cov[1, 1])
    }),
  show_work = present(show_work(fit))$xty["gb"] ~
    with(cases, sum(w * y * (g == "b"))),
  simulate_estimates = present(simulate_estimates(fit, samples = 3))$sigma ~
    sigma(fit),
  standardized_coef = standardized_coef(fit)["x"] ~
    coef(fit)["x"] *
    with(compute_moments(fit), sqrt(cov["x", "x"] / cov["y", "y"])),
  stepwise = present(stepwise(fit, keep = keep))$std_errors["x"] ~
    compute_t_table(fit, "x")[2],
  tabulate_coefficients = subset(
    present(tabulate_coefficients(fit)),
    term == "x"
  )[2:7] ~
    compute_t_table(fit, "x"),
  test_autocorrelation = present(test_autocorrelation(fit))$statistic ~
    lmtest::bgtest(whiten_reference(fit))$statistic,
  test_hypothesis = present(test_hypothesis(fit, c("gb = 0", "gc = 0")))[c(
    "statistic",
    "p.value"
  )] ~
    compute_wald_test(fit),
  test_instruments = present(test_instruments(fit))$statistic[1] ~
    compute_wald_test(refit(first_stage = TRUE), c("q1", "q2"))[1],
  test_lack_of_fit = present(test_lack_of_fit(update(fit, . ~ id)))$statistic ~
    anova(refit("id"), refit("factor(id)"))$F[2],
  test_variance = present(test_variance(fit, by = ~q1))$statistic ~
    nrow(cases) * cor(weighted.residuals(fit)^2, cases$q1)^2,
  unusual_observations = max(abs(
    present(unusual_observations(fit, 0.1))$studentized
  )) ~
    max(abs(rstudent(fit))),
  variance_inflation = present(variance_inflation(fit))$vif[1] ~
    {
      x <- model.matrix(refit(without = c("restricted", "absorbed")))[, 2:5]
      total <- lm(x[, 1] ~ 1, weights = cases$w)
      if ("absorbed" %in% features) {
        total <- update(total, ~ cases$firm)
      }
      deviance(total) / deviance(update(total, ~ . + x[, -1]))
    }
)

# The exports that take no fit. Some make the kinds.
exports_without_fit <- c(
  c("as_summary_data", "by_row", "centered", "cluster_by", "f_from_r_squared"),
  c("hac", "regress", "regress_fit", "regress_groups")
)

# Generics with a method for a fit or an `lm`, and other packages' functions.
method_sweep_calls <- alist(
  "$" = fit$df.residual,
  "[[" = fit[["coefficients"]][c("x", "gb")],
  add1 = add1(fit, ~ . + q2, test = "F")["q2", c("F value", "Pr(>F)")] ~
    compute_wald_test(refit(c("x", "z", "g", "q2")), "q2"),
  addterm = MASS::addterm(fit, ~ . + q2, test = "F")["q2", ],
  AIC = c(AIC(fit), BIC(fit)),
  alias = alias(fit)$Complete,
  anova = present(anova(fit))["g", c("F value", "Pr(>F)")] ~ compute_wald_test(
    fit
  ),
  anova_nested = anova(update(fit, . ~ . - g), fit)[2, c("F", "Pr(>F)")] ~
    compute_wald_test(fit),
  anova_type_3 = present(anova(fit, type = 3))["g", c("F value", "Pr(>F)")] ~
    compute_wald_test(fit),
  Anova = car::Anova(fit)["g", "Pr(>F)"] ~ compute_wald_test(fit)[2],
  augment = generics::augment(fit)[1:48, c(".fitted", ".resid")] ~
    cbind(fitted(fit), cases$y - fitted(fit))[1:48, ],
  avg_comparisons = marginaleffects::avg_comparisons(fit, variables = "x")[c(
    "estimate",
    "std.error"
  )] ~
    compute_t_table(fit, "x")[1:2],
  avPlot = car::avPlot(fit, "gb")[1:48, ],
  bgtest = lmtest::bgtest(fit)$statistic ~
    lmtest::bgtest(update(fit, data = cases[order(cases$t), ]))$statistic,
  Boot = car::Boot(fit, R = 3)$t[, 2],
  boxcox = MASS::boxcox(fit, plotit = FALSE),
  boxCox = car::boxCox(fit, plotit = FALSE),
  bptest = lmtest::bptest(fit)$statistic,
  bread = sandwich::bread(fit)["gb", "gb"],
  case.names = as.numeric(case.names(fit)[1:48]),
  ceresPlot = car::ceresPlot(fit, "x"),
  check_autocorrelation = performance::check_autocorrelation(fit, nsim = 20),
  check_collinearity = performance::check_collinearity(fit)$VIF,
  check_heteroscedasticity = c(performance::check_heteroscedasticity(fit)),
  check_normality = c(performance::check_normality(fit)),
  check_outliers = attr(
    performance::check_outliers(fit, "cook"),
    "data"
  )$Distance_Cook[1:48],
  ci = subset(bayestestR::ci(fit), Parameter == "gb")[3:4] ~
    compute_t_table(fit, "gb")[5:6],
  coef_test = clubSandwich::coef_test(
    fit,
    "CR2",
    cluster = d$id[as.numeric(case.names(fit))]
  )["x", "SE"] ~
    clubSandwich::coef_test(fit, "CR2", cluster = cases$id)["x", "SE"],
  coefci = lmtest::coefci(fit, c("x", "gb")) ~ compute_t_table(fit)[, 5:6],
  coeftest = lmtest::coeftest(fit)[c("x", "gb"), ] ~ compute_t_table(fit)[,
    1:4
  ],
  confidenceEllipse = car::confidenceEllipse(fit, c("x", "gb"), draw = FALSE),
  confint = confint(fit, c("x", "gb")) ~ compute_t_table(fit)[, 5:6],
  Confint = car::Confint(fit)[c("x", "gb"), ] ~ compute_t_table(fit)[, c(
    1,
    5,
    6
  )],
  cooks.distance = cooks.distance(fit)[1:48],
  covratio = covratio(fit)[1:48],
  crPlot = car::crPlot(fit, "g"),
  deltaMethod = car::deltaMethod(fit, "gb / x")[1:2] ~
    car::deltaMethod(fit, "gb / x", vcov. = v)[1:2],
  deviance = deviance(fit),
  dfbeta = dfbeta(fit)[1:48, "x"],
  dfbetaPlots = car::dfbetaPlots(fit, ~x),
  dfbetas = dfbetas(fit)[1:48, "x"],
  dfbetasPlots = car::dfbetasPlots(fit, ~x),
  dffits = dffits(fit)[1:48],
  drop1 = drop1(fit, test = "F")[
    "g",
    c("F value", "Pr(>F)")
  ] ~ compute_wald_test(fit),
  dropterm = MASS::dropterm(fit, test = "F")["g", ],
  dummy.coef = dummy.coef(fit)$g,
  durbinWatsonTest = car::durbinWatsonTest(fit, reps = 20),
  dwtest = lmtest::dwtest(fit)$statistic ~
    lmtest::dwtest(update(fit, data = cases[order(cases$t), ]))$statistic,
  effects = effects(fit),
  emm_basis = summary(emmeans::emmeans(fit, ~g, at = list(x = 5, z = 0))) ~
    summary(emmeans::emmeans(
      fit,
      ~g,
      at = list(x = 5, z = 0),
      vcov. = v,
      df = df
    )),
  epredict = estimability::epredict(fit, new),
  equivalence_test = with(
    as.list(bayestestR::equivalence_test(fit)),
    get0("ROPE_Percentage")[get0("Parameter") == "gb"]
  ),
  estfun = sandwich::estfun(fit)[1:48, "gb"],
  eupdate = coef(estimability::eupdate(fit, . ~ . - g))[
    "x"
  ] ~ coef(fit_reference(features, c("x", "z")))["x"],
  extractAIC = extractAIC(fit),
  family = family(fit)$linkfun(2),
  find_algorithm = nchar(unlist(insight::find_algorithm(fit))),
  find_formula = nchar(all.vars(insight::find_formula(fit)$conditional)[
    1:2
  ]) ~ c(1, 1),
  find_statistic = nchar(insight::find_statistic(fit)),
  fitted = fitted(fit)[1:48],
  forecast = forecast::forecast(fit, new)$mean,
  formula = length(formula(fit)),
  fortify = ggplot2::fortify(fit)[1:48, c(".hat", ".stdresid")],
  get_call = length(insight::get_call(fit)[[1]]),
  get_data = unique(insight::get_data(fit)$y)[1:48],
  get_df = insight::get_df(fit, "wald") ~ df,
  get_loglikelihood = as.numeric(insight::get_loglikelihood(fit)),
  get_predict = marginaleffects::get_predict(fit, new)$estimate,
  get_predicted = as.data.frame(insight::get_predicted(fit, new, ci = 0.9)),
  get_residuals = insight::get_residuals(fit)[1:48],
  get_response = insight::get_response(fit)[1:48],
  get_sigma = c(insight::get_sigma(fit)) ~ sigma(fit),
  get_simulated = insight::get_simulated(fit, seed = 1)[1:48, 1],
  get_varcov = insight::get_varcov(fit)["x", "gb"] ~ v["x", "gb"],
  get_vcov = marginaleffects::get_vcov(fit)["x", "gb"] ~ v["x", "gb"],
  glance = generics::glance(fit)[c(
    "sigma",
    "deviance",
    "df.residual",
    "nobs"
  )] ~
    c(sigma(fit), deviance(fit), df.residual(fit), nobs(fit)),
  glance_custom_internal = modelsummary::get_gof(fit)$nobs ~ nobs(fit),
  hatvalues = hatvalues(fit)[1:48],
  hccm = car::hccm(fit)["gb", "gb"],
  infIndexPlot = car::infIndexPlot(fit),
  influence = influence(fit)$sigma[1:48],
  influence.measures = influence.measures(fit)$infmat[
    1:48,
    c("dffit", "cov.r")
  ],
  influencePlot = car::influencePlot(fit),
  inverseResponsePlot = car::inverseResponsePlot(fit)[2:4, ],
  kappa = kappa(fit, exact = TRUE) / kappa(qr.R(qr(fit)), exact = TRUE) > 0.5,
  knit_print = is.null(knitr::knit_print(fit)) ~ NULL,
  labels = match("x", setdiff(labels(fit), "firm")),
  leveneTest = car::leveneTest(
    if (inherits(fit, "lm")) update(fit, . ~ g) else fit
  ),
  leveragePlot = car::leveragePlot(fit, "g"),
  linearHypothesis = car::linearHypothesis(fit, c("gb", "gc"))[
    2,
    c("F", "Pr(>F)")
  ] ~
    compute_wald_test(fit),
  link_function = insight::link_function(fit)(2),
  link_inverse = insight::link_inverse(fit)(2),
  logLik = c(logLik(fit), attr(logLik(fit), "df")),
  logtrans = MASS::logtrans(fit, plotit = FALSE),
  mcPlot = car::mcPlot(fit, "x")[1:48, ],
  mmp = car::mmp(fit),
  model.frame = model.frame(fit)$y[1:48],
  model.matrix = model.matrix(fit)[1:48, "gb"],
  model_parameters = subset(
    parameters::model_parameters(fit),
    Parameter == "gb"
  )[c("Coefficient", "SE", "t", "p", "CI_low", "CI_high")] ~
    compute_t_table(fit, "gb"),
  model_performance = performance::model_performance(fit),
  n_parameters = insight::n_parameters(fit),
  ncvTest = car::ncvTest(fit)$p,
  NeweyWest = sandwich::NeweyWest(fit, 2)["x", "x"],
  nobs = nobs(fit),
  nonest.basis = estimability::nonest.basis(fit),
  outlierTest = car::outlierTest(fit)[1:3],
  p_direction = subset(bayestestR::p_direction(fit), Parameter == "gb"),
  p_significance = subset(bayestestR::p_significance(fit), Parameter == "gb"),
  p_value = subset(parameters::p_value(fit), Parameter == "gb") ~
    compute_t_table(fit, "gb")[4],
  performance_mae = performance::performance_mae(fit),
  performance_rse = performance::performance_rse(fit),
  performance_mse = performance::performance_mse(fit),
  plot = is.null(plot(fit)) ~ NULL,
  powerTransform = car::powerTransform(fit)$lambda,
  predict = predict(fit, new, interval = "confidence") ~
    compute_t_table(fit, code_rows(fit, new))[, c(1, 5, 6)],
  predict_case = predict(fit, new, interval = "prediction", weights = 2)[,
    "upr"
  ] ~
    {
      means <- compute_t_table(fit, code_rows(fit, new))
      variance <- sigma(fit)^2 / (1 - sum(fit$rho^2)) / 2
      means[, 1] + qt(0.975, df) * sqrt(means[, 2]^2 + variance)
    },
  Predict = car::Predict(fit, new, interval = "confidence"),
  predictions = marginaleffects::predictions(fit, new)[c(
    "estimate",
    "std.error"
  )] ~
    compute_t_table(fit, code_rows(fit, new))[, 1:2],
  print = is.null(print(fit)) ~ NULL,
  proj = proj(fit),
  qqPlot = car::qqPlot(fit, reps = 5),
  qr = qr.resid(qr(fit), d$q2[1:48]),
  r2 = performance::r2(fit)$R2 ~
    1 - deviance(fit) / deviance(lm(y ~ 1, cases, weights = w)),
  recover_data = mean(emmeans::recover_data(fit)$g == "a"),
  resettest = lmtest::resettest(fit)$statistic,
  residualPlot = car::residualPlot(fit, "x"),
  residualPlots = car::residualPlots(fit),
  residuals = residuals(fit)[1:48] ~ (cases$y - fitted(fit))[1:48],
  rmse = modelr::rmse(fit, new),
  rope_range = bayestestR::rope_range(fit),
  rstandard = rstandard(fit)[1:48],
  rstudent = rstudent(fit)[1:48],
  S = coef(car::S(fit))[c("x", "gb"), ] ~ compute_t_table(fit)[, 1:4],
  set_coef = coef(marginaleffects::set_coef(fit, coef(fit) + 1))["x"],
  sexit_thresholds = bayestestR::sexit_thresholds(fit),
  sigma = sigma(fit),
  sigmaHat = car::sigmaHat(fit),
  simulate = simulate(fit)[1:48, ],
  simulate_model = round(sd(parameters::simulate_model(fit, 5000)$gb), 1),
  spreadLevelPlot = car::spreadLevelPlot(fit),
  standard_error = subset(parameters::standard_error(fit), Parameter == "gb") ~
    compute_t_table(fit, "gb")[2],
  standardize = coef(datawizard::standardize(fit))["x"],
  standardize_info = subset(
    parameters::standardize_info(fit),
    Parameter == "x"
  )$Deviation_Basic,
  step = coef(step(fit, list(lower = ~ . - g), k = 50))["x"] ~ coef(refit(c(
    "x",
    "z"
  )))["x"],
  summary = coef(present(summary(fit)))[c("x", "gb"), ] ~ compute_t_table(fit)[,
    1:4
  ],
  symbox = car::symbox(fit),
  test_bf = performance::test_bf(update(fit, . ~ . - g), fit)$log_BF,
  test_likelihoodratio = performance::test_likelihoodratio(
    fit,
    update(fit, . ~ . - g)
  )$p,
  test_performance = performance::test_performance(
    fit,
    update(fit, . ~ . - g)
  )$log_BF,
  test_wald = performance::test_wald(fit, update(fit, . ~ . - g))$p,
  tidy = subset(generics::tidy(fit, conf.int = TRUE), term %in% c("x", "gb")) ~
    compute_t_table(fit),
  update = coef(summary(update(fit, . ~ . - g)))["x", ] ~
    compute_t_table(fit_reference(features, c("x", "z")), "x")[1:4],
  variable.names = match("gb", rev(variable.names(fit))),
  vcov = vcov(fit)[c("x", "gb"), c("x", "gb")] ~ v[c("x", "gb"), c("x", "gb")],
  vcovBS = sandwich::vcovBS(fit, R = 5)["gb", "gb"],
  vcovCL = sandwich::vcovCL(fit, ~id, type = "HC1")["gb", "gb"],
  vcovHAC = sandwich::vcovHAC(fit)["gb", "gb"],
  vcovHC = sandwich::vcovHC(fit)["gb", "gb"],
  vif = car::vif(fit),
  waldtest = lmtest::waldtest(fit, . ~ . - g, test = "F")[2, 3:4],
  weights = (weights(fit) %||% rep(1, 48))[1:48]
)

# The methods of a grouped fit, for its first group.
group_sweep_calls <- alist(
  coef = coef(present(groups))["a", c("x", "gb")] ~ coef(fit)[c("x", "gb")],
  confint = numbers_in(confint(groups, "x"))[c(1, 3)] ~ compute_t_table(
    fit,
    "x"
  )[5:6],
  deviance = deviance(groups)[1] ~ deviance(fit),
  df.residual = df.residual(groups)[1] ~ df.residual(fit),
  fitted = fitted(groups)[1:48] ~ fitted(fit)[1:48],
  glance = generics::glance(groups)$sigma[1] ~ sigma(fit),
  nobs = nobs(groups)[1] ~ nobs(fit),
  predict = predict(groups, new, "confidence") ~
    compute_t_table(fit, code_rows(fit, new))[, c(1, 5, 6)],
  residuals = residuals(groups)[1:48] ~ residuals(fit)[1:48],
  sigma = sigma(groups)[1] ~ sigma(fit),
  summary = is.null(present(summary(groups))) ~ NULL,
  tidy = subset(
    generics::tidy(groups, TRUE),
    part == "a" & term == "x"
  ) ~ compute_t_table(fit, "x")
)

# Generics that only print, resample, need a 3D device, or are steps inside
# one of those above.
unswept_generics <- c(
  c("as.data.frame", "avPlot3d", "bootCase", "brief", "crPlot3d"),
  c("get_autodiff_args", "nextBoot", "qqnorm")
)

# By feature or pair, the calls that the reference does not describe.
sweep_exceptions <- list(
  # The other package fails in the same way for an `lm` with dropped rows.
  incomplete = c(
    c("check_autocorrelation", "coef_test", "fortify", "get_loglikelihood"),
    c("model_performance", "test_bf", "test_performance")
  ),
  lagged = c("ceresPlot", "symbox"),
  # And for an `lm` with weights, or with weights of 0.
  weighted = c("ceresPlot", "symbox"),
  zero_weights = c(
    c("ceresPlot", "fortify", "model_performance", "recover_data", "symbox")
  ),
  # The reference has the first stage's fitted values as `x`.
  instrumented = "standardize_info",
  # These refit by update(), which estimates the weights again.
  variance_corrected = c(
    c("Boot", "step", "test_bf", "test_likelihoodratio", "test_performance"),
    c("test_wald", "predict_inverse", "test_lack_of_fit")
  ),
  # The columns are shifted, or have no restriction or no dummies of effects.
  ill_conditioned = "condition_indices",
  restricted = "condition_indices",
  # n_parameters() counts the slopes only.
  absorbed = c("condition_indices", "n_parameters"),
  # Normality has no valid test for dependent errors.
  clustered = "check_conditions",
  hac = "check_conditions",
  # `g` is two terms.
  summary = c("anova", "anova_type_3", "Anova", "drop1", "step")
)

# Whether `result` is leastsq's refusal, or another package's statement that it
# does not support the fit. Any other error is a defect.
is_refusal <- function(result) {
  patterns <- c(
    c("would be wrong for a fit", "cannot compute .* by time"),
    c("no applicable method", "not yet (been )?implemented", "not supported"),
    c("Unable to extract the data", "Unable to refit", "argument is needed"),
    c("coercible by `fortify", "Requires an 'svd", "(allow|include)\\s+missing")
  )
  inherits(result, "leastsq_error") ||
    (inherits(result, "error") &&
      grepl(paste(patterns, collapse = "|"), conditionMessage(result)))
}

# Whether `result` is the error that `call` also gives for an `lm` with the same
# missing values and weights of 0, which many packages do not handle.
is_error_of_lm <- function(result, call, kind) {
  if (!inherits(result, "error") || !inherits(kind$fit, "lm")) {
    return(FALSE)
  }
  env <- list2env(list(d = subset(kind$d, kind$d$part == "a")), parent = kind)
  lm_call <- quote(lm(y ~ x + z + g, d))
  lm_call$weights <- if (!is.null(kind$fit$weights)) quote(w)
  lm_call$na.action <- kind$fit$call$na.action
  env$fit <- eval(lm_call, env)
  expected <- evaluate_quietly(call, env)
  inherits(expected, "error") &&
    !all(env$d$w > 0 & !is.na(env$d$y)) &&
    conditionMessage(expected) == conditionMessage(result)
}

# The value of `call` or its error, with the same random numbers and no output.
evaluate_quietly <- function(call, env) {
  set.seed(1)
  withr::local_output_sink(nullfile())
  tryCatch(
    suppressMessages(suppressWarnings(eval(call, new.env(parent = env)))),
    error = identity
  )
}

# "right" or "refused", or else what is wrong with one `entry` of the tables.
check_sweep_call <- function(entry, kind, reference) {
  sides <- if (identical(entry[[1L]], quote(`~`))) {
    entry[-1L]
  } else {
    c(entry, entry)
  }
  actual <- evaluate_quietly(sides[[1L]], kind)
  if (is_refusal(actual) || is_error_of_lm(actual, sides[[1L]], kind)) {
    return("refused")
  }
  expected <- evaluate_quietly(sides[[2L]], reference)
  for (result in list(actual, expected)) {
    if (inherits(result, "error")) {
      return(paste("stops:", conditionMessage(result)))
    }
  }
  actual <- numbers_in(actual)
  expected <- numbers_in(expected)
  # easystats returns nothing for a class that it does not support.
  is_unsupported <- length(actual) == 0L &&
    !inherits(kind$fit, "lm") &&
    any(all.names(entry) %in% c("bayestestR", "insight", "performance"))
  # Far from the origin, other packages keep about 7 digits of x.
  if (has_same_numbers(actual, expected, 1e-5)) {
    "right"
  } else if (is_unsupported) {
    "refused"
  } else {
    paste("differs:", toString(all.equal(expected, actual)))
  }
}

# The outcome of those of the `calls` that apply to a kind, by name.
sweep_kind <- function(features, calls, put) {
  withr::local_preserve_seed()
  withr::local_pdf(NULL)
  withr::local_options(try.outFile = nullfile())
  kind <- evaluate_quietly(quote(fit_sweep_kind(features, put)), environment())
  if (inherits(kind, "error")) {
    return(c(fit = if (is_refusal(kind)) "refused" else conditionMessage(kind)))
  }
  exceptions <- sweep_exceptions[c(features, paste(features, collapse = " "))]
  calls <- calls[!names(calls) %in% unlist(exceptions)]
  if (!is.null(kind$groups)) {
    calls <- c(calls, groups = group_sweep_calls)
  }
  vapply(calls, check_sweep_call, "", kind, build_reference(features))
}

is_full_sweep <- function() nzchar(Sys.getenv("LEASTSQ_FULL_SWEEP"))

# Returns `result`. The full sweep also runs its methods that display it.
present <- function(result) {
  if (!is_full_sweep()) {
    return(result)
  }
  methods <- getNamespaceInfo("leastsq", "S3methods")
  generics <- methods[methods[, 2L] %in% class(result), 1L]
  calls <- alist(
    print = print(result),
    plot = plot(result),
    tidy = generics::tidy(result),
    knit_print = knitr::knit_print(result)
  )
  for (call in calls[names(calls) %in% generics]) {
    tryCatch(eval(call), leastsq_error = identity)
  }
  result
}

extract_numbers <- function(text) {
  as.numeric(regmatches(text, gregexpr("[0-9]+[.][0-9]+", text))[[1L]])
}

# nolint end
