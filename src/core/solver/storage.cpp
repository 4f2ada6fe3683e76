#include "core/solver/storage.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/data/pass.h"

namespace leastsq {
namespace {

// Ordered so that a column in one format can also have values of the earlier formats.
enum StorageFormat : int {
  kExactValue,     // An integer below 2^24, or at most 18 bits, or at most 6 digits.
  kSingleValue,    // A single-precision value, also when written with 15 digits.
  kSevenDigits,    // A decimal, possibly of a single-precision value.
  kPrintedSingle,  // A single-precision value written with 8 or 9 digits.
  kEightDigits,
  kNineDigits,
  kDoubleValue,
};

constexpr double kSingleEpsilon = 0x1p-23;

double round_to_single(double x) { return static_cast<float>(x); }

// For x > 0.
bool is_near_integer(double x) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): x is positive, and a tie fails either way.
  return std::abs(x - static_cast<double>(static_cast<std::int64_t>(x + 0.5))) <= 1e-14 * x;
}

// The largest power of ten that is at most x, for x from 1e-30 to 1e30.
double find_decade(double x) {
  static const auto powers = [] {
    std::array<double, 62> result{};
    for (int k = 0; k < 62; ++k) result[k] = std::pow(10.0, k - 31);
    return result;
  }();
  return *(std::upper_bound(powers.begin(), powers.end(), x) - 1);
}

double classify_value(double value) {
  const double x = std::abs(value);
  if (std::isnan(x) || (x < 0x1p24 && x == static_cast<int>(x))) return kExactValue;
  if (!(x > 1e-30 && x < 1e30)) return kDoubleValue;
  if (round_to_single(65 * x) == 65 * x) return kExactValue;  // The factor adds 6 or 7 bits.
  const double single_error = std::abs(round_to_single(x) - x) / x;
  if (single_error <= 1e-14) return kSingleValue + kSingleEpsilon;
  const double mantissa = x / find_decade(x);
  const auto has_digits = [&](double factor) { return is_near_integer(mantissa * factor); };
  if (has_digits(1e5)) return kExactValue;
  if (has_digits(1e6)) return kSevenDigits + kSingleEpsilon + 5e-7 / mantissa;
  if (!has_digits(1e8)) return kDoubleValue;
  const bool has_eight = has_digits(1e7);
  const double half_unit = (has_eight ? 5e-8 : 5e-9) / mantissa;
  if (single_error <= 1.001 * half_unit) return kPrintedSingle + kSingleEpsilon;
  if (x == std::floor(x)) return kDoubleValue;
  return has_eight ? kEightDigits + 5e-8 : kNineDigits + 5e-9;
}

const void* get_address(ColumnView view) {
  if (view.real != nullptr) return view.real;
  return view.integer;
}

template <class Visit>
void for_each_power(const Design& design, Visit visit) {
  for (const std::vector<Column>* columns : {&design.dense, &design.sparse}) {
    for (const Column& column : *columns) {
      for (const Power& power : column.powers) visit(column, power);
    }
  }
}

// The standard deviation over the root mean square, or 0 if the sums cannot resolve it.
double compute_relative_spread(const InputSummary& input) {
  const double square = 1 - input.sum / input.count * input.sum / input.square_sum;
  return square > 0 ? std::sqrt(square) : 0;
}

struct Product {
  std::size_t column, left, right;
  bool is_rounded;  // Whether the product was rounded again when it was stored.
};

// The columns whose weighted sum equals that of a product of two columns, up to a factor of 10^k or
// 10^k / 2. A match to 14 digits, or to the column's own error in `rounding`, identifies a product.
std::vector<Product> find_products(const Moments& moments, const DoubleDoubleMatrix& rounding) {
  const auto get_sum = [&](std::size_t a, std::size_t b) {
    return moments.sums(a, b).hi / moments.scale[a] / moments.scale[b];
  };
  // The sum without its sign and power of ten. A small integer, such as a count, identifies
  // nothing.
  const auto get_key = [](double sum) {
    const double x = std::abs(sum);
    if (!(x > 1e-30 && x < 1e30)) return std::isnormal(x) ? x : 0;
    return x < 0x1p20 && is_near_integer(x) ? 0 : x / find_decade(x);
  };
  std::multimap<double, std::size_t> columns_by_key;
  std::vector<double> keys(moments.width()), errors(moments.width());
  for (std::size_t j = 1; j < moments.width(); ++j) {
    keys[j] = get_key(get_sum(0, j));
    if (keys[j] > 0) columns_by_key.emplace(keys[j], j);
    for (std::size_t path = 0; path < rounding.columns; ++path) errors[j] += rounding(j, path).hi;
  }
  std::vector<Product> products;
  const auto match_product = [&](std::size_t a, std::size_t b, double key) {
    const auto get_distance = [&](std::size_t j) { return std::abs(keys[j] / key - 1); };
    // A product that equals one of its factors, as with a column of ones, identifies nothing.
    if (key == 0 || std::min(get_distance(a), get_distance(b)) <= kNearTolerance) return;
    auto match = columns_by_key.lower_bound(key * (1 - kNearTolerance));
    while (match != columns_by_key.end() && match->first <= key * (1 + kNearTolerance)) {
      const std::size_t j = match->second;
      const bool is_match = get_distance(j) <= kAliasTolerance + errors[j];
      if (is_match) products.push_back({j, a, b, get_distance(j) > kAliasTolerance});
      match = is_match ? columns_by_key.erase(match) : std::next(match);
    }
  };
  for (std::size_t b = 1; b < moments.width(); ++b) {
    for (std::size_t a = 1; a <= b; ++a) {
      for (const double factor : {1.0, 0.5}) match_product(a, b, get_key(factor * get_sum(a, b)));
    }
  }
  return products;
}

// Column k of T is a relation whose residual has norm 1.
bool is_nearly_dependent(const Solution& solution, std::size_t k) {
  return is_near_relation(solution.moments.sums, solution.basis.whitener.column(k), 1);
}

}  // namespace

bool has_near_dependence(const Solution& solution) {
  for (std::size_t k = 0; k < solution.rank(); ++k) {
    if (is_nearly_dependent(solution, k)) return true;
  }
  const double gap = solution.moments.precise ? std::sqrt(compute_constant_residual(solution)) : 0;
  return gap > kAliasTolerance && gap <= kNearTolerance;
}

std::vector<ColumnView> list_inputs(const Design& design) {
  std::vector<ColumnView> inputs;
  for_each_power(design, [&](const Column&, const Power& power) {
    inputs.push_back(power.view);
    inputs.insert(inputs.end(), power.arguments.begin(), power.arguments.end());
  });
  return inputs;
}

void InputSummary::merge(const InputSummary& other) {
  code = std::max(code, other.code);
  count += other.count;
  sum += other.sum;
  square_sum += other.square_sum;
}

std::vector<InputSummary> summarize_inputs(const Design& design, const Workers& workers) {
  // A design with one column per distinct input.
  Design inputs;
  inputs.rows = design.rows;
  inputs.selection = design.selection;
  inputs.weights = design.weights;
  std::map<const void*, std::size_t> indices{{nullptr, 0}};
  const std::vector<ColumnView> views = list_inputs(design);
  for (const ColumnView view : views) {
    if (indices.emplace(get_address(view), inputs.width).second) {
      inputs.dense.push_back({{{view, 1}}, {}, {inputs.width++}});
    }
  }
  using Summaries = std::vector<InputSummary>;
  Summaries total(inputs.width);
  const auto visit = [&](Summaries& summaries, const Tile& tile) {
    for (std::size_t j = 1; j < summaries.size(); ++j) {
      InputSummary summary = summaries[j];
      for (std::size_t i = 0; i < tile.rows; ++i) {
        const double x = tile.dense[j].hi[i];
        if (!(tile.weight(i) > 0) || std::isnan(x)) continue;
        summary.merge({summary.code < kDoubleValue ? classify_value(x) : 0, 1, x, x * x});
      }
      summaries[j] = summary;
    }
  };
  const auto merge = [&](Summaries& summaries) {
    for (std::size_t j = 0; j < total.size(); ++j) total[j].merge(std::exchange(summaries[j], {}));
  };
  for_each_tile(
      inputs, std::vector<double>(inputs.width + 1, 1.0), workers,
      choose_chunk_rows(design.rows, 32 * inputs.width), [&] { return Summaries(inputs.width); },
      visit, merge);
  Summaries result;
  result.reserve(views.size());
  for (const ColumnView view : views) result.push_back(total[indices[get_address(view)]]);
  return result;
}

DoubleDoubleMatrix build_rounding(const Design& design,
                                  const std::vector<InputSummary>& summaries) {
  if (design.effects.errors != nullptr) {  // Each residualized column is its own input.
    DoubleDoubleMatrix rounding(design.width + 1, design.width - 1);
    for (std::size_t j = 0; j < rounding.columns; ++j) {
      rounding.set(0, j, static_cast<double>(j));
      rounding.set(j + 1, j, design.effects.errors[j]);
    }
    return rounding;
  }
  std::map<const void*, std::size_t> input_indices;
  std::map<std::pair<const void*, const void*>, std::size_t> path_indices;
  std::vector<double> errors;
  const std::size_t order = design.width + 1;
  auto summary = summaries.begin();
  for_each_power(design, [&](const Column& column, const Power& power) {
    const auto add_error = [&](ColumnView input, double error) {
      if (error == 0) return;
      const void* address = get_address(input);
      const std::pair path{address, get_address(power.view)};
      const std::size_t first =
          order * path_indices.emplace(path, path_indices.size()).first->second;
      errors.resize(order * path_indices.size());
      errors[first] = input_indices.emplace(address, input_indices.size()).first->second;
      for (const std::size_t j : column.column_indices) errors[first + j] += power.exponent * error;
    };
    const InputSummary& value = *summary++;
    bool is_stored = true;
    for (const ColumnView argument : power.arguments) {
      const InputSummary& input = *summary++;
      is_stored = is_stored && argument.empty();
      // The ratio of the spreads estimates the elasticity of a smooth function of one argument. A
      // jump or a second argument inflates that ratio, so then it is limited to 1.
      const double spread = compute_relative_spread(input);
      double elasticity = spread > 0 ? compute_relative_spread(value) / spread : 1;
      if (!power.is_smooth || power.arguments.size() > 1) elasticity = std::min(elasticity, 1.0);
      add_error(argument, elasticity * std::fmod(input.code, 1));
    }
    if (is_stored) add_error(power.view, std::fmod(value.code, 1));
  });
  return to_double_double(errors.data(), order, path_indices.size());
}

void set_rounding(Moments& moments, DoubleDoubleMatrix rounding) {
  if (rounding.columns == 0) return;
  const auto products = find_products(moments, rounding);
  for (std::size_t path = 0; path < rounding.columns; ++path) {
    double* errors = rounding.column(path).hi;
    const std::vector<double> own_errors(errors, errors + rounding.rows);
    // A factor may itself be a product that comes later in the list.
    for (int sweep = 0; sweep < 4; ++sweep) {
      for (const auto& [j, a, b, is_rounded] : products) {
        errors[j] = errors[a] + errors[b] + (is_rounded ? own_errors[j] : 0);
      }
    }
  }
  moments.rounding = std::move(rounding);
}

bool has_rounded_relation(const Solution& solution) {
  for (std::size_t k = 0; k < solution.rank(); ++k) {
    if (is_nearly_dependent(solution, k) &&
        solution.moments.bound_rounding(solution.basis.whitener.column(k)) >= 1) {
      return true;
    }
  }
  return false;
}

}  // namespace leastsq
