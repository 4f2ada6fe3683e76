// How a model's columns depend on each other, from the moments alone. Restrictions are ignored.
#pragma once

#include <vector>

#include "core/solver/solution.h"

namespace leastsq {

// Of the augmented columns after the constant, weighted and in the user's units.
struct ColumnSummary {
  std::vector<double> means;
  std::vector<double> deviations;    // On cases - 1 degrees of freedom.
  std::vector<double> correlations;  // NaN for a constant column.
};

ColumnSummary summarize_columns(const Moments& moments);

struct Inflation {
  double log_factor;  // Infinite if the term shares an exact relation with another, or is constant.
  std::size_t df;
};

// Fox and Monette's (1992) generalised variance inflation of each term, a set of augmented columns.
// If `centred`, each is first adjusted for the constant.
std::vector<Inflation> compute_variance_inflation(const Solution& solution,
                                                  const std::vector<Indices>& terms, bool centred,
                                                  const Workers& workers);

// Belsley, Kuh and Welsch's (1980) decomposition of the uncentred model columns at unit length.
struct Spectrum {
  std::vector<double> singular_values;  // Decreasing; 0 for each exact relation.
  std::vector<double> proportions;      // A row per singular value, a column per coefficient.
};

Spectrum decompose_variance(const Solution& solution, const Workers& workers);

}  // namespace leastsq
