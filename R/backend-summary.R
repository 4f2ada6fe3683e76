# The backend of as_summary_data(). Each model column is a linear form in the
# variables, so its moments follow from theirs.
new_summary_backend <- function(data) {
  if (inherits(data, "leastsq_summary_data")) {
    columns <- rep(list(numeric()), length(data$variables))
    list(
      kind = "summary",
      names = data$variables,
      table = new_table(setNames(columns, data$variables), 0L),
      statistics = data,
      estimate = estimate_from_summary
    )
  }
}

estimate_from_summary <- function(backend, spec) {
  data <- backend$statistics
  terms <- spec$terms
  for (name in names(spec$arguments)) {
    fail_summary_argument(name)
  }
  forms <- read_variable_forms(
    list_variables(terms),
    backend,
    environment(terms)
  )
  for (label in attr(terms, "term.labels")[attr(terms, "order") > 1L]) {
    fail_summary_term(label)
  }
  schema <- train_summary_schema(data, spec)
  offsets <- forms[, schema$offsets, drop = FALSE]
  forms <- cbind(
    c(1, numeric(nrow(forms) - 1L)),
    forms[, unlist(schema$terms), drop = FALSE],
    forms[, 1L] - rowSums(offsets)
  )
  n <- data$gram[1L]
  # Every input is numeric, and its range is unknown.
  ranged <- unname(schema$inputs[find_variable_inputs(schema, -1L)])
  ranges <- matrix(rep(c(-Inf, Inf), length(ranged)), 2L)
  list(
    result = list(report = solve_summary(data, forms, schema$intercept)),
    schema = schema,
    row_counts = c(new_row_counts(n, n), summary_form = data$form),
    region = list(ranges = `colnames<-`(ranges, ranged), leverage = Inf)
  )
}

fail_summary_argument <- function(name) {
  fail(
    "needs_rows",
    gettextf(
      "`%s` needs the rows, which summary statistics do not have.",
      name
    ),
    gettextf("Fit the model without `%s`, or to the raw data.", name)
  )
}

fail_summary_term <- function(label) {
  fail(
    "needs_rows",
    gettextf(
      "%s cannot be computed from the summary statistics.",
      mark_code(label)
    ),
    gettext(
      "A term must be a variable, or a linear combination such as `I(x1 + x2)`."
    ),
    gettext(
      "Add this term to the statistics as a variable, or fit the model to the raw data." # nolint: line_length_linter.
    )
  )
}

# A column for each `written` variable of the formula, with its linear form: a
# constant, then a multiplier for each variable of the summary.
read_variable_forms <- function(written, backend, env) {
  indices <- match(as.character(written), backend$names)
  indices[!vapply(written, is.symbol, NA)] <- NA
  forms <- diag(length(backend$names) + 1L)[, indices + 1L, drop = FALSE]
  for (i in which(is.na(indices))) {
    forms[, i] <- read_variable_form(written[[i]], backend, env)
  }
  forms
}

read_variable_form <- function(variable, backend, env) {
  data <- backend$statistics
  constant <- c(1, numeric(length(data$variables)))
  find_columns_read(variable, env, backend$table)
  read <- function(expr) {
    if (!any(find_free_names(expr) %in% data$variables)) {
      value <- evaluate_expression(expr, backend$table, env)
      return(constant * if (is_number(value)) as.vector(value) else NA)
    }
    if (is.symbol(expr)) {
      return(c(0, data$variables == as.character(expr)))
    }
    name <- find_call_entry(expr, env)$name %||% ""
    x <- lapply(as.list(expr)[-1L], read)
    is_constant <- vapply(x, \(form) isTRUE(all(form[-1L] == 0)), NA)
    form <- switch(
      name,
      "(" = ,
      I = ,
      offset = x[[1L]],
      "+" = ,
      "-" = do.call(name, x),
      "*" = if (any(is_constant)) {
        x[is_constant][[1L]][1L] * x[[1L + is_constant[1L]]]
      },
      "/" = if (is_constant[2L]) x[[1L]] / x[[2L]][1L],
      centered = if (length(x) == 1L) {
        x[[1L]] - constant * average_form(x[[1L]], data)
      }
    )
    form %||% (constant * NA)
  }
  form <- read(variable)
  if (!all(is.finite(form))) {
    fail_summary_term(deparse1(variable))
  }
  form
}

average_form <- function(form, data) {
  sum(form * (c(0, data$origin) + data$gram[, 1L] / data$gram[1L]))
}

# The schema needs only the types, so it is trained on the means.
train_summary_schema <- function(data, spec) {
  terms <- spec$terms
  means <- data$origin + data$gram[-1L, 1L] / data$gram[1L]
  rows <- new_table(setNames(lapply(means, rep, 2L), data$variables))
  context <- list(data = rows, env = environment(terms))
  evaluated <- train_schema(
    list_variables(terms),
    context,
    attr(terms, "offset")
  )
  check_contrasts(spec$contrasts, evaluated$schema, data$variables)
  check_roles(evaluated, terms, rows)
  build_layout(evaluated$schema, terms, evaluated$columns, NULL)
}

# The relative error in a norm whose square has the rounding error of doubles.
summary_precision <- 5e-8

# The C++ report. `forms` has a linear form for each augmented column.
solve_summary <- function(data, forms, intercept) {
  size <- ncol(forms)
  # C++ adds the columns' origins back, in double-double.
  origins <- c(0, crossprod(forms[, -1L], c(1, data$origin)))
  forms[1L, -1L] <- 0
  gram <- crossprod(forms, data$gram %*% forms)
  gram <- (gram + t(gram)) / 2
  norms <- sqrt(abs(
    diag(gram) + origins * (2 * gram[1L, ] + origins * gram[1L])
  ))
  if (!all(is.finite(norms))) {
    fail_overflow()
  }
  # A relation is exact if it holds to the precision of the statistics. See
  # Moments::rounding for the layout.
  errors <- summary_precision * c(crossprod(abs(forms), sqrt(diag(data$gram))))
  rounding <- diag(ifelse(norms > 0, errors / norms, 0))
  rounding[1L, ] <- seq_len(size) - 1
  rounding <- rounding[, -1L]
  shifts <- diag(size)
  shifts[1L, -1L] <- -origins[-1L]
  preconditioner <- list(
    shifts = shifts,
    residuals = diag(size),
    scale = rep(1, size),
    rounding = array(c(rounding, 0 * rounding), c(size, size - 1L, 2L))
  )
  # C++ takes a residual norm below 2e-15 of this one for an exact fit.
  response_norm <- errors[size] / 2e-15
  cpp_solve_preconditioned(
    gram,
    preconditioner,
    data$gram[1L],
    intercept,
    response_norm,
    get_workers()
  )
}
