# Twelve rows on which the tests of hypotheses can be checked by hand.
twelve_rows <- function() {
  data.frame(
    y = c(3, 5, 4, 8, 9, 7, 12, 11, 15, 14, 18, 17),
    x = 1:12,
    z = c(2, 7, 1, 8, 2, 8, 1, 8, 4, 5, 9, 0),
    g = rep(c("a", "b", "c"), 4)
  )
}

# A simulated panel whose errors have unequal variance and move by firm.
simulated_panel <- function(n = 600, seed = 1) {
  withr::local_seed(seed)
  d <- data.frame(
    x = rnorm(n),
    z = runif(n),
    w = runif(n, 0.5, 2),
    g = sample(letters[1:8], n, TRUE),
    firm = sample(40L, n, TRUE),
    year = sample(2001:2012, n, TRUE) + 0,
    k = sample(0:3, n, TRUE)
  )
  d$y <- 1 + d$x + 2 * d$z + rnorm(40)[d$firm] + rnorm(n) * (1 + abs(d$x))
  d
}
