test_that("the remedy for different rows covers every column", {
  expect_refusal(
    anova(regress(Temp ~ Wind, airquality), regress(Temp ~ ., airquality)),
    "different_samples",
    "`subset = !is.na(Ozone) & !is.na(Solar.R)`"
  )
})
