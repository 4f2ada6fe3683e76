// A separate least-squares fit for each group of rows. `codes` is as in core/data/groups.h.
#pragma once

#include "core/data/groups.h"

namespace leastsq {

// The results, in column-major matrices with a row per group. The caller fills them with NaN.
struct GroupEstimates {
  enum Statistic : std::uint8_t {
    // 1 if the moments gave the fit, 2 if the rows did, 0 if a value is not finite, else NaN.
    kMethod,
    kCases,
    kRank,
    kSigma,
    kResidualNorm,
    kModelDf,
    kRSquared,
    kAdjRSquared,
    kFStatistic,
    kStatisticCount
  };

  std::size_t group_count;
  double* coefficients;
  double* std_errors;
  double* statistics;

  double& statistic(std::size_t group, Statistic index) const {
    return statistics[group + index * group_count];
  }
};

// Solves one group from unscaled, precise moments of a model with an intercept and no offset. It
// sets only kCases if the group needs the general solver: if its columns are nearly
// dependent or of extreme size, or the fit is nearly exact. Threads may call it for other groups.
void solve_group_moments(std::size_t group, const Moments& moments, const GroupEstimates& out);

// Fits every group that has a case: from its moments where that is accurate, else from its rows.
void estimate_groups(const Design& design, const int* codes, ColumnView frequency,
                     const GroupEstimates& out, const Workers& workers);

// Writes each design row's residual and fitted value. Rows of groups without a case are skipped.
void fill_group_rows(const Design& design, const int* codes, std::size_t group_count,
                     ColumnView frequency, double* residuals, double* fitted,
                     const Workers& workers);

}  // namespace leastsq
