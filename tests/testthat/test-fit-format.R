# The object `x` of a fixture, as version 0.1.0 saves it under `OutDec = ","`.
write_decimal_commas <- function(x) {
  if (is.character(x)) {
    x[] <- gsub("([0-9])[.]([0-9])", "\\1,\\2", x)
  }
  if (is.null(x) || !(is.atomic(x) || is.list(x))) {
    return(x)
  }
  attributes <- lapply(attributes(x), write_decimal_commas)
  if (is.list(x)) {
    x <- lapply(unclass(x), write_decimal_commas)
  }
  `attributes<-`(x, attributes)
}

read_saved_fit <- function(kind) {
  path <- test_path("fixtures", "terms-format-1.rds")
  # readRDS() warns about other fits if arrow is not installed.
  suppressWarnings(readRDS(path))$fits[[kind]]
}

test_that("a format 1 fit keeps its decimal mark under any OutDec", {
  saved <- read_saved_fit("breaks")
  comma <- write_decimal_commas(saved)
  expect_identical(names(coef(comma))[2L], "cut(load, 3)(4,67,5,33]")
  new <- make_saved_table()[c(20, 33), ]
  expected <- predict(saved, new)
  for (mark in c(".", ",")) {
    withr::local_options(OutDec = mark)
    expect_equal(predict(saved, new), expected)
    expect_equal(predict(comma, new), expected)
    expect_equal(predict(comma, new[2L, ]), expected[2L])
    expect_identical(model.matrix(comma, new)[, 2L], c(`20` = 0, `33` = 0))
    expect_identical(getOption("OutDec"), mark)
  }
})

test_that("a format 1 term that names a label keeps its decimal mark", {
  saved <- unclass(read_saved_fit("chunks.constants"))
  new <- make_saved_table()[1:6, ]
  expected <- predict(read_saved_fit("chunks.constants"), new)
  index <- match('I(site == "east")', pull_field(saved$schema$sources, "name"))
  for (label in c("0.5", "0,5")) {
    # The same column, through the label of a number.
    saved$schema$sources[[index]]$call <-
      bquote(I(factor((site == "east") / 2) == .(label)))
    expect_equal(predict(structure(saved, class = "leastsq"), new), expected)
  }
})
