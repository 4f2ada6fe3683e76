// Entry points that encode values as integer codes, for R/utils-codes.R.
#include <algorithm>
#include <climits>

#include "bind_convert.h"

namespace {

template <class Value>
SEXP encode_integer_range(const Value* values, R_xlen_t length, Value missing) {
  Value min = std::numeric_limits<Value>::max();
  Value max = std::numeric_limits<Value>::lowest();
  for (R_xlen_t i = 0; i < length; ++i) {
    min = values[i] < min && values[i] != missing ? values[i] : min;
    max = values[i] > max ? values[i] : max;
  }
  const double count = static_cast<double>(max) - min + 1;
  if (!(count >= 1 && count <= std::min(4.0 * static_cast<double>(length), 1e9))) return R_NilValue;
  Rcpp::IntegerVector codes(Rcpp::no_init(length));
  int* out = codes.begin();
  for (R_xlen_t i = 0; i < length; ++i) {
    if (!(values[i] >= min)) {
      out[i] = kMissingInteger;
      continue;
    }
    const auto offset = static_cast<int>(values[i] - min);
    if (min + offset != values[i]) return R_NilValue;
    out[i] = offset + 1;
  }
  return Rcpp::List::create(_["codes"] = codes, _["level_count"] = static_cast<int>(count));
}

}  // namespace

// `codes` from 1 to `level_count`, if the values differ from their minimum by integers below four
// times their number. Otherwise NULL.
// [[Rcpp::export(rng = false)]]
SEXP cpp_encode_integer_range(SEXP values) {
  const ColumnView view = as_column_view(values);
  return view.real != nullptr
             ? encode_integer_range(view.real, Rf_xlength(values), kMissing)
             : encode_integer_range(view.integer, Rf_xlength(values), kMissingInteger);
}

// Numbers the distinct values of the integer vector `x` in ascending order. Gives the `codes`, the
// `level_count`, the first row of each value as `rows`, and the `missing_count`. NULL unless the
// range of the values is of the order of their count.
// [[Rcpp::export(rng = false)]]
SEXP cpp_compact_codes(SEXP x) {
  const std::size_t length = Rf_xlength(x);
  const int* values = as_column_view(x).integer;
  // NA is the smallest integer, so one less than it wraps around to the largest.
  int below_min = INT_MAX - 1;
  int max_value = kMissingInteger;
  for (std::size_t i = 0; i < length; ++i) {
    below_min = std::min(below_min, static_cast<int>(static_cast<unsigned>(values[i]) - 1U));
    max_value = std::max(max_value, values[i]);
  }
  const double range = std::max(0.0, static_cast<double>(max_value) - below_min);
  if (range > 4 * static_cast<double>(length) + 10'000) return R_NilValue;
  // Slot 0 is for NA.
  const auto get_slot = [=](int value) { return value == kMissingInteger ? 0 : value - below_min; };
  std::vector<int> slots(static_cast<std::size_t>(range) + 1);
  for (std::size_t i = length; i-- > 0;) slots[get_slot(values[i])] = static_cast<int>(i) + 1;
  const auto missing_count =
      slots[0] == 0 ? 0 : std::count(values, values + length, kMissingInteger);
  slots[0] = NA_INTEGER;
  std::vector<int> rows;
  for (std::size_t slot = 1; slot < slots.size(); ++slot) {
    if (slots[slot] == 0) continue;
    rows.push_back(slots[slot]);
    slots[slot] = static_cast<int>(rows.size());
  }
  // Values that are their own codes are not copied, and keep their attributes.
  Rcpp::RObject codes = x;
  if (below_min != 0 || rows.size() + 1 != slots.size()) {
    codes = Rf_allocVector(INTSXP, static_cast<R_xlen_t>(length));
    std::transform(values, values + length, INTEGER(codes),
                   [&](int value) { return slots[get_slot(value)]; });
  }
  return Rcpp::List::create(_["codes"] = codes, _["level_count"] = static_cast<int>(rows.size()),
                            _["rows"] = rows,
                            _["missing_count"] = static_cast<double>(missing_count));
}
