# A chunk function over a list of data frames, or over `size` rows at a time.
# attr(, "passes")() counts how often it was rewound.
chunks_of <- function(data, size = 6) {
  if (is.data.frame(data)) {
    data <- split(data, (seq_len(nrow(data)) - 1) %/% size)
  }
  index <- passes <- 0
  chunks <- function(reset) {
    passes <<- passes + reset
    index <<- if (reset) 0 else index + 1
    if (index %in% seq_along(data)) data[[index]]
  }
  structure(chunks, passes = function() passes)
}

# Sorted by `g`, whose first level in R's order comes last.
source_rows <- function(n = 240) {
  withr::local_seed(9)
  d <- data.frame(
    x = rnorm(n, 5),
    z = runif(n, 1, 9),
    i = sample(-20:20, n, TRUE),
    big = sample(60000:90000, n),
    k = sample(c(2L, 10L, 33L), n, TRUE),
    g = rep(c("pear", "fig", "lime", "date", "apple"), each = n / 5),
    h = sample(c("u", "v"), n, TRUE),
    flag = runif(n) < 0.4,
    day = as.Date("2020-01-01") + sample(400, n, TRUE),
    w = replace(runif(n, 0.5, 2), 3:7, 0),
    f = sample(0:3, n, TRUE),
    firm = sample(25L, n, TRUE),
    gap = replace(rnorm(n), c(1:30, 200), NA)
  )
  d$y <- d$x - d$z / 2 + nchar(d$g) + rnorm(25)[d$firm] + rnorm(n) * d$z / 3
  d
}

expect_same_fit <- function(fit, expected, tolerance = 1e-10) {
  parts <- function(x) {
    list(
      coefficients = coef(x),
      vcov = unname(vcov(x)),
      sigma = sigma(x),
      n = as.double(nobs(x)),
      df = as.double(df.residual(x)),
      log_likelihood = c(logLik(x))
    )
  }
  testthat::expect_equal(parts(fit), parts(expected), tolerance = tolerance)
}

# Runs the tests that every source must pass. put(d) gives a data frame as that
# source. They see `put`, a data frame `d`, and the same as `data`.
test_source <- function(name, put, directories = "every-source", only = NULL) {
  env <- new.env(parent = parent.frame())
  env$put <- put
  env$d <- source_rows()
  env$data <- put(env$d)
  env$test_that <- function(what, code) {
    eval(
      bquote(testthat::test_that(
        .(paste0(name, ": ", what)),
        .(substitute(code))
      )),
      env
    )
  }
  for (file in dir(testthat::test_path(directories), only, full.names = TRUE)) {
    eval(parse(file, encoding = "UTF-8"), env)
  }
}

# The same, and those for a database. put(d) gives a dbplyr table.
test_engine <- function(name, put) {
  test_source(name, put, c("every-source", "every-engine"))
}

# A put() for a DBI connection.
table_maker <- function(connection) {
  count <- 0
  function(d) {
    count <<- count + 1
    name <- paste0("table_", count)
    # Not every driver can write integer64, so it is written as text.
    ids <- names(d)[vapply(d, inherits, NA, "integer64")]
    d[ids] <- lapply(d[ids], as.character)
    DBI::dbWriteTable(connection, name, d, row.names = FALSE)
    statement <- "ALTER TABLE %1$s ALTER %2$s TYPE BIGINT USING %2$s::BIGINT"
    for (id in ids) {
      DBI::dbExecute(connection, sprintf(statement, name, id))
    }
    dplyr::tbl(connection, name)
  }
}
