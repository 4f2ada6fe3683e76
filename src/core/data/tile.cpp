#include "core/data/tile.h"

#include <algorithm>
#include <array>

#include "core/numeric/pairs.h"

namespace leastsq {
namespace {

enum Scratch : std::size_t { kFactor, kSum, kGathered, kSupplied };

const double* get_constant_column(bool one) {
  static const std::vector<double> ones(kTileRows, 1.0);
  static const std::array<double, kTileRows> zeros{};
  return one ? ones.data() : zeros.data();
}

// Calls visit(i, row) with the data's row for each row i of a tile.
template <class Visit>
void for_each_row(const int* selection, std::size_t begin, std::size_t rows, Visit visit) {
  if (selection == nullptr) {
    for (std::size_t i = 0; i < rows; ++i) visit(i, begin + i);
  } else {
    for (std::size_t i = 0; i < rows; ++i) visit(i, selection[begin + i] - 1);
  }
}

// Subtracts from each of `width` columns its `scale` times the sum of its entries in the rows'
// `levels`, which has kTileRows pointers per factor. Blocks of rows keep those entries in cache.
template <class Count>
void subtract_levels(const double* const* levels, Count factor_count, const Span* x,
                     const double* scale, Buffers& out, std::size_t width, std::size_t rows,
                     const Columns& ahead) {
  constexpr std::size_t kBlockRows = 32;
  const auto load = [](const double* values) { return Pairs<1>::load(values, 2).pairs[0]; };
  const auto gather = [=](std::size_t i, std::size_t j) {
    Pair sum = load(levels[i] + j);
    for (std::size_t f = 1; f < factor_count; ++f) sum += load(levels[i + f * kTileRows] + j);
    return sum;
  };
  for (std::size_t first = 0; first < rows; first += kBlockRows) {
    const std::size_t end = std::min(first + kBlockRows, rows);
    for (std::size_t j = 0; j < width; j += 2) {
      for (std::size_t k = j; k < std::min(j + 2, ahead.size()); ++k) {
        for (std::size_t i = first; i < end; i += 8) __builtin_prefetch(ahead[k] + i);
      }
      const double* left = x[j].hi;
      double* left_out = out[2 * j + 2];
      std::size_t i = first;
      if (j + 1 < width) {
        const double* right = x[j + 1].hi;
        double* right_out = out[2 * j + 4];
        const Pair scales = load(scale + j);
        for (; i + 2 <= end; i += 2) {
          const Pair a = gather(i, j) * scales;
          const Pair b = gather(i + 1, j) * scales;
          Pairs<1>{{load(left + i) - Pair{a[0], b[0]}}}.store(left_out + i, 2);
          Pairs<1>{{load(right + i) - Pair{a[1], b[1]}}}.store(right_out + i, 2);
        }
        if (i < end) right_out[i] = right[i] - gather(i, j)[1] * scale[j + 1];
      }
      for (; i < end; ++i) {
        double sum = levels[i][j];
        for (std::size_t f = 1; f < factor_count; ++f) sum += levels[i + f * kTileRows][j];
        left_out[i] = left[i] - sum * scale[j];
      }
    }
  }
}

}  // namespace

Columns Buffers::get_columns(std::size_t count) {
  Columns result(count);
  for (std::size_t j = 0; j < count; ++j) result[j] = (*this)[j];
  return result;
}

Tile::Tile(const Design& design, const std::vector<double>& scale)
    : dense(design.dense.size() + 1),
      sparse(design.sparse.size()),
      cells(sparse.size(), std::vector<std::uint32_t>(kTileRows)),
      design_(design),
      scale_(scale),
      scaled_(std::any_of(scale.begin(), scale.end(), [](double s) { return s != 1; })),
      values_(2 * (dense.size() + sparse.size())),
      shifted_values_(dense.size()),
      shifted_(shifted_values_.get_columns(dense.size())) {
  for (const Column& column : design.dense) column_indices.push_back(column.column_indices[0]);
  column_indices.push_back(design.width);
}

const double* Tile::read(ColumnView view, double* buffer) {
  if (view.integer != nullptr) {
    for_each_row(design_.selection, begin, rows, [=](std::size_t i, std::size_t row) {
      buffer[i] = view.integer[row] == kMissingInteger ? kMissing : view.integer[row];
    });
    return buffer;
  }
  const bool has_next = begin + 2 * kTileRows <= design_.rows;
  if (design_.selection == nullptr) {
    if (has_next) ahead.push_back(view.real + begin + kTileRows);
    return view.real + begin;
  }
  const int* row = design_.selection + begin;
  const int* next_row = has_next ? row + kTileRows : row;
  const std::size_t count = rows;
  const auto get = [=](std::size_t i) { return view.real[row[i] - 1]; };
  std::size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    __builtin_prefetch(view.real + next_row[i] - 1, 0, 2);
    Pairs<2>{{Pair{get(i), get(i + 1)}, Pair{get(i + 2), get(i + 3)}}}.store(buffer + i, 4);
  }
  for (; i < count; ++i) buffer[i] = get(i);
  return buffer;
}

const double* Tile::look_up(const Lookup& lookup, double* buffer, std::uint32_t* cell) const {
  const std::size_t unknown = lookup.value.size() - 1;
  const auto first = static_cast<std::uint32_t>(lookup.first_code);
  const int* codes = lookup.codes;
  const double* value = lookup.value.data();
  const std::uint32_t* step = lookup.cell.empty() ? nullptr : lookup.cell.data();
  for_each_row(design_.selection, begin, rows, [=](std::size_t i, std::size_t row) {
    const auto code =
        std::min<std::size_t>(static_cast<std::uint32_t>(codes[row]) - first, unknown);
    buffer[i] = value[code];
    if (step != nullptr && cell != nullptr) cell[i] += step[code];
  });
  return buffer;
}

Span Tile::evaluate(const Column& column, Target out, std::uint32_t* cell) {
  Span result;
  const auto include = [&](const double* factor) {
    if (result.hi == nullptr) {
      result.hi = factor;
    } else {
      kernels().multiply(out, result, {factor}, rows);
      result = out;
    }
  };
  // A single factor is read into `out`; the factors of a product are read into scratch buffers.
  const Target scratch = scratch_.get_double_double(kFactor);
  const bool is_single_factor = column.powers.size() + column.lookups.size() == 1 &&
                                (column.powers.empty() || column.powers[0].exponent == 1);
  const auto buffer = [&] {
    return is_single_factor ? out.hi : result.hi == nullptr ? scratch.hi : scratch.lo;
  };
  for (const Power& power : column.powers) {
    const double* factor = read(power.view, buffer());
    for (int k = 0; k < power.exponent; ++k) include(factor);
  }
  for (const Lookup& lookup : column.lookups) include(look_up(lookup, buffer(), cell));
  return result.hi == nullptr ? Span{get_constant_column(true)} : result;
}

Span Tile::read_response(Target out) {
  response = design_.response.empty()
                 ? get_constant_column(false)
                 : read(design_.response, scratch_.get_double_double(kSupplied).hi);
  if (design_.offsets.empty()) return {response};
  std::copy_n(response, rows, out.hi);
  std::fill_n(out.lo, rows, 0.0);
  for (const ColumnView& offset : design_.offsets) {
    kernels().add_scaled(out, -1, {read(offset, scratch_.get_double_double(kFactor).hi)}, rows);
  }
  return out;
}

Span Tile::rescale(Span x, Target out, const std::size_t* index, const std::uint32_t* cell) const {
  if (!scaled_) return x;
  for (std::size_t i = 0; i < rows; ++i) {
    const double scale = scale_[index[cell != nullptr ? cell[i] : 0]];
    out.set(i, {x[i].hi * scale, x[i].lo * scale});
  }
  return out;
}

void Tile::load(std::size_t first) {
  begin = first;
  ahead.clear();
  rows = std::min(kTileRows, design_.rows - first);
  if (!design_.weights.empty())
    weights = read(design_.weights, scratch_.get_double_double(kSupplied).lo);
  for (std::size_t j = 0; j < dense.size(); ++j) {
    const Target out = values_.get_double_double(j);
    const bool last = j + 1 == dense.size();
    dense[j] = rescale(last ? read_response(out) : evaluate(design_.dense[j], out, nullptr), out,
                       &column_indices[j], nullptr);
  }
  for (std::size_t j = 0; j < sparse.size(); ++j) {
    const Target out = values_.get_double_double(dense.size() + j);
    const Column& column = design_.sparse[j];
    std::uint32_t* cell = cells[j].data();
    std::fill_n(cell, rows, 0);
    sparse[j] = rescale(evaluate(column, out, cell), out, column.column_indices.data(), cell);
  }
  if (design_.effects.coefficients != nullptr) subtract_effects();
  if (design_.effects.leverage != nullptr) effect_leverage = design_.effects.leverage + begin;
}

// Sums the rows' columns of `table` over some factors, into a matrix of columns by rows.
void Tile::gather_effects(const double* table, std::size_t first_factor, std::size_t end_factor) {
  const std::size_t width = design_.width;
  gathered_effects_.assign(width * rows, 0.0);
  double* out = gathered_effects_.data();
  for (std::size_t f = first_factor; f < end_factor; ++f) {
    const double* levels = table + design_.effects.offsets[f] * width;
    const int* codes = design_.effects.codes[f];
    for_each_row(design_.selection, begin, rows, [=](std::size_t i, std::size_t row) {
      if (codes[row] > 0) {
        add_row(out + i * width, levels + (codes[row] - 1) * width, width);
      } else {
        std::fill_n(out + i * width, width, kMissing);
      }
    });
  }
}

void Tile::subtract_effects() {
  const Effects& effects = design_.effects;
  const std::size_t width = design_.width;
  if (effects.corrections == nullptr) {
    const std::size_t factor_count = effects.codes.size();
    gathered_effects_.resize(width, kMissing);  // The coefficients of a missing code.
    std::vector<const double*> levels(factor_count * kTileRows);
    for (std::size_t f = 0; f < factor_count; ++f) {
      const double* table = effects.coefficients + effects.offsets[f] * width;
      const double* missing = gathered_effects_.data();
      const double** out = &levels[f * kTileRows];
      const int* codes = effects.codes[f];
      for_each_row(design_.selection, begin, rows, [=](std::size_t i, std::size_t row) {
        out[i] = codes[row] > 0 ? table + (codes[row] - 1) * width : missing;
        prefetch_row(out[i], width);
      });
    }
    const auto subtract = [&](auto count) {
      subtract_levels(levels.data(), count, &dense[1], &scale_[1], values_, width, rows, ahead);
    };
    dispatch_count(factor_count, subtract);
    for (std::size_t j = 1; j <= width; ++j) {
      double* out = values_.get_double_double(j).hi;
      if (dense[j].lo != nullptr) add_row(out, dense[j].lo, rows);
      dense[j] = {out};
    }
    return;
  }
  double* term = scratch_.get_double_double(kGathered).hi;
  const auto subtract_gathered = [&] {
    for (std::size_t j = 1; j <= width; ++j) {
      for (std::size_t i = 0; i < rows; ++i) term[i] = gathered_effects_[j - 1 + i * width];
      kernels().add_scaled(values_.get_double_double(j), -scale_[j], {term}, rows);
    }
  };
  for (std::size_t j = 1; j <= width; ++j) {
    const Target out = values_.get_double_double(j);
    for (std::size_t i = 0; i < rows; ++i) out.set(i, dense[j][i]);
    dense[j] = out;
  }
  for (std::size_t f = 0; f < effects.codes.size(); ++f) {
    gather_effects(effects.coefficients, f, f + 1);
    subtract_gathered();
  }
  gather_effects(effects.corrections, 0, effects.codes.size());
  subtract_gathered();
  for (std::size_t j = 1; j <= width; ++j) {
    const Target out = values_.get_double_double(j);
    const double threshold = effects.thresholds[j - 1] * scale_[j];
    for (std::size_t i = 0; i < rows; ++i) {
      const DoubleDouble value = exact_sum(out.hi[i], out.lo[i]);
      out.set(i, std::abs(value.hi) <= threshold ? 0 : value);
    }
  }
}

void Tile::get_sparse_indices(std::size_t s, std::uint32_t* out) const {
  const std::size_t* index = design_.sparse[s].column_indices.data();
  for (std::size_t i = 0; i < rows; ++i) out[i] = static_cast<std::uint32_t>(index[cells[s][i]]);
}

const Columns& Tile::shift_columns(const std::vector<double>& shift) {
  for (std::size_t j = 0; j < dense.size(); ++j) {
    kernels().subtract(shifted_values_[j], dense[j], shift[column_indices[j]], rows);
  }
  return shifted_;
}

Span Tile::apply_weights(Span x, Target out) const {
  if (weights == nullptr) return x;
  kernels().multiply(out, x, {weights}, rows);
  return out;
}

Span Tile::combine(Span factors, double response_factor, double bound) {
  terms_.clear();
  factors_.clear();
  for (std::size_t j = 0; j < dense.size(); ++j) {
    const DoubleDouble factor =
        j + 1 == dense.size() ? response_factor : factors[column_indices[j]];
    // Beside the response a zero factor is kept, so that a missing value still propagates.
    if (factor.hi == 0 && response_factor == 0) continue;
    terms_.push_back(dense[j]);
    factors_.push_back(factor);
  }
  const Target sum = scratch_.get_double_double(kSum);
  kernels().combine(sum, terms_.data(), factors_.data(), terms_.size(), bound, rows);
  const Target gathered = scratch_.get_double_double(kGathered);
  for (std::size_t j = 0; j < sparse.size(); ++j) {
    const std::size_t* index = design_.sparse[j].column_indices.data();
    for (std::size_t i = 0; i < rows; ++i) gathered.set(i, factors[index[cells[j][i]]]);
    kernels().multiply(gathered, gathered, sparse[j], rows);
    kernels().add_scaled(sum, 1, gathered, rows);
  }
  return sum;
}

}  // namespace leastsq
