# Data that is not in memory: Parquet files, DuckDB and Spark. See helpers.R for
# the usage. Spark needs SPARK_HOME; peak memory needs Linux. The largest case
# takes minutes a round, so consider --rounds=1.
source("bench/helpers.R")

formula <- reformulate(paste0("x", 1:10), "y")
files <- tempfile()

# A folder of files of a million rows each. Past the tenth they are links to the
# first ten, which saves disk but no decoding.
parquet_folder <- function(count) {
  folder <- file.path(files, count)
  dir.create(folder, FALSE, TRUE)
  for (i in seq_len(count)) {
    original <- file.path(files, paste0(i %% 10, ".parquet"))
    if (!file.exists(original)) {
      arrow::write_parquet(simulate_rows(1e6, 10), original)
    }
    link <- file.path(folder, paste0(i, ".parquet"))
    if (!file.exists(link)) file.link(original, link)
  }
  folder
}

# Folds `step` over the very batches that regress() reads.
fold_batches <- function(folder, step) {
  backend <- leastsq:::as_backend(arrow::open_dataset(folder))
  read <- backend$open(all.vars(formula))
  total <- NULL
  repeat {
    batch <- NULL
    batch <- read()
    if (is.null(batch)) {
      return(total)
    }
    total <- step(total, batch)
  }
}

# Each run has a fresh R, so that its peak memory is its own.
measure <- function(run, folder) {
  callr::r(
    function(run, folder, shared, threads) {
      list2env(shared, globalenv())
      options(leastsq.threads = threads)
      arrow::set_cpu_count(threads)
      lapply(c("leastsq", "dplyr", "biglm"), loadNamespace)
      time <- system.time(run(folder))
      peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
      c(
        seconds = time[["elapsed"]],
        cpu_seconds = time[["user.self"]] + time[["sys.self"]],
        peak_mb = as.numeric(gsub("\\D", "", peak)) / 1024
      )
    },
    list(
      run,
      folder,
      mget(c("formula", "fold_batches"), globalenv()),
      bench_threads
    )
  )
}

runs <- list(
  leastsq = \(folder) leastsq::regress(formula, arrow::open_dataset(folder)),
  "reading alone" = \(folder) fold_batches(folder, \(total, batch) NULL),
  biglm = function(folder) {
    fold_batches(folder, function(fit, batch) {
      if (is.null(fit)) biglm::biglm(formula, batch) else update(fit, batch)
    })
  }
)

for (millions in c(10, 100)) {
  name <- sprintf("Parquet, %d million x 10", millions)
  if (bench_wanted(name)) {
    folder <- parquet_folder(millions)
    rounds <- replicate(bench_rounds, sapply(runs, measure, folder))
    medians <- round(t(apply(rounds, 1:2, median)), 1)
    print_markdown(data.frame(case = name, run = names(runs), medians))
  }
}

bench_case(
  "DuckDB, 2 million x 10",
  leastsq = regress(formula, table),
  `collect() and lm()` = lm(formula, dplyr::collect(table)),
  setup = {
    connection <- DBI::dbConnect(duckdb::duckdb())
    DBI::dbWriteTable(connection, "rows", simulate_rows(2e6, 10))
    table <- dplyr::tbl(connection, "rows")
  }
)

bench_case(
  "Spark, 2 million x 10",
  leastsq = regress(formula, table),
  sparklyr = sparklyr::ml_linear_regression(table, formula),
  setup = {
    Sys.setenv(SPARK_LOCAL_IP = "127.0.0.1")
    config <- sparklyr::spark_config()
    config$spark.driver.bindAddress <- config$spark.driver.host <- "127.0.0.1"
    config$spark.ui.enabled <- "false"
    config$sparklyr.connect.enablehivesupport <- FALSE
    spark <- sparklyr::spark_connect("local[2]", config = config)
    table <- sparklyr::spark_read_parquet(spark, "rows", parquet_folder(2))
  }
)

bench_report()
