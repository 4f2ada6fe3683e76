count_default_threads <- function(core_count, ...) {
  unset <- list(OMP_THREAD_LIMIT = NA, `_R_CHECK_PACKAGE_NAME_` = NA)
  withr::local_envvar(utils::modifyList(unset, list(...)))
  withr::local_options(
    parallelly.availableCores.methods = "custom",
    parallelly.availableCores.custom = function() core_count
  )
  leastsq:::get_default_thread_count()
}

test_that("the default thread count is the available cores, at most 8", {
  expect_equal(count_default_threads(5L), 5)
  expect_equal(count_default_threads(64L), 8)
  expect_equal(count_default_threads(64L, `_R_CHECK_PACKAGE_NAME_` = "a"), 2)
})

test_that("OMP_THREAD_LIMIT applies if it is a positive integer", {
  expect_equal(count_default_threads(5L, OMP_THREAD_LIMIT = "3"), 3)
  for (limit in c("7", "0", "-1", "many", "")) {
    expect_equal(count_default_threads(5L, OMP_THREAD_LIMIT = limit), 5)
  }
})

test_that("loading the package reads a scheduler's allocation", {
  skip_if_not_installed("callr")
  thread_count <- callr::r(
    function() leastsq:::get_workers()$threads,
    env = c(callr::rcmd_safe_env(), SLURM_CPUS_PER_TASK = "1")
  )
  expect_equal(thread_count, 1)
})
