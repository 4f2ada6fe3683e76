# An lm among the models of anova().

# A fit of the same model to the rows of `model`, an lm. Any other object is
# returned as it is.
convert_from_lm <- function(model) {
  if (!class(model)[1L] %in% c("lm", "aov")) {
    return(model)
  }
  frame <- model.frame(model)
  design <- model.matrix(model)
  assign <- attr(design, "assign")
  # The evaluated columns are fitted, since the lm's data may have changed.
  data <- data.frame(
    y = model.response(frame),
    row.names = rownames(frame)
  )
  data$x <- if (any(assign > 0L)) unname(design[, assign > 0L, drop = FALSE])
  data$o <- model.offset(frame)
  data$w <- model.weights(frame)
  labels <- c("1", if (!is.null(data$x)) "x", if (!is.null(data$o)) "offset(o)")
  formula <- reformulate(labels, "y", intercept = any(assign == 0L))
  weights <- if (!is.null(data$w)) list(weights = quote(w))
  fit <- do.call(regress, c(list(formula, data), weights))
  # Headings and errors name the lm's own terms.
  fit$terms <- terms(model)
  fit$assign <- assign
  fit
}
