// Entry points for the components of a fit that code written for lm reads.
#include "bind_convert.h"
#include "core/inference/householder.h"
#include "core/inference/term_parts.h"

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_triangular_factor(SEXP solution) {
  return compute_triangular_factor(as_solution(solution));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_householder_qr(SEXP design, SEXP solution, SEXP workers) {
  const Design view = as_design(design);
  const Solution fit = as_solution(solution);
  const std::size_t columns = fit.width() - fit.first();
  Rcpp::NumericVector packed(Rcpp::no_init(static_cast<R_xlen_t>(view.rows * columns)));
  const Reflections reflections =
      compute_householder_qr(view, fit, packed.begin(), as_workers(workers));
  packed.attr("dim") = Rcpp::Dimension(view.rows, columns);
  return Rcpp::List::create(_["qr"] = packed, _["qraux"] = reflections.leading,
                            _["pivot"] = from_indices(reflections.pivot),
                            _["signs"] = reflections.signs);
}

// As qr.qty(), which would copy the decomposition twice.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_apply_reflections(SEXP qr, SEXP y, SEXP workers) {
  std::vector<double> leading = as_doubles(get_field(qr, "qraux"));
  leading.resize(Rf_asInteger(get_field(qr, "rank")));
  std::vector<double> result = as_doubles(y);
  apply_reflections(as_column_view(get_field(qr, "qr")).real, result.size(), leading, result.data(),
                    as_workers(workers));
  return result;
}

// `terms` has each term's augmented columns. They are centred on `centering_design`, or if that is
// NULL on the fitted rows with their weights.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_split_by_term(SEXP solution, const Rcpp::List& terms, SEXP centering_design,
                             SEXP workers) {
  const Solution fit = as_solution(solution);
  const Moments moments = Rf_isNull(centering_design)
                              ? fit.moments
                              : accumulate_moments(as_design(centering_design), fit.moments.scale,
                                                   fit.moments.precise, as_workers(workers));
  Rcpp::List parts(terms.size());
  for (R_xlen_t t = 0; t < terms.size(); ++t) {
    parts[t] = from_solution(extract_term_part(fit, as_indices(terms[t]), moments));
  }
  return Rcpp::List::create(_["parts"] = parts,
                            _["constant"] = compute_constant_part(fit, moments));
}
