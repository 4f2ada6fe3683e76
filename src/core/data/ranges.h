// The minimum and maximum of each augmented column, over the rows of positive weight.
#pragma once

#include <vector>

#include "core/data/design.h"
#include "core/numeric/workers.h"

namespace leastsq {

struct ColumnRanges {
  std::vector<double> minima;
  std::vector<double> maxima;
};

ColumnRanges compute_column_ranges(const Design& design, const Workers& workers);

}  // namespace leastsq
