test_that("each added term is tested as its own larger model would be", {
  d <- mixed_rows(1)
  cases <- list(
    list(y ~ x + z, c("x", "g")),
    list(y ~ 0 + x, c("g", "f")),
    list(y ~ x:g, c("x", "z")),
    list(y ~ g, c("x", "x:g"))
  )
  for (case in cases) {
    table <- add1(regress(case[[1]], d), case[[2]], test = "F")
    for (term in case[[2]]) {
      small <- lm(case[[1]], d)
      peer <- anova(small, update(small, paste("~ . +", term)))
      expect_equal(
        unlist(table[term, c("Df", "RSS", "F value")], use.names = FALSE),
        c(peer$Df[2], peer$RSS[2], peer$F[2])
      )
    }
  }
})


test_that("the terms that can be added are add.scope()'s", {
  fit <- regress(mpg ~ drat:hp + wt + hp + offset(disp), mtcars)
  scopes <- c(
    ~ .^2 + qsec,
    ~ am * vs * wt,
    ~ . + am:vs + vs:am:hp + vs,
    ~ drat:wt + gear:drat + log(carb),
    ~ .:am - wt:am
  )
  for (scope in scopes) {
    upper <- update(formula(fit), call("~", call("+", quote(.), scope[[2]])))
    expect_equal(rownames(add1(fit, scope))[-1], add.scope(terms(fit), upper))
  }
})
