# Installs what is missing and leastsq, then fits, tests and predicts.
# Usage: Rscript tools/demo.R

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
root <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
source(file.path(root, "tools", "install.R"))
install_leastsq(root)

cat("\nFuel use of 32 cars, from R's data set mtcars\n")
withAutoprint(
  {
    library(leastsq)
    fit <- regress(mpg ~ wt + hp, mtcars)
    fit
    summary(fit)
    confint(fit)
    anova(fit, regress(mpg ~ wt * hp, mtcars))
    new_cars <- data.frame(wt = c(2.5, 3.5), hp = c(110, 180))
    predict(fit, new_cars, interval = "prediction")
  },
  spaced = TRUE
)
