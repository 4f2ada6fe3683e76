#include "core/inference/collinearity.h"

#include <algorithm>

#include "core/inference/estimates.h"
#include "core/inference/relations.h"
#include "core/numeric/algebra.h"

namespace leastsq {
namespace {

// The unrestricted solution on the same columns, with or without the constant.
Solution solve_unrestricted(const Solution& solution, bool intercept, const Workers& workers) {
  if (solution.intercept == intercept && solution.rank() == solution.basis.kept.size()) {
    return solution;
  }
  return solve_moments(solution.moments, intercept, workers);
}

// The logarithm of the determinant of a Gram matrix's columns from `first`, given those before.
double compute_log_determinant(const DoubleDoubleMatrix& gram, std::size_t first,
                               const Workers& workers) {
  const Basis basis = compute_basis(gram, 0, gram.rows, workers);
  if (!basis.aliased.empty()) return kMissing;
  double sum = 0;
  for (std::size_t k = first; k < gram.rows; ++k) sum -= 2 * std::log(basis.whitener(k, k).hi);
  return sum;
}

// The determinant of the columns' own cross-products times that of their block of inverse(X'X).
double compute_log_inflation(const Solution& solution, const Indices& kept,
                             const Workers& workers) {
  Indices columns = kept;
  if (solution.intercept) columns.insert(columns.begin(), 0);
  DoubleDoubleMatrix rows(solution.rank(), kept.size());
  for (std::size_t j = 0; j < kept.size(); ++j) {
    for (std::size_t k = 0; k < solution.rank(); ++k) {
      rows.set(k, j, solution.basis.whitener(kept[j], k));
    }
  }
  return compute_log_determinant(submatrix(solution.moments.sums, columns, columns),
                                 columns.size() - kept.size(), workers) +
         compute_log_determinant(transposed_product(rows, rows), 0, workers);
}

// Which terms share an exact relation with another term.
std::vector<bool> find_dependent_terms(const Solution& solution,
                                       const std::vector<Indices>& terms) {
  std::vector<bool> result(terms.size());
  for (const Relation& relation : find_relations(solution)) {
    const auto is_in_relation = [&](std::size_t augmented) {
      const std::size_t j = augmented - solution.first();
      return relation.exact && (j == relation.column || relation.multipliers[j] != 0);
    };
    Indices members;
    for (std::size_t t = 0; t < terms.size(); ++t) {
      if (std::any_of(terms[t].begin(), terms[t].end(), is_in_relation)) members.push_back(t);
    }
    for (const std::size_t t : members) result[t] = result[t] || members.size() > 1;
  }
  return result;
}

}  // namespace

ColumnSummary summarize_columns(const Moments& moments) {
  const DoubleDoubleMatrix& sums = moments.sums;
  const auto centred = [&](std::size_t i, std::size_t j) {
    return (sums(i, j) - sums(0, i) / sums(0, 0) * sums(0, j)).hi;
  };
  const double divisor = std::sqrt(sums(0, 0).hi * (moments.cases - 1) / moments.cases);
  ColumnSummary result;
  std::vector<double> norms(sums.rows);
  for (std::size_t j = 1; j < sums.rows; ++j) {
    const double norm = std::sqrt(centred(j, j));
    norms[j] = norm > 2 * kAliasTolerance * moments.norm(j) ? norm : 0;
    result.means.push_back((sums(0, j) / sums(0, 0)).hi / moments.scale[j]);
    result.deviations.push_back(norms[j] / divisor / moments.scale[j]);
  }
  for (std::size_t j = 1; j < sums.rows; ++j) {
    for (std::size_t i = 1; i < sums.rows; ++i) {
      const double lengths = norms[i] * norms[j];
      const double cosine = i == j ? 1 : centred(std::min(i, j), std::max(i, j)) / lengths;
      result.correlations.push_back(lengths > 0 ? std::clamp(cosine, -1.0, 1.0) : kMissing);
    }
  }
  return result;
}

std::vector<Inflation> compute_variance_inflation(const Solution& solution,
                                                  const std::vector<Indices>& terms, bool centred,
                                                  const Workers& workers) {
  const Solution unrestricted = solve_unrestricted(solution, centred, workers);
  const std::vector<bool> is_dependent = find_dependent_terms(unrestricted, terms);
  const Indices& all = unrestricted.basis.kept;
  std::vector<Inflation> result;
  for (std::size_t t = 0; t < terms.size(); ++t) {
    Indices kept;
    std::set_intersection(terms[t].begin(), terms[t].end(), all.begin(), all.end(),
                          std::back_inserter(kept));
    if (is_dependent[t] || kept.empty()) {
      result.push_back({arma::datum::inf, terms[t].size()});
      continue;
    }
    // A term and the rest of the model have the same factor, so use the narrower one.
    Indices rest;
    std::set_difference(all.begin() + (centred ? 1 : 0), all.end(), kept.begin(), kept.end(),
                        std::back_inserter(rest));
    const double log_factor =
        compute_log_inflation(unrestricted, rest.size() < kept.size() ? rest : kept, workers);
    result.push_back(
        {std::isnan(log_factor) ? arma::datum::inf : std::max(log_factor, 0.0), kept.size()});
  }
  return result;
}

Spectrum decompose_variance(const Solution& solution, const Workers& workers) {
  const Solution unrestricted = solve_unrestricted(solution, solution.intercept, workers);
  const std::size_t rank = unrestricted.rank();
  const std::size_t columns = unrestricted.width() - unrestricted.first();
  arma::mat factor = to_doubles(compress_data(unrestricted));
  factor.shed_row(rank);
  factor.shed_col(columns);
  factor.resize(columns, columns);
  // Subtracts each relation's residual, which is not 0 if inputs are rounded.
  const arma::mat null_space = to_doubles(unrestricted.basis.relations).tail_rows(columns);
  for (std::size_t a = 0; a < null_space.n_cols; ++a) {
    factor.col(unrestricted.basis.aliased[a] - unrestricted.first()) -=
        arma::vec(factor * null_space.col(a));
  }
  arma::mat left;
  arma::vec values;
  arma::mat right;
  if (columns > 0 && !arma::svd_econ(left, values, right, arma::normalise(factor), "right")) {
    throw std::runtime_error("a singular value decomposition failed");
  }
  values.tail(columns - rank).zeros();
  arma::mat proportions = arma::square(right.t());
  for (std::size_t j = 0; j < columns; ++j) {
    arma::vec proportion = proportions.col(j);
    // A coefficient in an exact relation has all of its infinite variance there.
    if (arma::accu(proportion.tail(columns - rank)) > kSquaredCosineTolerance) {
      proportion.head(rank).zeros();
    } else {
      proportion.tail(columns - rank).zeros();
      proportion.head(rank) /= arma::square(values.head(rank));
    }
    proportions.col(j) = proportion / arma::accu(proportion);
  }
  return {flatten(values), flatten(proportions)};
}

}  // namespace leastsq
