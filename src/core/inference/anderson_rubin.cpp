#include "core/inference/anderson_rubin.h"

#include <limits>
#include <stdexcept>

#include "core/numeric/algebra.h"

namespace leastsq {
namespace {

using MatrixQuadratic = std::array<arma::mat, 3>;

// The real parts of the finite roots of det(A0 + t A1 + t^2 A2), from the companion pencil.
arma::vec find_determinant_roots(const MatrixQuadratic& a) {
  const arma::mat identity = arma::eye(arma::size(a[0]));
  const arma::mat zeros = arma::zeros(arma::size(a[0]));
  const arma::mat left =
      arma::join_cols(arma::join_rows(zeros, identity), arma::join_rows(-a[0], -a[1]));
  const arma::mat right =
      arma::join_cols(arma::join_rows(identity, zeros), arma::join_rows(zeros, a[2]));
  arma::cx_vec values;
  if (!arma::eig_pair(values, left, right)) {
    throw std::runtime_error("the eigenvalues of the Anderson-Rubin pencil did not converge");
  }
  const arma::vec roots = arma::real(values);
  return arma::unique(roots(arma::find_finite(roots)));
}

}  // namespace

// The test accepts t if and only if A(t) = critical_value S(t) - g(t) g(t)' is positive
// semidefinite. That changes only at a root of its determinant.
std::vector<double> find_anderson_rubin_set(const std::array<std::vector<double>, 2>& effects,
                                            const std::array<std::vector<double>, 3>& covariances,
                                            double critical_value) {
  const std::size_t order = covariances[0].size() == 1 ? 1 : effects[0].size();
  MatrixQuadratic a;
  for (std::size_t k = 0; k < a.size(); ++k) {
    a[k] = critical_value * arma::mat(covariances[k].data(), order, order);
  }
  const double unit = a[0].diag().max();
  for (std::size_t i = 0; i < 2; ++i) {
    for (std::size_t j = 0; j < 2; ++j) {
      const arma::mat left(effects[i].data(), order, effects[i].size() / order);
      const arma::mat right(effects[j].data(), order, effects[j].size() / order);
      a[i + j] -= left * right.t();
    }
  }
  for (arma::mat& term : a) term /= unit;

  const double infinity = std::numeric_limits<double>::infinity();
  std::vector<double> limits = flatten(find_determinant_roots(a));
  limits.insert(limits.begin(), -infinity);
  limits.push_back(infinity);
  std::vector<double> result;
  for (std::size_t k = 0; k + 1 < limits.size(); ++k) {
    // The midpoint by angle is finite, also in an unbounded interval.
    const double t = std::tan((std::atan(limits[k]) + std::atan(limits[k + 1])) / 2);
    if (arma::eig_sym(arma::mat(arma::symmatu(a[0] + t * a[1] + t * t * a[2]))).min() < 0) continue;
    if (!result.empty() && result.back() == limits[k]) {
      result.back() = limits[k + 1];
    } else {
      result.insert(result.end(), {limits[k], limits[k + 1]});
    }
  }
  return result;
}

}  // namespace leastsq
