test_that("long text keeps its two ends", {
  withr::local_pdf(NULL)
  short <- elide_text(c("fits", paste0("start", strrep("_", 99), "end")), 1.5)
  expect_equal(short[1], "fits")
  expect_match(short[2], "^start_*[.][.]_*end$")
  expect_lte(strwidth(short[2], "inches"), 1.5)
})
