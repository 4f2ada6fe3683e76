# A fit's rows for the methods that work from each cluster's moments.
# See src/core/inference/cluster_moments.h.

# `codes` has each fitted row's cluster, or is NULL if the units are cases.
# `purpose` is the subject of an error's sentence.
build_clustered_rows <- function(fit, codes, purpose) {
  design <- get_design(fit, purpose)
  max_code <- max(codes, 0L)
  unit_count <- if (is.null(codes)) {
    count_cases(fit)
  } else {
    sum(cpp_count_codes(codes, max_code, find_weighted_rows(fit)) > 0L)
  }
  is_nested <- find_nested_effects(fit, if (!is.null(codes)) list(codes))
  level_count <- sum(design$effects$level_counts[!is_nested])
  check_cluster_memory(fit, unit_count, level_count, purpose)
  blocks <- list(list(design = design, solution = get_solution(fit)))
  rank <- fit$rank
  if (!all(is_nested)) {
    design <- build_dummy_design(design, is_nested)
    result <- estimate_design(design)
    design$effects <- result$effects
    blocks[[2L]] <- list(
      design = design,
      solution = get_solution(result$report)
    )
    rank <- rank + result$report$rank
  }
  list(
    blocks = blocks,
    rank = rank,
    residuals = fit$residuals,
    codes = codes,
    max_code = max_code,
    cluster_count = as.double(unit_count)
  )
}

# The `design` whose only columns are the dummies of the effects that are not
# nested in the clusters. It still absorbs the nested effects: their directions
# have leverage 1 in one cluster, so they change no cluster's adjusted score.
build_dummy_design <- function(design, is_nested) {
  effects <- design$effects
  levels <- lapply(effects$level_counts[!is_nested], \(n) paste(seq_len(n)))
  design$columns <- Map(`attr<-`, effects$codes[!is_nested], "levels", levels)
  design$variables <- lapply(seq_along(levels), function(k) {
    list(column_indices = k, levels = levels[[k]], contrast = "contr.treatment")
  })
  design$terms <- as.list(seq_along(levels))
  design$intercept <- !any(is_nested)
  design$effects <- if (any(is_nested)) {
    list(
      codes = effects$codes[is_nested],
      level_counts = effects$level_counts[is_nested],
      df = count_effect_df(effects, which(is_nested))
    )
  }
  design
}

# `level_count` counts the levels of the effects that are not nested.
check_cluster_memory <- function(fit, unit_count, level_count, purpose) {
  width <- fit$rank + as.double(level_count)
  size <- min(count_cases(fit), unit_count * width) * width
  if (level_count > 2000 || length(fit$residuals) * level_count^2 > 1e12) {
    fail(
      "too_many_levels",
      gettextf(
        "%s needs a column for each of the %s absorbed levels that are not nested in the clusters.", # nolint: line_length_linter.
        purpose,
        format_integer(level_count)
      ),
      gettext("That number is above the limit in `?cluster_by`."),
      gettext("Use clusters that contain those levels, or `vcov = ~ id`.")
    )
  }
  if (size > 2e8) {
    fail(
      "too_many_rows",
      gettextf(
        "%s would store %s numbers for this fit; the limit is 200 million.",
        purpose,
        format_integer(size)
      ),
      gettext("With so many clusters or cases, use `vcov = ~ id` or \"HC1\".")
    )
  }
}

require_one_way <- function(choice, purpose) {
  ways <- colnames(choice$members)
  if (length(ways) > 1L) {
    fail(
      "clusters",
      gettextf(
        "%s needs one-way clustering, not clustering by %s.",
        purpose,
        join_list(mark_code(ways))
      ),
      gettextf("Choose one, such as `~ %s`.", ways[1L])
    )
  }
}
