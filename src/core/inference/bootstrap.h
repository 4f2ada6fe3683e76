// The bootstrap and the jackknife of cases or clusters, here called units. A sample is a count per
// unit. In Z coordinates its normal equations are near the identity, however ill conditioned X is.
#pragma once

#include <cstdint>

#include "core/inference/cluster_moments.h"

namespace leastsq {

class Resampler {
 public:
  // The units are the clusters of `rows`.
  Resampler(const ClusteredRows& rows, const Workers& workers);
  // The units are cases. `case_rows` has the fitted row of each, and `frequency`, which may be
  // null, the number of cases by row.
  Resampler(const ClusteredRows& rows, const arma::uvec& case_rows, const double* frequency,
            const Workers& workers);

  // Both return the changes in the coefficients, with a row per sample and in the user's units. A
  // coefficient is NaN if it is aliased, or if the sample cannot estimate it.
  arma::mat draw_samples(std::size_t sample_count, std::uint64_t seed,
                         const Workers& workers) const;
  // Sample k omits unit k.
  arma::mat omit_each_unit(const Workers& workers) const;

 private:
  explicit Resampler(const ClusteredRows& rows);
  template <class Accumulate>
  arma::mat solve_samples(std::size_t sample_count, std::size_t cost, const Workers& workers,
                          Accumulate accumulate) const;

  // Rows whose cross-products are the units' moments of [Z e].
  arma::mat rows_;
  Indices first_rows_;    // By unit, then the number of rows.
  arma::mat directions_;  // Each coefficient as a function of Z'y.
  arma::vec units_;       // The user's unit of each coefficient.
};

}  // namespace leastsq
