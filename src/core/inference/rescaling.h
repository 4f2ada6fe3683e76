// A model's equation after a change of its variables' origins and scales.
#pragma once

#include <map>
#include <vector>

#include "core/inference/collinearity.h"
#include "core/inference/slopes.h"

namespace leastsq {

// A product of atoms, in which a power is a repeated atom. Atoms are numbered from 1.
using Monomial = std::vector<int>;

// shift + scale * atom.
struct Factor {
  int atom;
  double shift;
  double scale;
};

// The atoms of a factor. If `contrasts` is empty, they are all dummies but the first.
struct FactorCoding {
  Monomial dummies;
  Monomial contrasts;
  std::vector<double> coding;  // A column per contrast, with a row per dummy.
};

struct RawEquation {
  // The constant, then those that the model lacks, then the model's own.
  std::vector<Monomial> monomials;
  // Their coefficients, from those of the model that are not aliased.
  std::vector<LinearFunction> functions;
  Indices monomial_indices;  // The index of each model column's monomial.
};

// Expands the model's columns. `factor_codings` has the factors with all their dummies in a term.
RawEquation expand_equation(const Solution& solution,
                            const std::vector<std::vector<Factor>>& columns,
                            const std::vector<FactorCoding>& factor_codings);

// The model in standardized atoms. A product that lacks a lower-order term is an atom of its own.
struct Standardization {
  ColumnSummary summary;
  std::map<int, std::size_t> atom_columns;  // The augmented column of each atom.
  // By model column: its sorted monomial, and its new coefficient as a function of the model's and
  // as a number, in the response's units.
  std::vector<Monomial> monomials;
  std::vector<LinearFunction> functions;
  std::vector<double> slopes;
};

Standardization standardize_atoms(const Solution& solution, std::vector<Monomial> columns);

// By model column, the coefficient once the response is standardized too. NaN where undefined.
std::vector<double> standardize(const Solution& solution, std::vector<Monomial> columns);

}  // namespace leastsq
