# Times each plot to PNG beside the quickest way to the same picture from lm(),
# and measures the size of each as a PDF. The fits are made beforehand.
# Usage: see helpers.R.

source("bench/helpers.R")

# Draws on a file device, and returns the file's size in megabytes.
render <- function(code, device = png) {
  file <- tempfile()
  on.exit(unlink(file))
  device(file)
  force(code)
  dev.off()
  file.size(file) / 1e6
}

in_four <- function(code) {
  par(mfrow = c(2, 2))
  force(code)
}

fit_by_hand <- function(line, d) {
  plot(y ~ x1, d)
  grid <- data.frame(x1 = seq(min(d$x1), max(d$x1), length.out = 101))
  for (interval in c("confidence", "prediction")) {
    matlines(grid$x1, predict(line, grid, interval = interval))
  }
  legend("top", c("Fitted mean", "Confidence", "Prediction"), lty = 1:3)
}

model_by_hand <- function(line, d) {
  plot(y ~ x1, d)
  abline(line)
  z <- seq(-3, 3, 0.1)
  for (x in quantile(d$x1, 1:4 / 5)) {
    lines(x + dnorm(z), predict(line, list(x1 = x)) + sigma(line) * z)
  }
}

coefficients_by_hand <- function(peer) {
  limits <- confint(peer)[-1, ]
  dotchart(coef(peer)[-1], xlim = range(limits))
  segments(limits[, 1], seq_len(nrow(limits)), limits[, 2])
}

plane_by_hand <- function(peer, d) {
  grid <- lapply(d[2:3], function(x) seq(min(x), max(x), length.out = 13))
  z <- predict(peer, cbind(expand.grid(grid), x3 = 0, x4 = 0))
  view <- persp(grid$x1, grid$x2, matrix(z, 13), ticktype = "detailed")
  points(trans3d(d$x1, d$x2, d$y, view))
}

lineup_by_hand <- function(peer) {
  par(mfrow = c(4, 5), mar = rep(0.2, 4))
  for (i in 1:20) {
    plot(fitted(peer), sample(residuals(peer)), xaxt = "n", yaxt = "n")
  }
}

smoothed <- function(x, y) {
  plot(x, y)
  lines(lowess(x, y, iter = 0))
}

peers <- alist(
  residuals = plot(peer, 1),
  qq = plot(peer, 2),
  scale = plot(peer, 3),
  cooks = plot(peer, 4),
  influence = plot(peer, 5),
  leverage = plot(peer, 6),
  histogram = {
    hist(residuals(peer), freq = FALSE, col = "lightblue")
    curve(dnorm(x, 0, sigma(peer)), add = TRUE, col = "red")
  },
  order = smoothed(seq_len(nrow(d)), residuals(peer)),
  predictors = in_four(
    for (x in d[-1]) {
      smoothed(x, residuals(peer))
    }
  ),
  lineup = lineup_by_hand(peer),
  calibration = smoothed(fitted(peer), d$y),
  fit = fit_by_hand(line_peer, d),
  plane = plane_by_hand(peer, d),
  added = car::avPlots(peer),
  partial = car::crPlots(peer),
  coefficients = coefficients_by_hand(peer),
  model = model_by_hand(line_peer, d),
  pairs = pairs(d, upper.panel = NULL)
)
ours <- sapply(names(peers), function(kind) bquote(plot(fit, .(kind))))
ours$fit <- quote(plot(line, "fit"))
ours$model <- quote(plot(line, "model"))
peers <- c(default = quote(in_four(plot(peer))), peers)
ours <- c(default = quote(plot(fit)), ours)

time_plot <- function(name, ours, peer = NULL) {
  codes <- lapply(c(leastsq = ours, peer = peer), \(x) call("render", x))
  do.call("bench_case", c(name, codes), envir = globalenv())
}

for (n in c(50, 400, 10000)) {
  set.seed(1)
  d <- simulate_rows(n, 4)
  fit <- regress(y ~ ., d)
  peer <- lm(y ~ ., d)
  line <- regress(y ~ x1, d)
  line_peer <- lm(y ~ x1, d)
  for (kind in names(ours)) {
    time_plot(sprintf("%s plot, %d x 4", kind, n), ours[[kind]], peers[[kind]])
  }
}

# Most of a small plot's time is the device's: this replays the finished
# picture, with none of our code. The PDF device is quicker.
d <- simulate_rows(400, 20)
fit <- regress(y ~ ., d)
peer <- lm(y ~ ., d)
invisible(render({
  dev.control("enable")
  plot(fit)
  picture <- recordPlot()
}))
time_plot("default plot, 400 x 20", ours$default, peers$default)
time_plot("its picture replayed", quote(replayPlot(picture)), peers$default)
bench_case(
  "default plot to PDF, 400 x 20",
  leastsq = render(plot(fit), pdf),
  peer = render(in_four(plot(peer)), pdf)
)

subsets <- best_subsets(regress(mpg ~ ., mtcars))
test <- test_hypothesis(fit, "x1 = 1")
simulation <- simulate_estimates(y ~ x, c(1, 2))
slopes <- conditional_slopes(regress(mpg ~ wt * hp, mtcars), "wt")
crossed <- lm(mpg ~ wt * hp, mtcars)
power <- estimate_box_cox(regress(dist ~ speed, cars))
stopping <- lm(dist ~ speed, cars, y = TRUE)
others <- list(
  "conditional slopes" = alist(plot(slopes), {
    grid <- list(hp = seq(52, 335, length.out = 101))
    trends <- confint(emmeans::emtrends(crossed, ~hp, "wt", at = grid))
    matplot(trends$hp, trends[c("wt.trend", "lower.CL", "upper.CL")], "l")
  }),
  "Box-Cox" = alist(plot(power), MASS::boxcox(stopping)),
  "best subsets" = alist(
    plot(subsets),
    in_four(
      for (y in subsets[c(5:7, 10)]) {
        plot(subsets$size, y)
      }
    )
  ),
  test = alist(plot(test), {
    curve(dt(x, test$parameter), -4, 4)
    abline(v = c(test$critical_value, test$statistic), col = "red")
  }),
  simulation = alist(plot(simulation), {
    plot(density(with(simulation$estimates, estimate[term == "x"])))
    abline(v = 2, col = "red")
  })
)
for (name in names(others)) {
  time_plot(paste(name, "plot"), others[[name]][[1]], others[[name]][[2]])
}

if (bench_wanted("million")) {
  set.seed(1)
  d <- simulate_rows(1e6, 20)
  fit <- regress(y ~ ., d)
  line <- regress(y ~ x1, d)
  seconds <- function(code) seconds_per_call(function() render(eval(code)), 1)
  cat("\n1,000,000 x 20. The default's targets are 2,000 ms and 2 MB.\n")
  print_markdown(data.frame(
    plot = names(ours),
    png_ms = format_ms(vapply(ours, seconds, 0)),
    pdf_mb = round(vapply(ours, function(x) render(eval(x), pdf), 0), 2)
  ))
}

bench_report()
