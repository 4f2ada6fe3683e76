test_that("every print checks `digits`", {
  fit <- regress(mpg ~ wt + hp, mtcars)
  shows <- c(
    check_conditions,
    compare_fits,
    condition_indices,
    unusual_observations,
    variance_inflation,
    \(fit) test_hypothesis(fit, "wt")
  )
  for (show in shows) {
    expect_refusal(print(show(fit), digits = "a"), "argument", "`digits`")
  }
})

test_that("numbers read as format() writes them", {
  withr::local_seed(1)
  edges <- c(0, -0, 1e5, 99999, 99999.7, 0.1, 1e-4, 1e100, -1e-100, 1e15, 1e-99)
  for (trial in 1:200) {
    withr::local_options(
      scipen = sample(c(0, 0, -2, 8), 1),
      OutDec = sample(c(".", ","), 1)
    )
    digits <- sample(15, 1)
    x <- rnorm(4) * 10^(sample(-9:9, 1) + sample(0:3, 4, replace = TRUE))
    x <- c(x[1:2], round(x[3:4]), if (trial %% 2 == 0) sample(edges, 1))
    expect_identical(
      list(format_number(x, digits), format_column(x, digits)),
      list(
        vapply(x, format, "", digits = digits),
        format(x, digits = digits, trim = TRUE)
      )
    )
  }
})

test_that("missing, infinite and whole numbers are written plainly", {
  odd <- c(NA, NaN, Inf, -Inf, 1.5)
  expect_identical(format_number(odd), c("NA", "NaN", "Inf", "-Inf", "1.5"))
  expect_identical(format_column(odd), c("", "", "Inf", "-Inf", "1.5"))
  expect_identical(format_number(c(100000L, NA)), c("100000", "NA"))
  expect_identical(format_p(c(NA, 1e-20, 0.01234)), c("", "<2e-16", "0.0123"))
  expect_identical(
    format_integer(c(0, 999, -1000, -100000, 1234567.4)),
    c("0", "999", "-1 000", "-100 000", "1 234 567")
  )
})

test_that("lines and tables go by the width on screen, in any encoding", {
  skip_if_not(l10n_info()$`UTF-8`)
  wide <- "\u9762\u79ef"
  latin <- iconv("\u00e9t\u00e9", "UTF-8", "latin1")
  expect_identical(
    format_table(list(a = c(wide, latin, "\xe9"), b = c("1", "22", ""))),
    c("a      b", paste0(wide, "   1"), "\u00e9t\u00e9   22", "<e9>")
  )
  expect_identical(
    wrap_text(c(paste("ab", wide, "c d"), "", "longer-than-it"), width = 7L),
    c(paste("ab", wide), "  c d", "", "longer-than-it")
  )
})
