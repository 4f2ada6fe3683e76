# The schema's second half, which depends on the fitted rows:
#
# * the `suffixes` of each variable's column names and, for a factor, its
#   `levels`, `width`, `contrast` (as lm() records it) and contrast
#   `matrix` (NULL for plain dummies);
# * `terms`: each term's variables, negative where all levels get a column;
# * the model columns' `names` and `assign`, and `intercept`;
# * `predvars` and `classes`, which model.frame() expects of the terms.
#
# `counts` has, by term column, how often each level of a factor occurs.
build_layout <- function(schema, terms, columns, counts, contrasts = NULL) {
  variables <- schema$variables
  is_factor <- pull_field(variables, "categorical")
  widths <- pull_field(variables, "width")
  plain <- !is_factor & widths == 1L
  for (i in seq_along(plain)[!plain]) {
    variables[[i]] <- set_variable_shape(variables[[i]], columns, counts)
    widths[i] <- variables[[i]]$width
  }
  is_factor[c(1L, schema$offsets)] <- FALSE
  # Absorbed effects include the intercept.
  absorbs <- !is.null(schema$absorbed)
  intercept <- attr(terms, "intercept") == 1L && !absorbs
  members <- find_term_members(terms, is_factor, intercept || absorbs)
  names <- attr(terms, "term.labels")
  if (!all(plain) || length(names) >= max_columns) {
    has_factor <- vapply(members, function(x) any(is_factor[abs(x)]), NA)
    check_width(compute_term_widths(members, widths), names, has_factor)
    for (i in which(is_factor)) {
      variable <- variables[[i]]
      requested <- contrasts[[variable$name]]
      column <- columns[[variable$column_indices]]
      variables[[i]] <- set_variable_contrast(variable, column, requested)
    }
    labels <- dimnames(attr(terms, "factors"))[[1L]]
    names <- lapply(members, name_term_columns, variables, labels)
  }
  schema$variables <- variables
  schema$intercept <- intercept
  schema$terms <- members
  schema$names <- c(if (intercept) "(Intercept)", names, recursive = TRUE)
  schema$assign <- c(if (intercept) 0L, rep(seq_along(names), lengths(names)))
  schema$classes <- `names<-`(
    pull_field(variables, "class"),
    get_variable_names(schema)
  )
  add_predvars(schema, attr(terms, "variables"))
}

add_predvars <- function(schema, written) {
  calls <- as.call(c(quote(list), lapply(schema$variables, build_predvar)))
  for (i in seq_along(calls)[length(schema$opaque) > 0L]) {
    if (any(all.vars(calls[[i]]) %in% schema$opaque)) calls[[i]] <- written[[i]]
  }
  schema$predvars <- calls
  schema
}

# The call that model.frame() evaluates for a variable. It needs the fit's
# decimal mark to give the fitted labels.
build_predvar <- function(variable) {
  call <- variable$call
  mark <- variable$decimal_mark %||% "."
  if (is.call(call) && (variable$categorical || mark != ".")) {
    call <- set_decimal_mark(call, mark)
  }
  call
}

set_variable_shape <- function(variable, columns, counts) {
  column <- columns[[variable$column_indices[1L]]]
  if (variable$categorical) {
    present <- counts[[variable$column_indices]] > 0L | is.logical(column)
    variable$levels <- get_levels(column)[present]
    variable$width <- length(variable$levels) - 1L
  } else {
    indices <- seq_len(variable$width)
    variable$suffixes <- as.character(
      dimnames(column)[2L][[1L]][indices] %||% indices
    )
  }
  variable
}

find_term_members <- function(terms, is_factor, intercept) {
  factors <- attr(terms, "factors")
  if (length(factors) == 0L) {
    return(list())
  }
  indices <- which(factors > 0L)
  count <- length(is_factor)
  variable <- (indices - 1L) %% count + 1L
  full <- factors[indices] == 2L & is_factor[variable]
  # Without an intercept, the first factor has a column for every level.
  if (!intercept) {
    full[which(is_factor[variable])[1L]] <- TRUE
  }
  variable[full] <- -variable[full]
  term <- (indices - 1L) %/% count + 1L
  attributes(term) <- list(levels = dimnames(factors)[[2L]], class = "factor")
  `names<-`(split.default(variable, term), NULL)
}

compute_term_widths <- function(members, widths) {
  vapply(members, function(x) prod(widths[abs(x)] + (x < 0L)), 1)
}

set_variable_contrast <- function(variable, column, requested) {
  levels <- variable$levels
  if (length(levels) < 2L) {
    fail(
      "one_level",
      gettextf(
        "%s has only one level, %s, in the rows that the fit can use.",
        mark_code(variable$name),
        quote_text(levels)
      ),
      gettext(
        "Remove it from the model, or check whether missing values or `subset` removed the other levels." # nolint: line_length_linter.
      )
    )
  }
  own <- attr(column, "contrasts")
  if (!is.null(own) && length(levels) < length(get_levels(column))) {
    own <- NULL
    if (is.null(requested)) {
      warn(
        "contrasts",
        gettextf(
          "%s has unused levels, so its own contrasts are not used.",
          mark_code(variable$name)
        ),
        gettext("Drop those levels before you set the contrasts.")
      )
    }
  }
  variable$contrast <- requested %||%
    own %||%
    getOption("contrasts")[[1L + is.ordered(column)]]
  if (identical(variable$contrast, "contr.treatment")) {
    variable$suffixes <- levels[-1L]
    return(variable)
  }
  template <- structure(seq_along(levels), levels = levels, class = "factor")
  withCallingHandlers(
    {
      supplied <- variable$contrast
      contrasts(template, ncol(supplied) %||% (length(levels) - 1L)) <- supplied
      variable$matrix <- as.matrix(contrasts(template))
    },
    error = function(error) {
      fail(
        "contrasts",
        gettextf(
          "The contrasts of %s are not valid for its %d levels: %s",
          mark_code(variable$name),
          length(levels),
          conditionMessage(error)
        )
      )
    }
  )
  variable$contrast <- attr(template, "contrasts")
  variable$width <- ncol(variable$matrix)
  variable$suffixes <- as.character(
    colnames(variable$matrix) %||% seq_len(variable$width)
  )
  variable
}

name_term_columns <- function(members, variables, labels) {
  names <- NULL
  for (member in members) {
    variable <- variables[[abs(member)]]
    suffixes <- if (member < 0L) variable$levels else variable$suffixes
    own <- sprintf("%s%s", labels[abs(member)], suffixes %||% "")
    names <- if (is.null(names)) {
      own
    } else {
      sprintf("%s:%s", names, rep(own, each = length(names)))
    }
  }
  names
}

# For the term columns at `indices` that are categorical, how often each label
# occurs in some `rows`, or in all.
count_levels <- function(columns, indices, rows = NULL) {
  counts <- vector("list", length(columns))
  for (index in indices[vapply(columns[indices], is_categorical, NA)]) {
    column <- columns[[index]]
    counts[[index]] <- cpp_count_codes(column, length(get_levels(column)), rows)
  }
  counts
}
