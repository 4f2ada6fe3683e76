// The pure error among rows that repeat the same predictors, for the test of lack of fit.
#pragma once

#include "core/data/design.h"
#include "core/numeric/workers.h"

namespace leastsq {

// The weighted sum of squares of the residuals, split by groups of equal rows.
struct Replicates {
  std::size_t groups = 0;
  double within = 0;
  double between = 0;
};

// Rows are equal if the design's dense columns are. Rows of weight 0 are skipped.
Replicates split_residuals(const Design& design, const double* residuals, const Workers& workers);

}  // namespace leastsq
