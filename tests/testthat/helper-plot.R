# What plot() returns, drawn on a device that writes nothing.
capture_plot <- function(...) {
  withr::local_pdf(NULL)
  plot(...)
}

# The arguments of each call of a graphics routine, such as "text", that `code`
# leaves on the last page.
drawn <- function(code, routine) {
  withr::local_pdf(NULL)
  grDevices::dev.control("enable")
  force(code)
  calls <- lapply(grDevices::recordPlot()[[1]], function(x) as.list(x[[2]]))
  is_requested <- function(call) {
    identical(call[[1]]$name, paste0("C_", routine))
  }
  lapply(Filter(is_requested, calls), `[`, -1)
}

record_titles <- function(code) unlist(lapply(drawn(code, "mtext"), `[[`, 1))
record_labels <- function(code) unlist(lapply(drawn(code, "text"), `[[`, 2))

# The `x`, `y` and `col` of a set of points.
record_points <- function(code, which = 1) {
  call <- Filter(function(x) x[[2]] == "p", drawn(code, "plotXY"))[[which]]
  c(call[[1]][c("x", "y")], list(col = call[[5]]))
}
