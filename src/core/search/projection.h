// The candidates of a model search, and least squares on them one term at a time.
#pragma once

#include <cstddef>
#include <vector>

namespace leastsq::search {

using Terms = std::vector<std::size_t>;

struct Candidates {
  // The model's columns and then the response, column by column, in orthonormal coordinates:
  // least squares on these few rows is least squares on the data.
  std::vector<double> coordinates;
  // Each column's term. Terms count from 1; term 0, the intercept, is in every model.
  Terms term_of;
  // By term, all the others that a model must contain if it contains that term, directly or not.
  std::vector<Terms> margins;
  // Terms that every model contains, with their margins.
  Terms kept;
  // By column and for the response: the norm of the error in its coordinates from rounded inputs.
  std::vector<double> errors;

  std::size_t terms() const { return margins.size(); }
  // By term, those that have it as a margin.
  std::vector<Terms> list_dependents() const;
};

// Columns regressed on a growing model by Householder reflections. A column outside the model
// stores its rank() coefficients and then its residual; the response is the last column. Sums of
// squares are in the units of a rescaled response, so only their ratios have meaning.
class Projection {
 public:
  struct Gain {
    std::size_t df = 0;
    double sum_sq = 0;
  };

  // Starts from the intercept and the kept terms. Adding those again does nothing.
  explicit Projection(const Candidates& candidates);

  // The same model with no other columns outside it than those of `terms`, in that order.
  Projection select_terms(const Terms& terms) const;
  // Moves a term into the model, and returns the increase in rank and the decrease in RSS.
  Gain add(std::size_t term);

  std::size_t rank() const { return pivot_tolerances_.size(); }
  // Exactly 0 when the response's residual is rounding error.
  double rss() const;

  std::size_t columns() const { return columns_.size(); }
  std::size_t get_column_term(std::size_t column) const { return columns_[column].term; }
  // Whether a column that was added lay in the span of those before it.
  bool is_aliased(std::size_t column) const { return columns_[column].aliased; }
  // Of a column outside the model.
  const double* residual(std::size_t column) const { return values(column) + rank(); }
  std::size_t count_residual_rows() const { return rows_ - rank(); }

 private:
  struct Column {
    std::size_t term;
    double tolerance;  // Its term in the tolerance of is_in_span(), per unit multiplier.
    bool added = false;
    bool aliased = false;
  };

  Projection() = default;
  const double* values(std::size_t column) const { return values_.data() + column * rows_; }
  double compute_residual_product(std::size_t left, std::size_t right) const;
  bool is_in_span(std::size_t column) const;
  void pivot_on(std::size_t column);

  std::size_t rows_ = 0;
  std::vector<double> values_;
  std::vector<Column> columns_;
  std::vector<double> pivot_tolerances_;
};

}  // namespace leastsq::search
