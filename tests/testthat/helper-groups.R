# Shuffled rows in `group_count` groups, each with its own slope.
simulate_grouped_rows <- function(row_count = 240, group_count = 6, seed = 1) {
  withr::local_seed(seed)
  d <- data.frame(
    id = sample(rep_len(seq_len(group_count), row_count)),
    x = rnorm(row_count, 5),
    z = runif(row_count, 1, 9),
    h = sample(c("u", "v", "w"), row_count, TRUE),
    w = runif(row_count, 0.5, 2),
    f = sample(0:3, row_count, TRUE),
    firm = sample(8L, row_count, TRUE),
    t = seq_len(row_count)
  )
  d$y <- d$id * d$x - d$z + rnorm(row_count)
  d
}

# Compares `fits` with fit_rows(rows) for the rows of `data` in each group.
expect_group_fits <- function(
  fits,
  data,
  fit_rows,
  groups = data$id,
  tolerance = 1e-10
) {
  tables <- split(data, groups)
  testthat::expect_identical(names(fits), names(tables))
  limits <- confint(fits)
  for (label in names(tables)) {
    expected <- fit_rows(tables[[label]])
    terms <- names(coef(expected))
    get_row <- function(x) unname(x[label, terms])
    testthat::expect_equal(
      list(
        coefficients = get_row(coef(fits)),
        std_errors = get_row(fits$std_errors),
        limits = unname(limits[paste0(label, ":", terms), , drop = FALSE]),
        counts = c(nobs(fits)[[label]], df.residual(fits)[[label]]),
        sigma = sigma(fits)[[label]],
        whole_fit = coef(fits[[label]])
      ),
      list(
        coefficients = unname(coef(expected)),
        std_errors = unname(sqrt(diag(vcov(expected)))),
        limits = unname(confint(expected)),
        counts = c(nobs(expected), df.residual(expected)),
        sigma = sigma(expected),
        whole_fit = coef(expected)
      ),
      tolerance = tolerance
    )
  }
}

# How many groups had a regress() call of their own.
count_separate_fits <- function(fits) sum(lengths(fits$outcomes) > 0L)
