# The registry's translations to SQL, for R/backend-sql-translate.R.

# %% and %/% of 64-bit integers. SQL's remainder has the sign of the dividend.
sql_integer_modulo <- "((A % B + B) % B)"

sql_integer_quotient <- paste0("((A - ", sql_integer_modulo, ") DIV B)")

cast_to_bigint <- function(template) {
  gsub("\\b([AB])\\b", "CAST(\\1 AS BIGINT)", template)
}

# Functions of numbers; A and B are the arguments. In all three engines NaN
# equals itself and exceeds Infinity. The forms of log1p() and expm1() are
# Kahan's, which keep the digits of a small argument.
sql_functions <- c(
  "+" = "(A + B)",
  "-" = "(A - B)",
  "*" = "(A * B)",
  "/" = "CASE WHEN B = 0 THEN A * {Inf} ELSE A / B END",
  "^" = paste(
    "CASE WHEN A = 1 OR B = 0 THEN {1} WHEN A < 0 AND B <> FLOOR(B) THEN {NaN}",
    "WHEN A = 0 AND B < 0 THEN {Inf} ELSE POWER(A, B) END"
  ),
  # From 2^52, A is an integer and A / B is too coarse. From 2^63, R's own
  # remainder is inexact.
  "%%" = paste(
    "CASE WHEN B = 0 OR ABS(A) > {9.2e18} THEN A * B * {NaN}",
    "WHEN ABS(A) < {0x1p52} THEN A - FLOOR(A / B) * B",
    "ELSE",
    cast_to_bigint(sql_integer_modulo),
    "+ {0} END"
  ),
  "%/%" = paste(
    "CASE WHEN B = 0 THEN A * {Inf} WHEN ABS(A) BETWEEN {0x1p52} AND {9.2e18}",
    "THEN",
    cast_to_bigint(sql_integer_quotient),
    "+ {0}",
    "WHEN ABS(A / B) < {0x1p52} THEN FLOOR(A / B) + {0} ELSE A / B END"
  ),
  abs = "ABS(A)",
  sign = "CASE WHEN A = {NaN} THEN {NaN} ELSE SIGN(A) + {0} END",
  floor = "CASE WHEN ABS(A) < {4e15} THEN FLOOR(A) + {0} ELSE A END",
  exp = paste(
    "CASE WHEN A > {709.782} THEN A * {Inf}",
    "WHEN A < {-745} THEN {0} ELSE EXP(A) END"
  ),
  sqrt = "CASE WHEN A < 0 THEN {NaN} ELSE SQRT(A) END",
  log = "CASE WHEN A < 0 THEN {NaN} WHEN A = 0 THEN {-Inf} ELSE LN(A) END",
  log10 = "CASE WHEN A < 0 THEN {NaN} WHEN A = 0 THEN {-Inf} ELSE LOG10(A) END",
  log2 = paste(
    "CASE WHEN A < 0 THEN {NaN} WHEN A = 0 THEN {-Inf}",
    "WHEN A = POWER({2}, ROUND(LN(A) / LN({2}))) THEN ROUND(LN(A) / LN({2}))",
    "ELSE LN(A) / LN({2}) END"
  ),
  log1p = paste(
    "CASE WHEN A < -1 THEN {NaN} WHEN A = -1 THEN {-Inf} WHEN 1 + A = 1 THEN A",
    "WHEN A > 1 THEN LN(1 + A) ELSE LN(1 + A) * A / ((1 + A) - 1) END"
  ),
  expm1 = paste(
    "CASE WHEN A > {709.782} THEN A * {Inf} WHEN A < -40 THEN {-1}",
    "WHEN ABS(A) > 1 THEN EXP(A) - 1 WHEN EXP(A) = 1 THEN A",
    "ELSE (EXP(A) - 1) * A / LN(EXP(A)) END"
  ),
  sin = "CASE WHEN ABS(A) < {Inf} THEN SIN(A) ELSE A * {NaN} END",
  cos = "CASE WHEN ABS(A) < {Inf} THEN COS(A) ELSE A * {NaN} END",
  tan = "CASE WHEN ABS(A) < {Inf} THEN TAN(A) ELSE A * {NaN} END"
)

# Functions that are written in terms of others.
sql_rewrites <- list(
  "(" = function(x) x,
  I = function(x) x,
  offset = function(object) object,
  centered = function(x, center) as.numeric(x) - as.numeric(center),
  scale = function(x, center, scale) {
    (as.numeric(x) - center) / (scale + isFALSE(scale))
  },
  drop = function(x) x,
  as.double = function(x) as.numeric(x),
  ceiling = function(x) 0 - floor(-x),
  log = function(x, base) log(x) / log(base)
)

# A trained `call` as one call for each of its `width` columns, if it is an
# orthogonal polynomial in one variable. Any other call is unchanged.
split_column_calls <- function(call, constants, width) {
  if (get_term_name(call, constants) == "poly") {
    arguments <- as.list(match.call(poly, call))
    coefs <- evaluate_term(arguments$coefs, NULL, constants)
    if (!is.null(coefs$alpha)) {
      return(lapply(seq_len(width), function(degree) {
        x <- call("as.numeric", arguments$x)
        polynomial <- build_polynomial_call(x, coefs, degree)
        call("/", polynomial, sqrt(coefs$norm2[degree + 2L]))
      }))
    }
  }
  list(call)
}
