# Six units over four periods.
make_panel <- function() {
  data.frame(
    id = rep(1:6, each = 4),
    t = rep(1:4, 6),
    x = c(
      2,
      5,
      3,
      8,
      1,
      4,
      6,
      5,
      7,
      3,
      9,
      6,
      2,
      2,
      5,
      9,
      8,
      6,
      7,
      3,
      4,
      9,
      1,
      6
    ),
    y = c(
      c(5, 9, 8, 14, 3, 8, 9, 11, 15, 10, 19, 14),
      c(2, 4, 6, 13, 12, 12, 11, 8, 11, 16, 6, 15)
    )
  )
}

# A shuffled panel with gaps.
simulate_panel <- function(
  seed,
  unit_count = 7,
  period_count = 15,
  share = 0.9
) {
  withr::local_seed(seed)
  d <- expand.grid(
    t = 2000 + seq_len(period_count),
    id = letters[seq_len(unit_count)],
    stringsAsFactors = FALSE
  )
  count <- nrow(d)
  d$x <- rexp(count) + 0.1
  d$z <- rnorm(count)
  d$g <- sample(c("low", "mid", "top"), count, TRUE)
  d$w <- runif(count, 0.5, 2)
  d$y <- 20 + d$x + c(stats::filter(rnorm(count), 0.6, "recursive"))
  d[sample(count, round(share * count)), ]
}

# The reference lag of `x`, by a search for each row's earlier row in `d`.
look_back <- function(x, d, count = 1) {
  rows <- match(paste(d$id, d$t - count), paste(d$id, d$t))
  if (is.matrix(x)) x[rows, ] else x[rows]
}

# regress() with the index of those panels.
regress_panel <- function(...) {
  call <- match.call(regress, sys.call())
  call[c(1L, length(call) + 1:2)] <- list(quote(regress), quote(~t), quote(~id))
  names(call)[length(call) - 1:0] <- c("time", "panel")
  eval(call, parent.frame())
}
