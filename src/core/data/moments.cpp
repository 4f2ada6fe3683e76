#include "core/data/moments.h"

#include <algorithm>

#include "core/data/accumulator.h"
#include "core/data/pass.h"

namespace leastsq {
namespace {

constexpr double kMaxMagnitude = 1e75;

// By column, the power of two that scales it to near 1, if it exceeds the kMaxMagnitude range.
std::vector<double> measure_scale(const Design& design, const Workers& workers) {
  using Sizes = std::vector<double>;
  Sizes scale(design.width + 1, 1.0);
  Sizes largest(scale.size());
  const auto visit = [&](Sizes& sizes, const Tile& tile) {
    for (std::size_t i = 0; i < tile.rows; ++i) {
      const double root = std::sqrt(tile.weight(i));
      const auto update_size = [&](std::size_t index, double value) {
        if (!std::isfinite(value * root)) throw NotFinite();
        sizes[index] = std::max(sizes[index], std::abs(value * root));
      };
      for (std::size_t j = 1; j < tile.dense.size(); ++j)
        update_size(tile.column_indices[j], tile.dense[j].hi[i]);
      for (std::size_t j = 0; j < tile.sparse.size(); ++j) {
        update_size(design.sparse[j].column_indices[tile.cells[j][i]], tile.sparse[j].hi[i]);
      }
    }
  };
  const auto merge = [&](const Sizes& sizes) {
    for (std::size_t j = 0; j < sizes.size(); ++j) largest[j] = std::max(largest[j], sizes[j]);
  };
  for_each_tile(
      design, scale, workers, choose_chunk_rows(design.rows, 16 * design.dense.size()),
      [&] { return Sizes(scale.size()); }, visit, merge);
  for (std::size_t j = 1; j < scale.size(); ++j) {
    if (largest[j] > kMaxMagnitude || (largest[j] > 0 && largest[j] < 1 / kMaxMagnitude)) {
      scale[j] = std::ldexp(1.0, std::clamp(-std::ilogb(largest[j]), -990, 990));
    }
  }
  return scale;
}

// By column, the smaller scale, which belongs to the larger values. Columns of zeros are ignored.
std::vector<double> choose_common_scale(const Moments& a, const Moments& b) {
  std::vector<double> scale = a.scale;
  for (std::size_t j = 0; j < scale.size(); ++j) {
    if (a.norm(j) == 0 || (b.norm(j) > 0 && b.scale[j] < scale[j])) scale[j] = b.scale[j];
  }
  return scale;
}

Moments rescale_moments(Moments moments, const std::vector<double>& scale) {
  const std::size_t order = scale.size();
  for (std::size_t j = 0; j < order; ++j) {
    if (scale[j] == moments.scale[j] || moments.norm(j) == 0) continue;
    const double ratio = scale[j] / moments.scale[j];
    moments.shift[j] *= ratio;
    for (std::size_t i = 0; i < order; ++i) moments.sums.set(i, j, moments.sums(i, j) * ratio);
    for (std::size_t i = 0; i < order; ++i) moments.sums.set(j, i, moments.sums(j, i) * ratio);
  }
  moments.scale = scale;
  return moments;
}

}  // namespace

Moments Moments::select(const Indices& columns) const {
  Moments result{submatrix(sums, columns, columns), {}, {}, precise, cases};
  result.rounding = submatrix(rounding, columns, make_index_range(0, rounding.columns));
  result.absorbed_df = absorbed_df;
  for (const std::size_t j : columns) {
    result.scale.push_back(scale[j]);
    result.shift.push_back(shift[j]);
  }
  return result;
}

Moments accumulate_moments(const Design& design, const std::vector<double>& scale, bool precise,
                           const Workers& workers) {
  Tile sample(design, scale);
  const std::vector<double> shift = estimate_shift(design, sample);
  const std::size_t length = count_packed_sums(design);
  DoubleDoubleMatrix total(length);
  const auto visit = [&](Accumulator& part, Tile& tile) { part.add(tile, precise, shift); };
  const auto merge = [&](Accumulator& part) {
    add_and_reset(total, part.sums);
    if (!is_finite(total)) throw NotFinite();
  };
  for_each_tile(
      design, scale, workers,
      choose_chunk_rows(design.rows, estimate_row_cost(design, precise), 8 * length),
      [&] { return Accumulator(design); }, visit, merge);
  Moments moments{DoubleDoubleMatrix(scale.size(), scale.size()), scale, shift, precise,
                  design.cases};
  moments.absorbed_df = design.effects.df;
  unpack_sums(design, sample.column_indices, total, moments);
  return moments;
}

Moments accumulate_moments(const Design& design, bool precise, const Workers& workers) {
  Moments moments;
  try {
    moments =
        accumulate_moments(design, std::vector<double>(design.width + 1, 1.0), precise, workers);
    bool in_range = true;
    for (std::size_t j = 1; j <= design.width; ++j) {
      in_range = in_range && moments.norm(j) < kMaxMagnitude && moments.norm(j) > 1 / kMaxMagnitude;
    }
    if (in_range) return moments;
  } catch (const NotFinite&) {
    moments.scale.clear();  // measure_scale() throws again unless only a square overflowed.
  }
  const std::vector<double> scale = measure_scale(design, workers);
  return scale == moments.scale ? moments : accumulate_moments(design, scale, precise, workers);
}

Moments merge_moments(const Moments& a, const Moments& b) {
  const std::vector<double> scale = choose_common_scale(a, b);
  Moments total = rescale_moments(a, scale);
  const Moments part = rescale_moments(b, scale);
  add_to(total.sums, part.sums);
  total.cases += part.cases;
  const double weight_fraction = (part.sums(0, 0) / total.sums(0, 0)).hi;
  for (std::size_t j = 0; j < scale.size(); ++j) {
    total.shift[j] += weight_fraction * (part.shift[j] - total.shift[j]);
  }
  return total;
}

double compute_discrepancy(const Moments& a, const Moments& b) {
  const std::vector<double> scale = choose_common_scale(a, b);
  const DoubleDoubleMatrix sums = rescale_moments(a, scale).sums;
  DoubleDoubleMatrix differences = rescale_moments(b, scale).sums;
  add_to(differences, sums, -1);
  std::vector<DoubleDouble> mean(scale.size());
  for (std::size_t j = 1; j < mean.size(); ++j) mean[j] = sums(0, j) / sums(0, 0);
  const auto centred = [&](const DoubleDoubleMatrix& x, std::size_t i, std::size_t j) {
    return std::abs((x(i, j) - x(0, j) * mean[i] - (x(0, i) - x(0, 0) * mean[i]) * mean[j]).hi);
  };
  // The second part keeps the rounding of a constant column from counting.
  const auto spread = [&](std::size_t j) {
    return std::sqrt(centred(sums, j, j) + 1e-14 * sums(j, j).hi);
  };
  double largest = 0;
  for (std::size_t j = 0; j < mean.size(); ++j) {
    for (std::size_t i = 0; i <= j; ++i) {
      const double difference = centred(differences, i, j);
      if (difference > 0) largest = std::max(largest, difference / (spread(i) * spread(j)));
    }
  }
  return largest;
}

}  // namespace leastsq
