# show_work() for a test. The test's attribute `working` has the numbers that
# went into its statistic: see R/test-working.R.

new_test_work <- function(x, sections, level) {
  working <- attr(x, "working")
  if (is.null(working)) {
    fail(
      "no_working",
      gettext("This result has no calculation steps to show."),
      gettext(
        "Give a fit, or a new result of `test_hypothesis()`, `chow_test()`, `f_from_r_squared()`, `test_lack_of_fit()` or `anova(small, large)` with its F test." # nolint: line_length_linter.
      )
    )
  }
  tests <- if (inherits(x, "anova")) {
    convert_nested_tests(working, 1 - level)
  } else {
    list(x)
  }
  choices <- c("hypotheses", "statistic", "decision")
  work <- list(
    tests = tests,
    sections = match_choices(sections, "sections", choices)
  )
  structure(work, class = "leastsq_test_work")
}

# A test for each pair of neighbouring models of an anova().
convert_nested_tests <- function(working, alpha) {
  convert <- function(i) {
    added <- working$df[i - 1L] - working$df[i]
    pair <- if (added >= 0) i - 1:0 else i - 0:1
    df <- c(abs(added), working$error_df[i])
    distribution <- get_f_distribution(df[1L], df[2L], working$is_clustered)
    test <- list(
      method = gettextf(
        "F test of model %d against model %d",
        pair[1L],
        pair[2L]
      ),
      statistic = c(F = working$statistic[i]),
      parameter = df,
      p.value = working$p_value[i],
      critical_value = if (added != 0) {
        compute_f_quantile(alpha, distribution, FALSE)
      },
      distribution = if (isTRUE(distribution$scale < 1)) distribution,
      alpha = alpha,
      alternative = "greater",
      null_hypothesis = gettextf("model %d is correct", pair[1L]),
      alternative_hypothesis = gettextf("model %d is needed", pair[2L]),
      notes = c(working$models[pair], working$notes)
    )
    largest <- which.min(working$df)
    sums <- list(kind = "sums", sse = working$sse[pair])
    if (working$df[pair[2L]] != working$df[largest]) {
      sums$largest <- working$sse[largest]
    }
    `attr<-`(
      test,
      "working",
      if (working$is_wald) list(kind = "wald") else sums
    )
  }
  lapply(seq_along(working$df)[-1L], convert)
}

#' @export
print.leastsq_test_work <- function(x, digits = getOption("digits"), ...) {
  format_test <- function(test) {
    steps <- list(
      hypotheses = c(gettext("Hypotheses"), format_hypotheses(test)),
      statistic = c(
        gettext("Test statistic"),
        format_test_statistic(test, digits)
      ),
      decision = c(
        gettext("Critical value and decision"),
        format_test_decision(test, digits)
      )
    )
    c(
      format_heading(test$method),
      number_steps(steps[x$sections]),
      "",
      wrap_text(test$notes),
      ""
    )
  }
  write_working(unlist(lapply(x$tests, format_test)))
  invisible(x)
}

format_hypotheses <- function(test) {
  null <- join_clauses(test$null_hypothesis)
  lines <- c(
    gettextf("H0: %s", null),
    gettextf("Ha: %s", test$alternative_hypothesis)
  )
  c(wrap_text(lines), "")
}

# nolint start: T_and_F_symbol_linter.
format_test_statistic <- function(test, digits) {
  working <- attr(test, "working")
  if (working$kind == "t") {
    return(format_t_statistic(test, working, digits))
  }
  if (working$kind == "wald") {
    return(format_wald_statistic(test, working, digits))
  }
  df <- unname(test$parameter)
  values <- c("F" = test$statistic[[1L]], q = df[1L], df = df[2L])
  legend <- gettext(
    "R is the restricted model (H0), U the unrestricted model, and q the number of restrictions." # nolint: line_length_linter.
  )
  if (working$kind == "r_squared") {
    values <- c(values, working$values)
    step <- make_step_formatter(
      NULL,
      values,
      c(u = "R^2_U", r = "R^2_R"),
      digits
    )
    return(c(
      format_paragraph(legend, gettext("U has k slopes.")),
      step(df ~ n - k - 1),
      step(F ~ ((u - r) / q) / ((1 - u) / df))
    ))
  }
  values[c("SSE_R", "SSE_U")] <- working$sse
  values <- c(values, SSE_L = working$largest)
  step <- make_step_formatter(NULL, values, NULL, digits)
  c(
    format_paragraph(
      legend,
      if (is.null(working$largest)) {
        gettext("df is the residual degrees of freedom of U.")
      } else {
        gettext("The error term and its df are those of the largest model, L.")
      }
    ),
    format_regime_sums(working, digits),
    if (isTRUE(working$is_pure_error)) {
      format_paragraph(gettext(
        "R is the fitted model. U has a mean for each group of rows with equal predictors, so its SSE is the pure error." # nolint: line_length_linter.
      ))
    },
    if (is.null(working$largest)) {
      step(F ~ ((SSE_R - SSE_U) / q) / (SSE_U / df))
    } else {
      step(F ~ ((SSE_R - SSE_U) / q) / (SSE_L / df))
    }
  )
}

# The Wald form of an F statistic. `working` may have the `gaps` between the two
# sides of the equations, and their `covariance`.
format_wald_statistic <- function(test, working, digits) {
  q <- test$parameter[[1L]]
  values <- c("F" = test$statistic[[1L]], W = q * test$statistic[[1L]], q = q)
  labels <- test$null_hypothesis
  c(
    format_paragraph(
      gettext("This is a Wald test of q restrictions."),
      gettext(
        "For each restriction, the vector d has the estimated left side minus the right side. C is the covariance matrix of d." # nolint: line_length_linter.
      )
    ),
    if (!is.null(working$covariance) && length(labels) == q) {
      c(
        format_matrix("d", working$gaps, labels, digits),
        format_matrix("C", working$covariance, labels, digits)
      )
    },
    format_given("W = d' C^-1 d", values[["W"]], digits),
    make_step_formatter(NULL, values, NULL, digits)(F ~ W / q)
  )
}
# nolint end

# For a Chow test, the unrestricted sum of squares from those of the regimes.
format_regime_sums <- function(working, digits) {
  if (!is.null(working$regimes)) {
    signs <- c("=", rep("+", length(working$regimes) - 1L))
    symbols <- format_symbol(paste0("SSE_", seq_along(working$regimes)))
    c(
      format_paragraph(
        gettext("R is one fit to all rows. U is a separate fit to each regime.")
      ),
      format_math(c(
        format_symbol("SSE_U"),
        paste(signs, symbols),
        paste(signs, format_value(working$regimes, digits)),
        paste("=", format_value(working$sse[2L], digits))
      ))
    )
  }
}

format_t_statistic <- function(test, working, digits) {
  values <- c(test$statistic, test$estimate, test$null.value, test$stderr)
  names(values) <- c("t", "g", "c", "se")
  step <- make_step_formatter(NULL, values, c(se = "se(g)"), digits)
  labels <- names(working$multipliers)
  c(
    format_paragraph(gettextf(
      "Here g is the estimate of %s, and c is its value under H0.",
      names(test$null.value)
    )),
    if (!is.null(working$covariance)) {
      root <- choose_markup("sqrt(a' V a)", "\\sqrt{a' V a}")
      c(
        format_paragraph(
          gettext(
            "The estimates b have the multipliers a and the covariance matrix V." # nolint: line_length_linter.
          )
        ),
        format_matrix("a", working$multipliers, labels, digits),
        format_matrix("b", working$estimates, labels, digits),
        format_matrix("V", working$covariance, labels, digits),
        format_given("g = a' b", values[["g"]], digits),
        format_given(paste("se(g) =", root), values[["se"]], digits)
      )
    },
    step(t ~ (g - c) / se)
  )
}

format_test_decision <- function(test, digits) {
  if (is.na(test$p.value)) {
    return(format_paragraph(describe_decision(NA, test$alpha)))
  }
  name <- names(test$statistic)
  critical <- test$critical_value
  alpha <- test$alpha
  p <- switch(
    test$alternative,
    two.sided = 1 - alpha / 2,
    less = alpha,
    1 - alpha
  )
  regions <- c(two.sided = "|%s| > %s", less = "%s < %s", greater = "%s > %s")
  region <- sprintf(
    regions[[test$alternative]],
    name,
    format_number(critical, digits)
  )
  null <- test$distribution
  c(
    if (!is.null(test$draws)) {
      format_paragraph(
        gettext("The critical value is a quantile of the bootstrap statistics.")
      )
    } else if (is.null(null)) {
      format_critical_value(name, p, test$parameter, critical, digits)
    } else {
      df <- format_value(round(c(null$df1, null$df2), 4L), 15L)
      quantile <- sprintf("F(%s; %s)", format_value(p, 12L), join_values(df))
      values <- c(critical = critical, f = critical * null$scale)
      values[c("q", "df")] <- test$parameter
      symbols <- c(critical = "F_crit", f = quantile)
      step <- make_step_formatter(NULL, values, symbols, digits)
      c(
        format_paragraph(
          gettext(
            "With clusters, F has Hotelling's distribution with the parameters q and df." # nolint: line_length_linter.
          )
        ),
        step(critical ~ f * df / (df - q + 1))
      )
    },
    format_paragraph(
      gettextf("Reject H0 if %s.", region),
      gettextf("Here %s = %s.", name, format_number(test$statistic, digits)),
      describe_decision(test$p.value, alpha)
    )
  )
}

describe_decision <- function(p_value, alpha) {
  if (is.na(p_value)) {
    return(gettext("The statistic is not defined, so there is no decision."))
  }
  template <- if (p_value < alpha) {
    gettext("The p-value is %s: reject H0 at the %s level.")
  } else {
    gettext("The p-value is %s: do not reject H0 at the %s level.")
  }
  sprintf(template, format_p(p_value, alpha = alpha), format_number(alpha, 7L))
}
