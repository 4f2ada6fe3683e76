# The passes over batches that train terms: see R/backend-partial.R.

summarize_batches <- function(backend, nodes, copies) {
  inputs <- lapply(c(nodes, list(copies)), function(node) names(node$inputs))
  extend_levels <- make_level_extender()
  add_batch <- function(totals, batch) {
    batch <- extend_levels(batch)
    counts <- rep_len(
      if (is.null(copies)) 1 else evaluate_on_batch(copies, batch),
      nrow(batch)
    )
    Map(
      function(total, node) {
        x <- evaluate_on_batch(node, batch)
        is_present <- !is.na(x) & counts > 0
        x <- x[is_present]
        list(
          count = total$count + sum(counts[is_present]),
          missing = total$missing + sum(counts[!is_present]),
          sum = total$sum + sum(x * counts[is_present]),
          min = min(total$min, x),
          max = max(total$max, x)
        )
      },
      totals,
      nodes
    )
  }
  empty <- list(count = 0, missing = 0, sum = 0, min = Inf, max = -Inf)
  totals <- rep(list(empty), length(nodes))
  fold_batches(
    backend,
    unique(unlist(inputs)),
    totals,
    add_batch,
    gettext("Training terms")
  )
}

# A function that gives the factors of each batch of a pass all the levels so
# far. As in rbind(), later levels follow earlier ones, so the codes are final.
make_level_extender <- function() {
  known <- list()
  function(batch) {
    for (name in names(Filter(is.factor, batch))) {
      known[[name]] <<- union(known[[name]], levels(batch[[name]]))
      if (!identical(known[[name]], levels(batch[[name]]))) {
        batch[[name]] <- factor(batch[[name]], known[[name]], exclude = NULL)
      }
    }
    batch
  }
}

evaluate_on_batch <- function(node, batch) {
  value <- suppressWarnings(evaluate_term(node$call, batch, node$constants))
  as.double(clean_column(value))
}

average_batches <- function(backend, plan, node) {
  add_batch <- function(total, batch) {
    evaluated <- evaluate_batch(plan, batch)
    x <- take_selected_rows(evaluate_on_batch(node, batch), evaluated)
    weights <- take_selected_rows(evaluated$weights, evaluated) %||% 1
    total + c(sum(x * weights), sum(rep_len(weights, length(x))))
  }
  sums <- fold_batches(backend, plan$columns, 0, add_batch, gettext("Centring"))
  sums[1L] / sums[2L]
}
