// The model's columns as a matrix, for callers that request one. No estimate needs this.
#pragma once

#include "core/data/design.h"
#include "core/numeric/workers.h"

namespace leastsq {

// Writes `count` augmented columns from the `first`; only the constant and the response can be left
// out. A missing value gives NaN in every column of its terms.
void fill_model_matrix(const Design& design, std::size_t first, std::size_t count, double* out,
                       const Workers& workers);

}  // namespace leastsq
