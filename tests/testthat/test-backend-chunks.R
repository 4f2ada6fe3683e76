test_source("Chunks", function(d) chunks_of(d, max(5, nrow(d) %/% 7)))

test_that("a level may first appear in a later chunk", {
  d <- twelve_rows()
  d$g <- c("a", "b", "a", "b", "a", "b", "b", "c", "b", "c", "b", "c")
  expect_equal(
    unname(coef(regress(y ~ x + g, chunks_of(d)))),
    c(0.9088729, 1.47482, 0.3381295, -1.657074),
    tolerance = 1e-6
  )
})

test_that("one pass is enough when the first chunk shows every level", {
  chunks <- chunks_of(twelve_rows())
  regress(y ~ x + g, chunks)
  expect_identical(attr(chunks, "passes")(), 1)
})

test_that("the first chunks may be empty or all missing", {
  d <- twelve_rows()
  blank <- data.frame(y = NA, x = NA, z = NA, g = NA)
  chunks <- chunks_of(list(d[0, ], blank, d[1:5, ], blank, d[6:12, ]))
  fit <- regress(y ~ ., chunks)
  expect_same_fit(fit, lm(y ~ ., d))
  expect_match(printed_text(fit), "2 dropped")
  expect_error(regress(y ~ x, chunks_of(list(d[0, ]))), "no rows")
  expect_error(regress(y ~ x, chunks_of(list())), "no rows")
  expect_error(regress(y ~ x, chunks_of(transform(d, x = NA))), "`x`")
})

test_that("factors keep their order and contrasts, and add up as in rbind()", {
  d <- twelve_rows()
  d$g <- factor(d$g, c("c", "unused", "a", "b"), ordered = TRUE)
  expect_same_fit(regress(y ~ g, chunks_of(d, 2)), lm(y ~ g, d))
  d$g <- C(factor(d$g, ordered = FALSE), contr.helmert)
  expect_same_fit(regress(y ~ g, chunks_of(d, 2)), lm(y ~ g, d))
  parts <- lapply(split(twelve_rows(), rep(3:1, 4)), transform, g = factor(g))
  expect_same_fit(
    regress(y ~ x + g, chunks_of(parts)),
    lm(y ~ x + g, do.call(rbind, parts))
  )
})

test_that("any function of a row works, and one of the levels too", {
  d <- source_rows()
  twice <- function(v) 2 * v
  formula <- y ~ twice(x) +
    as.numeric(factor(g)) +
    splines::bs(z, knots = 5, Boundary.knots = c(1, 9))
  expect_same_fit(regress(formula, chunks_of(d, 50)), lm(formula, d))
  centre <- function(v) v - mean(v)
  by_count <- function(v) factor(v, names(sort(table(v))))
  for (formula in c(y ~ centre(x), y ~ by_count(h), y ~ cut(x, quantile(x)))) {
    expect_error(
      regress(formula, chunks_of(d, 50)),
      class = "leastsq_error_row_dependent"
    )
  }
})

test_that("errors name the chunk", {
  d <- twelve_rows()
  fit_with <- function(last, formula = y ~ x + g) {
    regress(formula, chunks_of(list(d, last)))
  }
  expect_error(fit_with(transform(d, x = "7")), "chunk 2: `x` is text")
  expect_error(fit_with(transform(d, g = 1)), "chunk 2: `g` is numbers")
  expect_error(fit_with(d[-2]), "chunk 2: `data` has no column `x`")
  expect_error(fit_with(as.matrix(d)), "chunk 2 failed")
  expect_error(
    fit_with(transform(d, x = .Machine$integer.max), y ~ I(x + 1L)),
    "chunk 2",
    class = "leastsq_error_not_finite"
  )
  expect_error(
    fit_with(transform(d, x = 0), y ~ ifelse(x > 0, g, 1)),
    "chunk 2: `ifelse.*` gives numbers"
  )
  expect_refusal(fit_with(transform(d, g = "A")), "ambiguous_labels")
})

test_that("a source that fails or changes gives no fit", {
  d <- twelve_rows()
  chunks <- chunks_of(d)
  on_later_passes <- function(change) {
    passes <- 0
    function(reset) {
      passes <<- passes + reset
      chunk <- chunks(reset)
      if (passes > 1 && !is.null(chunk)) change(chunk) else chunk
    }
  }
  fit <- function(data) regress(y ~ x, data, vcov = "HC1")
  class <- "leastsq_error_source_changed"
  expect_error(fit(on_later_passes(\(d) d[-1, ])), class = class)
  nudged <- on_later_passes(\(d) transform(d, x = x + 1e-9 * (x == 3)))
  expect_error(fit(nudged), class = class)
  expect_error(
    fit(on_later_passes(\(d) stop("disk on fire"))),
    "disk on fire",
    class = "leastsq_error_source"
  )
  once <- chunks_of(d[order(d$g), ], 4)
  never_rewinds <- function(reset) if (!reset) once(FALSE)
  expect_error(regress(y ~ g, never_rewinds), "reset = TRUE", class = class)
})

test_that("HC3 names a row of leverage 1 by its place in the whole data", {
  chunks <- chunks_of(twelve_rows()[12:1, ], 5)
  expect_warning(fit <- regress(y ~ x + I(x == 1), chunks, vcov = "HC3"), "12")
  expect_equal(unname(fit$std_errors[-1]), c(0.1463626, NA), tolerance = 1e-6)
})

test_that("NIST's sets have 13 digits in chunks too", {
  for (set in nist_sets("nist-linear")) {
    fit <- regress(set$formula, chunks_of(set$data, 7))
    expect_gte(correct_digits(coef(fit), set$certified$estimate), 13)
    expect_gte(correct_digits(fit$std_errors, set$certified$std_error), 13)
  }
})

test_that("hard problems give the in-memory fit, in any order of rows", {
  withr::local_seed(1)
  for (kind in names(hard_kinds)) {
    d <- hard_data(kind, 90)
    expected <- regress(y ~ a + b + c + g, d, weights = w)
    chunks <- chunks_of(d[order(d$g), ], sample(10:40, 1))
    fit <- regress(y ~ a + b + c + g, chunks, weights = w)
    exact <- list(estimate = coef(expected), std_error = expected$std_errors)
    expect_lt(estimate_error(coef(fit), exact), 1e-12, kind)
    expect_gte(correct_digits(fit$std_errors, exact$std_error), 11, kind)
  }
})

test_that("chunks of very different sizes of value share one scale", {
  d <- twelve_rows()
  d$x <- d$x * rep(c(0, 1e70, 1e200), each = 4)
  fit <- regress(y ~ x, chunks_of(d, 4))
  expected <- lm(y ~ I(x / 1e200), d)
  expect_equal(unname(coef(fit) * c(1, 1e200)), unname(coef(expected)))
})

test_that("slopes are shown at the same values as for data in memory", {
  d <- transform(mtcars, day = as.Date("2020-01-01") + hp)
  for (formula in c(mpg ~ wt * am, mpg ~ wt * day, mpg ~ wt * disp)) {
    expect_equal(
      conditional_slopes(regress(formula, chunks_of(d)), "wt"),
      conditional_slopes(regress(formula, d), "wt"),
      ignore_attr = "request"
    )
  }
})

test_that("the remedies for clusters with similar labels work when pasted", {
  d <- source_rows()
  for (twins in list(c("a", "A"), c("caf\u00e9", "cafe\u0301"))) {
    d$id <- c(twins, "b", "c", "d")
    error <- expect_error(
      regress(y ~ x, chunks_of(d, 50), vcov = ~id),
      class = "leastsq_error_ambiguous_labels"
    )
    lines <- strsplit(conditionMessage(error), "\n")[[1]][-1]
    remedies <- sub("^[^`]*`(.*)`\\.$", "\\1", lines)
    expect_length(remedies, 2)
    # The first remedy merges the two labels, and the second does not.
    for (index in 1:2) {
      d$key <- c(1, index, 3:5)
      expect_same_fit(
        regress(y ~ x, chunks_of(d, 50), vcov = reformulate(remedies[index])),
        regress(y ~ x, d, vcov = ~key)
      )
    }
  }
})

test_that("a reader may give a chunk of small IDs as integers", {
  skip_if_not_installed("bit64")
  d <- source_rows()[c("y", "x")]
  d$key <- c(rep(1:2, 40), rep(1:4, 20), rep(1:2, 40))
  ids <- c("-1", "100000", "9223372036854775806", "9223372036854775807")
  d$id <- bit64::as.integer64(ids)[d$key]
  parts <- split(d, rep(1:3, each = 80))
  parts[[1]]$id <- as.integer(parts[[1]]$id)
  parts[[3]]$id <- as.double(parts[[3]]$id)
  expect_equal(
    predict(regress(y ~ x + factor(id), chunks_of(parts)), d),
    fitted(lm(y ~ x + factor(key), d))
  )
  expect_same_fit(
    regress(y ~ x, chunks_of(parts), vcov = ~id),
    regress(y ~ x, d, vcov = ~key)
  )
  parts[[3]]$id <- 0.5
  expect_refusal(regress(y ~ factor(id), chunks_of(parts)), "column_type")
})

test_that("a number has one label, as an integer and as a double", {
  d <- transform(source_rows(), k = k * 50000L)
  parts <- split(d, rep(1:3, each = 80))
  parts[[2]]$k <- as.double(parts[[2]]$k)
  expect_equal(
    predict(regress(y ~ x + factor(k), chunks_of(parts)), d),
    fitted(lm(y ~ x + factor(k), d))
  )
})

test_that("no term depends on the chunk size or on a chunk's levels", {
  d <- source_rows()
  formula <- y ~ scale(as.numeric(factor(g))) +
    pmin(x, mean(x) + sd(x)) +
    poly(round(z) + nchar(g), 2) +
    splines::ns(i, knots = 0, Boundary.knots = c(-20, 20))
  fit <- function(data) {
    regress(formula, data, weights = as.numeric(factor(g)) - 1)
  }
  clustered <- regress(y ~ x, d, vcov = ~g)
  for (size in c(13, 100)) {
    chunks <- chunks_of(d, size)
    expect_same_fit(fit(chunks), fit(d))
    for (vcov in c(~ as.numeric(factor(g)), ~ substr(g, 1, 2))) {
      expect_same_fit(regress(y ~ x, chunks, vcov = vcov), clustered)
    }
  }
  parts <- lapply(split(d, rep(1:4, each = 60)), transform, g = factor(g))
  expect_same_fit(
    regress(y ~ x, chunks_of(parts), vcov = ~ as.integer(g)),
    clustered
  )
})

test_that("trained terms share their passes", {
  count_passes <- function(formula) {
    chunks <- chunks_of(source_rows(), 100)
    regress(formula, chunks)
    attr(chunks, "passes")()
  }
  expect_equal(count_passes(y ~ I(x - mean(x)) + I(z / max(z))), 2)
  expect_equal(count_passes(y ~ scale(x) + scale(z)), 3)
  expect_equal(count_passes(y ~ centered(x)), 3)
  expect_equal(count_passes(y ~ poly(x, 2) + poly(z, 2)), 5)
})

test_that("the progress of a long pass is shown", {
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE)
  messages <- capture_messages(regress(y ~ x, chunks_of(twelve_rows())))
  expect_match(messages, "Fitting: \\d+ rows read", all = FALSE)
})

test_that("a summary in `subset` is refused beside `frequency`", {
  chunks <- chunks_of(list(transform(twelve_rows(), k = 1:12)))
  expect_refusal(
    regress(y ~ x, chunks, x > mean(x), frequency = k),
    "row_dependent",
    "x > mean(x)"
  )
})
