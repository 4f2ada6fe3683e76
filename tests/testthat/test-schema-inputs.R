test_that("a variable's inputs are the data's columns, and no offset's", {
  schema <- regress(mpg ~ log(wt / hp) + offset(am) + qsec, mtcars)$schema
  inputs <- find_variable_inputs(schema, find_term_variables(schema))
  expect_setequal(inputs, c("wt", "hp", "qsec"))
})
