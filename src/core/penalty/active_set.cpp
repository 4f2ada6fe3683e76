#include "core/penalty/active_set.h"

#include <algorithm>

#include "core/numeric/pairs.h"

namespace leastsq::penalty {
namespace {

// add_multiple() for each column in turn. Four at a time load and store `out` once.
void add_combination(double* out, const Columns& columns, const std::vector<double>& factors,
                     std::size_t n) {
  std::size_t k = 0;
  for (; k + 4 <= columns.size(); k += 4) {
    const double* const x[] = {columns[k], columns[k + 1], columns[k + 2], columns[k + 3]};
    const double f[] = {factors[k], factors[k + 1], factors[k + 2], factors[k + 3]};
    std::size_t i = 0;
    for (; i + 2 <= n; i += 2) {
      const auto load = [i](const double* column) { return Pairs<1>::load(column + i, 2); };
      (load(out) + load(x[0]) * f[0] + load(x[1]) * f[1] + load(x[2]) * f[2] + load(x[3]) * f[3])
          .store(out + i, 2);
    }
    for (std::size_t c = 0; c < 4; ++c) add_multiple(out + i, f[c], x[c] + i, n - i);
  }
  for (; k < columns.size(); ++k) add_multiple(out, factors[k], columns[k], n);
}

}  // namespace

void ActiveSet::solve_lower(std::vector<double>& x) const {
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = (x[i] - sum_products(factor_[i].data(), x.data(), i)) / factor_[i][i];
  }
}

void ActiveSet::solve_upper(std::vector<double>& x) const {
  for (std::size_t i = x.size(); i-- > 0;) {
    x[i] /= factor_[i][i];
    add_multiple(x.data(), -x[i], factor_[i].data(), i);
  }
}

std::vector<double> ActiveSet::compute_factor_row(std::size_t j) {
  const std::vector<double>& column = correlations_.get_column(j);
  std::vector<double> row(factor_.size());
  for (std::size_t i = 0; i < row.size(); ++i) row[i] = column[members_[i].index];
  solve_lower(row);
  row.push_back(column[j] + l2_ - sum_products(row.data(), row.data(), row.size()));
  return row;
}

void ActiveSet::append_factor_row(std::vector<double> row) {
  row.back() = std::sqrt(std::max(row.back(), kMinPivot));
  factor_.push_back(std::move(row));
}

std::pair<double, std::size_t> ActiveSet::find_crossing(
    const std::vector<double>& direction) const {
  std::pair<double, std::size_t> first{HUGE_VAL, 0};
  for (std::size_t i = 0; i < members_.size(); ++i) {
    if (direction[i] * members_[i].sign >= 0) continue;
    first = std::min(first, {-members_[i].value / direction[i], i});
  }
  return first;
}

void ActiveSet::move_members(const std::vector<double>& direction, double step) {
  for (std::size_t i = 0; i < members_.size(); ++i) members_[i].value += step * direction[i];
}

// Givens rotations make the factor triangular again.
void ActiveSet::remove_member(std::size_t position) {
  members_.erase(members_.begin() + static_cast<std::ptrdiff_t>(position));
  factor_.erase(factor_.begin() + static_cast<std::ptrdiff_t>(position));
  for (std::size_t j = position; j < factor_.size(); ++j) {
    const double norm = std::hypot(factor_[j][j], factor_[j][j + 1]);
    const double cosine = factor_[j][j] / norm;
    const double sine = factor_[j][j + 1] / norm;
    for (std::size_t i = j; i < factor_.size(); ++i) {
      const double left = factor_[i][j];
      factor_[i][j] = cosine * left + sine * factor_[i][j + 1];
      factor_[i][j + 1] = cosine * factor_[i][j + 1] - sine * left;
    }
    factor_[j].pop_back();
  }
}

void ActiveSet::add_member(std::size_t j, double sign) {
  std::vector<double> row = compute_factor_row(j);
  double value = 0;
  if (row.back() <= kMinPivot) {
    // Column j is a combination of the members. It replaces one, at the same fitted values.
    row.pop_back();
    solve_upper(row);
    for (double& entry : row) entry *= -sign;
    const auto [step, position] = find_crossing(row);
    if (std::isinf(step)) return;
    move_members(row, step);
    remove_member(position);
    value = sign * step;
    row = compute_factor_row(j);
  }
  append_factor_row(std::move(row));
  members_.push_back({j, sign, value, correlations_.get_column(j).data()});
}

// Moves to the minimum for the members' signs, and removes each member that reaches 0 before it.
void ActiveSet::minimize_members() {
  const std::vector<double>& response = correlations_.get_column(correlations_.count_predictors());
  std::vector<double> direction;
  while (true) {
    direction.clear();
    for (const Member& member : members_) {
      direction.push_back(response[member.index] - l1_ * member.sign);
    }
    solve_lower(direction);
    solve_upper(direction);
    for (std::size_t i = 0; i < members_.size(); ++i) direction[i] -= members_[i].value;
    const auto [step, position] = find_crossing(direction);
    move_members(direction, std::min(step, 1.0));
    if (step > 1) return;
    remove_member(position);
  }
}

void ActiveSet::update_gradient() {
  const std::size_t count = correlations_.count_predictors();
  gradient_ = correlations_.get_column(count);
  std::vector<double> factors;
  Columns columns;
  for (const Member& member : members_) {
    factors.push_back(-member.value);
    columns.push_back(member.column);
  }
  add_combination(gradient_.data(), columns, factors, count);
  for (const Member& member : members_) gradient_[member.index] = 0;
}

// Adds the columns whose correlation with the residuals exceeds l1, among those whose stored
// gradient is within `margin` of it. Returns whether there were any such candidates.
bool ActiveSet::add_violators(double margin) {
  const std::vector<double>& response = correlations_.get_column(correlations_.count_predictors());
  double size = 1;
  for (const Member& member : members_) size += std::abs(member.value);
  const double limit = l1_ + 1e-13 * size;  // The second term bounds the gradient's rounding error.
  const double threshold = std::max(limit - margin, 0.0);
  std::vector<std::pair<double, std::size_t>> candidates;
  for (std::size_t j = 0; j + 1 < gradient_.size(); ++j) {
    if (std::abs(gradient_[j]) > threshold && correlations_.variances[j] > kMinPivot) {
      candidates.emplace_back(-std::abs(gradient_[j]), j);
    }
  }
  std::sort(candidates.begin(), candidates.end());
  for (const auto& candidate : candidates) {
    const std::size_t j = candidate.second;
    double current = response[j];
    for (const Member& member : members_) current -= member.value * member.column[j];
    if (std::abs(current) <= limit) continue;
    correlations_.load_column(j, gradient_);
    add_member(j, std::copysign(1.0, current));
    minimize_members();
  }
  return !candidates.empty();
}

void ActiveSet::solve(double l1, double l2, double* out) {
  const double decrease = std::max(l1_ - l1, 0.0);
  l1_ = l1;
  if (l2 != l2_) {
    l2_ = l2;
    factor_.clear();
    for (const Member& member : members_) append_factor_row(compute_factor_row(member.index));
  }
  minimize_members();
  // The previous gradient predicts most new members (the sequential strong rule).
  add_violators(decrease);
  // The objective falls at every step, so only rounding errors can exceed this count.
  for (std::size_t remaining = 1000 + 10 * correlations_.count_predictors();;) {
    update_gradient();
    if (!add_violators(0)) break;
    if (--remaining == 0) throw NotConverged();
  }
  for (const Member& member : members_) out[member.index] = member.value;
}

double ActiveSet::compute_df() const {
  auto df = static_cast<double>(members_.size());
  for (std::size_t j = 0; l2_ > 0 && j < members_.size(); ++j) {
    std::vector<double> column(members_.size());
    column[j] = 1;
    solve_lower(column);
    df -= l2_ * sum_products(column.data(), column.data(), column.size());
  }
  return df;
}

}  // namespace leastsq::penalty
