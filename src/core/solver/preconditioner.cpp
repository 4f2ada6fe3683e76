#include "core/solver/preconditioner.h"

#include <algorithm>
#include <utility>

#include "core/data/tile.h"
#include "core/numeric/algebra.h"
#include "core/solver/refinement.h"
#include "core/solver/storage.h"

namespace leastsq {
namespace {

constexpr double kUnitRoundoff = 1.2e-16;

// From the cross-products of X * transform to those of X.
void undo_transform(DoubleDoubleMatrix& gram, const UnitTriangular& transform) {
  for (const auto& [k, j, value] : transform.entries) {
    kernels().add_scaled(gram.column(j), -value, gram.column(k), gram.rows);
    gram.set(j, j, gram(j, j) - gram(k, j) * value);
    for (std::size_t i = 0; i < gram.rows; ++i) gram.set(j, i, gram(i, j));
  }
}

Moments recover_moments(const DoubleDoubleMatrix& gram, const Preconditioner& preconditioner,
                        double cases) {
  Moments moments{gram, preconditioner.scale, std::vector<double>(gram.rows), true, cases};
  undo_transform(moments.sums, preconditioner.residuals);
  undo_transform(moments.sums, preconditioner.shifts);
  for (const auto& [k, j, value] : preconditioner.shifts.entries) {
    if (k == 0) moments.shift[j] = -value;
  }
  set_rounding(moments, preconditioner.rounding);
  return moments;
}

// From combinations of the columns X to the same ones of X * transform.
DoubleDoubleMatrix transform_combinations(DoubleDoubleMatrix combinations,
                                          const UnitTriangular& transform) {
  for (std::size_t c = 0; c < combinations.columns; ++c) {
    const Target x = combinations.column(c);
    for (auto entry = transform.entries.rbegin(); entry != transform.entries.rend(); ++entry) {
      if (entry->column < combinations.rows) {
        x.set(entry->row, x[entry->row] - x[entry->column] * entry->value);
      }
    }
  }
  return combinations;
}

DoubleDoubleMatrix make_residual_equation(const Solution& solution) {
  const std::size_t y = solution.width();
  DoubleDoubleMatrix equation(y + 1);
  kernels().add_scaled(equation.column(), -1, solution.coefficients.column(), y);
  equation.set(y, 0, solution.response_factor);
  return equation;
}

// As compute_residual_sums() would return them.
DoubleDoubleMatrix compute_preconditioned_residual_sums(const DoubleDoubleMatrix& gram,
                                                        const Preconditioner& preconditioner,
                                                        const Solution& solution) {
  const DoubleDoubleMatrix residual = transform_combinations(
      transform_combinations(make_residual_equation(solution), preconditioner.shifts),
      preconditioner.residuals);
  DoubleDoubleMatrix sums = product(gram, residual);
  const DoubleDouble square = transposed_product(residual, sums)(0);
  for (const UnitTriangular* transform : {&preconditioner.residuals, &preconditioner.shifts}) {
    for (const auto& [k, j, value] : transform->entries) sums.set(j, 0, sums(j) - sums(k) * value);
  }
  sums.set(solution.width(), 0, square);
  return sums;
}

// Calls visit(cell, column_indices, values) with the augmented columns that are not 0 in each cell.
template <class Visit>
void for_each_cell(const Design& cells, Visit visit) {
  const std::vector<double> scale(cells.width + 1, 1.0);
  Tile tile(cells, scale);
  Indices column_indices;
  std::vector<double> values;
  const auto append = [&](std::size_t index, double value) {
    if (value == 0) return;
    column_indices.push_back(index);
    values.push_back(value);
  };
  for (std::size_t begin = 0; begin < cells.rows; begin += kTileRows) {
    tile.load(begin);
    for (std::size_t i = 0; i < tile.rows; ++i) {
      column_indices.clear();
      values.clear();
      for (std::size_t j = 0; j < tile.dense.size(); ++j)
        append(tile.column_indices[j], tile.dense[j].hi[i]);
      for (std::size_t s = 0; s < tile.sparse.size(); ++s) {
        append(cells.sparse[s].column_indices[tile.cells[s][i]], tile.sparse[s].hi[i]);
      }
      visit(begin + i, column_indices, values);
    }
  }
}

}  // namespace

UnitTriangular::UnitTriangular(const double* matrix, std::size_t order) {
  for (std::size_t j = 0; j < order; ++j) {
    for (std::size_t k = 0; k < j; ++k) {
      if (matrix[k + j * order] != 0) entries.push_back({k, j, matrix[k + j * order]});
    }
  }
}

// Each column's residual on the earlier ones is a combination of U, and the errors of the sums
// contribute to its square in proportion to the squares of that combination's terms. The error of
// any pass is at least the rounding of the terms that make the residual in each row.
PreconditionerUpdate update_preconditioner(const DoubleDoubleMatrix& gram,
                                           const Preconditioner& preconditioner,
                                           const std::vector<bool>& inexact, double rows,
                                           const Workers& workers) {
  const std::size_t order = gram.rows;
  const double sum_error =
      std::min(kUnitRoundoff * (4 + std::sqrt(rows) / 4), kOrthogonalityTolerance / 100);
  const Moments moments = recover_moments(gram, preconditioner, rows);
  DoubleDoubleMatrix shifted = gram;
  undo_transform(shifted, preconditioner.residuals);
  const Basis basis = compute_basis(moments.sums, 0, order, workers, moments.rounding);
  PreconditionerUpdate result;
  const auto check_column = [&](std::size_t j, Span relation, double square) {
    DoubleDoubleMatrix combination(order);
    kernels().add_scaled(combination.column(), 1 / relation[j], relation, j);
    combination.set(j, 0, 1);
    const double size = compute_relation_size(moments.sums, combination.column(), order);
    // An aliased column's residual must be accurate only relative to its tolerance.
    double tolerance = kUnitRoundoff * size / 8;
    if (j + 1 < order && square == 0)
      tolerance += 1e-3 * moments.bound_rounding(combination.column());
    if (j + 1 < order && square > 0 &&
        is_near_relation(moments.sums, combination.column(), std::sqrt(square))) {
      result.near_dependence = true;
    }
    const DoubleDoubleMatrix of_shifted =
        transform_combinations(std::move(combination), preconditioner.shifts);
    const DoubleDoubleMatrix of_preconditioned =
        transform_combinations(of_shifted, preconditioner.residuals);
    double from_sums = 0;
    double from_rows = 0;
    for (std::size_t k = 0; k <= j; ++k) {
      from_sums += sum_error * std::pow(of_preconditioned(k).hi, 2) * gram(k, k).hi;
      const double length = inexact[k] ? moments.sums(k, k).hi : std::abs(shifted(k, k).hi);
      from_rows += std::pow(kUnitRoundoff * of_shifted(k).hi, 2) * length;
    }
    if (square > 0) {
      result.error = std::max(result.error, from_sums / square + std::sqrt(from_rows / square));
    }
    if (from_sums <= std::max(kOrthogonalityTolerance * square, tolerance * tolerance)) return;
    result.columns.push_back(j);
    for (std::size_t k = 0; k < order; ++k) {
      const double term = of_shifted(k).hi;
      const bool negligible = k < j && term * term * shifted(k, k).hi < 1e-6 * square / order;
      result.residuals.push_back(negligible ? 0 : term);
    }
  };
  for (std::size_t k = 0; k < basis.kept.size(); ++k) {
    const std::size_t j = basis.kept[k];
    check_column(j, basis.whitener.column(k), std::pow(basis.whitener(j, k).hi, -2));
  }
  for (std::size_t a = 0; a < basis.aliased.size(); ++a) {
    check_column(basis.aliased[a], basis.relations.column(a), 0);
  }
  return result;
}

Solution solve_preconditioned(const DoubleDoubleMatrix& gram, const Preconditioner& preconditioner,
                              double cases, bool intercept, const Workers& workers) {
  const RowPasses passes{nullptr,
                         [&](const Solution& solution) {
                           return whiten_preconditioned(gram, preconditioner, solution);
                         },
                         [&](const Solution& solution) {
                           return compute_preconditioned_residual_sums(gram, preconditioner,
                                                                       solution);
                         }};
  return solve_and_refine(recover_moments(gram, preconditioner, cases), intercept, passes, workers);
}

std::vector<double> express_residual(const Solution& solution,
                                     const Preconditioner& preconditioner) {
  return transform_combinations(make_residual_equation(solution), preconditioner.shifts)
      .get_high_parts();
}

std::vector<double> express_directions(const std::vector<double>& directions,
                                       const Solution& solution,
                                       const Preconditioner& preconditioner) {
  const DoubleDoubleMatrix columns =
      to_double_double(directions.data(), solution.rank(), directions.size() / solution.rank());
  arma::mat result = to_doubles(
      transform_combinations(product(solution.basis.whitener, columns), preconditioner.shifts));
  for (std::size_t j = 0; j < result.n_rows; ++j) {
    result.row(j).clean(1e-13 / solution.moments.norm(j));
  }
  result.resize(solution.width() + 1, result.n_cols);
  return flatten(result);
}

std::vector<double> whiten_preconditioned(const DoubleDoubleMatrix& gram,
                                          const Preconditioner& preconditioner,
                                          const Solution& solution) {
  const Indices columns = make_index_range(0, solution.width());
  const DoubleDoubleMatrix z =
      transform_combinations(transform_combinations(solution.basis.whitener, preconditioner.shifts),
                             preconditioner.residuals);
  return transposed_product(z, product(submatrix(gram, columns, columns), z)).get_high_parts();
}

std::vector<double> compute_cell_gram(const Design& cells, const CellSums& sums,
                                      const std::vector<int>& parts) {
  const std::size_t order = cells.width + 1;
  DoubleDoubleMatrix gram(order, order);
  for_each_cell(
      cells, [&](std::size_t cell, const Indices& column_indices, const std::vector<double>& x) {
        for (std::size_t a = 0; a < column_indices.size(); ++a) {
          for (std::size_t b = 0; b < column_indices.size(); ++b) {
            const auto [i, j] = std::pair(column_indices[a], column_indices[b]);
            if (parts[i] == 0 || parts[j] == 0) continue;
            const int output = sums.pairs[parts[i] - 1 + (parts[j] - 1) * sums.parts];
            gram.set(i, j, gram(i, j) + x[a] * x[b] * sums.sums[cell + (output - 1) * cells.rows]);
          }
        }
      });
  return gram.get_high_parts();
}

std::vector<double> combine_cells(const Design& cells, const std::vector<double>& factors) {
  std::vector<double> result(cells.rows);
  for_each_cell(cells,
                [&](std::size_t cell, const Indices& column_indices, const std::vector<double>& x) {
                  for (std::size_t a = 0; a < column_indices.size(); ++a)
                    result[cell] += x[a] * factors[column_indices[a]];
                });
  return result;
}

}  // namespace leastsq
