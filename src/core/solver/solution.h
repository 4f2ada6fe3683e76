// The solution of the normal equations, in the units of the scaled columns. With Z = X T
// orthonormal under the weights, everything that follows is well conditioned in Z coordinates.
#pragma once

#include <optional>
#include <vector>

#include "core/data/moments.h"

namespace leastsq {

struct Solution {
  Moments moments;
  bool intercept = true;
  Basis basis;                      // Under restrictions T spans only the directions left free.
  DoubleDoubleMatrix coefficients;  // By augmented column; 0 where aliased or not in the model.
  int precision_level = 1;          // 1: doubles. 2: double-double. 3: and a whitened pass.
  double residual_square = 0;
  double total_square = 0;
  bool centred = true;  // Whether the columns span a constant, and the total is about the mean.
  // The covariance of Z'y, rank by rank. Empty for the classical one, s^2 I.
  std::vector<double> covariance;
  // Unit directions in Z coordinates, rank by any number, whose variance the data cannot estimate.
  std::vector<double> non_estimable;
  // The residuals are this multiple of the response, minus the columns times `coefficients`. It is
  // 0 for the regression of one column on others, such as a first stage.
  double response_factor = 1;

  std::size_t first() const { return intercept ? 0 : 1; }  // Augmented column of model column 0.
  std::size_t width() const { return moments.width(); }
  std::size_t rank() const { return basis.whitener.columns; }
  double residual_df() const {
    return moments.cases - moments.absorbed_df - static_cast<double>(rank());
  }
  double variance() const { return residual_df() > 0 ? residual_square / residual_df() : kMissing; }
  // The rounding error of `covariance`, by Z coordinate. The variance of direction a is numerically
  // 0 if it is below the sum of a_j^2 times these, as for the mean of a constant group.
  std::vector<double> compute_variance_floors() const;
  // Turns augmented column j's coefficient into the user's units.
  double unit(std::size_t j) const { return moments.scale[j] / moments.scale[width()]; }
  // Turns a scaled sum of squares into a length in the response's units.
  double length(double square) const { return std::sqrt(square) / moments.scale[width()]; }
};

// A leverage within kFullLeverage of 1 counts as 1. A function whose squared cosine
// with a non-estimable direction is above kSquaredCosineTolerance depends on it.
constexpr double kFullLeverage = 1e-10;
constexpr double kSquaredCosineTolerance = 1e-14;

// The relative error in T'X'XT that a solution may have.
constexpr double kOrthogonalityTolerance = 1e-11;

// Solves moments taken in doubles, or returns nothing if that misses kOrthogonalityTolerance.
std::optional<Solution> solve_in_doubles(const Moments& moments, bool intercept,
                                         const Workers& workers);
// Solves any moments: as above where that works, else in double-double.
Solution solve_moments(const Moments& moments, bool intercept, const Workers& workers);
// Regresses one augmented column on others, from the moments. Column 0 among them is the intercept.
Solution solve_subset(const Solution& solution, const Indices& columns, std::size_t response,
                      const Workers& workers);

// Whether a relation holds only to the storage precision of its inputs.
bool is_rounded_relation(const Moments& moments, Span relation);

// A bound on the relative error in T'X'XT that the rounding of the moments causes.
double compute_orthogonality_error_bound(const Solution& solution);
// The squared length of T for unit-length shifted columns; the sum of the variance inflations.
double compute_shifted_amplification(const Solution& solution);
// The fraction of the constant's squared length that lies outside the columns' span.
double compute_constant_residual(const Solution& solution);
// Makes Z orthonormal, given Z'WZ from a pass over the rows.
void rewhiten(Solution& solution, const std::vector<double>& gram, const Workers& workers);

// Z' times the response, or times its deviations from the mean.
DoubleDoubleMatrix compute_effects(const Solution& solution, bool about_mean);
// Sets the total sum of squares, and sets to 0 the sums and coefficients that are within the
// rounding error of the data. `response_norm` is that of the response without offsets removed.
void finalize_sums_of_squares(Solution& solution, double response_norm);

}  // namespace leastsq
