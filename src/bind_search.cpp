// Entry points of model search. R/select-candidates.R makes the list of candidates.
#include <array>

#include "bind_convert.h"
#include "core/inference/estimates.h"
#include "core/search/press.h"
#include "core/search/stepwise.h"
#include "core/search/subsets.h"

namespace {

search::Terms as_terms(SEXP terms) {
  const Rcpp::IntegerVector numbers(terms);
  return {numbers.begin(), numbers.end()};
}

search::Candidates as_candidates(SEXP candidates, const Solution& solution) {
  search::Candidates result{compress_data(solution).get_high_parts(),
                            as_terms(get_field(candidates, "assign")),
                            {search::Terms()},
                            as_terms(get_field(candidates, "kept")),
                            std::vector<double>(solution.width() + 1 - solution.first())};
  for (std::size_t a = 0; a < solution.basis.aliased.size(); ++a) {
    const Span relation = solution.basis.relations.column(a);
    if (!is_rounded_relation(solution.moments, relation)) continue;
    result.errors[solution.basis.aliased[a] - solution.first()] =
        solution.moments.bound_rounding(relation);
  }
  for (SEXP margins : Rcpp::List(get_field(candidates, "margins"))) {
    result.margins.push_back(as_terms(margins));
  }
  return result;
}

// The residual norm, rank, R-squared, adjusted R-squared and s.
constexpr std::size_t kStatisticCount = 5;

struct Model {
  search::Terms terms;
  std::array<double, kStatisticCount> statistics;
};

// The augmented columns of the intercept and the sorted `terms`.
Indices list_model_columns(const search::Terms& terms, const search::Terms& term_of,
                           const Solution& solution) {
  Indices columns;
  for (std::size_t j = 0; j < term_of.size(); ++j) {
    if (term_of[j] == 0 || std::binary_search(terms.begin(), terms.end(), term_of[j])) {
      columns.push_back(j + solution.first());
    }
  }
  return columns;
}

// Solves each model from the moments, as accurately as a separate fit. It uses one thread, since
// not every BLAS is thread-safe.
std::vector<Model> solve_models(const std::vector<search::Terms>& term_sets,
                                const search::Candidates& candidates, const Solution& solution,
                                const Workers& workers) {
  std::vector<Model> models;
  for (const search::Terms& terms : term_sets) {
    workers.poll(static_cast<double>(models.size()) / static_cast<double>(term_sets.size()));
    const Indices columns = list_model_columns(terms, candidates.term_of, solution);
    const Solution model = solve_subset(solution, columns, solution.width(), workers);
    const Estimates fit = compute_estimates(model, workers);
    models.push_back({terms,
                      {model.length(model.residual_square), static_cast<double>(model.rank()),
                       fit.r_squared, fit.adj_r_squared, model.length(model.variance())}});
  }
  return models;
}

// Each model's `terms`, and a column of `statistics` per model.
Rcpp::List from_models(const std::vector<Model>& models) {
  std::vector<search::Terms> terms;
  std::vector<double> statistics;
  for (const Model& model : models) {
    terms.push_back(model.terms);
    statistics.insert(statistics.end(), model.statistics.begin(), model.statistics.end());
  }
  Rcpp::NumericVector table = from_doubles(statistics);
  table.attr("dim") = Rcpp::Dimension(kStatisticCount, models.size());
  return Rcpp::List::create(_["terms"] = terms, _["statistics"] = table);
}

}  // namespace

// By size, the best first.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_best_subsets(SEXP candidates, int model_count, int max_size, SEXP workers) {
  const Solution solution = as_solution(get_field(candidates, "solution"));
  const search::Candidates search_space = as_candidates(candidates, solution);
  const Workers pool = as_workers(workers);
  const std::vector<search::Terms> term_sets =
      search::find_best_subsets(search_space, model_count, max_size, pool);
  std::vector<Model> models = solve_models(term_sets, search_space, solution, pool);
  std::stable_sort(models.begin(), models.end(), [](const Model& left, const Model& right) {
    return std::make_pair(left.terms.size(), left.statistics[0]) <
           std::make_pair(right.terms.size(), right.statistics[0]);
  });
  return from_models(models);
}

// The square root of PRESS for each of `term_sets`, which are sorted.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_compute_press_norms(SEXP candidates, const Rcpp::List& term_sets,
                                            SEXP design, SEXP frequency, SEXP workers) {
  const Solution solution = as_solution(get_field(candidates, "solution"));
  const search::Terms term_of = as_terms(get_field(candidates, "assign"));
  std::vector<Indices> models;
  for (SEXP terms : term_sets) {
    models.push_back(list_model_columns(as_terms(terms), term_of, solution));
  }
  return from_doubles(search::compute_press_norms(
      as_design(design), solution, models, as_column_view(frequency).real, as_workers(workers)));
}

// The rule's `criterion` counts from 1, in the order of search::Criterion.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_select_stepwise(SEXP candidates, SEXP rule, SEXP workers) {
  const search::StepRule settings{
      Rf_asLogical(get_field(rule, "may_add")) == TRUE,
      Rf_asLogical(get_field(rule, "may_remove")) == TRUE,
      static_cast<search::Criterion>(Rf_asInteger(get_field(rule, "criterion")) - 1),
      Rf_asReal(get_field(rule, "enter")),
      Rf_asReal(get_field(rule, "remove")),
      Rf_asReal(get_field(rule, "cases")),
      Rf_asReal(get_field(rule, "absorbed_df")),
      [](double f, double df, double residual_df) { return R::pf(f, df, residual_df, 0, 1); }};
  const Solution solution = as_solution(get_field(candidates, "solution"));
  const Workers pool = as_workers(workers);
  const search::Candidates search_space = as_candidates(candidates, solution);
  std::vector<search::Terms> models;
  std::vector<int> terms, df;
  std::vector<bool> added;
  std::vector<double> statistics, p_values;
  for (const search::Step& step : search::select_stepwise(search_space, settings, pool)) {
    models.push_back(step.model);
    terms.push_back(static_cast<int>(step.term));
    added.push_back(step.added);
    df.push_back(static_cast<int>(step.df));
    statistics.push_back(step.statistic);
    p_values.push_back(step.p_value);
  }
  return Rcpp::List::create(
      _["term"] = terms, _["added"] = added, _["df"] = df,
      _["statistic"] = from_doubles(statistics), _["p_value"] = from_doubles(p_values),
      _["models"] = from_models(solve_models(models, search_space, solution, pool)));
}
