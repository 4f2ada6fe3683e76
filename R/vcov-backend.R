# Robust covariances of data that is not in memory take one more pass. A backend
# gives only their meat, as the `meat` of the choice:
#
# * `row_meat(backend, plan, fit, power)`: as compute_row_meat().
# * `cluster_meats(backend, plan, fit, nodes, sets)`: as
#   compute_cluster_meats(). `nodes` are the trained cluster variables, and each
#   of the `sets` names those that together identify a cluster.
add_backend_meat <- function(choice, backend, plan, fit) {
  fit <- unclass(fit)
  if (choice$kind == "cluster" && !is.null(choice$type)) {
    fail_capability("rows", gettextf("The %s covariance", choice$type))
  }
  passes <- switch(
    backend$kind,
    batches = c(row_meat = sum_row_meat, cluster_meats = sum_cluster_meats),
    sql = c(row_meat = query_row_meat, cluster_meats = query_cluster_meats)
  )
  if (choice$kind == "hc") {
    choice$meat <- passes$row_meat(backend, plan, fit, get_hc_power(choice))
    return(choice)
  }
  sets <- lapply(list_cluster_sets(ncol(choice$members)), function(ways) {
    names(choice$variables)[find_any_by_row(choice$members[,
      ways,
      drop = FALSE
    ])]
  })
  plan$columns <- union(plan$columns, choice$columns)
  choice$meat <- retry_with_integer64(backend, function() {
    nodes <- train_clusters(backend, plan, choice$variables, choice$env)
    passes$cluster_meats(backend, plan, fit, nodes, sets)
  })
  choice
}

# The nodes of the cluster `variables`, by the rule for terms. Their labels are
# not scanned, as there may be millions, but a factor within one needs its
# levels.
train_clusters <- function(backend, plan, variables, env) {
  if (all(vapply(variables, is.symbol, NA))) {
    return(lapply(variables, function(name) list(call = name)))
  }
  sample <- backend$read_sample(backend, plan$columns)
  train <- function(rows, defers) {
    context <- new_partial_context(backend, plan, rows, env, defers)
    train_in_rounds(variables, context)
  }
  nodes <- train(sample, defers = TRUE)
  is_inner <- function(key) {
    is.call(key$expr) &&
      !any(vapply(get_fields(nodes, "call"), identical, NA, key$expr))
  }
  keys <- Filter(is_inner, find_level_keys(nodes, sample))
  tables <- if (length(keys) > 0L) backend$scan_levels(backend, keys)
  train(add_representative_rows(sample, tables), defers = FALSE)
}

# The call of a cluster's `node`, without the outer calls that keep its groups.
remove_relabelling <- function(node) {
  call <- node$call
  relabelling <- c("factor", "as.factor", "as.character")
  while (
    length(call) == 2L && get_term_name(call, node$constants) %in% relabelling
  ) {
    call <- call[[2L]]
  }
  call
}
