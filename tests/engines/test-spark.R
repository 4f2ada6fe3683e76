withr::local_dir("../testthat")

local_spark <- function(master, settings = list(), env = parent.frame()) {
  config <- utils::modifyList(sparklyr::spark_config(), settings)
  config$spark.driver.bindAddress <- config$spark.driver.host <- "127.0.0.1"
  config$spark.ui.enabled <- "false"
  config$spark.sql.shuffle.partitions <- 2
  config$spark.sql.catalogImplementation <- "in-memory"
  config$spark.sql.warehouse.dir <- tempfile()
  config$sparklyr.connect.enablehivesupport <- FALSE
  config$sparklyr.connect.timeout <- 180
  # The gateway opens and closes its port once before it listens, and sparklyr
  # fails if it connects in that interval. Polling less often makes that rare.
  config$sparklyr.gateway.wait <- 2
  # sparklyr warns that Spark's web page is off.
  connection <- suppressWarnings(
    sparklyr::spark_connect(master, Sys.getenv("SPARK_HOME"), config = config)
  )
  withr::defer(sparklyr::spark_disconnect(connection), env)
  connection
}

# Through Parquet, since copy_to() changes names and turns NaN into NA.
spark_put <- function(connection) {
  function(d) {
    path <- tempfile("table_")
    arrow::write_dataset(d, path, max_rows_per_file = 150)
    session <- sparklyr::spark_session(connection)
    read <- sparklyr::invoke(
      sparklyr::invoke(session, "read"),
      "parquet",
      list(path)
    )
    sparklyr::sdf_register(read, basename(path))
  }
}

# On a few rows, compiling each query would take most of the time.
interpreted <- list(
  spark.sql.codegen.wholeStage = "false",
  spark.sql.codegen.factoryMode = "NO_CODEGEN",
  spark.sql.adaptive.enabled = "false",
  "sparklyr.shell.driver-java-options" = "-XX:TieredStopAtLevel=1"
)

local({
  connection <- local_spark("local[2]", interpreted, environment())
  test_engine("Spark", spark_put(connection))
})

test_that("executors in processes of their own give the same fit", {
  withr::local_envvar(
    SPARK_SCALA_VERSION = "2.12",
    SPARK_WORKER_DIR = tempfile()
  )
  # The session before may still be closing, on the default port.
  connection <- local_spark(
    "local-cluster[2,1,1024]",
    list(sparklyr.gateway.port = 8890L)
  )
  d <- source_rows()
  data <- spark_put(connection)(d)
  expect_same_fit(
    regress(y ~ x * h + g + gap, data, weights = w, vcov = ~firm),
    regress(y ~ x * h + g + gap, d, weights = w, vcov = ~firm)
  )
  context <- sparklyr::spark_context(connection)
  expect_false(sparklyr::invoke(context, "isLocal"))
  processes <- sparklyr::invoke(context, "getExecutorMemoryStatus")
  expect_length(processes, 3)
})
