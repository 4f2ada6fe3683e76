// The restricted wild cluster bootstrap (Cameron, Gelbach and Miller). A sample multiplies each
// cluster's restricted residuals by a sign. Its estimates and scores are linear in the signs, so a
// sample needs only the clusters' moments (Roodman, MacKinnon, Nielsen and Webb).
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/inference/cluster_moments.h"

namespace leastsq {

// As in Constraint.
struct NullHypothesis {
  arma::mat directions;
  arma::vec distance;
};

// The statistic of each sample by the solution's own covariance, whose adjustment has this
// `exponent`: t for one restriction, else F; NaN if the covariance is singular. Without a `seed`,
// the signs of sample k are the bits of k. Sample 0 always has the observed data.
std::vector<double> compute_wild_statistics(const ClusteredRows& rows, double exponent,
                                            const NullHypothesis& hypothesis,
                                            std::size_t sample_count,
                                            std::optional<std::uint64_t> seed,
                                            const Workers& workers);

}  // namespace leastsq
