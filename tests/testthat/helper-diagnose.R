# The simulated panel with five groups, so that few rows can fill them all.
simulate_five_groups <- function(n) {
  d <- simulated_panel(n)
  d$g <- letters[match(d$g, letters) %% 5L + 1L]
  d
}

# A table's numbers alone, to compare two tables.
get_table_numbers <- function(table) {
  unname(do.call(cbind, Filter(is.numeric, as.list(table))))
}

# Expects `measure` to treat frequency k as k copies, and weight 0 as no row.
expect_case_counts_used <- function(measure, formula = y ~ x * z + g) {
  d <- simulate_five_groups(60)
  testthat::expect_equal(
    measure(regress(formula, d, weights = d$w, frequency = d$k)),
    measure(regress(formula, d[rep(1:60, d$k), ], weights = rep(d$w, d$k)))
  )
  testthat::expect_equal(
    measure(regress(formula, d, weights = d$k)),
    measure(regress(formula, d[d$k > 0, ], weights = d$k[d$k > 0]))
  )
}

# A fit as it is when made from data that does not stay in memory.
make_rowless_fit <- function(fit) {
  fit <- unclass(fit)
  fit$region <- leastsq:::get_sample_region(fit)
  fit[c("model_data", "residuals", "fitted.values", "weights")] <- NULL
  leastsq:::new_fit(fit)
}

get_slope_numbers <- function(...) {
  get_table_numbers(utils::tail(as.list(conditional_slopes(...)), 6))
}
