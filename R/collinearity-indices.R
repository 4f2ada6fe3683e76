#' Multicollinearity: condition indices and variance proportions
#'
#' Belsley's diagnostics of multicollinearity. The model's columns, including
#' the intercept, are scaled to unit length but not centred. Each small
#' eigenvalue of their cross-product matrix shows an approximate linear
#' dependence. A condition index above 30 shows a strong dependence. It involves
#' the columns whose variance proportion in that row is above 0.5.
#'
#' An exact linear dependence (perfect multicollinearity) has the eigenvalue 0
#' and the index `Inf`. The model may have at most 2,000 columns.
#'
#' @param fit A fit from [regress()].
#' @return A data frame with the columns `eigenvalue` and `condition_index`,
#'   then for each coefficient the proportions of its variance, which sum to 1.
#' @concept multicollinearity
#' @concept collinearity diagnostics
#' @concept condition index
#' @concept condition number
#' @concept eigenvalue
#' @concept variance decomposition proportions
#' @examples
#' condition_indices(regress(Employed ~ GNP + Population + Year, longley))
#' @export
condition_indices <- function(fit) {
  fit <- check_fit(fit)
  require_capability(fit, direct_ols, "`condition_indices()`")
  names <- as.character(fit$schema$names)
  if (length(names) > 2000L) {
    fail(
      "too_many_columns",
      gettextf(
        "The model has %s columns, and the limit for condition indices is 2 000.", # nolint: line_length_linter.
        format_integer(length(names))
      ),
      gettext("Use `variance_inflation()`.")
    )
  }
  result <- cpp_decompose_variance(
    get_solution(fit),
    get_workers(gettext("Decomposing"))
  )
  values <- result$singular_values
  index <- replace(values[1L] / values, values == 0, Inf)[seq_along(values)]
  shares <- split(
    result$proportions,
    rep(seq_along(names), each = length(names))
  )
  columns <- list(eigenvalue = values^2, condition_index = index)
  columns <- c(columns, setNames(shares, names))
  new_table(columns, class = "leastsq_condition_indices")
}

#' @export
print.leastsq_condition_indices <- function(x, digits = NULL, ...) {
  if (ncol(x) != nrow(x) + 2L || nrow(x) == 0L) {
    return(NextMethod())
  }
  shares <- do.call(cbind, unclass(x)[-(1:2)])
  describe_dependence <- function(row) {
    # Dependences of similar or greater strength take part of the variance.
    is_similar <- x$condition_index >= x$condition_index[row] / 3
    is_involved <- colSums(shares[is_similar, , drop = FALSE]) > 0.5 &
      shares[row, ] > 0.1
    is_involved[which.max(shares[row, ])] <- TRUE
    template <- if (x$eigenvalue[row] == 0) {
      gettext("Index %s: an exact dependence that involves %s.")
    } else {
      gettext("Index %s: a strong dependence that involves %s.")
    }
    index <- format_number(x$condition_index[row], 3L)
    sprintf(template, index, join_list(names(x)[-(1:2)][is_involved]))
  }
  strong <- utils::head(rev(which(x$condition_index > 30)), 6L)
  notes <- unlist(lapply(strong, describe_dependence)) %||%
    gettext("No index is above 30: there is no strong dependence.")
  cells <- cbind(
    eigenvalue = format_number(x$eigenvalue, resolve_digits(digits)),
    condition_index = format_mixed(x$condition_index, 3L),
    replace(shares, TRUE, format_decimals(shares, 3L))
  )
  colnames(cells)[1:2] <- label_columns(
    colnames(cells)[1:2],
    c(
      eigenvalue = gettext("Eigenvalue"),
      condition_index = gettext("Condition index")
    )
  )
  rownames(cells) <- character(nrow(x))
  title <- gettext("Condition indices and variance proportions")
  writeLines(c(title, "", format_grid(cells), "", wrap_text(notes)))
  invisible(x)
}
