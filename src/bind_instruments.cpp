// Entry points for two-stage least squares: see R/fit-instruments.R.
#include "bind_convert.h"
#include "core/inference/anderson_rubin.h"
#include "core/inference/estimates.h"
#include "core/solver/two_stage.h"

namespace {

Stages as_stages(SEXP stages) {
  const auto get_count = [&](const char* name) {
    return static_cast<std::size_t>(Rf_asInteger(get_field(stages, name)));
  };
  return {as_solution(get_field(stages, "joint")),
          get_count("model_width"),
          as_indices(get_field(stages, "endogenous")),
          as_double_double(get_field(stages, "coordinates")),
          as_double_double(get_field(stages, "instruments")),
          get_count("included_rank")};
}

}  // namespace

// The `stages`, and the `model` solution, which is NULL if the model is not identified.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_solve_two_stage(SEXP joint, int model_width, SEXP endogenous, SEXP workers) {
  const Workers pool = as_workers(workers);
  const Stages stages = make_stages(as_solution(joint), model_width, as_indices(endogenous), pool);
  const std::optional<Solution> model = solve_two_stage(stages, pool);
  Rcpp::RObject solution;
  Rcpp::RObject projected_moments;
  if (model) {
    solution = from_solution(*model);
    projected_moments = from_moments(project_moments(stages, *model));
  }
  return Rcpp::List::create(
      _["stages"] = Rcpp::List::create(
          _["joint"] = joint, _["model_width"] = model_width, _["endogenous"] = endogenous,
          _["coordinates"] = from_double_double(stages.coordinates),
          _["instruments"] = from_double_double(stages.instruments),
          _["included_rank"] = static_cast<int>(stages.included_rank),
          _["excluded_rank"] = static_cast<int>(stages.instruments.columns - stages.included_rank),
          _["projected_moments"] = projected_moments),
      _["model"] = solution);
}

// The report of `model`, and its values by row unless the joint `design` is NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_complete_two_stage(SEXP stages, SEXP model, SEXP design, SEXP names, SEXP workers) {
  const Workers pool = as_workers(workers);
  const Stages converted = as_stages(stages);
  Solution solution = as_solution(model);
  update_residual_square(converted, solution);
  if (Rf_isNull(design)) return Rcpp::List::create(_["report"] = build_report(solution, pool));
  const Design view = as_design(design);
  const Rcpp::RObject residuals = allocate_uninitialized(view.rows);
  const Rcpp::RObject fitted = allocate_uninitialized(view.rows);
  refine_two_stage(converted, view, {REAL(residuals), REAL(fitted)}, solution, pool);
  Rf_setAttrib(residuals, R_NamesSymbol, names);
  Rf_setAttrib(fitted, R_NamesSymbol, names);
  return Rcpp::List::create(_["report"] = build_report(solution, pool), _["residuals"] = residuals,
                            _["fitted"] = fitted);
}

// `parameter` is the augmented column of a first stage, or the multiple of a reduced form.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_make_auxiliary(SEXP stages, SEXP model, const std::string& kind, double parameter,
                              SEXP workers) {
  const Workers pool = as_workers(workers);
  const Stages converted = as_stages(stages);
  const Solution fit = as_solution(model);
  const Auxiliary auxiliary = [&] {
    if (kind == "second_stage") return make_second_stage(converted, fit);
    if (kind == "control_function") return make_control_function(converted, fit, pool);
    if (kind == "overidentification") return make_overidentification(converted, fit, pool);
    if (kind == "reduced_form") return make_reduced_form(converted, fit, parameter);
    return make_first_stage(converted, fit, static_cast<std::size_t>(parameter) - 1,
                            kind == "conditional", pool);
  }();
  Rcpp::List solution = from_solution(auxiliary.solution);
  solution["response_factor"] = auxiliary.solution.response_factor;
  return Rcpp::List::create(_["solution"] = solution,
                            _["tested_effects"] = auxiliary.tested_effects,
                            _["rank"] = static_cast<int>(auxiliary.solution.rank()),
                            _["residual_square"] = auxiliary.solution.residual_square);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_compute_auxiliary_residuals(SEXP design, SEXP solution, SEXP workers) {
  const Design view = as_design(design);
  const Rcpp::RObject residuals = allocate_uninitialized(view.rows);
  write_residuals(view, as_solution(solution), REAL(residuals), as_workers(workers));
  return residuals;
}

// The Wald F for the mean of the solution's last effects being 0.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_test_last_effects(SEXP solution, const std::vector<double>& effects,
                                          SEXP workers) {
  const Solution fit = as_solution(solution);
  const std::size_t count = effects.size();
  DoubleDoubleMatrix directions(fit.rank(), count);
  for (std::size_t k = 0; k < count; ++k) directions.set(fit.rank() - count + k, k, 1);
  return from_doubles({compute_wald_statistic(
      fit, directions, to_double_double(effects.data(), count, 1), as_workers(workers))});
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_find_anderson_rubin_set(const Rcpp::List& effects,
                                                const Rcpp::List& covariances,
                                                double critical_value) {
  return find_anderson_rubin_set(
      {as_doubles(effects[0]), as_doubles(effects[1])},
      {as_doubles(covariances[0]), as_doubles(covariances[1]), as_doubles(covariances[2])},
      critical_value);
}
