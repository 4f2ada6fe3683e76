#include "core/solver/two_stage.h"

#include <algorithm>

#include "core/data/pass.h"
#include "core/numeric/kernels.h"

namespace leastsq {
namespace {

// A canonical correlation of the model's columns with the instruments is 0 below this.
constexpr double kMinCanonicalCorrelation = 1e-10;
constexpr int kMaxTwoStageSteps = 4;

DoubleDoubleMatrix select_columns(const DoubleDoubleMatrix& a, const Indices& columns) {
  return submatrix(a, make_index_range(0, a.rows), columns);
}

DoubleDoubleMatrix join_columns(const DoubleDoubleMatrix& a, const DoubleDoubleMatrix& b) {
  DoubleDoubleMatrix result(a.rows, a.columns + b.columns);
  kernels().add_scaled(result.column(), 1, a.column(), a.rows * a.columns);
  kernels().add_scaled(result.column(a.columns), 1, b.column(), b.rows * b.columns);
  return result;
}

// Cholesky QR, twice: the first factorization squares the condition number of `a`.
Basis orthonormalize_columns(const DoubleDoubleMatrix& a, const Workers& workers) {
  Basis basis = compute_basis(transposed_product(a, a), 0, a.columns, workers);
  const DoubleDoubleMatrix q = product(a, basis.whitener);
  basis.whitener = product(basis.whitener,
                           compute_basis(transposed_product(q, q), 0, q.columns, workers).whitener);
  return basis;
}

DoubleDoubleMatrix compute_span(const DoubleDoubleMatrix& a, const Workers& workers) {
  return product(a, orthonormalize_columns(a, workers).whitener);
}

DoubleDoubleMatrix project_on_instruments(const Stages& stages, const DoubleDoubleMatrix& a) {
  return product(stages.instruments, transposed_product(stages.instruments, a));
}

// Solves T c = combination for each column. Unlike the moments, T and the coefficients have been
// refined by passes over the rows.
DoubleDoubleMatrix compute_coordinates(const Solution& joint) {
  const Basis& basis = joint.basis;
  const std::size_t y = joint.width();
  DoubleDoubleMatrix combinations(y, y + 1);
  for (const std::size_t j : basis.kept) combinations.set(j, j, 1);
  for (std::size_t a = 0; a < basis.aliased.size(); ++a) {
    const std::size_t j = basis.aliased[a];
    kernels().add_scaled(combinations.column(j), -1, basis.relations.column(a), j);
  }
  kernels().add_scaled(combinations.column(y), 1, joint.coefficients.column(), y);
  DoubleDoubleMatrix result(joint.rank() + 1, y + 1);
  for (std::size_t j = joint.first(); j <= y; ++j) {
    for (std::size_t k = joint.rank(); k-- > 0;) {
      const std::size_t row = basis.kept[k];
      if (combinations(row, j).hi == 0) continue;
      result.set(k, j, combinations(row, j) / basis.whitener(row, k));
      kernels().add_scaled(combinations.column(j), -result(k, j), basis.whitener.column(k), row);
    }
  }
  result.set(joint.rank(), y, std::sqrt(joint.residual_square));
  if (!joint.intercept && joint.centred) {
    const DoubleDoubleMatrix ones =
        transposed_product(basis.whitener, select_columns(joint.moments.sums, {0}));
    kernels().add_scaled(result.column(0), 1, ones.column(), ones.rows);
  }
  return result;
}

Solution solve_model_ordinarily(const Solution& joint, std::size_t model_width,
                                const Workers& workers) {
  return solve_subset(joint, make_index_range(joint.first(), model_width), joint.width(), workers);
}

// The two-stage fit of the coordinates `target` on some linearly independent `columns`. The rows of
// T and of the coefficients are by model column.
struct TwoStageFit {
  DoubleDoubleMatrix whitener;
  DoubleDoubleMatrix coefficients;
};

TwoStageFit fit_two_stage(const Stages& stages, const Indices& columns,
                          const DoubleDoubleMatrix& target, const Workers& workers) {
  const DoubleDoubleMatrix projected =
      project_on_instruments(stages, select_columns(stages.coordinates, columns));
  const DoubleDoubleMatrix t = orthonormalize_columns(projected, workers).whitener;
  DoubleDoubleMatrix whitener(stages.model_width, t.columns);
  for (std::size_t k = 0; k < t.columns; ++k) {
    for (std::size_t j = 0; j < t.rows; ++j) whitener.set(columns[j], k, t(j, k));
  }
  return {whitener, product(whitener, transposed_product(product(projected, t), target))};
}

// The augmented column `index` minus the model's columns times `coefficients`.
DoubleDoubleMatrix make_equation(const Stages& stages, std::size_t index,
                                 const DoubleDoubleMatrix& coefficients) {
  DoubleDoubleMatrix equation(stages.coordinates.columns);
  kernels().add_scaled(equation.column(), -1, coefficients.column(), coefficients.rows);
  equation.set(index, 0, equation(index) + 1);
  return equation;
}

DoubleDoubleMatrix make_model_equation(const Stages& stages, const Solution& model) {
  return make_equation(stages, stages.joint.width(), model.coefficients);
}

// The sum of squares of an `equation` with these `coordinates`; 0 if that is rounding error.
double compute_equation_square(const Stages& stages, const DoubleDoubleMatrix& equation,
                               const DoubleDoubleMatrix& coordinates) {
  const bool can_be_exact =
      stages.joint.residual_square == 0 || equation(equation.rows - 1).hi == 0;
  const double square = sum_of_squares(coordinates).hi;
  const double size =
      compute_relation_size(stages.joint.moments.sums, equation.column(), equation.rows);
  return can_be_exact && std::sqrt(square) <= kAliasTolerance * size ? 0 : square;
}

// The combination `equation` of the augmented columns on the orthonormal `directions`, of which
// those from `first_tested` are tested. Unless `is_fitted`, the residuals are `equation` itself.
Auxiliary make_auxiliary(const Stages& stages, const DoubleDoubleMatrix& equation,
                         const DoubleDoubleMatrix& directions, std::size_t first_tested,
                         bool is_fitted) {
  Auxiliary result{stages.joint, {}};
  Solution& solution = result.solution;
  const std::size_t y = solution.width();
  DoubleDoubleMatrix residual = product(stages.coordinates, equation);
  const DoubleDoubleMatrix effects = transposed_product(directions, residual);
  result.tested_effects.assign(effects.column().hi + first_tested, effects.column().lo);
  solution.basis.whitener = product(stages.joint.basis.whitener, directions);
  solution.coefficients = DoubleDoubleMatrix(y);
  if (is_fitted) {
    add_to(residual, product(directions, effects), -1);
    solution.coefficients = product(solution.basis.whitener, effects);
  }
  kernels().add_scaled(solution.coefficients.column(), -1, equation.column(), y);
  solution.response_factor = equation(y).hi;
  solution.residual_square = compute_equation_square(stages, equation, residual);
  return result;
}

DoubleDoubleMatrix compute_projected_basis(const Stages& stages, const Solution& model) {
  return project_on_instruments(stages, product(stages.coordinates, model.basis.whitener));
}

}  // namespace

Stages make_stages(Solution joint, std::size_t model_width, const Indices& endogenous,
                   const Workers& workers) {
  DoubleDoubleMatrix coordinates = compute_coordinates(joint);
  Indices columns;
  for (std::size_t j = joint.first(); j < model_width; ++j) {
    if (std::count(endogenous.begin(), endogenous.end(), j) == 0) columns.push_back(j);
  }
  if (!joint.intercept && joint.centred &&
      solve_model_ordinarily(joint, model_width, workers).centred) {
    columns.push_back(0);
  }
  const std::size_t included_count = columns.size();
  for (std::size_t j = model_width; j < joint.width(); ++j) columns.push_back(j);
  const DoubleDoubleMatrix instruments = select_columns(coordinates, columns);
  const Basis basis = orthonormalize_columns(instruments, workers);
  const auto included_rank = static_cast<std::size_t>(
      std::lower_bound(basis.kept.begin(), basis.kept.end(), included_count) - basis.kept.begin());
  return {std::move(joint),
          model_width,
          endogenous,
          std::move(coordinates),
          product(instruments, basis.whitener),
          included_rank};
}

std::optional<Solution> solve_two_stage(const Stages& stages, const Workers& workers) {
  const Solution& joint = stages.joint;
  Solution model = solve_model_ordinarily(joint, stages.model_width, workers);
  TwoStageFit fit = fit_two_stage(stages, model.basis.kept,
                                  select_columns(stages.coordinates, {joint.width()}), workers);
  const double inverse_correlation =
      std::sqrt(sum_of_squares(product(stages.coordinates, fit.whitener)).hi);
  if (fit.whitener.columns < model.rank() ||
      !(inverse_correlation * kMinCanonicalCorrelation < 1)) {
    return std::nullopt;
  }
  model.basis.whitener = std::move(fit.whitener);
  model.coefficients = std::move(fit.coefficients);
  model.precision_level = joint.precision_level;
  if (model.centred == joint.centred) model.total_square = joint.total_square;
  update_residual_square(stages, model);
  return model;
}

void update_residual_square(const Stages& stages, Solution& model) {
  const DoubleDoubleMatrix equation = make_model_equation(stages, model);
  model.residual_square =
      compute_equation_square(stages, equation, product(stages.coordinates, equation));
}

void refine_two_stage(const Stages& stages, const Design& design, const RowResults& results,
                      Solution& model, const Workers& workers) {
  for (int pass = 0; pass < kMaxTwoStageSteps; ++pass) {
    const Solution second = make_second_stage(stages, model).solution;
    const DoubleDoubleMatrix sums = compute_residual_sums(design, second, results, workers);
    if (model.residual_square == 0) return;
    model.residual_square = sums(design.width).hi;
    const DoubleDoubleMatrix step = transposed_product(second.basis.whitener, sums);
    add_to(model.coefficients, product(model.basis.whitener, step));
    if (sum_of_squares(step).hi <= 1e-26 * model.residual_square) return;
  }
}

Moments project_moments(const Stages& stages, const Solution& model) {
  Indices columns = make_index_range(0, stages.model_width);
  columns.push_back(stages.joint.width());
  const DoubleDoubleMatrix projected =
      transposed_product(stages.instruments, select_columns(stages.coordinates, columns));
  Moments moments = model.moments;
  moments.sums = transposed_product(projected, projected);
  return moments;
}

void write_residuals(const Design& design, const Solution& solution, double* out,
                     const Workers& workers) {
  const double unit = solution.residual_square > 0 ? solution.length(1) : 0;
  DoubleDoubleMatrix minus_b(design.width);
  add_to(minus_b, solution.coefficients, -1);
  const auto visit = [&](int /*state*/, Tile& tile) {
    const Span r = tile.combine(minus_b.column(), solution.response_factor);
    for (std::size_t i = 0; i < tile.rows; ++i) out[tile.begin + i] = (r.hi[i] + r.lo[i]) * unit;
  };
  const std::size_t cost = 12 * (design.dense.size() + 4 * design.sparse.size() + 2);
  for_each_tile(
      design, solution.moments.scale, workers, choose_chunk_rows(design.rows, cost),
      [] { return 0; }, visit);
}

Auxiliary make_second_stage(const Stages& stages, const Solution& model) {
  return make_auxiliary(stages, make_model_equation(stages, model),
                        compute_projected_basis(stages, model), model.rank(), false);
}

Auxiliary make_first_stage(const Stages& stages, const Solution& model, std::size_t column,
                           bool is_conditional, const Workers& workers) {
  DoubleDoubleMatrix coefficients(0);
  if (is_conditional) {
    Indices others = model.basis.kept;
    others.erase(std::remove(others.begin(), others.end(), column), others.end());
    coefficients =
        fit_two_stage(stages, others, select_columns(stages.coordinates, {column}), workers)
            .coefficients;
  }
  return make_auxiliary(stages, make_equation(stages, column, coefficients), stages.instruments,
                        stages.included_rank, true);
}

Auxiliary make_control_function(const Stages& stages, const Solution& model,
                                const Workers& workers) {
  const DoubleDoubleMatrix columns = join_columns(
      select_columns(stages.coordinates, model.basis.kept),
      project_on_instruments(stages, select_columns(stages.coordinates, stages.endogenous)));
  return make_auxiliary(stages, make_model_equation(stages, model), compute_span(columns, workers),
                        model.rank(), true);
}

Auxiliary make_overidentification(const Stages& stages, const Solution& model,
                                  const Workers& workers) {
  const DoubleDoubleMatrix columns =
      join_columns(compute_projected_basis(stages, model), stages.instruments);
  return make_auxiliary(stages, make_model_equation(stages, model), compute_span(columns, workers),
                        model.rank(), false);
}

Auxiliary make_reduced_form(const Stages& stages, const Solution& model, double multiple) {
  DoubleDoubleMatrix equation = make_model_equation(stages, model);
  equation.set(stages.endogenous[0], 0, equation(stages.endogenous[0]) + multiple);
  return make_auxiliary(stages, equation, stages.instruments, stages.included_rank, true);
}

}  // namespace leastsq
