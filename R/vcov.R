# A kind of covariance has its `usage`, as an error names it, and functions:
#
# * `read(vcov, backend)` gives its choice, a list, or NULL if `vcov` requests
#   another kind.
# * `estimate(fit, choice)` adds the `covariance` of the effects Z'y. It may add
#   the tests' `df`, and `non_estimable` directions with their `na_reason`.
# * `format_label(choice)` and `describe(choice)` give its name and its notes.
#   A choice stores no text, so a saved fit prints in the reader's language.
#
# A fit without rows has only the kinds whose `meat` R/vcov-backend.R computes.
list_covariance_kinds <- function() {
  list(
    hc = define_hc_covariance(),
    cluster = define_cluster_covariance(),
    hac = define_hac_covariance()
  )
}

# NULL for the classical covariance.
parse_covariance <- function(vcov, backend) {
  if (is.null(vcov) || identical(vcov, "classical")) {
    return(NULL)
  }
  if (identical(backend$kind, "summary")) {
    fail_summary_argument("vcov")
  }
  kinds <- list_covariance_kinds()
  for (kind in names(kinds)) {
    choice <- kinds[[kind]]$read(vcov, backend)
    if (!is.null(choice)) {
      return(c(choice, kind = kind))
    }
  }
  usages <- unlist(lapply(unname(kinds), `[[`, "usage"))
  fail_argument(
    vcov,
    "vcov",
    join_list(c("\"classical\"", usages), "or", limit = 20L),
    gettext("For clusters, write `vcov = ~ id`.")
  )
}

apply_covariance <- function(fit, choice) {
  fit <- unclass(fit)
  if (identical(choice$type, "CR2")) {
    choice$directions <- cpp_get_test_directions(get_solution(fit))
  }
  set_covariance(fit, estimate_covariance(get_score_fit(fit), choice))
}

estimate_covariance <- function(fit, choice) {
  choice[c("na_reason", "coefficient_df", "overall_df")] <- NULL
  list_covariance_kinds()[[choice$kind]]$estimate(fit, choice)
}

# `choice` is the result of estimate_covariance().
set_covariance <- function(fit, choice) {
  report <- build_robust_report(fit, choice)
  choice$covariance <- choice$non_estimable <- choice$meat <- NULL
  is_missing <- is.na(report$std_errors) & !is.na(report$coefficients)
  if (any(is_missing) && fit$df.residual > 0) {
    choice$na_reason <- choice$na_reason %||% list(cause = "variance")
  }
  fit$covariance <- choice
  new_fit(fit, list(report = report))
}

build_robust_report <- function(fit, choice) {
  solution <- get_robust_solution(
    fit,
    choice$covariance * if (fit$df.residual > 0) 1 else NA,
    choice$non_estimable
  )
  cpp_build_report(solution, get_workers())
}

# The name of a fit's covariance; NULL for the classical one.
format_covariance_label <- function(fit) {
  choice <- .subset2(fit, "covariance")
  if (!is.null(choice)) {
    list_covariance_kinds()[[choice$kind]]$format_label(choice)
  }
}

# The sentences on a fit's covariance; NULL for the classical one. `df1` has the
# restriction count of each F test that they accompany. A test that has its own
# null distribution sets the `note` in its copy of the choice.
describe_covariance <- function(
  fit,
  what = gettext("Standard errors and tests"),
  df1 = 1
) {
  choice <- .subset2(fit, "covariance")
  if (!is.null(choice)) {
    paste(
      c(
        gettextf("%s: %s.", what, format_covariance_label(fit)),
        choice$note %||%
          list_covariance_kinds()[[choice$kind]]$describe(choice),
        describe_f_distribution(fit, df1),
        describe_na_reason(choice$na_reason)
      ),
      collapse = " "
    )
  }
}

# Names the covariance above a matrix's columns, where printing shows it.
name_covariance <- function(x, fit) {
  label <- format_covariance_label(fit)
  if (!is.null(label)) {
    names(dimnames(x)) <- c("", label)
  }
  x
}
