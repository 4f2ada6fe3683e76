// Polynomial and spline bases. Each fills a matrix with a row per value of x.
#pragma once

#include <vector>

#include "core/numeric/workers.h"

namespace leastsq {

// The three-term recurrence of polynomials that are orthogonal on the data.
struct Recurrence {
  std::vector<double> centres;  // Of x under each polynomial's square, from degree 0.
  std::vector<double> squares;  // Each polynomial's sum of squares, from degree 0.
};

// Degrees 1 to `degree`, each of unit length, by Stieltjes's procedure.
Recurrence compute_orthogonal_polynomials(const double* x, std::size_t rows, std::size_t degree,
                                          double* out);

// The minimum of x, `inner` evenly spaced quantiles as R defines them by default, and the maximum.
std::vector<double> compute_quantile_breaks(const double* x, std::size_t rows, std::size_t inner);

// The cubic B-splines on increasing `breaks`, less the first, as in R's bs(). If `natural`, the
// combinations of them that are linear at both ends, as in ns(): two columns fewer.
void compute_cubic_splines(const std::vector<double>& breaks, bool natural, const double* x,
                           std::size_t rows, double* out, const Workers& workers);

}  // namespace leastsq
