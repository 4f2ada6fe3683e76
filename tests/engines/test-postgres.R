withr::local_dir("../testthat")

test_driver <- function(name, driver) {
  connection <- withr::local_db_connection(DBI::dbConnect(
    driver,
    host = Sys.getenv("PGHOST"),
    port = Sys.getenv("PGPORT"),
    user = Sys.getenv("PGUSER"),
    password = Sys.getenv("PGPASSWORD"),
    dbname = Sys.getenv("PGDATABASE")
  ))
  schema <- paste0(tolower(name), Sys.getpid())
  DBI::dbExecute(connection, paste("CREATE SCHEMA", schema))
  drop_schema <- paste("DROP SCHEMA", schema, "CASCADE")
  withr::defer(DBI::dbExecute(connection, drop_schema))
  DBI::dbExecute(connection, paste("SET search_path =", schema))
  DBI::dbExecute(connection, "SET client_min_messages = warning")
  make_table <- table_maker(connection)
  test_source(
    name,
    # dbplyr warns that RPostgreSQL is old.
    function(d) suppressWarnings(make_table(d)),
    c("every-source", "every-engine", "../engines/every-postgres-driver")
  )
}

drivers <- c(RPostgres = "Postgres", RPostgreSQL = "PostgreSQL")
drivers <- drivers[vapply(names(drivers), requireNamespace, NA, quietly = TRUE)]
test_that("a PostgreSQL driver is installed", expect_gt(length(drivers), 0))
for (name in names(drivers)) {
  test_driver(name, getExportedValue(name, drivers[[name]])())
}
