#' Test linear hypotheses about the coefficients
#'
#' One equation gives a t test of its left side minus its right side. Several
#' equations (linear restrictions) give a joint F test. An equation that the
#' other equations imply is not counted. Both tests use the covariance that was
#' chosen at the fit.
#'
#' @section Equations:
#' Write the equations as text, with the names that [coef()] shows:
#' `"log(labor) + log(capital) = 1"`, `"x1 = 2 * x2"`, `"(Intercept) = 0"`,
#' `"x1 = x2 = 0"`. A term's name, such as a factor's, means each of its
#' coefficients, and a name alone means `= 0`. The text is never run as R code.
#'
#' A matrix has a row per equation and a column per coefficient; one more column
#' may contain the right-hand sides, which are otherwise 0.
#'
#' @section Joint tests with clusters:
#' With q restrictions and G clusters, the Wald F is too large for the F
#' distribution on q and G - 1 degrees of freedom. For q = 20 and G = 50, that
#' test rejects a true hypothesis in about 40% of samples at the 5% level. The
#' p-value and the critical value are therefore from Hotelling's distribution.
#' That is, `F * (G - q) / (G - 1)` is compared with the F distribution on q and
#' G - q degrees of freedom. This applies to every F test of a clustered fit,
#' and changes nothing for q = 1.
#'
#' The statistic and its degrees of freedom, q and G - 1, are reported without
#' that adjustment. They give the p-value that Stata reports: see the examples.
#' With CR2, the degrees of freedom of [cluster_by()] replace G - 1.
#'
#' @section The wild cluster bootstrap:
#' `method = "wild"` compares the same statistic with its values in bootstrap
#' samples. Each sample starts from the fit under the null hypothesis, and
#' multiplies all residuals of a cluster by one random sign (Rademacher
#' weights). The p-value is the proportion of the samples, including the
#' observed data, whose statistic is at least as extreme. [set.seed()]
#' determines the signs.
#'
#' There are 2^G patterns of signs. If this number is at most `samples` + 1,
#' each pattern is used once, and the p-value is not random. A two-sided p-value
#' is then at least 2 / 2^G, so a test at the 5% level needs 6 clusters or more.
#'
#' The fit must have one-way clustering, data in memory, and no instruments.
#' With k coefficients and q restrictions, `samples` times G (k + 8) q is at
#' most 1e12. For absorbed effects, see [cluster_by()].
#'
#' @param fit A fit from [regress()].
#' @param hypothesis A character vector of equations, or a numeric matrix.
#' @param alternative A string, for one equation: the left side is `"two.sided"`
#'   (not equal to), `"less"` than or `"greater"` than the right side.
#' @param alpha A number between 0 and 1, the significance level.
#' @param method A string: `"wald"` for the t or F distribution, or `"wild"` for
#'   the wild cluster bootstrap.
#' @param samples An integer up to 1e7, the number of bootstrap samples.
#' @return An `htest` with `statistic`, `parameter` (the degrees of freedom),
#'   `p.value`, `critical_value` and `alpha`. A t test also has the `estimate`,
#'   its `stderr` and the `null.value`. A bootstrap test has the statistic of
#'   each sample as `draws`, and no degrees of freedom for error.
#' @concept wild cluster bootstrap
#' @concept hypothesis test
#' @concept t test
#' @concept one-sided test
#' @concept joint F test
#' @concept Wald test
#' @concept linear restrictions
#' @concept general linear hypothesis
#' @concept linear combination
#' @concept contrast
#' @concept critical value
#' @concept null hypothesis
#' @concept significance level
#' @concept two-sided test
#' @concept one-tailed test
#' @concept two-tailed test
#' @concept joint test
#' @concept constant returns to scale
#' @examples
#' fit <- regress(log(Volume) ~ log(Girth) + log(Height), trees)
#' test_hypothesis(fit, "log(Girth) = 2", alternative = "less")
#' test_hypothesis(fit, c("log(Girth) = 2", "log(Height) = 1"))
#'
#' # A joint test with clusters, and Stata's p-value for it
#' fit <- regress(weight ~ Time + Diet, ChickWeight, vcov = ~Chick)
#' test <- test_hypothesis(fit, "Diet")
#' test
#' pf(test$statistic, test$parameter[1], test$parameter[2], lower.tail = FALSE)
#'
#' # The wild bootstrap, with 12 clusters
#' fit <- regress(uptake ~ Treatment + Type + log(conc), CO2, vcov = ~Plant)
#' test_hypothesis(fit, "Treatment", method = "wild")
#' @export
test_hypothesis <- function(
  fit,
  hypothesis,
  alternative = c("two.sided", "less", "greater"),
  alpha = 0.05,
  method = c("wald", "wild"),
  samples = 9999
) {
  fit <- check_fit(fit)
  method <- check_choice(method, "method", c("wald", "wild"))
  if (method == "wild") {
    check_wild_fit(fit)
    check_integer(samples, "samples")
  } else if (!missing(samples)) {
    fail_argument(method, "method", gettext('"wild" when `samples` is given'))
  }
  alternative <- check_choice(alternative, "alternative", names(test_relations))
  check_probability(alpha, "alpha")
  hypothesis <- get_supplied_value(hypothesis, "hypothesis", '"x1 = x2"')
  equations <- read_equations(fit, hypothesis, "hypothesis")
  equations <- add_equation_text(equations, fit$schema$names)
  result <- test_equations(fit, equations)
  if (result$df == 0L) {
    fail(
      "restricted",
      gettext("The fit's restrictions already impose this hypothesis."),
      gettext("Test it on the fit without `restrict`.")
    )
  }
  test <- build_wald_test(fit, equations, result, alternative, alpha)
  if (method == "wild") bootstrap_test(test, fit, result, samples) else test
}

test_relations <- c(two.sided = "!=", less = "<", greater = ">")

# `result` is that of test_equations().
build_wald_test <- function(fit, equations, result, alternative, alpha) {
  df <- as.double(compute_joint_df(fit, list(result$directions)))
  if (length(equations$text) > 1L) {
    check_argument(
      alternative == "two.sided",
      alternative,
      "alternative",
      gettext('"two.sided" for several equations'),
      gettext("Test them one at a time.")
    )
    test <- new_f_test(
      result$statistic,
      c(result$df, df),
      alpha,
      gettext("F test of linear hypotheses"),
      equations$text,
      gettext("at least one of these equations is false"),
      fit
    )
    return(add_equation_working(test, fit, equations, result))
  }
  statistic <- compute_t_tests(result$gaps, result$std_errors, 1)$statistic
  tails <- if (alternative == "two.sided") 2 else 1
  sign <- if (alternative == "less") -1 else 1
  distance <- if (tails == 2) abs(statistic) else sign * statistic
  null_value <- setNames(equations$right, equations$sums)
  right <- format_number(equations$right, 7L)
  test <- new_test(
    gettext("t test of a linear hypothesis"),
    fit,
    statistic = c(t = statistic),
    parameter = c(df = df),
    p.value = tails * pt(-distance, df),
    critical_value = -sign * compute_t_quantile(alpha / tails, df),
    alpha = alpha,
    alternative = alternative,
    estimate = null_value + result$gaps,
    null.value = null_value,
    stderr = result$std_errors,
    null_hypothesis = equations$text,
    alternative_hypothesis = paste(
      equations$sums,
      test_relations[alternative],
      right
    )
  )
  add_equation_working(test, fit, equations, result)
}
