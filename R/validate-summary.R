# The arguments of as_summary_data(), as vectors and a symmetric matrix.

fail_summary <- function(...) fail("summary_data", ...)

# The `supplied` arguments, with the matrix last, all named and in one order.
read_statistics <- function(supplied) {
  check_statistic_set(names(supplied))
  name <- names(supplied)[length(supplied)]
  vectors <- supplied[-length(supplied)]
  vectors <- Map(read_statistic_vector, vectors, names(vectors))
  variables <- Find(Negate(is.null), lapply(vectors, names))
  x <- read_symmetric_matrix(supplied[[name]], name, variables)
  variables <- variables %||% rownames(x)
  is_named <- length(variables) > 1L && all(nzchar(variables, keepNA = TRUE))
  if (!isTRUE(is_named) || anyDuplicated(variables) > 0L) {
    fail_summary(
      gettext("There must be two or more variables, each with its own name."),
      gettext(
        "Name the rows of the matrix, or write `means = c(x = 3, y = 2)`."
      )
    )
  }
  align <- function(x, name) {
    x[match_variables(names(x), length(x), name, variables)]
  }
  vectors <- lapply(Map(align, vectors, names(vectors)), setNames, variables)
  indices <- match_variables(rownames(x), nrow(x), name, variables)
  x <- `dimnames<-`(x[indices, indices], list(variables, variables))
  c(vectors, setNames(list(complete_symmetric(x, name)), name))
}

check_statistic_set <- function(names) {
  # The sums give the means.
  key <- paste(sub("^(means|sums)$", "center", names), collapse = " ")
  is_valid <- identical(names, c("sums", "cross_products")) ||
    grepl("^(center )?covariances$|^correlations$", key) ||
    grepl("^(center sds|sds center|sds) correlations$", key)
  if (!is_valid) {
    fail_summary(
      gettextf(
        "This set of statistics is not valid: %s.",
        join_list(mark_code(c("n", names)))
      ),
      gettext(
        "Give `means`, `sds` and `correlations`; `means` and `covariances`; `sums` and `cross_products`; or `correlations` alone." # nolint: line_length_linter.
      ),
      if ("cross_products" %in% names) {
        gettext(
          "If the sums use deviations from the means, as Sxy does, divide them by n - 1 and give `covariances`." # nolint: line_length_linter.
        )
      }
    )
  }
}

read_statistic_vector <- function(x, name) {
  if (is.list(x)) {
    x <- unlist(x)
  }
  x <- drop(x)
  is_valid <- is.numeric(x) && length(dim(x)) < 2L && all(is.finite(x))
  check_argument(is_valid, x, name, gettext("a vector of finite numbers"))
  if (name == "sds" && any(x <= 0)) {
    fail_argument(min(x), name, gettext("positive numbers"))
  }
  setNames(as.double(x), names(x))
}

# The index of each of the `variables` among the `count` that the argument
# `name` has, whose `labels` may be NULL.
match_variables <- function(labels, count, name, variables) {
  if (
    count != length(variables) || !setequal(labels %||% variables, variables)
  ) {
    fail_summary(
      gettextf(
        "The variables are %s, but `%s` has %s.",
        join_list(mark_code(variables), limit = 12L),
        name,
        if (is.null(labels)) {
          name_count(count, \(k) ngettext(k, "%s variable", "%s variables"))
        } else {
          join_list(mark_code(labels), limit = 12L)
        }
      ),
      gettext("Give every argument the same variables, with the same names.")
    )
  }
  match(variables, labels %||% variables)
}

# A square matrix with any labels as its row names, and NA where `x` has no
# value. `variables` are the names that other arguments gave, or NULL.
read_symmetric_matrix <- function(x, name, variables) {
  if (is.data.frame(x)) {
    is_labelled <- length(x) > 0L &&
      (is.character(x[[1L]]) || is.factor(x[[1L]]))
    labels <- if (is_labelled) as.character(x[[1L]])
    x <- as.matrix(if (is_labelled) x[-1L] else x)
    rownames(x) <- labels %||% rownames(x)
  }
  values <- unlist(x)
  is_valid <- is.numeric(values) && !any(is.infinite(values))
  check_argument(is_valid, c(values), name, gettext("finite numbers or NA"))
  if (is.matrix(x)) {
    return(check_square(unclass(x), name))
  }
  if (!is.list(x) && !is.null(names(x)) && !is.null(variables)) {
    return(read_named_products(x, name, variables))
  }
  size <- if (is.list(x)) length(x) else (sqrt(8 * length(x) + 1) - 1) / 2
  # With more variables, a triangle by columns would be misread unnoticed.
  has_no_diagonal <- name == "correlations" &&
    !is.list(x) &&
    (length(x) == 1L || (length(x) == 3L && length(variables) == 3L))
  size <- size + has_no_diagonal
  is_triangle <- if (is.list(x)) {
    all(lengths(x) == seq_along(x))
  } else {
    size == trunc(size) && (is.null(variables) || size == length(variables))
  }
  if (!is_triangle) {
    fail_summary(
      gettextf("`%s` is not the lower triangle for these variables.", name),
      gettext(
        "Write it row by row with its diagonal, as in `list(1, c(0.3, 1), c(0.5, 0.4, 1))`." # nolint: line_length_linter.
      )
    )
  }
  result <- matrix(NA_real_, size, size)
  result[upper.tri(result, diag = !has_no_diagonal)] <- values
  `rownames<-`(result, if (is.list(x)) names(x))
}

check_square <- function(x, name) {
  if (nrow(x) != ncol(x)) {
    fail_summary(
      gettextf("`%s` must be square, not %d by %d.", name, nrow(x), ncol(x)),
      gettext("Give one row and one column per variable, with NA for a blank.")
    )
  }
  labels <- rownames(x) %||% colnames(x)
  if (anyDuplicated(labels) == 0L && !is.null(colnames(x))) {
    # read.csv() makes the column names syntactic.
    is_converted <- identical(colnames(x), make.names(labels))
    columns <- if (!is_converted) colnames(x)
    x <- x[, match_variables(columns, ncol(x), name, labels), drop = FALSE]
  }
  `rownames<-`(x, labels)
}

# A vector with names such as "x^2", "xy" and "x:y".
read_named_products <- function(x, name, variables) {
  size <- length(variables)
  result <- matrix(NA_real_, size, size)
  left <- variables[row(result)]
  right <- variables[col(result)]
  spellings <- cbind(
    vapply(c("", ":", "*"), \(sep) paste(left, right, sep = sep), left),
    ifelse(left == right, paste0(left, "^2"), NA)
  )
  for (i in seq_along(x)) {
    cells <- which(rowSums(spellings == names(x)[i], na.rm = TRUE) > 0)
    if (length(cells) != 1L || !is.na(result[cells])) {
      fail_summary(
        gettextf(
          "In `%s`, the name %s is repeated, or does not identify one pair of variables.", # nolint: line_length_linter.
          name,
          quote_text(names(x)[i])
        ),
        gettextf(
          "Name each value once, as in %s.",
          quote_text(paste(variables[1L], variables[size], sep = ":"))
        )
      )
    }
    result[cells] <- x[[i]]
  }
  result
}

# `x` with each missing value taken from across the diagonal.
complete_symmetric <- function(x, name) {
  # Fails at the first entry that `is_invalid`.
  check_entries <- function(is_invalid, template) {
    cell <- which(is_invalid)[1L]
    if (!is.na(cell)) {
      pair <- mark_code(rownames(x)[arrayInd(cell, dim(x))])
      values <- format_number(c(x[cell], t(x)[cell]), 10L)
      fail_summary(
        suppressWarnings(
          sprintf(template, name, pair[2L], pair[1L], values[1L], values[2L])
        ),
        gettext("Compare it with the source of the statistics.")
      )
    }
  }
  for (triangle in list(upper.tri(x), lower.tri(x))) {
    is_zero <- isTRUE(all(x[triangle] == 0))
    if (is_zero && !anyNA(t(x)[triangle])) x[triangle] <- NA
  }
  is_diagonal <- row(x) == col(x)
  if (name == "correlations") {
    x[is_diagonal & is.na(x)] <- 1
    check_entries(
      abs(x) > 1 + 1e-8 | (is_diagonal & x < 1 - 1e-8),
      gettext("In `%s`, the correlation of %s and %s cannot be %s.")
    )
  }
  x[is.na(x)] <- t(x)[is.na(x)]
  check_entries(is.na(x), gettext("`%s` has no value for %s and %s."))
  check_entries(
    abs(x - t(x)) > 1e-10 * tcrossprod(sqrt(abs(diag(x)))),
    gettext("`%s` is not symmetric: for %s and %s it has both %s and %s.")
  )
  (x + t(x)) / 2
}

# Fails unless some rows have the cross-products `gram`, of the constant and the
# `variables`. `name` is the argument that they came from.
check_semidefinite <- function(gram, name, variables) {
  if (!all(is.finite(gram))) {
    fail_summary(
      gettext(
        "The sums of squares are too large or too small for double precision."
      ),
      gettext("Rescale the columns. For example, divide them by one million.")
    )
  }
  norms <- sqrt(abs(diag(gram)))
  scaled <- gram / tcrossprod(replace(norms, norms == 0, 1))
  get_eigenvalues <- function(indices) {
    eigen(scaled[indices, indices], TRUE, only.values = TRUE)$values
  }
  tolerance <- 1e-14 * nrow(gram)
  is_impossible <- function(indices) min(get_eigenvalues(indices)) < -tolerance
  indices <- seq_len(nrow(gram))
  eigenvalues <- get_eigenvalues(indices)
  if (min(eigenvalues) < -tolerance) {
    # A set of variables from which none can be dropped.
    for (index in if (nrow(gram) <= 100L) rev(indices[-1L])) {
      others <- setdiff(indices, index)
      if (is_impossible(others)) indices <- others
    }
    fail_summary(
      gettextf(
        "`%s` is not positive semi-definite: no data has these values for %s.",
        name,
        join_list(mark_code(variables[indices[-1L] - 1L]), limit = 8L)
      ),
      gettext(
        "Check for a typing error. Rounding or pairwise deletion can also cause this." # nolint: line_length_linter.
      ),
      if (name == "cross_products") {
        gettext(
          "`cross_products` must be computed from raw values, not from deviations from the means." # nolint: line_length_linter.
        )
      }
    )
  }
  rank <- sum(eigenvalues > tolerance)
  if (rank > gram[1L]) {
    fail_summary(
      gettextf(
        "These statistics need %d or more cases, not %d.",
        rank,
        gram[1L]
      ),
      gettext("Check `n`, or give only the variables of the model.")
    )
  }
}
