# A fit's call, changed and evaluated again.

#' @rdname leastsq-methods
#' @export
# nolint start: object_name_linter.
update.leastsq <- function(object, formula., ..., evaluate = TRUE) {
  # nolint end
  fit <- check_fit(object)
  call <- get_supplied_call(fit)
  formula <- formula(object)
  # As for lm(), a new formula keeps the `offset` argument, and a new `offset`
  # replaces it.
  if (!is.null(fit$argument_offset)) {
    formula <- build_subformula(fit, TRUE, fit$argument_offset)
    call$offset <- fit$argument_offset[[2L]]
  }
  if (!missing(formula.)) {
    check_argument(
      is.language(formula.) || is.character(formula.),
      formula.,
      "formula.",
      gettext("a formula such as `. ~ . + z`"),
      gettext("Give other arguments by name, as in `data = d`.")
    )
    change <- as.formula(formula.)
    if (!is.null(fit$time_index)) {
      change <- expand_lag_terms(change)
    }
    check_change(fit$terms, change)
    formula <- update(formula, change)
  }
  call$formula <- formula
  changes <- match.call(expand.dots = FALSE)$...
  kept <- as.list(call)[!names(call) %in% names(changes)]
  call <- apply_changes(call, changes, fit)
  if (!evaluate) {
    # step() evaluates the call in its own caller's environment, where the name
    # of the data may refer to another table.
    call[[1L]] <- function(...) {
      evaluate_update(fit, sys.call(), kept, parent.frame())
    }
    return(call)
  }
  updated <- evaluate_update(fit, call, kept, parent.frame())
  has_changes <- !missing(formula.) || length(changes) > 0L
  if (has_changes && inherits(updated, "leastsq")) {
    supplied <- c(changes, if (!missing(formula.)) change)
    inform_changed_inputs(fit, updated, supplied)
    inform_changed_rows(fit, updated, names(changes))
  }
  # The same model on the same data is still the result of a selection.
  is_selected <- !has_capability(fit, "unselected") &&
    inherits(updated, "leastsq") &&
    !"data" %in% names(changes) &&
    setequal(labels(updated$terms), labels(fit$terms)) &&
    identical(updated$terms[[2L]], fit$terms[[2L]])
  if (is_selected) {
    updated <- unclass(updated)
    updated$selections <- fit$selections
    updated <- new_fit(updated)
  }
  updated
}

# The fit's call with the values that do.call() put in it, which are not saved.
get_supplied_call <- function(fit) {
  call <- fit$call
  supplied <- get_live_state(fit)$supplied_call
  for (name in names(call)[-1L]) {
    value <- supplied[[name]]
    if (!is.null(value) && !is.language(value)) call[[name]] <- value
  }
  call
}

apply_changes <- function(call, changes, fit) {
  if (sum(nzchar(names(changes))) < length(changes)) {
    fail(
      "argument",
      gettext("`...` must be named arguments of `regress()`."),
      gettext("Give each argument a name, as in `data = d`.")
    )
  }
  # lmtest passes `subset` by fitted row, which lm() recycles over the data.
  has_same_rows <- has_capability(fit, "rows") && !"data" %in% names(changes)
  if (is.logical(changes$subset) && has_same_rows) {
    rows <- get_model_data(fit)$data_indices
    if (length(changes$subset) == length(rows)) {
      changes$subset <- rows[changes$subset]
    }
  }
  for (name in names(changes)) {
    if (!is.null(changes[[name]]) || name %in% names(call)) {
      call[[name]] <- changes[[name]]
    }
  }
  call
}

# Evaluates `call`. The variables of its arguments that are in the list `kept`
# come from the fit's own caller, and those of the others from `caller`.
evaluate_update <- function(fit, call, kept, caller) {
  arguments <- as.list(call)[!names(call) %in% c("", "formula")]
  is_kept <- vapply(names(arguments), \(x) identical(call[[x]], kept[[x]]), NA)
  new_names <- all.vars(as.expression(arguments[!is_kept]))
  kept_names <- all.vars(as.expression(arguments[is_kept]))
  env <- new.env(FALSE, caller)
  # As local variables, these take precedence over the formula's environment.
  for (name in new_names) {
    value <- try_evaluate(as.name(name), NULL, caller)$value
    if (!inherits(value, "error")) env[[name]] <- value
  }
  bind_kept_variables(fit, call, kept_names[!kept_names %in% new_names], env)
  is_visible <- is.function(find_function(fit$call[[1L]], env))
  call[[1L]] <- if (is_visible) fit$call[[1L]] else quote(leastsq::regress)
  updated <- eval(call, env)
  correction <- .subset2(fit, "correction")
  if (is.null(correction) || !inherits(updated, c("leastsq", "mlm"))) {
    return(updated)
  }
  correction[[1L]] <- call("::", quote(leastsq), correction[[1L]])
  correction[[2L]] <- updated
  # The terms of the variance model have the constants of `by`.
  eval(correction, environment(fit$variance_model$fit$terms %||% fit$terms))
}

# Assigns in `env` the values that `names` have for the fit's own caller.
bind_kept_variables <- function(fit, call, names, env) {
  live <- get_live_state(fit)
  is_saved <- is.null(live$caller) && has_capability(fit, "rows")
  data <- NULL
  for (name in names) {
    value <- get0(name, live$caller %||% emptyenv())
    if (identical(as.name(name), call$data)) {
      # The current data is preferred, so that a new column can enter the model.
      data <- if (is_saved) find_saved_data(fit, call) else value
      # Only a fit without rows may have a function of chunks as its data.
      is_data <- !is.function(data) || !has_capability(fit, "rows")
      value <- (if (is_data) data) %||% live$data
    } else if (is_saved && !name %in% names(data)) {
      check_saved(get0(name, environment(fit$terms), inherits = FALSE))
    }
    if (!is.null(value)) env[[name]] <- value
  }
}

find_saved_data <- function(fit, call) {
  data <- get_fitted_data(fit)
  if (is.null(data)) {
    data <- rebuild_data(fit, call)
    if (anyNA(match_fitted_rows(fit))) {
      inform(
        "stored_rows",
        gettextf("%s is unavailable.", mark_call(call$data)),
        gettext("The new fit can use only the rows that the saved fit used.")
      )
    }
  }
  data
}

# Users assume that a new fit differs from the old only by update()'s `changes`.
inform_changed_inputs <- function(old, new, changes) {
  before <- get_live_state(old)
  after <- get_live_state(new)
  if ("data" %in% names(changes) || !is.data.frame(before$data)) {
    return(invisible())
  }
  find_changed <- function(a, b, names) {
    strip <- function(x) if (is.call(x)) strip_formula(x) else x
    is_same <- function(name) {
      identical(strip(a[[name]]), strip(b[[name]]), ignore.environment = TRUE)
    }
    if (!identical(a, b)) Filter(Negate(is_same), names)
  }
  columns <- find_changed(
    before$data,
    after$data,
    intersect(names(old$schema$inputs), names(before$data))
  )
  a <- before$arguments
  b <- after$arguments
  arguments <- find_changed(
    a,
    b,
    setdiff(c(names(a), names(b)), names(changes))
  )
  inputs <- names(old$schema$inputs)
  variables <- inputs[
    inputs %in%
      names(new$schema$inputs) &
      !inputs %in% c(names(before$data), all.vars(as.expression(changes)))
  ]
  changed <- if (length(columns) > 0L) {
    "data"
  } else {
    c(arguments, find_changed_variables(old, new, variables))
  }
  if (length(changed) > 0L) {
    inform(
      "changed_since_fit",
      gettextf(
        "Since the first fit, %s changed.",
        join_list(mark_code(changed))
      ),
      gettext(
        "The new fit uses the current values. To avoid this message, pass them to `update()`." # nolint: line_length_linter.
      )
    )
  }
}

# The inputs among `names` that differ on the rows that both fits use.
find_changed_variables <- function(old, new, names) {
  if (length(names) == 0L || !has_capability(old, "rows")) {
    return(NULL)
  }
  get_rows <- \(fit) {
    get_model_data(fit)$data_indices %||% seq_along(fit$residuals)
  }
  read_inputs <- function(fit, other) {
    rows <- get_rows(fit)
    shared <- sort(intersect(rows, get_rows(other)))
    inputs <- take_each(get_fitted_inputs(fit)[names], match(shared, rows))
    lapply(inputs, as.vector)
  }
  is_same <- tryCatch(
    mapply(identical, read_inputs(old, new), read_inputs(new, old)),
    leastsq_error_data_changed = \(error) TRUE
  )
  names[!is_same]
}

# Missing values in an added or removed term change the rows that are used.
inform_changed_rows <- function(old, new, changes) {
  selecting <- c("data", "subset", "weights", "frequency", "na.action")
  get_omitted <- function(fit) {
    counts <- fit$row_counts$missing
    as.vector(fit$na.action %||% counts[counts > 0])
  }
  is_same <- identical(get_omitted(old), get_omitted(unclass(new)))
  if (!is_same && !any(selecting %in% changes)) {
    has_singletons <-
      !is.null(old$row_counts$singletons %||% new$row_counts$singletons)
    text <- if (
      has_singletons && old$row_counts$missing == new$row_counts$missing
    ) {
      c(
        gettext(
          "Different singletons were dropped: the new fit has %s cases, the old %s." # nolint: line_length_linter.
        ),
        gettext("To compare them, fit both with the same `subset`.")
      )
    } else {
      c(
        gettext(
          "Missing values change the rows: the new fit has %s cases, the old %s." # nolint: line_length_linter.
        ),
        gettext(
          "To compare them, fit both to the rows that are complete in both."
        )
      )
    }
    counts <- lapply(list(new, old), \(fit) format_integer(count_cases(fit)))
    inform("changed_rows", do.call(sprintf, c(text[1L], counts)), text[2L])
  }
}
