# Turns each table in data-raw/ into the data set of the same name.
# Usage, from the package's folder: Rscript data-raw/build.R

for (file in Sys.glob("data-raw/*.csv")) {
  name <- sub("\\.csv$", "", basename(file))
  assign(name, read.csv(file, colClasses = "numeric"))
  save(list = name, file = paste0("data/", name, ".rda"), compress = "bzip2")
}
