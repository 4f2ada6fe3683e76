# P-values as text and as stars.

# A p-value has `digits` significant digits, or if `fixed` that many decimals.
# It gets more where rounding would move it across a conventional significance
# level, or onto or across 0.05 or one of `alpha`.
format_p <- function(p, digits = 3L, alpha = NULL, fixed = is_in_document()) {
  levels <- signif(c(0.05, alpha[alpha > 0]), 12L)
  lower_bound <- if (fixed) min(levels, 0.001) else 2.2e-16
  format_p_digits <- if (fixed) format_decimals else format_number
  result <- character(length(p))
  indices <- which(p >= lower_bound)
  counts <- count_p_digits(p[indices], digits, levels, fixed)
  for (count in unique(counts)) {
    selected <- indices[counts == count]
    result[selected] <- format_p_digits(p[selected], count)
  }
  result[which(p < lower_bound)] <- if (fixed) {
    paste("<", format(lower_bound, scientific = FALSE))
  } else {
    paste0("<", format_number(2e-16, 1L))
  }
  result
}

# For each of `p`, the fewest digits, from `digits` up, that obey the rule of
# format_p(). `levels` are those that a rounded value may not equal or cross.
count_p_digits <- function(p, digits, levels = 0.05, fixed = FALSE) {
  round_p <- if (fixed) round else signif
  counts <- rep(digits, length(p))
  pending <- which(!is.na(p))
  while (length(pending) > 0L && digits < 22L) {
    values <- p[pending]
    rounded <- round_p(values, digits)
    crosses <- FALSE
    for (level in c(0.001, 0.01, 0.1)) {
      crosses <- crosses | (rounded < level) != (values < level)
    }
    for (level in levels) {
      crosses <- crosses | sign(rounded - level) != sign(values - level)
    }
    digits <- digits + 1L
    pending <- pending[crosses]
    counts[pending] <- digits
  }
  counts
}

read_star_levels <- function(stars) {
  if (rlang::is_bool(stars)) {
    return(if (stars) c(0.05, 0.01, 0.001))
  }
  check_argument(
    is.numeric(stars) && all(stars > 0 & stars < 1),
    stars,
    "stars",
    gettext("TRUE, FALSE or significance levels such as `c(0.1, 0.05, 0.01)`")
  )
  sort(unique(stars), decreasing = TRUE)
}

# A star for each of the significance `levels` that is above the p-value.
format_stars <- function(p_values, levels) {
  strrep("*", rowSums(outer(p_values, levels, `<`), na.rm = TRUE))
}

describe_stars <- function(levels) {
  stars <- strrep("*", seq_along(levels))
  levels <- vapply(levels, format, "", scientific = FALSE)
  gettextf("Significance: %s.", join_items(paste(stars, "p <", levels)))
}
