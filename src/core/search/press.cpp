#include "core/search/press.h"

#include "core/inference/influence.h"
#include "core/solver/refinement.h"

namespace leastsq::search {
namespace {

// Replaces the estimates in `solution` by those of the submodel on `columns`.
void set_submodel(Solution& solution, const Solution& submodel, const Indices& columns) {
  solution.basis.whitener = DoubleDoubleMatrix(solution.width(), submodel.rank());
  solution.coefficients = DoubleDoubleMatrix(solution.coefficients.rows);
  solution.residual_square = submodel.residual_square;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const std::size_t row = j + submodel.first();
    solution.coefficients.set(columns[j], 0, submodel.coefficients(row));
    for (std::size_t k = 0; k < submodel.rank(); ++k) {
      solution.basis.whitener.set(columns[j], k, submodel.basis.whitener(row, k));
    }
  }
}

}  // namespace

std::vector<double> compute_press_norms(const Design& design, const Solution& solution,
                                        const std::vector<Indices>& models, const double* frequency,
                                        const Workers& workers) {
  std::vector<double> norms;
  std::vector<double> residuals(design.rows);
  std::vector<double> fitted(design.rows);
  Solution model = solution;
  for (const Indices& columns : models) {
    workers.poll(static_cast<double>(norms.size()) / static_cast<double>(models.size()));
    set_submodel(model, solve_subset(solution, columns, solution.width(), workers), columns);
    compute_residual_sums(design, model, {residuals.data(), fitted.data()}, workers);
    norms.push_back(compute_influence(design, model, residuals.data(), frequency, {}, workers));
  }
  return norms;
}

}  // namespace leastsq::search
