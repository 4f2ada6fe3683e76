// Symmetric matrices over the response and the free columns of a branch, as in Furnival and
// Wilson (1974), "Regressions by leaps and bounds". They are lower triangles, packed row by row.
// A tableau without low parts is worked on in doubles, which is several times faster.
#pragma once

#include <cstddef>

#include "core/numeric/double_double.h"
#include "core/search/projection.h"

namespace leastsq::search {

constexpr std::size_t get_row_start(std::size_t row) { return row * (row + 1) / 2; }

// Index 0 is the response, and index j > 0 a column of term `term_of[j]`.
struct Tableaus {
  // From the smallest model, none of whose free columns is aliased, and the largest one's RSS.
  Tableaus(const Projection& model, double min_rss);

  Terms term_of;
  // Cross-products of the residuals from the smallest model.
  DoubleDoubleMatrix smallest;
  // Of the largest model: -RSS, below it -b, and beside that the inverse of X'X.
  DoubleDoubleMatrix largest;
};

// The column that most inflates rounding errors, by being nearly collinear with the others or by
// reducing the RSS to nearly 0. Tableaus lose about as many digits as `factor` has.
struct Inflation {
  std::size_t column;
  double factor;
};

Inflation find_max_inflation(const double* smallest, const double* largest, std::size_t columns);

// The Schur complement of the last row. `target` may be `input`.
void eliminate(Span input, std::size_t last, Target target);

// Swaps two rows, and the same two columns.
void swap_symmetric(Target triangle, std::size_t last, std::size_t low, std::size_t high);

// Whether adding one column, or `two`, can take the smallest model's RSS below `rss_threshold`.
bool can_reach_threshold(const double* smallest, std::size_t columns, bool two,
                         double rss_threshold);

}  // namespace leastsq::search
