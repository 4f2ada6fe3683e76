test_that("tidy() and glance() stack those of each group's lm()", {
  skip_if_not_installed("broom")
  d <- simulate_grouped_rows()
  for (formula in c(y ~ x + z, y ~ poly(x, 2))) {
    fits <- regress_groups(formula, d, ~id, weights = w)
    models <- lapply(split(d, d$id), \(rows) lm(formula, rows, weights = w))
    for (tidier in c(
      \(x) broom::tidy(x, conf.int = TRUE, conf.level = 0.9),
      broom::glance
    )) {
      expected <- do.call(rbind, lapply(models, tidier))
      table <- tidier(fits)
      expect_named(table, c("id", names(expected), "reason"))
      expect_equal(table[names(expected)], expected, ignore_attr = TRUE)
    }
  }
})

test_that("values by row are in the data's order", {
  d <- simulate_grouped_rows()
  d$x[4] <- d$id[9] <- NA
  d$w[11] <- 0
  rownames(d) <- paste0("row", seq_len(nrow(d)))
  for (formula in c(y ~ x + h, y ~ scale(z) + x)) {
    fits <- regress_groups(formula, d, ~id, subset = z < 8, weights = w)
    expected <- setNames(rep(NA_real_, nrow(d)), rownames(d))
    for (rows in split(d, d$id)) {
      own <- residuals(lm(formula, rows, subset = z < 8, weights = w))
      expected[names(own)] <- own
    }
    expect_equal(residuals(fits), expected)
    expect_equal(fitted(fits), d$y - expected)
    expect_identical(predict(fits), fitted(fits))
  }
})

test_that("predict() uses each new row's group", {
  d <- simulate_grouped_rows()
  new <- data.frame(id = c(5, 2, NA, 5), x = c(4, 5, 6, NA), h = "v")
  for (formula in c(y ~ x * h, y ~ poly(x, 2))) {
    fits <- regress_groups(formula, d, ~id)
    predict_row <- function(row) {
      predict(
        lm(formula, d[d$id == new$id[row], ]),
        new[row, ],
        interval = "prediction",
        level = 0.8
      )
    }
    expected <- rbind(predict_row(1), predict_row(2), "3" = NA, "4" = NA)
    expect_equal(predict(fits, new, "prediction", 0.8), expected)
    expect_equal(predict(fits, new), expected[, "fit"])
  }
  expect_refusal(predict(fits, transform(new, id = 7)), "unseen_level", "\"7\"")
  expect_refusal(predict(fits, new[-1]), "missing_column", "`id`")
})

test_that("a group's fit is whole, and update() stays in the group", {
  d <- simulate_grouped_rows()
  d$x[d$id == 2][1] <- NA
  fits <- regress_groups(y ~ x, d, ~id, weights = w)
  expected <- lm(y ~ x + z, d[d$id == 2, ], weights = w)
  expect_equal(fits[["2"]]$na.action, expected$na.action)
  expect_equal(coef(update(fits[["2"]], . ~ . + z)), coef(expected))
  expect_equal(coef(update(fits, . ~ . + z))[2, ], coef(expected))
  expect_equal(sapply(fits, sigma), sigma(fits))
  expect_named(fits[c("3", "1")], c("3", "1"))
  expect_length(fits, 6)
  expect_refusal(fits[["7"]], "argument", "\"6\"")
  expect_output(str(fits), "coefficients")
})

test_that("a saved result works, and has no other data", {
  fit_groups <- function(formula) {
    d <- simulate_grouped_rows()
    d$secret <- "unused column"
    d$h[d$t <= 10] <- "excluded row"
    power <- 2
    environment(formula) <- environment()
    regress_groups(formula, d, ~id, subset = t > 10, weights = w)
  }
  for (formula in c(y ~ I(x^power) + h, y ~ scale(x) + h)) {
    fits <- fit_groups(formula)
    bytes <- serialize(fits, NULL)
    expect_length(grepRaw("unused column", bytes), 0)
    expect_length(grepRaw("excluded row", bytes), 0)
    saved <- unserialize(bytes)
    expect_identical(residuals(saved), residuals(fits))
    expect_identical(coef(saved[[3]]), coef(fits[[3]]))
  }
})

test_that("a change in place of shared columns is refused", {
  skip_if_not_installed("data.table")
  d <- simulate_grouped_rows(20000, 10)
  fits <- regress_groups(y ~ x, d, ~id)
  data.table::set(d, 1L, "id", 1L + d$id[1] %% 10L)
  expect_refusal(residuals(fits), "data_changed")
})

test_that("the print is short, and the plot has a panel per slope", {
  withr::local_pdf(NULL)
  few <- regress_groups(y ~ x + z, simulate_grouped_rows(), ~id, vcov = "HC3")
  many <- regress_groups(y ~ x + z, simulate_grouped_rows(900, 60), ~id)
  expect_output(print(few), "HC3")
  d <- transform(simulate_grouped_rows(), id = id * 100000L)
  absorbed <- regress_groups(y ~ x, d, ~id, absorb = ~h)
  expect_output(print(absorbed), "100000.*absorb = ~h")
  expect_lt(length(capture.output(print(many))), 14)
  expect_identical(dim(summary(few)), c(18L, 8L))
  expect_equal(plot(few)$estimate, c(t(coef(few)[, -1])))
  expect_equal(plot(many, "z")$conf_low, unname(confint(many, "z")[, 1]))
})
