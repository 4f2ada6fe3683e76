test_that("a relation among columns of type REAL is exact", {
  rows <- make_related_rows(identity)
  stored <- dplyr::mutate(
    put(rows),
    a = dbplyr::sql("CAST(a AS REAL)"),
    b = dbplyr::sql("CAST(b AS REAL)"),
    total = dbplyr::sql("CAST(total AS REAL)")
  )
  formula <- y ~ a + b + total + z
  expect_equal(
    coef(regress(formula, stored)),
    coef(lm(formula, rows)),
    tolerance = 1e-6
  )
})
