// Moments from an engine that sums in doubles, such as a database.
//
// Sums in doubles are not accurate enough for an ill-conditioned problem. So the engine sums the
// cross-products of well-conditioned combinations U of the scaled augmented columns X, and this
// preconditioner is inverted here in double-double. The result is the moments of data that is
// within one rounding error of the true data.
#pragma once

#include <vector>

#include "core/solver/solution.h"

namespace leastsq {

// An upper triangular matrix with ones on the diagonal: its other entries, in order of column.
struct UnitTriangular {
  struct Entry {
    std::size_t row;
    std::size_t column;
    double value;
  };
  UnitTriangular(const double* matrix, std::size_t order);
  std::vector<Entry> entries;
};

// U = X * shifts * residuals.
struct Preconditioner {
  UnitTriangular shifts;     // Moves each column to near its mean.
  UnitTriangular residuals;  // Replaces some of those by their residuals on the earlier ones.
  std::vector<double> scale;
  DoubleDoubleMatrix rounding;  // For set_rounding().
};

struct PreconditionerUpdate {
  Indices columns;                // Those that another pass would improve, and
  std::vector<double> residuals;  // their new columns of Preconditioner::residuals.
  double error = 0;               // An estimate of the relative error without that pass.
  bool near_dependence = false;   // Whether Preconditioner::rounding can change the result.
};

// `gram` is U'WU. `inexact` marks the columns that the engine had to round, as it does products.
PreconditionerUpdate update_preconditioner(const DoubleDoubleMatrix& gram,
                                           const Preconditioner& preconditioner,
                                           const std::vector<bool>& inexact, double rows,
                                           const Workers& workers);

// Solves the moments, and refines the solution with U'WU in place of further passes over the rows.
Solution solve_preconditioned(const DoubleDoubleMatrix& gram, const Preconditioner& preconditioner,
                              double cases, bool intercept, const Workers& workers);

// The response minus the fitted values, as a combination of the shifted columns.
std::vector<double> express_residual(const Solution& solution,
                                     const Preconditioner& preconditioner);
// Z times each column of `directions`, as a combination of the shifted columns. Terms of the size
// of rounding error are 0, which keeps a query short.
std::vector<double> express_directions(const std::vector<double>& directions,
                                       const Solution& solution,
                                       const Preconditioner& preconditioner);
// The cross-products of Z under any weights, given those of U.
std::vector<double> whiten_preconditioned(const DoubleDoubleMatrix& gram,
                                          const Preconditioner& preconditioner,
                                          const Solution& solution);

// A column is a coding of factors times a numeric part. The engine groups the rows into cells by
// those factors. A design of `cells` has a row for each, and 1 for every number.
struct CellSums {
  const double* sums;  // Cells by outputs.
  const int* pairs;    // Parts by parts: the output with the sum of their product, from 1.
  std::size_t parts;
};

// U'WU, for the augmented columns whose part, counted from 1, is not 0.
std::vector<double> compute_cell_gram(const Design& cells, const CellSums& sums,
                                      const std::vector<int>& parts);
// By cell, the sum of the augmented columns times `factors`.
std::vector<double> combine_cells(const Design& cells, const std::vector<double>& factors);

}  // namespace leastsq
