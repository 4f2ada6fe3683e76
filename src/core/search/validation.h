// Cross-validation of least squares, from the moments by fold. `codes` has each design row's fold,
// counted from 1.
#pragma once

#include <cstdint>
#include <vector>

#include "core/data/design.h"
#include "core/numeric/workers.h"

namespace leastsq {

// Fills `codes` with folds whose sizes differ by at most 1, in a uniformly random order.
void draw_folds(int* codes, std::size_t length, int fold_count, std::uint64_t seed);

// Writes each row's error of prediction from the other folds or, if `is_forward`, the earlier ones.
// The design's response must be the residuals of the fit to all rows: each fold then solves for a
// small change in the coefficients, so doubles suffice even for a nearly exact fit.
// Returns whether each fold is solved. One with nearly dependent training columns has NaN errors.
std::vector<bool> compute_fold_errors(const Design& design, const int* codes,
                                      std::size_t fold_count, bool is_forward, double* errors,
                                      const Workers& workers);

// Sums over the rows that have a positive weight and an error that is not NaN.
struct ErrorSums {
  std::vector<double> cases, weights, squares;  // By fold.
  double total_square = 0;                      // Of the response about its mean.
};

// `weights` includes the frequencies. It and `frequency` may be null.
ErrorSums sum_fold_errors(const double* errors, const double* response, const double* weights,
                          const double* frequency, const int* codes, std::size_t length,
                          std::size_t fold_count);

}  // namespace leastsq
