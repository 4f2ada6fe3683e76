// Entry points for absorbed fixed effects. See R/schema-effects.R for their list.
#include <algorithm>

#include "bind_convert.h"
#include "core/data/levels.h"
#include "core/solver/absorption.h"
#include "core/solver/effect_system.h"

namespace {

// A design without columns, of the `rows` of `effects`; NULL is all of them.
Design as_level_design(SEXP effects, SEXP rows) {
  Design design;
  design.effects = as_effects(effects, 0);
  design.selection = as_column_view(rows).integer;
  design.rows = Rf_xlength(Rf_isNull(rows) ? VECTOR_ELT(get_field(effects, "codes"), 0) : rows);
  return design;
}

SEXP from_optional_doubles(const std::vector<double>& values) {
  return values.empty() ? R_NilValue : Rcpp::wrap(values);
}

}  // namespace

// The `singletons` among `rows`, and by factor the `codes` of the levels that the other rows have,
// NA for the rest, and a `representative_rows` entry for each of those levels.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_used_levels(SEXP effects, SEXP rows, SEXP frequency, SEXP workers) {
  const Design design = as_level_design(effects, rows);
  UsedLevels used = find_used_levels(design, as_column_view(frequency).real, as_workers(workers));
  const Rcpp::List supplied(get_field(effects, "codes"));
  Rcpp::List codes(supplied.size());
  for (R_xlen_t f = 0; f < codes.size(); ++f) {
    std::vector<int>& representatives = used.representative_rows[f];
    std::vector<int> new_codes;
    new_codes.reserve(representatives.size());
    int count = 0;
    for (const int row : representatives) new_codes.push_back(row > 0 ? ++count : kMissingInteger);
    codes[f] = supplied[f];
    if (static_cast<std::size_t>(count) == new_codes.size()) continue;
    representatives.erase(std::remove(representatives.begin(), representatives.end(), 0),
                          representatives.end());
    Rcpp::IntegerVector renumbered(Rcpp::no_init(Rf_xlength(supplied[f])));
    std::transform(design.effects.codes[f], design.effects.codes[f] + renumbered.size(),
                   renumbered.begin(),
                   [&](int code) { return code > 0 ? new_codes[code - 1] : code; });
    codes[f] = renumbered;
  }
  return Rcpp::List::create(_["singletons"] = used.singletons, _["codes"] = codes,
                            _["representative_rows"] = used.representative_rows);
}

// The component of each level of factor `b`, in its graph with factor `a`.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_find_components(SEXP effects, SEXP rows, int a, int b) {
  return find_components(as_level_design(effects, rows), a - 1, b - 1).of_b;
}

// By factor, whether it is nested in `groups`, which has a code for each of `rows`.
// [[Rcpp::export(rng = false)]]
std::vector<bool> cpp_find_nested_effects(SEXP effects, SEXP rows, SEXP groups) {
  const Design design = as_level_design(effects, rows);
  std::vector<bool> result;
  for (std::size_t f = 0; f < design.effects.codes.size(); ++f) {
    result.push_back(is_nested(design, f, as_column_view(groups).integer));
  }
  return result;
}

// The fields that absorb_design() adds to the effects. NULL if a value is missing or infinite.
// [[Rcpp::export(rng = false)]]
SEXP cpp_absorb_effects(SEXP design, bool precise, SEXP workers) {
  const Design view = as_design(design);
  const std::size_t level_count = view.effects.offsets.back();
  Rcpp::RObject coefficients = allocate_uninitialized(view.width * level_count);
  coefficients.attr("dim") = Rcpp::Dimension(view.width, level_count);
  try {
    const Absorption result =
        absorb_effects(view, precise, REAL(coefficients), as_workers(workers));
    const Rcpp::RObject corrections = from_optional_doubles(result.corrections);
    const Rcpp::RObject thresholds = from_optional_doubles(result.thresholds);
    const Rcpp::RObject errors = from_optional_doubles(result.errors);
    return Rcpp::List::create(_["coefficients"] = coefficients, _["corrections"] = corrections,
                              _["thresholds"] = thresholds, _["errors"] = errors,
                              _["total_norm"] = result.total_norm,
                              _["is_converged"] = result.is_converged);
  } catch (const NotFinite&) {
    return R_NilValue;
  }
}

// [[Rcpp::export(rng = false)]]
bool cpp_needs_precise_effects(SEXP report) {
  return needs_precise_effects(as_solution(get_field(report, "solution")));
}

// Effects::leverage for the `rows` of `effects`, from the weights and codes of `design`. With
// `is_fitted`, they must be rows of positive weight in it. NULL if the system is too large.
// [[Rcpp::export(rng = false)]]
SEXP cpp_compute_effect_leverage(SEXP design, SEXP effects, SEXP rows, bool is_fitted,
                                 SEXP workers) {
  const Workers pool = as_workers(workers);
  const Design targets = as_level_design(effects, rows);
  const Rcpp::RObject result = allocate_uninitialized(targets.rows);
  EffectSystem system(as_design(design), pool);
  const bool is_computed = is_fitted ? system.compute_fitted_leverage(targets, REAL(result))
                                     : system.compute_new_leverage(targets, REAL(result));
  return is_computed ? static_cast<SEXP>(result) : R_NilValue;
}
