# Values as integer codes from 1, in ascending order. A missing value has the
# code NA. Strings are in the C locale's order, except after encode_text().

# The `codes` of `x`, and a `level_count` that may include unused codes.
# Integers in a narrow range need no hash table.
encode_levels <- function(x) {
  is_numeric <- any(typeof(x) == c("double", "integer", "logical"))
  encoded <- if (is_numeric) cpp_encode_integer_range(x)
  if (!is.null(encoded)) {
    return(encoded)
  }
  x <- as.vector(unclass(x))
  levels <- sort(unique(x), method = if (is.character(x)) "radix" else "auto")
  list(codes = match(x, levels), level_count = max(length(levels), 1L))
}

# The `codes` of `x` without gaps, the `missing_count`, and the distinct
# `values` with their first `rows`. With `may_share`, the codes may be `x`
# itself, attributes included, which saves two passes over integers.
encode_values <- function(x, may_share = FALSE) {
  encoded <- if (may_share && typeof(x) == "integer") cpp_compact_codes(x)
  encoded <- encoded %||% cpp_compact_codes(encode_levels(x)$codes)
  x <- if (is.object(x)) x else as.vector(x)
  encoded$values <- take_rows(x, encoded$rows)
  encoded
}

# The combinations of a list of `columns`. `encode` gives a column's `codes`
# and `level_count`, as the functions above do.
encode_combinations <- function(columns, encode) {
  cross <- function(a, b) {
    encode((unclass(a$codes) - 1) * b$level_count + unclass(b$codes))
  }
  Reduce(cross, lapply(columns, encode))
}
