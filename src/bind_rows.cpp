// Entry points that return a value per row, other than residuals and predictions.
#include "bind_convert.h"
#include "core/data/model_matrix.h"
#include "core/inference/extrapolation.h"
#include "core/inference/influence.h"

// If `augmented`, with the constant in any case, and last the response minus the offsets.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_build_model_matrix(SEXP design, bool augmented, SEXP workers) {
  const Design view = as_design(design);
  const std::size_t first = view.intercept || augmented ? 0 : 1;
  const std::size_t columns = view.width + (augmented ? 1 : 0) - first;
  Rcpp::NumericVector result(allocate_uninitialized(view.rows * columns));
  fill_model_matrix(view, first, columns, result.begin(), as_workers(workers));
  result.attr("dim") = Rcpp::Dimension(view.rows, columns);
  return result;
}

// `requested` names the arrays of Influence to fill. The result has those, and `press_norm`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_influence(SEXP design, SEXP solution, SEXP residuals, SEXP frequency,
                                 const std::vector<std::string>& requested, SEXP workers) {
  const Design view = as_design(design);
  const Solution fit = as_solution(solution);
  const auto find_output = [&](const char* name) {
    return static_cast<std::size_t>(std::find(requested.begin(), requested.end(), name) -
                                    requested.begin());
  };
  Rcpp::List result(requested.size() + 1);
  const auto allocate_output = [&](const char* name, std::size_t columns = 1) -> double* {
    if (find_output(name) == requested.size()) return nullptr;
    const auto index = static_cast<R_xlen_t>(find_output(name));
    return REAL(SET_VECTOR_ELT(result, index, allocate_uninitialized(view.rows * columns)));
  };
  const Influence out{
      allocate_output("leverage"),       allocate_output("standardized"),
      allocate_output("cooks_distance"), allocate_output("sigma"),
      allocate_output("studentized"),    allocate_output("changes", fit.basis.kept.size())};
  if (out.changes != nullptr) {
    Rf_setAttrib(result[static_cast<R_xlen_t>(find_output("changes"))], R_DimSymbol,
                 Rcpp::IntegerVector::create(view.rows, fit.basis.kept.size()));
  }
  result[result.size() - 1] =
      compute_influence(view, fit, as_column_view(residuals).real, as_column_view(frequency).real,
                        out, as_workers(workers));
  std::vector<std::string> names = requested;
  names.emplace_back("press_norm");
  result.names() = names;
  return result;
}

// The `rows` that are outside some column's range in `ranges`, or whose `leverage` is above
// `max_leverage`; and for each column and then the leverage, the `farthest` row and its `distance`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_out_of_range(const Rcpp::List& columns, SEXP ranges, SEXP leverage,
                                 double max_leverage, SEXP fit, SEXP workers) {
  std::vector<BoundedColumn> bounded;
  for (R_xlen_t j = 0; j < columns.size(); ++j) {
    const double* range = REAL(ranges) + j * Rf_nrows(ranges);
    bounded.push_back({as_column_view(columns[j]), range[0], range[1]});
  }
  bounded.push_back({as_column_view(leverage), 0, max_leverage * (1 + 1e-8)});
  Indices rows;
  Indices farthest;
  std::vector<double> distance;
  for (const OutOfRange& violations :
       find_out_of_range(bounded, REAL(fit), Rf_xlength(leverage), as_workers(workers))) {
    Indices merged;
    std::set_union(rows.begin(), rows.end(), violations.rows.begin(), violations.rows.end(),
                   std::back_inserter(merged));
    rows = std::move(merged);
    farthest.push_back(violations.farthest);
    distance.push_back(violations.distance);
  }
  return Rcpp::List::create(_["rows"] = from_indices(rows), _["farthest"] = from_indices(farthest),
                            _["distance"] = distance);
}
