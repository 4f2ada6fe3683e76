# A fit's terms get an environment of their own, so that saving a fit saves
# nothing else of the caller's. It has the formula's constants; a weak
# reference, which R does not save, to the `live` state; and a guard for each
# name of the caller's that the call mentions, since other packages evaluate
# those names there and must never reach an unrelated global instead.
build_fit_terms <- function(terms, schema, call, live) {
  scope <- list2env(schema$constants, new.env(FALSE, globalenv()))
  data <- live$data
  # A data.table may be sorted in place, so a small one is copied.
  is_copied <- inherits(data, "data.table") && sum(lengths(data) + 0) < 1e6
  live["data"] <- list(if (is_copied) cpp_copy(data) else data)
  live$env <- attr(terms, ".Environment")
  set_live_state(scope, live)
  arguments <- c("subset", "weights", "frequency", "vcov", "restrict", "absorb")
  mentioned <- c(
    all.vars(terms),
    all.vars(call[c(1L, match(arguments, names(call), 0L))])
  )
  outside <- mentioned[is.na(match(mentioned, names(data)))]
  for (name in c(all.vars(call$data), outside)) {
    if (!startsWith(name, "..") && !exists(name, scope, inherits = FALSE)) {
      is_data <- is.symbol(call$data) && name == call$data
      makeActiveBinding(name, make_guard(scope, name, is_data), scope)
    }
  }
  classes <- schema$classes
  if (!is.null(call$weights)) {
    classes["(weights)"] <- "numeric"
  }
  attr(terms, "predvars") <- schema$predvars
  attr(terms, "dataClasses") <- classes # nolint: object_name_linter.
  `attr<-`(terms, ".Environment", scope)
}

make_guard <- function(scope, name, is_data) {
  list(scope, name, is_data)
  function() guarded_value(scope, name, is_data)
}

# A variable that is unavailable gives a value that nothing can compute with.
# Saved fits call this function by name, so its name and arguments must stay.
guarded_value <- function(scope, name, is_data) {
  live <- get_scope_state(scope)
  (if (is_data) live$data) %||%
    get0(name, live$caller %||% emptyenv()) %||%
    get0(name, live$env %||% emptyenv()) %||%
    structure(
      cpp_make_weak_reference(scope, NULL),
      name = name,
      class = "leastsq_not_saved"
    )
}

# An environment that lasts while R runs: the `data`, the formula's `env`, the
# `caller`, and whatever is cached. It is empty in a fit read from disk.
get_live_state <- function(fit) {
  get_scope_state(environment(.subset2(fit, "terms")))
}

get_scope_state <- function(scope) {
  if (is.null(scope$.leastsq)) {
    return(new.env(parent = emptyenv()))
  }
  cpp_get_weak_value(scope$.leastsq) %||% set_live_state(scope, list())
}

# Attaches the list `values` to the environment `scope`, until R exits.
set_live_state <- function(scope, values) {
  state <- list2env(values, new.env(FALSE, emptyenv()))
  scope$.leastsq <- cpp_make_weak_reference(scope, state)
  state
}

# Computes `value` once per fit and session. A fit that is derived from another
# may share its live state, so the key includes the solution.
compute_once <- function(fit, name, value) {
  live <- get_live_state(fit)
  solution <- .subset2(fit, "solution")
  if (!identical(live$solutions[[name]], solution)) {
    live[[name]] <- NULL
    live$solutions[[name]] <- solution
  }
  live[[name]] <- live[[name]] %||% value
}

# Where a formula's variables are looked up. For a formula taken from a fit,
# that is the fit's constants, then the environment of its definition.
get_formula_environment <- function(env) {
  parent <- if (!is.null(.subset2(env, ".leastsq"))) get_scope_state(env)$env
  if (is.null(parent)) {
    return(env)
  }
  is_constant <- function(x) x != ".leastsq" && !bindingIsActive(x, env)
  list2env(mget(Filter(is_constant, names(env)), env), parent = parent)
}

# The table that was fitted, with its unused columns, or NULL if it is
# unavailable or has changed. For a saved fit, the workspace is searched.
get_fitted_data <- function(fit) {
  live_data <- get_live_state(fit)$data
  name <- .subset2(fit, "call")$data
  data <- live_data %||%
    if (is.symbol(name)) get0(as.character(name), globalenv())
  if (!is.list(data) || !has_capability(fit, "rows")) {
    return(NULL)
  }
  model_data <- get_model_data(fit)
  is_unchanged <- function(name) {
    stored <- model_data$columns[[fit$schema$inputs[[name]]]]
    current <- data[[name]]
    if (!is_integer64(stored)) {
      current <- clean_column(current)
    }
    if (NROW(current) != model_data$data_row_count) {
      return(FALSE)
    }
    if (!model_data$shared) {
      current <- take_fitted_rows(current, fit)
    }
    identical(current, stored) ||
      identical(strip_attributes(current), strip_attributes(stored))
  }
  names <- intersect(names(fit$schema$inputs), names(data))
  is_identified <- !is.null(live_data) || length(names) > 0L
  if (is_identified && all(vapply(names, is_unchanged, NA))) data
}
