// The lasso and the elastic net by an active-set method (Osborne, Presnell and Turlach, 2000). It
// solves the optimality conditions by a Cholesky factor, so it has no convergence threshold to set.
#pragma once

#include "core/penalty/correlations.h"

namespace leastsq::penalty {

struct NotConverged : std::runtime_error {
  NotConverged() : std::runtime_error("the active set did not converge") {}
};

class ActiveSet {
 public:
  explicit ActiveSet(Correlations& correlations) : correlations_(correlations) {}

  // Minimises b'Gb / 2 - c'b + l1 |b|_1 + l2 |b|^2 / 2, from the previous solution. `out` has a
  // zero for each predictor.
  void solve(double l1, double l2, double* out);
  // The trace of the hat matrix of the active columns.
  double compute_df() const;

 private:
  struct Member {
    std::size_t index;
    double sign;
    double value;
    const double* column;  // Of the correlations.
  };

  void solve_lower(std::vector<double>& x) const;
  void solve_upper(std::vector<double>& x) const;
  // The factor's row for column j, placed after the first factor_.size() members. Its last entry
  // is the square of the diagonal.
  std::vector<double> compute_factor_row(std::size_t j);
  void append_factor_row(std::vector<double> row);
  // The step along `direction` at which a member first reaches 0, and that member's position.
  std::pair<double, std::size_t> find_crossing(const std::vector<double>& direction) const;
  void move_members(const std::vector<double>& direction, double step);
  void remove_member(std::size_t position);
  void add_member(std::size_t j, double sign);
  void minimize_members();
  void update_gradient();
  bool add_violators(double margin);

  Correlations& correlations_;
  double l1_ = 0;
  double l2_ = 0;
  std::vector<Member> members_;
  // Correlations with the residuals at the last update; 0 for members.
  std::vector<double> gradient_;
  std::vector<std::vector<double>> factor_;  // The rows of L, where LL' = G + l2 I on the members.
};

}  // namespace leastsq::penalty
