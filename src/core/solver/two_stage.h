// Two-stage least squares, from the joint solution: that of the response on the model's columns
// and then the excluded instruments. In its Z coordinates, with one more for its residual, every
// column is a short vector, and both stages are least squares on those vectors.
#pragma once

#include <optional>

#include "core/solver/refinement.h"

namespace leastsq {

struct Stages {
  Solution joint;
  std::size_t model_width;  // The excluded instruments are the augmented columns from this index.
  Indices endogenous;       // Augmented columns.
  DoubleDoubleMatrix coordinates;  // Of each augmented column of `joint`.
  // An orthonormal basis of the instruments. The first `included_rank` vectors span the exogenous
  // model columns, and the constant if the model's columns span it.
  DoubleDoubleMatrix instruments;
  std::size_t included_rank;
};

Stages make_stages(Solution joint, std::size_t model_width, const Indices& endogenous,
                   const Workers& workers);

// The solution on the model's columns X. Its T whitens their projection on the instruments, not X.
// Nothing if that projection has a lower rank than X.
std::optional<Solution> solve_two_stage(const Stages& stages, const Workers& workers);

// Sets the residual sum of squares from the coefficients of `model`.
void update_residual_square(const Stages& stages, Solution& model);
// Passes over the rows of the joint design, to fill `results` and to refine `model`.
void refine_two_stage(const Stages& stages, const Design& design, const RowResults& results,
                      Solution& model, const Workers& workers);

// The moments of the second stage: the model's columns are replaced by their projections.
Moments project_moments(const Stages& stages, const Solution& model);

// A regression among the joint columns. Row passes on the joint design and `solution` give the
// covariance of its effects. It tests whether the last effects, `tested_effects`, have mean 0.
struct Auxiliary {
  Solution solution;
  std::vector<double> tested_effects;
};

// Writes the residuals of an auxiliary `solution` for the rows of the joint design.
void write_residuals(const Design& design, const Solution& solution, double* out,
                     const Workers& workers);

// The model's residuals with its projected columns, whose covariance is that of `model`.
Auxiliary make_second_stage(const Stages& stages, const Solution& model);
// An endogenous `column` on the instruments. If `is_conditional`, its two-stage residual on the
// other model columns instead (Sanderson and Windmeijer, 2016). Tests the excluded instruments.
Auxiliary make_first_stage(const Stages& stages, const Solution& model, std::size_t column,
                           bool is_conditional, const Workers& workers);
// The response on the model's columns and the first-stage fitted values, which are tested.
Auxiliary make_control_function(const Stages& stages, const Solution& model,
                                const Workers& workers);
// The model's residuals with the instruments. Tests the overidentifying directions.
Auxiliary make_overidentification(const Stages& stages, const Solution& model,
                                  const Workers& workers);
// The model's residuals plus `multiple` times the first endogenous column, on the instruments.
// Tests the excluded instruments.
Auxiliary make_reduced_form(const Stages& stages, const Solution& model, double multiple);

}  // namespace leastsq
