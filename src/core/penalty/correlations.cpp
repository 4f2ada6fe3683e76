#include "core/penalty/correlations.h"

#include <algorithm>

namespace leastsq::penalty {
namespace {

// 0 for a column that is constant to within the rounding of its values.
double invert_scale(double variance, double center) {
  return variance > 1e-28 * center * center ? 1 / std::sqrt(variance) : 0;
}

}  // namespace

Correlations::Correlations(const DoubleDoubleMatrix& sums, bool intercept)
    : sums_(&sums), columns_(sums.rows - 1), applied_counts_(sums.rows - 1) {
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    means_.push_back(intercept ? sums(0, j + 1) / sums(0, 0) : DoubleDouble{0, 0});
    centers.push_back(means_[j].hi);
    const double variance = compute_covariance(j, j);
    inverse_scales.push_back(invert_scale(variance, centers[j]));
    variances.push_back(variance * inverse_scales[j] * inverse_scales[j]);
  }
}

double Correlations::compute_covariance(std::size_t i, std::size_t j) const {
  const DoubleDoubleMatrix& sums = *sums_;
  return (sums(i + 1, j + 1) - means_[i] * sums(0, j + 1)).hi / sums(0, 0).hi;
}

Correlations::Correlations(const arma::mat& rows, const arma::vec& weights, bool intercept)
    : columns_(rows.n_cols - 1), applied_counts_(rows.n_cols - 1) {
  const arma::uvec used = arma::find(weights > 0);
  const arma::vec shares = weights(used) / arma::accu(weights);
  const arma::vec roots = arma::sqrt(shares);
  rows_.set_size(used.n_elem, columns_.size());
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    for (std::size_t i = 0; i < used.n_elem; ++i) rows_.at(i, j) = rows.at(used[i], j + 1);
    double center = 0;
    // The second pass removes the rounding error of the first mean.
    for (int pass = 0; intercept && pass < 2; ++pass) {
      const double mean = sum_products(rows_.colptr(j), shares.memptr(), used.n_elem);
      rows_.col(j) -= mean;
      center += mean;
    }
    rows_.col(j) %= roots;
    const double variance = sum_products(rows_.colptr(j), rows_.colptr(j), used.n_elem);
    centers.push_back(center);
    inverse_scales.push_back(invert_scale(variance, center));
    variances.push_back(inverse_scales[j] > 0 ? 1 : 0);
    rows_.col(j) *= inverse_scales[j];
  }
}

void Correlations::load_column(std::size_t j, const std::vector<double>& priorities) {
  if (!columns_[j].empty()) return;
  const std::size_t size = columns_.size();
  if (sums_ != nullptr) {
    columns_[j].resize(size);
    for (std::size_t i = 0; i < size; ++i) {
      const auto [low, high] = std::minmax(i, j);
      columns_[j][i] = compute_covariance(low, high) * inverse_scales[low] * inverse_scales[high];
    }
    return;
  }
  std::vector<std::pair<double, std::size_t>> order{{-HUGE_VAL, j}};
  for (std::size_t i = 0; i < priorities.size(); ++i) {
    if (i != j && columns_[i].empty()) order.emplace_back(-std::abs(priorities[i]), i);
  }
  Columns all(size), chosen(std::min<std::size_t>(order.size(), 3));
  std::partial_sort(order.begin(), order.begin() + static_cast<std::ptrdiff_t>(chosen.size()),
                    order.end());
  for (std::size_t i = 0; i < size; ++i) all[i] = rows_.colptr(i);
  for (std::size_t k = 0; k < chosen.size(); ++k) chosen[k] = all[order[k].second];
  arma::mat products(size, chosen.size(), arma::fill::zeros);
  kernels().gram(products.memptr(), size, all, chosen, false, rows_.n_rows, {});
  for (std::size_t k = 0; k < chosen.size(); ++k) {
    columns_[order[k].second].assign(products.begin_col(k), products.end_col(k));
  }
}

const std::vector<double>& Correlations::get_column(std::size_t j) {
  load_column(j);
  std::vector<double>& column = columns_[j];
  for (std::size_t& k = applied_counts_[j]; k < factors.size(); ++k) {
    add_multiple(column.data(), -factors[k][j], factors[k].data(), column.size());
  }
  return column;
}

void Correlations::eliminate(std::size_t j) {
  if (variances[j] > kMinPivot) {
    std::vector<double> factor = get_column(j);
    const double root = std::sqrt(factor[j]);
    for (std::size_t i = 0; i < factor.size(); ++i) {
      factor[i] /= root;
      variances[i] -= factor[i] * factor[i];
    }
    pivots.push_back(j);
    factors.push_back(std::move(factor));
  }
  variances[j] = 0;
}

}  // namespace leastsq::penalty
