#include "core/inference/rescaling.h"

#include <algorithm>
#include <map>

#include "core/numeric/algebra.h"

namespace leastsq {
namespace {

// Monomials are sorted here, so that equal ones compare equal.
using Polynomial = std::map<Monomial, DoubleDouble>;
using MonomialIndices = std::map<Monomial, std::size_t>;

Monomial multiply_by_atom(Monomial monomial, int atom) {
  monomial.insert(std::upper_bound(monomial.begin(), monomial.end(), atom), atom);
  return monomial;
}

Polynomial expand(const std::vector<Factor>& factors) {
  Polynomial product{{{}, 1}};
  for (const Factor& factor : factors) {
    Polynomial next;
    const auto add = [&](const Monomial& to, DoubleDouble value) { next[to] = next[to] + value; };
    for (const auto& [monomial, value] : product) {
      if (factor.shift != 0) add(monomial, value * factor.shift);
      add(multiply_by_atom(monomial, factor.atom), value * factor.scale);
    }
    product = std::move(next);
  }
  return product;
}

bool is_aliased(const Solution& solution, std::size_t column) {
  const Indices& aliased = solution.basis.aliased;
  return std::count(aliased.begin(), aliased.end(), column + solution.first()) > 0;
}

// A sum of atoms, in which atom 0 is the constant.
using Sum = std::vector<std::pair<int, double>>;
using Identities = std::map<int, Sum>;

// The constant and the contrasts as sums of the dummies, and the reverse where there is one.
Identities build_identities(const FactorCoding& factor_coding) {
  const Monomial& dummies = factor_coding.dummies;
  Identities sums;
  for (const int dummy : dummies) sums[0].emplace_back(dummy, 1);
  if (factor_coding.contrasts.empty()) {
    for (const int dummy : dummies) {
      const bool first = dummy == dummies[0];
      sums[dummies[0]].emplace_back(first ? 0 : dummy, first ? 1 : -1);
    }
    return sums;
  }
  const Monomial atoms = multiply_by_atom(factor_coding.contrasts, 0);
  const arma::mat coding =
      arma::join_rows(arma::ones(dummies.size()),
                      arma::mat(factor_coding.coding.data(), dummies.size(), atoms.size() - 1));
  arma::mat inverse;
  const bool invertible = coding.is_square() && arma::inv(inverse, coding);
  for (std::size_t level = 0; level < dummies.size(); ++level) {
    for (std::size_t k = 0; k < atoms.size(); ++k) {
      if (k > 0) sums[atoms[k]].emplace_back(dummies[level], coding(level, k));
      if (invertible) sums[dummies[level]].emplace_back(atoms[k], inverse(k, level));
    }
  }
  return sums;
}

// A monomial that the model lacks, such as the baseline's dummy or the constant, may be a sum of
// those that it has, once some of the `unused` factors are coded in the other way.
std::optional<Polynomial> express_in_model(const Monomial& monomial,
                                           const MonomialIndices& model_monomials,
                                           const std::vector<const Identities*>& unused) {
  if (model_monomials.count(monomial) > 0) return Polynomial{{monomial, 1}};
  for (const Identities* factor_coding : unused) {
    const auto match = std::find_if(monomial.begin(), monomial.end(),
                                    [&](int atom) { return factor_coding->count(atom) > 0; });
    const int atom = match == monomial.end() ? 0 : *match;
    const Sum& parts = factor_coding->at(atom);
    // Trying every factor in every order would take factorial time.
    const Monomial last = multiply_by_atom(monomial, parts.back().first);
    const auto contains_last = [&](const MonomialIndices::value_type& entry) {
      return std::includes(entry.first.begin(), entry.first.end(), last.begin(), last.end());
    };
    if (atom == 0 && std::none_of(model_monomials.begin(), model_monomials.end(), contains_last))
      continue;
    Monomial rest = monomial;
    rest.erase(std::remove(rest.begin(), rest.end(), atom), rest.end());
    std::vector<const Identities*> others = unused;
    others.erase(std::find(others.begin(), others.end(), factor_coding));
    Polynomial sum;
    const auto add = [&](const Sum::value_type& part) {
      const auto inner = express_in_model(
          part.first == 0 ? rest : multiply_by_atom(rest, part.first), model_monomials, others);
      for (const auto& [to, value] : inner.value_or(Polynomial{})) {
        sum[to] = sum[to] + value * part.second;
      }
      return inner.has_value();
    };
    if (std::all_of(parts.begin(), parts.end(), add)) return sum;
  }
  return std::nullopt;
}

}  // namespace

RawEquation expand_equation(const Solution& solution,
                            const std::vector<std::vector<Factor>>& columns,
                            const std::vector<FactorCoding>& factor_codings) {
  std::vector<Identities> sums(factor_codings.size());
  std::transform(factor_codings.begin(), factor_codings.end(), sums.begin(), build_identities);
  std::vector<const Identities*> unused(sums.size());
  std::iota(unused.begin(), unused.end(), sums.data());
  std::vector<Monomial> monomials(columns.size());
  MonomialIndices model_monomials;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (const Factor& factor : columns[j])
      monomials[j] = multiply_by_atom(monomials[j], factor.atom);
    model_monomials.emplace(monomials[j], j);
  }
  std::map<Monomial, LinearFunction> functions;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (const auto& [summand, value] : expand(columns[j])) {
      const Polynomial sum =
          express_in_model(summand, model_monomials, unused).value_or(Polynomial{{summand, 1}});
      for (const auto& [monomial, multiplier] : sum) {
        LinearFunction& function = functions[monomial];
        if (!is_aliased(solution, j)) function.push_back({j, value * multiplier});
      }
    }
  }
  RawEquation result;
  MonomialIndices rows;
  const auto get_row = [&](const Monomial& monomial) {
    const auto [row, is_new] = rows.emplace(monomial, rows.size());
    if (is_new) {
      result.monomials.push_back(monomial);
      result.functions.push_back(functions[monomial]);
    }
    return row->second;
  };
  std::vector<Monomial> leading;
  for (const auto& [monomial, function] : functions) {
    if (monomial.empty() || model_monomials.count(monomial) == 0) leading.push_back(monomial);
  }
  std::stable_sort(leading.begin(), leading.end(), [](const Monomial& left, const Monomial& right) {
    return left.size() < right.size();
  });
  std::for_each(leading.begin(), leading.end(), get_row);
  for (const Monomial& monomial : monomials) result.monomial_indices.push_back(get_row(monomial));
  return result;
}

Standardization standardize_atoms(const Solution& solution, std::vector<Monomial> columns) {
  Indices by_degree = make_index_range(0, columns.size());
  std::stable_sort(by_degree.begin(), by_degree.end(), [&](std::size_t left, std::size_t right) {
    return columns[left].size() < columns[right].size();
  });
  MonomialIndices monomial_indices;
  for (const std::size_t j : by_degree) {
    Monomial& monomial = columns[j];
    std::sort(monomial.begin(), monomial.end());
    for (std::size_t k = 0; monomial.size() > 1 && k < monomial.size(); ++k) {
      Monomial lower = monomial;
      lower.erase(lower.begin() + static_cast<std::ptrdiff_t>(k));
      if (monomial_indices.count(lower) == 0)
        monomial = {-1 - static_cast<int>(j)};  // An atom of its own.
    }
    if (!monomial.empty()) monomial_indices.emplace(monomial, j);
  }

  Standardization result{summarize_columns(solution.moments), {}, std::move(columns), {}, {}};
  for (const auto& [monomial, j] : monomial_indices) {
    if (monomial.size() == 1) result.atom_columns[monomial[0]] = j + solution.first();
  }
  result.functions.resize(result.monomials.size());
  std::vector<DoubleDouble> sums(result.monomials.size());
  for (const std::size_t augmented : solution.basis.kept) {
    std::vector<Factor> factors;
    for (const int atom : result.monomials[augmented - solution.first()]) {
      // The summary leaves out the constant, which is augmented column 0.
      const std::size_t index = result.atom_columns.at(atom) - 1;
      factors.push_back({atom, result.summary.means[index], result.summary.deviations[index]});
    }
    const DoubleDouble coefficient = solution.coefficients(augmented) * solution.unit(augmented);
    for (const auto& [monomial, value] : expand(factors)) {
      if (monomial.empty()) continue;
      const std::size_t j = monomial_indices.at(monomial);
      sums[j] = sums[j] + value * coefficient;
      result.functions[j].push_back({augmented - solution.first(), value});
    }
  }
  for (const DoubleDouble sum : sums) result.slopes.push_back(sum.hi);
  return result;
}

std::vector<double> standardize(const Solution& solution, std::vector<Monomial> columns) {
  const Standardization standardization = standardize_atoms(solution, std::move(columns));
  std::vector<double> result(standardization.slopes.size(), kMissing);
  for (const std::size_t augmented : solution.basis.kept) {
    const std::size_t j = augmented - solution.first();
    const double value = standardization.slopes[j] / standardization.summary.deviations.back();
    if (std::isfinite(value)) result[j] = value;
  }
  return result;
}

}  // namespace leastsq
