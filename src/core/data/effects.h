// Absorbed fixed effects, as part of a Design. A tile subtracts from each predictor and from the
// response its coefficients on the effects' dummies D, so every pass reads residualized columns.
#pragma once

#include <cstddef>
#include <vector>

namespace leastsq {

struct Effects {
  // By factor: the level of each of the columns' rows, counted from 1. A missing code gives NaN.
  std::vector<const int*> codes;
  // Each factor's first index among the levels of all factors, and last their total.
  std::vector<std::size_t> offsets{0};
  double df = 0;  // The rank of D.

  // A row per augmented column after the constant, and a column per level, in the user's units.
  // Without them the columns are read as they are.
  const double* coefficients = nullptr;
  // The low parts of `coefficients`. With them the subtraction is in double-double, and the next
  // two arrays, which have an entry per row of `coefficients`, are not null.
  const double* corrections = nullptr;
  // A residual of at most this size is read as 0. Positive only for a column in the span of D.
  const double* thresholds = nullptr;
  // A bound on the relative error of the residualized column, from the rounding of the data.
  const double* errors = nullptr;

  // d'(D'WD)^- d for the dummies d of each of the design's rows. If it is not null, it is included
  // in WhitenedTile::sum_squares(), and so in leverages and the variances of predictions.
  const double* leverage = nullptr;

  bool empty() const { return codes.empty(); }
  std::size_t count_levels(std::size_t factor) const {
    return offsets[factor + 1] - offsets[factor];
  }
};

}  // namespace leastsq
