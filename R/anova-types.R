# Tests of each term adjusted for the others: anova(type = 2) and (type = 3).

build_adjusted_anova <- function(fit, type) {
  purpose <- gettextf("An ANOVA table of type %d", type)
  require_capability(fit, c("unrestricted", "uninstrumented"), purpose)
  members <- lapply(fit$schema$terms, abs)
  terms <- seq_along(members)
  hypotheses <- list_term_hypotheses(fit$schema)
  test_jointly <- function(sets) {
    build_equations <- function(set) {
      left <- do.call(
        cbind,
        c(list(matrix(0, length(fit$assign), 0L)), hypotheses[set])
      )
      list(left = left, right = numeric(ncol(left)), estimable_part = TRUE)
    }
    tests <- rep(
      list(list(df = 0L, statistic = 0, extra_norm = 0)),
      length(sets)
    )
    is_tested <- lengths(sets) > 0L
    tests[is_tested] <- cpp_test_hypotheses(
      get_solution(fit),
      lapply(sets[is_tested], build_equations),
      get_workers(gettext("Testing"))
    )
    fields <- c("df", "statistic", "extra_norm")
    c(
      sapply(
        fields,
        \(name) as.double(pull_field(tests, name)),
        simplify = FALSE
      ),
      list(directions = get_fields(tests, "directions"))
    )
  }
  # Type 2 is what a term adds to the joint test of the terms that contain it.
  containing <- rep(list(integer()), length(terms))
  for (term in terms[type == 2L & lengths(members) > 1L]) {
    for (inner in setdiff(which(are_subsets(members, term)), term)) {
      containing[[inner]] <- c(containing[[inner]], term)
    }
  }
  joint <- test_jointly(Map(c, containing, terms))
  higher <- test_jointly(containing)
  df <- joint$df - higher$df
  weigh <- function(test) ifelse(test$df > 0, test$statistic * test$df, 0)
  statistic <- pmax(weigh(joint) - weigh(higher), 0) / replace(df, df == 0, NA)
  # Sums of squares can overflow where their roots do not.
  norm <- sqrt(pmax(joint$extra_norm - higher$extra_norm, 0)) *
    sqrt(joint$extra_norm + higher$extra_norm) *
    (df > 0 & fit$statistics$total_norm > 0)
  error_df <- compute_joint_df(
    fit,
    Map(subtract_directions, joint$directions, higher$directions, fit$rank)
  )
  p_value <- compute_f_p_value(statistic, df, fit, error_df)
  new_adjusted_anova(fit, type, df, norm, statistic, p_value)
}

# An orthonormal basis of the part of `outer` that is orthogonal to `inner`.
# Each is orthonormal vectors of length `rank`, concatenated.
subtract_directions <- function(outer, inner, rank) {
  if (length(inner) == 0L) {
    return(outer)
  }
  outer <- matrix(outer, rank)
  inner <- matrix(inner, rank)
  remainder <- outer - inner %*% crossprod(inner, outer)
  c(svd(remainder)$u[, seq_len(ncol(outer) - ncol(inner))])
}

new_adjusted_anova <- function(fit, type, df, norm, statistic, p_value) {
  residual_norm <- fit$statistics$residual_norm
  sum_sq <- c(norm, residual_norm)^2
  partial <- 1 / (1 + (residual_norm / norm)^2)
  columns <- list(
    Df = c(df, fit$df.residual),
    "Sum Sq" = sum_sq,
    "Mean Sq" = compute_mean_square(sum_sq, c(df, fit$df.residual)),
    "Partial R2" = c(replace(partial, df == 0 | is.nan(partial), NA), NA),
    "F value" = c(statistic, NA),
    "Pr(>F)" = c(p_value, NA)
  )
  heading <- c(
    format_anova_title(fit, df),
    gettextf("Response: %s", fit$schema$variables[[1L]]$name),
    wrap_text(c(
      if (type == 2L) {
        gettext(
          "Type II: each term is adjusted for all terms that do not contain it."
        )
      } else {
        gettext(
          "Type III: each term is adjusted for all others, with sum-to-zero coding." # nolint: line_length_linter.
        )
      },
      if (anyNA(fit$estimates)) {
        gettext("Some coefficients are aliased: Df counts the estimable part.")
      }
    ))
  )
  labels <- c(attr(fit$terms, "term.labels"), "Residuals")
  table <- new_anova(columns, labels, heading)
  `class<-`(table, c("leastsq_adjusted_anova", class(table)))
}

# For each term, the hypothesis that its coefficients would be 0 if all factors
# had sum-to-zero coding: a matrix with a row per model column and a column per
# equation. Terms with the same numeric variables contribute to each other.
list_term_hypotheses <- function(schema) {
  is_factor <- lengths(get_fields(schema$variables, "levels")) > 0L
  members <- lapply(schema$terms, abs)
  keys <- vapply(members, \(x) paste(x[!is_factor[x]], collapse = " "), "")
  build_hypothesis <- function(term) {
    others <- Filter(
      \(other) !all(members[[other]] %in% members[[term]]),
      which(keys == keys[term])
    )
    blocks <- lapply(
      schema$terms[others],
      map_term,
      schema$terms[[term]],
      schema
    )
    is_used <- !vapply(blocks, is.null, NA)
    own <- if (any(is_used)) {
      map_term(schema$terms[[term]], schema$terms[[term]], schema)
    } else {
      diag(sum(schema$assign == term))
    }
    left <- matrix(0, length(schema$assign), ncol(own))
    rows <- lapply(c(term, others[is_used]), \(x) which(schema$assign == x))
    left[unlist(rows), ] <- do.call(rbind, c(list(own), blocks))
    left
  }
  lapply(seq_along(members), build_hypothesis)
}

# The contribution of the term `source` to the effects of the term `target`, or
# NULL if it has none. Both are variable indices, as in a schema's `terms`. The
# effects are differences between the levels of the factors that `target` codes
# by contrasts, averaged over the levels of the factors that it lacks.
map_term <- function(source, target, schema) {
  if (!all(target[target > 0L] %in% abs(source))) {
    return(NULL)
  }
  result <- matrix(1)
  for (index in sort(union(abs(source), abs(target)))) {
    variable <- schema$variables[[index]]
    count <- length(variable$levels)
    # The value of each of the source's columns (rows) at each level (columns).
    values <- if (count == 0L) {
      diag(variable$width)
    } else if (index %in% source) {
      t(variable$matrix %||% diag(count)[, -1L, drop = FALSE])
    } else if (-index %in% source) {
      diag(count)
    } else {
      matrix(1, 1L, count)
    }
    if (!index %in% abs(target)) {
      # A sum that is 0 up to rounding would make an estimable test aliased.
      means <- rowMeans(values)
      values <- as.matrix(means * (abs(means) > 1e-14 * rowMeans(abs(values))))
    } else if (count > 0L && index %in% target) {
      values <- values[, -1L, drop = FALSE] - values[, 1L]
    }
    result <- kronecker(values, result)
  }
  result
}
