// Which new rows lie outside the ranges of the fitted ones.
#pragma once

#include <vector>

#include "core/data/design.h"
#include "core/numeric/workers.h"

namespace leastsq {

// The rows of a column that lie outside a range by more than rounding.
struct OutOfRange {
  std::vector<std::size_t> rows;
  std::size_t farthest = 0;
  double distance = 0;  // The farthest row's, as a fraction of the range.
};

struct BoundedColumn {
  ColumnView values;
  double min;
  double max;
};

// A row whose prediction in `fit` is NaN is skipped.
std::vector<OutOfRange> find_out_of_range(const std::vector<BoundedColumn>& columns,
                                          const double* fit, std::size_t rows,
                                          const Workers& workers);

}  // namespace leastsq
