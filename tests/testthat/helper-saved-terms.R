# Fits with users' functions and trained terms, from each backend.
# data-raw/saved-terms.R saves them and their results once per format version.

make_saved_table <- function() {
  d <- transform(warpbreaks, hour = seq_len(54), k = rep(1:3, 18))
  d$load <- 5 + sin(d$hour)
  d$site <- rep(c("east", "north", "west"), each = 2)
  d$hour[7] <- NA
  d
}

# The results that a saved fit must give in every later version.
get_saved_results <- function(fit) {
  new <- make_saved_table()[c(20, 33), ]
  predict_rows <- function(rows) {
    tryCatch(
      predict(fit, rows, interval = "confidence", extrapolation = FALSE),
      leastsq_error = function(error) class(error)[1L]
    )
  }
  list(
    class = class(fit),
    coefficients = coef(summary(fit)),
    covariance = vcov(fit),
    likelihood = c(logLik(fit)),
    anova = as.matrix(anova(fit)),
    inflation = variance_inflation(fit)$vif,
    rows = grep(" used", capture.output(print(fit)), value = TRUE),
    two_rows = predict_rows(new),
    one_row = predict_rows(new[2, ]),
    unseen_level = predict_rows(transform(new, site = "zenith")),
    residuals = tryCatch(rstandard(fit), leastsq_error = function(error) NULL)
  )
}
