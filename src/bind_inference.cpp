// Entry points that need a solution but no rows.
#include "bind_convert.h"
#include "core/inference/cluster_leverage.h"
#include "core/inference/estimates.h"
#include "core/inference/hypothesis.h"
#include "core/inference/relations.h"

namespace {

Equations as_equations(SEXP equations) {
  return {as_doubles(get_field(equations, "left")), as_doubles(get_field(equations, "right")),
          Rf_asLogical(get_field(equations, "estimable_part")) == TRUE};
}

Rcpp::NumericVector from_square_matrix(const std::vector<double>& values, std::size_t order) {
  Rcpp::NumericVector result = from_doubles(values);
  result.attr("dim") = Rcpp::Dimension(order, order);
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_build_report(SEXP solution, SEXP workers) {
  return build_report(as_solution(solution), as_workers(workers));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_compute_covariance(SEXP solution, bool unscaled, SEXP workers) {
  const Solution fit = as_solution(solution);
  return from_square_matrix(compute_covariance(fit, unscaled, as_workers(workers)),
                            fit.width() - fit.first());
}

// The estimated coefficients' classical standard errors, over s.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_unscaled_errors(SEXP solution) {
  return compute_unscaled_errors(as_solution(solution));
}

// Z'y in the response's units: one effect per estimated coefficient, in order.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_effects(SEXP solution) {
  const Solution fit = as_solution(solution);
  std::vector<double> result = compute_effects(fit, false).get_high_parts();
  for (double& effect : result) effect *= fit.length(1);
  return result;
}

// F for each set of effects being 0.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_test_effects(SEXP solution, const Rcpp::List& sets, SEXP workers) {
  const Solution fit = as_solution(solution);
  const DoubleDoubleMatrix all_effects = compute_effects(fit, false);
  std::vector<double> statistics;
  for (SEXP set : sets) {
    const Indices indices = as_indices(set);
    DoubleDoubleMatrix directions(fit.rank(), indices.size());
    for (std::size_t k = 0; k < indices.size(); ++k) directions.set(indices[k], k, 1);
    statistics.push_back(compute_wald_statistic(
        fit, directions, submatrix(all_effects, indices, {0}), as_workers(workers)));
  }
  return from_doubles(statistics);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_relations(SEXP solution) {
  const std::vector<Relation> relations = find_relations(as_solution(solution));
  Rcpp::List result(relations.size());
  std::transform(relations.begin(), relations.end(), result.begin(), [](const Relation& relation) {
    return Rcpp::List::create(_["column"] = static_cast<int>(relation.column) + 1,
                              _["exact"] = relation.exact, _["rounded"] = relation.rounded,
                              _["multipliers"] = relation.multipliers);
  });
  return result;
}

// Regresses one augmented column on others, counted from 1, which is the constant.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_solve_subset(SEXP solution, SEXP columns, int response, SEXP workers) {
  const Workers pool = as_workers(workers);
  return build_report(solve_subset(as_solution(solution), as_indices(columns), response - 1, pool),
                      pool);
}

// One test for each set of equations.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_test_hypotheses(SEXP solution, const Rcpp::List& hypotheses, SEXP workers) {
  const Solution fit = as_solution(solution);
  const Workers pool = as_workers(workers);
  Rcpp::List result(hypotheses.size());
  for (R_xlen_t h = 0; h < hypotheses.size(); ++h) {
    const Constraint constraint = build_constraint(fit, as_equations(hypotheses[h]), pool);
    std::vector<double> errors = compute_std_errors(fit, constraint.functions, pool);
    std::vector<double> gaps(errors.size());
    for (std::size_t e = 0; e < errors.size(); ++e) {
      errors[e] *= constraint.units[e];
      gaps[e] = constraint.gaps(e).hi * constraint.units[e];
    }
    result[h] = Rcpp::List::create(
        _["df"] = static_cast<int>(constraint.directions.columns),
        _["statistic"] = from_doubles(
            {compute_wald_statistic(fit, constraint.directions, constraint.distance, pool)}),
        _["extra_norm"] = fit.length(sum_of_squares(constraint.distance).hi), _["gaps"] = gaps,
        _["std_errors"] = from_doubles(errors),
        _["directions"] = constraint.directions.get_high_parts(),
        _["distance"] = constraint.distance.get_high_parts(),
        _["not_estimable"] = from_indices(constraint.not_estimable),
        _["contradictory"] = from_indices(constraint.contradictory));
  }
  return result;
}

// The solution that satisfies `equations`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_restrict_solution(SEXP solution, SEXP equations, SEXP workers) {
  const Solution fit = as_solution(solution);
  return from_solution(
      restrict_solution(fit, build_constraint(fit, as_equations(equations), as_workers(workers))));
}

// [[Rcpp::export(rng = false)]]
bool cpp_is_nearly_singular(SEXP meat, SEXP solution, SEXP workers) {
  return is_nearly_singular(as_doubles(meat), as_solution(solution), as_workers(workers));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_find_null_space(SEXP meat, SEXP solution) {
  return find_null_space(as_doubles(meat), as_solution(solution));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_make_cluster_multipliers(int cluster_count) {
  return make_cluster_multipliers(cluster_count);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_match_eigenvectors(SEXP gram, int rank, SEXP multipliers) {
  return match_eigenvectors(as_doubles(gram), rank, as_doubles(multipliers));
}

// [[Rcpp::export(rng = false)]]
double cpp_get_min_full_leverage() { return 1 - kFullLeverage; }
