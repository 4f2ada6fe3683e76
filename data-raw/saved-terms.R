# Saves fits with users' functions and trained terms, from each backend, with
# their results and a summary, as a test fixture. Run it once, with the released
# version installed. It needs arrow and duckdb.
# Usage, from the package's folder: Rscript data-raw/saved-terms.R

library(leastsq)
source("tests/testthat/helper-saved-terms.R")
source("tests/testthat/helper-sources.R")

make_fits <- function(d) {
  connection <- DBI::dbConnect(duckdb::duckdb())
  on.exit(DBI::dbDisconnect(connection))
  backends <- list(
    memory = d,
    chunks = chunks_of(d, 20),
    arrow = arrow::arrow_table(d),
    sql = table_maker(connection)(d)
  )
  power <- 2
  # lintr does not see variables in formulas or columns in arguments.
  # nolint start: object_usage_linter.
  raise <- function(v) v^power
  encode <- function(v) as.numeric(factor(v))
  score <- c(east = 1, north = 5, west = 7)
  everywhere <- c(
    plain = breaks ~ log(hour) + wool * site + offset(load),
    constants = breaks ~ I(hour^power) + I(site == "east") + centered(load, 5),
    factors = breaks ~ relevel(factor(site), "west") + cut(load, c(3, 5, 7))
  )
  in_r <- c(
    functions = breaks ~ raise(load) + sapply(hour, function(v) sqrt(v)),
    codes = breaks ~ as.numeric(factor(site)) + score[site]:load,
    own_codes = breaks ~ encode(site) + load
  )
  in_memory <- c(
    trained = breaks ~ poly(load, 2) + scale(hour) + I(k - mean(k)):load,
    breaks = breaks ~ cut(load, 3) + splines::bs(hour, df = 4),
    ranks = breaks ~ rank(load) + ave(load, site),
    shifted = breaks ~ c(NA, diff(load))
  )
  fit_all <- function(formulas, data) {
    lapply(formulas, function(x) regress(x, data, k > 1 | load > 5, k - 0.5))
  }
  c(
    unlist(lapply(backends, fit_all, formulas = everywhere), FALSE),
    unlist(lapply(backends[1:3], fit_all, formulas = in_r), FALSE),
    fit_all(in_memory, d),
    lapply(backends, \(x) {
      regress(breaks ~ hour, x, frequency = k, vcov = ~site)
    })
  )
  # nolint end
}

fits <- make_fits(make_saved_table())
file <- sprintf("terms-format-%d.rds", fits[[1L]]$format_version)
path <- file.path("tests", "testthat", "fixtures", file)
stopifnot(!file.exists(path))
saved <- list(
  fits = fits,
  results = lapply(fits, get_saved_results),
  summaries = lapply(fits[c("trained", "sql")], summary),
  subsets = best_subsets(regress(mpg ~ wt + hp + qsec, mtcars))
)
saveRDS(saved, path, compress = "xz")
