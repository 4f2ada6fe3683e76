#include "core/inference/householder.h"

#include "core/inference/estimates.h"
#include "core/solver/whitening.h"

namespace leastsq {
namespace {

// Reflecting orthonormal columns needs no inner products: it is Gaussian elimination with 1 added
// to the size of each pivot.
// So the first `rank` rows determine M in V = Z M, which this returns.
std::vector<double> eliminate(std::vector<double> top, std::size_t rank, Reflections& reflections,
                              const Workers& workers) {
  std::vector<double> transform(rank * rank);
  for (std::size_t j = 0; j < rank; ++j) transform[j + j * rank] = 1;
  for (std::size_t k = 0; k < rank; ++k) {
    workers.poll(static_cast<double>(k) / static_cast<double>(rank));
    double* vector = &top[k * rank];
    double* column = &transform[k * rank];
    const double sign = vector[k] < -1e-15 ? -1 : 1;  // A rounded 0 counts as positive.
    reflections.signs.push_back(-sign);
    reflections.leading.push_back(1 + sign * vector[k]);
    for (std::size_t j = k + 1; j < rank; ++j) {
      const double factor = sign * top[k + j * rank] / reflections.leading[k];
      for (std::size_t i = k + 1; i < rank; ++i) top[i + j * rank] -= factor * vector[i];
      for (std::size_t i = 0; i <= k; ++i) transform[i + j * rank] -= factor * column[i];
    }
    for (std::size_t i = 0; i <= k; ++i) column[i] *= sign;
  }
  return transform;
}

}  // namespace

std::vector<double> compute_triangular_factor(const Solution& solution) {
  const DoubleDoubleMatrix data = compress_data(solution);
  std::vector<double> result;
  for (std::size_t j = 0; j + 1 < data.columns; ++j) {
    const double scale = solution.moments.scale[j + solution.first()];
    for (std::size_t k = 0; k < solution.rank(); ++k) result.push_back(data(k, j).hi / scale);
  }
  return result;
}

Reflections compute_householder_qr(const Design& design, const Solution& solution, double* packed,
                                   const Workers& workers) {
  const std::size_t rank = solution.rank();
  Design head = design;
  head.rows = rank;
  std::vector<double> top(rank * rank);
  write_whitened(head, solution, top.data(), workers);
  Reflections reflections;
  const std::vector<double> transform = eliminate(std::move(top), rank, reflections, workers);
  Solution reflected = solution;
  reflected.basis.whitener =
      product(solution.basis.whitener, to_double_double(transform.data(), rank, rank));
  write_whitened(design, reflected, packed, workers);
  // LINPACK does not reflect a last row.
  if (rank == design.rows) reflections.signs.back() *= -1;

  for (const Indices* columns : {&solution.basis.kept, &solution.basis.aliased}) {
    for (const std::size_t j : *columns) reflections.pivot.push_back(j - solution.first());
  }
  reflections.leading.resize(reflections.pivot.size());
  const std::vector<double> factor = compute_triangular_factor(solution);
  for (std::size_t j = 0; j < reflections.pivot.size(); ++j) {
    double* column = packed + j * design.rows;
    if (j >= rank) std::fill_n(column, design.rows, 0.0);
    for (std::size_t k = 0; k < std::min(j + 1, rank); ++k) {
      column[k] = reflections.signs[k] * factor[k + reflections.pivot[j] * rank];
    }
  }
  return reflections;
}

void apply_reflections(const double* packed, std::size_t rows, const std::vector<double>& leading,
                       double* y, const Workers& workers) {
  for (std::size_t j = 0; j < leading.size() && j + 1 < rows; ++j) {
    workers.poll(static_cast<double>(j) / static_cast<double>(leading.size()));
    const double* vector = packed + j * rows;
    const double tail = kernels().dot({vector + j + 1}, {y + j + 1}, rows - j - 1).hi;
    const double factor = y[j] + tail / leading[j];
    y[j] -= factor * leading[j];
    for (std::size_t i = j + 1; i < rows; ++i) y[i] -= factor * vector[i];
  }
}

}  // namespace leastsq
