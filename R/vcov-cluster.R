define_cluster_covariance <- function() {
  list(
    usage = c(gettext("a formula"), "`cluster_by()`"),
    read = read_clusters,
    estimate = estimate_clustered,
    format_label = format_cluster_label,
    describe = describe_clusters
  )
}

format_cluster_label <- function(choice) {
  ways <- join_list(colnames(choice$members))
  join_items(c(gettextf("clustered by %s", ways), choice$type))
}

describe_clusters <- function(choice) {
  counts <- join_list(format_integer(choice$cluster_counts))
  if (identical(choice$type, "CR2")) {
    return(gettextf(
      "With %s clusters, the degrees of freedom are Satterthwaite's.",
      counts
    ))
  }
  template <- ngettext(
    min(choice$df, 1e9),
    "With %s clusters, t has %s degree of freedom.",
    "With %s clusters, t has %s degrees of freedom."
  )
  sprintf(template, counts, format_integer(choice$df))
}

# The choice has the cluster `variables`, and as `members` which of them make up
# each way of clustering. It has their `values` if the data is in memory, and
# otherwise their `env` and the `columns` that they read. It has a `type` only
# for CR2 and CR3.
read_clusters <- function(vcov, backend, argument = "vcov") {
  if (inherits(vcov, "leastsq_cluster_by")) {
    return(set_cluster_type(read_clusters(vcov$formula, backend), vcov$type))
  }
  if (!inherits(vcov, "formula")) {
    return(NULL)
  }
  terms <- expand_formula(vcov)
  labels <- attr(terms, "term.labels")
  if (length(vcov) != 2L || !length(labels) %in% 1:4) {
    expected <- gettext(
      "a one-sided formula of one to four columns, such as `~ firm + year`"
    )
    fail_argument(deparse1(vcov), argument, expected)
  }
  variables <- list_variables(terms)
  names(variables) <- vapply(variables, deparse_variable, "")
  env <- environment(vcov)
  choice <- list(variables = variables, members = attr(terms, "factors") > 0L)
  if (is.null(backend$kind)) {
    choice$values <- lapply(variables, function(expr) {
      evaluate_timed_argument(expr, env, argument, backend$data, backend$time)
    })
    return(choice)
  }
  columns <- lapply(variables, find_columns_read, env, backend$table)
  c(choice, list(env = env, columns = unlist(columns, use.names = FALSE)))
}

# Cameron, Gelbach and Miller's sum: each way of clustering is added, and each
# intersection of an even number of ways is subtracted.
estimate_clustered <- function(fit, choice) {
  if (!is.null(choice$type)) {
    return(estimate_adjusted_clusters(fit, choice))
  }
  meats <- choice$meat
  if (is.null(meats)) {
    choice$groups <- choice$groups %||% number_cluster_groups(fit, choice)
    meats <- compute_cluster_meats(fit, choice$groups)
  }
  choice$values <- choice$env <- NULL
  ways <- colnames(choice$members)
  counts <- as.double(pull_field(meats, "count"))
  way_counts <- counts[seq_along(ways)]
  choice <- set_cluster_df(choice, way_counts)
  signs <- (-1)^(lengths(list_cluster_sets(length(ways))) + 1L)
  correction <- (count_cases(fit) - 1) /
    (fit$df.residual + count_nested_df(fit, choice$groups, meats))
  factors <- signs * counts / (counts - 1) * correction
  if (isTRUE(choice$is_unadjusted)) {
    factors <- signs *
      correction *
      (count_cases(fit) - min(get_absorbed_df(fit), 1)) /
      (count_cases(fit) - 1)
  }
  terms <- Map(`*`, factors, get_fields(meats, "covariance"))
  choice$covariance <- Reduce(`+`, terms)
  # The directions of the single ways span those of their intersections.
  directions <- lapply(meats[seq_along(ways)], find_cluster_directions, fit)
  choice$non_estimable <- unlist(directions)
  if (length(choice$non_estimable) > 0L) {
    choice$na_reason <-
      list(cause = "cluster", ways = ways[lengths(directions) > 0L])
  }
  choice
}

# `way_counts` has the number of clusters for each way of clustering.
set_cluster_df <- function(choice, way_counts) {
  check_cluster_counts(choice, way_counts)
  choice$df <- min(way_counts) - 1
  choice$cluster_counts <- way_counts
  choice
}

check_cluster_counts <- function(choice, way_counts) {
  if (min(way_counts) < 2) {
    fail(
      "clusters",
      gettextf(
        "%s has only one cluster in the fitted rows.",
        mark_code(colnames(choice$members)[which.min(way_counts)])
      ),
      gettext(
        "Clustered standard errors need two or more clusters, and are reliable only with many clusters." # nolint: line_length_linter.
      )
    )
  }
}

# A meat for each of list_cluster_sets(). It has the `covariance` of the
# clusters' scores, their `count`, and two functions for
# find_cluster_directions().
compute_cluster_meats <- function(fit, groups) {
  design <- get_design(fit)
  lapply(list_cluster_sets(length(groups)), function(set) {
    codes <- Reduce(cross_groups, groups[set])
    size <- max(codes)
    meat <- cpp_compute_cluster_meat(
      design,
      get_solution(fit),
      fit$residuals,
      codes,
      size,
      get_workers()
    )
    list(
      covariance = meat$covariance,
      count = sum(cpp_count_codes(codes, size, find_weighted_rows(fit)) > 0L),
      find_candidates = function() {
        leverages <- sum_cluster_leverages(fit, design, codes, size)
        clusters <- which(leverages$sums > min_candidate_leverage)
        list(
          clusters = setdiff(clusters, leverages$indicator_clusters),
          directions = leverages$indicator_directions
        )
      },
      compute_gram = function(...) compute_cluster_gram(fit, design, codes, ...)
    )
  })
}

# Every set of the ways of clustering, the single ones first.
list_cluster_sets <- function(ways) {
  sets <- as.list(seq_len(ways))
  for (size in seq_len(ways)[-1L]) {
    sets <- c(sets, utils::combn(ways, size, simplify = FALSE))
  }
  sets
}

# For each way of clustering, the fitted rows' cluster numbers.
number_cluster_groups <- function(fit, choice) {
  groups <- lapply(names(choice$values), function(name) {
    labels <- take_fitted_rows(choice$values[[name]], fit)
    is_plain <- is.numeric(labels) &&
      is.null(attributes(labels)) &&
      length(labels) == length(fit$residuals) &&
      !anyNA(labels)
    # The levels of a factor cost more than its codes.
    codes <- if (is_plain) cpp_encode_integer_range(labels)$codes
    codes %||% as.integer(as_group_factor(labels, name, fit))
  })
  lapply(seq_len(ncol(choice$members)), function(way) {
    Reduce(cross_groups, groups[choice$members[, way]])
  })
}

cross_groups <- function(a, b) {
  pairs <- (a - 1) * max(b) + b
  if (max(pairs) <= 4 * length(a)) as.integer(pairs) else match(pairs, pairs)
}
