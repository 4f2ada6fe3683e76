planted <- make_planted_rows()
fitted_rows <- c("extremes", "numbers", "text", "row_names")

# The calls that fit each of the `formulas` to the rows with consent.
make_fit_calls <- function(formulas, ...) {
  lapply(formulas, function(formula) {
    as.call(c(quote(regress), formula, quote(d), subset = quote(consent), ...))
  })
}

# The `calls` with `fit` replaced by each of the `fits`.
apply_to_fits <- function(calls, fits) {
  unlist(lapply(fits, function(fit) {
    lapply(calls, function(call) {
      do.call(substitute, list(call, list(fit = fit)))
    })
  }))
}

sql_formulas <- expression(
  y ~ x + site,
  y ~ log(x) * site_factor,
  y ~ x + I(email == "nobody@x.edu"),
  y ~ x + I(email_factor %in% "nobody@x.edu"),
  y ~ x + relevel(factor(site), "south"),
  y ~ x + relevel(site_factor, "south"),
  y ~ I(x - mean(x)) + factor(site_factor) + centered(z)
)

r_formulas <- expression(
  y ~ poly(x, 2) + grepl("edu$", email),
  y ~ x + grepl("edu$", email_factor),
  y ~ x + grepl("edu$", factor(email)),
  y ~ x + sub(".*[.]", "", email_factor),
  y ~ by_row(sapply(email, function(text) nchar(text))) + x
)

# Users' functions, defined beside other variables.
function_fits <- expression(
  {
    is_academic <- function(address) grepl("edu$", address)
    regress(y ~ x + is_academic(email_factor), d, consent)
  },
  {
    table <- data.frame(note = rep("unused-text", 3))
    rescale <- function(v) v / nrow(table)
    count_letters <- function(v) vapply(v, nchar, 1L) / nrow(table)
    regress(y ~ rescale(x) + by_row(count_letters(email)), d, consent)
  }
)

option_fits <- c(
  make_fit_calls(expression(y ~ x + site), vcov = quote(~firm)),
  make_fit_calls(expression(y ~ x + site), vcov = "HC1", weights = quote(w)),
  make_fit_calls(expression(y ~ x + z), restrict = "x = z")
)

test_that("the search finds each kind of planted value", {
  expect_setequal(
    find_planted_values(planted, planted),
    c("unrelated", "excluded", fitted_rows)
  )
  expect_equal(find_planted_values(planted$x[3], planted), "excluded")
  expect_equal(find_planted_values(cars, planted), character())
})

test_that("a fit in memory contains only its own rows", {
  fits <- c(
    make_fit_calls(c(sql_formulas, r_formulas)),
    make_fit_calls(expression(y ~ rank(x) + ave(z, firm), y ~ d$x + d$site)),
    make_fit_calls(expression(y ~ x), na.action = quote(na.exclude)),
    make_fit_calls(expression(y ~ x), vcov = quote(hac(2))),
    make_fit_calls(expression(y ~ x), vcov = quote(cluster_by(~firm, "CR2"))),
    function_fits,
    option_fits,
    expression(
      regress(y ~ x + site_factor, d[d$consent %in% TRUE, ]),
      regress(y ~ x, d, subset = which(consent)),
      do.call(regress, list(y ~ x, d, d$consent, d$w, offset = d$z)),
      do.call(regress, list(y ~ x, d, d$consent, vcov = ~firm)),
      rlang::inject(regress(y ~ x, head(!!d, 99), consent)),
      rlang::inject(regress(y ~ x, d, !email %in% !!d$email[3:6] & consent)),
      regress(y ~ x, d, consent, na.action = function(rows) na.omit(rows)),
      update(regress(y ~ x, d, consent), ~ . + site)
    )
  )
  expect_only_planted(fits, fitted_rows, planted)
})

test_that("a fit of 600,000 rows contains no excluded row", {
  data <- make_planted_rows()[rep(1:120, 5000), ]
  fit <- regress(y ~ x + z + site + grepl("edu$", email), data, consent)
  expect_equal(find_planted_values(fit, data), fitted_rows)
  fit <- regress(y ~ x + z, data, consent)
  expect_equal(find_planted_values(summary(fit), data), "row_names")
})

test_that("a fit without rows contains only its predictors' ranges", {
  fits <- c(make_fit_calls(sql_formulas), option_fits)
  in_r <- c(fits, make_fit_calls(r_formulas), function_fits)
  expect_only_planted(in_r, "extremes", planted, chunks_of(planted, 50))
  skip_if_not_installed("arrow")
  expect_only_planted(in_r, "extremes", planted, arrow::arrow_table(planted))
  skip_if_not_installed("duckdb")
  skip_if_not_installed("dbplyr")
  connection <- withr::local_db_connection(DBI::dbConnect(duckdb::duckdb()))
  table <- table_maker(connection)(planted)
  expect_only_planted(fits, "extremes", planted, table)
})

test_that("a result contains only what its help page lists", {
  fits <- c(
    make_fit_calls(expression(y ~ x + I(x^2) + z + site + grepl("u$", email))),
    make_fit_calls(expression(y ~ x + z), weights = quote(w))
  )
  expect_results <- function(calls, allowed, more_fits = NULL) {
    calls <- apply_to_fits(calls, c(fits, more_fits))
    expect_only_planted(calls, allowed, planted)
  }
  aggregates <- expression(
    anova(fit),
    anova(update(fit, ~ . - z), fit),
    anova_table(fit),
    drop1(fit),
    add1(fit, ~ . + w),
    test_hypothesis(fit, "x = z"),
    plot(test_hypothesis(fit, "x = z")),
    test_hypothesis(update(fit, vcov = ~firm), "x", method = "wild"),
    bootstrap_fit(fit, 50, statistic = \(b) b[1:2]),
    cross_validate(fit, 3),
    chow_test(fit, ~ w > 1.5),
    compare_fits(fit, update(fit, ~ . - z)),
    check_conditions(fit),
    test_variance(fit, "white"),
    test_variance(fit, "goldfeld-quandt", ~x),
    variance_inflation(fit),
    condition_indices(fit),
    correlations(fit),
    marginal_slopes(fit),
    omitted_bias(fit, ~z),
    conditional_slopes(fit, "x", list(x = 2)),
    standardized_coef(fit),
    interpret(fit),
    confint(fit),
    logLik(fit),
    stepwise(fit)$steps,
    simulate_estimates(fit, samples = 5, sigma = ~x, rival = ~ 1 / z),
    plot(simulate_estimates(fit, samples = 5, errors = \(n) rnorm(n)))
  )
  expect_results(aggregates, NULL)
  expect_results(expression(summary(fit, TRUE)), "row_names", option_fits)
  plots <- c(1:6, "histogram", "order", "predictors", "lineup", "calibration")
  with_rows <- c(
    expression(
      best_subsets(fit),
      best_model(best_subsets(fit)),
      stepwise(fit),
      show_work(fit),
      unusual_observations(fit),
      as_lm(fit),
      model.frame(fit),
      plot(fit, 1:6)
    ),
    lapply(c(plots[-(1:6)], "fit", "plane", "added", "pairs"), function(which) {
      call("plot", quote(fit), which)
    })
  )
  expect_results(with_rows, fitted_rows)
  expect_only_planted(
    expression(
      simulate_estimates(y ~ x, c(1, 2), d, sigma = ~x, samples = 5),
      raw_scale(regress(y ~ centered(x), d, consent)),
      hac(2)
    ),
    NULL,
    planted
  )
})

test_that("removing labels changes no prediction", {
  new <- planted[match(c("north", "south", "west"), planted$site), ]
  new$email_factor <- factor(c("new@x.edu", "new@x.org", "other@x.edu"))
  reference <- planted[!is.na(planted$consent), ]
  formulas <- c(
    y ~ x + grepl("edu$", email_factor),
    y ~ x + relevel(factor(site), "south"),
    y ~ x + relevel(site_factor, "excluded-site"),
    y ~ x + relevel(site_factor, 4)
  )
  for (formula in formulas) {
    expected <- predict(lm(formula, reference, consent), new)
    for (source in list(reference, chunks_of(reference, 50))) {
      fit <- regress(formula, source, consent)
      expect_equal(predict(fit, new, extrapolation = FALSE), expected)
    }
  }
  # The codes of a factor depend on all its levels.
  formula <- y ~ as.numeric(site_factor) + as.numeric(factor(site)):x
  expect_equal(
    predict(
      regress(formula, reference, consent),
      reference,
      extrapolation = FALSE
    ),
    predict(lm(formula, reference, consent), reference)
  )
})

test_that("a summary has the predicted R-squared without the rows", {
  get_line <- function(x) grep("Predicted", capture.output(x), value = TRUE)
  for (row_count in c(120, 24000)) {
    data <- make_planted_rows(row_count)
    reference <- lm(y ~ x, data)
    press <- sum(rstandard(reference, type = "predictive")^2)
    expected <- 1 - press / sum((data$y - mean(data$y))^2)
    result <- summary(regress(y ~ x, data))
    gc()
    expect_match(get_line(result), format(expected, digits = 4), fixed = TRUE)
    saved <- unserialize(serialize(result, NULL))
    expect_equal(vcov(saved), vcov(reference))
    expect_length(get_line(saved), as.integer(row_count == 120))
  }
})
