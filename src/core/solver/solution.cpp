#include "core/solver/solution.h"

#include "core/numeric/algebra.h"
#include "core/numeric/kernels.h"

namespace leastsq {
namespace {

// The relative errors of sums in doubles and in double-double, with some margin.
constexpr double kDoubleError = 4e-16;
constexpr double kDoubleDoubleError = 1e-31;
// Residuals this small, relative to the terms of the equation, are rounding in the data.
constexpr double kExactFit = 2e-15;

// Sweeps out the first column in double-double, which for an intercept is centring, and has
// Armadillo factor the rest. Columns of zeros are the only aliased ones it can recognise.
std::optional<Basis> compute_basis_in_doubles(const Moments& moments, std::size_t first,
                                              const Workers& workers) {
  const DoubleDoubleMatrix& sums = moments.sums;
  Basis basis;
  for (std::size_t j = first; j < moments.width(); ++j) {
    (moments.norm(j) > 0 ? basis.kept : basis.aliased).push_back(j);
  }
  if (basis.kept.empty()) return std::nullopt;
  const std::size_t lead = basis.kept[0];
  const Indices rest(basis.kept.begin() + 1, basis.kept.end());
  DoubleDoubleMatrix means = submatrix(sums, rest, {lead});
  for (std::size_t i = 0; i < rest.size(); ++i) means.set(i, 0, means(i) / sums(lead, lead));
  DoubleDoubleMatrix swept = submatrix(sums, rest, rest);
  for (std::size_t j = 0; j < rest.size(); ++j) {
    kernels().add_scaled(swept.column(j), -sums(lead, rest[j]), means.column(), rest.size());
  }
  arma::mat gram = to_doubles(swept);
  swept = DoubleDoubleMatrix();
  const arma::vec norms = arma::sqrt(gram.diag());
  gram.each_col() /= norms;
  gram.each_row() /= norms.t();
  std::optional<arma::mat> inverse;
  if (gram.is_finite()) inverse = compute_inverse_cholesky(gram, workers);
  if (!inverse || !(kDoubleError * sum_of_squares(*inverse) <= kOrthogonalityTolerance)) {
    return std::nullopt;
  }
  inverse->each_col() /= norms;

  basis.whitener = DoubleDoubleMatrix(moments.width(), basis.kept.size());
  basis.whitener.set(lead, 0, 1 / square_root(sums(lead, lead)));
  for (std::size_t j = 0; j < rest.size(); ++j) {
    basis.whitener.set(lead, j + 1, -kernels().dot(means.column(), {inverse->colptr(j)}, j + 1));
    for (std::size_t i = 0; i <= j; ++i) basis.whitener.set(rest[i], j + 1, inverse->at(i, j));
  }
  basis.relations = DoubleDoubleMatrix(moments.width(), basis.aliased.size());
  for (std::size_t a = 0; a < basis.aliased.size(); ++a)
    basis.relations.set(basis.aliased[a], a, 1);
  return basis;
}

// Z' times an augmented column.
DoubleDoubleMatrix project(const Solution& solution, std::size_t column) {
  return transposed_product(
      solution.basis.whitener,
      submatrix(solution.moments.sums, make_index_range(0, solution.width()), {column}));
}

// The squared residual of an augmented column on the model's.
double compute_residual_square(const Solution& solution, std::size_t column) {
  const DoubleDouble square = solution.moments.sums(column, column);
  return std::max(0.0, (square - sum_of_squares(project(solution, column))).hi);
}

// Least squares spreads the rounding errors of a relation over all earlier columns. This solves
// each such relation again without the columns whose multipliers those errors could explain.
void prune_relations(const Moments& moments, Basis& basis, const Workers& workers) {
  std::vector<double> variances(moments.width());  // The diagonal of the inverse, up to `rank`.
  std::size_t rank = 0;
  for (std::size_t a = 0; a < basis.aliased.size(); ++a) {
    for (; rank < basis.kept.size() && basis.kept[rank] < basis.aliased[a]; ++rank) {
      for (const std::size_t j : basis.kept)
        variances[j] += std::pow(basis.whitener(j, rank).hi, 2);
    }
    if (!is_rounded_relation(moments, basis.relations.column(a))) continue;
    const double bound = moments.bound_rounding(basis.relations.column(a));
    Indices columns;
    for (std::size_t j = 0; j <= basis.aliased[a]; ++j) {
      if (std::abs(basis.relations(j, a).hi) > bound * std::sqrt(variances[j]))
        columns.push_back(j);
    }
    const std::size_t last = columns.size() - 1;
    const Basis pruned =
        compute_basis(submatrix(moments.sums, columns, columns), 0, columns.size(), workers);
    if (!pruned.aliased.empty()) continue;
    DoubleDoubleMatrix relation(moments.width());
    for (std::size_t k = 0; k <= last; ++k) {
      relation.set(columns[k], 0, pruned.whitener(k, last) / pruned.whitener(last, last));
    }
    if (compute_norm(moments.sums, relation.column(), relation.rows) > bound) continue;
    for (std::size_t j = 0; j < relation.rows; ++j) basis.relations.set(j, a, relation(j));
  }
}

Solution solve_with_basis(const Moments& moments, bool intercept, Basis basis) {
  Solution solution;
  solution.moments = moments;
  solution.intercept = intercept;
  solution.basis = std::move(basis);
  solution.precision_level = moments.precise ? 2 : 1;
  solution.coefficients = product(solution.basis.whitener, compute_effects(solution, false));
  // T'X'XT is I only to rounding, so y'y - |Z'y|^2 would lose digits that this form keeps.
  DoubleDoubleMatrix equation(moments.width() + 1);
  kernels().add_scaled(equation.column(), 1, solution.coefficients.column(), moments.width());
  equation.set(moments.width(), 0, -1);
  solution.residual_square =
      std::max(0.0, transposed_product(equation, product(moments.sums, equation))(0).hi);
  return solution;
}

// The squared length of T, were the columns moved by `shift` and then of unit length.
double compute_amplification(const Solution& solution, std::vector<double> shift) {
  const DoubleDoubleMatrix& sums = solution.moments.sums;
  const DoubleDoubleMatrix& whitener = solution.basis.whitener;
  std::vector<double> square(solution.width());
  for (std::size_t k = 0; k < square.size(); ++k) {
    square[k] = std::abs((sums(k, k) - (sums(0, k) * 2 - sums(0, 0) * shift[k]) * shift[k]).hi);
  }
  shift[0] = 1;
  double sum = 0;
  for (std::size_t j = 0; j < whitener.columns; ++j) {
    const Span t = whitener.column(j);
    sum += square[0] * std::pow(kernels().dot(t, {shift.data()}, square.size()).hi, 2);
    for (std::size_t k = 1; k < square.size(); ++k) sum += square[k] * t.hi[k] * t.hi[k];
  }
  return sum;
}

}  // namespace

std::vector<double> Solution::compute_variance_floors() const {
  std::vector<double> floors(rank());
  if (covariance.empty()) return floors;
  double largest = variance();
  for (std::size_t j = 0; j < rank(); ++j) largest = std::max(largest, covariance[j * rank() + j]);
  // The first term is the rounding of the sums; the second is the error in Z itself.
  for (std::size_t j = 0; j < rank(); ++j) {
    floors[j] = 4e-15 * std::abs(covariance[j * rank() + j]) +
                kOrthogonalityTolerance * kOrthogonalityTolerance * largest;
  }
  return floors;
}

bool is_rounded_relation(const Moments& moments, Span relation) {
  return moments.rounding.columns > 0 &&
         compute_norm(moments.sums, relation, moments.width()) >
             kAliasTolerance * compute_relation_size(moments.sums, relation, moments.width());
}

double compute_shifted_amplification(const Solution& solution) {
  return compute_amplification(solution, solution.moments.shift);
}

double compute_orthogonality_error_bound(const Solution& solution) {
  const double error =
      kDoubleDoubleError * compute_amplification(solution, std::vector<double>(solution.width()));
  return solution.moments.precise ? error
                                  : error + kDoubleError * compute_shifted_amplification(solution);
}

double compute_constant_residual(const Solution& solution) {
  return solution.intercept ? 0
                            : compute_residual_square(solution, 0) / solution.moments.sums(0, 0).hi;
}

std::optional<Solution> solve_in_doubles(const Moments& moments, bool intercept,
                                         const Workers& workers) {
  std::optional<Basis> basis = compute_basis_in_doubles(moments, intercept ? 0 : 1, workers);
  if (!basis) return std::nullopt;
  Solution solution = solve_with_basis(moments, intercept, std::move(*basis));
  if (!(compute_orthogonality_error_bound(solution) <= kOrthogonalityTolerance))
    return std::nullopt;
  return solution;
}

Solution solve_moments(const Moments& moments, bool intercept, const Workers& workers) {
  // Whether other columns span the constant can be decided only with a basis in double-double.
  if (!moments.precise && intercept) {
    if (auto solution = solve_in_doubles(moments, intercept, workers)) return std::move(*solution);
  }
  Basis basis =
      compute_basis(moments.sums, intercept ? 0 : 1, moments.width(), workers, moments.rounding);
  if (moments.rounding.columns > 0) prune_relations(moments, basis, workers);
  return solve_with_basis(moments, intercept, std::move(basis));
}

Solution solve_subset(const Solution& solution, const Indices& columns, std::size_t response,
                      const Workers& workers) {
  const bool intercept = !columns.empty() && columns[0] == 0;
  Indices augmented = columns;
  if (!intercept) augmented.insert(augmented.begin(), 0);
  augmented.push_back(response);
  Solution result = solve_moments(solution.moments.select(augmented), intercept, workers);
  finalize_sums_of_squares(result, 0);
  return result;
}

void rewhiten(Solution& solution, const std::vector<double>& gram, const Workers& workers) {
  const auto inverse =
      compute_inverse_cholesky({gram.data(), solution.rank(), solution.rank()}, workers);
  if (!inverse) throw std::runtime_error("the whitened columns are not independent");
  solution.basis.whitener = product(solution.basis.whitener, to_double_double(*inverse));
  solution.precision_level = 3;
}

DoubleDoubleMatrix compute_effects(const Solution& solution, bool about_mean) {
  const DoubleDoubleMatrix& sums = solution.moments.sums;
  const std::size_t y = solution.width();
  DoubleDoubleMatrix cross = submatrix(sums, make_index_range(0, y), {y});
  if (about_mean) kernels().add_scaled(cross.column(), -sums(0, y) / sums(0, 0), sums.column(0), y);
  return transposed_product(solution.basis.whitener, cross);
}

void finalize_sums_of_squares(Solution& solution, double response_norm) {
  const Moments& moments = solution.moments;
  const std::size_t y = solution.width();
  if (!solution.intercept) {
    const DoubleDoubleMatrix ones = product(solution.basis.whitener, project(solution, 0));
    const double size = 1 + compute_relation_size(moments.sums, ones.column(), y) / moments.norm(0);
    const double tolerance =
        kAliasTolerance * size + moments.bound_rounding(ones.column()) / moments.norm(0);
    solution.centred = compute_constant_residual(solution) <=
                       (moments.precise ? tolerance * tolerance : 10 * kOrthogonalityTolerance);
  }
  solution.total_square =
      sum_of_squares(compute_effects(solution, solution.centred)).hi + solution.residual_square;

  // Terms far above the response's spread come from large column means, not from rounding in y.
  const double terms = compute_relation_size(moments.sums, solution.coefficients.column(), y);
  const double size = std::max(response_norm, moments.norm(y));
  const double noise = kExactFit * (size + std::min(terms, 1e6 * std::sqrt(solution.total_square)));
  if (solution.residual_square > noise * noise && solution.residual_df() > 0) return;
  solution.residual_square = 0;
  if (std::sqrt(solution.total_square) <= kExactFit * size) solution.total_square = 0;
  const arma::vec row_norms =
      arma::sqrt(arma::sum(arma::square(to_doubles(solution.basis.whitener)), 1));
  for (std::size_t j = 0; j < y; ++j) {
    if (std::abs(solution.coefficients(j).hi) < 1e-10 * noise * row_norms[j]) {
      solution.coefficients.set(j, 0, 0);
    }
  }
}

}  // namespace leastsq
