// Entry points for reading a model's slopes. R/slopes-monomials.R makes the monomials.
#include "bind_convert.h"
#include "core/inference/rescaling.h"
#include "core/inference/standardized.h"

namespace {

std::vector<Monomial> as_monomials(const Rcpp::List& monomials) {
  std::vector<Monomial> result;
  for (SEXP monomial : monomials) result.push_back(Rcpp::as<Monomial>(monomial));
  return result;
}

std::vector<FactorCoding> as_factor_codings(const Rcpp::List& codings) {
  std::vector<FactorCoding> result;
  for (SEXP coding : codings) {
    result.push_back({Rcpp::as<Monomial>(get_field(coding, "dummies")),
                      Rcpp::as<Monomial>(get_field(coding, "contrasts")),
                      as_doubles(get_field(coding, "coding"))});
  }
  return result;
}

Rcpp::List from_values(const FunctionValues& values) {
  return Rcpp::List::create(_["estimates"] = from_doubles(values.estimates),
                            _["std_errors"] = from_doubles(values.std_errors),
                            _["directions"] = values.directions,
                            _["not_estimable"] = from_indices(values.not_estimable));
}

}  // namespace

// Each of `products` is a list of numbers, one or one per function. Their product multiplies the
// coefficient of its model column.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_evaluate_functions(SEXP solution, const Rcpp::List& products, SEXP columns,
                                  int count, SEXP workers) {
  const Indices column = as_indices(columns);
  std::vector<std::vector<std::vector<double>>> factors(column.size());
  for (R_xlen_t e = 0; e < products.size(); ++e) {
    for (SEXP factor : Rcpp::List(products[e])) factors[e].push_back(as_doubles(factor));
  }
  const auto function = [&](std::size_t f) {
    LinearFunction result;
    for (std::size_t e = 0; e < column.size(); ++e) {
      DoubleDouble value = 1;
      for (const std::vector<double>& factor : factors[e])
        value = value * factor.at(f % factor.size());
      result.push_back({column[e], value});
    }
    return result;
  };
  return from_values(
      evaluate_functions(as_solution(solution), count, function, as_workers(workers)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_standardize_solution(SEXP solution, const Rcpp::List& monomials) {
  return from_doubles(standardize(as_solution(solution), as_monomials(monomials)));
}

// `column` is a model column; see core/inference/standardized.h.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_standardized_scores(SEXP design, SEXP solution, SEXP residuals,
                                           const Rcpp::List& monomials, int column, SEXP workers) {
  const Design rows = as_design(design);
  const Solution fit = as_solution(solution);
  const Rcpp::RObject coefficients = allocate_uninitialized(rows.rows);
  const Rcpp::RObject scales = allocate_uninitialized(rows.rows);
  const double std_error = compute_standardized_scores(
      rows, fit, as_column_view(residuals).real, standardize_atoms(fit, as_monomials(monomials)),
      column - 1, {REAL(coefficients), REAL(scales)}, as_workers(workers));
  return Rcpp::List::create(_["coefficients"] = coefficients, _["scales"] = scales,
                            _["std_error"] = std_error);
}

// The factors of all model columns follow one another, and `degrees` says how many each has.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_expand_equation(SEXP solution, const Rcpp::IntegerVector& degrees,
                               const Rcpp::IntegerVector& atoms, const Rcpp::NumericVector& shifts,
                               const Rcpp::NumericVector& scales, const Rcpp::List& codings,
                               SEXP workers) {
  std::vector<std::vector<Factor>> columns(degrees.size());
  for (R_xlen_t j = 0, index = 0; j < degrees.size(); ++j) {
    for (int k = 0; k < degrees[j]; ++k, ++index)
      columns[j].push_back({atoms[index], shifts[index], scales[index]});
  }
  const Solution fit = as_solution(solution);
  const RawEquation raw = expand_equation(fit, columns, as_factor_codings(codings));
  FunctionValues values = evaluate_functions(
      fit, raw.functions.size(), [&](std::size_t f) { return raw.functions[f]; },
      as_workers(workers));
  for (std::size_t f = 0; f < raw.functions.size(); ++f) {
    if (raw.functions[f].empty()) values.estimates[f] = values.std_errors[f] = kMissing;
  }
  return Rcpp::List::create(_["monomials"] = raw.monomials,
                            _["monomial_indices"] = from_indices(raw.monomial_indices),
                            _["values"] = from_values(values));
}
