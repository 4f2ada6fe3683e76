# A backend whose rows come to R a batch at a time. open(columns) starts a pass,
# and returns a function that gives the next data frame, or NULL at the end.
# `name_batch(number)` names a batch in errors, and `hint` is advice for
# fail_changed().
new_batch_backend <- function(
  names,
  open,
  name_batch = \(number) gettextf("batch %s", format_integer(number)),
  hint = NULL
) {
  new_partial_backend(
    names = names,
    open = open,
    name_batch = name_batch,
    hint = hint,
    prototypes = list(),
    extremes = list(),
    read_sample = read_batch_sample,
    guess_levels = function(backend, keys) {
      if (!is.null(backend$first)) {
        find_representative_rows(backend$first, keys)$tables
      } else {
        scan_batch_levels(backend, keys)
      }
    },
    scan_levels = scan_batch_levels,
    accumulate_moments = accumulate_batches,
    read_head = read_batch_head,
    solve = solve_batches,
    summarize = summarize_batches,
    average = average_batches,
    kind = "batches"
  )
}

# `read`, with a batch that it already gave put back in front.
prepend_batch <- function(batch, read) {
  list(batch, read)
  function() {
    on.exit(batch <<- NULL)
    batch %||% read()
  }
}

# Folds step(total, batch) over one pass.
fold_batches <- function(
  backend,
  columns,
  total,
  step,
  task = gettext("Fitting")
) {
  read <- backend$started %||% backend$open(columns)
  backend$started <- backend$first <- NULL
  rows <- number <- 0
  bar <- cli::cli_progress_bar(
    format = "{describe_progress(task, rows)} | {cli::pb_elapsed}",
    current = FALSE
  )
  repeat {
    number <- number + 1
    backend$rows_before <- rows
    batch <- NULL # So that it can be freed before the next is read.
    batch <- read_batch(backend$name_batch, read, number)
    if (is.null(batch)) {
      break
    }
    if (nrow(batch) > 0L) {
      total <- with_batch_number(backend, number, {
        batch <- read_typed_columns(backend, batch, columns)
        step(total, batch)
      })
    }
    rows <- rows + nrow(batch)
    suspendInterrupts(cli::cli_progress_update(id = bar))
  }
  if (rows != (backend$rows %||% rows)) {
    fail_changed(backend$hint)
  }
  backend$rows <- rows
  total
}

describe_progress <- function(task, row_count) {
  gettextf("%s: %s read", task, name_row_count(row_count))
}

read_batch <- function(name_batch, read, number) {
  with_source_errors(
    read(),
    gettextf("Reading %s failed, so there is no fit.", name_batch(number))
  )
}

# Errors count rows within the batch, so they must say which batch.
with_batch_number <- function(backend, number, value) {
  withCallingHandlers(value, leastsq_error = function(error) {
    batch_name <- backend$name_batch(number)
    error$message <- gettextf("In %s: %s", batch_name, error$message)
    stop(error)
  })
}

# A column with no values has no type: readers give it any.
read_typed_columns <- function(backend, batch, columns) {
  read_column <- function(name) {
    value <- clean_input(
      look_up(name, batch) %||% fail_missing_column(name, batch)
    )
    if (name %in% names(backend$extremes)) {
      value <- as_integer64_column(value, name)
    } else if (is_integer64(value) && name %in% backend$model_columns) {
      rlang::signal("", "leastsq_integer64_column", name = name)
    }
    if (!is_integer64(value) && is_blank(value)) {
      return(rep(NA, nrow(batch)))
    }
    if (!is.atomic(value)) {
      fail_column_type(name, value)
    }
    known <- backend$prototypes[[name]] %||% take_rows(value, 0L)
    if (!has_same_type(value, known)) {
      fail(
        "column_type",
        gettextf(
          "%s is %s, but was %s in earlier rows.",
          mark_code(name),
          describe_type(value),
          describe_type(known)
        ),
        gettext(
          "Specify the type of each column when you read the data, for example with `colClasses`." # nolint: line_length_linter.
        )
      )
    }
    backend$prototypes[[name]] <- known
    value
  }
  new_table(sapply(columns, read_column, simplify = FALSE), nrow(batch))
}

# A reader may give a batch of small IDs as integers or doubles.
as_integer64_column <- function(x, name) {
  is_integer <- is_integer64(x) ||
    is_blank(x) ||
    (is.numeric(x) && all(x == trunc(x), na.rm = TRUE))
  if (!is_integer) {
    fail(
      "column_type",
      gettextf(
        "%s has 64-bit integers in other rows, but not in these rows.",
        mark_code(name)
      ),
      gettext(
        "Specify the type of each column when you read the data, for example with `colClasses`." # nolint: line_length_linter.
      )
    )
  }
  as_exact_integer64(x, name)
}

# Evaluates fit(). If a batch shows that a column needs 64 bits, this stores the
# column's `extremes` and starts again, with that column always as integer64.
retry_with_integer64 <- function(backend, fit) {
  tryCatch(fit(), leastsq_integer64_column = function(condition) {
    name <- condition$name
    backend$started <- NULL
    backend$extremes[name] <- list(NULL)
    extend_range <- function(limits, batch) {
      x <- batch[[name]][!is.na(batch[[name]])]
      if (length(x) == 0L) limits else range(c(x, limits %||% x[1L]))
    }
    task <- gettext("Reading 64-bit integers")
    backend$extremes[[name]] <- fold_batches(
      backend,
      name,
      NULL,
      extend_range,
      task
    )
    backend$prototypes <- list()
    retry_with_integer64(backend, fit)
  })
}

# The pass that this starts is left for fold_batches() to finish, unless the
# first batch does not show every type.
read_batch_sample <- function(backend, columns) {
  # The first row, and up to 50 with a value in each of the columns `names`.
  take_typed_rows <- function(batch, names) {
    rows <- lapply(batch[names], function(x) {
      known <- !find_any_by_row(is.na(take_rows(x, seq_len(min(NROW(x), 50L)))))
      utils::head(
        which(if (any(known)) known else !find_any_by_row(is.na(x))),
        50L
      )
    })
    take_table_rows(batch, sort(unique(c(1L, unlist(rows)))))
  }
  backend$model_columns <- columns
  read <- backend$open(columns)
  batch <- read_batch(backend$name_batch, read, 1) %||% fail_empty_data()
  backend$started <- prepend_batch(batch, read)
  if (nrow(batch) > 0L) {
    first <- with_batch_number(
      backend,
      1,
      read_typed_columns(backend, batch, columns)
    )
    backend$first <- first
    if (all(columns %in% names(backend$prototypes))) {
      return(add_extreme_rows(
        take_typed_rows(first, columns),
        backend$extremes
      ))
    }
  }
  backend$guess_levels <- NULL
  step <- function(total, batch) {
    new <- setdiff(names(backend$prototypes), total$seen)
    if (length(new) > 0L || is.null(total$tables)) {
      total$tables <- c(total$tables, list(take_typed_rows(batch, new)))
    }
    list(tables = total$tables, seen = names(backend$prototypes))
  }
  total <- fold_batches(
    backend,
    columns,
    list(),
    step,
    gettext("Reading types")
  )
  sample <- stack_tables(total$tables %||% fail_empty_data())
  add_extreme_rows(sample, backend$extremes)
}

scan_batch_levels <- function(backend, keys) {
  columns <- unique(pull_field(keys, "inputs"))
  step <- function(total, batch) find_representative_rows(batch, keys, total)
  fold_batches(backend, columns, list(), step, gettext("Reading levels"))$tables
}

# Adds to `total` the first row of each label that it lacks. More labels than a
# model can have are of no use.
find_representative_rows <- function(batch, keys, total = list()) {
  total$labels <- total$labels %||% vector("list", length(keys))
  for (k in seq_along(keys)) {
    key <- keys[[k]]
    known <- total$labels[[k]]
    value <- if (length(known) <= max_columns) {
      capture_conditions(evaluate_expression(key$expr, batch, key$env))$value
    }
    if (!is.factor(value) && !is.character(value)) {
      next
    }
    rows <- which(!duplicated(unclass(value)))
    rows <- rows[!as.character(value[rows]) %in% known]
    rows <- utils::head(rows, max_columns + 1L)
    if (length(rows) > 0L) {
      total$labels[[k]] <- c(known, as.character(value[rows]))
      table <- take_table_rows(batch[key$inputs], rows)
      total$tables <- c(total$tables, list(table))
    }
  }
  total
}
