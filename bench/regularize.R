# Times the cross-validated lasso, the fit included, beside glmnet.
# Usage: see helpers.R.

source("bench/helpers.R")

shapes <- data.frame(
  n = c(1e5, 2e5, 300, 500, 200, 100),
  p = c(100, 50, 20, 10, 1000, 500),
  target = c(50, 50, 5, 5, 1, 1)
)
for (shape in split(shapes, seq_len(nrow(shapes)))) {
  bench_case(
    sprintf("lasso, 10 folds, %d x %d", shape$n, shape$p),
    target = shape$target,
    setup = {
      x <- matrix(rnorm(shape$n * shape$p), shape$n)
      y <- drop(x[, 1:5] %*% (5:1 / 5)) + rnorm(shape$n)
    },
    leastsq = regularize_fit(suppressWarnings(regress(y ~ x))),
    glmnet = glmnet::cv.glmnet(x, y)
  )
}

bench_case(
  "lasso, predict(), 100000 x 20",
  setup = {
    data <- simulate_rows(1e5, 20)
    x <- as.matrix(data[-1])
    fit <- regularize_fit(regress(y ~ ., data))
    peer <- if (requireNamespace("glmnet", quietly = TRUE)) {
      glmnet::cv.glmnet(x, data$y, nfolds = 3)
    }
  },
  leastsq = predict(fit, data),
  glmnet = glmnet::predict.glmnet(peer$glmnet.fit, x, peer$lambda.min)
)

bench_report()
