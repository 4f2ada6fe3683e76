skip_if_not_installed("knitr")

markdown <- function(x, ...) c(knitr::knit_print(x, ...))

as_html <- function(text) {
  skip_if_not_installed("rmarkdown")
  skip_if_not(rmarkdown::pandoc_available("2.8"))
  source <- withr::local_tempfile(fileext = ".md")
  writeLines(enc2utf8(text), source, useBytes = TRUE)
  arguments <- c(
    "--mathml",
    "--wrap=none",
    "-f",
    rmarkdown::from_rmarkdown(),
    shQuote(source)
  )
  html <- system2(
    rmarkdown::pandoc_exec(),
    arguments,
    stdout = TRUE,
    stderr = TRUE
  )
  paste(html, collapse = "\n")
}

test_that("equations become mathematics, and tables tables", {
  fit <- regress(sales ~ ads, toy_sales)
  equation <- "\\widehat{\\text{sales}} = -0.1 + 0.7\\, \\text{ads}"
  expect_match(markdown(fit), paste0("$$", equation, "$$"), fixed = TRUE)
  expect_equal(markdown(fit, inline = TRUE), paste0("$", equation, "$"))
  work <- markdown(show_work(fit))
  expect_match(work, "| Total | 15 | 10 | 55 | 26 | 37 |", fixed = TRUE)
  expect_match(work, "\\frac{7}{10} = 0.7$$", fixed = TRUE)
  expect_match(markdown(summary(fit)), "| ads | 0.7 | 0.1915 |", fixed = TRUE)
})

test_that("every kind of result is typeset whole", {
  fit <- regress(mpg ~ wt + hp, mtcars)
  results <- list(
    summary(fit, correlation = TRUE),
    anova_table(fit),
    chow_test(fit, ~am),
    compare_fits(fit, regress(mpg ~ wt, mtcars)),
    anova(fit),
    anova(regress(mpg ~ wt, mtcars), fit),
    drop1(update(fit, vcov = "HC1")),
    add1(fit, ~ . + am, test = "F"),
    best_subsets(fit),
    unusual_observations(fit),
    check_conditions(fit),
    condition_indices(fit),
    marginal_slopes(fit),
    show_work(fit),
    simulate_estimates(fit, samples = 10)
  )
  for (result in results) {
    text <- markdown(result)
    expect_length(grep("\n[|] :?-", text), 1)
    expect_false(grepl("```|\001", text))
  }
  expect_length(
    gregexpr("| Response |", markdown(results[[4]]), fixed = TRUE)[[1]],
    1
  )
})

test_that("users' names stay text", {
  names <- c("a_b_ *c* $d$", "<b>x</b> | \\(y\\) & 5%", "1. #{z}~^ -- [@k]")
  d <- setNames(districts, names)
  fit <- regress(reformulate(".", as.name(names[1])), d)
  html <- as_html(c(markdown(summary(fit)), markdown(interpret(fit))))
  expect_match(html, "a_b_ *c* $d$", fixed = TRUE)
  expect_match(html, "&lt;b&gt;x&lt;/b&gt; | ", fixed = TRUE)
  expect_match(html, "1. #{z}~^ -- [@k]", fixed = TRUE)
  expect_false(grepl("<(em|b|code|ol|math|sub|sup)[ >]", html))
  html <- as_html(c(markdown(fit), markdown(show_work(fit))))
  expect_false(grepl("Could not convert|<b>|class=\"math", html))
  expect_match(html, "<mtable", fixed = TRUE)
})

test_that("the working of predictions and tests is native mathematics", {
  fit <- regress(mpg ~ wt + hp, mtcars, weights = cyl, vcov = ~carb)
  line <- regress(mpg ~ wt, mtcars)
  works <- list(
    show_work(line, mtcars[1, ], mean_of = 2),
    show_work(fit, mtcars[1, ], mean_of = 2, weights = 3),
    show_work(test_hypothesis(fit, "wt = hp")),
    show_work(test_hypothesis(fit, c("wt", "hp"))),
    show_work(chow_test(line, ~am)),
    show_work(f_from_r_squared(0.9, 8, 2))
  )
  text <- unlist(lapply(works, markdown))
  expect_match(text[6], "\\frac{\\left(R^2_{\\text{U}} - ", fixed = TRUE)
  expect_no_match(as_html(text), "Could not convert|class=\"math|<pre|[$]")
})

test_that("numbers are typeset as numbers", {
  withr::local_options(OutDec = ",")
  fit <- regress(sales ~ I(ads * 1e10), toy_sales)
  expect_match(markdown(fit), "-0{,}1 + 7 \\times 10^{-11}", fixed = TRUE)
})

test_that("print(), other formats and the console keep the plain text", {
  fit <- regress(sales ~ ads, toy_sales)
  knit <- function(...) {
    knitr::knit(text = c(...), quiet = TRUE, envir = environment())
  }
  expect_match(knit("```{r}", "fit", "```"), "\\widehat", fixed = TRUE)
  expect_match(knit("```{r}", "print(fit)", "```"), "##   sales = -0.1")
  expect_match(knit("<<>>=", "fit", "@"), "##   sales = -0.1")
  expect_refusal(markdown(structure(list(), class = "leastsq")), "format")
  expect_output(print(fit), "  sales = -0.1 + 0.7 ads", fixed = TRUE)
})

test_that("a table of terms has its heading and figures", {
  text <- markdown(drop1(regress(y ~ x, twelve_rows()), test = "F"))
  expect_match(text, "Single term deletions", fixed = TRUE)
  row <- "| x | 1 | 261.83 | 282.250 | 39.895 | 128.25 | &#60; 0.001 |"
  expect_match(text, row, fixed = TRUE)
})

test_that("a PowerPoint document has the tables", {
  skip_if_not_installed("rmarkdown")
  skip_if_not(rmarkdown::pandoc_available("2.8"))
  output_directory <- withr::local_tempdir()
  input <- file.path(output_directory, "slides.Rmd")
  chunk <- "summary(leastsq::regress(dist ~ speed, cars))"
  writeLines(c("```{r, echo = FALSE}", chunk, "```"), input)
  output <- rmarkdown::render(input, "powerpoint_presentation", quiet = TRUE)
  files <- utils::unzip(output, exdir = output_directory)
  slides <- grep("slides/slide[0-9]+[.]xml$", files, value = TRUE)
  xml <- paste(unlist(lapply(slides, readLines, warn = FALSE)), collapse = "")
  expect_match(xml, "<a:tbl>.*3[.]932.*</a:tbl>")
})

test_that("headings, relations and numbers are readable", {
  fit <- regress(mpg ~ wt * hp, mtcars)
  inflation <- variance_inflation(fit)
  expect_match(markdown(inflation), "| VIF | Tolerance | R-sq", fixed = TRUE)
  expect_match(markdown(inflation[1:2, -2]), "| Term | VIF |", fixed = TRUE)
  expect_match(markdown(anova(fit)), "| F value | p-value |", fixed = TRUE)
  expect_match(markdown(test_hypothesis(fit, "wt")), "wt $\\neq$", fixed = TRUE)
  text <- markdown(summary(regress(mpg ~ I(wt * 1e10), mtcars)))
  expect_match(text, "-5.344&nbsp;&times;&nbsp;10^-10^", fixed = TRUE)
  d <- transform(mtcars, gross_hp = hp)
  slopes <- conditional_slopes(regress(mpg ~ wt * gross_hp, d), "wt")
  expect_match(markdown(slopes), "| gross&#95;hp | Estimate |", fixed = TRUE)
})

test_that("regimes are named by their conditions", {
  fit <- regress(mpg ~ wt, transform(mtcars, is_manual = am == 1))
  get_regimes <- function(by) chow_test(fit, by)$regimes
  expect_equal(get_regimes(~ hp >= 120), c("hp < 120", "hp >= 120"))
  expect_equal(get_regimes(~ I(am == 1)), c("am != 1", "am = 1"))
  expect_equal(get_regimes(~am), c("am = 0", "am = 1"))
  expect_equal(get_regimes(~is_manual), c("is_manual: no", "is_manual: yes"))
  expect_false(grepl("TRUE|FALSE", markdown(chow_test(fit, ~ hp >= 120))))
})
