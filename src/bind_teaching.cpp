// Entry points for simulate_estimates().
#include "bind_convert.h"
#include "core/inference/endogenous_sampling.h"

namespace {

Estimator as_estimator(SEXP estimator) {
  return {as_design(get_field(estimator, "design")), as_solution(get_field(estimator, "solution")),
          REAL(get_field(estimator, "residuals"))};
}

// `errors` is a function of the count, or for normal errors a seed: two integers below 2^32.
DrawErrors as_error_generator(SEXP errors, const Workers& workers) {
  if (Rf_isFunction(errors) == TRUE) {
    return [errors](std::vector<double>& out) {
      const Rcpp::NumericVector drawn = Rcpp::Function(errors)(out.size());
      std::copy(drawn.begin(), drawn.end(), out.begin());
    };
  }
  const auto get_seed_part = [&](int i) { return static_cast<std::uint64_t>(REAL(errors)[i]); };
  return make_normal_generator(get_seed_part(0) << 32U | get_seed_part(1), workers.threads);
}

template <class Runs>
Rcpp::List from_draws(const Runs& runs) {
  Rcpp::List result;
  for (const Draws& draws : runs) {
    result.push_back(
        Rcpp::List::create(_["estimates"] = draws.estimates, _["std_errors"] = draws.std_errors));
  }
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_simulate_estimates(const Rcpp::List& estimators, SEXP spread, int samples,
                                  SEXP errors, SEXP workers) {
  const Workers pool = as_workers(workers);
  std::vector<Estimator> converted;
  for (SEXP each : estimators) converted.push_back(as_estimator(each));
  return from_draws(
      simulate(converted, as_doubles(spread), samples, as_error_generator(errors, pool), pool));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_simulate_endogenous(SEXP first_stage, int included_count, SEXP spread,
                                   double correlation, int samples, SEXP errors, SEXP workers) {
  const Workers pool = as_workers(workers);
  const EndogenousModel model{as_estimator(first_stage), static_cast<std::size_t>(included_count),
                              as_doubles(spread), correlation};
  return from_draws(simulate_endogenous(model, samples, as_error_generator(errors, pool), pool));
}
