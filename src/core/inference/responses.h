// Least squares for many responses on the same columns, from one factorization.
#pragma once

#include "core/solver/solution.h"

namespace leastsq {

// Column-major matrices with a column per response, in the user's units; `sigma` is a vector.
// `residuals` and `fitted` may both be null.
struct ResponseEstimates {
  double* coefficients;
  double* std_errors;
  double* sigma;
  double* residuals;
  double* fitted;
};

// `design.response` is the first of `response_count` columns of `stride` rows, and `first` is its
// solution. Throws NotFinite.
void estimate_responses(const Design& design, const Solution& first, std::size_t response_count,
                        std::size_t stride, const ResponseEstimates& out, const Workers& workers);

}  // namespace leastsq
