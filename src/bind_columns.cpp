// Entry points that scan R's columns.
#include <cstring>
#include <unordered_map>

#include "bind_convert.h"
#include "core/numeric/bases.h"

namespace {

// A vector or matrix of numbers.
struct Array {
  explicit Array(SEXP x) : view(as_column_view(x)), rows(Rf_nrows(x)), length(Rf_xlength(x)) {}

  // Calls visit(row, value) for every cell; a missing integer is NaN.
  template <class Visit>
  void for_each_value(Visit visit) const {
    for (std::size_t start = 0; start < length; start += rows) {
      if (view.real != nullptr) {
        for (std::size_t i = 0; i < rows; ++i) visit(i, view.real[start + i]);
        continue;
      }
      for (std::size_t i = 0; i < rows; ++i) {
        const int value = view.integer[start + i];
        visit(i, value == kMissingInteger ? kMissing : value);
      }
    }
  }

  ColumnView view;
  std::size_t rows;
  std::size_t length;
};

// Runs work(index, array) for each array, on several threads if the total length is large.
template <class Work>
void for_each_array(const Rcpp::List& columns, SEXP workers, Work work) {
  const std::vector<Array> arrays(columns.begin(), columns.end());
  Workers pool = as_workers(workers);
  if (arrays.empty() || arrays[0].length * arrays.size() < 200'000) pool.threads = 1;
  pool.run(arrays.size(), [&](std::size_t, std::size_t a) { work(a, arrays[a]); });
}

// The distinct strings, and in `codes` each row's index into them, or -1 for NA.
Rcpp::CharacterVector encode_strings(SEXP text, int* codes) {
  const SEXP* strings = STRING_PTR_RO(text);
  const R_xlen_t length = Rf_xlength(text);
  std::unordered_map<SEXP, int> codes_by_string{{NA_STRING, -1}};
  std::vector<std::pair<SEXP, int>> cache(length > 9999 ? 16'384 : 64);
  for (R_xlen_t i = 0; i < length; ++i) {
    auto& slot = cache[(reinterpret_cast<std::uintptr_t>(strings[i]) >> 3U) & (cache.size() - 1)];
    if (slot.first != strings[i]) {
      slot = *codes_by_string.try_emplace(strings[i], static_cast<int>(codes_by_string.size()) - 1)
                  .first;
    }
    codes[i] = slot.second;
  }
  Rcpp::CharacterVector distinct(codes_by_string.size() - 1);
  for (const auto& [string, code] : codes_by_string) {
    if (code >= 0) distinct[code] = string;
  }
  return distinct;
}

}  // namespace

// For each column, the rows with a missing or infinite value. The attribute "infinite" says which
// columns have the latter.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_non_finite_rows(const Rcpp::List& columns, SEXP workers) {
  std::vector<Indices> non_finite_rows(columns.size());
  Rcpp::LogicalVector infinite(columns.size());
  int* has_infinite = infinite.begin();
  for_each_array(columns, workers, [&](std::size_t a, const Array& array) {
    Indices& rows = non_finite_rows[a];
    const auto add_row = [&](std::size_t index) {
      rows.push_back(index < array.rows ? index : index % array.rows);
    };
    if (const double* values = array.view.real; values != nullptr) {
      for (std::size_t begin = 0; begin < array.length; begin += 8) {
        const double* x = values + begin;
        const std::size_t count = std::min<std::size_t>(8, array.length - begin);
        __builtin_prefetch(x + kTileRows);
        // A finite sum has only finite terms.
        if (count == 8 &&
            std::isfinite(((x[0] + x[1]) + (x[2] + x[3])) + ((x[4] + x[5]) + (x[6] + x[7])))) {
          continue;
        }
        for (std::size_t i = 0; i < count; ++i) {
          if (!std::isfinite(x[i])) add_row(begin + i);
          if (std::isinf(x[i])) has_infinite[a] = TRUE;
        }
      }
    } else {
      for (std::size_t i = 0; i < array.length; ++i) {
        if (array.view.integer[i] == kMissingInteger) add_row(i);
      }
    }
    if (array.length == array.rows) return;
    std::sort(rows.begin(), rows.end());
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  });
  Rcpp::List result(columns.size());
  std::transform(non_finite_rows.begin(), non_finite_rows.end(), result.begin(), from_indices);
  result.attr("infinite") = infinite;
  return result;
}

// Splits `rows` (NULL for all `count` of them) into those `kept` and those `dropped`, with the
// `indices` of the latter in `rows`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_drop_rows(SEXP rows, int count, const Rcpp::IntegerVector& dropped) {
  std::vector<char> is_dropped(count + 1);
  for (const int row : dropped) is_dropped.at(row) = 1;
  const int* selection = as_column_view(rows).integer;
  const int length = selection != nullptr ? Rf_length(rows) : count;
  const auto row = [selection](int i) { return selection != nullptr ? selection[i] : i + 1; };
  int dropped_count = 0;
  for (int i = 0; i < length; ++i) dropped_count += is_dropped[row(i)];
  Rcpp::IntegerVector kept(Rcpp::no_init(length - dropped_count));
  Rcpp::IntegerVector dropped_rows(dropped_count);
  Rcpp::IntegerVector indices(dropped_count);
  int* next_kept = kept.begin();
  int* next_dropped = dropped_rows.begin();
  int* next_index = indices.begin();
  for (int i = 0; i < length; ++i) {
    if (is_dropped[row(i)] == 0) {
      *next_kept++ = row(i);
    } else {
      *next_dropped++ = row(i);
      *next_index++ = i + 1;
    }
  }
  return Rcpp::List::create(_["kept"] = kept, _["dropped"] = dropped_rows, _["indices"] = indices);
}

// A column each of: the minimum and maximum, and the numbers of zeros and of missing values.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_compute_ranges(const Rcpp::List& columns, SEXP workers) {
  Rcpp::NumericMatrix result(4, static_cast<int>(columns.size()));
  double* out = result.begin();
  for_each_array(columns, workers, [&](std::size_t a, const Array& array) {
    double min_value = HUGE_VAL;
    double max_value = -HUGE_VAL;
    std::size_t zeros = 0;
    std::size_t missing = 0;
    array.for_each_value([&](std::size_t, double value) {
      min_value = std::min(min_value, value);
      max_value = std::max(max_value, value);
      if (std::abs(value) > 0) return;
      ++(value == 0 ? zeros : missing);
    });
    const double summary[] = {min_value, max_value, static_cast<double>(zeros),
                              static_cast<double>(missing)};
    std::copy_n(summary, 4, out + 4 * a);
  });
  return result;
}

// How often each of `count` codes occurs in some rows, or in all if `rows` is NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_count_codes(SEXP codes, int count, SEXP rows) {
  const int* code = as_column_view(codes).integer;
  const int* row = as_column_view(rows).integer;
  const std::uint32_t first = TYPEOF(codes) == LGLSXP ? 0 : 1;
  const R_xlen_t length = Rf_xlength(Rf_isNull(rows) ? codes : rows);
  Rcpp::IntegerVector result(count);
  int* counts = result.begin();
  for (R_xlen_t i = 0; i < length; ++i) {
    const std::uint32_t level =
        static_cast<std::uint32_t>(code[row != nullptr ? row[i] - 1 : i]) - first;
    if (level < static_cast<std::uint32_t>(count)) ++counts[level];
  }
  return result;
}

// Text is stored as a factor, with the attribute "text" so that R can restore the strings.
// [[Rcpp::export(name = "text_factor", rng = false)]]
Rcpp::IntegerVector cpp_text_factor(SEXP text) {
  Rcpp::IntegerVector codes(Rcpp::no_init(Rf_xlength(text)));
  const Rcpp::CharacterVector distinct = encode_strings(text, codes.begin());
  // R keeps one copy of a string per encoding, so some may be equal.
  const Rcpp::IntegerVector first = Rf_match(distinct, distinct, 0);
  std::vector<int> order(distinct.size());
  R_orderVector1(order.data(), static_cast<int>(order.size()), distinct, TRUE, FALSE);
  std::vector<int> level(order.size());
  Rcpp::CharacterVector levels(distinct.size());
  int count = 0;
  for (const int k : order) {
    if (first[k] == k + 1) levels[count++] = distinct[k];
    level[k] = first[k] == k + 1 ? count : level[first[k] - 1];
  }
  for (int& code : codes) code = code < 0 ? NA_INTEGER : level[code];
  codes.attr("levels") = Rf_lengthgets(levels, count);
  codes.attr("class") = "factor";
  codes.attr("text") = true;
  return codes;
}

// bit64 stores 64-bit integers in the bits of doubles, with the minimum as NA.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_from_integer64(const Rcpp::NumericVector& bits) {
  Rcpp::NumericVector result(bits.size());
  std::transform(bits.begin(), bits.end(), result.begin(), [](const double& stored) {
    std::int64_t value = 0;
    std::memcpy(&value, &stored, sizeof value);
    return value == std::numeric_limits<std::int64_t>::min() ? NA_REAL : static_cast<double>(value);
  });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_compute_orthogonal_polynomials(SEXP x, int degree) {
  const std::size_t rows = Rf_xlength(x);
  Rcpp::NumericVector basis(Rcpp::no_init(Rf_xlength(x) * degree));
  Recurrence recurrence =
      compute_orthogonal_polynomials(as_column_view(x).real, rows, degree, basis.begin());
  recurrence.squares.insert(recurrence.squares.begin(), 1);
  basis.attr("dim") = Rcpp::Dimension(rows, degree);
  basis.attr("coefs") =
      Rcpp::List::create(_["alpha"] = recurrence.centres, _["norm2"] = recurrence.squares);
  return basis;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_quantile_breaks(SEXP x, int inner) {
  return compute_quantile_breaks(as_column_view(x).real, Rf_xlength(x), inner);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_compute_cubic_splines(SEXP x, SEXP breaks, bool natural, SEXP workers) {
  const int columns = Rf_length(breaks) + (natural ? -1 : 1);
  Rcpp::NumericVector basis(Rcpp::no_init(Rf_xlength(x) * columns));
  compute_cubic_splines(as_doubles(breaks), natural, as_column_view(x).real, Rf_xlength(x),
                        basis.begin(), as_workers(workers));
  basis.attr("dim") = Rcpp::Dimension(Rf_xlength(x), columns);
  return basis;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_fingerprints(SEXP columns, SEXP workers) {
  return as_fingerprints(columns).finish(as_workers(workers));
}

// A copy that shares no memory with the original.
// [[Rcpp::export(rng = false)]]
SEXP cpp_copy(SEXP x) { return Rf_duplicate(x); }

// R saves neither side of a weak reference. Loading rlang for one would add 0.1 s to a first fit.
// [[Rcpp::export(rng = false)]]
SEXP cpp_make_weak_reference(SEXP key, SEXP value) {
  return R_MakeWeakRef(key, value, R_NilValue, FALSE);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_get_weak_value(SEXP reference) { return R_WeakRefValue(reference); }

// [[Rcpp::export(name = "list_kernel_widths", rng = false)]]
std::vector<int> cpp_list_kernel_widths() { return list_kernel_widths(); }

// Returns the width that was in use.
// [[Rcpp::export(name = "use_kernel_width", rng = false)]]
int cpp_use_kernel_width(int width) {
  const int former = kernels().width;
  use_kernel_width(width);
  return former;
}
