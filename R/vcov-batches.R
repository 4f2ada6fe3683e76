# The meat of robust covariances, from batches: see R/vcov-backend.R.

sum_row_meat <- function(backend, plan, fit, power) {
  solution <- get_solution(fit)
  step <- function(total, evaluated, batch) {
    meat <- cpp_compute_row_meat(
      add_effect_leverage(evaluated$design, fit, gettext("HC2 or HC3")),
      solution,
      cpp_compute_residuals(evaluated$design, solution, get_workers()),
      evaluated$frequency,
      power,
      get_workers()
    )
    rows <- meat$full_leverage_rows
    rows <- backend$rows_before + (evaluated$selection[rows] %||% rows)
    list(
      covariance = meat$covariance + (total$covariance %||% 0),
      non_estimable = c(total$non_estimable, meat$non_estimable),
      full_leverage_rows = c(total$full_leverage_rows, rows)
    )
  }
  revisit_batches(
    backend,
    plan,
    get_moments(fit),
    NULL,
    step,
    gettext("Computing robust standard errors")
  )
}

# A cluster may continue in any later batch, so every cluster's score is stored.
sum_cluster_meats <- function(backend, plan, fit, nodes, sets) {
  solution <- get_solution(fit)
  # Folds step(total, design, labels) over the batches.
  fold_labels <- function(total, step, task) {
    extend_levels <- make_level_extender()
    visit <- function(total, evaluated, batch) {
      rows <- evaluated$selection %||% evaluated$row_names
      labels <- evaluate_clusters(nodes, extend_levels(batch), rows)
      step(total, evaluated$design, labels)
    }
    revisit_batches(backend, plan, get_moments(fit), total, visit, task)
  }
  add_scores <- function(tables, design, labels) {
    residuals <- cpp_compute_residuals(design, solution, get_workers())
    lapply(tables, function(table) {
      table <- number_clusters(table, labels, fit$rank)
      if (!is.null(design$effects)) {
        table <- track_nesting(table, design)
      }
      present <- unique(table$codes)
      table$scores[, present] <- table$scores[, present] +
        cpp_sum_cluster_scores(
          design,
          solution,
          residuals,
          match(table$codes, present),
          length(present),
          get_workers()
        )
      table
    })
  }
  tables <- lapply(sets, function(set) list(set = set))
  tables <- fold_labels(
    tables,
    add_scores,
    gettext("Computing clustered standard errors")
  )
  lapply(tables, function(table) {
    count <- ncol(table$scores)
    sum_batches <- function(compute_sums, ...) {
      step <- function(total, design, labels) {
        codes <- number_clusters(table, labels, fit$rank)$codes
        if (max(codes) > count) {
          fail_changed(backend$hint)
        }
        total + compute_sums(fit, design, codes, ...)
      }
      fold_labels(0, step, gettext("Computing cluster leverages"))
    }
    list(
      covariance = cpp_sum_outer_products(table$scores, fit$rank),
      count = count,
      has_nested_effect = is.null(table$is_crossed),
      find_candidates = function() {
        if (count <= fit$rank) {
          return(list(clusters = seq_len(count)))
        }
        leverages <- sum_batches(\(...) sum_cluster_leverages(..., count)$sums)
        list(clusters = which(leverages > min_candidate_leverage))
      },
      compute_gram = function(...) sum_batches(compute_cluster_gram, ...)
    )
  })
}

# Sets `is_crossed` once a level of the absorbed effect has met two clusters.
track_nesting <- function(table, design) {
  levels <- design$effects$codes[[1L]][design$selection %||% TRUE]
  clusters <- table$level_clusters %||% integer(design$effects$level_counts)
  is_new <- clusters[levels] == 0L
  clusters[levels[is_new]] <- table$codes[is_new]
  if (any(clusters[levels] != table$codes)) {
    table$is_crossed <- TRUE
  }
  table$level_clusters <- clusters
  table
}

# The labels that the cluster `nodes` give some `rows` of a batch.
evaluate_clusters <- function(nodes, batch, rows) {
  lapply(setNames(nm = names(nodes)), function(name) {
    evaluate <- function(call) {
      take_rows(evaluate_term(call, batch, nodes[[name]]$constants), rows)
    }
    labels <- evaluate(nodes[[name]]$call)
    # For its errors alone: the clusters are numbered across batches.
    shape <- list(residuals = rows, model_data = list(row_names = rows))
    as_group_factor(labels, name, shape)
    # The text of a number depends on its type, which may vary by batch.
    call <- remove_relabelling(nodes[[name]])
    if (identical(call, nodes[[name]]$call)) labels else evaluate(call)
  })
}

# Values that match() compares exactly between batches, of which some may have
# integer64 and others doubles. The imaginary part has the bits that a double
# loses; it is 0 where there are none, as for a double that match() converts.
as_cluster_keys <- function(x) {
  if (is_integer64(x)) {
    values <- clean_column(x)
    low_bits <- clean_column(x %% 4096L) * (abs(values) >= 2^53)
    complex(real = values, imaginary = low_bits)
  } else if (is.factor(x)) {
    as.character(x)
  } else {
    as.vector(unclass(x))
  }
}

# Gives a batch's rows the `codes` of their clusters, numbered as they first
# occur in the pass, and adds columns to the `scores` for the new ones.
number_clusters <- function(table, labels, rank) {
  labels <- labels[table$set]
  max_clusters <- min(2^25, 2^28 / rank)
  slot <- 0L
  assign_numbers <- function(x) {
    slot <<- slot + 1L
    x <- as_cluster_keys(x)
    known <- unique(c(table$known[slot][[1L]], unique(x)))
    if (length(known) > max_clusters) {
      fail(
        "clusters",
        gettextf(
          "%s has too many clusters to store in memory: over %s.",
          join_list(mark_code(names(labels))),
          format_integer(max_clusters)
        ),
        gettext(
          "Fit to a database table, such as DuckDB's view of the same files."
        )
      )
    }
    table$known[[slot]] <<- known
    match(x, known)
  }
  codes <- Reduce(
    \(a, b) assign_numbers(a * 2^26 + b),
    lapply(labels, assign_numbers)
  )
  new <- length(table$known[[slot]]) - length(table$scores) / rank
  table$scores <- cbind(table$scores, matrix(0, rank, new))
  table$codes <- codes
  table
}
